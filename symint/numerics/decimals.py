"""A ball as a decimal, with no digit that the ball does not settle."""

import math
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

from flint import acb, arb

from symint.expression import Expression
from symint.expression.primitives import to_primitives
from symint.numerics.balls import value_at

MAX_EXPONENT = 10**15  # of ten
PLAIN_FROM = -5  # smaller numbers are written with an exponent


def bits_for(digits: int) -> int:
    return math.ceil(digits * math.log2(10))


def decimal_of(constant: Expression, digits: int) -> str | None:
    """Of an expression with no symbols. A part that stays within its error of zero is taken to be zero."""
    for bits in (bits_for(digits) + extra for extra in (64, 512, 4_096)):
        ball = value_at(to_primitives(constant), {}, bits)
        if all(part.is_zero() or _rounded(part, digits) for part in (ball.real, ball.imag)):
            break
    if isinstance(constant.label, int | Fraction):  # it may lie exactly between two decimals
        above, below = map(Decimal, constant.label.as_integer_ratio())
        return _written(_context(digits).divide(above, below), digits) if above else "0"
    # Terms that cancel leave a radius near 2**-bits. Any other shows only that the precision was too low.
    has_cancelled = ball.contains(0) and arb(2) ** (-4 * bits) < ball.rad() < arb(2) ** (-bits // 4)
    return to_decimal(ball, digits) or ("0" if ball.is_zero() or has_cancelled else None)


def to_decimal(ball: acb, digits: int) -> str | None:
    """Correctly rounded to so many significant digits, or to fewer if the ball is too wide. None if it has none."""
    real, imaginary = (_best(part, digits) for part in (ball.real, ball.imag))
    if not imaginary:
        return real
    return f"{real} {'-' if imaginary[0] == '-' else '+'} {imaginary.lstrip('-')}*I" if real else f"{imaginary}*I"


def _best(part: arb, digits: int) -> str | None:
    if part.contains(0):
        return None
    most = min(digits, max(1, part.rel_accuracy_bits() * 31 // 100 + 1))
    return next(filter(None, (_rounded(part, count) for count in range(most, 0, -1))), None)


def _rounded(part: arb, digits: int) -> str | None:
    if not part.is_finite() or part.contains(0):
        return None
    middle, radius, exponent = map(int, part.mid_rad_10exp(digits + 30))
    if abs(exponent) > MAX_EXPONENT:
        return None
    low, high = (_context(digits).scaleb(Decimal(middle + side * radius), exponent) for side in (-1, 1))
    return _written(low, digits) if low == high else None


def _context(digits: int) -> Context:
    return Context(digits, ROUND_HALF_EVEN, -10 * MAX_EXPONENT, 10 * MAX_EXPONENT)


def _written(number: Decimal, digits: int) -> str:
    """With its trailing zeros, as SymPy writes a Float."""
    if PLAIN_FROM <= number.adjusted() < digits:
        return f"{number:.{digits - 1 - number.adjusted()}f}"
    return f"{number:.{digits - 1}e}"
