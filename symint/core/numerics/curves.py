"""An expression as a function of one real variable, compiled to be evaluated at many places."""

import math
from fractions import Fraction

from flint import acb, arb, ctx

from symint.budget import check_time
from symint.core.expression import Call, Expression, Power, Symbol, nodes
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import UNDEFINED, Operation, Setting, operation, to_ball
from symint.core.numerics.precision import precision

STEEP = 60  # a fall of the logarithm within two octaves

_OCTAVES = range(-3, 24)
_OF_REAL_ARGUMENTS = ("Abs", "sign", "floor", "conjugate")


class Curve:
    """Call it at the precision in force. Parts that lack the variable are computed once for each precision."""

    def __init__(self, expression: Expression, setting: Setting, variable: str = "x") -> None:
        self.expression, self.setting = to_primitives(expression), setting
        parts = [node for node in nodes(self.expression) if not (isinstance(node, Symbol) and node.label == variable)]
        fixed = [node for node in parts if variable not in node.symbols]
        self._varying = [node for node in parts if variable in node.symbols]
        place = {node: index for index, node in enumerate([*fixed, None, *self._varying])}
        steps = [
            (_operation(node, setting), [place.get(each, len(fixed)) for each in node.arguments])
            for node in (*fixed, *self._varying)
        ]
        self._fixed_steps, self._steps = steps[: len(fixed)], steps[len(fixed) :]
        self._result = place.get(self.expression, len(fixed))
        self._constants: dict[int, list[acb]] = {}
        self._branches = [
            (node, arguments)
            for node, (_, arguments) in zip(self._varying, self._steps, strict=True)
            if (isinstance(node, Power) and not isinstance(node.exponent.label, int))
            or (isinstance(node, Call) and (node.function.cuts or node.label == "conjugate"))
        ]

    def __call__(self, place: acb) -> acb:
        return self._values(place)[self._result]

    def analytic(self, place: acb) -> acb:
        """Not finite unless the function is certainly holomorphic on the whole ball."""
        values = self._values(place)
        for node, arguments in self._branches:
            if not _avoids_cuts(node, values[arguments[0 if isinstance(node, Power) else -1]]):
                return UNDEFINED
        return values[self._result]

    @property
    def can_be_holomorphic(self) -> bool:
        return not any(node.label in _OF_REAL_ARGUMENTS for node, _ in self._branches)

    def _values(self, place: acb) -> list[acb]:
        check_time()
        if (constants := self._constants.get(ctx.prec)) is None:
            constants = []
            for step, arguments in self._fixed_steps:
                constants.append(step([constants[each] for each in arguments]))
            self._constants[ctx.prec] = constants
        values = [*constants, place]
        for step, arguments in self._steps:
            values.append(step([values[each] for each in arguments]))
        return values


def _operation(node: Expression, setting: Setting) -> Operation:
    return (lambda _: to_ball(setting[node.label])) if isinstance(node, Symbol) else operation(node)


def _avoids_cuts(node: Expression, argument: acb) -> bool:
    """A cut is the part of the real line outside `real_on`, and by default the negative half."""
    if isinstance(node, Call) and node.label in _OF_REAL_ARGUMENTS:
        return False
    least, greatest = (node.function.real_on or (0, None)) if isinstance(node, Call) else (0, None)
    if node.label in ("atan", "asinh"):
        argument = 1 + argument * argument
    is_between = (least is None or argument.real > least) and (greatest is None or argument.real < greatest)
    return is_between or not argument.imag.contains(0)


def sharp_summit(curve: Curve, start: arb, direction: int) -> Fraction | None:
    """Where the function times its distance from the start is greatest, if it falls steeply on one side of there."""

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
