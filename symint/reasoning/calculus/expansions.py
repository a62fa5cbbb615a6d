"""Each function near its singular points, in terms of exponentials, logarithms and functions that are analytic there.

The formulas are those of the NIST Digital Library of Mathematical Functions, chapters 4 to 10 and 25.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from symint.core.expression import HALF, ONE, ZERO, Call, Expression, add, call, multiply, number
from symint.core.expression.formulas import formula
from symint.core.expression.functions.gamma import MAX_EXPANDED
from symint.reasoning.calculus.special_values import bernoulli_polynomial


class Site(NamedTuple):
    """A call whose last argument tends to a singular point."""

    node: Call
    side: int  # the argument's sign if it grows, and else the side from which it comes; 0 if it is not real
    terms: int  # how many are wanted
    remainder: Expression  # stands for some bounded function

    @property
    def u(self) -> Expression:
        return self.node.arguments[-1]

    def filled(self, text: str, **values: Expression) -> Expression:
        return formula(text, u=self.u, n=self.node.argument, s=number(self.side), **values)

    def series(self, coefficient: Callable[[int], Expression | Fraction | int], small: Expression) -> Expression:
        terms = (coefficient(degree) * (small**degree if degree else ONE) for degree in range(self.terms))
        return add(*terms, self.remainder * small**self.terms)


def _rising(start: Expression, count: int) -> Expression:
    return multiply(*(start + step for step in range(count)))


def _gamma_tail(site: Site, order: Expression, argument: Expression) -> Expression:
    """uppergamma(order, z), for large z."""
    tail = site.series(lambda degree: _rising(1 - order, degree), -1 / argument)
    return argument ** (order - 1) * call("exp", -argument) * tail


def _error_function(site: Site) -> Expression:
    sign = -1 if site.node.label == "erf" else 1
    tail = site.series(lambda degree: _rising(HALF, degree), sign / site.u**2)
    return site.filled(f"{'s -' if sign < 0 else ''} exp({sign}*u**2)*t/(sqrt(pi)*u)".strip(), t=tail)


def _auxiliary(site: Site, start: Expression, phase: Expression) -> dict[str, Expression]:
    """The functions f and g of the sine, cosine and Fresnel integrals, less their leading factors."""
    other = site._replace(remainder=site.remainder**2)
    f = site.series(lambda degree: _rising(start, 2 * degree), -1 / phase**2)
    return {"f": f, "g": other.series(lambda degree: _rising(start, 2 * degree + 1), -1 / phase**2) / phase, "t": phase}


def _trigonometric_integral(site: Site) -> Expression:
    if site.node.label == "Si":
        return site.filled("s*pi/2 - (f*cos(t) + g*sin(t))/u", **_auxiliary(site, ONE, site.u))
    return site.filled("(1 - s)*I*pi/2 + (f*sin(t) - g*cos(t))/u", **_auxiliary(site, ONE, site.u))


def _fresnel(site: Site) -> Expression:
    text = "-f*cos(t) - g*sin(t)" if site.node.label == "fresnels" else "f*sin(t) - g*cos(t)"
    return site.filled(f"s/2 + ({text})/(pi*u)", **_auxiliary(site, HALF, site.filled("pi*u**2/2")))


def _bessel_far(site: Site) -> Expression | None:
    """Hankel's expansions."""
    order, name = site.node.argument, site.node.label

    def hankel(degree: int) -> Expression:
        return (
            _rising(HALF - order, degree)
            * _rising(HALF + order, degree)
            * Fraction(-1, 2) ** degree
            / math.factorial(degree)
        )

    if site.side < 0:
        return None
    if name == "besselk":
        return site.filled("sqrt(pi/2)*exp(-u)*t/sqrt(u)", t=site.series(hankel, 1 / site.u))
    if name == "besseli":
        return site.filled("exp(u)*t/sqrt(2*pi*u)", t=site.series(hankel, -1 / site.u))
    even = site.series(lambda degree: hankel(2 * degree), -1 / site.u**2)
    odd = site._replace(remainder=site.remainder**2).series(lambda degree: hankel(2 * degree + 1), -1 / site.u**2)
    phase = site.filled("u - pi*n/2 - pi/4" if name == "besselj" else "u - pi*n/2 - 3*pi/4")
    return site.filled("sqrt(2/pi)*(p*cos(t) - q*sin(t)/u)/sqrt(u)", p=even, q=odd, t=phase)


def _stirling(site: Site) -> Expression | None:
    if site.side < 0:
        return None
    tail = site.series(lambda degree: _bernoulli(2 * degree + 2) / ((2 * degree + 2) * (2 * degree + 1)), site.u**-2)
    logarithm = site.filled("(u - 1/2)*log(u) - u + log(2*pi)/2 + t/u", t=tail)
    return logarithm if site.node.label == "loggamma" else call("exp", logarithm)


def _polygamma_far(site: Site) -> Expression | None:
    if site.side < 0 or not isinstance(order := site.node.argument.label, int) or order > MAX_EXPANDED:
        return None

    def coefficient(degree: int) -> Fraction:
        return _bernoulli(2 * degree + 2) * math.factorial(2 * degree + order + 1) / math.factorial(2 * degree + 2)

    first = "factorial(n - 1)/u**n" if order else "-log(u)"
    text = f"(-1)**(n + 1)*({first} + factorial(n)/(2*u**(n + 1)) + t/u**(n + 2))"
    return site.filled(text, t=site.series(coefficient, site.u**-2))


def _bernoulli(index: int) -> Fraction:
    value = fmpq.bernoulli(index)
    return Fraction(int(value.p), int(value.q))


def _polylogarithm_far(site: Site, order: int) -> Expression:
    polynomial = bernoulli_polynomial(order, site.filled("1/2 + log(-u)/(2*pi*I)"))
    return site.filled(f"-(-1)**{order}*polylog{order}(1/u) - (2*pi*I)**{order}*t/factorial({order})", t=polynomial)


def _polylogarithm_near_one(site: Site, order: int) -> Expression:
    def coefficient(degree: int) -> Expression:
        harmonic = number(sum((Fraction(1, each) for each in range(1, order)), Fraction(0)))
        text = "h - log(-log(u))" if degree == order - 1 else f"zeta({order - degree})"
        return site.filled(text, h=harmonic) / math.factorial(degree)

    return site._replace(terms=max(site.terms, order)).series(coefficient, call("log", site.u))


def _polylogarithm_near_zero(site: Site, order: int) -> Expression:
    return site.u * site.series(lambda degree: Fraction(1, (degree + 1) ** order), site.u)


def _integral_near_zero(site: Site) -> Expression:
    """Ei, Si and Ci."""
    if site.node.label == "Si":
        odd = site.series(lambda k: Fraction(1, (2 * k + 1) * math.factorial(2 * k + 1)), -(site.u**2))
        return site.u * odd
    step, small = (1, site.u) if site.node.label == "Ei" else (2, -(site.u**2))
    tail = site.series(lambda k: Fraction(1, step * k * math.factorial(step * k)) if k else 0, small)
    return site.filled("EulerGamma + log(s*u) + t" if step == 1 and site.side else "EulerGamma + log(u) + t", t=tail)


def _incomplete_gamma_near_zero(site: Site) -> Expression:
    order = site.node.argument
    pole = -order.label if isinstance(order.label, int) and order.label <= 0 else None
    site = site._replace(terms=site.terms + (pole or 0))
    tail = site.series(lambda k: ZERO if k == pole else 1 / ((order + k) * math.factorial(k)), -site.u)
    first = "gamma(n)" if pole is None else "(-1)**n*(polygamma(0, 1 - n) - log(u))/factorial(-n)"
    return site.filled(f"{first} - u**n*t", t=tail)


def _bessel_near_zero(site: Site) -> Expression | None:
    name, order = site.node.label, site.node.argument
    small = site.filled("u**2/4" if name in ("besseli", "besselk") else "-u**2/4")

    def regular(index: Expression, site: Site = site) -> Expression:
        tail = site.series(lambda k: 1 / (call("gamma", index + k + 1) * math.factorial(k)), small)
        return (site.u / 2) ** index * tail

    if name in ("besselj", "besseli"):
        is_mirrored = isinstance(order.label, int) and order.label < 0
        return regular(-order) * (-1) ** (-order.label * (name == "besselj")) if is_mirrored else regular(order)
    if not isinstance(order.label, int):
        text = "(p*cos(pi*n) - q)/sin(pi*n)" if name == "bessely" else "pi*(q - p)/(2*sin(pi*n))"
        return site.filled(text, p=regular(order), q=regular(-order, site._replace(remainder=site.remainder**2)))
    # Of a whole order, only the leading term.
    first = "-(log(u/2) + EulerGamma)" if order is ZERO else "gamma(Abs(n))*(2/u)**Abs(n)/2"
    scale = "1" if name == "besselk" else "-2*(-1)**Min(n, 0)/pi"
    return site.filled(f"{scale}*{first}*(1 + r*u)", r=site.remainder)


def _at_a_pole(site: Site, depth: int) -> Expression:
    """Shifts the gamma function, or a logarithmic derivative of it, away from its pole at -depth."""
    shifted = call(site.node.label, *site.node.arguments[:-1], site.u + depth + 1)
    if site.node.label == "polygamma":
        return shifted - add(*(site.filled(f"(-1)**n*factorial(n)/(u + {k})**(n + 1)") for k in range(depth + 1)))
    rising = _rising(site.u, depth + 1)
    return (
        shifted / rising
        if site.node.label == "gamma"
        else shifted - add(*(call("log", site.u + k) for k in range(depth + 1)))
    )


def _text(text: str) -> Callable[[Site], Expression]:
    return lambda site: site.filled(text)


_ATANH, _ASINH = _text("(log(1 + u) - log(1 - u))/2"), _text("s*log(s*u + sqrt(u**2 + 1))")
_ACOSH = _text("log(u + sqrt(u - 1)*sqrt(u + 1))")
_BESSEL = ("besselj", "bessely", "besseli", "besselk")

_FAR: dict[str, Callable[[Site], Expression | None]] = {
    "atan": _text("s*pi/2 - atan(1/u)"),
    "atanh": _ATANH,
    "asinh": _ASINH,
    "acosh": _ACOSH,
    "asin": _text("s*pi/2 - s*I*log(s*u + sqrt(u**2 - 1))"),
    "Ei": lambda site: -_gamma_tail(site, ZERO, -site.u),
    "uppergamma": lambda site: _gamma_tail(site, site.node.argument, site.u) if site.side > 0 else None,
    "polygamma": _polygamma_far,
    **dict.fromkeys(("erf", "erfi"), _error_function),
    **dict.fromkeys(("Si", "Ci"), _trigonometric_integral),
    **dict.fromkeys(("fresnels", "fresnelc"), _fresnel),
    **dict.fromkeys(("gamma", "loggamma"), _stirling),
    **dict.fromkeys(_BESSEL, _bessel_far),
}
_NEAR: dict[tuple[str, int], Callable[[Site], Expression | None]] = {
    ("asin", 1): _text("pi/2 - 2*asin(sqrt((1 - u)/2))"),
    ("asin", -1): _text("2*asin(sqrt((1 + u)/2)) - pi/2"),
    **{("atanh", place): _ATANH for place in (1, -1)},
    **{("acosh", place): _ACOSH for place in (1, -1)},
    **{(name, 0): _integral_near_zero for name in ("Ei", "Si", "Ci")},
    **{(name, 0): _bessel_near_zero for name in _BESSEL},
    ("uppergamma", 0): _incomplete_gamma_near_zero,
    ("elliptic_k", 1): lambda site: site.filled("(log(4) - log(1 - u)/2)*(1 + r*(1 - u))", r=site.remainder),
    ("elliptic_e", 1): lambda site: site.filled("1 + r*sqrt(1 - u)", r=site.remainder),
    ("zeta", 1): lambda site: site.filled("1/(u - 1) + EulerGamma + r*(u - 1)", r=site.remainder),
}


def far_form(site: Site) -> Expression | None:
    """Returns the function's form as its argument grows, or None if that is not known."""
    if family := site.node.function.family:
        return _polylogarithm_far(site, family[1])
    rule = _FAR.get(site.node.label)
    return rule(site) if rule and site.side else None


def far_from_the_axis(site: Site, half: int) -> Expression:
    """Returns the form of Ei as its argument grows in the upper half plane (`half` is 1) or in the lower (-1)."""
    return site.filled("h*I*pi", h=number(half)) - _gamma_tail(site, ZERO, -site.u)


def near_form(site: Site, place: int) -> Expression | None:
    """Returns the function's form as its argument tends to a whole number, or None if none is known or needed."""
    if family := site.node.function.family:
        rule = {0: _polylogarithm_near_zero, 1: _polylogarithm_near_one}.get(place)
        return rule and rule(site, family[1])
    if site.node.label in ("gamma", "loggamma", "polygamma") and place <= 0:
        return _at_a_pole(site, -place) if -place <= MAX_EXPANDED else None
    form = _NEAR.get((site.node.label, place))
    return form and form(site)
