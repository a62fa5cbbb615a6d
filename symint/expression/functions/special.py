"""The special functions."""

from operator import methodcaller

from symint.expression.functions.gamma import of_small_order
from symint.expression.functions.spec import FunctionSpec

MAX_ORDER = 9  # of a polylogarithm

_BESSEL_PARTIALS = {
    "j": "(Z(u - 1, v) - Z(u + 1, v))/2",
    "y": "(Z(u - 1, v) - Z(u + 1, v))/2",
    "i": "(Z(u - 1, v) + Z(u + 1, v))/2",
    "k": "-(Z(u - 1, v) + Z(u + 1, v))/2",
}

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
    FunctionSpec("elliptic_k", ("(elliptic_e(u)/(1 - u) - elliptic_k(u))/(2*u)",), values={0: "pi/2"},
                 ball="elliptic_k", poles=("u - 1",), cuts=("u - 1",), real_on=(None, 1), aliases=("EllipticK",)),
    FunctionSpec("elliptic_e", ("(elliptic_e(u) - elliptic_k(u))/(2*u)",), values={0: "pi/2", 1: "1"},
                 ball="elliptic_e", cuts=("u - 1",), real_on=(None, 1), aliases=("EllipticE",)),
)
# fmt: on
