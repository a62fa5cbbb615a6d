"""The table of functions. To add one, write its `FunctionSpec` in the module of its kind."""

import math

from symint.core.expression.functions.confluent import ENTIRE_SINC, SCALED_U
from symint.core.expression.functions.cylinder import CYLINDER
from symint.core.expression.functions.distributions import DISTRIBUTIONS, LERCH
from symint.core.expression.functions.elementary import ELEMENTARY, PARTS, QUOTIENTS, WRAPPERS
from symint.core.expression.functions.elliptic import ELLIPTIC
from symint.core.expression.functions.gamma import GAMMA
from symint.core.expression.functions.hypergeometric import HYPERGEOMETRIC, hyper_name
from symint.core.expression.functions.polynomials import POLYNOMIALS
from symint.core.expression.functions.spec import ARGUMENTS, FunctionSpec
from symint.core.expression.functions.special import MAX_ORDER, SPECIAL
from symint.core.expression.functions.steps import CONDITIONS, CONNECTIVES, FLOOR, IMPULSE_NAMES, IMPULSES, PIECEWISE
from symint.core.expression.functions.unknown import Unknown, unknown_spec
from symint.core.expression.functions.whittaker import WHITTAKER

__all__ = [
    "ARGUMENTS",
    "BINDERS",
    "CONDITION_NAMES",
    "CONNECTIVES",
    "ELEMENTARY_NAMES",
    "FUNCTIONS",
    "IMPULSE_NAMES",
    "MAX_ORDER",
    "PIECEWISE_NAMES",
    "QUOTIENTS",
    "SHORTHANDS",
    "FunctionSpec",
    "hyper_name",
    "spec_of",
]

BINDERS = ("Sum", "Integral")  # `expression.binders` describes them
FUNCTIONS = {
    function.name: function
    for function in (
        *ELEMENTARY,
        FLOOR,
        *SPECIAL,
        *CYLINDER,
        *GAMMA,
        *PIECEWISE,
        *IMPULSES,
        *ELLIPTIC,
        *HYPERGEOMETRIC,
        *POLYNOMIALS,
        *WHITTAKER,
        *DISTRIBUTIONS,
    )
}
_CONDITIONS = {condition.name: condition for condition in CONDITIONS}
_UNLISTED = {
    **_CONDITIONS,
    **{each.name: each for each in (*PARTS, *WRAPPERS)},
    SCALED_U.name: SCALED_U,
    ENTIRE_SINC.name: ENTIRE_SINC,
    LERCH.name: LERCH,
}  # input cannot call these by name
_UNLISTED |= {name: FunctionSpec(name, ("",) * 4, ball=lambda *_: math.nan, real_on=(0, 0)) for name in BINDERS}
CONDITION_NAMES = frozenset(_CONDITIONS)
PIECEWISE_NAMES = frozenset(function.name for function in PIECEWISE) | CONDITION_NAMES
ELEMENTARY_NAMES = frozenset(function.name for function in (*ELEMENTARY, *PARTS, FLOOR)) | PIECEWISE_NAMES

# Spellings that the parser writes out at once, by name and number of arguments (`u`, then `v`).
SHORTHANDS = {
    ("sqrt", 1): "u**(1/2)",
    ("cbrt", 1): "u**(1/3)",  # in prefix text and formulas; the parser makes it the real root
    ("root", 2): "u**(1/v)",
    ("log", 2): "log(u)/log(v)",
    ("log2", 1): "log(u)/log(2)",
    ("log10", 1): "log(u)/log(10)",
    ("Rational", 2): "u/v",
    ("CubeRoot", 1): "real_root(u, 3)",
    ("pow", 2): "u**v",
    ("power", 2): "u**v",
    ("square", 1): "u**2",
    ("exp2", 1): "2**u",
    ("expm1", 1): "exp(u) - 1",
    ("log1p", 1): "log(1 + u)",
    ("erfc", 1): "1 - erf(u)",
    ("Heaviside", 2): "Piecewise(0, Lt(u, 0), v, Eq(u, 0), 1, 1)",
    ("digamma", 1): "polygamma(0, u)",
    ("UnitStep", 1): "Heaviside(u, 1)",
    ("zeta", 2): "hurwitz_zeta(u, v)",
    ("DiracDelta", 2): "delta_derivative(u, v)",
    ("elliptic_e", 2): "legendre_e(u, v)",
    ("elliptic_pi", 2): "elliptic_pi(u, pi/2, v)",
    ("gamma", 2): "uppergamma(u, v)",
    ("real_root", 2): "sign(u)*Abs(u)**(1/v)",  # of an odd degree; the parser makes any other a plain root
    ("frac", 1): "u - floor(u)",
    ("Mod", 2): "u - v*floor(u/v)",
    ("re", 1): "(u + conjugate(u))/2",
    ("im", 1): "(u - conjugate(u))/(2*I)",
}


def spec_of(name: str) -> FunctionSpec:
    if function := FUNCTIONS.get(name):
        return function
    return unknown_spec(unknown) if (unknown := Unknown.of(name)) else _UNLISTED[name]
