"""Traces a curve across a window: in strokes that end at each break, and in bands where it oscillates too fast."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from random import Random
from typing import TypeAlias, TypedDict

from symint.presenting.plots.curves import HUGE, Curve, climb, is_pole, turns
from symint.presenting.plots.landmarks import Span, quarter_phases, rays

STRETCHES = 80  # of a window; each is drawn either as a line or as a band
SCATTERED = 480  # samples at uneven places, which no period can keep in step with
MAX_PEAKS = 24  # that are climbed to their tops
MAX_REFINEMENTS = 5_000
POLE_RADIUS = 1 / 30  # of the width; what lies nearer to a pole does not set the scale
TOLERANCE = 1 / 300  # of the height

Line: TypeAlias = list[tuple[float, float]]


class Band(TypedDict):
    upper: Line
    lower: Line


class Outline(TypedDict):
    strokes: list[Line]
    bands: list[Band]
    poles: list[float]


class Tracer:
    """`focus` is the part of the window that decides the vertical scale."""

    def __init__(
        self, curve: Curve, window: Span, focus: Span, grid: Sequence[float], landmarks: Sequence[float]
    ) -> None:
        self._curve, self._window, self._focus = curve, window, focus
        self._edges, self._refinements = window.evenly(STRETCHES + 1), 0
        marks, random = [*focus, *filter(window.holds, landmarks)], Random(0)
        places = {*grid, *self._edges, *quarter_phases(curve, self._edges)}
        places.update(window.low + window.width * (index + random.random()) / SCATTERED for index in range(SCATTERED))
        places.update(*(rays(mark, window.width * 1e-10, window.width / 100, 2) for mark in marks))
        self._places = sorted(filter(window.holds, places))
        peaks = self._peaks()
        self._places = sorted({*self._places, *peaks})
        poles = sorted(each for each in {*marks, *peaks} if is_pole(curve, each, window.width))
        self._poles = poles[:1] + [right for left, right in pairwise(poles) if right - left > window.width * 1e-4]

    def _peaks(self) -> list[float]:
        """Returns the highest peaks of the modulus. The edge of a gap in the domain may be one."""
        places = list(filter(self._focus.holds, self._places))
        sizes = [-1.0, *(self._curve.size(place) or 0 for place in places), -1.0]
        tops = [index for index, sign in turns(sizes, relative=1e-3) if sign > 0]
        highest = sorted(tops, key=lambda index: -sizes[index])[:MAX_PEAKS]
        return [climb(self._curve.size, places, index - 1) for index in highest]

    def heights(self) -> list[float]:
        """Returns the least and the greatest value that must fit in the frame, if there are any values."""
        gaps = [(right - left) / 6 for left, right in pairwise(self._poles)]
        radius = min(POLE_RADIUS * self._focus.width, max(gaps, default=HUGE))
        is_crowded = len(self._poles) >= MAX_PEAKS / 2  # so there may be more poles than were found
        clear = [
            place
            for place in filter(self._focus.holds, self._places)
            if is_crowded or all(abs(place - pole) > radius for pole in self._poles)
        ]
        values = sorted(value for value in map(self._curve, clear) if value is not None and abs(value) < HUGE)
        dropped = len(values) // 6 if is_crowded else 0
        return [values[dropped], values[-1 - dropped]] if values else []

    def outline(self, frame: Span) -> Outline:
        """`frame` is the vertical range. Values far outside it are moved closer."""
        reach, tolerance = frame.widened(frame.width / 2), frame.width * TOLERANCE

        def height(place: float) -> float | None:
            return None if (value := self._curve(place)) is None else min(max(value, reach.low), reach.high)

        def strokes(places: Sequence[float]) -> Iterator[Line]:
            line: Line = []
            for place in [places[0], *(each for pair in pairwise(places) for each in refined(*pair))]:
                if place is not None and (value := height(place)) is not None:
                    line.append((place, value))
                elif line:
                    yield line
                    line = []
            yield line

        def refined(left: float, right: float) -> list[float | None]:
            """Returns the places after `left`, up to `right`, with None at a jump."""
            first, last, middle = height(left), height(right), (left + right) / 2
            is_exhausted = self._refinements > MAX_REFINEMENTS
            is_final = is_exhausted or right - left < self._window.width * 1e-11 or not left < middle < right
            if first is None or last is None:
                if first is last or is_final:
                    return [right]
            elif abs(last - first) <= 3 * tolerance:
                return [right]
            elif is_final:
                return [right] if is_exhausted and abs(last - first) < frame.width else [None, right]
            elif (between := height(middle)) is not None and abs(between - (first + last) / 2) <= tolerance:
                return [right]
            self._refinements += 1
            return [*refined(left, middle), *refined(middle, right)]

        stretches = [self._between(*pair) for pair in pairwise(self._edges)]
        counts = [len(list(turns(list(map(height, each)), absolute=2 * tolerance))) for each in stretches]
        outline = Outline(strokes=[], bands=[], poles=self._poles if len(self._poles) < MAX_PEAKS / 2 else [])
        for is_dense, group in groupby(zip(_dense(counts), stretches, strict=True), key=lambda pair: pair[0]):
            run = [places for _, places in group]
            if is_dense:
                outline["bands"].append(Band(upper=self._edge(run, 1, reach), lower=self._edge(run, -1, reach)))
            else:
                lines = strokes(self._between(run[0][0], run[-1][-1]))
                outline["strokes"] += [line for line in lines if len(line) > 1]
        return outline

    def _between(self, low: float, high: float) -> list[float]:
        return self._places[bisect_left(self._places, low) : bisect_right(self._places, high)]

    def _edge(self, stretches: Sequence[Sequence[float]], sign: int, reach: Span) -> Line:
        """Returns the line through each stretch's highest point, or for the sign -1 its lowest."""
        line = []
        for places in stretches:
            values = (
                (sign * value, index) for index, value in enumerate(map(self._curve, places)) if value is not None
            )
            place = climb(self._curve, places, max(values)[1], sign, flat=0.02)
            line.append((place, min(max(self._curve(place) or 0, reach.low), reach.high)))
        return [(stretches[0][0], line[0][1]), *line, (stretches[-1][-1], line[-1][1])]


def _dense(counts: Sequence[int]) -> list[bool]:
    """Says which stretches are bands, from their numbers of turning points.

    A band spreads to the neighbours that turn nearly as often, since lines and bands in turn would look like a pattern.
    """
    flags: list[bool] = []
    for is_busy, group in groupby(counts, key=lambda count: count >= 2):
        run = list(group)
        flags += [is_busy and max(run) >= 4] * len(run)
    return flags
