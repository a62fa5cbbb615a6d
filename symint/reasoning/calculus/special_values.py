"""Closed forms of the special and inverse functions at particular numbers."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from flint import fmpq, fmpq_poly

from symint.core.expression import CATALAN, EULER_GAMMA, ONE, PI, ZERO, Call, Expression, Number, add, call, number
from symint.core.expression.collecting import collect, looks_negative
from symint.core.expression.formulas import formula

MAX_STEPS = 60  # of a recurrence
MAX_DENOMINATOR = 12


def special_value(node: Call) -> Expression | None:
    """Returns a simpler form that is not yet collected, or None if there is none."""
    if (family := node.function.family) and family[0] == "polylog":
        return _polylogarithm(family[1], node.argument)
    rule = _RULES.get(node.label)
    return rule(*node.arguments) if rule else None


def _rational(expression: Expression) -> Fraction | None:
    value = Fraction(expression.label) if isinstance(expression, Number) else None
    return value if value is not None and abs(value) <= MAX_STEPS else None


def _from_flint(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def bernoulli_polynomial(degree: int, argument: Expression) -> Expression:
    coefficients = enumerate(map(_from_flint, fmpq_poly.bernoulli_poly(degree).coeffs()))
    return add(*(number(each) * (argument**power if power else ONE) for power, each in coefficients if each))


def _gamma(argument: Expression) -> Expression | None:
    """Brings a fraction between 0 and 1/2, by the recurrence and the reflection formula."""
    if (value := _rational(argument)) is None or 0 < 2 * value < 1:
        return None
    if value > 1:
        return (argument - 1) * call("gamma", argument - 1)
    if value < 0:
        return call("gamma", argument + 1) / argument
    return formula("pi/(sin(pi*u)*gamma(1 - u))", u=argument) if value.denominator in (3, 4, 6) else None


def _log_gamma(argument: Expression) -> Expression | None:
    """The logarithm of the gamma function has the same branch only for a positive argument."""
    return call("log", call("gamma", argument)) if (value := _rational(argument)) and value > 0 else None


def _zeta(order: Expression) -> Expression | None:
    if (value := _rational(order)) is None or value.denominator != 1 or (value > 0 and value % 2):
        return None
    if value <= 0:
        return _hurwitz(order, ONE)
    count = int(value)
    return abs(_from_flint(fmpq.bernoulli(count))) / (2 * math.factorial(count)) * (2 * PI) ** count


def _hurwitz(order: Expression, start: Expression) -> Expression | None:
    whole = order.label if isinstance(order.label, int) and abs(order.label) <= MAX_STEPS else None
    if whole is not None and whole <= 0:
        return bernoulli_polynomial(1 - whole, start) / (whole - 1)
    if (value := _rational(start)) is not None and value > 0:
        if value > 1:
            return call("hurwitz_zeta", order, start - 1) - (start - 1) ** -order
        if value.denominator <= 2:
            return call("zeta", order) * (ONE if value == 1 else number(2) ** order - 1)
    if whole is not None and whole > 1:
        return call("polygamma", number(whole - 1), start) * Fraction((-1) ** whole, math.factorial(whole - 1))
    return None


def _polygamma(order: Expression, argument: Expression) -> Expression | None:
    if (value := _rational(argument)) is None or not isinstance(count := order.label, int) or count > MAX_STEPS:
        return None
    sign = -1 if count % 2 else 1
    scale = sign * math.factorial(count)
    if value > 1:
        return call("polygamma", order, argument - 1) + scale / (value - 1) ** (count + 1)
    if value <= 0:
        return call("polygamma", order, argument + 1) - scale / argument ** (count + 1)
    if count == 0:
        return _digamma(value) if value.denominator <= MAX_DENOMINATOR else None
    if value.denominator <= 2:
        return -scale * call("hurwitz_zeta", order + 1, argument)
    reflected = _cotangent_derivative(count, argument)  # (-1)**count times the value at 1 - u, less that at u
    if 2 * value > 1:
        return sign * call("polygamma", order, 1 - argument) - reflected
    if count % 2 == 0 and value.denominator in (3, 4, 6):
        # With the reflection formula, the multiplication formula settles the sum over both residues.
        power = count + 1
        both: int = {3: 3**power - 1, 4: 4**power - 2**power, 6: (3**power - 1) * (2**power - 1)}[value.denominator]
        return (-scale * both * call("zeta", order + 1) - reflected) / 2
    return PI**2 + 8 * CATALAN if (count, value) == (1, Fraction(1, 4)) else None


def _cotangent_derivative(count: int, argument: Expression) -> Expression:
    """Returns a derivative of pi*cot(pi*u), which is a polynomial in the cotangent."""
    polynomial = fmpq_poly([0, 1])
    for _ in range(count):
        polynomial = polynomial.derivative() * fmpq_poly([-1, 0, -1])
    cotangent = call("cot", PI * argument)
    terms = (number(_from_flint(each)) * cotangent**power for power, each in enumerate(polynomial.coeffs()))
    return PI ** (count + 1) * add(*terms)


def _digamma(value: Fraction) -> Expression:
    """Gauss's digamma theorem."""
    if value == 1:
        return -EULER_GAMMA
    terms = (
        formula("2*cos(2*pi*k*u)*log(sin(pi*k/q))", k=number(index), u=number(value), q=number(value.denominator))
        for index in range(1, (value.denominator + 1) // 2)
    )
    return add(formula("-EulerGamma - log(2*q) - pi*cot(pi*u)/2", u=number(value), q=number(value.denominator)), *terms)


_DILOGARITHMS = {
    "1/2": "pi**2/12 - log(2)**2/2",
    "2": "pi**2/4 - I*pi*log(2)",
    "I": "I*Catalan - pi**2/48",
    "-I": "-I*Catalan - pi**2/48",
    "1 + I": "pi**2/16 + I*Catalan + I*pi*log(2)/4",
    "1 - I": "pi**2/16 - I*Catalan - I*pi*log(2)/4",
    "1/2 + I/2": "5*pi**2/96 - log(2)**2/8 + I*Catalan - I*pi*log(2)/8",
    "1/2 - I/2": "5*pi**2/96 - log(2)**2/8 - I*Catalan + I*pi*log(2)/8",
}
_TRILOGARITHMS = {
    "1/2": "7*zeta(3)/8 - pi**2*log(2)/12 + log(2)**3/6",
    "2": "7*zeta(3)/8 + pi**2*log(2)/4 - I*pi*log(2)**2/2",
    "I": "I*pi**3/32 - 3*zeta(3)/32",
    "-I": "-I*pi**3/32 - 3*zeta(3)/32",
}


@cache
def _by_argument(order: int) -> dict[Expression, str]:
    table = {"0": "0", "1": f"zeta({order})", "-1": f"(2**(1 - {order}) - 1)*zeta({order})"}
    table |= {2: _DILOGARITHMS, 3: _TRILOGARITHMS}.get(order, {})
    return {collect(formula(argument)): value for argument, value in table.items()}


def _polylogarithm(order: int, argument: Expression) -> Expression | None:
    return formula(text) if (text := _by_argument(order).get(argument)) else None


def _incomplete_gamma(order: Expression, argument: Expression) -> Expression | None:
    """Brings a whole or half order to 0, 1/2 or 1, by the recurrence."""
    if (value := _rational(order)) is None or value.denominator > 2:
        return None
    texts = {1: "exp(-z)", Fraction(1, 2): "sqrt(pi)*(1 - erf(sqrt(z)))", 0: "expint(1, z)"}
    raised, lowered = "(uppergamma(s + 1, z) - z**s*exp(-z))/s", "(s - 1)*uppergamma(s - 1, z) + z**(s - 1)*exp(-z)"
    return formula(texts.get(value, raised if value < 0 else lowered), s=order, z=argument)


def _bessel(name: str, at_half: str, at_minus_half: str, below: str, above: str) -> Callable[..., Expression | None]:
    """Those of half an odd order are elementary. `below` and `above` give one from its two neighbours on that side."""

    def rule(order: Expression, argument: Expression) -> Expression | None:
        if name == "k" and looks_negative(order):
            return call("besselk", -order, argument)
        if (value := _rational(order)) is None or abs(value) > MAX_DENOMINATOR:
            return None
        if value.denominator == 1 and argument is ZERO and name in "ji":
            return ZERO if value else ONE
        if value.denominator != 2:
            return None
        text = at_half if 2 * value == 1 else at_minus_half if 2 * value == -1 else below if value > 0 else above
        return formula(text.replace("Z", f"bessel{name}"), n=order, z=argument)

    return rule


_CYLINDER = "2*(n - 1)*Z(n - 1, z)/z - Z(n - 2, z)", "2*(n + 1)*Z(n + 1, z)/z - Z(n + 2, z)"
_MODIFIED = "Z(n - 2, z) {} 2*(n - 1)*Z(n - 1, z)/z", "Z(n + 2, z) {} 2*(n + 1)*Z(n + 1, z)/z"
_RULES: dict[str, Callable[..., Expression | None]] = {
    "gamma": _gamma,
    "loggamma": _log_gamma,
    "zeta": _zeta,
    "hurwitz_zeta": _hurwitz,
    "polygamma": _polygamma,
    "uppergamma": _incomplete_gamma,
    "besselj": _bessel("j", "sqrt(2/pi)*sin(z)/sqrt(z)", "sqrt(2/pi)*cos(z)/sqrt(z)", *_CYLINDER),
    "bessely": _bessel("y", "-sqrt(2/pi)*cos(z)/sqrt(z)", "sqrt(2/pi)*sin(z)/sqrt(z)", *_CYLINDER),
    "besseli": _bessel(
        "i", "sqrt(2/pi)*sinh(z)/sqrt(z)", "sqrt(2/pi)*cosh(z)/sqrt(z)", *map(str.format, _MODIFIED, "-+")
    ),
    "besselk": _bessel("k", *["sqrt(pi/2)*exp(-z)/sqrt(z)"] * 2, *map(str.format, _MODIFIED, "+-")),
}
