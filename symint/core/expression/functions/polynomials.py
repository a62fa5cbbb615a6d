"""The classical orthogonal polynomials. Any degree is allowed, and a small whole one is written out."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import acb, fmpq_poly, fmpz_poly

from symint.core.expression.functions.costs import high_order_bits, series_bits
from symint.core.expression.functions.gamma import with_order_first
from symint.core.expression.functions.hypergeometric import gauss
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


def _ferrers(degree: int, order: int, cosine: str, sine_power: str) -> str:
    """Returns Ferrers' function, with the sign of Condon and Shortley, as in SymPy and the DLMF."""
    polynomial, size = fmpq_poly.legendre_p(degree), abs(order)
    for _ in range(size):
        polynomial = polynomial.derivative()
    scale = (-1) ** size if order >= 0 else f"{math.factorial(degree - size)}/{math.factorial(degree + size)}"
    terms = (f"({each})*{_raised(cosine, power)}" for power, each in enumerate(polynomial.coeffs()) if each)
    return f"({scale})*{sine_power if size else 1}*({' + '.join(terms)})"


def _associated_legendre(degree: Any, order: Any, _: Any) -> str | None:
    if order == 0:
        return "legendre(u, w)"
    if not (isinstance(degree, int) and isinstance(order, int)):
        return None
    if degree < 0:
        return "assoc_legendre(-u - 1, v, w)"
    if abs(order) <= degree <= MAX_DEGREE:
        return _ferrers(degree, order, "w", f"(1 - w**2)**({abs(order)}/2)")
    return "0" if degree < order else None


def _spherical_harmonic(degree: Any, order: Any, *_: Any) -> str | None:
    if not (isinstance(degree, int) and isinstance(order, int) and 0 <= degree <= MAX_DEGREE):
        return None
    if abs(order) > degree:
        return "0"
    return f"{_HARMONIC}*{_ferrers(degree, order, 'cos(w)', f'Abs(sin(w))**{abs(order)}')}"


def _is_pole(value: Any) -> bool:
    """Whether the gamma function has a pole at this number."""
    return value is not None and value.denominator == 1 and value <= 0


def _is_negative_whole(value: Any) -> bool:
    return isinstance(value, int) and value < 0


def _exceptional_laguerre(degree: Any, order: Any, _: Any) -> str | None:
    """Returns the formula for a negative whole order, at which the first terms of Laguerre's series vanish."""
    if _is_negative_whole(order) and -order <= MAX_DEGREE:
        return f"(-w)**-v*assoc_laguerre(u + v, -v, w)/({_rising('u + v + 1', -order)})"
    return "0" if _is_negative_whole(degree) else None


def _exceptional_gegenbauer(degree: Any, order: Any, _: Any) -> str | None:
    """Returns the formula for the orders 0, -1/2, -3/2..., at which the usual definition has no value."""
    if order == 0:
        return "Eq(u, 0)"
    if order is not None and _is_pole(order + Fraction(1, 2)):
        front = "gamma(1 - v)*gamma(u + 2*v)*(4*w**2 - 4)**(1/2 - v)"
        return f"{front}*gegenbauer(u + 2*v - 1, 1 - v, w)/(gamma(v)*gamma(u + 1))"
    return "0" if _is_negative_whole(degree) else None


def _exceptional_jacobi(degree: Any, first: Any, *_: Any) -> str | None:
    """Returns the formula for a negative whole first parameter, at which the first terms of the series vanish."""
    if _is_negative_whole(first) and -first <= MAX_DEGREE:
        ratio = f"{_rising('u + v + w + 1', -first)}/({_rising('u + v + 1', -first)})"
        return f"{ratio}*((p - 1)/2)**-v*jacobi(u + v, -v, w, p)"
    return "0" if _is_negative_whole(degree) else None


def _on_the_axis(method: str) -> Callable[[Any, Any, Any], Any]:
    """Returns Arb's method, less the balls that straddle a cut. On those it falls back on a slow quadrature."""

    def evaluate(degree: Any, order: Any, z: Any) -> Any:
        is_clear = abs(z.real) < 1 or not z.imag.contains(0) or (z.imag.is_zero() and abs(z.real) > 1)
        return getattr(z, method)(degree, order) if is_clear or z.is_exact() else math.nan

    return evaluate


def _second_kind(degree: Any, order: Any, z: Any) -> Any:
    """Near 1 and -1, Arb has no value for a whole order and an inexact degree. The formula in SymPy's terms has one."""
    if (value := acb(_on_the_axis("legendre_q")(degree, order, z))).is_finite() or not abs(z) < 1:
        return value
    plus, minus = (degree + order) / 2, (degree - order) / 2
    odd = (
        z * plus.cos_pi() * (plus + 1).gamma() * (minus + 0.5).rgamma() * gauss(0.5 - plus, minus + 1, acb(1.5), z * z)
    )
    even = plus.sin_pi() * (plus + 0.5).gamma() * (minus + 1).rgamma() * gauss(-plus, minus + 0.5, acb(0.5), z * z)
    return 2**order * acb.pi().sqrt() * (1 - z * z) ** (-order / 2) * (odd - even / 2)


HERMITE_BY_KUMMER = (
    "2**u*sqrt(pi)*(hyper1f1(-u/2, 1/2, v**2)/gamma((1 - u)/2) - 2*v*hyper1f1((1 - u)/2, 3/2, v**2)/gamma(-u/2))"
)
_HARMONIC = "sqrt((2*u + 1)*factorial(u - v)/(4*pi*factorial(u + v)))*exp(I*v*p)"
_LEGENDRE_SLOPE = "((u - v + 1)*{0}(u + 1, v, w) - (u + 1)*w*{0}(u, v, w))/(w**2 - 1)"
_SECOND_KIND = (  # DLMF 14.3.12
    "2**v*sqrt(pi)*(1 - w**2)**(-v/2)*("
    "w*cos(pi*(u + v)/2)*gamma((u + v)/2 + 1)*hyper2f1((1 - u - v)/2, (u - v)/2 + 1, 3/2, w**2)/gamma((u - v + 1)/2)"
    " - sin(pi*(u + v)/2)*gamma((u + v + 1)/2)*hyper2f1(-(u + v)/2, (u - v + 1)/2, 1/2, w**2)/(2*gamma((u - v)/2 + 1)))"
)
_FERRERS: Any = {"max_bits": 1_000, "bits_at": series_bits, "cuts": ("w - 1", "w + 1"), "real_on": (-1, 1)}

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
                 special_case=_terminating(_laguerre_term), definition_at=_exceptional_laguerre,
                 latex=r"\operatorname{LaguerreL}"),
    FunctionSpec("gegenbauer", ("", "", "2*v*gegenbauer(u - 1, v + 1, w)"),
                 "gamma(u + 2*v)*hyper2f1(-u, u + 2*v, v + 1/2, (1 - w)/2)/(gamma(u + 1)*gamma(2*v))",
                 special_case=_terminating(_gegenbauer_term), definition_at=_exceptional_gegenbauer),
    FunctionSpec("jacobi", ("", "", "", "(u + v + w + 1)*jacobi(u - 1, v + 1, w + 1, p)/2"),
                 "gamma(u + v + 1)*hyper2f1(-u, u + v + w + 1, v + 1, (1 - p)/2)/(gamma(u + 1)*gamma(v + 1))",
                 special_case=_terminating(_jacobi_term), definition_at=_exceptional_jacobi),
    FunctionSpec("assoc_legendre", ("", "", _LEGENDRE_SLOPE.format("assoc_legendre")),
                 special_case=_associated_legendre, ball=_on_the_axis("legendre_p"), latex=r"\operatorname{LegendreP}",
                 **_FERRERS),
    FunctionSpec("legenq", ("", "", _LEGENDRE_SLOPE.format("legenq")), in_sympy=_SECOND_KIND,
                 ball=_second_kind, poles=("w - 1", "w + 1", "1/gamma(u + v + 1)"), **_FERRERS),
    FunctionSpec("Ynm", ("", "", f"{_HARMONIC}*((u - v + 1)*assoc_legendre(u + 1, v, cos(w))"
                                 " - (u + 1)*cos(w)*assoc_legendre(u, v, cos(w)))/sin(w)", "I*v*Ynm(u, v, w, p)"),
                 f"{_HARMONIC}*assoc_legendre(u, v, cos(w))", special_case=_spherical_harmonic,
                 aliases=("SphericalHarmonicY", "spherharm")),
)
# fmt: on
