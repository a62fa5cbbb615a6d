"""The functions of statistics and of statistical physics: the incomplete beta function, Owen's T and Lerch's Phi."""

import math
from typing import Any

from flint import acb, arb, ctx

from symint.core.expression.functions.costs import lerch_bits
from symint.core.expression.functions.spec import FunctionSpec

MAX_TERMS = 1_500  # of the series for Owen's T
MAX_RATIO = 0.75  # of its terms


def _is_pole(order: Any) -> bool:
    return isinstance(order, int) and order <= 0


def _beta_between(a: Any, b: Any, low: Any, high: Any) -> str:
    """Returns a difference of integrals from 0 (DLMF 8.17.7), or from 1 if only those have a series."""
    if _is_pole(a) and not _is_pole(b):
        return "betainc(v, u, 1 - p, 1 - w)"
    ends = (
        {0: "0", 1: "beta(u, v)"}.get(value, f"{end}**u*hyper2f1(u, 1 - v, u + 1, {end})/u")
        for value, end in ((high, "p"), (low, "w"))
    )
    return " - ".join(ends)


def _owen(h: acb, a: acb) -> Any:
    """A slope beyond 1 is exchanged for its reciprocal. T is even in h and odd in a."""
    if not abs(a.mid()) > 1:
        return _owen_series(h, a)
    if a.real.contains(0):
        return math.nan
    side = 1 if a.real > 0 else -1
    h, a = (-h if h.real < 0 else h), side * a
    first, second = ((each / arb(2).sqrt()).erfc() for each in (h, a * h))
    return side * ((first + second - first * second) / 4 - _owen_series(a * h, 1 / a))


def _owen_series(h: acb, a: acb) -> Any:
    """Sums Euler's series for atan(a), with term k times the chance that a Poisson count of mean q is at most k.

    That factor is at most exp(|q| - re(q)) in size, so a geometric series bounds the rest.
    """
    ratio, mean = a * a / (1 + a * a), h * h * (1 + a * a) / 2
    if not (abs(ratio) < MAX_RATIO and mean.is_finite()):
        return math.nan
    is_real, largest = h.imag.is_zero() and a.imag.is_zero(), ratio.abs_upper()
    bits = min(ctx.prec, 30 + max(0, min(h.rel_one_accuracy_bits(), a.rel_one_accuracy_bits())))
    count = (bits + 3 * float(mean.abs_upper())) / -math.log2(max(float(largest), 2.0**-60))
    if count > MAX_TERMS:  # The integrand is largest at 0, if it is real.
        return acb(arb(0, (abs(a) * (-h * h / 2).exp().abs_upper()).upper())) if is_real else math.nan
    total, weight, chance, step = acb(0), acb(1), acb(0), (-mean).exp()
    for index in range(1, math.ceil(count) + 2):
        chance += step
        total += weight * chance
        weight, step = weight * ratio * (2 * index) / (2 * index + 1), step * mean / index
    growth = arb(1) if is_real else (abs(mean) - mean.real).exp()
    error = arb(0, (abs(weight) * growth / (1 - largest)).upper())
    return (total + acb(error, 0 if is_real else error)) * a / (2 * arb.pi() * (1 + a * a))


def _owen_in_closed_form(h: Any, a: Any) -> str | None:
    if h == 0 or a == 0:
        return "atan(v)/(2*pi)"
    return "v*(1 - erf(u/sqrt(2))**2)/8" if a in (1, -1) else None


def _lerch(order: acb, start: acb, z: acb) -> Any:
    """Arb's quadrature leaves a small imaginary part where the value is real. It needs z clear of the cut."""
    if z.imag.contains(0) and not (z.real < 1 or (z.imag.is_zero() and z.real > 1)):
        return math.nan
    value = z.lerch_phi(order, start)
    is_real = all(each.imag.is_zero() for each in (order, start, z)) and start.real > 0 and z.real < 1
    return value.real if is_real else value


def _lerch_in_closed_form(z: Any, order: Any, start: Any) -> str | None:
    if z in (0, 1):
        return "hurwitz_zeta(v, w)" if z else "w**-v"
    return "1/(1 - u)" if order == 0 else "polylogarithm(v, u)/u" if start == 1 and z is not None else None


_DENSITY = "{0}**(u - 1)*(1 - {0})**(v - 1)"
_LERCH_PARTIALS = "", "-u*lerch(u + 1, v, w)", "(lerch(u - 1, v, w) - v*lerch(u, v, w))/w"

# fmt: off
# Lerch's function with its argument last, where every primitive has it. No input can name it.
LERCH = FunctionSpec("lerch", _LERCH_PARTIALS, in_sympy="lerchphi(w, u, v)", ball=_lerch, max_bits=600,
                     bits_at=lerch_bits, poles=("1/gamma(v)",), cuts=("w - 1", "v"), real_on=(None, 1))
DISTRIBUTIONS = (
    FunctionSpec("betainc", ("", "", "-" + _DENSITY.format("w"), _DENSITY.format("p")),
                 _beta_between(None, None, None, None), definition_at=_beta_between),
    FunctionSpec("betainc_regularized",
                 ("", "", f"-{_DENSITY.format('w')}/beta(u, v)", f"{_DENSITY.format('p')}/beta(u, v)"),
                 "betainc(u, v, w, p)/beta(u, v)", aliases=("BetaIncRegularized",)),
    FunctionSpec("owens_t", ("-exp(-u**2/2)*erf(u*v/sqrt(2))/(2*sqrt(2)*sqrt(pi))",
                             "exp(-u**2*(1 + v**2)/2)/(2*pi*(1 + v**2))"), special_case=_owen_in_closed_form,
                 ball=_owen, max_bits=600,
                 poles=("1 + v**2",), cuts=("1 + v**2",), bounds=("-1/4", "1/4"), aliases=("OwenT",)),
    FunctionSpec("lerchphi", ("(lerchphi(u, v - 1, w) - w*lerchphi(u, v, w))/u", "", "-v*lerchphi(u, v + 1, w)"),
                 "lerch(v, w, u)", special_case=_lerch_in_closed_form),
)
# fmt: on
