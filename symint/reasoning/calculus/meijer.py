"""Meijer's G-functions that are named functions. They cover the usual cases in which Slater's theorem has double poles.

The formulas are those of Erdelyi and others, Higher Transcendental Functions, volume 1, section 5.6.
"""

from collections.abc import Callable, Sequence

from symint.core.algebra.quotients import together
from symint.core.expression import HALF, ONE, Expression
from symint.core.expression.collecting import collect
from symint.core.expression.formulas import formula
from symint.core.expression.functions import FUNCTIONS
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.hypergeometric import series_sum, whole_difference
from symint.reasoning.calculus.linear_patterns import match

# The integrand is z**-r times gamma functions. A pattern lists the offsets c of the factors gamma(c + r),
# gamma(c - r), 1/gamma(c + r) and 1/gamma(c - r). The value lacks its factor z**t, and `y` is the root of z.
# fmt: off
NAMED = {
    "a, 2*t - a;;;": "2*besselk(2*a - 2*t, 2*y)",
    "a, 2*t - a;; a + 1/2; 1/2 - a": "-bessely(2*t - 2*a, 2*y)",
    "a, 2*t - a;; a - 1/2; 3/2 - a": "bessely(2*t - 2*a, 2*y)",
    "t, t + a;; t + 1;": "uppergamma(a, z)",
    "t, t + a; 1 - a - t;;": "gamma(1 - a)*exp(z)*uppergamma(a, z)",
    "a, 2*t - a;; t + 1/2;": "exp(-z/2)*besselk(a - t, z/2)/sqrt(pi)",
    "a, 2*t - a; 1/2 - t;;": "sqrt(pi)*exp(z/2)*besselk(a - t, z/2)/cos(pi*(a - t))",
    "t, t + a; 1/2 - t;; 1 + a - t": "2*sqrt(pi)*besseli(a, y)*besselk(a, y)",
    "t, t + a;; t + 1/2; 1 + a - t": "-sqrt(pi)*besselj(a, y)*bessely(a, y)",
    "t, t + a, t - a;; t + 1/2;": "2*besselk(a, y)**2/sqrt(pi)",
    "t, t + a, t - a; 1/2 - t;;": "pi**(5/2)*(besselj(a, y)**2 + bessely(a, y)**2)/(2*cos(pi*a))",
    "a, 2*t - a, a + 1/2; 1/2 - a;;": "pi**2*(struveh(2*a - 2*t, 2*y) - bessely(2*a - 2*t, 2*y))/cos(2*pi*(a - t))",
    "a, b; 1/2 - t, 1 - t;; 1 + a - 2*t, 1 + b - 2*t": "2*sqrt(pi)*besseli(a + b - 2*t, y)*besselk(a - b, y)",
    "a, 2*t - a, b, 2*t - b;; t, t + 1/2;": "2*besselk(a + b - 2*t, y)*besselk(a - b, y)/sqrt(pi)",
}
# Tricomi's function, which is wanted only where the poles are double.
_CONFLUENT = {
    "t, b; a;;": "gamma(t + a)*gamma(b + a)*hyperu(t + a, 1 + t - b, z)",
    "t, b;; a;": "exp(-z)*hyperu(a - b, 1 + t - b, z)",
}
# fmt: on


def named_function(
    groups: Sequence[Sequence[Expression]], power: Callable[[Expression], Expression], case: Case
) -> Expression | None:
    """Returns the G-function with these offsets, in the order of `NAMED`, or None. `power` gives the powers of z."""
    is_double = "hyperu" in FUNCTIONS and whole_difference(*groups[0][:2]) is not None
    for pattern, text in (NAMED | (_CONFLUENT if is_double else {})).items():
        if (values := match(pattern, groups)) is not None:
            return collect(power(values["t"]) * formula(text, z=power(ONE), y=power(HALF), **values))
    return _around_one(groups, power, case)


def _around_one(
    groups: Sequence[Sequence[Expression]], power: Callable[[Expression], Expression], case: Case
) -> Expression | None:
    """Two G-functions of order 2 are one series in 1 - z each, where Slater's theorem gives two in z."""
    if (values := match("a, b; c, d;;", groups)) is not None:
        a, b, c, d = values.values()
        series = series_sum([a + c, a + d], [a + b + c + d], together(1 - power(ONE)), case)
        text = "gamma(a + c)*gamma(a + d)*gamma(b + c)*gamma(b + d)/gamma(a + b + c + d)"
        return collect(power(a) * formula(text, **values) * series)
    if (values := match("a, b;; c, d;", groups)) is not None and case.compare(power(ONE), ONE) < 0:
        a, b, c, d = values.values()
        series = series_sum([c - b, d - b], [c + d - a - b], gap := together(1 - power(ONE)), case)
        return collect(power(a) * formula("w**(e - 1)/gamma(e)", w=gap, e=c + d - a - b) * series)
    return None
