"""Judges values of an integral with real parameters, against the value that the verifier accepts or against digits."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from flint import acb

from symint.budget import OutOfTimeError, at_most, note_cut_short, time_left, watched
from symint.caching import cached_property
from symint.core.expression import Expression, number, substitute
from symint.core.expression.collecting import distribute
from symint.core.numerics.balls import Point
from symint.core.syntax.printing import to_text
from symint.errors import Notice
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.integrals import Integral, is_approximate
from symint.reasoning.oracle import Oracle
from symint.verification.problem import Problem
from symint.verification.values.checker import Checker
from symint.verification.values.comparison import Comparison, compare, value_with
from symint.verification.values.confirmation import VETO_BITS, ball_of, widened
from symint.verification.values.evaluations import Evaluation
from symint.verification.values.infinities import sign_of_infinity
from symint.verification.values.iterated import evaluate_problem
from symint.verification.values.multiple.plans import Planner
from symint.verification.values.opaque_constants import realness
from symint.verification.values.outcomes import Question
from symint.verification.values.real_radicands import with_real_radicands
from symint.verification.values.regions import holds, settings_of
from symint.verification.values.standard_forms import standardised, with_true_signs
from symint.verification.values.survey import Solver
from symint.verification.verdict import Verdict, Verification

MAX_PROBES = 3  # settings at which a value with parameters is compared with digits
MORE_TIME = 1.2  # Work that the clock ended is done again only if it can have this many times as long.

Result = TypeVar("Result")


class Ruling(NamedTuple):
    """The verdict on a claim that an integral diverges and, if it is not accepted, what is known instead."""

    verification: Verification
    converges_if: Sequence[Relation] | None = None
    diverges: bool = False
    true_sign: int | None = None  # of its infinity; it is 0 if the integral tends to neither


class _SharedWork:
    """Keeps the results of work that all answers need. A verdict that rests on unfinished work is incomplete."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._cut_short_after: dict[Hashable, float] = {}  # seconds

    def known(self, key: Hashable) -> Any:
        return self._results.get(key)

    def result(self, key: Hashable, share: float, work: Callable[[], Result]) -> Result | None:
        """Does the work in a share of the time that is left, unless it is done. Returns None if that was too short."""
        seconds = share * time_left()
        if key not in self._results or seconds > MORE_TIME * self._cut_short_after.get(key, seconds):
            self._results[key], self._cut_short_after[key] = None, seconds
            with at_most(share), watched() as watch:
                self._results[key] = work()
                if not watch.was_cut_short:
                    del self._cut_short_after[key]
        if key in self._cut_short_after:
            note_cut_short()
        result: Result | None = self._results[key]
        return result


class RealJudge:
    def __init__(self, problem: Problem, solver: Solver, principal_value: bool, planner: Planner | None) -> None:
        problem, self._confinement = with_real_radicands(problem)
        self._problem, self._principal_value = problem, principal_value
        self._evaluate_confined = partial(
            evaluate_problem, problem, solver, principal_value, planner=planner, is_for_claims=True
        )
        self._is_single = len(problem.limits) == 1 and not problem.has_unknown_functions
        integral = standardised(problem.integrand, problem.limits[0])[0]
        self._digits = _Digits(integral, principal_value) if self._is_single and not problem.parameters else None
        self._work = _SharedWork()
        self._proved_claim: Evaluation | None = None
        self._digits_at: dict[Hashable, _Digits] = {}
        self._probes: dict[Hashable, list[Point]] = {}

    def _evaluate(self, bits: int, claim: Expression | None = None) -> Evaluation:
        return self._evaluate_confined(bits, claim=claim).under(self._confinement)

    def worked_out(self) -> Evaluation:
        return self._work.result("value", 0.6 if self._digits else 0.75, partial(self._evaluate, 0)) or Evaluation()

    @property
    def _has_a_closed_form(self) -> bool:
        """Whether one has been worked out already, which makes quadrature needless."""
        own = self._work.known("value")
        return own is not None and own.value is not None and own.check != "recognised"

    def enclosure(self, bits: int) -> acb | None:
        if self._digits and not self._has_a_closed_form:
            ball = self._work.result(("digits", bits), 0.3, partial(self._digits.enclosure, bits))
            if ball is not None:
                return ball
        own = self.worked_out()
        if own.value is not None and own.check != "recognised":
            is_a_number = not (own.value.symbols or self._problem.has_unknown_functions)
            return ball_of(own.value, {}, bits) if is_a_number else None
        if self._is_single or self._problem.parameters or self._problem.has_unknown_functions or own.diverges_at:
            return None
        found = self._work.result(("estimate", bits), 0.9, partial(self._evaluate, bits))
        return widened(found.estimate) if found and found.estimate else None

    def judge(self, value: Expression) -> Verification:
        digits = None if value.symbols else self._digits
        if digits and not self._has_a_closed_form and self._plainly_differs(digits, value):
            return Verification("refuted")
        own = self.worked_out()
        verification, comparison = self._against(own, value, digits)
        problem = self._problem
        if not (self._is_single and problem.parameters and value.symbols <= problem.parameters):
            return verification
        has_an_index = bool(Assumptions.of(problem.assumptions).integers)
        if comparison.verdict == "undecided" or (comparison.verdict == "numeric" and has_an_index):
            with at_most(0.9):
                return again if (again := self._as_a_claim(value)).verdict != "undecided" else verification
        return verification

    def _as_a_claim(self, value: Expression) -> Verification:
        """Works the integral out again with the value in hand, which a recurrence or a differential equation may prove.

        Once a value is proved so, its other spellings are only compared with it.
        """
        if self._proved_claim and (found := self._against(self._proved_claim, value, None)[0]).verdict == "proved":
            return found
        found = self._against(evaluation := self._evaluate(0, claim=value), value, None)[0]
        if found.verdict == "proved":
            self._proved_claim = evaluation
        return found

    def judge_divergence(self, sign: int) -> Ruling:
        converges = Ruling(Verification("refuted"), converges_if=())
        if self._digits and not self._has_a_closed_form and self.enclosure(VETO_BITS) is not None:
            return converges
        own = self.worked_out()
        if own.value is not None:
            return converges._replace(converges_if=own.conditions)
        if not _always_diverges(own):
            return converges if self.enclosure(VETO_BITS) is not None else Ruling(Verification("undecided"))
        if sign and (true_sign := self._work.result("sign", 0.9, partial(sign_of_infinity, self._problem))) != sign:
            verification = Verification("undecided" if true_sign is None else "refuted")
            return Ruling(verification, diverges=True, true_sign=true_sign)
        verdict: Verdict = "proved" if own.check == "proved" else "numeric"
        return Ruling(Verification(verdict, None, list(map(str, own.conditions)), [], tuple(own.conditions)))

    def _plainly_differs(self, digits: "_Digits", value: Expression) -> bool:
        """A quadrature that ran out of time for one answer is begun again only if the next has more time."""
        with at_most(0.3), suppress(*FAILS):
            ball_of(distribute(value), {}, VETO_BITS)  # If the value itself is slow, the quadrature is not to blame.
            if (seconds := time_left()) > MORE_TIME * digits.too_few_seconds:
                try:
                    return digits.plainly_differs(value)
                except OutOfTimeError:
                    digits.too_few_seconds = seconds
            note_cut_short()
        return False

    def _against(self, own: Evaluation, value: Expression, digits: "_Digits | None") -> tuple[Verification, Comparison]:
        problem, found = self._problem, Comparison("undecided")
        if own.diverges_at and _always_diverges(own):
            name, place = own.diverges_at
            message = f"the integral diverges at {name} = "
            message += f"{float(place.label):.6g}" if is_approximate(place) else to_text(place)
            return Verification("refuted", warnings=[Notice(code="diverges", message=message)]), Comparison("refuted")
        if own.value is not None and own.check != "recognised":
            claim = value if value is own.value else with_true_signs(value)
            found = compare(claim, own.value, Assumptions.of([*problem.assumptions, *own.conditions]))
        if found.verdict == "undecided" and digits:
            return Verification(digits.verdict(value)), found
        if found.verdict != "refuted" and self._is_single and not digits:
            with at_most(0.5), suppress(*FAILS):
                found = self._refuted_elsewhere(value, own.conditions if found.is_equal else None) or found
        if not found.is_equal:
            witness: dict[str, float | Fraction] = {name: float(each) for name, each in (found.witness or {}).items()}
            return Verification(found.verdict, witness or None), found
        real = [] if value is own.value else realness(problem, own.conditions, True, value)
        conditions = tuple(dict.fromkeys([*own.conditions, *found.conditions, *real]))
        verdict: Verdict = "proved" if found.verdict == own.check == "proved" else "numeric"
        return Verification(verdict, None, list(map(str, conditions)), [], conditions), found

    def _refuted_elsewhere(self, value: Expression, covered: Sequence[Relation] | None) -> Comparison | None:
        """Compares the value with digits at positive settings that the comparison of closed forms did not cover."""
        if covered is not None and not covered:
            return None
        for setting in self._probes_for(self._problem.parameters | value.symbols, tuple(covered or ())):
            numbers = {name: number(each) for name, each in setting.items()}
            if self._plainly_differs(self._digits_for(numbers), value_with(value, numbers)):
                return Comparison("refuted", setting)
        return None

    def _probes_for(self, names: frozenset[str], covered: tuple[Relation, ...]) -> list[Point]:
        if (names, covered) not in self._probes:
            edges = [each.expression for each in covered if each.is_comparison]
            settings, _ = settings_of(Assumptions.of(self._problem.assumptions), names, edges)
            others = (each for each in settings if min(each.values()) > 0 and not (covered and holds(covered, each)))
            self._probes[names, covered] = list(islice(others, MAX_PROBES))
        return self._probes[names, covered]

    def _digits_for(self, numbers: Mapping[str, Expression]) -> "_Digits":
        problem = self._problem
        if (key := tuple(numbers[name] for name in sorted(problem.parameters))) not in self._digits_at:
            (bounds,) = problem.limits
            inside = {name: each for name, each in numbers.items() if name != bounds.variable}
            low, high = (substitute(end, numbers) for end in (bounds.low, bounds.high))
            integral, _ = standardised(substitute(problem.integrand, inside), bounds._replace(low=low, high=high))
            self._digits_at[key] = _Digits(integral, self._principal_value)
        return self._digits_at[key]


def _always_diverges(own: Evaluation) -> bool:
    return own.diverges_at is not None and own.check != "recognised" and not any(each.side for each in own.conditions)


class _Digits:
    """Judges values of an integral that has no parameters by its digits alone."""

    def __init__(self, integral: Integral, principal_value: bool) -> None:
        self._integral, self._principal_value = integral, principal_value
        self.too_few_seconds = 0.0  # the longest time in which its first digits were not found

    @cached_property
    def _checker(self) -> Checker:
        question = Question(self._integral, Assumptions.of(), self._principal_value)
        return Checker(question, Oracle(question.assumptions, {}))

    def enclosure(self, bits: int) -> acb | None:
        with suppress(*FAILS):
            return self._checker.whole_digits(bits)
        return None

    def plainly_differs(self, value: Expression) -> bool:
        with suppress(*FAILS):
            return self._checker.plainly_differs(self._checker.of_prepared(value))
        return False

    def verdict(self, value: Expression) -> Verdict:
        with suppress(*FAILS):
            truth = self._checker.by_digits(self._checker.of_prepared(value))
            return "numeric" if truth is Truth.TRUE else "refuted" if truth is Truth.FALSE else "undecided"
        return "undecided"
