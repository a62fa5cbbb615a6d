"""The hypergeometric series, and Appell's F1."""

import math
from functools import partial
from itertools import product
from typing import Any

from flint import acb, acb_poly, arb, ctx

from symint.core.expression.functions.costs import appell_bits, asymptotic_series_bits, series_bits
from symint.core.expression.functions.spec import ARGUMENTS, FunctionSpec

MAX_ABOVE, MAX_BELOW = 4, 3  # parameters of a series
MAX_RADIUS = 0.8  # of the arguments at which Appell's series is summed


def hyper_name(above: int, below: int) -> str:
    return f"hyper{above}f{below}"


def _series_value(above: int, *balls: Any) -> Any:
    *parameters, z = balls
    if (above, len(parameters)) == (2, 3):
        return gauss(*balls)
    if above > max(2, len(parameters) - above) and abs(z) > 1:
        return _about_infinity(parameters[:above], parameters[above:], z)
    return z.hypgeom(parameters[:above], parameters[above:])


def _about_infinity(above: list[acb], below: list[acb], z: acb) -> acb:
    """Continues a series beyond the unit circle (DLMF 16.8.8), unless two of `above` are whole steps apart."""
    total = acb(0)
    for index, a in enumerate(above):
        others = above[:index] + above[index + 1 :]
        ratios = [(b - a).gamma() * b.rgamma() for b in others] + [b.gamma() * (b - a).rgamma() for b in below]
        scale = math.prod(ratios, start=acb(1))
        if not scale.is_finite():
            return scale
        total += scale * (-z) ** -a * (1 / z).hypgeom([a, *(a - b + 1 for b in below)], [a - b + 1 for b in others])
    return total


def gauss(a: Any, b: Any, c: Any, z: Any) -> Any:
    """Where its transformations fail, Arb falls back on a quadrature that takes seconds. So a ball that straddles the
    cut gets no value, and a difference of parameters that no precision can tell from a whole number is taken as one."""
    if (z - 1).contains(0) or (z.imag.contains(0) and not z.imag.is_zero() and not z.real < 1):
        return math.nan
    differences = {"ab": a - b, "ac": a - c, "bc": b - c, "abc": a + b - c}
    return z.hypgeom_2f1(a, b, c, **{name: each.contains_integer() for name, each in differences.items()})


def _series(above: int, below: int) -> FunctionSpec:
    name, (*parameters, z) = hyper_name(above, below), ARGUMENTS[: above + below + 1]
    ratio = "*".join(["1", *parameters[:above]]) + "".join(f"/{each}" for each in parameters[above:])
    raised = ", ".join([*(f"{each} + 1" for each in parameters), z])
    return FunctionSpec(
        name,
        (*[""] * len(parameters), f"{ratio}*{name}({raised})"),
        ball=partial(_series_value, above),
        max_bits=1_000,
        bits_at=asymptotic_series_bits if below == 1 else series_bits,
        poles=tuple(f"1/gamma({each})" for each in parameters[above:]),
        cuts=(f"{z} - 1",) if above > below else (),
        real_on=(None, 1) if above > below else None,
        shares_name="hyper",
        tuples=(above, below),
    )


def _appell(a: Any, first: Any, second: Any, c: Any, x: Any, y: Any) -> Any:
    """Near the origin, or where Pfaff's transformation leads near it (DLMF 16.16.1)."""
    if abs(x).max(abs(y)) < MAX_RADIUS:
        return _appell_series(a, first, second, c, x, y)
    if abs(x / (x - 1)).max(abs(y / (y - 1))) < MAX_RADIUS:
        return (
            (1 - x) ** -first * (1 - y) ** -second * _appell_series(c - a, first, second, c, x / (x - 1), y / (y - 1))
        )
    return math.nan


def _appell_series(a: Any, first: Any, second: Any, c: Any, x: Any, y: Any) -> Any:
    """By total degree. The binomial series of (1 - radius*t)**-order bounds the tail."""
    radius, order = abs(x).max(abs(y)).upper(), (abs(first) + abs(second)).upper()
    count = math.ceil(ctx.prec / -math.log2(max(float(radius), 0.01)) + 8 * float(order + abs(a) + abs(c)) + 12)
    total, weight, bound = acb(0), acb(1), arb(1)
    binomials = [acb(1)], [acb(1)]
    for degree in range(count):
        for terms, exponent, z in zip(binomials, (first, second), (x, y), strict=True):
            terms.append(terms[-1] * z * (exponent + degree) / (degree + 1))
    coefficients = (acb_poly(binomials[0]) * acb_poly(binomials[1])).coeffs()
    for degree in range(count):
        total += weight * coefficients[degree] if degree < len(coefficients) else 0
        weight, bound = weight * (a + degree) / (c + degree), bound * radius * (order + degree) / (degree + 1)
    ratio = radius * (1 + order / count) * (1 + abs(a - c) / (count - abs(c)))
    error = arb(0, (abs(weight) * bound / (1 - ratio)).upper())
    is_real = all(each.imag.is_zero() for each in (a, first, second, c, x, y))
    return total + acb(error, 0 if is_real else error) if ratio < 1 else math.nan


SERIES = tuple(
    _series(*counts) for counts in product(range(MAX_ABOVE + 1), range(MAX_BELOW + 1)) if counts[0] <= counts[1] + 1
)

# fmt: off
HYPERGEOMETRIC = (
    *SERIES,
    FunctionSpec("appellf1", ("", "", "", "", "u*v/p*appellf1(u + 1, v + 1, w, p + 1, q, r)",
                              "u*w/p*appellf1(u + 1, v, w + 1, p + 1, q, r)"),
                 ball=_appell, max_bits=480, bits_at=appell_bits, poles=("1/gamma(p)",), cuts=("q - 1", "r - 1"),
                 real_on=(0, 0)),
)
# fmt: on
