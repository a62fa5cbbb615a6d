"""Judges anyone's value of a definite integral, against the value that the verifier accepts or against its digits."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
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


@sharing()
def judge_value(
    problem: Problem, value: Expression, solver: Solver, principal_value: bool, planner: Planner | None = None
) -> Verification:
    problem = replace(on_segments(problem), principal_value=principal_value)
    if (real := real_slice(problem)) is None:
        names = bounded_in_parts(problem)
        found = _for_real_parameters(
            in_cartesian_form(problem), in_plane(value, names), solver, principal_value, planner
        )
        relations = tuple(each.mapped(lambda side: from_plane(side, names)) for each in found.relations)
        labels = {name: f"re({name})" for name in names} | {height(name).label: f"im({name})" for name in names}
        witness = found.witness and {labels.get(name, name): each for name, each in found.witness.items()}
        return replace(found, witness=witness, conditions=list(map(str, relations)), relations=relations)
    found = _for_real_parameters(real, value, solver, principal_value, planner)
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


def _for_real_parameters(
    problem: Problem, value: Expression, solver: Solver, principal_value: bool, planner: Planner | None = None
) -> Verification:
    is_single = len(problem.limits) == 1 and not problem.has_unknown_functions
    is_number = is_single and not (problem.parameters or value.symbols)
    integral = standardised(problem.integrand, problem.limits[0])[0]
    digits = _Digits(integral, principal_value) if is_number else None
    with at_most(0.3):
        if digits and digits.plainly_differs(value):
            return Verification("refuted")
    own = Evaluation()
    with at_most(0.6 if digits else 0.85):
        own = evaluate_problem(problem, solver, principal_value, bits=0, claim=value, planner=planner)
    if own.diverges_at and own.check != "recognised" and not any(each.side for each in own.conditions):
        message = f"the integral diverges at {own.diverges_at[0]} = {to_text(own.diverges_at[1])}"
        return Verification("refuted", warnings=[Notice(code="diverges", message=message)])
    found = Comparison("undecided")
    if own.value is not None and own.check != "recognised":
        claim = value if value is own.value else with_true_signs(value)
        found = compare(claim, own.value, Assumptions.of([*problem.assumptions, *own.conditions]))
    if found.verdict == "undecided" and digits:
        return Verification(digits.verdict(value))
    if found.verdict != "refuted" and is_single and not is_number:
        with at_most(0.5), suppress(*FAILS):
            covered = own.conditions if found.is_equal else None
            found = _refuted_elsewhere(problem, value, covered, principal_value) or found
    if not found.is_equal:
        return Verification(found.verdict, {name: float(each) for name, each in (found.witness or {}).items()} or None)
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
