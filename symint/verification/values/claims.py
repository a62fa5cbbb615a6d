"""Judges anyone's value of a definite integral, against the value that the verifier accepts or against its digits."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from symint.budget import at_most
from symint.caching import cached_property
from symint.core.expression import Expression, factors_of, number, substitute
from symint.core.expression.sharing import sharing
from symint.core.syntax.printing import to_text
from symint.errors import Notice
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.oracle import Oracle
from symint.verification.problem import Problem
from symint.verification.values.checker import Checker
from symint.verification.values.comparison import Comparison, compare, value_with
from symint.verification.values.complexes.continuation import Continued, complex_names, continued
from symint.verification.values.complexes.evaluation import bounded_in_parts, in_cartesian_form, real_slice
from symint.verification.values.complexes.paths import on_segments
from symint.verification.values.complexes.plane import from_plane, height, in_plane, plane_relations
from symint.verification.values.evaluations import Evaluation
from symint.verification.values.iterated import evaluate_problem
from symint.verification.values.multiple.plans import Planner
from symint.verification.values.opaque_constants import realness
from symint.verification.values.outcomes import Question
from symint.verification.values.regions import holds, settings_of
from symint.verification.values.standard_forms import standardised, with_true_signs
from symint.verification.values.survey import Solver
from symint.verification.verdict import Verdict, Verification

MAX_PROBES = 3  # settings at which a value with parameters is compared with digits


class ValueJudge:
    """Judges any number of values of one definite integral, which it works out once."""

    def __init__(self, problem: Problem, solver: Solver, principal_value: bool, planner: Planner | None = None) -> None:
        self._problem = replace(on_segments(problem), principal_value=principal_value)
        real = real_slice(self._problem)
        self._has_real_slice = real is not None
        self._real = _RealJudge(real or in_cartesian_form(self._problem), solver, principal_value, planner)

    def worked_out(self) -> Evaluation:
        """Returns what the verifier accepts about the integral, for real values of its parameters."""
        return self._real.worked_out() if self._has_real_slice else Evaluation()

    @sharing()
    def judge(self, value: Expression) -> Verification:
        problem = self._problem
        if not self._has_real_slice:
            names = bounded_in_parts(problem)
            found = self._real.judge(in_plane(value, names))
            relations = tuple(each.mapped(lambda side: from_plane(side, names)) for each in found.relations)
            labels = {name: f"re({name})" for name in names} | {height(name).label: f"im({name})" for name in names}
            witness = found.witness and {labels.get(name, name): each for name, each in found.witness.items()}
            return replace(found, witness=witness, conditions=list(map(str, relations)), relations=relations)
        found = self._real.judge(value)
        if found.verdict == "refuted" and _may_hold_elsewhere(problem, found):
            return Verification("undecided")
        if not (found and complex_names(problem)):
            return found
        relations = tuple(continued(problem, Continued(value, list(found.relations)), may_respell=False).conditions)
        return replace(found, conditions=list(map(str, relations)), relations=relations)


def _may_hold_elsewhere(problem: Problem, refuted: Verification) -> bool:
    """Whether a refutation for real parameters says nothing about the complex ones that were meant.

    The integral may converge only off the real axis, or an assumption may have been too hard to apply.
    """
    loose = complex_names(problem)
    if not any(each["code"] == "diverges" for each in refuted.warnings):
        return len(plane_relations(problem.parts, loose)) < len(problem.parts)
    variables = {each.variable for each in problem.limits}
    varying = (each.symbols for each in factors_of(problem.integrand) if each.symbols & variables)
    return not loose.isdisjoint(frozenset[str]().union(*varying, *(each.symbols for each in problem.limits)))


class _RealJudge:
    """Judges values of an integral whose parameters are real."""

    def __init__(self, problem: Problem, solver: Solver, principal_value: bool, planner: Planner | None) -> None:
        self._problem, self._principal_value = problem, principal_value
        self._evaluate = partial(
            evaluate_problem, problem, solver, principal_value, 0, planner=planner, is_for_claims=True
        )
        self._is_single = len(problem.limits) == 1 and not problem.has_unknown_functions
        integral = standardised(problem.integrand, problem.limits[0])[0]
        self._digits = _Digits(integral, principal_value) if self._is_single and not problem.parameters else None
        self._own: Evaluation | None = None

    def worked_out(self) -> Evaluation:
        if self._own is None:
            self._own = Evaluation()
            with at_most(0.6 if self._digits else 0.75):
                self._own = self._evaluate()
        return self._own

    def judge(self, value: Expression) -> Verification:
        digits = None if value.symbols else self._digits
        with at_most(0.3):
            if digits and digits.plainly_differs(value):
                return Verification("refuted")
        found = self._against(own := self.worked_out(), value, digits)
        if self._is_single and (found.verdict == "undecided" or self._may_be_proved(found, own, value)):
            with at_most(0.9):
                again = self._against(self._evaluate(claim=value), value, digits)
                found = found if again.verdict == "undecided" else again
        return found

    def _may_be_proved(self, found: Verification, own: Evaluation, value: Expression) -> bool:
        """A recurrence or a differential equation may prove a form that only digits tie to the one worked out."""
        if found.verdict != "numeric" or own.value is None or not self._problem.parameters:
            return False
        return self._compared(own, value).verdict == "numeric"

    def _compared(self, own: Evaluation, value: Expression) -> Comparison:
        if own.value is None or own.check == "recognised":
            return Comparison("undecided")
        claim = value if value is own.value else with_true_signs(value)
        return compare(claim, own.value, Assumptions.of([*self._problem.assumptions, *own.conditions]))

    def _against(self, own: Evaluation, value: Expression, digits: "_Digits | None") -> Verification:
        problem = self._problem
        if own.diverges_at and own.check != "recognised" and not any(each.side for each in own.conditions):
            message = f"the integral diverges at {own.diverges_at[0]} = {to_text(own.diverges_at[1])}"
            return Verification("refuted", warnings=[Notice(code="diverges", message=message)])
        found = self._compared(own, value)
        if found.verdict == "undecided" and digits:
            return Verification(digits.verdict(value))
        if found.verdict != "refuted" and self._is_single and not digits:
            with at_most(0.5), suppress(*FAILS):
                covered = own.conditions if found.is_equal else None
                found = _refuted_elsewhere(problem, value, covered, self._principal_value) or found
        if not found.is_equal:
            witness = {name: float(each) for name, each in (found.witness or {}).items()}
            return Verification(found.verdict, witness or None)
        real = [] if value is own.value else realness(problem, own.conditions, True, value)
        conditions = tuple(dict.fromkeys([*own.conditions, *found.conditions, *real]))
        verdict: Verdict = "proved" if found.verdict == own.check == "proved" else "numeric"
        return Verification(verdict, None, list(map(str, conditions)), [], conditions)


def _refuted_elsewhere(
    problem: Problem, value: Expression, covered: Sequence[Relation] | None, principal_value: bool
) -> Comparison | None:
    """Compares the value with digits at positive settings that the comparison of closed forms did not cover."""
    if covered is not None and not covered:
        return None
    edges = [each.expression for each in covered or () if each.is_comparison]
    settings, _ = settings_of(Assumptions.of(problem.assumptions), problem.parameters | value.symbols, edges)
    others = (each for each in settings if min(each.values()) > 0 and not (covered and holds(covered, each)))
    (bounds,) = problem.limits
    for setting in islice(others, MAX_PROBES):
        numbers = {name: number(each) for name, each in setting.items()}
        inside = {name: each for name, each in numbers.items() if name != bounds.variable}
        low, high = (substitute(end, numbers) for end in (bounds.low, bounds.high))
        integral, _ = standardised(substitute(problem.integrand, inside), bounds._replace(low=low, high=high))
        if _Digits(integral, principal_value).plainly_differs(value_with(value, numbers)):
            return Comparison("refuted", setting)
    return None


class _Digits:
    """Judges values of an integral that has no parameters by its digits alone."""

    def __init__(self, integral: Integral, principal_value: bool) -> None:
        self._integral, self._principal_value = integral, principal_value

    @cached_property
    def _checker(self) -> Checker:
        question = Question(self._integral, Assumptions.of(), self._principal_value)
        return Checker(question, Oracle(question.assumptions, {}))

    def plainly_differs(self, value: Expression) -> bool:
        with suppress(*FAILS):
            return self._checker.plainly_differs(self._checker.of_prepared(value))
        return False

    def verdict(self, value: Expression) -> Verdict:
        with suppress(*FAILS):
            truth = self._checker.by_digits(self._checker.of_prepared(value))
            return "numeric" if truth is Truth.TRUE else "refuted" if truth is Truth.FALSE else "undecided"
        return "undecided"
