"""The gamma and zeta functions, and those that are defined by them."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import acb, arb, ctx

from symint.core.expression.functions.costs import ANY_BITS, needs_a_height, polygamma_bits, upper_gamma_bits, zeta_bits
from symint.core.expression.functions.spec import FunctionSpec

MAX_EXPANDED = 400  # the factorial of this is within the limit on digits
MAX_FACTORS = 60


def _gamma_of(value: Any) -> str | None:
    if not (isinstance(value, int | Fraction) and value.denominator <= 2 and abs(value.numerator) <= MAX_EXPANDED):
        return None
    if isinstance(value, int):
        return str(math.factorial(value - 1)) if value > 0 else "1/0"
    count = abs(math.floor(value))
    ratio = Fraction(math.factorial(2 * count), 4**count * math.factorial(count))
    return f"({ratio if value > 0 else (-1) ** count / ratio})*sqrt(pi)"


def _binomial_of(above: Any, below: Any) -> str | None:
    """A polynomial, which also holds where the gamma functions have poles."""
    if isinstance(above, int) and isinstance(below, int) and 0 <= above < below:
        return "0"
    if not isinstance(below, int) or below > MAX_FACTORS:
        return None
    return "*".join(["1", *(f"(u - {step})/{step + 1}" for step in range(below))]) if below >= 0 else "0"


def _is_whole(ball: Any) -> bool:
    return bool(ball.is_exact() and ball.contains_integer())


def _polygamma(order: Any, argument: Any) -> Any:
    """Only a whole order that is not negative has a value, since libraries differ on the others."""
    return argument.polygamma(order) if _is_whole(order) and order.real >= 0 else math.nan


def with_order_first(method: str) -> Callable[[Any, Any], Any]:
    """Returns the method of python-flint, which takes the order last, as a function that takes it first."""

    def evaluate(order: Any, argument: Any) -> Any:
        if method == "bessel_i" and argument.real < 0 and _is_whole(order):
            return order.cos_pi() * evaluate(order, -argument)
        if not needs_a_height(order, argument):
            return getattr(argument, method)(order)
        return getattr(acb(argument.real, arb(0, (1, -2 * ctx.prec))), method)(order).real

    return evaluate


# fmt: off
GAMMA = (
    FunctionSpec("gamma", ("gamma(u)*polygamma(0, u)",), special_case=_gamma_of, ball="gamma", has_zeros=False,
                 max_bits=ANY_BITS, poles=("1/gamma(u)",), latex=r"\Gamma"),
    FunctionSpec("factorial", ("gamma(u + 1)*polygamma(0, u + 1)",), "gamma(u + 1)",
                 special_case=lambda value: _gamma_of(value + 1) if isinstance(value, int | Fraction) else None),
    FunctionSpec("binomial", ("binomial(u, v)*(polygamma(0, u + 1) - polygamma(0, u - v + 1))",
                              "binomial(u, v)*(polygamma(0, u - v + 1) - polygamma(0, v + 1))"),
                 "gamma(u + 1)/(gamma(v + 1)*gamma(u - v + 1))", special_case=_binomial_of, latex=r"\binom{%s}{%s}"),
    FunctionSpec("polygamma", ("", "polygamma(u + 1, v)"), ball=_polygamma, max_bits=3_000, bits_at=polygamma_bits,
                 poles=("1/gamma(v)",)),
    FunctionSpec("loggamma", ("polygamma(0, u)",), ball="lgamma", max_bits=ANY_BITS, poles=("1/gamma(u)",),
                 cuts=("u", "1/gamma(u)"), real_on=(0, None)),
    FunctionSpec("beta", ("beta(u, v)*(polygamma(0, u) - polygamma(0, u + v))",
                          "beta(u, v)*(polygamma(0, v) - polygamma(0, u + v))"), "gamma(u)*gamma(v)/gamma(u + v)"),
    FunctionSpec("uppergamma", ("", "-v**(u - 1)*exp(-v)"), ball=with_order_first("gamma_upper"), max_bits=3_000,
                 bits_at=upper_gamma_bits, cuts=("v",), real_on=(0, None)),
    FunctionSpec("lowergamma", ("", "v**(u - 1)*exp(-v)"), "gamma(u) - uppergamma(u, v)"),
    FunctionSpec("expint", ("", "-expint(u - 1, v)"), "v**(u - 1)*uppergamma(1 - u, v)", aliases=("ExpIntegralE",)),
    FunctionSpec("zeta", ("",), ball="zeta", max_bits=1_500, bits_at=zeta_bits, poles=("u - 1",), latex=r"\zeta"),
    FunctionSpec("hurwitz_zeta", ("", "-u*hurwitz_zeta(u + 1, v)"), ball="zeta", max_bits=1_500, bits_at=zeta_bits,
                 poles=("u - 1", "1/gamma(v)"), cuts=("v", "1/gamma(v)"), real_on=(0, None), latex=r"\zeta",
                 shares_name="zeta", aliases=("HurwitzZeta",)),
)
# fmt: on
