"""Chooses the points at which to compare. The choice is seeded, so a verdict never changes from run to run."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from itertools import chain, pairwise, zip_longest
from random import Random
from typing import NamedTuple

from symint.assumptions.relations import Relation
from symint.expression import Expression
from symint.expression.primitives import cuts, poles, to_primitives
from symint.numerics.balls import Evaluator, Point, sign_of
from symint.verification.breaks import BreakFinder

MAX_SETTINGS = 24
_SCALES = [Fraction(2) ** bits for bits in (-20, -9, -4, -2, -1, 0, 1, 2, 3, 5, 8, 13, 20)]


class Piece(NamedTuple):
    """An open interval between breaks, on one side of zero. A missing end is infinite."""

    low: Fraction | None
    high: Fraction | None

    def holds(self, place: Fraction) -> bool:
        return (self.low is None or self.low < place) and (self.high is None or place < self.high)


class Sampler:
    """Draws values that satisfy the assumptions, closely enough to breaks for a claim of the given fineness."""

    def __init__(self, assumptions: Sequence[Relation], fineness: int = 0) -> None:
        self._bounds = [
            (to_primitives(relation.expression), relation.side) for relation in assumptions if relation.side
        ]
        bounds = [bound for bound, _ in self._bounds]
        self._limits = [*poles(*bounds), *cuts(*bounds), *bounds] if bounds else []
        self.bits = 96 + 2 * fineness
        self._closeness = Fraction(1, 2 ** max(36, fineness + 8))
        self._breaks = BreakFinder(self.bits)
        self._random = Random(len(assumptions))

    def allows(self, point: Point) -> bool:
        """Whether the point meets each assumption whose symbols it gives."""
        for bound, side in self._bounds:
            if bound.symbols <= point.keys():
                (ball,) = Evaluator(bound)(point, self.bits)
                if not ball.imag.contains(0) or sign_of(ball.real) != side:
                    return False
        return True

    def pieces(self, name: str, watched: Iterable[Expression], others: Point) -> list[Piece]:
        """The allowed stretches of one symbol on which no watched expression breaks, positive ones first."""
        given = {name, *others}
        ready = [expression for expression in chain(watched, self._limits) if expression.symbols <= given]
        pieces = [Piece(*ends) for ends in pairwise([None, *self._breaks.find(ready, name, others), None])]
        pieces.sort(key=lambda piece: (piece.low is None or piece.low < 0, abs(_inner_end(piece))))
        return [piece for piece in pieces if not self._bounds or self.allows({**others, name: self.inside(piece)})]

    def inside(self, piece: Piece, spread: int = 1) -> Fraction:
        """A generic place in the piece, at a distance of up to about 2**spread from the end that is nearer to zero."""
        start = _inner_end(piece)
        reach = max(Fraction(2) ** self._random.randint(1 - spread, spread), abs(start) / 4)
        if piece.low is not None and piece.high is not None:
            reach = min(reach, piece.high - piece.low)
        return self._off(start, reach if start == piece.low else -reach)

    def across(self, piece: Piece) -> list[Fraction]:
        """Places all over a piece: a generic one first, then one for each magnitude, then one close to each end."""
        side = 1 if _inner_end(piece) == piece.low else -1
        scattered = [self._off(Fraction(0), side * scale) for scale in _SCALES]
        ends = [(end, inward) for end, inward in zip(piece, (1, -1), strict=True) if end is not None]
        close = [self._off(end, inward * (abs(end) or 1) * self._closeness) for end, inward in ends]
        return [self.inside(piece), *filter(piece.holds, scattered + close)]

    def _off(self, start: Fraction, reach: Fraction) -> Fraction:
        """Part of the way from `start` to `start + reach`, in few bits, so that most witnesses are floats."""
        place = start + reach * Fraction(self._random.randrange(2**18, 7 * 2**17), 2**20)
        step = Fraction(2) ** (reach.numerator.bit_length() - reach.denominator.bit_length() - 14)
        return (math.floor(place / step) | 1) * step

    def settings(self, names: Collection[str], watched: Sequence[Expression], spreads: Sequence[int]) -> list[Point]:
        """Values for the parameters: for each spread of magnitudes, one from each region that the watched
        expressions cut out, up to `MAX_SETTINGS`. Settings with positive values come first."""
        settings = [(spread, dict[str, Fraction]()) for spread in spreads]
        for name in sorted(names):
            settings = _varied(
                (spread, {**others, name: self.inside(piece, spread)})
                for spread, others in settings
                for piece in self.pieces(name, watched, others)
            )
        return [setting for _, setting in settings]


def _inner_end(piece: Piece) -> Fraction:
    return min((end for end in piece if end is not None), key=abs)


def _varied(settings: Iterable[tuple[int, dict[str, Fraction]]]) -> list[tuple[int, dict[str, Fraction]]]:
    """At most `MAX_SETTINGS`, drawn evenly from the patterns of signs."""
    patterns = defaultdict(list)
    for setting in settings:
        patterns[tuple(value > 0 for value in setting[1].values())].append(setting)
    groups = list(patterns.values())
    if sum(map(len, groups)) > MAX_SETTINGS:
        shuffler = Random(0)
        groups[1:] = shuffler.sample(groups[1:], len(groups) - 1)
        groups = [[first, *shuffler.sample(others, len(others))] for first, *others in groups]
    return [setting for layer in zip_longest(*groups) for setting in layer if setting][:MAX_SETTINGS]
