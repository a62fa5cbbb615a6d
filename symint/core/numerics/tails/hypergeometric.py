"""Formulas for hypergeometric functions with rational parameters near their singular points, as in `identities`.

Each holds for a real last argument `u`. `B` is an unknown function that lies between 0 and 1.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from symint.core.expression import Call, Number

TERMS = 12  # of an asymptotic series
MAX_PARAMETER = 20


def rational_parameters(node: Call) -> list[Fraction] | None:
    found = [Fraction(each.label) for each in node.arguments[:-1] if isinstance(each, Number)]
    is_usable = len(found) == len(node.arguments) - 1 and all(abs(each) <= MAX_PARAMETER for each in found)
    return found if is_usable else None


def for_large_positive(name: str, parameters: Sequence[Fraction]) -> str | None:
    """Returns a formula for an argument of at least 3."""
    if name == "hyper1f1" and not is_a_pole(parameters[1]):
        return _kummer(parameters[0], parameters[1], "u")
    if name == "besseli":
        return growing_bessel(parameters[0], TERMS)
    if name == "hyper0f1":  # DLMF 10.39.9
        return "gamma(n)*u**((1 - n)/2)*besseli(n - 1, 2*sqrt(u))"
    if name == "hermite":  # DLMF 12.7.14
        return "2**n*hyperu(-n/2, 1/2, u**2)"
    if name == "hyperu":
        a, b = parameters
        return f"u**(-n)*scaled_u(n, {b - a - 1}, u)" if a > 0 else _tricomi_raised(a, b)
    if name == "erfi":  # DLMF 7.11.4
        return f"2*u*{_kummer(Fraction(1, 2), Fraction(3, 2), '(u**2)')}/sqrt(pi)"
    if name == "Ei":  # DLMF 6.11.2
        series, error = _series(Fraction(1), Fraction(-1), "(-u)")
        return f"exp(u)*({series} + (2*B - 1)*{error})/u"
    return None


def growing_bessel(order: Fraction, length: int) -> str | None:
    """Returns a formula for Bessel's I at a positive argument, with so many terms (DLMF 10.39.5)."""
    if is_a_pole(2 * order + 1):
        return None
    kummer = _kummer(order + Fraction(1, 2), 2 * order + 1, "(2*u)", "-u", length)
    return f"(u/2)**({order})*{kummer}/gamma({order + 1})"


def for_large_negative(name: str, parameters: Sequence[Fraction]) -> str | None:
    """Returns a formula for an argument of at most -3."""
    if name == "hyper1f1" and not is_a_pole(parameters[1]):  # DLMF 13.2.39
        return _kummer(parameters[1] - parameters[0], parameters[1], "(-u)", "u")
    if name == "hermite":  # DLMF 12.7.2 and 12.7.12
        return (
            "2**n*sqrt(pi)*(hyper1f1(-n/2, 1/2, u**2)/gamma((1 - n)/2)"
            " - 2*u*hyper1f1((1 - n)/2, 3/2, u**2)/gamma(-n/2))"
        )
    if name == "polylogarithm" and parameters[0] > 0:  # Fermi's integral is split where its factor falls to 1/2.
        return "-B*(2 + 3*n)*log(-u)**n"
    if name == "hyper2f1" and (parameters[0] - parameters[1]).denominator == 1:  # DLMF 15.8.1
        a, b, c = *sorted(parameters[:2]), parameters[2]
        return f"(1 - u)**({-a})*hyper2f1({a}, {c - b}, {c}, 1 - 1/(1 - u))"
    if name not in ("hyper2f1", "hyper3f2", "hyper4f3"):
        return None
    above, below = parameters[: len(parameters) // 2 + 1], parameters[len(parameters) // 2 + 1 :]
    terms = []
    for index, a in enumerate(above):  # DLMF 16.8.8
        others = [*above[:index], *above[index + 1 :]]
        if is_a_pole(a) or any((each - a).denominator == 1 for each in others):
            return None
        shifted = [a, *(1 + a - each for each in below), *(1 + a - each for each in others)]
        weight = gammas([*below, *(each - a for each in others)], [*others, *(each - a for each in below)])
        terms.append(f"{weight}*(-u)**({-a})*{name}({', '.join(map(str, shifted))}, 1/u)")
    return " + ".join(terms)


def below_one(name: str, parameters: Sequence[Fraction]) -> str | None:
    """Returns a formula for an argument between 1/2 and 1."""
    if name != "hyper2f1" or any(map(is_a_pole, parameters)):
        return None
    a, b, c = parameters
    if (excess := c - a - b).denominator > 1:  # DLMF 15.8.4
        return (
            f"{gammas([c, excess], [c - a, c - b])}*hyper2f1({a}, {b}, {1 - excess}, 1 - u)"
            f" + {gammas([c, -excess], [a, b])}*(1 - u)**({excess})*hyper2f1({c - a}, {c - b}, {1 + excess}, 1 - u)"
        )
    if excess < 0:  # DLMF 15.8.1
        return f"(1 - u)**({excess})*hyper2f1({c - a}, {c - b}, {c}, u)"
    if min(a, b) <= 0:
        return None
    if excess > 0:  # the terms are positive, so the sum lies below Gauss's value at 1
        return f"B*{gammas([c, excess], [c - a, c - b])}"
    # Anderson, Barnard, Richards, Vamanamurthy and Vuorinen (1995), theorem 1.3: beta(a, b)*F + log(1 - u) falls.
    return f"B*(1 - log(1 - u)*{gammas([c], [a, b])})"


def tricomi_near_zero(a: Fraction, b: Fraction) -> str:
    """Returns a formula for Tricomi's function at an argument between 0 and 1/2."""
    if b.denominator > 1:  # DLMF 13.2.42
        return (
            f"{gammas([1 - b], [a - b + 1])}*hyper1f1(n, {b}, u)"
            f" + {gammas([b - 1], [a])}*u**({1 - b})*hyper1f1({a - b + 1}, {2 - b}, u)"
        )
    if b < 1:  # DLMF 13.2.40
        return f"u**({1 - b})*hyperu({a - b + 1}, {2 - b}, u)"
    if a <= 0:
        return _tricomi_raised(a, b)
    # Its integral (DLMF 13.4.4) is bounded on each side of 1.
    return f"B*2**{b}*(1/n + {'1 - log(u)' if b == 1 else f'gamma({b - 1})*u**({1 - b})'})/gamma(n)"


def _tricomi_raised(a: Fraction, b: Fraction) -> str:
    """Returns Tricomi's function in terms of those with a higher first parameter (DLMF 13.3.7)."""
    return f"(u + ({2 * a + 2 - b}))*hyperu(n + 1, {b}, u) - ({(a + 1) * (a + 2 - b)})*hyperu(n + 2, {b}, u)"


def is_a_pole(argument: Fraction) -> bool:
    return argument.denominator == 1 and argument <= 0


def gammas(above: Sequence[Fraction], below: Sequence[Fraction]) -> str:
    if any(map(is_a_pole, below)):
        return "0"
    return f"({'*'.join(f'gamma({each})' for each in above)}{''.join(f'/gamma({each})' for each in below)})"


def _kummer(a: Fraction, b: Fraction, z: str, shift: str = "0", length: int = TERMS) -> str:
    """Returns exp(shift) times Kummer's M(a, b, z) for a positive z, by the real part of DLMF 13.2.41."""
    large = f"exp({z} + {shift})*{z}**({a - b})", gammas([b], [a]), *_series(b - a, a - 1, f"(-{z})", length)
    small = f"exp({shift})*{z}**({-a})", f"cos(pi*({a}))*{gammas([b], [b - a])}", *_series(a, b - a - 1, z, length)
    terms = (
        f"{size}*({weight}*{series} + (2*B - 1)*Abs({weight})*{error})"
        for size, weight, series, error in (large, small)
    )
    return f"({' + '.join(terms)})"


def _series(a: Fraction, p: Fraction, w: str, length: int = TERMS) -> tuple[str, str]:
    """Returns the first terms of w**a*U(a, a + p + 1, w) for a real w of either sign, and a bound on the rest.

    The function is the mean of (1 + t/w)**p for t of the gamma distribution (DLMF 13.4.4). On a ray at 45 degrees,
    |1 + t/w| is at least 1/sqrt(2). So Taylor's remainder after n terms is at most 2**(n + (a - p)/2) times the next
    term, if n is even and exceeds p and -a.
    """
    count = 2 * math.ceil(max(Fraction(length), p + 1, 1 - a) / 2)
    weights = [Fraction(1)]
    for index in range(count):
        weights.append(weights[-1] * (a + index) * (p - index) / (index + 1))
    series = " + ".join(f"({weight})/{w}**{index}" for index, weight in enumerate(weights[:-1]))
    return f"({series})", f"({abs(weights[-1])})*2**({math.ceil(count + (a - p) / 2)})/{w}**{count}"
