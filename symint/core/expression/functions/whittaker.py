"""Tricomi's function U, Whittaker's functions, and those of the parabolic cylinder (DLMF chapters 12 and 13)."""

from typing import Any

from symint.core.expression.functions.costs import tricomi_bits
from symint.core.expression.functions.polynomials import MAX_DEGREE_WITH_PARAMETERS
from symint.core.expression.functions.spec import FunctionSpec


def _tricomi_polynomial(a: Any, b: Any, _: Any) -> str | None:
    """Returns U as a finite sum if a or a - b + 1 is a whole number that is not positive, and else None."""
    if isinstance(a, int) and -MAX_DEGREE_WITH_PARAMETERS <= a <= 0:
        return "(-1)**u*factorial(-u)*assoc_laguerre(-u, v - 1, w)"
    if None not in (a, b) and (a - b).denominator == 1 and -MAX_DEGREE_WITH_PARAMETERS <= a - b + 1 <= 0:
        return "w**(1 - v)*hyperu(u - v + 1, 2 - v, w)"
    return None


def _parabolic_polynomial(order: Any, _: Any) -> str | None:
    return _BY_HERMITE if isinstance(order, int) and 0 <= order <= MAX_DEGREE_WITH_PARAMETERS else None


_WHITTAKER = "exp(-w/2)*w**(v + 1/2)*{}(v - u + 1/2, 2*v + 1, w)"
_BY_HERMITE = "2**(-u/2)*exp(-v**2/4)*hermite(u, v/sqrt(2))"
_BY_KUMMER = (
    "2**(u/2)*sqrt(pi)*exp(-v**2/4)*(hyper1f1(-u/2, 1/2, v**2/2)/gamma((1 - u)/2)"
    " - sqrt(2)*v*hyper1f1((1 - u)/2, 3/2, v**2/2)/gamma(-u/2))"
)

# fmt: off
WHITTAKER = (
    FunctionSpec("hyperu", ("", "", "-u*hyperu(u + 1, v + 1, w)"), special_case=_tricomi_polynomial,
                 ball=lambda a, b, z: z.hypgeom_u(a, b), max_bits=1_000, bits_at=tricomi_bits,
                 cuts=("w",), real_on=(0, None), aliases=("HypergeometricU", "KummerU")),
    FunctionSpec("whitm", ("", "", "((w/2 - u)*whitm(u, v, w) + (u + v + 1/2)*whitm(u + 1, v, w))/w"),
                 _WHITTAKER.format("hyper1f1"), in_sympy=_WHITTAKER.format("hyper1f1"), aliases=("WhittakerM",)),
    FunctionSpec("whitw", ("", "", "((w/2 - u)*whitw(u, v, w) - whitw(u + 1, v, w))/w"),
                 _WHITTAKER.format("hyperu"), in_sympy=_WHITTAKER.format("hyperu"), aliases=("WhittakerW",)),
    FunctionSpec("pcfd", ("", "v*pcfd(u, v)/2 - pcfd(u + 1, v)"), _BY_HERMITE, in_sympy=_BY_KUMMER,
                 special_case=_parabolic_polynomial, aliases=("ParabolicCylinderD", "CylinderD")),
    FunctionSpec("pcfu", ("", "v*pcfu(u, v)/2 - pcfu(u - 1, v)"), "pcfd(-u - 1/2, v)", in_sympy="pcfd(-u - 1/2, v)",
                 aliases=("CylinderU",)),
)
# fmt: on
