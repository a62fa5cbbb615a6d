"""A ball as a decimal, with no digit that the ball does not settle."""

import math
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

from flint import acb, arb

from symint.core.expression import Expression
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import value_at
from symint.core.numerics.faintness import MAX_BITS, affordable_bits, revealing_bits

MAX_EXPONENT = 10**15  # of ten
ZERO_BITS = 4_096  # the least at which a part is taken for zero
PLAIN_FROM = -5  # smaller numbers are written with an exponent


def bits_for(digits: int) -> int:
    return math.ceil(digits * math.log2(10))


def decimal_of(constant: Expression, digits: int) -> str | None:
    """Of an expression with no symbols. A part that stays within its error of zero is taken to be zero, unless
    something too faint for the precision could be left of it."""
    if isinstance(constant.label, int | Fraction):  # it may lie exactly between two decimals
        above, below = map(Decimal, constant.label.as_integer_ratio())
        return _written(_context(digits).divide(above, below), digits) if above else "0"
    primitive = to_primitives(constant)
    for bits in (bits_for(digits) + extra for extra in (64, 512, ZERO_BITS, MAX_BITS)):
        ball = value_at(primitive, {}, bits)
        if all(part.is_zero() or _rounded(part, digits) for part in (ball.real, ball.imag)):
            return to_decimal(ball, digits) or "0"
        if bits > ZERO_BITS and revealing_bits(primitive, {}, bits) < min(bits, affordable_bits(primitive)):
            return to_decimal(ball, digits) or ("0" if ball.rad() < arb(2) ** (-bits // 4) else None)
    is_unsettled = any(part.contains(0) and not part.is_zero() for part in (ball.real, ball.imag))
    return None if is_unsettled else to_decimal(ball, digits)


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
