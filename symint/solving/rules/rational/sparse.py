"""Rational functions with few terms, whose degrees are too high for dense polynomials."""

import math

from symint.core.algebra.polynomials import MAX_DEGREE
from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import degree, is_polynomial
from symint.core.expression import ZERO, Expression, X, add, factors_of, multiply, split_exponent, terms_of
from symint.core.expression.collecting import collect, expand
from symint.core.expression.monomials import coefficients_by_degree
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Context, Move, Moves, parts_of, rewritten

HIGH = MAX_DEGREE // 4
MAX_POWER = 8


def _sides(integrand: Expression) -> tuple[Expression, Expression] | None:
    """Its numerator and its denominator, multiplied out."""
    powers = list(map(split_exponent, factors_of(integrand)))
    if not all(is_polynomial(base) and isinstance(count, int) for base, count in powers):
        return None
    above, below = (
        multiply(*(base ** (count * side) for base, count in powers if count * side > 0)) for side in (1, -1)
    )
    is_high = any(len(terms_of(base)) > 1 and degree(base) > HIGH and count < 0 for base, count in powers)
    return (expand(above), expand(below)) if is_high else None


def in_a_high_power(integrand: Expression, _: Context) -> Moves:
    """x**m*g(x**n) is brought to lowest terms in u = x**n. If n divides m + 1, then u becomes the variable."""
    if not (sides := _sides(integrand)):
        return
    above, below = (coefficients_by_degree(side, X) for side in sides)
    step = math.gcd(*(power - min(side) for side in (above, below) for power in side))
    top, bottom = (
        add(*(each * X ** ((power - min(side)) // step) for power, each in side.items())) for side in (above, below)
    )
    if step > 1:
        inner, power, u = together(top / bottom), min(above) - min(below), collect(X**step)
        if (power + 1) % step == 0:
            yield Move(ZERO, parts_of(inner * X ** ((power + 1) // step - 1) / step, at=u))
        elif is_polynomial(inner):
            yield rewritten(expand(composed(inner, u) * X**power))


def by_the_numerator(integrand: Expression, _: Context) -> Moves:
    """∫u'/q(u) = ∫du/q(u), where u is the integral of the numerator, and the denominator is a polynomial q in it."""
    if not (sides := _sides(integrand)):
        return
    above = coefficients_by_degree(sides[0], X)
    u = expand(add(*(each * X ** (power + 1) / (power + 1) for power, each in above.items())))
    rest, outer, own = sides[1], list[Expression](), coefficients_by_degree(u, X)
    while rest is not ZERO:
        count, excess = divmod(highest := max(terms := coefficients_by_degree(rest, X)), max(own))
        if excess or count > MAX_POWER or len(outer) > MAX_POWER:
            return
        weight = together(terms[highest] / own[max(own)] ** count)
        outer.append(weight * X**count)
        rest = expand(rest - weight * u**count)
    yield Move(ZERO, parts_of(1 / add(*outer), at=u))
