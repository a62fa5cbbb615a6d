"""An expression as a function of one variable, compiled to be evaluated at many places."""

import math
from collections.abc import Collection, Mapping
from copy import copy
from fractions import Fraction

from flint import acb, arb, ctx

from symint.budget import check_time
from symint.core.expression import Expression, Symbol, nodes
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import UNDEFINED, Setting, operation, to_ball
from symint.core.numerics.holomorphy import cut_test, is_nowhere_holomorphic
from symint.core.numerics.precision import precision

STEEP = 60  # a fall of the logarithm within two octaves

_OCTAVES = range(-3, 24)


class Curve:
    """Evaluates an expression at the precision in force. Parts that lack the variable are computed once for each
    precision. `analytic` tests holomorphy in the symbols that are `moving`, which by default is just the variable."""

    step_of = staticmethod(operation)

    def __init__(
        self, expression: Expression, setting: Setting, variable: str = "x", moving: Collection[str] | None = None
    ) -> None:
        self.expression, self.setting = to_primitives(expression), setting
        self._balls: Mapping[str, acb] = {}
        parts = list(nodes(self.expression))
        symbols = [node for node in parts if isinstance(node, Symbol) and node.label != variable]
        self._names = [node.label for node in symbols]
        fixed = [node for node in parts if variable not in node.symbols and not isinstance(node, Symbol)]
        varying = [node for node in parts if variable in node.symbols and not isinstance(node, Symbol)]
        place = {node: index for index, node in enumerate([*symbols, *fixed, None, *varying])}
        positions = {node: [place.get(each, place[None]) for each in node.arguments] for node in (*fixed, *varying)}
        self._fixed_steps = [(self.step_of(node), positions[node]) for node in fixed]
        self._steps = [(self.step_of(node), positions[node]) for node in varying]
        self._result = place.get(self.expression, place[None])
        self._constants: dict[int, list[acb]] = {}
        names = frozenset([variable] if moving is None else moving)
        self._cut_tests = [(test, positions[node]) for node in positions if (test := cut_test(node, names))]
        self.can_be_holomorphic = not any(is_nowhere_holomorphic(node, names) for node in positions)

    def __call__(self, place: acb) -> acb:
        return self._values(place)[self._result]

    def analytic(self, place: acb) -> acb:
        """Returns the value, or a ball that is not finite unless the function is certainly holomorphic on the ball."""
        values = self._values(place)
        for avoids_cuts, arguments in self._cut_tests:
            if not avoids_cuts(*[values[each] for each in arguments]):
                return UNDEFINED
        return values[self._result]

    def given(self, balls: Mapping[str, acb]) -> "Curve":
        """Returns the same curve with these balls as the values of its other symbols, without compiling it again."""
        other = copy(self)
        other._balls, other._constants = balls, {}
        return other

    def _values(self, place: acb) -> list[acb]:
        check_time()
        if (constants := self._constants.get(ctx.prec)) is None:
            constants = [
                self._balls[name] if name in self._balls else to_ball(self.setting[name]) for name in self._names
            ]
            for step, arguments in self._fixed_steps:
                constants.append(step([constants[each] for each in arguments]))
            self._constants[ctx.prec] = constants
        values = [*constants, place]
        for step, arguments in self._steps:
            values.append(step([values[each] for each in arguments]))
        return values


def sharp_summit(curve: Curve, start: arb, direction: int) -> Fraction | None:
    """Returns the place where the function times its distance from the start is greatest, if it is a sharp peak."""

    def height(exponent: float) -> float:
        distance = arb(2) ** exponent
        size = abs(curve(acb(start + direction * distance)).mid()) * distance
        return float(size.log()) if size.is_finite() and size > 0 else -math.inf

    with precision(128):
        heights = list(map(height, _OCTAVES))
        top = heights.index(max(heights))
        if not heights[top] - STEEP > min(heights[max(0, top - 2) : top + 3]) > -math.inf:
            return None
        low, high = _OCTAVES[top] - 1.0, _OCTAVES[top] + 1.0
        while high - low > 1e-6:
            left, right = (2 * low + high) / 3, (low + 2 * high) / 3
            low, high = (left, high) if height(left) < height(right) else (low, right)
    return Fraction(float(start) + direction * 2**low)
