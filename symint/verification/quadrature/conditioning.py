"""Rewrites the integrand of a product rule, so that ball arithmetic and expansions can bound it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from flint import acb

from symint.core.expression import (
    ZERO,
    Expression,
    Number,
    Power,
    Sum,
    Symbol,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    split_exponent,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, expand, recollect, replaced
from symint.core.expression.limits import GIVES_UP
from symint.core.numerics.balls import to_ball
from symint.reasoning.assumptions.intervals import Bounds
from symint.reasoning.assumptions.relations import Relation


def without_cancelling_cosines(integrand: Expression) -> Expression:
    """Writes cos(u) as 1 - 2*sin(u/2)**2 in each sum that vanishes at the origin, as 2 - cos(x) - cos(y) does."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if isinstance(node, Sum) and (
            cosines := [each for each in nodes(node) if each.label == "cos" and each.arguments]
        ):
            with suppress(*GIVES_UP, ZeroDivisionError):
                if collect(substitute(node, dict.fromkeys(node.symbols, ZERO))) is ZERO:
                    halved = {each: 1 - 2 * call("sin", each.arguments[0] / 2) ** 2 for each in cosines if each.symbols}
                    return expand(replaced(node, halved))
        return node

    return fold(integrand, visit)


def with_bounded_factors(integrand: Expression, ranges: Sequence[Relation]) -> tuple[Expression, Mapping[str, acb]]:
    """Replaces each bounded factor in several variables by a symbol, and returns a ball that holds its values."""
    bounds, balls, factors = Bounds(tuple(ranges)), dict[str, acb](), []
    for factor in factors_of(integrand):
        interval = bounds(factor) if len(factor.symbols) > 1 and factor.label != "exp" else None
        if interval and not (isinstance(interval.low, float) or isinstance(interval.high, float)):
            balls[name := f"bounded{len(balls)}'"] = to_ball(interval.low).union(to_ball(interval.high))
            factor = symbol(name)
        factors.append(factor)
    return multiply(*factors), balls


def with_radius_outside(node: Expression, radius: Symbol) -> Expression:
    """Takes a power of a positive variable out of a sum, a root, a modulus or a logarithm."""

    def power_in(product: Expression) -> Expression:
        return multiply(*(each for each in factors_of(product) if split_exponent(each)[0] is radius))

    if isinstance(node, Sum):
        powers = [power_in(term) for term in terms_of(node)]
        if all(each.symbols for each in powers):
            least = min(powers, key=lambda each: split_exponent(each)[1])
            return collect(least * add(*(term / least for term in terms_of(node))))
    elif node.arguments and (outside := power_in(inside := node.arguments[0])).symbols:
        count, rest = split_exponent(outside)[1], collect(inside / outside)
        if isinstance(node, Power) and not (isinstance(node.exponent, Number) and inside is radius):
            return collect(radius ** (count * node.exponent) * rest**node.exponent)
        if node.label == "Abs":
            return collect(outside * call("Abs", rest))
        if node.label == "log":
            return collect(count * call("log", radius) + call("log", rest))
    return node


def without_removable_zeros(integrand: Expression, radius: Symbol) -> Expression:
    """Takes a positive variable out of the sines that vanish with it, and then out of sums, so that it can cancel."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if node.label == "sin" and node.arguments and radius in factors_of(angle := node.arguments[0]):
            return collect(angle * call("entire_sinc", angle))
        return with_radius_outside(node, radius)

    return fold(integrand, visit)
