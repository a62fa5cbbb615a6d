"""Finds the values of the parameters at which an impulse in a multiple integral may be concentrated on a null set.

Sifting leaves out single values of the outer variables. That is harmless while the zeros of the impulse's argument
form a smooth surface that crosses the region. It is not if the surface shrinks to a point, as that of
`DiracDelta(x**2 + y**2 - a)` does at a = 0, or if it only touches a corner at which the integrand is unbounded.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from symint.core.algebra.quotients import together
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    INFINITIES,
    ZERO,
    Call,
    Expression,
    factors_of,
    nodes,
    split_exponent,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import poles, to_primitives
from symint.core.syntax.bounds import Bounds
from symint.errors import InputError
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, UndecidedError


def without_hidden_impulses(
    integrand: Expression, limits: Sequence[Bounds], region: Assumptions
) -> list[Relation] | None:
    """Returns conditions under which no impulse is hidden, or None if none are found.

    `region` puts each variable between its limits.
    """
    variables = frozenset(each.variable for each in limits)
    closed = Assumptions.of(_with_its_edge(each, variables) for each in region.relations)
    heights: list[Expression] = []
    try:
        for node in nodes(integrand):
            if isinstance(node, Call) and node.label in IMPULSE_NAMES and len(node.argument.symbols & variables) > 1:
                if any(derivative(node.argument, name).symbols & variables for name in variables):
                    heights += _stationary_values(node.argument, variables, closed)
                heights += _values_at_singular_corners(node.argument, integrand, limits, region)
    except (*FAILS, InputError):
        return None
    conditions = (Relation(height, "!=") for height in dict.fromkeys(heights))
    needed = [each for each in conditions if region.ask(each) is not Truth.TRUE]
    return needed if all(each.expression.symbols for each in needed) else None


def _with_its_edge(relation: Relation, variables: frozenset[str]) -> Relation:
    is_range = relation.side and relation.expression.symbols & variables
    return relation._replace(operator=f"{relation.operator[0]}=") if is_range else relation


def _stationary_values(function: Expression, variables: frozenset[str], closed: Assumptions) -> list[Expression]:
    """Returns expressions without the variables, one of which is zero if the function and its gradient ever are."""
    if not (names := sorted(function.symbols & variables)):
        return [function]
    vanishing = {name: _vanishing_factors(derivative(function, name), closed) for name in names}
    for name in sorted(names, key=lambda name: len(vanishing[name])):
        with suppress(UndecidedError):
            return [value for each in vanishing[name] for value in _where_zero(each, function, variables, closed)]
    raise UndecidedError


def _vanishing_factors(slope: Expression, closed: Assumptions) -> list[Expression]:
    powers = map(split_exponent, factors_of(together(collect(slope))))
    return [base for base, count in powers if count > 0 and closed.ask(Relation(base, "!=")) is not Truth.TRUE]


def _where_zero(
    factor: Expression, function: Expression, variables: frozenset[str], closed: Assumptions
) -> list[Expression]:
    """Does what `_stationary_values` does, on the set where one factor of a partial derivative is zero."""
    if factor.symbols.isdisjoint(variables):
        return [factor]
    for name in sorted(factor.symbols & variables):
        line = coefficients_in(factor, symbol(name))
        if line and len(line) == 2 and line[1].symbols.isdisjoint(variables):
            there = distribute(substitute(function, {name: -line[0] / line[1]}))
            return [line[1], *_stationary_values(there, variables, closed)]
    raise UndecidedError


def _values_at_singular_corners(
    argument: Expression, integrand: Expression, limits: Sequence[Bounds], region: Assumptions
) -> Iterator[Expression]:
    """Yields the argument's value at each corner where it is least or greatest, and the integrand has a pole."""
    guards = poles(to_primitives(integrand))
    choices = ([(name, end) for end in ends if end not in INFINITIES] for name, *ends in limits)
    for corner in product(*choices):
        with suppress(InputError):  # The argument has no value at this corner.
            height = _at_corner(argument, corner)
            is_singular = any(_at_corner(each, corner) is ZERO for each in guards)
            if is_singular and region.sign(distribute(argument - height)).value:
                yield height


def _at_corner(expression: Expression, corner: Sequence[tuple[str, Expression]]) -> Expression:
    for name, end in corner:
        expression = substitute(expression, {name: end})
    return distribute(expression)
