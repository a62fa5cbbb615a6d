"""Compares a closed form with quadrature, at one setting of the parameters."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from flint import acb, arb

from symint.core.expression import Expression
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Point, magnitude, value_at
from symint.core.numerics.decimals import bits_for
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import with_error
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.calculus.cases import FAILS, PointCase
from symint.reasoning.calculus.integrals import Integral
from symint.verification.quadrature import Estimate, enclose, estimate
from symint.verification.quadrature.screening import screen

VETO_BITS, CONFIRMING_BITS = 36, bits_for(25) + 10
MAX_CANCELLED = 1_024  # bits that a value may lie below the integral of the modulus
MAX_VALUE_BITS = 4_096
SLACK = 64  # an error that was only estimated may be this many times as large


class Quadratures:
    """Caches the fast quadrature of a sum of integrals, by setting and precision."""

    def __init__(self, integrals: Sequence[Integral]) -> None:
        self._integrals = integrals
        self._known: dict[tuple[tuple[str, Fraction], ...], dict[int, Estimate | None]] = {}
        self._screened: dict[tuple[tuple[str, Fraction], ...], Estimate | None] = {}

    def at(self, setting: Point, bits: int) -> Estimate | None:
        """Returns the sum to at least so many bits of the integral of the modulus."""
        known = self._known.setdefault(tuple(setting.items()), {})
        if better := [found for had, found in known.items() if (had >= bits if found else had <= bits)]:
            return next(filter(None, better), None)
        known[bits] = estimate(self._integrals, setting, bits)
        return known[bits]

    def finest(self, setting: Point) -> Estimate | None:
        found = self._known.get(tuple(setting.items()), {})
        in_floats = self._screened.get(tuple(setting.items()))
        return next(filter(None, (found[bits] for bits in sorted(found, reverse=True))), in_floats)

    def contradicts(self, value: Expression, setting: Point) -> bool:
        """Whether a rough quadrature gives another value."""
        if self._agreeing_in_floats(value, setting) or (found := self.at(setting, VETO_BITS)) is None:
            return False
        ball = ball_of(value, setting, VETO_BITS)
        return ball.is_finite() and not self._overlaps(found, ball, setting, VETO_BITS)

    def confirms(self, value: Expression, setting: Point, most_cancelled: int = MAX_CANCELLED) -> Truth:
        """Whether they agree to 25 digits of the value's own size. Zero is measured against the modulus instead."""
        ball = ball_of(value, setting, CONFIRMING_BITS)
        if ball.rel_accuracy_bits() < CONFIRMING_BITS:
            return Truth.UNKNOWN  # a wide ball would overlap anything
        if (found := self._agreeing_in_floats(value, setting) or self.at(setting, VETO_BITS)) is None:
            return Truth.UNKNOWN
        if not self._overlaps(found, ball, setting, VETO_BITS):
            return Truth.FALSE
        cancelled = 0 if ball.is_zero() else max(0, magnitude(acb(found.size)) - magnitude(ball))
        bits = CONFIRMING_BITS + cancelled
        if cancelled > most_cancelled or (found := self.at(setting, bits)) is None:
            return Truth.UNKNOWN
        return Truth.TRUE if self._overlaps(found, ball, setting, bits) else Truth.FALSE

    def _agreeing_in_floats(self, value: Expression, setting: Point) -> Estimate | None:
        """Returns the quadrature in floats if it agrees with the value. Without parameters, a surer rule is used."""
        if not setting:
            return None
        if (key := tuple(setting.items())) not in self._screened:
            self._screened[key] = screen(self._integrals, setting, VETO_BITS)
        found = self._screened[key]
        return found if found and found.value.contains(ball_of(value, setting, VETO_BITS).mid()) else None

    def _overlaps(self, found: Estimate, ball: acb, setting: Point, bits: int) -> bool:
        """The fast quadrature can step over a narrow peak, so an enclosure has the last word against it."""
        if overlaps(found, ball):
            return True
        if found.method == "rigorous" or (bounded := enclose(self._integrals, setting, bits)) is None:
            return False
        return overlaps(bounded, ball)


def ball_of(value: Expression, setting: Point, bits: int) -> acb:
    """Returns a ball around the value, with so many correct bits if an affordable precision gives them."""
    primitive, working = to_primitives(value), bits + 48
    while (ball := value_at(primitive, setting, working)).rel_accuracy_bits() < bits + 8:
        if working > MAX_VALUE_BITS:
            break
        if working > 4 * bits and ball.is_finite() and ball.contains(0):
            with suppress(*FAILS):
                if PointCase(setting).is_zero(value):
                    return acb(0)
        working *= 3
    return ball


def widened(found: Estimate) -> acb:
    """Returns the estimate's ball, with room for an error that was not bounded."""
    with precision(2 * MAX_VALUE_BITS):
        return found.value if found.method == "rigorous" else with_error(found.value, SLACK * arb(found.value.rad()))


def overlaps(found: Estimate, ball: acb) -> bool:
    with precision(2 * MAX_VALUE_BITS):
        return not abs(found.value.mid() - ball) > SLACK * arb(found.value.rad())
