"""Removes from an answer a factor I that stands for a quotient of the integrand's own roots.

Taking sqrt(c - c*x**2)/sqrt(1 - 1/x**2) apart leaves I*sqrt(c) times some signs. That factor is constant on intervals,
so it is also the integrand divided by the derivative of the rest, and in that quotient all but the roots cancels.
"""

from itertools import product

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import ALGEBRAIC, calls, degree, radicals, varies
from symint.core.expression import (
    IMAGINARY_UNIT,
    ZERO,
    Expression,
    add,
    factors_of,
    multiply,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import distribute, expand, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.values import exponential_of_inverse


def with_own_roots(answer: Expression, integrand: Expression) -> tuple[Expression, Expression] | None:
    """Returns that quotient and the rest of the answer, or None if the answer has no such factor."""
    terms = terms_of(expand(answer, "x", powers=False))
    common = [each for each in factors_of(terms[0]) if all(each in factors_of(term) for term in terms)]
    if IMAGINARY_UNIT not in common:
        return None
    lost = multiply(*filter(_is_lost_factor, common))
    if IMAGINARY_UNIT in nodes(rest := distribute(add(*(term / lost for term in terms)))) or calls(rest, "sign"):
        return None
    inverses = {node: exponential_of_inverse(node.argument) for node in calls(integrand, "exp")}
    algebraic = replaced(integrand, {node: image for node, image in inverses.items() if image})
    quotient = together(algebraic / derivative(rest, "x"))
    if degree(quotient) > ALGEBRAIC and varies(quotient):
        return None
    return replaced(quotient, _given_radicands(quotient, algebraic)), rest


def _given_radicands(quotient: Expression, integrand: Expression) -> dict[Expression, Expression]:
    """Returns the integrand's own spelling of each radicand that has been brought over a common denominator."""
    pairs = product(radicals(quotient), radicals(integrand))
    return {changed: given for changed, given in pairs if together(changed - given) is ZERO}


def _is_lost_factor(factor: Expression) -> bool:
    is_root = not varies(factor) and not isinstance(split_exponent(factor)[1], int)
    return factor is IMAGINARY_UNIT or factor.label == "sign" or is_root
