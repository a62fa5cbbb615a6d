"""Draws the region of a double integral, as thin upright strips."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from symint.core.expression import INFINITIES, INFINITY, Expression
from symint.core.numerics.balls import Point
from symint.core.numerics.floats import evaluate
from symint.core.syntax.bounds import Bounds
from symint.presenting.plots.landmarks import DEFAULT_REACH, Span, rays
from symint.presenting.plots.windows import MARGIN
from symint.reasoning.assumptions.relations import Relation

RESOLUTION = 400
MAX_STRIPS = 20 * RESOLUTION  # the samples of a region with more would show only aliasing
FAR = 1e5  # a region that reaches this far is taken to have no end

Floats: TypeAlias = NDArray[np.float64]
Signs: TypeAlias = Callable[[dict[str, Any]], Floats]  # 1 inside, 0 outside, and -1 where the limits run backwards


class Drawing(TypedDict):
    variables: list[str]  # along the horizontal axis, and along the vertical one
    window: list[Span]
    strips: list[tuple[float, float, float, float, int]]  # left, right, bottom, top and sign
    continues: bool  # whether the region goes on outside the window


def draw_limits(inner: Bounds, outer: Bounds, setting: Point) -> Drawing | None:
    fixed = {name: complex(value) for name, value in setting.items()}

    def signs(point: dict[str, Any]) -> Floats:
        product = np.ones(1)
        for (name, *ends), known in ((inner, fixed | {outer.variable: point[outer.variable]}), (outer, fixed)):
            low, high = (_real(end, known) for end in ends)
            place = point[name].real
            product = product * (1.0 * ((low < place) & (place < high)) - ((high < place) & (place < low)))
        return product

    if not (across := _finite_part(np.array([_real(end, fixed) for end in (outer.low, outer.high)]))):
        return None
    line = fixed | {outer.variable: np.linspace(*across, RESOLUTION + 1) + 0j}
    up = _finite_part(np.concatenate([np.ravel(_real(end, line)) for end in (inner.low, inner.high)]))
    return up and _drawing(signs, {outer.variable: across, inner.variable: up})


def draw_inequalities(relations: Sequence[Relation], variables: Sequence[str], setting: Point) -> Drawing | None:
    """Returns None if no sample falls in the region."""
    fixed = {name: complex(value) for name, value in setting.items()}

    def signs(point: dict[str, Any]) -> Floats:
        product = np.ones(1)
        for relation in relations:
            side = _real(relation.expression, fixed | point) * relation.side
            product = product * (side > 0 if relation.excludes_zero else side >= 0)
        return product

    lines = [np.unique([*rays(0.0, 1e-4, 10 * FAR, 12), *np.linspace(-20, 20, 161)])] * 2
    for _ in range(2):  # The first round finds the region, and the second finds its extent more closely.
        inside = _on_grid(signs, variables, lines) != 0
        boxes = [_extent(line, inside.any(axis=1 - axis)) for axis, line in enumerate(lines)]
        if not (spans := [each for each in boxes if each])[1:]:
            return None
        lines = [np.linspace(*span, RESOLUTION // 2) for span in spans]
    return _drawing(signs, dict(zip(variables, spans, strict=True)))


def _real(expression: Expression, point: dict[str, Any]) -> Floats:
    """Returns the values, with NaN for each that is not real."""
    if expression in INFINITIES:
        return np.array(math.inf if expression is INFINITY else -math.inf)
    values = evaluate(expression, point, {})
    return np.where(abs(values.imag) <= 1e-9 * abs(values), values.real, np.nan)


def _finite_part(places: Floats) -> Span | None:
    """Returns the span of the places. An infinite one stands for a place some way beyond the others."""
    finite = places[np.isfinite(places)]
    core = Span(float(finite.min()), float(finite.max())) if finite.size else Span(0.0, 0.0)
    wide = core.widened(max(core.width, DEFAULT_REACH))
    span = Span(wide.low if -math.inf in places else core.low, wide.high if math.inf in places else core.high)
    return span if 0 < span.width < 1e100 else None


def _extent(line: Floats, is_inside: Any) -> Span | None:
    if not (hits := np.flatnonzero(is_inside)).size:
        return None
    ends = line[[max(hits[0] - 1, 0), min(hits[-1] + 1, len(line) - 1)]]
    return _finite_part(np.where(abs(ends) > FAR, np.copysign(math.inf, ends), ends))


def _on_grid(signs: Signs, variables: Sequence[str], lines: Sequence[Floats]) -> Floats:
    point = {variables[0]: lines[0][:, None] + 0j, variables[1]: lines[1][None, :] + 0j}
    return np.broadcast_to(signs(point), (len(lines[0]), len(lines[1])))


def _drawing(signs: Signs, spans: dict[str, Span]) -> Drawing | None:
    variables = sorted(spans)
    window = [spans[name].widened(spans[name].width * MARGIN) for name in variables]
    across, up = (np.linspace(*span, RESOLUTION + 1) for span in window)
    grid = _on_grid(signs, variables, [(edges[1:] + edges[:-1]) / 2 for edges in (across, up)])
    strips = []
    for index, column in enumerate(grid):
        changes = np.flatnonzero(np.diff(column, prepend=0, append=0))
        for start, end in pairwise(changes):
            if sign := int(column[start]):
                strips.append((float(across[index]), float(across[index + 1]), float(up[start]), float(up[end]), sign))
    continues = bool(grid[[0, -1]].any() or grid[:, [0, -1]].any())
    if not 0 < len(strips) <= MAX_STRIPS:
        return None
    return Drawing(variables=variables, window=window, strips=strips, continues=continues)
