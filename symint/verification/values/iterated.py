"""Takes a problem's integrals from the innermost outwards, in the caller's symbols."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from symint.budget import at_most
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import INFINITIES, INFINITY, ZERO, Expression, nodes, rename, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.core.numerics.quadrature import Estimate
from symint.core.syntax.bounds import Bounds, free_symbols
from symint.core.syntax.names import standard_names
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation, bearing_on
from symint.reasoning.calculus.integrals import Integral
from symint.verification.conditions import without_implied
from symint.verification.problem import Problem
from symint.verification.quadrature import enclose_iterated, relative
from symint.verification.values.outcomes import Check, Outcome, Question, weakest
from symint.verification.values.regions import holds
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
    low, high = (distribute(rename(end, names)) for end in (bounds.low, bounds.high))
    return Integral(collect(rename(integrand, {**names, bounds.variable: "x"})), low, high), names


def evaluate_problem(
    problem: Problem, solver: Solver, principal_value: bool, bits: int, given: Sequence[Expression] | None = None
) -> Evaluation:
    """If antiderivatives of the integrand are `given`, no other method is used for the innermost integral.

    `bits` are those of the estimate, if there is no closed form."""
    found, integrand = Evaluation(), problem.integrand
    for index, bounds in enumerate(problem.limits):
        outer = problem.limits[index + 1 :]
        variables = frozenset(each.variable for each in outer)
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
        outcome = Outcome()
        with at_most(0.4 if outer else 1):
            outcome = evaluate(question, solver)
        own = {new: name for name, new in names.items()}
        found.levels.append(Level(integral, {**own, "x": bounds.variable}, outcome))
        conditions = _renamed(outcome.conditions, own)
        if not outcome.is_settled or any(each.side and each.expression.symbols & variables for each in conditions):
            if not found.conditions and all(level.outcome.check != "recognised" for level in found.levels):
                found.estimate = _estimate(integrand, problem.limits[index:], bits) if outer else outcome.estimate
            else:
                found.estimate = None
            return found
        found.conditions += [each for each in conditions if not each.expression.symbols & variables]
        if outcome.value is None:
            widths = (
                distribute(each.high - each.low) for each in outer if {each.low, each.high}.isdisjoint(INFINITIES)
            )
            apart = [Relation(width, "!=") for width in widths if width.symbols.isdisjoint(variables)]
            if not any(each.low is each.high for each in outer) and holds(apart, {}):
                found.diverges_at = bounds.variable, rename(outcome.diverges_at or INFINITY, own)
                found.conditions += (
                    without_implied([each for each in apart if each.expression.symbols], problem.assumptions) or []
                )
            break
        integrand, found.estimate = rename(outcome.value, own), outcome.estimate
    else:
        found.value = integrand
    found.conditions += _realness(problem, found)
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


def _realness(problem: Problem, found: Evaluation) -> list[Relation]:
    """Returns that symbols which may be complex are real, unless the integral is an entire function of them."""
    relations = [*problem.assumptions, *found.conditions]
    loose = {each.expression for each in relations if each.operator in ("complex", "nonreal")}
    loose -= {each.solved()[0] for each in relations if each.side or each.operator in ("real", "integer")}

    def is_entire(level: Level) -> bool:
        integrand = level.integral.integrand
        is_plain = not any(map(varies, poles(to_primitives(integrand)))) and not calls(integrand, *IMPULSE_NAMES)
        return is_plain and level.integral.is_finite and not any(each.side for each in level.outcome.conditions)

    # The integrand is taken as it was given, since collecting it has used that its symbols are real.
    parts = [to_primitives(problem.integrand), to_primitives(found.value or ZERO)]
    bends = any(cut.symbols for cut in cuts(*parts)) or any(node.label == "conjugate" for node in nodes(*parts))
    if not bends and all(map(is_entire, found.levels)):
        return []
    return [Relation(each, "real") for each in sorted(loose, key=str)]
