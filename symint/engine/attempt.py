"""One search for a task's integral, with its derivation and the steps that it must avoid."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import cast

from symint.core.algebra.shapes import ALGEBRAIC, calls, degree, radicals
from symint.core.expression import ONE, ZERO, Expression, X
from symint.core.expression.collecting import collect, split_constant
from symint.core.expression.limits import GIVES_UP
from symint.core.syntax.printing import to_text
from symint.engine.drafts import Draft, book_drafts, drafts, short_answer
from symint.engine.offering import Offering, regrouped
from symint.engine.standard import StandardIntegral
from symint.engine.task import Answer, Task
from symint.errors import InputError
from symint.presenting.classroom.course import CourseSearch
from symint.presenting.classroom.lesson import Lesson, write_lesson
from symint.presenting.narration import write_steps
from symint.presenting.result import Step
from symint.presenting.simplify.spelling import spelled
from symint.presenting.steps import remark
from symint.reasoning.assumptions.relations import Relation
from symint.solving.catalogue import CATALOGUE, in_order
from symint.solving.risch import decision
from symint.solving.rules.classical import is_classical
from symint.solving.rules.entries import Entry, Trait
from symint.solving.rules.moves import Move, Part
from symint.solving.search.best_first import Frontier, Goal, Guesser, Search
from symint.solving.search.dead_ends import dead_end
from symint.solving.search.graph import Solution
from symint.verification.verifier import judge

GUESS_AT = 9  # the delay after which the open integrals go to the models
MAX_GUESSES = 16
AFTER_A_DISPROOF = 1_500  # rules tried, in looking for special functions
SUBSTITUTIONS = 40  # rules tried, in looking for one that gives a classical integrand
SHORT = 30  # nodes of an integrand, for the policy to propose such a substitution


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
        narrowed = earlier.standard.narrowed if earlier else narrowed
        self._task, self.is_generic = task, is_generic
        self._rival: Answer | None = earlier._task.answer if earlier else None  # the answer that this one may replace
        self._earlier: Search | None = earlier._search if earlier and earlier.is_generic == is_generic else None
        self._policy = task.policy if is_guided or "rules" not in task.options.using else None
        self.standard: StandardIntegral = StandardIntegral(task.problem, is_generic, narrowed)
        self._integrand, self._samples = self.standard.integrand, self.standard.samples
        self._narrate = write_steps
        self._banned: set[tuple[Expression, str]] = set()
        self._frontier: Frontier | None = None
        self._root: Goal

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
        self._search = search = CourseSearch(self._samples, self._banned, method)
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
            problem, place = self._task.problem, self.standard.in_callers_names(spelled(proof.place))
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
            self._task.dead_end = self.standard.in_callers_names(spelled(found))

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

    def lesson_as_derived(self) -> tuple[Expression, list[Step]]:
        """Returns a lesson's answer before any jump was mended, and the steps that end in it. It is not verified."""
        search, root, names = self._search, self._root, self.standard.callers_names
        answer = self.standard.written(Lesson(search, root, names).answer(root.integrand))
        return answer, write_lesson(search, root, self._task.problem.integrand, answer, names)

    def first_substitution(self) -> tuple[Expression, Part] | None:
        """Returns the factor that any rewriting has taken out, and the substitution that then starts the derivation.

        They are in the caller's names, and the old variable stands for the new one in the substitution's integrand.
        """
        factor: Expression = ONE
        for _, (_, move, _) in self._search.derivation(self._root):
            if move.known is not ZERO or len(move.parts) != 1:
                break
            if (part := move.parts[0]).at is not X:
                return self.standard.in_callers_names(factor), Part(*map(self.standard.in_callers_names, part))
            factor = collect(factor * part.coefficient)
        return None

    def takes(self, entry: Entry) -> bool:
        """Whether a rule applies to the integral."""
        with suppress(*GIVES_UP):
            return any(entry.rule(split_constant(self._integrand, X)[1], self._search))
        return False

    def draft(self) -> Expression:
        """Returns the answer as it would first be offered."""
        short = short_answer(self._search, self._root, self._samples)
        return regrouped(short, self._integrand) or short

    def offer_as_a_lesson(self, usual: Answer | None) -> bool:
        """Offers the answer in a book's form, which is no longer than the `usual` one that is given without steps."""
        task, keeps_functions = self._task, self._task.options.notation == "textbook"
        preferred = book_drafts(self._search, self._root, self.standard, usual, keeps_functions)
        if not self.offer(preferred):
            return False
        forms = [self.standard.written(each.form) for each in preferred]
        if usual and task.answer and forms[-1] is usual.expression and task.answer.expression not in forms:
            # The book's form was mended, and may now be the longer one.
            task.offer(usual.expression, task.answer.source, self.standard.callers_relations(preferred[-1].conditions))
            self._record_steps(task.answer.expression)
        return True

    def offer(self, preferred: Sequence[Draft] = ()) -> bool:
        """Whether the verifier accepts some spelling. Further ones are tried only while it has a complaint."""
        task, search, root = self._task, self._search, self._root
        source = "+".join(dict.fromkeys(search.source_of(solution.rule) for _, solution in search.derivation(root)))
        offering = Offering(task, self.standard, source, self._record_steps, self.is_lesson)
        choices = drafts(search, root, self.standard, not task.problem.complex_symbols, self._may_require)
        # Another route has too little time to risk a share of it on skipping a complex form.
        if not (accepted := offering.first_accepted(chain(preferred, choices), may_skip_complex=not self._rival)):
            return False
        if task.searches and search in task.searches:
            task.searches[search] = True
        offering.improve(accepted, choices)
        return True

    def steps_to(self, answer: Expression) -> list[Step]:
        """Returns the derivation, as it ends in this spelling of the answer."""
        given, names = self._task.problem.integrand, self.standard.callers_names
        return self._narrate(self._search, self._root, given, answer, names)

    def _record_steps(self, answer: Expression) -> None:
        self._task.steps, self._task.attempt = self.steps_to(answer), self

    def _may_require(self, conditions: list[Relation]) -> bool:
        """Whether an answer with these conditions could still replace its rival, which it must hold as widely as."""
        if not (self._rival and conditions) or (self._rival.verification.warnings and not self.is_generic):
            return True
        named = self.standard.callers_relations(conditions)
        return not self.standard.narrows(self._rival.verification.relations, named, if_positive=False)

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
