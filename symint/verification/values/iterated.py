"""Takes a problem's integrals from the innermost outwards, in the caller's symbols."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from symint.budget import at_most
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import (
    INFINITIES,
    INFINITY,
    ONE,
    ZERO,
    Expression,
    nodes,
    rename,
    substitute,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import poles, to_primitives
from symint.core.syntax.bounds import Bounds
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import COMPARISONS, Relation, bearing_on, has_thin_parts
from symint.verification.conditions import without_implied
from symint.verification.problem import Problem
from symint.verification.ranges import with_ranges
from symint.verification.values.comparands import doubtful_sides
from symint.verification.values.evaluations import Evaluation, Iterated, Level, Remainder
from symint.verification.values.hidden_impulses import without_hidden_impulses
from symint.verification.values.multiple.checker import evaluate_multiple
from symint.verification.values.multiple.digits import digits_of
from symint.verification.values.multiple.plans import Planner
from symint.verification.values.opaque_constants import realness, with_named_constants
from symint.verification.values.outcomes import Outcome, Question
from symint.verification.values.regions import as_negligible
from symint.verification.values.standard_forms import standardised
from symint.verification.values.survey import Solver, evaluate

INNER_SHARE = 0.4  # of the time that is left, for an inner integral
BEFORE_DIGITS = 0.3, 0.6  # the shares of an inner and of the outermost integral, if digits may have to follow


def evaluate_problem(
    problem: Problem,
    solver: Solver,
    principal_value: bool,
    bits: int,
    given: Sequence[Expression] | None = None,
    claim: Expression | None = None,
    planner: Planner | None = None,
    is_for_claims: bool = False,
    uses_formulas: bool = True,
) -> Evaluation:
    """If antiderivatives of the integrand are `given`, no other method is used for the innermost integral.

    `bits` are those of the estimate, if there is no closed form. The `planner` proposes other orders and coordinates
    for a multiple integral. The solver may try to prove `claim`. A value that `is_for_claims` is only to be compared
    with other formulas. Unless it `uses_formulas`, a multiple integral is always taken one level at a time."""
    masked, constants = with_named_constants(_with_distinct_variables(problem))
    strict = {each: each._replace(operator=each.operator[0]) for each in masked.assumptions if has_thin_parts(each)}
    masked = replace(masked, assumptions=tuple(strict.get(each, each) for each in masked.assumptions))

    if bits and len(masked.limits) > 1 and _may_compare_complex_numbers(masked):
        bits = 0

    def in_order(part: Problem, wanted: int) -> Evaluation:
        claims = (claim, is_for_claims) if part is masked else (None, False)
        return _evaluate_levels(part, solver, principal_value, wanted, given, *claims)

    if len(masked.limits) > 1 and planner and not (given or principal_value):
        found = evaluate_multiple(masked, in_order, planner, bits, uses_formulas)
    elif len(masked.limits) > 1 and masked.is_over_region:
        return Evaluation()  # an integral over a region has no order, and nothing here shows that any will do
    else:
        found = in_order(masked, bits)
        if bits and len(masked.limits) > 1 and not (found.is_settled or found.estimate):
            found.estimate = digits_of(found.remainders, bits)
    if found.is_settled:
        found.conditions += strict.values()  # the cases cover open cells and their edges, and nothing else
        is_entire = not found.rewriting and all(map(_is_entire, found.levels))
        found.conditions += realness(masked, found.conditions, is_entire, found.value or ZERO)
    nonreal = {each.expression.label for each in problem.assumptions if each.operator == "nonreal"}
    if any(each.operator != "!=" and each.expression.symbols & nonreal for each in found.conditions):
        return Evaluation()
    found.value = found.value and substitute(found.value, constants)
    found.diverges_at = found.diverges_at and (found.diverges_at[0], substitute(found.diverges_at[1], constants))
    found.conditions = [each.mapped(lambda side: substitute(side, constants)) for each in found.conditions]
    return found


def _may_compare_complex_numbers(problem: Problem) -> bool:
    """Whether a step in a multiple integral may have no meaning. A region's own inequalities need not be real."""
    integrand, known = problem.integrand, with_ranges([], problem.limits)
    if problem.is_over_region and integrand.label == "Piecewise":
        integrand, region = integrand.arguments[:2]
        tests = region.arguments if region.label == "And" else [region]
        known += [
            Relation(distribute(each.arguments[0] - each.arguments[1]), COMPARISONS[each.label]) for each in tests
        ]
    return bool(doubtful_sides(integrand, Assumptions.of(known)))


def _with_distinct_variables(problem: Problem) -> Problem:
    """Renames each outer variable whose name also means something else, so that no relation confuses the two."""
    integrand, limits = problem.integrand, list(problem.limits)
    assumed = frozenset[str]().union(*(each.expression.symbols for each in problem.assumptions))
    for index in range(1, len(limits)):
        name, further = limits[index].variable, limits[index + 1 :]
        elsewhere = assumed.union(*(each.symbols for each in limits[index:]), (each.variable for each in further))
        if name in elsewhere or name == limits[0].variable:
            used = elsewhere.union(integrand.symbols, *({each.variable, *each.symbols} for each in limits))
            names = {name: next(new for rank in count(1) if (new := f"{name}_{rank}") not in used)}
            integrand = integrand if name == limits[0].variable else rename(integrand, names)
            limits[:index] = (Bounds(own, rename(low, names), rename(high, names)) for own, low, high in limits[:index])
            limits[index] = limits[index]._replace(variable=names[name])
    return replace(problem, integrand=integrand, limits=tuple(limits))


def _evaluate_levels(
    problem: Problem,
    solver: Solver,
    principal_value: bool,
    bits: int,
    given: Sequence[Expression] | None,
    claim: Expression | None,
    is_for_claims: bool,
) -> Evaluation:
    found, integrand = Evaluation(), problem.integrand
    may_need_digits = bits and len(problem.limits) > 1 and not problem.parameters
    for index, bounds in enumerate(problem.limits):
        outer = problem.limits[index + 1 :]
        variables = frozenset(each.variable for each in outer)
        if not (problem.parameters or found.conditions or found.check == "recognised"):
            found.remainders.append(Remainder(ZERO, (Iterated(integrand, problem.limits[index:]),)))
        if outer and any(node.label in IMPULSE_NAMES for node in nodes(integrand)):
            region = Assumptions.of(with_ranges([*problem.assumptions, *found.conditions], [bounds, *outer]))
            if (unhidden := without_hidden_impulses(integrand, [bounds, *outer], region)) is None:
                return Evaluation(found.levels)
            found.conditions += unhidden
        relations = with_ranges([*problem.assumptions, *found.conditions], outer)
        relations = bearing_on((integrand.symbols - {bounds.variable}) | bounds.symbols, relations)
        integral, names = standardised(
            integrand, bounds, frozenset[str]().union(*(each.expression.symbols for each in relations))
        )
        known = Assumptions.of(_renamed(relations, names))
        integral = integral.of(refine(integral.integrand, known))
        enclosing = frozenset(names[name] for name in variables & names.keys())
        offered = (
            None
            if index or given is None
            else [collect(rename(each, {**names, bounds.variable: "x"})) for each in given]
        )
        question = Question(integral, known, principal_value, 0 if outer else bits, offered, enclosing)
        if len(problem.limits) == 1:
            question = question._replace(claim=claim and collect(rename(claim, names)), is_for_claims=is_for_claims)
        outcome = Outcome()
        with at_most(BEFORE_DIGITS[not outer] if may_need_digits else INNER_SHARE if outer else 1):
            outcome = evaluate(question, solver)
        own = {new: name for name, new in names.items()}
        found.levels.append(Level(integral, {**own, "x": bounds.variable}, outcome))
        conditions = _for_the_parameters(_renamed(outcome.conditions, own), variables, relations, outcome)
        if not outcome.is_settled or conditions is None:
            found.estimate = None
            if not found.conditions and found.check != "recognised":
                found.estimate = None if outer else outcome.estimate
            return found
        found.conditions += conditions
        if outcome.value is None:
            if (apart := _apart(outer, problem.assumptions)) is not None:
                found.diverges_at = bounds.variable, rename(outcome.diverges_at or INFINITY, own)
                found.conditions += apart
            break
        integrand, found.estimate = rename(outcome.value, own), outcome.estimate
    else:
        found.value = integrand
    return found


def _renamed(relations: Sequence[Relation], names: Mapping[str, str]) -> list[Relation]:
    return [each.mapped(lambda side: rename(side, names)) for each in relations]


def _for_the_parameters(
    conditions: Sequence[Relation], variables: frozenset[str], known: Sequence[Relation], outcome: Outcome
) -> list[Relation] | None:
    """Returns conditions without the outer variables, under which the given ones fail only where that does not matter.

    That is on a null set, unless an impulse is still to come. Returns None if there are no such conditions.
    """
    has_impulses = any(node.label in IMPULSE_NAMES for node in nodes(outcome.value or ZERO))
    kept = []
    for each in conditions:
        if each.expression.symbols.isdisjoint(variables):
            kept.append(each)
        elif (
            each.side
            or has_impulses
            or (further := as_negligible(each.expression, variables, Assumptions.of(known))) is None
        ):
            return None
        else:
            kept += [each for each in further if Assumptions.of(known).ask(each) is not Truth.TRUE]
    return list(dict.fromkeys(kept))


def _apart(outer: Sequence[Bounds], assumptions: Sequence[Relation]) -> list[Relation] | None:
    """Returns conditions under which the outer integrals' region is not empty, or None if there are none."""
    variables, conditions = frozenset(each.variable for each in outer), []
    for _, low, high in outer:
        width = ONE if low in INFINITIES or high in INFINITIES else distribute(high - low)
        if low is high or (further := as_negligible(width, variables, Assumptions.of(assumptions))) is None:
            return None
        conditions += further
    return without_implied(conditions, assumptions)


def _is_entire(level: Level) -> bool:
    """Whether nothing in the interval, or in the case, keeps its result from extending to complex parameters."""
    integrand = level.integral.integrand
    is_plain = not any(map(varies, poles(to_primitives(integrand)))) and not calls(integrand, *IMPULSE_NAMES)
    return is_plain and level.integral.is_finite and not any(each.side for each in level.outcome.conditions)
