"""Shows that an integrand compares only real numbers. `Max(x, I)` and `Heaviside(sqrt(x))` for x < 0 have no meaning.

Their definitions in `Abs` and `sign` have values there, so algebra and quadrature would agree on a senseless result.
`sign` and `floor` themselves are defined for complex numbers, as in SymPy.
"""

from collections.abc import Sequence
from contextlib import suppress

from symint.core.expression import ONE, ZERO, Call, Expression, Product, call, fold, nodes
from symint.core.expression.piecewise import branches
from symint.core.expression.primitives import to_primitives
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.pieces import pieces_of

# Each function is listed with the number of its first arguments that must be real.
_ORDERED = dict.fromkeys(["Lt", "Le", "Gt", "Ge", "atan2", "SingularityFunction"], 2) | dict.fromkeys(
    ["Heaviside", "Max", "Min"]
)


def compares_only_reals(integral: Integral, case: Case) -> bool:
    """Whether each compared number is shown to be real wherever it counts. The case records the conditions for that."""
    if not (sides := doubtful_sides(integral.integrand, case.assumptions)):
        return True
    is_real = False
    with case.attempt() as findings, suppress(*FAILS):
        pieces = (piece for side in sides for piece in pieces_of(integral.of(side), case))
        is_real = all(piece.interior(case).shows_real(piece.integrand) for piece in pieces)
    case.adopt(findings)
    return is_real


def doubtful_sides(integrand: Expression, known: Assumptions) -> list[Expression]:
    """Returns the compared numbers that are not plainly real. Each is made 0 where its branch is not chosen."""

    def visit(node: Expression, inner: list[list[Expression]]) -> list[Expression]:
        if any(inner) and (isinstance(node, Product) or node.label in ("Piecewise", "And", "Or")):
            return [_where_needed(side, node, index, inner) for index, sides in enumerate(inner) for side in sides]
        own = node.arguments[: _ORDERED[node.label]] if _is_ordered(node) else ()
        doubtful = (side for side in own if not _is_real(to_primitives(side), known))
        return list(dict.fromkeys([*(side for sides in inner for side in sides), *doubtful]))

    return fold(integrand, visit) if any(map(_is_ordered, nodes(integrand))) else []


def _is_real(primitive: Expression, known: Assumptions) -> bool:
    return known.signs.is_real(primitive) or known.bounds(primitive) is not None


def _is_ordered(node: Expression) -> bool:
    return isinstance(node, Call) and node.label in _ORDERED


def _where_needed(side: Expression, node: Expression, index: int, inner: Sequence[Sequence[Expression]]) -> Expression:
    """Returns a side from one of the node's arguments, made 0 where the other arguments settle the node."""
    plain = [each for each, sides in zip(node.arguments, inner, strict=True) if not sides]
    if node.label == "Piecewise":
        settling = [condition for _, condition in branches(node.arguments)[: index // 2]]
        settling += [] if index % 2 or node.arguments[index + 1] is ONE else [call("Not", node.arguments[index + 1])]
    elif isinstance(node, Product):
        settling = [
            call("Lt", each.arguments[0], ZERO) for each in plain if each.label == "Heaviside" and each.arguments
        ]
    else:
        settling = plain if node.label == "Or" else [call("Not", each) for each in plain]
    return call("Piecewise", *(part for each in settling for part in (ZERO, each)), side, ONE) if settling else side
