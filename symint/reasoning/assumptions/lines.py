"""The real zeros of boundaries in one symbol, when the other symbols have values."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from flint import acb, arb

from symint.core.expression import Call, Expression, nodes
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.formulas import formula
from symint.core.expression.limits import GIVES_UP, TooLargeError
from symint.core.expression.sharing import lasting, shared
from symint.core.expression.signs import Signs
from symint.core.numerics.balls import Evaluator, Point, is_nonzero, midpoint, sign_of
from symint.core.numerics.points import Piece
from symint.core.numerics.precision import precision
from symint.core.numerics.roots import real_roots, scanned_zeros
from symint.reasoning.assumptions.boundaries import LEVEL, boundaries, univariate

MAX_TURNS = 24  # of one angle, in the period that all angles share
MAX_BREAKS = 400
FAR = 37  # common periods from zero, where one more of them is visited

_Ratios: TypeAlias = tuple[tuple[str, int, int], ...]


class Line(NamedTuple):
    """The zeros, in order and with 0 among them.

    A periodic boundary has endlessly many. The line has those within a common period of zero, of every zero that is
    not periodic, and of one far place.
    """

    breaks: list[arb]
    unlocated: frozenset[Expression]  # the boundaries that may have more
    is_closed: bool = False  # whether all beyond the outermost zeros repeats what is between them
    is_zero_a_break: bool = True  # else it is among them only to part the two sides

    def pieces(self) -> list[Piece]:
        """Positive ones first, and then by their distance from zero."""
        pieces = [Piece(*ends) for ends in pairwise([None, *map(midpoint, self.breaks), None])]
        pieces = pieces[1:-1] if self.is_closed else pieces
        positive = [piece for piece in pieces if piece.side > 0]
        return positive + pieces[: len(pieces) - len(positive)][::-1]

    def within(self, period: arb) -> "Line":
        """Returns one period around zero, up to the next zero on each side."""
        left = [index for index, place in enumerate(self.breaks) if 2 * place < -period]
        right = [index for index, place in enumerate(self.breaks) if 2 * place > period]
        if self.unlocated or not (left and right):
            return self
        return self._replace(breaks=self.breaks[left[-1] : right[0] + 1], is_closed=True)


def locate(
    edges: Sequence[Expression],
    name: str,
    others: Point,
    bits: int,
    angles: Sequence[Expression] = (),
    hints: Sequence[Expression] = (),
) -> Line:
    """The common period is that of the edges, and of those `angles` that are commensurable with theirs. The `hints`
    are further boundaries, whose zeros are given if they are few and easy to find."""
    return _locate(tuple(edges), name, _hashable(others), bits, tuple(angles), tuple(hints))


def _hashable(point: Point) -> _Ratios:
    """Whole numbers are far quicker to hash than fractions."""
    return tuple([(name, *value.as_integer_ratio()) for name, value in point.items()])


def _point(ratios: _Ratios) -> Point:
    return {name: Fraction(above, below) for name, above, below in ratios}


@shared
def _locate(
    edges: Sequence[Expression],
    name: str,
    ratios: _Ratios,
    bits: int,
    angles: Sequence[Expression],
    hints: Sequence[Expression],
) -> Line:
    """The forms of one answer mostly have the same boundaries, so a batch keeps each line."""
    others = _point(ratios)
    periodic = [edge for edge in edges if _angles(edge, name)]
    solver = _Solver(name, bits, [angle for edge in periodic for angle in _angles(edge, name)], angles)
    found, unlocated = [arb(0)], set()
    with precision(bits):
        for group in ([edge for edge in (*edges, *hints) if not _angles(edge, name)], periodic):
            solver.anchors = [midpoint(place) for place in _merged(found)]
            for edge in group:
                try:
                    found += solver.zeros(edge, others)
                except GIVES_UP:
                    unlocated.add(edge)
        unlocated.update(() if solver.is_complete else periodic)
        return Line(_merged(found), frozenset(unlocated), False, any(each.contains(0) for each in found[1:]))


def with_scanned(line: Line, expressions: Iterable[Expression], name: str, others: Point, bits: int) -> Line:
    """The same line, with such zeros of other expressions as a scan finds. Inner expressions should come first."""
    for expression in expressions:
        known = tuple(map(midpoint, line.breaks))
        with precision(bits):
            found = _scanned(expression, name, _hashable(others), known, bits)
            line = line._replace(breaks=_merged(line.breaks + found))
    return line


@shared
def _scanned(expression: Expression, name: str, ratios: _Ratios, known: Sequence[Fraction], bits: int) -> list[arb]:
    return scanned_zeros(expression, name, _point(ratios), known, bits)


def _merged(balls: list[arb]) -> list[arb]:
    """Returns the balls in order. Those that overlap count as one place, and the narrowest stands for it."""
    merged: list[arb] = []
    for ball in sorted(balls, key=arb.mid):
        if merged and ball.overlaps(merged[-1]):
            merged[-1] = min(merged[-1], ball, key=arb.rad)
        else:
            merged.append(ball)
    return merged


@lasting
def _angles(boundary: Expression, name: str) -> list[Expression]:
    cosines = (node for node in nodes(boundary) if isinstance(node, Call) and node.label in ("sin", "cos"))
    return [cosine.argument for cosine in cosines if name in cosine.symbols]


@shared
def _evaluator(*expressions: Expression) -> Evaluator:
    return Evaluator(*expressions)


class _Solver:
    """Solves a boundary for its kernel, then the kernel for its argument, and so on inwards."""

    def __init__(self, name: str, bits: int, angles: Sequence[Expression], other_angles: Sequence[Expression]) -> None:
        self._name, self._bits, self._angles, self._other_angles = name, bits, angles, other_angles
        self.anchors: Sequence[Fraction] = ()
        self.is_complete = True  # whether the zeros that were given cover a common period

    def zeros(self, boundary: Expression, point: Mapping[str, Fraction | arb]) -> list[arb]:
        generator, coefficients = univariate(boundary, self._name)
        roots = real_roots(_evaluator(*coefficients)(point, self._bits))
        if not isinstance(generator, Call):
            for root in roots:
                midpoint(root)  # which refuses one that is too large to sample beside
            return roots
        levels = [level for root in roots for level in self._arguments(generator, root, point)]
        inner = boundaries(generator.argument - LEVEL, Signs(), crossings=False) if levels else ()
        found = [
            zero
            for each in inner
            if self._name in each.symbols and LEVEL.label in each.symbols
            for level in levels
            for zero in self.zeros(each, {**point, LEVEL.label: level})
        ]
        if len(found) > MAX_BREAKS:
            raise TooLargeError
        return found

    def _arguments(self, kernel: Call, value: arb, point: Mapping[str, Fraction | arb]) -> list[arb]:
        """The real arguments at which the kernel has the value."""
        function = kernel.function
        limits = [(side, formula(text)) for side, text in zip((1, -1), function.bounds, strict=True) if text]
        if any(sign_of(value - _evaluator(limit)({}, self._bits)[0].real) == -side for side, limit in limits):
            return []
        if kernel.label == "cos":
            angle = arb(0) if value.contains(1) else arb.pi() if value.contains(-1) else value.acos()
            turns = dict.fromkeys(self._turns(kernel.argument, point))
            return [side * angle + 2 * turn * arb.pi() for turn in turns for side in (1, -1)]
        if not function.inverse:
            raise TooLargeError
        if value.is_zero() and not function.has_zeros:
            return []
        (argument,) = _evaluator(formula(function.inverse))({"u": value}, self._bits)
        if not argument.is_finite():
            raise TooLargeError
        return [argument.real] if argument.imag.contains(0) else []

    def _turns(self, angle: Expression, point: Mapping[str, Fraction | arb]) -> Iterator[int]:
        """The whole turns of an angle that lie within a common period of an anchor."""
        period = self._period(angle, point)
        for anchor in self.anchors:
            (value,) = _evaluator(angle)({**point, self._name: anchor}, self._bits)
            middle = round(midpoint(value.real / (2 * arb.pi()))) if value.is_finite() else 0
            yield from range(middle - period, middle + period + 1)
            if not anchor:
                yield from range(middle + FAR * period, middle + (FAR + 1) * period)

    def _period(self, angle: Expression, point: Mapping[str, Fraction | arb]) -> int:
        """Returns the common period, in turns of this angle."""
        place = {**point, self._name: Fraction(5303, 4096)}
        own, period = self._frequency(angle, place), 1
        for other in (*self._angles, *self._other_angles):
            if not is_nonzero(ratio := self._frequency(other, place) / own):
                continue
            fraction = midpoint(ratio.real).limit_denominator(2**16)
            if (ratio * fraction.denominator).contains(fraction.numerator):
                period = math.lcm(period, fraction.denominator)
            elif other in self._angles:
                self.is_complete = False
        self.is_complete &= period <= MAX_TURNS
        return period if period <= MAX_TURNS else 2

    def _frequency(self, angle: Expression, place: Mapping[str, Fraction | arb]) -> acb:
        return _evaluator(primitive_derivative(angle, self._name))(place, self._bits)[0]
