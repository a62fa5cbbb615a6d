"""Takes a problem's integrals from the innermost outwards, in the caller's symbols."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from typing import NamedTuple

from symint.budget import at_most
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import (
    INFINITIES,
    INFINITY,
    ONE,
    ZERO,
    Expression,
    Power,
    Product,
    factors_of,
    fold,
    nodes,
    rebuild,
    rename,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.formulas import formula
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.core.expression.signs import Signs
from symint.core.numerics.quadrature import Estimate
from symint.core.syntax.bounds import Bounds, free_symbols
from symint.core.syntax.names import standard_names
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation, bearing_on, has_thin_parts, is_linear
from symint.reasoning.calculus.integrals import Integral
from symint.verification.conditions import without_implied
from symint.verification.problem import Problem
from symint.verification.quadrature import enclose_iterated, relative
from symint.verification.values.hidden_impulses import without_hidden_impulses
from symint.verification.values.opaque_constants import realness, with_named_constants
from symint.verification.values.outcomes import Check, Outcome, Question, weakest
from symint.verification.values.regions import as_negligible
from symint.verification.values.survey import Solver, evaluate


class Level(NamedTuple):
    """One of the integrals, with x for its variable."""

    integral: Integral
    names: dict[str, str]  # the caller's, by the standard ones
    outcome: Outcome


@dataclass
class Evaluation:
    levels: list[Level] = field(default_factory=list)  # those that were tried
    value: Expression | None = None
    diverges_at: tuple[str, Expression] | None = None  # the variable, and its value
    conditions: list[Relation] = field(default_factory=list)
    estimate: Estimate | None = None

    @property
    def is_settled(self) -> bool:
        return self.value is not None or self.diverges_at is not None

    @property
    def check(self) -> Check:
        return weakest(*(level.outcome.check for level in self.levels))


def standardised(
    integrand: Expression, bounds: Bounds, others: frozenset[str] = frozenset()
) -> tuple[Integral, dict[str, str]]:
    """Returns the integral in standard names, and those names.

    In a limit, a symbol is a parameter even if it has the variable's name.
    """
    parameters = (integrand.symbols - {bounds.variable}) | bounds.symbols | others
    names = {name: new for name, new in standard_names(parameters, "").items() if name}
    low, high = (distribute(rename(with_true_signs(end), names)) for end in (bounds.low, bounds.high))
    integrand = rename(with_true_signs(integrand, bounds.variable), {**names, bounds.variable: "x"})
    return Integral(collect(integrand), low, high), names


def with_true_signs(integrand: Expression, variable: str = "") -> Expression:
    """Writes as comparisons those signs that `collect` could take for 1, at once or after a substitution.

    It takes sign(u)**2 and sign(u**2) for 1, although u may be zero on a whole piece, or for special parameters.
    """
    signs = [node for node in nodes(integrand) if node.label == "sign" and Signs().is_real(node) and node.arguments]
    powers = (node for node in nodes(integrand) if isinstance(node, Power | Product))
    if not any(sum(part in signs for part in node.arguments) > isinstance(node, Product) for node in powers if signs):
        signs = [node for node in signs if _may_lose_its_zeros(to_primitives(node.arguments[0]), variable)]
    if not signs:
        return integrand

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        return formula("Gt(u, 0) - Lt(u, 0)", u=arguments[0]) if node in signs else rebuild(node, arguments)

    return fold(integrand, visit)


def _may_lose_its_zeros(argument: Expression, variable: str) -> bool:
    """Whether it may become an expression that is never negative, and whose zeros in x are not isolated."""
    parameters = argument.symbols - {variable}
    if any(cut.symbols for cut in cuts(argument)) or (len(parameters) > 1 and not is_linear(argument)):
        return True
    return any(factor.symbols & parameters and Signs().of(factor).value for factor in factors_of(collect(argument)))


def evaluate_problem(
    problem: Problem,
    solver: Solver,
    principal_value: bool,
    bits: int,
    given: Sequence[Expression] | None = None,
    claim: Expression | None = None,
) -> Evaluation:
    """If antiderivatives of the integrand are `given`, no other method is used for the innermost integral.

    `bits` are those of the estimate, if there is no closed form. The solver may try to prove `claim`."""
    masked, constants = with_named_constants(_with_distinct_variables(problem))
    strict = {each: each._replace(operator=each.operator[0]) for each in masked.assumptions if has_thin_parts(each)}
    masked = replace(masked, assumptions=tuple(strict.get(each, each) for each in masked.assumptions))
    found = _evaluate_levels(masked, solver, principal_value, bits, given, claim)
    if found.is_settled:
        found.conditions += strict.values()  # the cases cover open cells and their edges, and nothing else
        is_entire = all(map(_is_entire, found.levels))
        found.conditions += realness(masked, found.conditions, is_entire, found.value or ZERO)
    nonreal = {each.expression.label for each in problem.assumptions if each.operator == "nonreal"}
    if any(each.operator != "!=" and each.expression.symbols & nonreal for each in found.conditions):
        return Evaluation()
    found.value = found.value and substitute(found.value, constants)
    found.diverges_at = found.diverges_at and (found.diverges_at[0], substitute(found.diverges_at[1], constants))
    found.conditions = [each.mapped(lambda side: substitute(side, constants)) for each in found.conditions]
    return found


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
) -> Evaluation:
    found, integrand = Evaluation(), problem.integrand
    for index, bounds in enumerate(problem.limits):
        outer = problem.limits[index + 1 :]
        variables = frozenset(each.variable for each in outer)
        if outer and any(node.label in IMPULSE_NAMES for node in nodes(integrand)):
            region = Assumptions.of(_with_ranges([*problem.assumptions, *found.conditions], [bounds, *outer]))
            if (unhidden := without_hidden_impulses(integrand, [bounds, *outer], region)) is None:
                return Evaluation(found.levels)
            found.conditions += unhidden
        relations = _with_ranges([*problem.assumptions, *found.conditions], outer)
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
        if claim is not None and len(problem.limits) == 1:
            question = question._replace(claim=collect(rename(claim, names)))
        outcome = Outcome()
        with at_most(0.4 if outer else 1):
            outcome = evaluate(question, solver)
        own = {new: name for name, new in names.items()}
        found.levels.append(Level(integral, {**own, "x": bounds.variable}, outcome))
        conditions = _for_the_parameters(_renamed(outcome.conditions, own), variables, relations, outcome)
        if not outcome.is_settled or conditions is None:
            found.estimate = None
            if not found.conditions and found.check != "recognised":
                found.estimate = _estimate(integrand, problem.limits[index:], bits) if outer else outcome.estimate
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


def _with_ranges(relations: list[Relation], outer: Sequence[Bounds]) -> list[Relation]:
    """Returns the relations, and further ones that put each outer variable between its limits."""
    for name, low, high in outer[::-1]:
        if name in low.symbols | high.symbols:
            continue
        if low in INFINITIES or high in INFINITIES:
            truth = Truth.FALSE if low is INFINITY or high is INFINITIES[0] else Truth.TRUE
        else:
            truth = Assumptions.of(relations).ask(Relation(distribute(high - low), ">="))
        if truth is Truth.UNKNOWN:
            relations = [*relations, Relation(collect((symbol(name) - low) * (high - symbol(name))), ">")]
        else:
            sides = zip((low, high), "><" if truth is Truth.TRUE else "<>", strict=True)
            relations = relations + [
                Relation(distribute(symbol(name) - end), side) for end, side in sides if end not in INFINITIES
            ]
    return relations


def _estimate(integrand: Expression, limits: Sequence[Bounds], bits: int) -> Estimate | None:
    """Returns the digits of several integrals, if they have no parameters."""
    if free_symbols(integrand, limits) or not bits:
        return None
    integral, names = standardised(integrand, limits[0], frozenset(each.variable for each in limits[1:]))
    outer = [(names[name], rename(low, names), rename(high, names)) for name, low, high in limits[1:]]
    with at_most(0.9):
        return relative(partial(enclose_iterated, integral), outer, {}, bits)
    return None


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
