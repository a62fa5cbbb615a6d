"""The fundamental theorem of calculus, applied between the breaks of an antiderivative."""

from collections.abc import Sequence

from symint.core.algebra.shapes import varies
from symint.core.expression import INFINITIES, Expression, Root, RootSum, add, nodes
from symint.core.expression.primitives import poles, to_primitives
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.convergence import DivergesError
from symint.reasoning.calculus.integrals import Integral, is_approximate, order
from symint.reasoning.calculus.limits import is_continuous_at
from symint.reasoning.calculus.moves import Move, taken_at
from symint.reasoning.calculus.pieces import pieces_of


def continuous_parts(antiderivative: Integral, case: Case) -> list[Integral]:
    """Returns the stretches on which it is analytic. Raises `UndecidedError` unless each break has a closed form."""
    if any(isinstance(node, RootSum) for node in nodes(antiderivative.integrand)):
        raise UndecidedError
    parts = pieces_of(antiderivative, case)
    if any(is_approximate(end) for part in parts for end in part.ends):
        raise UndecidedError
    return parts


def rise_over(piece: Integral, antiderivative: Expression, parts: Sequence[Integral], case: Case) -> Move:
    """Returns the sum of the antiderivative's rises over its continuous parts, with the limits that were taken.

    Raises `DivergesError` if it has no finite limit at an end of the piece.
    """
    own = poles(to_primitives(piece.integrand))
    for pole in poles(to_primitives(antiderivative)):
        if not varies(pole) and pole not in own:
            case.exclude(pole)
    taken = []
    for part in parts:
        for end, side in zip(part.ends, (1, -1), strict=True):
            may_turn = end not in INFINITIES and part.low.symbols | part.high.symbols
            if may_turn and not is_continuous_at(part.integrand, end, case):
                order(part.high, part.low, case)  # the side from which the limit is taken depends on this
            taken.append(found := taken_at(part.integrand, end, side, case))
            if found.limit.kind != "finite":
                raise DivergesError(end) if end in piece.ends else UndecidedError
    value = simplify(add(*(-each.side * each.limit.value for each in taken)), case)
    if any(isinstance(node, Root) for node in nodes(value)):
        raise UndecidedError
    return Move("fundamental theorem", value, antiderivative=antiderivative, limits=tuple(taken))
