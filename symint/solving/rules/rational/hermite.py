"""Hermite's reduction, for a rational function times anything whose logarithmic derivative is rational."""

import math

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import ALGEBRAIC, degree, is_rational, varies
from symint.core.algebra.univariate import Poly, Ring
from symint.core.expression import ZERO, Expression, Number, X, add, call, factors_of, multiply
from symint.core.expression.collecting import base_and_exponent, collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.sharing import shared
from symint.solving.rules.moves import Context, Move, Moves, parts_of


def of_a_rational_function(integrand: Expression, _: Context) -> Moves:
    """∫p/q**k = s/q**(k - 1) + ∫r/q."""
    if is_rational(integrand):
        yield from _reduce(integrand)


def of_a_product(integrand: Expression, _: Context) -> Moves:
    """∫R*H = S*H + ∫T*H, where T has simple poles and a low degree. H holds exponentials and roots."""
    if not is_rational(integrand):
        yield from _reduce(integrand)


def applies(integrand: Expression) -> bool:
    return bool(_reduce(integrand))


def of_rational(rational: Expression) -> tuple[Expression, Expression]:
    """The rational part of its integral, and the proper fraction with simple poles that is left."""
    for move in _reduce(rational):
        return move.known, collect(add(*(part.coefficient * part.integrand for part in move.parts)))
    return ZERO, rational


@shared
def _reduce(integrand: Expression) -> list[Move]:
    if (split := _split(integrand)) is None:
        return []
    rational, kernel, growth = split
    ring = Ring(X, rational, growth)
    numerator, factors = ring.factored(rational)
    above, below = ring.fraction(growth)

    def image(guess: Poly) -> Poly:
        """(guess*below*H)'/H."""
        return (guess * below).derivative() + guess * above

    def image_over(guess: Poly, factor: Poly, order: int) -> Poly:
        """The numerator of the same for guess/factor**order."""
        rest, remainder = divmod(below, factor)
        if remainder:
            return image(guess) * factor - guess * below * factor.derivative() * order
        return image(guess) - guess * rest * factor.derivative() * order

    found: list[Expression] = []
    denominator = math.prod((factor**count for factor, count in factors), start=ring.one)
    for factor, count in factors:
        # Where H is singular too, even a simple pole can go.
        cofactor, stays = denominator // factor**count, bool(below % factor)
        while (order := count - stays) and (lead := cofactor * image_over(ring.one, factor, order) % factor):
            guess = numerator.over(lead, factor)
            numerator, count = (numerator - cofactor * image_over(guess, factor, order)) // factor, count - 1
            found.append(ring.express_over(guess * below, factor, order))
        denominator = cofactor * factor**count

    whole, numerator = divmod(numerator, denominator)
    guesses = ring.one * 0
    for power in reversed(range(whole.degree + 2 if whole else 0)):
        if (column := image(ring.x**power)) and (scale := whole[column.degree] / column.leading):
            whole, guesses = whole - column * scale, guesses + ring.x**power * scale
    if (known := together(distribute(add(*found, ring.express(guesses * below))))) is not ZERO:
        left = together(ring.express_over(numerator + whole * denominator, denominator))
        known = together(known * kernel) if degree(kernel) == ALGEBRAIC else collect(known * kernel)
        return [Move(known, parts_of(left * kernel))]
    return []


def _split(integrand: Expression) -> tuple[Expression, Expression, Expression] | None:
    """R, H and H'/H. The exponent of a root is left between -1 and 0."""
    rational, kernel, growth = [], [], []
    for factor in factors_of(integrand):
        base, exponent = base_and_exponent(factor)
        if is_rational(factor):
            rational.append(factor)
        elif not varies(base) and is_rational(exponent):
            kernel.append(factor)
            growth.append(collect(call("log", base) * derivative(exponent, "x")))
        elif is_rational(base) and not varies(exponent):
            whole = math.ceil(exponent.label) if isinstance(exponent, Number) else 0
            rational.append(collect(base**whole))
            kernel.append(collect(factor / base**whole))
            growth.append(collect((exponent - whole) * derivative(base, "x") / base))
        else:
            return None
    return collect(multiply(*rational)), collect(multiply(*kernel)), distribute(add(*growth))
