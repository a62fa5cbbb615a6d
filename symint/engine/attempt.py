"""One search for a task's integral, in standard names, and the offer of the best spelling of what it finds."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import cast

from symint.budget import at_most
from symint.core.algebra.shapes import ALGEBRAIC, calls, degree, radicals, varies, varying_nodes
from symint.core.expression import IMAGINARY_UNIT, ZERO, Expression, Power, X, add, nodes, rename, symbol, terms_of
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.sharing import memo
from symint.core.expression.signs import Signs
from symint.core.syntax.names import standard_names
from symint.core.syntax.printing import to_text
from symint.engine.mending import Mender, looks_complex, needs_mending, real_forms
from symint.engine.task import Answer, Task
from symint.errors import InputError
from symint.presenting.classroom.course import COURSE, TOPICS
from symint.presenting.classroom.lesson import write_lesson
from symint.presenting.narration import write_steps
from symint.presenting.simplify.constant_factors import with_settled_factors
from symint.presenting.simplify.negated_roots import with_negated_radicands
from symint.presenting.simplify.polish import Polisher, flattened
from symint.presenting.simplify.regrouping.regroup import Regrouper
from symint.presenting.simplify.search import simplify
from symint.presenting.simplify.special_real_parts import with_real_third_kinds
from symint.presenting.simplify.spelling import spelled
from symint.presenting.simplify.steps import with_given_steps
from symint.presenting.steps import remark
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.solving.catalogue import CATALOGUE, in_order
from symint.solving.risch import decision
from symint.solving.rules.amplitudes import ELLIPTIC, off_the_cuts
from symint.solving.rules.classical import is_classical
from symint.solving.rules.entries import Entry, Trait
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Move
from symint.solving.rules.samples import Samples
from symint.solving.search.best_first import Frontier, Goal, Guesser, Search
from symint.solving.search.dead_ends import dead_end
from symint.solving.search.graph import Solution
from symint.verification.verifier import judge

GUESS_AT = 9  # the delay after which the open integrals go to the models
MAX_GUESSES = 16
REGROUPED_SHARE = 0.75  # of the time that is left, for finding and verifying a shorter form of a long answer
SHORTCUT_SHARE = 0.5  # of the time that is left, for going straight to the real form of a complex answer
COURSE_EFFORT = 4_000  # rules tried
AFTER_A_DISPROOF = 1_500  # rules tried, in looking for special functions
SUBSTITUTIONS = 40  # rules tried, in looking for one that gives a classical integrand
SHORT = 30  # nodes of an integrand, for the policy to propose such a substitution
HIGHER = (*ELLIPTIC, "hyper2f1", "appellf1")


class Attempt:
    """`is_generic` puts the general methods first. `narrowed` are conditions under which the answer is claimed.
    The policy orders the rules if the attempt `is_guided`, or if the caller left out their fixed order.
    An `earlier` attempt at the same integral passes on its conditions, and the moves that it has worked out."""

    def __init__(
        self,
        task: Task,
        is_generic: bool = False,
        narrowed: Sequence[Relation] = (),
        *,
        is_guided: bool = False,
        earlier: "Attempt | None" = None,
    ) -> None:
        self._search: Search
        narrowed = earlier._narrowed if earlier else narrowed
        self._task, self.is_generic = task, is_generic
        self._narrowed: Sequence[Relation] = narrowed
        self._rival: Answer | None = earlier._task.answer if earlier else None  # the answer that this one may replace
        self._earlier: Search | None = earlier._search if earlier and earlier.is_generic == is_generic else None
        self._policy = task.policy if is_guided or "rules" not in task.options.using else None
        problem = task.problem
        used = problem.integrand.symbols.union(*(each.expression.symbols for each in problem.assumptions))
        self._standard_names = names = standard_names(used, problem.variable)
        self._callers_names = {standard: own for own, standard in names.items()}
        relations = [each.mapped(lambda side: rename(side, names)) for each in (*problem.assumptions, *narrowed)]
        self._integrand = refine(collect(rename(problem.integrand, names)), Assumptions.of(relations))
        self._samples = Samples(self._integrand, relations, is_generic)
        self._narrate = write_steps
        self._banned: set[tuple[Expression, str]] = set()
        self._frontier: Frontier | None = None
        self._root: Goal
        self._regrouper = Regrouper(self._integrand)

    def search(
        self,
        reach: float,
        reserve: float,
        guess: Guesser | None,
        rules: Sequence[Entry] | None = None,
        effort: float = math.inf,
    ) -> bool:
        """Tries `rules`, or else all, up to `effort` times in all. Returns whether that found an answer.

        After a search that found nothing, this goes on from where that one stopped.
        """
        is_unlikely = self._task.disproof and not self._task.problem.parameters and degree(self._integrand) > ALGEBRAIC
        effort = min(effort, AFTER_A_DISPROOF) if is_unlikely else effort
        if self._frontier is None or self._root.solution:
            self._search = search = Search(
                self._samples, self._banned, reserve, effort, self._policy, rules, self._earlier
            )
            if self._task.searches is not None:
                self._task.searches[search] = False
            self._root = search.goal(self._integrand)
            self._frontier = Frontier(search, self._root)
        search, root, frontier = self._search, self._root, self._frontier
        search.reserve, search.effort = reserve, effort
        frontier.advance(min(reach, GUESS_AT))
        if guess and not is_unlikely and not root.solution and (goals := frontier.open_goals()[:MAX_GUESSES]):
            for goal, found in zip(goals, guess([goal.integrand for goal in goals]), strict=True):
                if found and (goal.integrand, found[1]) not in self._banned:
                    search.settle(goal, found[1], Move(collect(found[0])))
        frontier.advance(reach)
        self._task.stop_reasons |= search.stop_reasons
        return root.solution is not None

    def search_in_class(self, reach: float, method: str | None) -> bool:
        """Searches by the methods of a course. With a `method`, no other may be the first."""
        core = split_constant(self._integrand, X)[1]
        others = {(core, rule) for rule, topic in TOPICS.items() if method and method not in topic.methods}
        self._search = search = Search(self._samples, self._banned | others, 0, COURSE_EFFORT, rules=COURSE)
        self._narrate = write_lesson
        self._root = search.goal(self._integrand)
        Frontier(search, self._root).advance(reach)
        return self._root.solution is not None

    def has_true_steps(self) -> bool:
        """Whether the verifier accepts the answer to each integral on the way, which makes each step an identity."""
        return self._faulty_step() is None

    def search_by_risch(self) -> bool:
        """Tries the Risch algorithm alone on the integral. Any rule may solve the parts that it leaves."""
        self._search = search = Search(self._samples, (), 0)
        self._root = root = search.goal(self._integrand)
        for entry in CATALOGUE["decision.by_risch"], CATALOGUE["decision.by_special_functions"]:
            for move in entry.rule(self._integrand, search):
                if all(search.solve(part.integrand) for part in move.parts):
                    search.settle(root, entry.id, move)
        return root.solution is not None

    def disprove(self) -> None:
        """Gives the task the proof that there is no elementary antiderivative, if one is found."""
        if proof := decision.proof_of_none(self._integrand, self._samples):
            problem, place = self._task.problem, rename(spelled(proof.place), self._callers_names)
            reason = proof.reason.format(to_text(place))
            general = " for general values of its parameters" if problem.parameters else ""
            self._task.disproof = remark(
                f"it has no elementary antiderivative{general}, {reason}", problem.integrand, problem.variable
            )

    @property
    def may_be_special(self) -> bool:
        """Whether any rule is likely to integrate it in special functions, perhaps after a substitution."""
        if decision.may_be_special(self._integrand, self._samples):
            return True
        rules = [
            each
            for each in in_order(self.is_generic)
            if Trait.SUBSTITUTES in each.traits or each.id == "linearity.constant_factor"
        ]
        search = Search(self._samples, (), 0, SUBSTITUTIONS * (self._integrand.size <= decision.LONG), rules=rules)
        Frontier(search, root := search.goal(self._integrand)).advance(GUESS_AT)
        if any(map(is_classical, search.goals)):
            return True
        if not (self._task.policy and self._integrand.size <= SHORT):
            return False
        (proposer,) = (each for each in self._task.policy.entries if each.id == "proposed.substitution")
        search.catalogue.append(proposer)
        proposed = (part.integrand for move in search.moves(root, proposer) for part in move.parts)
        return any(is_classical(each) and not radicals(each) for each in proposed)

    def look_for_a_dead_end(self) -> None:
        """Gives the task the hopeless integrand that a failed search came down to, if there is one."""
        if found := dead_end(self._search, self._root):
            self._task.dead_end = rename(spelled(found), self._callers_names)

    def needs(self, *functions: str) -> bool:
        return bool(self._root.solution and calls(self._root.solution.answer, *functions))

    @property
    def rules_used(self) -> list[Entry]:
        """The rules of the derivation that was found, each once, starting with its first step."""
        entries = (self._search.entry(solution.rule) for _, solution in self._search.derivation(self._root))
        return list(dict.fromkeys(filter(None, entries)))

    @property
    def effort(self) -> int:
        """How many times a rule has been tried."""
        return sum(len(goal.seconds) for goal in self._search.goals.values())

    @property
    def is_lesson(self) -> bool:
        return self._narrate is write_lesson

    @property
    def raw_answer(self) -> Expression:
        """The answer that was found, in the standard names. It is not verified."""
        return cast(Solution[Move], self._root.solution).answer

    def draft(self) -> Expression:
        """Returns that answer as it would first be offered."""
        return self._regrouped(short := self._short(self._root)) or short

    def takes(self, entry: Entry) -> bool:
        """Whether a rule applies to the integral."""
        with suppress(*GIVES_UP):
            return any(entry.rule(split_constant(self._integrand, X)[1], self._search))
        return False

    def narrows(self, old: Sequence[Relation], new: Sequence[Relation], if_positive: bool) -> bool:
        """Whether the new conditions are seen to leave out values of the symbols that the old ones allow.

        With `if_positive`, only positive values of the parameters count.
        """
        point = self._samples.scattered()
        before, after = (
            self._samples.meets(list(map(self._in_standard_names, relations)), point) for relations in (old, new)
        )
        positive = [Relation(symbol(name), ">") for name in point if if_positive and name != "x"]
        return bool((before & ~after & self._samples.meets(positive, point)).any())

    def offer(self) -> bool:
        """Whether the verifier accepts some spelling. Further ones are tried only while it has a complaint."""
        task, root, polisher = self._task, self._root, Polisher(self._integrand, self._samples)
        solutions = [solution for _, solution in self._search.derivation(root)]
        raw, source = (
            solutions[0].answer,
            "+".join(dict.fromkeys(self._search.source_of(each.rule) for each in solutions)),
        )

        def offer(answer: Expression, provided: list[Relation]) -> bool:
            task.offer(written := self._written(answer), source, self._claimed(provided))
            if task.answer and task.answer.expression is written:
                task.steps = self._narrate(self._search, root, task.problem.integrand, written, self._callers_names)
                task.attempt = self
            return task.answer is not None

        def is_accepted(spelling: Expression, answer: Expression, provided: list[Relation]) -> bool:
            with at_most(0.7 if self._samples.is_generic else 1):  # another spelling may be far quicker to prove
                with at_most(REGROUPED_SHARE):
                    short = self._regrouped(answer)
                    if real := self._real_instead(spelling, answer, short or answer, provided):
                        return offer(real, provided)
                    # Regrouping can leave an answer undefined at a join, and the plain form is then tried too.
                    if short and offer(short, provided) and not (task.answer and task.answer.fails_at_a_join):
                        return True
                offer(answer, provided)
            return task.answer is not None

        if not (accepted := next((each for each in self._choices(polisher, raw) if is_accepted(*each)), None)):
            return False
        spelling, best, _ = accepted
        if task.searches and self._search in task.searches:
            task.searches[self._search] = True

        def offer_again(form: Expression, conditions: list[Relation]) -> None:
            offer(form, list(map(self._in_standard_names, conditions)))

        first = task.answer
        self._mend(best, spelling, offer_again)
        if task.answer is not first:
            self._shorten(offer_again)
        self._negate_radicands(offer_again)
        return True

    def _claimed(self, provided: Sequence[Relation]) -> list[Relation]:
        """Returns all the conditions under which an answer is offered, in the caller's names."""
        conditions = [each.mapped(lambda side: rename(side, self._callers_names)) for each in provided]
        return [*dict.fromkeys([*self._narrowed, *conditions])]

    def _real_instead(
        self, spelling: Expression, answer: Expression, first: Expression, provided: Sequence[Relation]
    ) -> Expression | None:
        """Returns a real form with no fault, if the form that would be offered `first` is complex.

        Mending would replace that one, so it need not be verified. An incomplete gamma function is left to the mender,
        since its best form depends on whether it jumps. Another route has too little time to risk a share of it here.
        """
        task, claimed = self._task, self._claimed(provided)
        if task.answer or self._rival or calls(answer, "uppergamma"):
            return None
        with at_most(SHORTCUT_SHARE), suppress(*GIVES_UP):
            if not looks_complex(task, self._written(first), claimed):
                return None
            known = self._samples.assumptions.given(*provided)
            for form in real_forms(spelling, self._samples, known):
                if form is not answer:
                    short = self._regrouped(form) or form
                    if not looks_complex(task, written := self._written(short), claimed):
                        return short if task.is_faultless(written, claimed) else None
        return None

    def repair(self, answer: Answer) -> None:
        """Offers real, continuous and shorter forms of another source's answer."""

        def offer(form: Expression, conditions: list[Relation]) -> None:
            self._task.offer(self._written(form), f"{answer.source}+rules", conditions)

        given = collect(rename(answer.expression, self._standard_names))
        self._mend(given, given, offer)
        self._shorten(offer)

    def _regrouped(self, answer: Expression) -> Expression | None:
        """Returns a much shorter form of a long answer, if there is one. A lesson's answer stays as it was derived."""
        if self.is_lesson:
            return None
        known: dict[Expression, Expression | None] = memo(("regrouped", self._integrand))
        if (answer := collect(answer)) not in known:
            known[answer] = self._regrouper.if_long(answer)
        return known[answer]

    def _shorten(self, offer: Callable[[Expression, list[Relation]], object]) -> None:
        """Offers the task's answer regrouped, if that passes the same checks in time."""
        if answer := self._task.answer:
            conditions = [each for each in answer.verification.relations if each.side]
            with at_most(REGROUPED_SHARE):
                if short := self._regrouped(rename(answer.expression, self._standard_names)):
                    verification = self._task.judged(self._written(short), conditions)
                    if verification and all(each["code"] != "timeout" for each in verification.warnings):
                        offer(short, conditions)

    def _negate_radicands(self, offer: Callable[[Expression, list[Relation]], object]) -> None:
        """Offers the task's answer with sqrt(-a) for I*sqrt(a), if it then holds for either sign of a."""
        if not (answer := self._task.answer) or IMAGINARY_UNIT not in nodes(answer.expression):
            return
        with at_most(REGROUPED_SHARE), suppress(*GIVES_UP):
            for form in with_negated_radicands(
                collect(rename(answer.expression, self._standard_names)), self._integrand
            ):
                verification = self._task.judged(self._written(form), [])
                is_for_all_signs = not any(each.side for each in verification.relations)
                if (
                    verification
                    and is_for_all_signs
                    and all(each["code"] != "timeout" for each in verification.warnings)
                ):
                    offer(form, [])
                return

    def _mend(
        self, answer: Expression, unbarred: Expression, offer: Callable[[Expression, list[Relation]], object]
    ) -> None:
        """Mends the task's answer if it has a warning. `offer` takes a form, and conditions in the caller's names."""
        task = self._task
        if not (task.answer and needs_mending(task)):
            return
        conditions = [each for each in task.answer.verification.relations if each.side]
        Mender(
            task,
            self._samples,
            self._samples.assumptions.given(*map(self._in_standard_names, conditions)),
            lambda form, may_narrow: task.judged(self._written(form), conditions, may_narrow),
            lambda form: offer(form, conditions),
        ).mend(answer, unbarred)

    def _written(self, answer: Expression) -> Expression:
        """Returns an answer as the caller gets it."""
        polisher = Polisher(self._integrand, self._samples)
        answer = with_given_steps(refine(answer, self._samples.assumptions), self._integrand, polisher)
        return rename(spelled(answer), self._callers_names)

    def _in_standard_names(self, relation: Relation) -> Relation:
        return relation.mapped(lambda side: rename(side, self._standard_names))

    def simplified(self, answer: Answer) -> Expression:
        """Returns what the simplifier's search makes of an answer. That takes too long to be done for every one."""
        known = self._samples.assumptions.given(*map(self._in_standard_names, answer.verification.relations))
        form = simplify(collect(rename(answer.expression, self._standard_names)), known, "x")
        return rename(spelled(form), self._callers_names)

    def _choices(self, polisher: Polisher, raw: Expression) -> Iterator[tuple[Expression, Expression, list[Relation]]]:
        """Yields each spelling of the answer, the form in which it is to be offered, and its conditions."""
        short = self._short(self._root)
        settled = with_settled_factors(short, self._integrand, self._samples)
        for spelling in dict.fromkeys([short if settled is short else polisher.short(settled), short, raw]):
            real = None if self._task.problem.complex_symbols else with_real_third_kinds(spelling, self._samples)
            for offered in filter(None, (real, polisher.real(spelling), spelling)):
                if (signs := off_the_cuts(offered, self._integrand, self._samples)) is not None:
                    if self._may_require(radicands := self._radicands(offered)):
                        yield spelling, offered, [*signs, *radicands]
                    yield spelling, offered, signs

    def _may_require(self, conditions: list[Relation]) -> bool:
        """Whether an answer with these conditions could still replace its rival, which it must hold as widely as."""
        if not (self._rival and conditions) or (self._rival.verification.warnings and not self.is_generic):
            return True
        named = [each.mapped(lambda side: rename(side, self._callers_names)) for each in conditions]
        return not self.narrows(self._rival.verification.relations, named, if_positive=False)

    def _short(self, goal: Goal) -> Expression:
        """With several parameters, an answer is best shortened before a line such as c + d*x is put into it."""
        _, (known, parts, _), answer = cast(Solution[Move], goal.solution)
        if not (self._samples.is_generic and known is ZERO and len(parts) == 1) or degree(parts[0].at) != 1:
            return Polisher(goal.integrand, self._samples).short(answer)
        factor, inner, line = parts[0]
        if varies(factor):
            return Polisher(goal.integrand, self._samples).short(answer)
        terms = terms_of(self._short(self._search.goals[inner]))
        moved = (expand(composed(term, line)) if degree(term) == 1 else composed(term, line) for term in terms)
        whole = distribute(add(*moved))
        shifted = (node for node in varying_nodes(whole) if degree(node) == 1 and node.size > line.size)
        whole = replaced(whole, {node: flattened(node) for node in shifted})
        return collect(factor * add(*filter(varies, terms_of(whole))))

    def _radicands(self, answer: Expression) -> list[Relation]:
        """Returns the conditions that the constants whose roots the answer brings in are positive."""
        if calls(answer, *HIGHER):  # such an answer holds for constants of any sign
            return []
        own = set(nodes(self._integrand))
        roots = [node for node in nodes(answer) if isinstance(node, Power) and not isinstance(node.exponent.label, int)]
        bases = [root.base for root in roots if root not in own and root.base.symbols and not varies(root)]
        unsure = [
            base
            for base in dict.fromkeys(bases)
            if IMAGINARY_UNIT not in nodes(base) and not Signs().of(base).value and self._samples.usual_sign(base) >= 0
        ]
        return [Relation(base, ">") for base in unsure]

    def ban_the_faulty_step(self) -> None:
        """Keeps the next search from the step that spoilt the answer. It may hold only for real values, say."""
        self._banned.add(self._faulty_step() or self._first_choice())

    def _first_choice(self) -> tuple[Expression, str]:
        """Returns the first step that is more than a shift or a scaling. Without those, all would only grow longer."""
        steps = [(integrand, solution.rule) for integrand, solution in self._search.derivation(self._root)]
        harmless = ("linearity.constant_factor", "substitution.of_one_line")
        return next((each for each in steps if each[1] not in harmless), steps[0])

    def _faulty_step(self) -> tuple[Expression, str] | None:
        """Returns the integrand and the rule of the innermost step that the verifier refuses, other than the first."""
        for integrand, solution in reversed(list(self._search.derivation(self._root))[1:]):
            with suppress(InputError):
                if judge(integrand, solution.answer, "x", is_draft=True):
                    continue
            return integrand, solution.rule
        return None
