"""The classical orthogonal polynomials. Any degree is allowed, and a small whole one is written out."""

import math
from collections.abc import Callable
from typing import Any

from flint import fmpq_poly, fmpz_poly

from symint.core.expression.functions.costs import high_order_bits, series_bits
from symint.core.expression.functions.gamma import with_order_first
from symint.core.expression.functions.spec import FunctionSpec

MAX_DEGREE, MAX_DEGREE_WITH_PARAMETERS = 60, 20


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


def _terminating(term: Callable[[int, int], str]) -> Callable[..., str | None]:
    """Returns what writes out a polynomial with parameters, from the text of its term k for the degree n."""

    def text(degree: Any, *_: Any) -> str | None:
        if not (isinstance(degree, int) and 0 <= degree <= MAX_DEGREE_WITH_PARAMETERS):
            return None
        return " + ".join(filter(None, (term(degree, k) for k in range(degree + 1))))

    return text


def _rising(start: str, count: int) -> str:
    return "*".join(["1", *(f"({start} + {step})" for step in range(count))])


def _raised(base: str, exponent: int) -> str:
    return f"({base})**{exponent}" if exponent else "1"


def _laguerre_term(n: int, k: int) -> str:
    return f"{_rising(f'v + {k + 1}', n - k)}*{_raised('-w', k)}/{math.factorial(k) * math.factorial(n - k)}"


def _gegenbauer_term(n: int, k: int) -> str:
    if 2 * k > n:
        return ""
    below = (-1) ** k * math.factorial(k) * math.factorial(n - 2 * k)
    return f"{_rising('v', n - k)}*{_raised('2*w', n - 2 * k)}/({below})"


def _jacobi_term(n: int, k: int) -> str:
    factors = f"{_rising(f'v + w + {n + 1}', k)}*{_rising(f'v + {k + 1}', n - k)}"
    return f"{factors}*{_raised('(p - 1)/2', k)}/{math.factorial(k) * math.factorial(n - k)}"


def _associated_legendre(degree: Any, order: Any, _: Any) -> str | None:
    """It has the sign of Condon and Shortley, as in SymPy and the DLMF."""
    if order == 0:
        return "legendre(u, w)"
    if not (isinstance(degree, int) and isinstance(order, int) and abs(order) <= degree <= MAX_DEGREE):
        return "0" if isinstance(degree, int) and isinstance(order, int) and 0 <= degree < order else None
    polynomial, size = fmpq_poly.legendre_p(degree), abs(order)
    for _ in range(size):
        polynomial = polynomial.derivative()
    scale = (-1) ** size if order > 0 else f"{math.factorial(degree - size)}/{math.factorial(degree + size)}"
    terms = (f"({each})*{_raised('w', power)}" for power, each in enumerate(polynomial.coeffs()) if each)
    return f"({scale})*(1 - w**2)**({size}/2)*({' + '.join(terms)})"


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
    FunctionSpec("assoc_laguerre", ("", "", "-assoc_laguerre(u - 1, v + 1, w)"),
                 "gamma(u + v + 1)*hyper1f1(-u, v + 1, w)/(gamma(u + 1)*gamma(v + 1))",
                 special_case=_terminating(_laguerre_term), latex=r"\operatorname{LaguerreL}"),
    FunctionSpec("gegenbauer", ("", "", "2*v*gegenbauer(u - 1, v + 1, w)"),
                 "gamma(u + 2*v)*hyper2f1(-u, u + 2*v, v + 1/2, (1 - w)/2)/(gamma(u + 1)*gamma(2*v))",
                 special_case=_terminating(_gegenbauer_term)),
    FunctionSpec("jacobi", ("", "", "", "(u + v + w + 1)*jacobi(u - 1, v + 1, w + 1, p)/2"),
                 "gamma(u + v + 1)*hyper2f1(-u, u + v + w + 1, v + 1, (1 - p)/2)/(gamma(u + 1)*gamma(v + 1))",
                 special_case=_terminating(_jacobi_term)),
    FunctionSpec("assoc_legendre",
                 ("", "", "((u + v)*assoc_legendre(u - 1, v, w) - u*w*assoc_legendre(u, v, w))/(1 - w**2)"),
                 special_case=_associated_legendre, ball=lambda degree, order, z: z.legendre_p(degree, order),
                 max_bits=1_000, bits_at=series_bits, cuts=("w - 1", "w + 1"), real_on=(-1, 1),
                 latex=r"\operatorname{LegendreP}"),
)
# fmt: on
