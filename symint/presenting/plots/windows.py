"""Chooses the part of the axis that a plot shows: between the limits, at the breaks, peaks and mass."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import median

from symint.presenting.plots.curves import Curve, climb, is_pole, turns
from symint.presenting.plots.landmarks import DEFAULT_REACH, Span, natural_reach, rays

MARGIN = 1 / 12  # of the width, on each side
VISIBLE = 1 / 50  # of the greatest height
MAX_PEAKS = 4  # that are looked at closely, apart from the landmarks
# A slow tail is followed for so many times the width at half the height.
MAX_TAIL, MAX_TAIL_OF_A_POLE = 10, 2
MAX_HEAVY_TAIL = 5  # times the visible width, for a tail that is low but holds much of the area
# A limit is shown unless it lies more than so many widths away from all that is visible.
MAX_EMPTINESS, MAX_EMPTINESS_BETWEEN_FINITE_LIMITS = 10, 50


def choose_window(curve: Curve, span: Span, landmarks: Sequence[float]) -> Span:
    """`span` lies between the limits, and is the whole line if there are none."""
    window = _Survey(curve, span, landmarks).window() if span.width else span
    if window.width <= 1e-9 * abs(window.low):
        return window.widened(max(window.width or DEFAULT_REACH, abs(window.low) * 1e-9))
    return window.widened(window.width * MARGIN)


class _Survey:
    """Samples the curve at all scales around each landmark and each finite limit."""

    def __init__(self, curve: Curve, span: Span, landmarks: Sequence[float]) -> None:
        self._curve, self._span = curve, span
        self._ends = list(filter(math.isfinite, span))
        self._anchors = sorted({*landmarks, *self._ends}) or [0.0]
        self._core = Span.around(self._anchors)
        self._reach = natural_reach(curve, self._core)
        self._poles = [each for each in self._anchors if is_pole(curve, each, min(self._reach, span.width))]

    def window(self) -> Span:
        is_finite = math.isfinite(self._span.width)
        if is_finite and (self._poles or self._curve.not_real):
            return self._span
        places = self._places()
        sizes = {place: size for place in places if (size := self._size(place)) is not None}
        top = max(sizes.values(), default=0)
        if sum(map(bool, sizes.values())) < 8 or self._persists(list(sizes.values()), top):
            return self._span if is_finite else self._near_the_core(places)
        visible = Span.around([*self._visible(sizes, top), *self._poles])
        window = Span.around([*visible, *_bulk(sizes, visible.widened(MAX_HEAVY_TAIL * visible.width))])
        emptiness = MAX_EMPTINESS_BETWEEN_FINITE_LIMITS if is_finite else MAX_EMPTINESS
        return Span.around([*window, *filter(window.widened(emptiness * window.width).holds, self._ends)])

    def _places(self) -> list[float]:
        places = set(self._span.evenly(101) if math.isfinite(self._span.width) else ())
        places.update(*(rays(end, max(1e-18, abs(end) * 1e-12), 1e18, 4) for end in set(self._core)))
        for anchor in self._anchors[1:-1]:
            places.update(rays(anchor, self._core.width * 1e-9, self._core.width, 3))
        grid = self._usable(places)
        sizes = list(map(self._curve.size, grid))
        peaks = sorted((index for index, sign in turns(sizes) if sign > 0), key=lambda index: -(sizes[index] or 0))
        for index in peaks[:MAX_PEAKS]:
            peak, gap = climb(self._curve.size, grid, index), grid[index + 1] - grid[index - 1]
            places.update(rays(peak, gap * 1e-2, gap, 8))
        return self._usable(places)

    def _usable(self, places: set[float]) -> list[float]:
        """Leaves out the surroundings of poles, where the curve would dwarf all the rest."""
        gaps = (abs(anchor - pole) for pole in self._poles for anchor in self._anchors)
        radius = min([self._reach / 15, *(gap / 4 for gap in gaps if gap > 1e-6 * self._reach)])
        inside = filter(self._span.holds, places)
        return sorted(place for place in inside if all(abs(place - pole) > radius for pole in self._poles))

    def _size(self, place: float) -> float | None:
        """Returns the curve's size at a place: 0 outside its domain, and None where it could not be computed."""
        size = self._curve.size(place)
        return 0 if place in self._curve.not_real or place in self._curve.excluded else size

    def _persists(self, sizes: Sequence[float], top: float) -> bool:
        """Whether the curve fails to die away towards an infinite end."""
        tails = (tail for end, tail in zip(self._span, (sizes[:40], sizes[:-41:-1]), strict=True) if math.isinf(end))
        return any(max(tail[:8]) >= top / 10 or max(tail[:8]) >= median(tail) / 2 > 0 for tail in tails)

    def _near_the_core(self, places: Sequence[float]) -> Span:
        window = self._core.widened(self._reach).within(self._span)
        nearby = filter(window.holds, [*window, *places])
        window = Span.around([*self._anchors, *(place for place in nearby if self._curve(place) is not None)])
        return window if window.width else self._core.widened(self._reach).within(self._span)

    def _visible(self, sizes: dict[float, float], top: float) -> list[float]:
        """Returns places that bound the part where the curve stands clear of the axis."""
        tall = Span.around([*(place for place, size in sizes.items() if size >= top / 2), *self._poles])
        places = list(sizes)
        seen = [index for index, place in enumerate(places) if sizes[place] >= VISIBLE * top]
        outer = Span(places[max(seen[0] - 1, 0)], places[min(seen[-1] + 1, len(places) - 1)])
        marked = [each for each in self._anchors if sizes.get(each, 0) >= VISIBLE * top]
        tails = (
            outer.within(tall.widened(tall.width * (MAX_TAIL_OF_A_POLE if self._poles else MAX_TAIL)))
            if tall.width
            else outer
        )
        return [*tails, *(end for each in marked for end in Span(each, each).widened(tall.width).within(outer))]


def _bulk(sizes: dict[float, float], farthest: Span) -> list[float]:
    """Returns the places beyond which 1% of the area lies. A heavy tail is left with 10%, or ends at `farthest`."""
    places = list(sizes)
    areas = list(accumulate((right - left) * min(sizes[left], sizes[right]) for left, right in pairwise(places)))
    if not areas or not 0 < areas[-1] < math.inf:
        return []

    def quantile(share: float) -> float:
        return places[bisect_left(areas, share * areas[-1]) + (share > 0.5)]

    if max(-quantile(0.001), quantile(0.999)) > 1e15:
        return []  # The area has no bound, or none that the samples reach.
    middle = quantile(0.5)
    sides = ((quantile(0.1), quantile(0.01)), (quantile(0.9), quantile(0.99)))
    return [
        outer if abs(outer - middle) <= 4 * abs(inner - middle) else min(max(inner, farthest.low), farthest.high)
        for inner, outer in sides
    ]
