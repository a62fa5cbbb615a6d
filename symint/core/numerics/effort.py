"""Limits the work of a quadrature by counting it, so that its result does not depend on the machine's load."""

from flint import acb

from symint.core.expression import Expression
from symint.core.numerics.balls import Setting
from symint.core.numerics.curves import Curve

EXPANSION_COST = 100  # an expansion on a half line takes about as long as this many evaluations


class NoEstimateError(Exception):
    """No method gave a value. That does not show that the integral diverges."""


class Effort:
    """Counts down the evaluations of an integrand that are still allowed."""

    def __init__(self, evaluations: int) -> None:
        self.left = evaluations

    def spend(self, evaluations: int = 1) -> None:
        self.left -= evaluations
        if self.left < 0:
            raise NoEstimateError


class CountedCurve(Curve):
    """A curve that raises `NoEstimateError` once the effort is spent."""

    def __init__(self, expression: Expression, setting: Setting, effort: Effort) -> None:
        super().__init__(expression, setting)
        self._effort = effort

    def _values(self, place: acb) -> list[acb]:
        self._effort.spend()
        return super()._values(place)
