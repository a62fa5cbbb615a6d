"""Decides whether a decimal is an integral's value, correctly rounded."""

from collections.abc import Callable, Sequence
from enum import Enum
from fractions import Fraction

from flint import acb, arb, fmpq

from symint.core.expression import Expression
from symint.core.numerics.decimals import bits_for
from symint.core.numerics.precision import precision
from symint.core.syntax.answers.decimals import WrittenDecimal
from symint.verification.values.confirmation import ball_of

BITS_STEP = 36  # Enclosures are asked for in multiples of this, so that a class's answers share them.
SPARE_BITS = (12, 84)  # beyond those of the decimal; the second try is for a value that lies close to a boundary
WORKING_BITS = 3 * BITS_STEP
MOST_ERROR = 0.02  # of working with rounded decimals, as a share of the value
LAST_DIGIT = 5  # units of the last place, within which only that digit is called wrong


class Rounding(Enum):
    RIGHT = "right"  # correctly rounded, and not the exact value
    EXACT = "exact"  # the digits cannot tell it from the exact value
    CUT_OFF = "cut off"  # its digits are the value's first ones, where the last should have been rounded up
    LAST_DIGIT = "last digit"
    WRONG = "wrong"
    UNKNOWN = "unknown"


def rounding_of(
    decimal: WrittenDecimal, enclosure: Callable[[int], acb | None], is_the_value: Callable[[Fraction], bool]
) -> Rounding:
    """`enclosure` returns a ball around the value, with about so many bits. `is_the_value` settles a tie."""
    side, size, unit = -1 if decimal.value < 0 else 1, abs(decimal.value), decimal.unit
    needed = [-(-(bits_for(decimal.figures) + spare) // BITS_STEP) * BITS_STEP for spare in SPARE_BITS]
    for bits in dict.fromkeys([BITS_STEP, *needed]):  # The first few digits rule out most long decimals.
        if (ball := enclosure(bits)) is None or not ball.is_finite():
            return Rounding.UNKNOWN
        if not ball.imag.contains(0):
            return Rounding.WRONG
        with precision(2 * bits + 64):
            excess = (side * ball.real - _ball(size)) / _ball(unit)  # of the value, in units of the last place
            if excess.contains(0) and abs(excess) < 0.5:
                return Rounding.EXACT
            if abs(excess) < 0.5:
                return Rounding.RIGHT
            if excess > 0.5 and excess < 1:
                return Rounding.RIGHT if decimal.goes_on else Rounding.CUT_OFF
            if excess < -0.5 or excess >= 1:
                return Rounding.LAST_DIGIT if abs(excess) < LAST_DIGIT else Rounding.WRONG
    # A half is rounded away from zero, as at school, or to an even digit, as in `decimal`.
    if is_the_value(side * (size - unit / 2)):
        return Rounding.RIGHT
    if is_the_value(side * (size + unit / 2)):
        return Rounding.RIGHT if decimal.goes_on or size / unit % 2 == 0 else Rounding.CUT_OFF
    return Rounding.LAST_DIGIT if is_the_value(side * (size + unit)) else Rounding.UNKNOWN


def is_within_rounding(
    formula: Expression, extremes: Sequence[tuple[Expression, Expression]], enclosure: Callable[[int], acb | None]
) -> bool:
    """Whether the rounding of its decimals accounts for the error of a formula such as `2.718 - 1`.

    `extremes` has, for each decimal, the formula with the least and with the greatest number that it can stand for.
    Those bound little where large numbers cancel, or near a pole. So the formula must also have two right digits.
    """
    if (value := enclosure(WORKING_BITS)) is None or not value.imag.contains(0) or value.real.contains(0):
        return False
    with precision(2 * WORKING_BITS):
        middle = ball_of(formula, {}, WORKING_BITS)
        least = greatest = middle.real
        for pair in extremes:
            first, second = (ball_of(each, {}, WORKING_BITS).real - middle.real for each in pair)
            least, greatest = least + first.min(second), greatest + first.max(second)
        size = value.real.abs_upper()
        second_digit = arb(10) ** (size.log_base(10).upper().floor() - 1)
        is_close = abs(middle - value) < (size * MOST_ERROR).min(second_digit / 2)
        return bool(is_close and middle.imag.contains(0) and least < value.real < greatest)


def _ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))
