"""The digits of an iterated integral."""

from collections.abc import Sequence

from symint.core.expression import Expression
from symint.core.numerics.balls import Point
from symint.core.numerics.quadrature import Estimate
from symint.reasoning.calculus.integrals import Integral
from symint.verification.quadrature.enclosures import has_unknown_function
from symint.verification.quadrature.estimates import iterated_estimate


def enclose_iterated(
    inner: Integral, outer: Sequence[tuple[str, Expression, Expression]], setting: Point, bits: int
) -> Estimate | None:
    """Each outer integral is given by a parameter's name and its limits, innermost first."""
    if has_unknown_function(*inner, *(end for _, *ends in outer for end in ends)):
        return None
    return iterated_estimate(inner, outer, setting, bits)
