"""Factors a function of x without taking its angles apart."""

from contextlib import suppress

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, varies, varying_nodes
from symint.core.expression import Expression, add, split_coefficient, terms_of
from symint.core.expression.angles import CIRCULAR, family_of
from symint.core.expression.collecting import distribute
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import poles, to_primitives
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import filled


def slowest_angle(function: Expression) -> tuple[Expression, Expression] | None:
    """Returns the linear argument of a circular function that has the least frequency, and that line's inverse."""
    circular = (node for node in varying_nodes(function) if family_of(node) is CIRCULAR)
    lines = [line for node in circular if (line := coefficients(node.arguments[0], 1))]
    if not (line := min(lines, key=lambda each: split_coefficient(each[0])[0] ** 2, default=None)):
        return None
    return filled("a*x + b", a=line[0], b=line[1]), filled("(x - b)/a", a=line[0], b=line[1])


def factored(function: Expression) -> Expression:
    """Returns one factored fraction, as `together` does, but an angle such as 2*x or a*x + b stays whole."""
    if not (found := slowest_angle(function)):
        return together(function)
    angle, inverse = found
    return composed(together(composed(function, inverse)), angle)


def cancelled(function: Expression) -> Expression:
    """Cancels a common zero of a numerator and a denominator, as in sin(x)/cos(x/2)."""

    def count_poles(spelling: Expression) -> int:
        return sum(map(varies, poles(to_primitives(spelling))))

    def with_fewest_poles(part: Expression) -> Expression:
        # The first pass may join roots into a polynomial, which only the second pass can factor.
        return min(part, factored(factored(part)), key=count_poles) if count_poles(part) else part

    with suppress(*GIVES_UP):
        function = distribute(add(*map(with_fewest_poles, terms_of(function))))
        return with_fewest_poles(function)
    return function
