"""The arguments at which a function has a simpler form: special angles, and the values of its own inverse."""

import math
from collections.abc import Iterable
from fractions import Fraction

from flint import fmpz

from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Rational,
    Sum,
    call,
    factors_of,
    multiply,
    negate,
    nodes,
    number,
    split_coefficient,
)
from symint.core.expression.formulas import formula
from symint.core.expression.functions import PIECEWISE_NAMES, QUOTIENTS, spec_of
from symint.core.expression.signs import Sign, Signs

# The sine and cosine, circular or hyperbolic, of each inverse function.
TRIANGLES = {
    "asin": ("u", "sqrt(1 - u**2)"),
    "acos": ("sqrt(1 - u**2)", "u"),
    "atan": ("u/sqrt(1 + u**2)", "1/sqrt(1 + u**2)"),
    "asec": ("sqrt(1 - 1/u**2)", "1/u"),
    "acsc": ("1/u", "sqrt(1 - 1/u**2)"),
    "acot": ("1/(u*sqrt(1 + 1/u**2))", "1/sqrt(1 + 1/u**2)"),
    "asinh": ("u", "sqrt(1 + u**2)"),
    "acosh": ("sqrt(u - 1)*sqrt(u + 1)", "u"),
    "atanh": ("u/sqrt(1 - u**2)", "1/sqrt(1 - u**2)"),
    "asech": ("sqrt(1/u - 1)*sqrt(1/u + 1)", "1/u"),
    "acsch": ("1/u", "sqrt(1 + 1/u**2)"),
    "acoth": ("1/(u*sqrt(1 - 1/u**2))", "1/sqrt(1 - 1/u**2)"),
}
_SINES = {0: "0", 2: "1/2", 3: "sqrt(2)/2", 4: "sqrt(3)/2", 6: "1"}  # by twelfths of pi

_STEPS = (PIECEWISE_NAMES | {"floor"}) - {"sinc", "atan2"}


def known_value(name: str, argument: Expression) -> Expression | None:
    """Not yet collected. None if there is no simpler form."""
    circular = name.removesuffix("h")
    if isinstance(argument, Number) and (value := spec_of(name).values.get(argument.label)):
        return formula(value)
    if name in QUOTIENTS and (argument is ZERO or split_coefficient(argument)[1] is PI):
        sine, cosine = sine_and_cosine(argument)
        return _acute(name, split_coefficient(argument)[0]) if isinstance(sine, Call) else _quotient(name, sine, cosine)
    if circular in QUOTIENTS and isinstance(argument, Call) and argument.label in TRIANGLES:
        if argument.label.endswith("h") != name.endswith("h"):
            return None
        return _quotient(circular, *(formula(text, u=argument.argument) for text in TRIANGLES[argument.label]))
    if name == "log" and isinstance(argument, Call) and argument.label == "exp" and Signs().is_real(argument.argument):
        return argument.argument
    if name == "log" and isinstance(argument, Power) and Signs().is_real(argument.exponent):
        is_root = isinstance(argument.exponent, Number) and -1 < argument.exponent.label < 1
        is_exponential = not argument.base.symbols and Signs().of(argument.base) is Sign.POSITIVE
        return multiply(argument.exponent, call("log", argument.base)) if is_root or is_exponential else None
    if name == "Ei" and isinstance(argument, Call) and argument.label == "log":
        return call("li", argument.argument)
    if name in ("Abs", "sign") and (side := Signs().of(argument).value):
        if name == "Abs":
            return multiply(number(side), argument)
        has_offset = isinstance(argument, Sum) and isinstance(argument.arguments[-1], Number)
        return None if may_vanish_on_a_stretch(argument) and not has_offset else number(side * (argument is not ZERO))
    return None


def may_vanish_on_a_stretch(expression: Expression) -> bool:
    """Whether it holds a step such as `floor` or `Max`, or a modulus in a sum. Its zeros may then not be isolated."""
    if any(node.label in _STEPS and node.arguments for node in nodes(expression)):
        return True
    inside = nodes(*(node for node in nodes(expression) if isinstance(node, Sum)))
    return any(node.label in ("Abs", "sign") and node.arguments and node.symbols for node in inside)


def _acute(name: str, half_turns: Rational) -> Expression | None:
    """The same value, by an angle in the first quadrant."""
    if 0 < 2 * half_turns < 1:
        return None
    wholes, part = divmod(half_turns, 1)
    sines, cosines = QUOTIENTS[name]
    flips = wholes * (sines + cosines) + (2 * part > 1) * cosines
    return multiply(number(-1 if flips % 2 else 1), call(name, multiply(number(min(part, 1 - part)), PI)))


def _quotient(name: str, sine: Expression, cosine: Expression) -> Expression:
    texts = {1: "{}", -1: "1/{}", 0: "1"}
    above, below = (texts[count].format(part) for count, part in zip(QUOTIENTS[name], "uv", strict=True))
    return formula(f"{above}*{below}", u=sine, v=cosine)


def primes(value: Rational) -> list[tuple[Number, int]]:
    """Small prime factors, and whatever is left as one more."""
    return [
        (number(int(prime)), side * int(count))
        for whole, side in ((value.numerator, 1), (value.denominator, -1))
        for prime, count in fmpz(whole).factor_smooth(15, 0)
    ]


def sine_and_cosine(angle: Expression) -> tuple[Expression, Expression]:
    coefficient, core = split_coefficient(angle)
    twelfths = coefficient * 12
    if (core is PI or angle is ZERO) and (twelfths % 2 == 0 or twelfths % 3 == 0):
        return _sine_of_twelfths(int(twelfths)), _sine_of_twelfths(int(twelfths) + 6)
    return call("sin", angle), call("cos", angle)


def _sine_of_twelfths(count: int) -> Expression:
    half_turns, rest = divmod(count, 12)
    value = formula(_SINES[min(rest, 12 - rest)])
    return negate(value) if half_turns % 2 else value


def sides_of_inverse(angle: Expression) -> tuple[Expression, Expression] | None:
    """The sine and the cosine, circular or hyperbolic, of an inverse function."""
    texts = TRIANGLES.get(angle.label) if isinstance(angle, Call) else None
    return texts and (formula(texts[0], u=angle.arguments[0]), formula(texts[1], u=angle.arguments[0]))


def exponential_of_inverse(exponent: Expression) -> Expression | None:
    """exp(exponent), if it is algebraic because the exponent is a whole multiple of an inverse function."""
    count, core = split_coefficient(exponent)
    unit = IMAGINARY_UNIT if IMAGINARY_UNIT in factors_of(core) else ONE
    inverse = multiply(*(each for each in factors_of(core) if each is not unit))
    if not (isinstance(count, int) and isinstance(inverse, Call)):
        return None
    if inverse.label == "LambertW" and unit is ONE:
        return (inverse.argument / inverse) ** count
    if (sides := sides_of_inverse(inverse)) is None or inverse.label.endswith("h") != (unit is ONE):
        return None
    return (sides[1] + (unit if count > 0 else -unit) * sides[0]) ** abs(count)


def common_measure(numbers: Iterable[Rational]) -> Fraction:
    """The greatest number of which each is a whole multiple."""
    above, below = zip(*(each.as_integer_ratio() for each in numbers), strict=True)
    return Fraction(math.gcd(*above), math.lcm(*below))
