"""A multiple integral as a function and the inequalities that bound its region, with no order of integration."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symint.core.expression import (
    INFINITIES,
    INFINITY,
    ONE,
    ZERO,
    Call,
    Expression,
    factors_of,
    multiply,
    nodes,
    symbol,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.primitives import to_primitives
from symint.core.syntax.bounds import Bounds
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import UndecidedError
from symint.reasoning.calculus.flats import has_flat_sign
from symint.verification.values.multiple.cells import guards_of, is_null
from symint.verification.values.multiple.parameters import Parameters

_SIDES = {"Gt": 1, "Ge": 1, "Lt": -1, "Le": -1}


class Domain(NamedTuple):
    """The integral over the points at which every constraint is positive."""

    integrand: Expression
    variables: tuple[str, ...]
    constraints: tuple[Expression, ...]  # each is real where the earlier ones hold

    def known(self, parameters: Parameters) -> Assumptions:
        """Returns what holds throughout the region."""
        inside = (Relation(each, ">") for each in self.constraints)
        return Assumptions.of([*parameters.assumptions, *parameters.conditions, *inside])

    def is_positive(self, real: Expression, parameters: Parameters) -> bool:
        """Whether it is shown to be positive in the region, apart from a null set."""
        if real in self.constraints or self.known(parameters).bounds.keeps_one_sign(to_primitives(real)):
            interval = self.known(parameters).bounds(to_primitives(real))
            return real in self.constraints or bool(interval and interval.low >= 0)
        return is_null([*self.constraints, collect(to_primitives(-real))], self.variables, parameters)

    def is_real(self, expression: Expression, parameters: Parameters) -> bool:
        """Whether it is shown to be real wherever it is defined in the region, apart from a null set."""
        try:
            bounds = self.known(parameters).bounds
            doubtful = (each for each in guards_of(expression) if not ((found := bounds(each)) and found.low >= 0))
            return all(self.is_positive(each, parameters) for each in doubtful)
        except UndecidedError:
            return False


def domain_of(integrand: Expression, limits: Sequence[Bounds], parameters: Parameters) -> Domain:
    """Returns the domain of an iterated integral. A factor that is 1 in some region and 0 outside it narrows that.

    Raises one of `FAILS` unless the limits are real, and each pair keeps one order throughout.
    """
    domain = Domain(integrand, (), ())
    for variable, *ends in limits[::-1]:
        low, high = (end if end in INFINITIES else collect(_in_primitives(end)) for end in ends)
        if not all(domain.is_real(end, parameters) for end in (low, high) if end not in INFINITIES):
            raise UndecidedError
        side = _order(low, high, domain, parameters)
        sides = zip((low, high)[::side], (1, -1), strict=True)
        own = (distribute(sign * (symbol(variable) - end)) for end, sign in sides if end not in INFINITIES)
        domain = Domain(side * domain.integrand, (variable, *domain.variables), (*domain.constraints, *own))
    kept, constraints = _without_indicators(domain.integrand)
    guarded = (each for constraint in constraints for each in (*guards_of(constraint), constraint))
    return Domain(collected(kept), domain.variables, tuple(dict.fromkeys([*domain.constraints, *guarded])))


def collected(integrand: Expression) -> Expression:
    """Returns it collected. Raises `UndecidedError` if that may overlook a stretch on which a step's argument is 0."""
    for node in nodes(integrand):
        is_at_risk = isinstance(node, Call) and (node.label == "sign" or collect(node).label != node.label)
        if is_at_risk and has_flat_sign(node):
            raise UndecidedError
    return collect(integrand)


def _in_primitives(bound: Expression) -> Expression:
    if has_flat_sign(bound):
        raise UndecidedError
    return to_primitives(bound)


def _order(low: Expression, high: Expression, outer: Domain, parameters: Parameters) -> int:
    if low is not high and (low in INFINITIES or high in INFINITIES):
        return 1 if high is INFINITY or low is INFINITIES[0] else -1
    if low is not high:
        for side in (1, -1):
            if outer.is_positive(distribute(side * (high - low)), parameters):
                return side
    raise UndecidedError


def _without_indicators(integrand: Expression) -> tuple[Expression, list[Expression]]:
    """Returns the other factors, and the constraints under which the indicators are 1."""
    kept, constraints = [], []
    for factor in factors_of(integrand):
        arguments = factor.arguments
        if factor.label == "Heaviside" and len(arguments) == 1 and not any(guards_of(arguments[0])):
            constraints.append(arguments[0])
        elif factor.label == "Piecewise" and arguments[2:] == (ZERO, ONE) and None not in _gaps(arguments[1]):
            value, further = _without_indicators(arguments[0])
            kept.append(value)
            constraints += [*filter(None, _gaps(arguments[1])), *further]
        else:
            kept.append(factor)
    return multiply(*kept), [distribute(_in_primitives(each)) for each in constraints]


def _gaps(condition: Expression) -> Iterator[Expression | None]:
    """Yields what is positive where the condition holds, and None for a part that is no inequality."""
    if condition.label == "And":
        yield from (gap for each in condition.arguments for gap in _gaps(each))
    elif condition.label in _SIDES and condition.arguments:
        yield _SIDES[condition.label] * (condition.arguments[0] - condition.arguments[1])
    else:
        yield None
