"""Writes conjugates and complex moduli out, so that algebra can prove an answer that takes real and imaginary parts.

Every identity here holds on principal branches wherever its left side is defined, and its cuts have the given signs.
The verifier's proofs rest on that: add no rule that is only usually true.
"""

from collections.abc import Callable
from fractions import Fraction

from symint.core.expression import (
    IMAGINARY_UNIT,
    MINUS_ONE,
    PI,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    Symbol,
    call,
    fold,
    nodes,
    number,
    rebuild,
)
from symint.core.expression.signs import Signs

_ENTIRE = ("exp", "sin", "cos")  # their series have real coefficients
_WITH_BRANCH_POINTS = ("asin", "acosh", "atanh")


def has_conjugate(expression: Expression) -> bool:
    return any(isinstance(node, Call) and node.label == "conjugate" for node in nodes(expression))


class Conjugator:
    """`side_of` returns the sign of a real expression at the points in question, or 0 if that is not known."""

    def __init__(self, signs: Signs, side_of: Callable[[Expression], int]) -> None:
        self._signs, self._side_of = signs, side_of
        self._conjugates: dict[Expression, Expression] = {}

    def written_out(self, expression: Expression) -> Expression:
        """Returns an equal expression, in which only roots and functions of unknown phase stand under a conjugate."""
        return fold(expression, self._written_out)

    def _written_out(self, node: Expression, arguments: list[Expression]) -> Expression:
        match node := rebuild(node, arguments):
            case Call("conjugate", inner):
                return self._conjugate(inner)
            case Call("log", Call("Abs", inner)):
                return call("log", inner * self._conjugate(inner)) / 2
        return node

    def _conjugate(self, expression: Expression) -> Expression:
        return fold(expression, self._visit, self._conjugates)

    def _visit(self, node: Expression, conjugates: list[Expression]) -> Expression:
        """Returns the conjugate of a node, given those of its arguments. A real node is returned as it is."""
        if node is IMAGINARY_UNIT:
            return -node
        if isinstance(node, Number | Symbol) or self._signs.is_real(node) or node.label == "Abs":
            return node
        if isinstance(node, Sum | Product) or node.label in _ENTIRE:
            return rebuild(node, conjugates)
        is_of_reals = tuple(conjugates) == node.arguments
        match node:
            case Power(_, Number(int())):
                return rebuild(node, conjugates)
            case Power(base, exponent) if is_of_reals and (side := self._side_of(base)):
                return node if side > 0 else node * _turn(exponent)
            case Call("conjugate", inner):
                return inner
            case Call("log", inner):
                return call("log", inner * conjugates[0]) - node  # their sum is twice the logarithm of the modulus
            case Call() if is_of_reals and self._stays_real(node):
                return node
        return call("conjugate", node)

    def _stays_real(self, node: Call) -> bool:
        """Whether a function of real arguments is real, perhaps because it is taken between its branch points."""
        if node.function.real_on is None:
            return True
        if node.label not in _WITH_BRANCH_POINTS:
            return False  # the conjugate of a special function obeys its equations, and so serves as a kernel
        ends = zip(node.function.real_on, (1, -1), strict=True)
        return all(end is None or self._side_of(node.argument - number(end)) == side for end, side in ends)


def _turn(exponent: Expression) -> Expression:
    """Returns the factor that conjugates this power of a negative number."""
    if isinstance(exponent.label, Fraction):
        share = -2 * exponent.label % 2
        return MINUS_ONE if share == 1 else MINUS_ONE ** number(share)
    return call("exp", -2 * PI * IMAGINARY_UNIT * exponent)
