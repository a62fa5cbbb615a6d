"""Compares a closed form with quadrature. docs/verification.md says what each verdict means."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random

from flint import acb, arb

from symint.core.expression import Expression
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Point, magnitude, value_at
from symint.core.numerics.decimals import bits_for
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import Estimate
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.calculus.integrals import Integral
from symint.verification.quadrature import estimate

VETO_BITS, CONFIRMING_BITS = 36, bits_for(25) + 10
MAX_CANCELLED = 400  # bits that a value may lie below the integral of the modulus
SLACK = 64  # an error that was only estimated may be this many times as large
MAX_DRAWS = 60


class Quadratures:
    """Of one sum of integrals. Each is worked out once."""

    def __init__(self, integrals: Sequence[Integral]) -> None:
        self._integrals = integrals
        self._known: dict[tuple[tuple[str, Fraction], ...], dict[int, Estimate | None]] = {}

    def at(self, setting: Point, bits: int) -> Estimate | None:
        """To so many bits of the integral of the modulus, at least."""
        known = self._known.setdefault(tuple(setting.items()), {})
        if better := [found for had, found in known.items() if (had >= bits if found else had <= bits)]:
            return next(filter(None, better), None)
        known[bits] = estimate(self._integrals, setting, bits)
        return known[bits]

    def known(self, setting: Point) -> Estimate | None:
        """The finest so far."""
        found = self._known.get(tuple(setting.items()), {})
        return next(filter(None, (found[bits] for bits in sorted(found, reverse=True))), None)

    def relative(self, setting: Point, bits: int) -> Estimate | None:
        """To so many bits of the value, if that is not too close to zero."""
        found, extra = self.at(setting, bits), 0
        while found and extra < min(MAX_CANCELLED, 3 * bits) and found.value.rel_accuracy_bits() < bits - 6:
            extra += bits if found.value.contains(0) else bits - found.value.rel_accuracy_bits()
            if (finer := self.at(setting, bits + extra)) is None:
                break
            found = finer
        return found

    def agree(self, value: Expression, setting: Point, bits: int) -> Truth:
        """To so many bits of the value. For the value zero, they are bits of the integral of the modulus."""
        if (found := self.at(setting, min(bits, VETO_BITS))) is None:
            return Truth.UNKNOWN
        ball = value_at(to_primitives(value), setting, 4 * bits + MAX_CANCELLED)
        if not ball.is_finite():
            return Truth.FALSE
        if bits > VETO_BITS and _overlap(found, ball):
            cancelled = 0 if ball.contains(0) else max(0, magnitude(acb(found.size)) - magnitude(ball))
            if cancelled > MAX_CANCELLED or (found := self.at(setting, bits + cancelled)) is None:
                return Truth.UNKNOWN
        if not _overlap(found, ball):
            return Truth.FALSE
        # A wide ball overlaps anything.
        return Truth.TRUE if ball.rad() <= found.size * arb(2) ** -bits else Truth.UNKNOWN


def _overlap(found: Estimate, ball: acb) -> bool:
    with precision(4 * MAX_CANCELLED):
        return not abs(found.value.mid() - ball) > SLACK * arb(found.value.rad())


def other_settings(setting: Point, assumptions: Assumptions) -> Iterator[Point]:
    """Spread over what the assumptions allow."""
    random, seen = Random(0), [setting]
    for draw in range(MAX_DRAWS):
        reach, point = 3 / (1 + draw // 8) ** 2, {}
        for name, value in setting.items():
            scaled = value * Fraction(random.uniform(1, 1 + reach)) ** random.choice((1, -1))
            whole = value + random.randint(-1, 1) * random.randint(1, 1 + abs(int(value)))
            point[name] = whole if name in assumptions.integers else Fraction(round(scaled * 2**20) | 1, 2**20)
        if point not in seen and assumptions.allow(point, 128):
            seen.append(point)
            yield point
