"""Finds the places at which a curve does something, from its formula. Evenly spaced samples could step over them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symint.core.expression import Call, Expression, nodes
from symint.core.expression.primitives import cuts, poles
from symint.presenting.plots.curves import Curve, climb, turns

MAX_PARTS = 10  # of a formula, whose zeros and turning points are sought
MAX_TURNS = 10  # a part that has more oscillates, and marks no place in particular
PHASES_PER_STRETCH = 8
DEFAULT_REACH = 5.0

# How far the argument of each function must move before the function has shown its shape.
_SWINGS = {"exp": 2.0, "sin": 6.0, "cos": 6.0, "floor": 5.0}


class Span(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, places: Iterable[float]) -> "Span":
        ordered = sorted(places)
        return cls(ordered[0], ordered[-1])

    @property
    def width(self) -> float:
        return self.high - self.low

    def holds(self, place: float) -> bool:
        return self.low <= place <= self.high

    def widened(self, margin: float) -> "Span":
        return Span(self.low - margin, self.high + margin)

    def within(self, other: "Span") -> "Span":
        """Returns the common part. Its width is 0 if there is none."""
        return Span(*(min(max(end, other.low), other.high) for end in self))

    def evenly(self, count: int) -> list[float]:
        return [*(self.low + self.width * index / (count - 1) for index in range(count - 1)), self.high]


def rays(centre: float, nearest: float, farthest: float, per_decade: int) -> list[float]:
    """Returns the centre, and places on both sides of it whose distances grow by a constant factor."""
    count = math.ceil(per_decade * math.log10(farthest / nearest)) if farthest > nearest else 0
    distances = (nearest * 10 ** ((index + 0.37) / per_decade) for index in range(count))  # none is a round number
    return [centre, *(centre + side * distance for distance in distances for side in (-1, 1))]


def find_landmarks(curve: Curve, span: Span) -> list[float]:
    """Returns the zeros and turning points of the curve, its denominators, its radicands and its arguments."""
    places = {*rays(0.0, 1e-12, 1e12, 3), *filter(math.isfinite, span)}
    places |= set(span.evenly(61) if math.isfinite(span.width) else Span(-10, 10).evenly(41))
    grid = sorted(filter(span.holds, places))
    parts = [*curve.facts.compared, *poles(curve.expression), *cuts(curve.expression)]
    parts += [each for node in _calls(curve) for each in node.arguments]
    parts = [each for each in dict.fromkeys(parts) if curve.variable in each.symbols][:MAX_PARTS]
    return sorted({place for each in (*map(curve.part, parts), curve) for place in _features(each, grid)})


def _calls(curve: Curve) -> list[Expression]:
    return [node for node in nodes(curve.expression) if isinstance(node, Call) and curve.variable in node.symbols]


def _features(curve: Curve, grid: Sequence[float]) -> list[float]:
    found = list(turns(list(map(curve, grid)), relative=1e-5))
    if len(found) > MAX_TURNS:
        return []
    extremes = [climb(curve, grid, index, sign, flat=1e-12) for index, sign in found]
    # Two zeros between neighbours of the grid have a turning point between them.
    nonzero = [place for place in sorted({*grid, *extremes}) if curve(place) != 0]
    brackets = [(left, right) for left, right in pairwise(nonzero) if _sign(curve(left)) * _sign(curve(right)) < 0]
    return [*extremes, *(_zero_between(curve, *each) for each in brackets[: MAX_TURNS + 1])]


def _sign(value: float | None) -> int:
    return 0 if not value else 1 if value > 0 else -1


def _zero_between(curve: Curve, left: float, right: float) -> float:
    for _ in range(56):
        middle = 0.0 if left < 0 < right else (left + right) / 2
        if not curve(middle):
            break
        left, right = (middle, right) if _sign(curve(middle)) == _sign(curve(left)) else (left, middle)
    return middle


def natural_reach(curve: Curve, core: Span) -> float:
    """Returns how far beyond the core one must look to see the curve's waves, or its exponential growth."""
    reaches = []
    for node in [each for each in _calls(curve) if each.label in _SWINGS][:MAX_PARTS]:
        argument = curve.part(node.arguments[0])
        for end, side in zip(core, (-1, 1), strict=True):
            if (start := argument(end)) is not None:
                distances = (10 ** (index / 8) for index in range(-72, 72))
                moves = ((each, argument(end + side * each)) for each in distances)
                far = (each for each, value in moves if value is not None and abs(value - start) >= _SWINGS[node.label])
                reaches.append(next(far, math.inf))
    default = core.width if core.width > 1e-6 else DEFAULT_REACH
    return max(min(reaches), core.width / 4) if any(map(math.isfinite, reaches)) else default


def quarter_phases(curve: Curve, edges: Sequence[float]) -> Iterator[float]:
    """Yields, between each two edges, a few successive places at which a sine or cosine in the curve is 0, 1 or -1."""
    angles = dict.fromkeys(node.arguments[0] for node in _calls(curve) if node.label in ("sin", "cos"))
    for angle in map(curve.part, list(angles)[:3]):
        for left, right in pairwise(edges):
            first, last = angle(left), angle(right)
            if first is None or last is None or first == last:
                continue
            start = math.ceil(min(first, last) / (math.pi / 2))
            shares = (((start + step) * math.pi / 2 - first) / (last - first) for step in range(PHASES_PER_STRETCH))
            yield from (left + share * (right - left) for share in shares if 0 < share < 1)
