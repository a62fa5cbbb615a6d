"""The special functions."""

from operator import methodcaller
from typing import Any

from flint import fmpz_poly

from symint.core.expression.functions.gamma import MAX_FACTORS, of_small_order
from symint.core.expression.functions.spec import FunctionSpec

MAX_ORDER = 9  # of a polylogarithm

_BESSEL_PARTIALS = {
    "j": "(Z(u - 1, v) - Z(u + 1, v))/2",
    "y": "(Z(u - 1, v) - Z(u + 1, v))/2",
    "i": "(Z(u - 1, v) + Z(u + 1, v))/2",
    "k": "-(Z(u - 1, v) + Z(u + 1, v))/2",
}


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


# fmt: off
SPECIAL = (
    FunctionSpec("erf", ("2*exp(-u**2)/sqrt(pi)",), values={0: "0"}, parity="odd", ball="erf", bounds=("-1", "1")),
    FunctionSpec("erfi", ("2*exp(u**2)/sqrt(pi)",), values={0: "0"}, parity="odd", ball="erfi"),
    FunctionSpec("fresnels", ("sin(pi*u**2/2)",), values={0: "0"}, parity="odd", ball="fresnel_s"),
    FunctionSpec("fresnelc", ("cos(pi*u**2/2)",), values={0: "0"}, parity="odd", ball="fresnel_c"),
    FunctionSpec("Ei", ("exp(u)/u",), ball="ei", poles=("u",), cuts=("u",), aliases=("ExpIntegralEi",), is_word=False),
    FunctionSpec("li", ("1/log(u)",), "Ei(log(u))", at_zero="0", aliases=("LogIntegral",), is_word=False),
    FunctionSpec("Si", ("sin(u)/u",), values={0: "0"}, parity="odd", ball="si", aliases=("SinIntegral",),
                 is_word=False),
    FunctionSpec("Ci", ("cos(u)/u",), ball="ci", poles=("u",), cuts=("u",), real_on=(0, None),
                 aliases=("CosIntegral",), is_word=False),
    *(FunctionSpec(f"polylog{order}", ("-log(1 - u)/u" if order == 2 else f"polylog{order - 1}(u)/u",),
                   ball=methodcaller("polylog", order), max_bits=1_500, cuts=("u - 1",), real_on=(None, 1),
                   latex=rf"\operatorname{{Li}}_{{{order}}}", family=("polylog", order))
      for order in range(2, MAX_ORDER + 1)),
    *(FunctionSpec(f"bessel{kind}", ("", partial.replace("Z", f"bessel{kind}")), ball=of_small_order(f"bessel_{kind}"),
                   max_bits=1_500, poles=("v",) if kind in "yk" else (), cuts=("v",), real_on=(0, None))
      for kind, partial in _BESSEL_PARTIALS.items()),
    FunctionSpec("Shi", ("sinh(u)/u",), values={0: "0"}, parity="odd", ball="shi", aliases=("SinhIntegral",)),
    FunctionSpec("Chi", ("cosh(u)/u",), ball="chi", poles=("u",), cuts=("u",), real_on=(0, None),
                 aliases=("CoshIntegral",)),
    FunctionSpec("polylogarithm", ("", "polylogarithm(u - 1, v)/v"), special_case=_polylogarithm_of,
                 ball=of_small_order("polylog"), max_bits=600, cuts=("v - 1",), real_on=(None, 1),
                 shares_name="polylog"),
    FunctionSpec("LambertW", ("LambertW(u)/(u*(1 + LambertW(u)))",), values={0: "0"}, ball="lambertw",
                 cuts=("u + exp(-1)",), real_on=(0, None), inverse="u*exp(u)", aliases=("ProductLog",)),
    *(FunctionSpec(f"airy{kind}i{prime}", (f"u*airy{kind}i(u)" if prime else f"airy{kind}iprime(u)",),
                   ball=methodcaller(f"airy_{kind}i", len(prime) > 0), max_bits=3_000)
      for kind in "ab" for prime in ("", "prime")),
)
# fmt: on
