"""The leading terms of the hypergeometric functions and their relatives, at their singular points on the real axis.

A coefficient here may vanish for some parameters, and a logarithm may appear for others. So each remainder stands on
its own, without that coefficient as a factor, and gives away half of a power. It is then a bound for all parameters.
The formulas are those of the DLMF, sections 6.12, 7.12, 9.7, 12.9, 13.2, 15.8, 16.8 and 16.11.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from symint.core.expression import HALF, ONE, ZERO, Call, Expression, add, call, multiply, number
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.expansions import Site

_PHASE = "2*u**(3/2)/3"
# A function at side*u for large u: its leading term, a bound on its size, and the error as a share of that bound.
# fmt: off
_WAVES = {
    ("besselj", 1): ("sqrt(2/pi)*cos(u - pi*n/2 - pi/4)/sqrt(u)", "u**(-1/2)", "1/u"),
    ("bessely", 1): ("sqrt(2/pi)*sin(u - pi*n/2 - pi/4)/sqrt(u)", "u**(-1/2)", "1/u"),
    ("airyai", -1): (f"cos({_PHASE} - pi/4)/(sqrt(pi)*u**(1/4))", "u**(-1/4)", "u**(-3/2)"),
    ("airybi", -1): (f"-sin({_PHASE} - pi/4)/(sqrt(pi)*u**(1/4))", "u**(-1/4)", "u**(-3/2)"),
    ("airyaiprime", -1): (f"u**(1/4)*sin({_PHASE} - pi/4)/sqrt(pi)", "u**(1/4)", "u**(-3/2)"),
    ("airybiprime", -1): (f"u**(1/4)*cos({_PHASE} - pi/4)/sqrt(pi)", "u**(1/4)", "u**(-3/2)"),
    ("Si", 1): ("pi/2 - cos(u)/u", "1", "u**-2"),
    ("fresnels", 1): ("1/2 - cos(pi*u**2/2)/(pi*u)", "1", "u**-3"),
    ("fresnelc", 1): ("1/2 + sin(pi*u**2/2)/(pi*u)", "1", "u**-3"),
    ("Ci", 1): ("sin(u)/u", "1/u", "1/u"),
}
_AIRY_ON_THE_RIGHT = {
    "airyai": f"exp(-{_PHASE})/(2*sqrt(pi)*u**(1/4))",
    "airybi": f"exp({_PHASE})/(sqrt(pi)*u**(1/4))",
    "airyaiprime": f"-u**(1/4)*exp(-{_PHASE})/(2*sqrt(pi))",
    "airybiprime": f"u**(1/4)*exp({_PHASE})/sqrt(pi)",
}
# fmt: on
_WAVE_NAMES = {name for name, _ in _WAVES} | {"hyper0f1", "hyper1f2", "hyper2f3"}


class Wave(NamedTuple):
    """A function is `leading`, with an error of the order of envelope*error. It is of the order of `envelope`."""

    leading: Expression
    envelope: Expression
    error: Expression


def is_special_wave(node: Expression) -> bool:
    """Whether it is a special function that oscillates for large arguments of one sign, or of both."""
    return isinstance(node, Call) and node.label in _WAVE_NAMES


def wave_of(node: Call, side: int, case: Case) -> Wave:
    """Returns its form for a large real argument of this sign, or raises `UndecidedError`."""
    order = node.argument
    sign: Expression = ONE
    is_odd = node.function.parity == "odd"
    if side < 0 and (is_odd or (node.label == "besselj" and case.assumptions.is_integer(order))):
        sign, key = number(-1) ** (ONE if is_odd else order), (node.label, 1)
    elif (key := (node.label, side)) not in _WAVES:
        raise UndecidedError
    leading, envelope, error = (formula(text, n=order, u=side * node.arguments[-1]) for text in _WAVES[key])
    return Wave(collect(sign * leading), collect(envelope), collect(error))


def far_series(site: Site, case: Case) -> Expression | None:
    """Returns the function's form as its real argument grows, or None if that is not known."""
    node, name = site.node, site.node.label
    if not (site.side and all(map(case.shows_real, node.arguments))):
        return None
    if name in _AIRY_ON_THE_RIGHT:
        if site.side > 0:
            return site.filled(f"{_AIRY_ON_THE_RIGHT[name]}*(1 + r/u)", r=site.remainder)
        leading, envelope, error = wave_of(node, -1, case)
        return leading + site.remainder * envelope * error
    if name == "hermite" and (site.side > 0 or case.assumptions.is_integer(node.argument)):
        is_polynomial = site.side < 0 and case.sign(distribute(node.argument + HALF)) > 0
        return site.filled("s**n*(2*s*u)**n*(1 + r/u)", r=site.remainder) if site.side > 0 or is_polynomial else None
    if name == "hyperu" and site.side > 0:
        return site.filled("u**-n*(1 + r/u)", r=site.remainder)
    return _far_hyper(site) if node.function.tuples else None


def _far_hyper(site: Site) -> Expression | None:
    above, below = _parameters(site.node)
    w, excess = site.side * site.u, len(below) - len(above) + 1
    if excess > 2 or (not excess and site.side > 0):
        return None
    # On the positive axis the exponential outweighs every power, so its remainder covers them.
    parts = [_power_term(site, above, below, index) for index in range(len(above))] if site.side < 0 else []
    if excess:
        scale = _gammas(below, above)
        exponent = distribute((add(*above) - add(*below) + Fraction(excess - 1, 2)) / excess)
        text = {
            (1, 1): "w**e*exp(w)*(c + r/w)",
            (1, -1): "r*w**e*exp(-w)",
            (2, 1): "w**e*exp(2*sqrt(w))*(c/(2*sqrt(pi)) + r/sqrt(w))",
            (2, -1): "w**e*(c*cos(2*sqrt(w) + pi*e)/sqrt(pi) + r/sqrt(w))",
        }[excess, site.side]
        parts.append(formula(text, w=w, e=exponent, c=scale, r=site.remainder))
    return add(*parts)


def _power_term(site: Site, above: Sequence[Expression], below: Sequence[Expression], index: int) -> Expression:
    """Returns the part that behaves as (-u)**-a, for one parameter a above the line."""
    a, others = above[index], [*above[:index], *above[index + 1 :]]
    w, remainder = -site.u, site.remainder ** (index + 2)
    gaps = [distribute(each - a) for each in others]
    if any(isinstance(gap.label, int) and gap.label < 0 for gap in gaps):
        return ZERO  # the remainder of a larger term covers it
    if ZERO in gaps:
        if len(above) != 2:
            raise UndecidedError
        scale = _gammas(below, [a, *(each - a for each in below)])
        return ZERO if index else w**-a * (scale * call("log", w) + remainder)
    scale = _gammas([*below, *gaps], [*others, *(each - a for each in below)])
    return w**-a * (scale + remainder * w**-HALF)


def near_series(site: Site, place: int, case: Case) -> Expression | None:
    """Returns the function's form as its real argument tends to a whole number, or None if none is known or needed."""
    name = site.node.label
    if (name, place, site.side) not in (("hyper2f1", 1, -1), ("hyperu", 0, 1)):
        return None
    if not all(map(case.shows_real, site.node.arguments)):
        return None
    if name == "hyperu":
        a, b, small = site.node.arguments
        return _two_powers(site, small, distribute(1 - b), [], [a - b + 1], [a])
    a, b, c, u = site.node.arguments
    return _two_powers(site, 1 - u, distribute(c - a - b), [c], [c - a, c - b], [a, b])


def _two_powers(
    site: Site,
    small: Expression,
    exponent: Expression,
    above: list[Expression],
    first: list[Expression],
    second: list[Expression],
) -> Expression:
    """Returns a constant plus a power of `small`. The lists give the gamma functions in their coefficients."""
    if exponent is ZERO:
        return site.remainder - _gammas(above, second) * call("log", small)
    whole = exponent.label if isinstance(exponent.label, int) else 0
    parts = []
    if whole >= 0:
        parts.append(_gammas([*above, exponent], first) + site.remainder * small**HALF)
    if whole <= 0:
        parts.append(small**exponent * (_gammas([*above, -exponent], second) + site.remainder**2 * small**HALF))
    return add(*parts)


def _parameters(node: Call) -> tuple[Sequence[Expression], Sequence[Expression]]:
    count = node.function.tuples[0]
    return node.arguments[:count], node.arguments[count:-1]


def _gammas(above: Sequence[Expression], below: Sequence[Expression]) -> Expression:
    """Returns a quotient of gamma functions, which is zero if one below the line has a pole."""
    below = [distribute(each) for each in below]
    if any(isinstance(each.label, int) and each.label <= 0 for each in below):
        return ZERO
    return multiply(*(call("gamma", each) for each in above)) / multiply(*(call("gamma", each) for each in below))
