"""The coefficients of an expansion: balls that remember their exact value, so that cancellation can be proved."""

from collections.abc import Callable
from typing import TypeAlias

from flint import acb, arb

from symint.core.algebra.exact_zeros import is_exactly_zero
from symint.core.expression import Expression, Rational, number
from symint.core.numerics.balls import to_ball

Recipe: TypeAlias = Callable[[], Expression]

MAX_STEPS = 100  # in a chain of recipes; a longer one is forgotten, since following it could overflow the stack


class UnboundedError(Exception):
    """No enclosure was found on this half line. One may exist for a later start."""


class Coefficient:
    """Stands for a function whose values lie in `ball`. If that function is a known constant, `recipe` builds it."""

    __slots__ = ("_exact", "_recipe", "ball", "steps")

    def __init__(self, ball: acb, recipe: Recipe | None = None, steps: int = 0) -> None:
        if not ball.is_finite():
            raise UnboundedError
        self.ball, self.steps, self._recipe = ball, steps, recipe if steps < MAX_STEPS else None
        self._exact: Expression | None = None

    @staticmethod
    def of(value: Rational) -> "Coefficient":
        return Coefficient(to_ball(value), lambda: number(value))

    @property
    def is_known(self) -> bool:
        return self._recipe is not None

    @property
    def exact(self) -> Expression:
        """The constant, which must be known. It is built only when it is needed, which is seldom."""
        if self._exact is None:
            assert self._recipe is not None
            self._exact = self._recipe()
        return self._exact

    @property
    def is_zero(self) -> bool:
        return self.ball.is_zero() or (self.is_known and self.ball.contains(0) and is_exactly_zero(self.exact))

    def __add__(self, other: "Coefficient") -> "Coefficient":
        is_known, steps = self.is_known and other.is_known, max(self.steps, other.steps) + 1
        return Coefficient(self.ball + other.ball, (lambda: self.exact + other.exact) if is_known else None, steps)

    def __mul__(self, other: "Coefficient") -> "Coefficient":
        is_known, steps = self.is_known and other.is_known, max(self.steps, other.steps) + 1
        return Coefficient(self.ball * other.ball, (lambda: self.exact * other.exact) if is_known else None, steps)


def disc(radius: arb, is_real: bool) -> acb:
    """Returns a ball that holds each real number, or each complex one, whose modulus is at most the radius."""
    blur = arb(0, radius.abs_upper()) if radius.is_finite() else radius
    return acb(blur, 0 if is_real else blur)
