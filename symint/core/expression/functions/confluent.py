"""Tricomi's confluent function U, scaled so that it tends to 1: `scaled_u(a, p, w)` is w**a * U(a, a + p + 1, w).

For large arguments the Bessel functions, the incomplete gamma function and their relatives are each an elementary
function times this one. Only the bounds of quadrature use it. No input can name it, and no answer shows it.

For a > 0 it is the mean of (1 + t/w)**p when t has the gamma distribution of shape a (DLMF 13.4.4). Where the argument
of w is at most 3*pi/4, the modulus of log(1 + t/w) is at most sqrt(2)*t/|w|. The bounds below follow from that.
"""

import math
from typing import Any

from flint import acb, arb, ctx

from symint.core.expression.functions.costs import MAX_ORDER
from symint.core.expression.functions.spec import FunctionSpec

ASYMPTOTIC_FROM = 0.7  # times the bits of precision; beyond this modulus Arb uses the fast asymptotic series


def remainder_factor(a: acb, p: acb, least_modulus: arb, count: int) -> arb:
    """After `count` terms of the series in 1/w, the error is at most this factor times the next term.

    It holds for each w with `is_in_sector(w)` and at least this modulus. It is not finite if w may be too small.
    """
    margin = 1 - arb(2).sqrt() * abs(p - count).upper() / least_modulus
    is_valid = margin > 0 and a.imag.is_zero() and a.real > 0
    return (margin ** -(a.real + count)).upper() if is_valid else arb("nan")


def is_in_sector(w: acb) -> bool:
    """Whether the argument of w is certainly within 3*pi/4 of zero."""
    return bool(w.real + w.imag.abs_lower() > 0)


def _scaled_u(a: acb, p: acb, w: acb) -> Any:
    """Arb's enclosure of U over a ball is far too wide, so we take the midpoint and add a bound on the change."""
    if not (is_in_sector(w) and abs(a) < MAX_ORDER and abs(p) < MAX_ORDER):
        return math.nan
    least, middle = w.abs_lower(), w.mid()
    slope = abs(a * p) * remainder_factor(a, p, least, 1) / least
    if not slope.is_finite() or w.rad() * 2**12 > least:
        value, error = acb(1), slope
    else:
        bits = ctx.prec
        ctx.prec += 2 * int(float(least)) if least < ASYMPTOTIC_FROM * bits else 0  # Arb's series cancels these bits
        try:
            value, error = middle**a * middle.hypgeom_u(a, a + p + 1), slope * w.rad() / least
        finally:
            ctx.prec = bits
    blur = arb(0, error.upper())
    return value + acb(blur, 0 if w.imag.is_zero() and p.imag.is_zero() else blur) if error.is_finite() else math.nan


def _entire_sinc(u: acb) -> Any:
    """The derivative is the integral of -t*sin(t*u) from 0 to 1, whose bound is sharper than Arb's on a wide ball."""
    if u.rad() < 2**-20 or not abs(u) < 8:
        return u.sinc()
    blur = arb(0, (u.rad() * (u.abs_upper() / 3).min(arb(0.5)) * u.imag.abs_upper().cosh()).upper())
    return u.mid().sinc() + acb(blur, 0 if u.imag.is_zero() else blur)


# This is sin(u)/u, with no pole at 0. Like `scaled_u`, it serves only the bounds of quadrature.
ENTIRE_SINC = FunctionSpec("entire_sinc", ("",), ball=_entire_sinc, parity="even")
SCALED_U = FunctionSpec("scaled_u", ("", "", ""), ball=_scaled_u, max_bits=1_500, cuts=("w",), real_on=(0, None))
