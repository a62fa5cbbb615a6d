"""Accounts for functions whose arguments are tiny or huge.

At u = x*exp(-200), sin(sinh(u)) and sinh(sin(u)) agree up to the seventh power of u. Such a difference is plain where u
is about 1, and shows elsewhere only at a precision that is a multiple of the digits in u.
"""

from collections.abc import Iterator
from fractions import Fraction

from symint.core.expression import Call, Expression, Power, nodes, terms_of
from symint.core.numerics.balls import Evaluator, Point, magnitude

ORDINARY = 12  # bits on either side of 1, within which an argument needs no sample of its own
STRIDE = 16  # bits by which the variable grows, to see how an argument grows with it
MAX_ROUNDS = 3
MAX_SHIFT = 12_000  # bits by which a place may lie from an ordinary one
BITS = 128


def inner_terms(*expressions: Expression) -> list[Expression]:
    """Returns the terms of the arguments of functions and roots."""
    arguments: list[Expression] = []
    for node in nodes(*expressions):
        if isinstance(node, Call) or (isinstance(node, Power) and not isinstance(node.exponent.label, int)):
            arguments += node.arguments
    return list(dict.fromkeys(term for argument in arguments for term in terms_of(argument)))


class Scales:
    def __init__(self, expression: Expression, variable: str) -> None:
        self._variable = variable
        self._terms = Evaluator(*(term for term in inner_terms(expression) if variable in term.symbols))

    def unit_places(self, point: Point) -> Iterator[Fraction]:
        """For each inner term that is far from 1 at the point, yields a value of the variable that brings it near.

        The term is taken to grow as a power of the variable. If it does not, no place may be found.
        """
        for index, size in enumerate(self._sizes(point, 0)):
            if abs(size) > ORDINARY and (shift := self._shift_to_unit(point, index, size)):
                yield point[self._variable] * Fraction(2) ** shift

    def _shift_to_unit(self, point: Point, index: int, size: int) -> int | None:
        shift = 0
        for _ in range(MAX_ROUNDS):
            if not (growth := self._sizes(point, shift + STRIDE)[index] - size):
                return None
            shift -= round(Fraction(size * STRIDE, growth))
            if abs(shift) > MAX_SHIFT:
                return None
            if abs(size := self._sizes(point, shift)[index]) <= ORDINARY // 3:
                return shift
        return None

    def _sizes(self, point: Point, shift: int) -> list[int]:
        """Returns the terms' binary logarithms, with the variable multiplied by 2**shift."""
        place = point[self._variable] * Fraction(2) ** shift
        return list(map(magnitude, self._terms({**point, self._variable: place}, BITS)))
