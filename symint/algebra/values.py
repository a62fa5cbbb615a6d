"""The arguments at which a function has a simpler form: special angles, and the values of its own inverse."""

from functools import cache

from symint.algebra.expression import (
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Rational,
    call,
    multiply,
    number,
    split_coefficient,
)
from symint.algebra.kernels import sine_and_cosine
from symint.algebra.operators import QUOTIENTS
from symint.algebra.parser import formula, parse
from symint.algebra.signs import Sign, Signs

# The sine and cosine, circular or hyperbolic, of each inverse function.
_TRIANGLES = {
    "asin": ("u", "sqrt(1 - u**2)"),
    "acos": ("sqrt(1 - u**2)", "u"),
    "atan": ("u/sqrt(1 + u**2)", "1/sqrt(1 + u**2)"),
    "asec": ("sqrt(1 - 1/u**2)", "1/u"),
    "acsc": ("1/u", "sqrt(1 - 1/u**2)"),
    "acot": ("1/(u*sqrt(1 + 1/u**2))", "1/sqrt(1 + 1/u**2)"),
    "asinh": ("u", "sqrt(1 + u**2)"),
    "acosh": ("sqrt(u - 1)*sqrt(u + 1)", "u"),
}
_AT_ZERO = dict.fromkeys(("exp", "cosh", "sech"), ONE) | dict.fromkeys(
    ("sinh", "tanh", "asin", "atan", "asinh", "atanh", "erf", "erfi", "Si", "fresnels", "fresnelc"), ZERO
)


@cache
def _special_values() -> dict[Expression, Expression]:
    texts = {"log(1)": "0", "acos(0)": "pi/2", "acos(1)": "0", "asin(1)": "pi/2", "atan(1)": "pi/4", "acosh(1)": "0"}
    return {parse(text): parse(value) for text, value in texts.items()}


def known_value(name: str, argument: Expression) -> Expression | None:
    """Not yet collected. None if there is no simpler form."""
    circular = name.removesuffix("h")
    if argument is ZERO and name in _AT_ZERO:
        return _AT_ZERO[name]
    if name in QUOTIENTS and (argument is ZERO or split_coefficient(argument)[1] is PI):
        sine, cosine = sine_and_cosine(argument)
        return _acute(name, split_coefficient(argument)[0]) if isinstance(sine, Call) else _quotient(name, sine, cosine)
    if circular in QUOTIENTS and isinstance(argument, Call) and argument.label in _TRIANGLES:
        if argument.label.endswith("h") != name.endswith("h"):
            return None
        return _quotient(circular, *(formula(text, u=argument.argument) for text in _TRIANGLES[argument.label]))
    if name == "log" and isinstance(argument, Call) and argument.label == "exp" and Signs().is_real(argument.argument):
        return argument.argument
    if name == "log" and isinstance(argument, Power) and Signs().is_real(argument.exponent):
        is_root = isinstance(argument.exponent, Number) and -1 < argument.exponent.label < 1
        is_exponential = not argument.base.symbols and Signs().of(argument.base) is Sign.POSITIVE
        return multiply(argument.exponent, call("log", argument.base)) if is_root or is_exponential else None
    if name == "Ei" and isinstance(argument, Call) and argument.label == "log":
        return call("li", argument.argument)
    if name in ("Abs", "sign") and (side := Signs().of(argument).value):
        return multiply(number(side), argument) if name == "Abs" else number(side * (argument is not ZERO))
    return _special_values().get(call(name, argument))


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
