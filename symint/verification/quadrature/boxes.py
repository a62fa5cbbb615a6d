"""Rewrites an iterated integral as a sum of integrals that have constant limits and no steps."""

from collections.abc import Iterator
from typing import NamedTuple

from symint.core.expression import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Call,
    Expression,
    call,
    nodes,
    rename,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, replaced
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Signs
from symint.core.numerics.effort import NoEstimateError
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.integrals import Integral, is_approximate, order
from symint.reasoning.calculus.pieces import pieces_of

_STEPS = ("Abs", "sign", "floor", "conjugate")


class Range(NamedTuple):
    variable: str
    low: Expression
    high: Expression

    @property
    def is_constant(self) -> bool:
        return not (self.low.symbols or self.high.symbols)


class Box(NamedTuple):
    """An iterated integral, with its ranges from the innermost outwards."""

    integrand: Expression
    ranges: tuple[Range, ...]

    def changed(self, level: int, integrand: Expression, low: Expression, high: Expression) -> "Box":
        own = self.ranges[level]._replace(low=low, high=high)
        return Box(collect(integrand), (*self.ranges[:level], own, *self.ranges[level + 1 :]))


def plain_boxes(box: Box, case: Case, level: int = 0) -> Iterator[Box]:
    """Yields boxes whose sum is this one, and whose limits are constant and rising. The ranges below `level` are so."""
    if box.integrand is ZERO:
        return
    if level == len(box.ranges):
        yield box
        return
    box = box._replace(integrand=collect(to_primitives(box.integrand)))
    variable, low, high = own = box.ranges[level]
    steps = (node for node in nodes(box.integrand) if isinstance(node, Call) and node.label in _STEPS)
    if own.is_constant and (side := order(high, low, case)) <= 0:
        parts = [box.changed(level, side * box.integrand, high, low)]
    elif step := next((each for each in steps if variable in each.symbols), None):
        is_alone = own.is_constant and step.symbols == {variable}
        parts = list((_cut_at_places if is_alone else _cut_along_line)(box, level, step, case))
    elif not own.is_constant:
        parts = [_with_constant_limits(box, level)]
    else:
        parts, level = [box], level + 1
    for part in parts:
        yield from plain_boxes(part, case, level)


def _cut_at_places(box: Box, level: int, step: Call, case: Case) -> Iterator[Box]:
    """Removes a step that depends on this variable alone."""
    variable, low, high = box.ranges[level]
    for piece in pieces_of(Integral(collect(rename(step, {variable: "x"})), low, high), case):
        if any(map(is_approximate, piece.ends)):
            raise NoEstimateError
        yield box.changed(level, replaced(box.integrand, {step: rename(piece.integrand, {"x": variable})}), *piece.ends)


def _cut_along_line(box: Box, level: int, step: Call, case: Case) -> Iterator[Box]:
    """Removes a step whose argument is linear in this variable. The new limits have steps in outer variables only."""
    variable, *ends = box.ranges[level]
    slope = collect(primitive_derivative(step.argument, variable))
    if slope.symbols or step.label not in ("Abs", "sign") or not Signs().is_real(step.argument):
        raise NoEstimateError
    if not (rise := case.sign(slope)):
        raise NoEstimateError
    root = distribute(-substitute(step.argument, {variable: ZERO}) / slope)
    for side, extreme, infinity in ((-1, "Min", MINUS_INFINITY), (1, "Max", INFINITY)):
        low, high = (
            end if end is infinity else root if end in INFINITIES else collect(call(extreme, end, root)) for end in ends
        )
        plain = side * rise * (step.argument if step.label == "Abs" else ONE)
        yield box.changed(level, replaced(box.integrand, {step: plain}), low, high)


def _with_constant_limits(box: Box, level: int) -> Box:
    variable, low, high = box.ranges[level]
    share = symbol(variable)
    if low in INFINITIES or high in INFINITIES:
        shifted = substitute(box.integrand, {variable: share + (high if low in INFINITIES else low)})
        return box.changed(level, shifted, *(end if end in INFINITIES else ZERO for end in (low, high)))
    width = distribute(high - low)
    return box.changed(level, substitute(box.integrand, {variable: low + width * share}) * width, ZERO, ONE)
