"""A function of one variable as a plot sees it: its real values, its turning points, its peaks and its poles."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from flint import acb, arb

from symint.core.expression import Expression
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Evaluator, Point
from symint.reasoning.assumptions.facts import Facts

HUGE = 1e300  # stands for any larger value
PRECISIONS = (96, 512)  # in bits; the second is tried where the first loses too many digits

_POLE_DISTANCES = (1e-5, 1e-8, 1e-11)  # as shares of the scale
_SPREAD = (1.0, 1.17, 1.41, 1.73, 1.93)  # several samples at each distance see through an oscillation


class Curve:
    """An expression at one setting of its parameters.

    It has a value where the facts allow the variable and where `gate` is real. An antiderivative's gate is its
    integrand, since its own imaginary part is then only a constant of integration.
    """

    def __init__(
        self, expression: Expression, variable: str, setting: Point, facts: Facts, gate: Expression | None = None
    ) -> None:
        self.expression, self.variable, self.facts = to_primitives(expression), variable, facts
        self.not_real: set[float] = set()  # the places at which it was seen to be complex
        self.excluded: set[float] = set()  # those that the facts do not allow
        self._setting = setting
        self._evaluate = Evaluator(self.expression, to_primitives(gate or expression))
        self._values: dict[float, float | None] = {}

    def part(self, expression: Expression) -> "Curve":
        """Returns the curve of another expression at the same setting, on the whole line."""
        return Curve(expression, self.variable, self._setting, Facts(()))

    def __call__(self, place: float) -> float | None:
        if place not in self._values:
            self._values[place] = self._compute(place)
        return self._values[place]

    def size(self, place: float) -> float | None:
        return None if (value := self(place)) is None else abs(value)

    def _compute(self, place: float) -> float | None:
        point: dict[str, Any] = {**self._setting, self.variable: arb(place)}
        if not self.facts.allow(point, PRECISIONS[0], self.variable):
            self.excluded.add(place)
            return None
        for bits in PRECISIONS:
            ball, gate = self._evaluate(point, bits)
            if not gate.imag.contains(0):
                self.not_real.add(place)
                return None
            if (value := real_part(ball, is_last_try=bits == PRECISIONS[-1])) is not None:
                return value
        return None


def real_part(ball: acb, is_last_try: bool = True) -> float | None:
    """Returns the real part if six of its digits are known. On the last try, a tiny ball around zero counts as zero."""
    if not ball.is_finite():
        return None
    if ball.real.rel_accuracy_bits() >= 20:
        return max(-HUGE, min(HUGE, float(ball.real.mid())))
    return 0.0 if ball.real.is_zero() or (is_last_try and float(ball.real.abs_upper()) < 1e-60) else None


def turns(values: Sequence[float | None], absolute: float = 0, relative: float = 0) -> Iterator[tuple[int, int]]:
    """Yields the index of each maximum with 1, and of each minimum with -1. Ripples within the tolerances are none."""
    extreme, best, direction = 0, None, 0
    for index, value in enumerate(values):
        if value is None or best is None:
            extreme, best, direction = index, value, 0
        elif (value - best) * direction > 0:
            extreme, best = index, value
        elif abs(value - best) > absolute + relative * abs(best):
            if direction:
                yield extreme, direction
            extreme, best, direction = index, value, 1 if value > best else -1


def climb(
    function: Callable[[float], float | None], places: Sequence[float], index: int, sign: int = 1, flat: float = 1e-3
) -> float:
    """Returns the place of a maximum, or for the sign -1 a minimum, between the neighbours of `places[index]`.

    The search ends when the function changes by less than the share `flat` across what is left.
    """

    def height(place: float) -> float:
        return -math.inf if (value := function(place)) is None else sign * value

    left, best, right = places[max(index - 1, 0)], places[index], places[min(index + 1, len(places) - 1)]
    for _ in range(44):
        if height(best) - min(height(left), height(right)) <= flat * abs(height(best)):
            break
        five = [left, (left + best) / 2, best, (best + right) / 2, right]
        top = max((2, 1, 3), key=lambda each: height(five[each]))
        left, best, right = five[top - 1 : top + 2]
    return best


def is_pole(curve: Curve, place: float, scale: float) -> bool:
    """Whether the curve keeps growing towards the place, at least as a logarithm does."""
    scale = max(scale, abs(place) * 1e-3)
    far, near, nearest = (
        max(curve.size(place + side * share * factor * scale) or 0 for side in (-1, 1) for factor in _SPREAD)
        for share in _POLE_DISTANCES
    )
    return nearest >= HUGE or (nearest > 1.2 * near and nearest - near > 0.9 * (near - far))
