"""The places where a sine or a cosine is 1 or -1. A root of a function that vanishes there has a kink.

Around a kink, an answer is written in the level u, which is -1 there, and in the sine of a half angle h.
"""

from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import is_rational, varies
from symint.core.expression import (
    MINUS_ONE,
    Expression,
    X,
    call,
    factors_of,
    split_exponent,
    symbol,
)
from symint.core.expression.angles import in_sines, in_single_angles
from symint.core.expression.collecting import collect, replaced
from symint.presenting.simplify.spelling import shortest
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import U, filled

SINE = symbol("sine'")  # the sine of the half angle


class Kink(NamedTuple):
    """For the half angle h, a radicand has the factor 1 + cos(2*h). With u = cos(2*h) and w = sin(2*h), the other
    fields give the cosine and the sine of x, and w and sin(h) in x."""

    level: str
    cosine: str
    sine: str
    companion: str
    half_sine: str
    zero: str  # a place where the factor is zero, and sin(h) is 1


KINKS = (
    Kink("cos(x)", "u", "w", "sin(x)", "sin(x/2)", "pi"),
    Kink("-cos(x)", "-u", "-w", "-sin(x)", "-cos(x/2)", "2*pi"),
    Kink("sin(x)", "-w", "u", "-cos(x)", "(sin(x/2) - cos(x/2))/sqrt(2)", "3*pi/2"),
    Kink("-sin(x)", "w", "-u", "cos(x)", "(sin(x/2) + cos(x/2))/sqrt(2)", "pi/2"),
)


def in_levels(function: Expression, kink: Kink) -> Expression:
    w = filled("sqrt(1 - u**2)")
    images = {collect(call("cos", X)): filled(kink.cosine, w=w), collect(call("sin", X)): filled(kink.sine, w=w)}
    return replaced(in_sines(in_single_angles(function)), images)


def order_at_the_zero(function: Expression) -> int:
    """Returns the exponent of 1 + u in a factored function of u."""
    return sum(int(count) for base, count in map(split_exponent, factors_of(function)) if base is collect(1 + U))


def is_in_levels(function: Expression) -> bool:
    return not varies(function) and is_rational(replaced(function, {U: X}))


def continued(regular: Expression, height: Expression, kink: Kink, angle: Expression) -> Expression:
    """Returns a function of u and sin(h) times the sign of cos(h), with the steps that cancel its jumps.

    The function must be odd in sin(h). `height` is its value at the kink's zero.
    """
    count = filled("floor(t/(2*pi) + c)", t=angle, c=filled(f"1 - ({kink.zero})/(2*pi)"))
    count = call("floor", shortest([count.arguments[0], together(count.arguments[0])]))
    images: dict[Expression, Expression] = {
        U: composed(filled(kink.level), angle),
        SINE: composed(filled(kink.half_sine), angle),
    }
    return MINUS_ONE**count * replaced(regular, images) + 2 * height * count
