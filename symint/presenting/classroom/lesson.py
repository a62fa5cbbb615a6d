"""A derivation as nested steps.

The steps for one integral form a chain, in which each starts from the result of the one before. Each integral that a
step leaves is worked out below it, one level deeper, and its answer is then put into the chain.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from symint.core.expression import ONE, ZERO, Expression, X, add, multiply, rename, replace
from symint.core.expression.limits import GIVES_UP
from symint.presenting import result
from symint.presenting.classroom.answers import AnswerForms, are_alike
from symint.presenting.classroom.closing import closing
from symint.presenting.classroom.course import BRANCHES, PARTS, TOPICS, TRIGONOMETRIC_SUBSTITUTION, Topic
from symint.presenting.classroom.monomials import stated
from symint.presenting.classroom.triangles import ByTriangle, Triangle, single_angle_identities, way_back
from symint.presenting.classroom.writer import PUT_TOGETHER, Stage, StepWriter, in_reading_order
from symint.presenting.narration import unused_letters
from symint.presenting.result import Step
from symint.presenting.simplify.spelling import spelled
from symint.presenting.steps import Written, integral
from symint.solving.rules.moves import Move, U
from symint.solving.search.best_first import Goal, Search
from symint.solving.search.graph import Solution


def write_lesson(
    search: Search, root: Goal, given: Expression, answer: Expression, names: Mapping[str, str]
) -> list[Step]:
    """Writes a derivation as a lesson.

    `given` and `answer` are in the caller's symbols already, which `names` leads back to.
    """
    standard = {own: name for name, own in names.items()}
    lesson = Lesson(search, root, names)
    return lesson.steps(root.integrand, (names["x"],), 0, rename(given, standard), rename(answer, standard))


class _Line(NamedTuple):
    """Holds one line of a derivation. `form` is the expression that `after` shows, if no integral is left in it."""

    rule: str
    after: Written
    working: Sequence[Written] = ()
    form: Expression | None = None
    is_exact: bool = True
    triangle: result.Triangle | None = None


class Lesson:
    def __init__(self, search: Search, root: Goal, names: Mapping[str, str]) -> None:
        self._search, self._names = search, names
        self._shown: set[tuple[Expression, str]] = set()
        self._answers: dict[Expression, Expression] = {}
        self._literal_answers: dict[Expression, Expression] = {}
        # Parts has the letters u and v to itself.
        has_parts = any(TOPICS[solution.rule] is PARTS for _, solution in search.derivation(root))
        self._letters = "twszy" if has_parts else "uvwts"

    def answer(self, integrand: Expression) -> Expression:
        """Returns the answer that the steps for an integral lead to, simplified but with all its constants."""
        if integrand not in self._answers:
            self._answers[integrand] = self._forms(integrand).simplified(self._literal_answer(integrand))
        return self._answers[integrand]

    def _solution(self, integrand: Expression) -> Solution[Move]:
        return cast(Solution[Move], self._search.goals[integrand].solution)

    def _forms(self, integrand: Expression) -> AnswerForms:
        return AnswerForms(integrand, self._search.samples)

    def _literal_answer(self, integrand: Expression) -> Expression:
        """Returns a move's result with the answers to its integrals put in, and nothing simplified."""
        if integrand not in self._literal_answers:
            self._literal_answers[integrand] = self._put_together(integrand)
        return self._literal_answers[integrand]

    def _put_together(self, integrand: Expression) -> Expression:
        move = self._solution(integrand).move
        if not (move.parts or move.lemmas) or TOPICS[self._solution(integrand).rule] is BRANCHES:
            return spelled(self._forms(integrand).with_bars(move.known))
        terms = [spelled(move.known)]
        for scale, inner, at in in_reading_order(move):
            if isinstance(move, ByTriangle):
                answer = move.triangle.put_back(self._in_single_angles(inner))
            else:
                answer = replace(spelled(self.answer(inner)), {X: spelled(at)})
            terms.append(multiply(spelled(scale), answer))
        return add(*terms)

    def _in_single_angles(self, integrand: Expression) -> Expression:
        answer = self.answer(integrand)
        if identities := single_angle_identities(answer):
            answer = self._forms(integrand).simplified(replace(answer, dict(identities)))
        return spelled(answer)

    def steps(
        self,
        integrand: Expression,
        variables: tuple[str, ...],
        depth: int,
        given: Expression | None = None,
        wanted: Expression | None = None,
    ) -> list[Step]:
        """Returns the steps for one integral, unless they have been shown already.

        `variables` are those of this integral and of the ones around it, its own last. The first step starts from the
        integrand as it was `given`, and the last ends in the answer as it is `wanted`.
        """
        if (integrand, variables[-1]) in self._shown:
            return []
        self._shown.add((integrand, variables[-1]))
        writer = self.writer(integrand, variables)
        head = integral(rename(given, writer.names), variables[-1]) if given else writer.integral(integrand)
        items = list(self._solving(integrand, variables, depth))
        if given and not are_alike(given, spelled(integrand)) and isinstance(first := items[0], _Line):
            items[0] = first._replace(working=[writer.equation(writer.verbatim(given), integrand), *first.working])
        last = cast(_Line, items[-1])
        for change in closing(writer, self._literal_answer(integrand), self.answer(integrand), wanted):
            after = writer.verbatim(change.form)
            if are_alike(cast(Expression, last.form), change.form):
                last = items[-1] = last._replace(after=after, form=change.form)
            else:
                items.append(last := _Line(change.rule, after, change.working, change.form, change.is_exact))
        steps, before = [], head
        for item in items:
            if not isinstance(item, _Line):
                steps.append(item)
            elif item.after.text != before.text:
                steps.append(_step(item, head, before, depth))
                before = item.after
        return steps

    def writer(self, integrand: Expression, variables: tuple[str, ...]) -> StepWriter:
        """Returns the writer for the first move on an integral."""
        rule, move, _ = self._solution(integrand)
        angles = ["theta", "phi"] if TOPICS[rule] is TRIGONOMETRIC_SUBSTITUTION else []
        names = {**self._names, **{f"outer{index}": each for index, each in enumerate(variables)}, "x": variables[-1]}
        letter = next(each for each in (*angles, *self._letters, *unused_letters(names)) if each not in names.values())
        return StepWriter(integrand, move, names, letter, lambda lemma: self._solution(lemma).answer, self._search)

    def _solving(self, integrand: Expression, variables: tuple[str, ...], depth: int) -> Iterator[_Line | Step]:
        """Yields the lines of an integral's chain up to its literal answer, and the deeper steps between them."""
        writer, topic = self.writer(integrand, variables), TOPICS[self._solution(integrand).rule]
        move, literal = writer.move, self._literal_answer(integrand)
        for stage in _stages(topic, writer):
            form = None if stage.after or move.parts else literal
            after = stage.after or (writer.verbatim(form) if form else writer.right_side(move))
            line = _Line(stage.rule or topic.name, after, stage.working, form)
            yield line
            yield from self._lemmas(writer, line, variables, depth + 1) if form is None else ()
        if not move.parts:
            return
        scale, first, at = move.parts[0]
        if len(move.parts) == 1 and (move.known, scale, at) == (ZERO, ONE, X):  # It is only another spelling.
            yield from self._solving(first, variables, depth)
            return
        for part in in_reading_order(move):
            inner = variables if part.at is X else (*variables, writer.new_variable)
            yield from self.steps(part.integrand, inner, depth + 1)
        if isinstance(move, ByTriangle):
            yield from self._by_the_triangle(writer, move.triangle, literal)
        elif at is X:
            yield _Line(PUT_TOGETHER, writer.verbatim(literal), (), literal)
        else:
            yield _Line("substitute back", writer.verbatim(literal), [writer.equation(U, at)], literal)

    def _lemmas(self, writer: StepWriter, line: _Line, variables: tuple[str, ...], depth: int) -> Iterator[Step]:
        """Yields the steps for each integral that a line needed, unless its working reads that off the table."""
        for lemma in writer.move.lemmas:
            text, solution = writer.integral(lemma).text, self._solution(lemma)
            if any(text in each.text for each in line.working):
                is_in_the_table = not (solution.move.parts or solution.move.lemmas)
                yield from (
                    () if is_in_the_table else self.steps(lemma, variables, depth, wanted=spelled(solution.answer))
                )
            elif text in line.after.text and not writer.move.parts:
                answer = self._forms(writer.integrand).with_bars(solution.answer)
                yield from self.steps(lemma, variables, depth, wanted=spelled(answer))

    def _by_the_triangle(self, writer: StepWriter, triangle: Triangle, literal: Expression) -> Iterator[_Line]:
        scale, inner, at = writer.move.parts[0]
        single = self._in_single_angles(inner)
        if identities := single_angle_identities(self.answer(inner)):
            after = writer.taken_at(writer.new.verbatim(multiply(spelled(scale), single)), at)
            yield _Line("trigonometric identity", after, [stated(writer.new, each) for each in identities])
        sides = {name: writer.write(side).as_line() for name, side in triangle.sides.items()}
        drawn = cast(result.Triangle, {"angle": writer.write(U).as_line(), **sides})
        lines = list(way_back(writer, triangle, single))
        yield _Line("substitute back", writer.verbatim(literal), lines, literal, triangle=drawn)


def _stages(topic: Topic, writer: StepWriter) -> list[Stage]:
    with suppress(*GIVES_UP):
        return topic.stages(writer)
    return [Stage()]


def _step(line: _Line, head: Written, before: Written, depth: int) -> Step:
    """Makes a step. Its LaTeX starts from the chain's integral, which is shorter to read than the line before."""
    latex = f"{head.latex} = {line.after.latex}"
    step = Step(rule=line.rule, before=before.text, after=line.after.text, source="rules", latex=latex)
    step |= {"depth": depth, "working": [each.as_line() for each in line.working]}
    if not line.is_exact:
        step["up_to_a_constant"] = True
    if line.triangle:
        step["triangle"] = line.triangle
    return step
