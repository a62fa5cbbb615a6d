"""Shows that a function vanishes at isolated points only, by the identity theorem.

If the arguments of its roots, logarithms and moduli are products of polynomials, then between their real zeros it is
analytic, but for poles and their like. There it is zero throughout or hardly anywhere, and one rigorous value tells
which. That holds for generic parameters too, provided that they are in no such argument.
"""

from fractions import Fraction
from itertools import pairwise
from typing import cast

from flint import acb, fmpq_poly

from symint.expression import Call, Expression, Number, Sum
from symint.expression.primitives import cuts, poles
from symint.expression.signs import Sign, Signs
from symint.numerics.balls import Evaluator, is_nonzero, precision
from symint.verification.breaks import as_polynomial, midpoint

BITS = 128
MAX_DEGREE = 12


def is_nonzero_on_each_piece(function: Expression, variable: str) -> bool:
    """False means only that this method does not show it."""
    product = fmpq_poly([0, 1])
    for edge in cuts(function):
        if edge.symbols and not _is_always_positive(edge):
            if edge.symbols != {variable} or (polynomial := as_polynomial(edge, variable, {})) is None:
                return False
            product *= polynomial
            if not 0 < product.degree() <= MAX_DEGREE:
                return False
    with precision(BITS):
        roots = [root for root, _ in cast(list[tuple[acb, int]], product.complex_roots())]
        zeros = sorted((root.real for root in roots if root.imag.is_zero()), key=midpoint)
        ends = [midpoint(zeros[0]) - 2, *map(midpoint, zeros), midpoint(zeros[-1]) + 2]
    # Each zero is known to a relative error far below this, so a piece's point lies inside it.
    if any((high - low) * 2**40 < 1 + abs(low) for low, high in pairwise(ends)):
        return False
    setting = {name: Fraction(5303 + 2222 * rank, 2**12) for rank, name in enumerate(sorted(function.symbols))}
    evaluate, places = Evaluator(function), (low + (high - low) * Fraction(379, 1024) for low, high in pairwise(ends))
    return all(is_nonzero(*evaluate(setting | {variable: place}, BITS)) for place in places)


def _is_always_positive(edge: Expression) -> bool:
    """And finite, so that whatever has it as an argument stays on one branch."""
    signs = Signs()
    if isinstance(edge, Call) and edge.label == "exp":
        return signs.is_real(edge.argument) and not poles(edge)
    has_constant = isinstance(edge, Sum) and isinstance(edge.arguments[-1], Number)
    return has_constant and signs.of(edge) is Sign.POSITIVE and not poles(edge)
