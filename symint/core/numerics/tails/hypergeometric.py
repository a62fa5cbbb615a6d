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
    if name == "hyper1f1" and not _is_a_pole(parameters[1]):
        return _kummer(parameters[0], parameters[1], "u")
    if name == "besseli" and not _is_a_pole(2 * (order := parameters[0]) + 1):  # DLMF 10.39.5
        return f"(u/2)**({order})*{_kummer(order + Fraction(1, 2), 2 * order + 1, '(2*u)', '-u')}/gamma({order + 1})"
    if name == "erfi":  # DLMF 7.11.4
        return f"2*u*{_kummer(Fraction(1, 2), Fraction(3, 2), '(u**2)')}/sqrt(pi)"
    if name == "Ei":  # DLMF 6.11.2
        series, error = _series(Fraction(1), Fraction(-1), "(-u)")
        return f"exp(u)*({series} + (2*B - 1)*{error})/u"
    return None


def for_large_negative(name: str, parameters: Sequence[Fraction]) -> str | None:
    """Returns a formula for an argument of at most -3."""
    if name == "hyper1f1" and not _is_a_pole(parameters[1]):  # DLMF 13.2.39
        return _kummer(parameters[1] - parameters[0], parameters[1], "(-u)", "u")
    if name == "hyper0f1":  # DLMF 10.16.9
        return f"gamma(n)*(-u)**(({1 - parameters[0]})/2)*besselj({parameters[0] - 1}, 2*sqrt(-u))"
    if name == "hyper2f1" and (parameters[0] - parameters[1]).denominator == 1:  # DLMF 15.8.1
        a, b, c = *sorted(parameters[:2]), parameters[2]
        return f"(1 - u)**({-a})*hyper2f1({a}, {c - b}, {c}, 1 - 1/(1 - u))"
    if name not in ("hyper2f1", "hyper3f2", "hyper4f3"):
        return None
    above, below = parameters[: len(parameters) // 2 + 1], parameters[len(parameters) // 2 + 1 :]
    terms = []
    for index, a in enumerate(above):  # DLMF 16.8.8
        others = [*above[:index], *above[index + 1 :]]
        if _is_a_pole(a) or any((each - a).denominator == 1 for each in others):
            return None
        shifted = [a, *(1 + a - each for each in below), *(1 + a - each for each in others)]
        weight = _gammas([*below, *(each - a for each in others)], [*others, *(each - a for each in below)])
        terms.append(f"{weight}*(-u)**({-a})*{name}({', '.join(map(str, shifted))}, 1/u)")
    return " + ".join(terms)


def below_one(name: str, parameters: Sequence[Fraction]) -> str | None:
    """Returns a formula for an argument between 1/2 and 1."""
    if name != "hyper2f1" or any(map(_is_a_pole, parameters)):
        return None
    a, b, c = parameters
    if (excess := c - a - b).denominator > 1:  # DLMF 15.8.4
        return (
            f"{_gammas([c, excess], [c - a, c - b])}*hyper2f1({a}, {b}, {1 - excess}, 1 - u)"
            f" + {_gammas([c, -excess], [a, b])}*(1 - u)**({excess})*hyper2f1({c - a}, {c - b}, {1 + excess}, 1 - u)"
        )
    if excess < 0:  # DLMF 15.8.1
        return f"(1 - u)**({excess})*hyper2f1({c - a}, {c - b}, {c}, u)"
    if min(a, b) <= 0:
        return None
    if excess > 0:  # the terms are positive, so the sum lies below Gauss's value at 1
        return f"B*{_gammas([c, excess], [c - a, c - b])}"
    # Anderson, Barnard, Richards, Vamanamurthy and Vuorinen (1995), theorem 1.3: beta(a, b)*F + log(1 - u) falls.
    return f"B*(1 - log(1 - u)*{_gammas([c], [a, b])})"


def _is_a_pole(argument: Fraction) -> bool:
    return argument.denominator == 1 and argument <= 0


def _gammas(above: Sequence[Fraction], below: Sequence[Fraction]) -> str:
    if any(map(_is_a_pole, below)):
        return "0"
    return f"({'*'.join(f'gamma({each})' for each in above)}{''.join(f'/gamma({each})' for each in below)})"


def _kummer(a: Fraction, b: Fraction, z: str, shift: str = "0") -> str:
    """Returns exp(shift) times Kummer's M(a, b, z) for a positive z, by the real part of DLMF 13.2.41."""
    large = f"exp({z} + {shift})*{z}**({a - b})", _gammas([b], [a]), *_series(b - a, a - 1, f"(-{z})")
    small = f"exp({shift})*{z}**({-a})", f"cos(pi*({a}))*{_gammas([b], [b - a])}", *_series(a, b - a - 1, z)
    terms = (
        f"{size}*({weight}*{series} + (2*B - 1)*Abs({weight})*{error})"
        for size, weight, series, error in (large, small)
    )
    return f"({' + '.join(terms)})"


def _series(a: Fraction, p: Fraction, w: str) -> tuple[str, str]:
    """Returns the first terms of w**a*U(a, a + p + 1, w) for a real w of either sign, and a bound on the rest.

    The function is the mean of (1 + t/w)**p for t of the gamma distribution (DLMF 13.4.4). On a ray at 45 degrees,
    |1 + t/w| is at least 1/sqrt(2). So Taylor's remainder after n terms is at most 2**(n + (a - p)/2) times the next
    term, if n is even and exceeds p and -a.
    """
    count = 2 * math.ceil(max(Fraction(TERMS), p + 1, 1 - a) / 2)
    weights = [Fraction(1)]
    for index in range(count):
        weights.append(weights[-1] * (a + index) * (p - index) / (index + 1))
    series = " + ".join(f"({weight})/{w}**{index}" for index, weight in enumerate(weights[:-1]))
    return f"({series})", f"({abs(weights[-1])})*2**({math.ceil(count + (a - p) / 2)})/{w}**{count}"
