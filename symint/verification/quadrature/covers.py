"""Bounds the inner integrals of a multiple integral for a whole range of the outer variable at once.

The inner ranges are covered by cells. A cell is bounded by ball arithmetic, or by an expansion if it touches a singular
or infinite end. The bounds are crude, but they are all that Arb's integrator needs to bound its error.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple, TypeAlias

from flint import acb, arb, ctx

from symint.core.expression import Expression
from symint.core.numerics.balls import UNDEFINED
from symint.core.numerics.curves import Curve
from symint.core.numerics.effort import EXPANSION_COST, Effort
from symint.core.numerics.ends import End, Interval, integral_over, region_beyond
from symint.core.numerics.tails.coefficients import UnboundedError
from symint.core.numerics.tails.expander import Expander

MAX_SPLITS = 40  # of cells, for one bound
MAX_REACH = 24  # the depth beyond which the zone of an infinite end is not split
LOOSENESS = 2**16  # a cell is split if its bound is this many times what a sample suggests
LENGTH = 2  # of the expansions


class Stretch(NamedTuple):
    """A finite part of a variable's range."""

    start: arb
    stop: arb


class Zone(NamedTuple):
    """The part of a variable's range between an end and the cut at a depth."""

    end: End
    depth: int


Side: TypeAlias = Stretch | Zone | Interval


class _Cell(NamedTuple):
    sides: dict[str, Side]
    splits: int
    integral: acb

    @property
    def bound(self) -> arb:
        return self.integral.abs_upper() if self.integral.is_finite() else arb.pos_inf()


class Cover:
    """Encloses the integral over `ranges`. With `moving`, a finite result proves that it is holomorphic in those."""

    def __init__(
        self, integrand: Expression, ranges: Sequence[tuple[str, Interval]], moving: frozenset[str], effort: Effort
    ) -> None:
        self._ranges, self._moving, self._effort = dict(ranges), moving, effort
        self._innermost = ranges[0][0]
        self._curve = Curve(integrand, {}, self._innermost, moving)

    def integral(self, balls: Mapping[str, acb], zones: Mapping[str, Zone]) -> acb:
        """The other variables lie in `balls`, or are integrated over their `zones`."""
        choices = [
            [interval] if interval.low.is_finite and interval.high.is_finite else list(_split(interval))
            for interval in self._ranges.values()
        ]
        cells = [
            self._cell({**dict(zip(self._ranges, sides, strict=True)), **zones}, 0, balls)
            for sides in product(*choices)
        ]
        names = list(self._ranges)
        for _ in range(MAX_SPLITS):
            worst = max(cells, key=lambda cell: cell.bound)
            if not (sample := self._sample(worst.sides, balls)).is_finite():
                return UNDEFINED  # the trouble is in the other variables, so no split would help
            if worst.bound <= LOOSENESS * sample.abs_upper():
                break
            name = names[worst.splits % len(names)]
            if isinstance(zone := worst.sides[name], Zone) and zone.depth > (
                ctx.prec if zone.end.is_finite else MAX_REACH
            ):
                break
            parts = [
                self._cell({**worst.sides, name: side}, worst.splits + 1, balls) for side in _split(worst.sides[name])
            ]
            cells = [cell for cell in cells if cell is not worst] + parts
        return sum((cell.integral for cell in cells), acb(0))

    def _cell(self, sides: dict[str, Side], splits: int, balls: Mapping[str, acb]) -> _Cell:
        zones = {name: side for name, side in sides.items() if isinstance(side, Zone)}
        value = UNDEFINED
        if all(zone.end.is_finite for zone in zones.values()):
            boxes, volume = _boxes(sides)
            value = self._evaluate({**balls, **boxes}) * volume
        if zones and not value.is_finite():
            boxes, volume = _boxes({name: side for name, side in sides.items() if name not in zones})
            value = self._expanded(zones, {**balls, **boxes}) * volume
        return _Cell(sides, splits, value)

    def _evaluate(self, balls: Mapping[str, acb]) -> acb:
        self._effort.spend()
        return self._curve.given(balls).analytic(balls[self._innermost])

    def _expanded(self, zones: Mapping[str, Zone], balls: Mapping[str, acb]) -> acb:
        self._effort.spend(EXPANSION_COST)
        integrand = self._curve.expression
        for name, zone in zones.items():
            integrand = zone.end.sent_to_infinity(integrand, name)
        region = region_beyond({name: zone.depth for name, zone in zones.items()})
        with suppress(UnboundedError):
            return integral_over(region, Expander(region, balls, LENGTH, self._moving)(integrand))
        return UNDEFINED

    def _sample(self, sides: Mapping[str, Side], balls: Mapping[str, acb]) -> acb:
        """Returns the value at one point of the cell, times about its volume."""
        places, volume = dict(balls), arb(1)
        for name, side in sides.items():
            if isinstance(side, Zone):
                places[name], width = side.end.cut(side.depth + 0.0137), side.end.distance(side.depth)
            else:
                start, stop = _stretch(side)
                places[name], width = acb(start + (stop - start) * 0.4427), stop - start
            volume *= width
        return self._evaluate(places) * volume


def _stretch(side: Side) -> Stretch:
    """Returns the limits of a side that is finite."""
    if isinstance(side, Zone):
        return Stretch(*(side.end.ball().real, side.end.cut(side.depth).real)[:: side.end.side])
    return side if isinstance(side, Stretch) else Stretch(side.low.ball().real, side.high.ball().real)


def _boxes(sides: Mapping[str, Side]) -> tuple[dict[str, acb], arb]:
    """Returns a ball for each of these finite sides, and the volume that they span."""
    stretches = {name: _stretch(side) for name, side in sides.items()}
    volume = math.prod((stop - start for start, stop in stretches.values()), start=arb(1))
    return {name: acb(start.union(stop)) for name, (start, stop) in stretches.items()}, volume


def _split(side: Side) -> Iterator[Side]:
    if isinstance(side, Interval):
        zones = [Zone(end, side.first_depth(end)) for end in side]
        yield from zones
        yield Stretch(*(zone.end.cut(zone.depth).real for zone in zones))
    elif isinstance(side, Zone):
        deeper = side.depth + 2 + side.depth // 2
        yield Zone(side.end, deeper)
        for depth in range(side.depth, deeper):
            yield Stretch(*(side.end.cut(depth + 1).real, side.end.cut(depth).real)[:: side.end.side])
    else:
        middle = (side.start + side.stop) / 2
        yield from (Stretch(side.start, middle), Stretch(middle, side.stop))
