"""A ball as a decimal, with no digit that the ball does not settle."""

import math
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

from flint import acb, arb

from symint.core.algebra.exact_zeros import is_exactly_zero
from symint.core.expression import Expression
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import is_nonzero, value_at
from symint.core.numerics.faintness import MAX_BITS, revealing_bits
from symint.core.numerics.precision import precision

MAX_EXPONENT = 10**15  # the largest power of ten that is written
SEARCH_BITS = 4_096  # at least this many are spent on a part that may be zero
PLAIN_FROM = -5  # smaller numbers are written with an exponent


def bits_for(digits: int) -> int:
    return math.ceil(digits * math.log2(10))


def decimal_of(constant: Expression, digits: int) -> str | None:
    """Returns the digits of an expression that has no symbols, or None if they cannot be computed.

    It is "0" only if it is exactly zero, since a ball that holds zero may also hold a tiny value.
    """
    if isinstance(constant.label, int | Fraction):  # it may lie exactly between two decimals
        above, below = map(Decimal, constant.label.as_integer_ratio())
        return _written(_context(digits).divide(above, below), digits) if above else "0"
    primitive = to_primitives(constant)
    for bits in (bits_for(digits) + extra for extra in (64, 512, SEARCH_BITS, MAX_BITS)):
        ball = value_at(primitive, {}, bits)
        if ball.is_zero() or (ball.is_finite() and ball.contains(0) and is_exactly_zero(constant)):
            return "0"
        if all(part.is_zero() or _rounded(part, digits) for part in (ball.real, ball.imag)):
            break
        if bits > SEARCH_BITS and is_nonzero(ball) and revealing_bits(primitive, {}, bits) < bits:
            break  # one part is probably zero, and more bits would not show that
    return to_decimal(ball, digits)


def to_decimal(ball: acb, digits: int) -> str | None:
    """Returns the ball correctly rounded to so many significant digits, to fewer if it is too wide, or else None.

    A real or imaginary part with no certain digit is left out, but only if it lies below the last digit shown.
    """
    if not ball.is_finite():
        return None
    real, imaginary = (_best(part, digits) for part in (ball.real, ball.imag))
    if real and imaginary:
        return f"{real} {'-' if imaginary[0] == '-' else '+'} {imaginary.lstrip('-')}*I"
    if real:
        return _best(ball.real, _digits_above(ball.real, ball.imag, digits))
    imaginary = imaginary and _best(ball.imag, _digits_above(ball.imag, ball.real, digits))
    return imaginary and f"{imaginary}*I"


def _digits_above(shown: arb, dropped: arb, digits: int) -> int:
    """Returns how many of these digits of one part are worth more than twice the other part."""
    with precision(64):
        counts = range(digits, 0, -1)
        return next((count for count in counts if 2 * abs(dropped) * arb(10) ** count < abs(shown)), 0)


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
    """Writes the number with its trailing zeros, as SymPy writes a Float."""
    if PLAIN_FROM <= number.adjusted() < digits:
        return f"{number:.{digits - 1 - number.adjusted()}f}"
    return f"{number:.{digits - 1}e}"
