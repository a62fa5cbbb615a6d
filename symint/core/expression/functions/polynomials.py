"""The classical orthogonal polynomials. Any degree is allowed, and a small whole one is written out."""

import math
from collections.abc import Callable
from typing import Any

from flint import fmpq_poly, fmpz_poly

from symint.core.expression.functions.costs import high_order_bits
from symint.core.expression.functions.gamma import with_order_first
from symint.core.expression.functions.spec import FunctionSpec

MAX_DEGREE = 60


def _written_out(polynomial: Callable[[int], Any]) -> Callable[..., str | None]:
    def text(degree: Any, _: Any) -> str | None:
        if not (isinstance(degree, int) and 0 <= degree <= MAX_DEGREE):
            return None
        terms = (
            f"({each})" + f"*v**{power}" * (power > 0) for power, each in enumerate(polynomial(degree).coeffs()) if each
        )
        return " + ".join(terms)

    return text


def _hermite(degree: int) -> Any:
    current = fmpz_poly([1])
    for _ in range(degree):
        current = fmpz_poly([0, 2]) * current - current.derivative()
    return current


def _laguerre(degree: int) -> Any:
    whole = math.factorial(degree)
    return fmpq_poly([(-1) ** k * math.comb(degree, k) * whole // math.factorial(k) for k in range(degree + 1)], whole)


# fmt: off
POLYNOMIALS = (
    FunctionSpec("legendre", ("", "u*(v*legendre(u, v) - legendre(u - 1, v))/(v**2 - 1)"),
                 "hyper2f1(-u, u + 1, 1, (1 - v)/2)", special_case=_written_out(fmpq_poly.legendre_p),
                 aliases=("LegendreP",)),
    FunctionSpec("chebyshevt", ("", "u*chebyshevu(u - 1, v)"), "cos(u*acos(v))",
                 special_case=_written_out(fmpz_poly.chebyshev_t)),
    FunctionSpec("chebyshevu", ("", "((u + 1)*chebyshevt(u + 1, v) - v*chebyshevu(u, v))/(v**2 - 1)"),
                 "sin((u + 1)*acos(v))/sqrt(1 - v**2)", special_case=_written_out(fmpz_poly.chebyshev_u)),
    FunctionSpec("laguerre", ("", "u*(laguerre(u, v) - laguerre(u - 1, v))/v"), "hyper1f1(-u, 1, v)",
                 special_case=_written_out(_laguerre), aliases=("LaguerreL",)),
    FunctionSpec("hermite", ("", "2*u*hermite(u - 1, v)"), special_case=_written_out(_hermite),
                 ball=with_order_first("hermite_h"), max_bits=1_500, bits_at=high_order_bits, aliases=("HermiteH",)),
)
# fmt: on
