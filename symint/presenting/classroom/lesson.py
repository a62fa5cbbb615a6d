"""A derivation as nested steps. Each integral that a step leaves is worked out below it, one level deeper."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import cast

from symint.core.expression import ONE, Expression, X
from symint.core.expression.collecting import distribute, replaced
from symint.core.expression.limits import GIVES_UP
from symint.presenting.classroom.course import PARTS, PARTS_TWICE, TOPICS, TRIGONOMETRIC_SUBSTITUTION, Topic
from symint.presenting.classroom.working import StepWriter
from symint.presenting.narration import scaled, shown, unused_letters, write_move
from symint.presenting.result import Line, Step
from symint.presenting.simplify.polish import Polisher
from symint.presenting.steps import Written, integral, step
from symint.solving.rules.general import parts
from symint.solving.rules.moves import Move, Part, U
from symint.solving.search.best_first import Goal, Search
from symint.solving.search.graph import Solution


def write_lesson(
    search: Search, root: Goal, given: Expression, answer: Expression, names: Mapping[str, str]
) -> list[Step]:
    """Writes a derivation as a lesson.

    `given` and `answer` are in the caller's symbols already, which `names` leads back to.
    """
    whole = integral(given, names["x"]), Written.of(answer)
    steps = list(_Lesson(search, names, root.integrand, *whole).steps(root.integrand, (names["x"],), 0))
    is_finished = steps[-1]["depth"] == 0 and steps[-1]["after"] == whole[1].text
    return steps if is_finished else [*steps, _step("put together and simplify", *whole, 0, [])]


def _step(rule: str, before: Written, after: Written, depth: int, lines: list[Written]) -> Step:
    written = [Line(text=text, latex=latex) for text, latex in lines]
    return step(rule, before, after, "rules") | {"depth": depth, "working": written}


class _Lesson:
    def __init__(
        self, search: Search, names: Mapping[str, str], root: Expression, given: Written, answer: Written
    ) -> None:
        self._search, self._names, self._root, self._given, self._final = search, names, root, given, answer
        self._shown: set[tuple[Expression, str]] = set()

    def steps(self, integrand: Expression, variables: tuple[str, ...], depth: int) -> Iterator[Step]:
        """Yields the steps for one integral.

        `variables` are those of this integral and of the ones around it, its own last.
        """
        if (integrand, variables[-1]) in self._shown:
            return
        self._shown.add((integrand, variables[-1]))
        rule, move, _ = self._solution(integrand)
        if (topic := TOPICS[rule]) is PARTS_TWICE:
            yield from self._cycle(integrand, variables, depth)
            return
        writer = self._writer(topic, integrand, move, variables)
        yield from self._move(topic, writer, variables, depth)
        for part in move.parts:
            inner = variables if part.at is X else (*variables, writer.new_variable)
            yield from self.steps(part.integrand, inner, depth + 1)
        if len(move.parts) == 1 and (part := move.parts[0]).at is not X:
            changed = integral(shown(part.integrand, {**writer.names, "x": writer.new_variable}), writer.new_variable)
            lines = [
                writer.equation(changed, replaced(self._answer(part.integrand), {X: U})),
                writer.equation(U, part.at),
            ]
            yield _step("substitute back", self._integral(writer), self._result(writer), depth, lines)

    def _solution(self, integrand: Expression) -> Solution[Move]:
        return cast(Solution[Move], self._search.goals[integrand].solution)

    def _answer(self, integrand: Expression) -> Expression:
        polisher = Polisher(integrand, self._search.samples)
        return polisher.real(polisher.short(self._solution(integrand).answer))

    def _writer(self, topic: Topic, integrand: Expression, move: Move, variables: tuple[str, ...]) -> StepWriter:
        angles = ["theta", "phi"] if topic is TRIGONOMETRIC_SUBSTITUTION else []
        names = {**self._names, **{f"outer{index}": each for index, each in enumerate(variables)}, "x": variables[-1]}
        letter = next(each for each in (*angles, *unused_letters(names)) if each not in names.values())
        return StepWriter(integrand, move, names, letter, lambda lemma: self._solution(lemma).answer)

    def _integral(self, writer: StepWriter) -> Written:
        return (
            self._given if self._is_root(writer) else integral(shown(writer.integrand, writer.names), writer.names["x"])
        )

    def _result(self, writer: StepWriter) -> Written:
        return self._final if self._is_root(writer) else writer.write(self._answer(writer.integrand))

    def _is_root(self, writer: StepWriter) -> bool:
        return writer.integrand is self._root and writer.names["x"] == self._names["x"]

    def _move(self, topic: Topic, writer: StepWriter, variables: tuple[str, ...], depth: int) -> Iterator[Step]:
        """Yields a move's step. For parts, the steps that find v follow it, if there is more than one."""
        move, lines = writer.move, list[Written]()
        with suppress(*GIVES_UP):
            lines = list(topic.write_working(writer)) if topic.write_working else []
        after = write_move(move, writer.names, writer.new_variable) if move.parts else self._result(writer)
        yield _step(topic.name, self._integral(writer), after, depth, lines)
        for lemma in writer.move.lemmas:
            if (solution := self._solution(lemma)).move.parts or solution.move.lemmas:
                yield from self.steps(lemma, variables, depth + 1)

    def _cycle(self, integrand: Expression, variables: tuple[str, ...], depth: int) -> Iterator[Step]:
        """Yields the steps of parts twice, and then solves the equation in which the integral has come back."""
        first, second, ratio = next(parts.cycles(integrand, self._search))
        writer = self._writer(PARTS, integrand, first, variables)
        yield from self._move(PARTS, writer, variables, depth)
        scale, middle, _ = first.parts[0]
        yield from self._move(PARTS, self._writer(PARTS, middle, second, variables), variables, depth + 1)
        whole, known = self._integral(writer), distribute(first.known + scale * second.known)
        returned = write_move(Move(known, (Part(ratio, integrand, X),)), writer.names, writer.new_variable)
        gathered = scaled(shown(distribute(ONE - ratio), writer.names), whole)
        lines = [writer.equation(whole, returned), writer.equation(gathered, known)]
        yield _step("solve for the integral", whole, self._result(writer), depth, lines)
