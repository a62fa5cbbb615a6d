"""The special functions."""

import math
from operator import methodcaller
from typing import Any

from flint import acb, arb, ctx, fmpz_poly

from symint.core.expression.functions.costs import (
    ANY_BITS,
    MAX_POLYLOG_ORDER,
    bessel_k_bits,
    bessel_y_bits,
    high_order_bits,
    polylog_bits,
)
from symint.core.expression.functions.gamma import MAX_FACTORS, with_order_first
from symint.core.expression.functions.spec import FunctionSpec

MAX_ORDER = 9  # of a polylogarithm
INTEGRAL_BITS = 8_000  # the highest precision at which Fresnel's and the exponential integrals are quick

_BESSEL_PARTIALS = {
    "j": "(Z(u - 1, v) - Z(u + 1, v))/2",
    "y": "(Z(u - 1, v) - Z(u + 1, v))/2",
    "i": "(Z(u - 1, v) + Z(u + 1, v))/2",
    "k": "-(Z(u - 1, v) + Z(u + 1, v))/2",
}
_BESSEL_BITS = {"j": high_order_bits, "y": bessel_y_bits, "i": high_order_bits, "k": bessel_k_bits}


def _polylogarithm_of(order: Any, _: Any) -> str | None:
    """Those of a whole order below 1 are rational, with Eulerian numbers above the line."""
    if not isinstance(order, int) or not -MAX_FACTORS < order <= MAX_ORDER:
        return None
    if order > 0:
        return "-log(1 - v)" if order == 1 else f"polylog{order}(v)"
    above = fmpz_poly([0, 1])
    for count in range(1, 1 - order):
        above = fmpz_poly([0, 1]) * (above.derivative() * fmpz_poly([1, -1]) + count * above)
    terms = (f"{each}*v**{power}" for power, each in enumerate(above.coeffs()) if each)
    return f"({' + '.join(terms)})/(1 - v)**{1 - order}"


def _polylogarithm(order: Any, z: Any) -> Any:
    """Arb takes seconds for a high order. In the unit disc, the sum of z**k/k**order then needs only a few terms."""
    if not order.real > MAX_POLYLOG_ORDER:
        return z.polylog(order)
    excess = order.real.lower() - 1
    count = math.floor(2 ** (ctx.prec / float(excess))) + 1
    tail = arb(0, (z.abs_upper() * arb(count) ** -excess).upper())  # by the integral test
    total = sum(math.prod([z] * index) / acb(index) ** order for index in range(1, count + 1))
    return total + acb(tail, 0 if z.imag.is_zero() and order.imag.is_zero() else tail)


# fmt: off
SPECIAL = (
    FunctionSpec("erf", ("2*exp(-u**2)/sqrt(pi)",), values={0: "0"}, parity="odd", ball="erf", bounds=("-1", "1"),
                 max_bits=ANY_BITS),
    FunctionSpec("erfi", ("2*exp(u**2)/sqrt(pi)",), values={0: "0"}, parity="odd", ball="erfi", max_bits=ANY_BITS),
    FunctionSpec("fresnels", ("sin(pi*u**2/2)",), values={0: "0"}, parity="odd", ball="fresnel_s",
                 max_bits=INTEGRAL_BITS),
    FunctionSpec("fresnelc", ("cos(pi*u**2/2)",), values={0: "0"}, parity="odd", ball="fresnel_c",
                 max_bits=INTEGRAL_BITS),
    FunctionSpec("Ei", ("exp(u)/u",), ball="ei", max_bits=INTEGRAL_BITS, poles=("u",), cuts=("u",),
                 aliases=("ExpIntegralEi",), is_word=False),
    FunctionSpec("li", ("1/log(u)",), "Ei(log(u))", at_zero="0", aliases=("LogIntegral",), is_word=False),
    FunctionSpec("Si", ("sin(u)/u",), values={0: "0"}, parity="odd", ball="si", max_bits=INTEGRAL_BITS,
                 aliases=("SinIntegral",), is_word=False),
    FunctionSpec("Ci", ("cos(u)/u",), ball="ci", max_bits=INTEGRAL_BITS, poles=("u",), cuts=("u",),
                 real_on=(0, None), aliases=("CosIntegral",), is_word=False),
    *(FunctionSpec(f"polylog{order}", ("-log(1 - u)/u" if order == 2 else f"polylog{order - 1}(u)/u",),
                   ball=methodcaller("polylog", order), max_bits=1_500, cuts=("u - 1",), real_on=(None, 1),
                   latex=rf"\operatorname{{Li}}_{{{order}}}", family=("polylog", order))
      for order in range(2, MAX_ORDER + 1)),
    *(FunctionSpec(f"bessel{kind}", ("", partial.replace("Z", f"bessel{kind}")),
                   ball=with_order_first(f"bessel_{kind}"), max_bits=1_500, bits_at=_BESSEL_BITS[kind],
                   poles=("v",) if kind in "yk" else (), cuts=("v",), real_on=(0, None))
      for kind, partial in _BESSEL_PARTIALS.items()),
    FunctionSpec("Shi", ("sinh(u)/u",), values={0: "0"}, parity="odd", ball="shi", max_bits=INTEGRAL_BITS,
                 aliases=("SinhIntegral",)),
    FunctionSpec("Chi", ("cosh(u)/u",), ball="chi", max_bits=INTEGRAL_BITS, poles=("u",), cuts=("u",),
                 real_on=(0, None), aliases=("CoshIntegral",)),
    FunctionSpec("polylogarithm", ("", "polylogarithm(u - 1, v)/v"), special_case=_polylogarithm_of,
                 ball=_polylogarithm, max_bits=600, bits_at=polylog_bits, cuts=("v - 1",), real_on=(None, 1),
                 shares_name="polylog"),
    FunctionSpec("LambertW", ("LambertW(u)/(u*(1 + LambertW(u)))",), values={0: "0"}, ball="lambertw",
                 max_bits=ANY_BITS, cuts=("u + exp(-1)",), real_on=(0, None), inverse="u*exp(u)",
                 aliases=("ProductLog",)),
    *(FunctionSpec(f"airy{kind}i{prime}", (f"u*airy{kind}i(u)" if prime else f"airy{kind}iprime(u)",),
                   ball=methodcaller(f"airy_{kind}i", len(prime) > 0), max_bits=3_000)
      for kind in "ab" for prime in ("", "prime")),
)
# fmt: on
