"""The digits of a single integral, with an error that is bounded."""

from collections.abc import Iterable

from symint.core.expression import Call, Expression, nodes
from symint.core.numerics.balls import Point
from symint.core.numerics.quadrature import Estimate
from symint.reasoning.calculus.integrals import Integral
from symint.verification.quadrature.estimates import estimate


def enclose(integrals: Iterable[Integral], setting: Point, bits: int) -> Estimate | None:
    """Returns the sum of the integrals, to `bits` bits of the integral of the modulus, or None."""
    given = list(integrals)
    return None if any(has_unknown_function(*each) for each in given) else estimate(given, setting, bits)


def has_unknown_function(*expressions: Expression) -> bool:
    return any(isinstance(node, Call) and node.function.is_unknown for node in nodes(*expressions))
