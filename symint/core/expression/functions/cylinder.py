"""The relatives of Bessel's functions: the spherical ones, and those of Hankel, Struve, Anger and Weber."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import acb

from symint.core.expression.functions.costs import wave_series_bits
from symint.core.expression.functions.spec import FunctionSpec

MAX_WRITTEN_OUT = 12  # the order of a spherical function


def _spherical(kind: str) -> Callable[..., str | None]:
    """Returns what writes out one of a whole order, in sines and cosines (DLMF 10.49.2 and 10.49.4)."""

    def text(order: Any, argument: Any) -> str | None:
        if not isinstance(order, int):
            return None
        if order < 0:
            return f"({(-1) ** -(order + (kind == 'y'))})*{'y' if kind == 'j' else 'j'}n(-u - 1, v)"
        if argument == 0 and kind == "j":
            return str(int(order == 0))
        if order > MAX_WRITTEN_OUT:
            return None
        waves = ("sin(v)", "cos(v)", "-sin(v)", "-cos(v)")
        weights = (math.comb(order + k, k) * math.perm(order, k) // 2**k for k in range(order + 1))
        terms = (f"{each}*{waves[(k - order - (kind == 'y')) % 4]}/v**{k + 1}" for k, each in enumerate(weights))
        return " + ".join(terms)

    return text


def _struve(kind: str) -> FunctionSpec:
    series = f"hyper1f2(1, 3/2, u + 3/2, {'-' * (kind == 'h')}v**2/4)"
    definition = f"2*(v/2)**(u + 1)*{series}/(sqrt(pi)*gamma(u + 3/2))"

    def special_case(order: Any, argument: Any) -> str | None:
        """Returns the Bessel function that Struve's equals at the orders -1/2, -3/2... (DLMF 11.4.3 and 11.4.4)."""
        if isinstance(order, Fraction) and order.denominator == 2 and order < 0:
            return "besseli(-u, v)" if kind == "l" else "(-1)**(u + 1/2)*besselj(-u, v)"
        return "0" if argument == 0 and order is not None and order > -1 else None

    slope = f"struve{kind}(u - 1, v) - u*struve{kind}(u, v)/v"
    return FunctionSpec(f"struve{kind}", ("", slope), definition, in_sympy=definition, special_case=special_case)


def _even_and_odd(order: acb, z: acb) -> tuple[acb, acb]:
    """Returns the series S1 and S2 of DLMF 11.10.10 and 11.10.11, which are entire in both arguments."""
    even, odd = (
        (-z * z / 4).hypgeom([1], [(start - order) / 2, (start + order) / 2], regularized=True) for start in (2, 3)
    )
    return even, z * odd / 2


def _anger(order: acb, z: acb) -> acb:
    even, odd = _even_and_odd(order, z)
    return (order / 2).cos_pi() * even + (order / 2).sin_pi() * odd


def _weber(order: acb, z: acb) -> acb:
    even, odd = _even_and_odd(order, z)
    return (order / 2).sin_pi() * even - (order / 2).cos_pi() * odd


_EVEN = "hyper1f2(1, 1 - u/2, 1 + u/2, -v**2/4)/(pi*u)"
_ODD = "v*hyper1f2(1, (3 - u)/2, (3 + u)/2, -v**2/4)/(pi*(1 - u**2))"
# At a whole order, one of the two series has a pole.
_ANGER = f"Piecewise(besselj(u, v), Eq(sin(pi*u), 0), sin(pi*u)*({_EVEN} + {_ODD}), 1)"
_WEBER = (
    f"Piecewise(-2*{_ODD}, Eq(sin(pi*u/2), 0), 2*{_EVEN}, Eq(cos(pi*u/2), 0),"
    f" (1 - cos(pi*u))*{_EVEN} - (1 + cos(pi*u))*{_ODD}, 1)"
)


def _weber_of_a_whole_order(order: Any, _: Any) -> str | None:
    """Returns Weber's function of a whole order, for which one of its two series drops out."""
    return (f"2*{_EVEN}" if order % 2 else f"-2*{_ODD}") if isinstance(order, int) else None


def _weber_by_struve(order: Any, _: Any) -> str | None:
    """Returns Weber's function of a small whole order as a polynomial less Struve's function (DLMF 11.10.22)."""
    if not (isinstance(order, int) and abs(order) <= MAX_WRITTEN_OUT):
        return None
    if order < 0:
        return "(-1)**u*webere(-u, v)"
    terms = (f"gamma({k} + 1/2)*(v/2)**{order - 2 * k - 1}/(pi*gamma(u + 1/2 - {k}))" for k in range((order + 1) // 2))
    return " + ".join(["-struveh(u, v)", *terms]).replace("*(v/2)**0", "")


# fmt: off
CYLINDER = (
    *(FunctionSpec(f"{kind}n", ("", f"{kind}n(u - 1, v) - (u + 1)*{kind}n(u, v)/v"),
                   f"sqrt(pi/2)*bessel{kind}(u + 1/2, v)/sqrt(v)", special_case=_spherical(kind))
      for kind in "jy"),
    *(FunctionSpec(f"hankel{kind}", ("", f"(hankel{kind}(u - 1, v) - hankel{kind}(u + 1, v))/2"),
                   f"besselj(u, v) {sign} I*bessely(u, v)")
      for kind, sign in ("1+", "2-")),
    *map(_struve, "hl"),
    FunctionSpec("angerj", ("", "(angerj(u - 1, v) - angerj(u + 1, v))/2"), in_sympy=_ANGER,
                 special_case=lambda order, _: "besselj(u, v)" if isinstance(order, int) else None,
                 ball=_anger, max_bits=1_000, bits_at=wave_series_bits),
    FunctionSpec("webere", ("", "(webere(u - 1, v) - webere(u + 1, v))/2"), definition_at=_weber_of_a_whole_order,
                 in_sympy=_WEBER,
                 special_case=_weber_by_struve, ball=_weber, max_bits=1_000, bits_at=wave_series_bits),
)
# fmt: on
