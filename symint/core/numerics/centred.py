"""Tighter enclosures on wide balls, for a sum under a root, a logarithm or a fraction bar whose terms nearly cancel.

Near 0, ball arithmetic cannot show that 1 - cos(x) has no zero in a ball unless the ball is extremely small. The sum's
Taylor polynomial about the ball's centre can.
"""

from collections.abc import Mapping

from flint import acb

from symint.core.expression import Expression, Sum, nodes, replace, substitute, symbol
from symint.core.expression.primitives import cuts, poles
from symint.core.numerics.balls import UNDEFINED
from symint.core.numerics.curves import Curve
from symint.core.numerics.tails.coefficients import Coefficient, UnboundedError
from symint.core.numerics.tails.taylor import ARGUMENT, taylor_coefficients

ORDER = 4
MAX_SUMS = 6


class CentredCurve:
    """Evaluates an expression of primitives, with balls for its other symbols."""

    def __init__(self, primitive: Expression, variable: str, balls: Mapping[str, acb]) -> None:
        self._plain = Curve(primitive, {}, variable).given(balls)
        guards = {*poles(primitive), *cuts(primitive)}
        sums = [
            node for node in nodes(primitive) if isinstance(node, Sum) and variable in node.symbols and node in guards
        ]
        names: dict[Expression, Expression] = {
            node: symbol(f"sum{index}'") for index, node in enumerate(sums[:MAX_SUMS])
        }
        self._sums = {name.label: substitute(node, {variable: ARGUMENT}) for node, name in names.items()}
        self._curve, self._balls = Curve(replace(primitive, names), {}, variable, [variable, *self._sums]), balls

    def analytic(self, place: acb) -> acb:
        """Returns the values on the ball. They are not finite unless the function is holomorphic there."""
        if (value := self._plain.analytic(place)).is_finite():
            return value
        sums = {name: self._by_taylor(function, place) for name, function in self._sums.items()}
        return self._curve.given({**self._balls, **sums}).analytic(place) if sums else UNDEFINED

    def _by_taylor(self, function: Expression, place: acb) -> acb:
        step, value = place - place.mid(), acb(0)
        try:
            coefficients = taylor_coefficients(function, self._balls, Coefficient(place.mid()), step, ORDER)
        except UnboundedError:
            return UNDEFINED
        for coefficient in reversed(coefficients or ()):
            value = value * step + coefficient.ball
        return value if coefficients else UNDEFINED
