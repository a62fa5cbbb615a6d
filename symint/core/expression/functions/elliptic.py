"""Legendre's elliptic integrals. The last argument is the parameter m, the square of the modulus."""

import math
from typing import Any

from flint import acb, arb

from symint.core.expression.functions.costs import ANY_BITS, elliptic_bits
from symint.core.expression.functions.spec import FunctionSpec


def _first_kind(sine: Any, m: Any) -> Any:
    """By Carlson's symmetric integrals (DLMF 19.25), which stay decidable where the sine is real and beyond 1."""
    return sine * type(m).elliptic_rf(1 - sine**2, 1 - m * sine**2, 1)


def _second_kind(sine: Any, m: Any) -> Any:
    return _first_kind(sine, m) - m * sine**3 * type(m).elliptic_rd(1 - sine**2, 1 - m * sine**2, 1) / 3


def _complete_second_kind(m: Any) -> Any:
    """Arb has no value on a wide ball. Left of 1, the derivative is at most half of K at the real part."""
    if (value := m.elliptic_e()).is_finite() or not m.real < 1:
        return value
    blur = arb(0, (m.rad() * abs(acb(m.real.upper()).elliptic_k()) / 2).upper())
    return m.mid().elliptic_e() + acb(blur, 0 if m.imag.is_zero() else blur)


def _third_kind(n: Any, sine: Any, m: Any) -> Any:
    """Elsewhere Arb falls back on a quadrature that may not finish."""
    sides = [1 - each * sine**2 for each in (1, m, n)]
    if not all(each.real > 0 for each in sides):
        return math.nan
    return _first_kind(sine, m) + n * sine**3 * type(m).elliptic_rj(*sides[:2], 1, sides[2]) / 3


def _third_kind_of_an_angle(n: Any, angle: Any, m: Any) -> Any:
    is_quick = angle.imag.is_zero() and n.real < 1 and m.real < 1
    return type(m).elliptic_pi_inc(n, angle, m) if is_quick else math.nan


def _at_no_angle(*arguments: Any) -> str | None:
    """The amplitude is the last argument but one, and each integral starts where it is 0."""
    return "0" if arguments[-2] == 0 else None


_BELOW_ONE: Any = {"cuts": ("u - 1",), "real_on": (None, 1), "max_bits": ANY_BITS}
_ANY_ANGLE: Any = {"real_on": (0, 0), "max_bits": 1_500, "bits_at": elliptic_bits, "special_case": _at_no_angle}

# fmt: off
ELLIPTIC = (
    FunctionSpec("elliptic_k", ("(elliptic_e(u)/(1 - u) - elliptic_k(u))/(2*u)",), values={0: "pi/2"},
                 ball="elliptic_k", poles=("u - 1",), aliases=("EllipticK",), **_BELOW_ONE),
    FunctionSpec("elliptic_e", ("(elliptic_e(u) - elliptic_k(u))/(2*u)",), values={0: "pi/2", 1: "1"},
                 ball=_complete_second_kind, aliases=("EllipticE",), **_BELOW_ONE),

    # With a parameter of 1, the first and the third kind are infinite for every angle beyond a right one.
    FunctionSpec("elliptic_f", ("1/sqrt(1 - v*sin(u)**2)", ""), ball="elliptic_f", cuts=("1 - v*sin(u)**2", "v - 1"),
                 of_arcsine=(0, "jacobi_f"), aliases=("EllipticF",), **_ANY_ANGLE),
    FunctionSpec("legendre_e", ("sqrt(1 - v*sin(u)**2)", ""), ball="elliptic_e_inc", cuts=("1 - v*sin(u)**2",),
                 of_arcsine=(0, "jacobi_e"), shares_name="elliptic_e", **_ANY_ANGLE),
    FunctionSpec("elliptic_pi", ("", "1/((1 - u*sin(v)**2)*sqrt(1 - w*sin(v)**2))", ""), ball=_third_kind_of_an_angle,
                 poles=("1 - u*sin(v)**2",), cuts=("1 - u*sin(v)**2", "1 - w*sin(v)**2", "u - 1", "w - 1"),
                 of_arcsine=(1, "jacobi_pi"), aliases=("EllipticPi",), **_ANY_ANGLE),

    # The same three by the sine of the angle, as Jacobi wrote them. No answer shows these.
    FunctionSpec("jacobi_f", ("1/(sqrt(1 - u**2)*sqrt(1 - v*u**2))", ""), ball=_first_kind,
                 cuts=("1 - u**2", "1 - v*u**2"), **_ANY_ANGLE),
    FunctionSpec("jacobi_e", ("sqrt(1 - v*u**2)/sqrt(1 - u**2)", ""), ball=_second_kind,
                 cuts=("1 - u**2", "1 - v*u**2"), **_ANY_ANGLE),
    FunctionSpec("jacobi_pi", ("", "1/((1 - u*v**2)*sqrt(1 - v**2)*sqrt(1 - w*v**2))", ""), ball=_third_kind,
                 poles=("1 - u*v**2",), cuts=("1 - v**2", "1 - u*v**2", "1 - w*v**2"), **_ANY_ANGLE),
)
# fmt: on
