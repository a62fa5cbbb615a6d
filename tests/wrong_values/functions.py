"""The special functions of the quick pass, on arrays of long floats.

mpmath needs milliseconds for one value, so these come from Arb, and from mpmath only where Arb gives too few digits.
They can clear a claim, which mpmath evaluates, but only mpmath can refute one. A test compares the two libraries.
"""

import math

import mpmath
import numpy as np
from flint import acb, arb, ctx
from numpy.polynomial import legendre

from tests import oracle

LONG = np.longdouble
_BITS, _ACCURATE_BITS = (80, 240), 42
_LONGEST_SERIES = 2_500  # Arb has no asymptotic form of most hypergeometric series, and its calls cannot be stopped.
_LERCH_TERMS = 200
_NODES, _WEIGHTS = legendre.leggauss(96)


def _series(upper, lower, z, regularized=False):
    is_known = (len(upper), len(lower)) in ((0, 1), (1, 1), (2, 1))
    return z.hypgeom(upper, lower, regularized=regularized) if is_known or abs(z) < _LONGEST_SERIES else acb("nan")


def _struve(sign):
    return lambda v, z: (z / 2) ** (v + 1) * _series([1], [1.5, v + 1.5], sign * z * z / 4, regularized=True)


def _whittaker(confluent):
    return lambda k, m, z: (-z / 2).exp() * z ** (m + 0.5) * confluent(z, m - k + 0.5, 1 + 2 * m)


def _parabolic_cylinder(v, z):
    return 2 ** (-v / 2) * (-z * z / 4).exp() * (z / acb(2).sqrt()).hermite_h(v)


def _spherical_harmonic(degree, order, polar, azimuth):
    """Arb's function changes sign with the sine of the polar angle, and mpmath's does not."""
    return acb.spherical_y(int(float(degree.real)), int(float(order.real)), polar.cos().acos(), azimuth)


def _argument_last(method):
    return lambda *arguments: method(arguments[-1], *arguments[:-1])


_RENAMED = """
    besselj bessel_j, bessely bessel_y, besseli bessel_i, besselk bessel_k, airyai airy_ai, airybi airy_bi, erfc erfc,
    erfi erfi, fresnels fresnel_s, fresnelc fresnel_c, Ei ei, Si si, Ci ci, Shi shi, Chi chi, expint expint,
    uppergamma gamma_upper, lowergamma gamma_lower, elliptic_k elliptic_k, elliptic_e elliptic_e, polylog polylog,
    hyperu hypgeom_u, legendre legendre_p, assoc_legendre legendre_p, legenq legendre_q, gegenbauer gegenbauer_c,
    jacobi jacobi_p, hermite hermite_h, laguerre laguerre_l, assoc_laguerre laguerre_l, chebyshevt chebyshev_t,
    chebyshevu chebyshev_u, gamma gamma
"""
_IN_BALLS = {name: _argument_last(getattr(acb, method)) for name, method in map(str.split, _RENAMED.split(","))} | {
    "jn": lambda n, z: (acb.pi() / 2).sqrt() * z.bessel_j(n + 0.5) / z.sqrt(),
    "yn": lambda n, z: (acb.pi() / 2).sqrt() * z.bessel_y(n + 0.5) / z.sqrt(),
    "hankel1": lambda v, z: z.bessel_j(v) + 1j * z.bessel_y(v),
    "hankel2": lambda v, z: z.bessel_j(v) - 1j * z.bessel_y(v),
    "airyaiprime": lambda z: z.airy_ai(derivative=1),
    "airybiprime": lambda z: z.airy_bi(derivative=1),
    "struveh": _struve(-1),
    "struvel": _struve(1),
    "whitm": _whittaker(acb.hypgeom_1f1),
    "whitw": _whittaker(acb.hypgeom_u),
    "pcfd": _parabolic_cylinder,
    "pcfu": lambda a, z: _parabolic_cylinder(-a - 0.5, z),
    "factorial": lambda z: (z + 1).gamma(),
    "betainc": lambda a, b, low, high: high.beta_lower(a, b) - (low.beta_lower(a, b) if low != 0 else 0),
    "Ynm": _spherical_harmonic,
    "hyper": _series,
}


def _to_ball(number):
    """Converts exactly, since a long float's last bits hold its distance from a nearby singular place."""
    if isinstance(number, tuple):
        return [_to_ball(each) for each in number]
    if number.imag:
        return _to_ball(number.real) + 1j * _to_ball(number.imag)
    return acb(head := float(number.real)) + float(number.real - head)


def _to_long(ball):
    if 1e-300 < abs(rough := float(ball)) < 1e300:
        return rough
    mantissa, exponent = map(int, ball.mid().man_exp())
    return np.ldexp(LONG(float(mantissa)), max(-40_000, min(40_000, exponent)))


def _to_mpmath(ball):
    if isinstance(ball, list):
        return [_to_mpmath(each) for each in ball]
    real, imaginary = (mpmath.mpf(tuple(map(int, part.mid().man_exp()))) for part in (ball.real, ball.imag))
    return mpmath.mpc(real, imaginary) if imaginary else real


def _value(name, arguments):
    """Returns a ball that is accurate, or one that is not finite."""
    if not all(isinstance(each, list) or each.is_finite() for each in arguments):
        return acb("nan")
    for ctx.prec in _BITS:
        if (ball := _IN_BALLS[name](*arguments)).rel_accuracy_bits() > _ACCURATE_BITS:
            return ball
    with mpmath.workdps(20):
        try:
            number = mpmath.mpc(oracle.named(name)(*map(_to_mpmath, arguments)))
        except oracle.UNDEFINED:
            return acb("nan")
        return acb(*(arb(part) for part in (number.real, number.imag))) if mpmath.isfinite(number) else acb("nan")


def _on_arrays(name):
    def function(*arguments):
        shape = np.broadcast_shapes(*(np.shape(each) for each in arguments if not isinstance(each, tuple)))
        previous, ctx.prec = ctx.prec, _BITS[0]
        try:
            columns = [
                [_to_ball(each)] * math.prod(shape)
                if isinstance(each, tuple) or not np.ndim(each)
                else [_to_ball(number) for number in np.broadcast_to(each, shape).flat]
                for each in arguments
            ]
            balls = [_value(name, row) for row in zip(*columns, strict=True)]
        finally:
            ctx.prec = previous
        values = np.array([_to_long(each.real) if each.is_finite() else np.nan for each in balls], LONG)
        if not all(each.imag.contains(0) for each in balls):
            values = values + 1j * np.array([_to_long(each.imag) if each.is_finite() else 0 for each in balls], LONG)
        return values.reshape(shape)[()]

    return function


def _owens_t(height, slope):
    angle = np.arctan(slope)
    cosines = np.cos(np.multiply.outer(angle, (1 + _NODES) / 2))
    return np.exp(-((np.expand_dims(height, -1) / cosines) ** 2) / 2) @ _WEIGHTS * angle / (4 * np.pi)


def _lerchphi(z, s, a):
    """Sums the series well inside its circle, and has no value elsewhere."""
    terms = (a + np.arange(_LERCH_TERMS) + 0j) ** -s
    return np.where(abs(z) < 0.8, np.polyval(terms[::-1], z), np.nan)


SPECIAL = {name: _on_arrays(name) for name in _IN_BALLS} | {"owens_t": _owens_t, "lerchphi": _lerchphi}
