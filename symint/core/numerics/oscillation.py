"""Quadrature of an oscillating tail: cycle by cycle, with the partial sums extrapolated by Levin's u transform."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, pairwise

from flint import acb, arb

from symint.core.numerics.balls import to_ball
from symint.core.numerics.curves import Curve
from symint.core.numerics.gauss import GaussRule, is_slow_and_smooth
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import Estimate, over_interval, total, with_error

FAR, FARTHER = 10**4, 10**8  # cycles, at which the integrand's decay is measured
MAX_NEWTON_STEPS = 200
DOUBLINGS = 4  # of the start of a tail, which take it to where asymptotic series are quick


class Phase:
    """An angle that rises without bound, with its derivative."""

    def __init__(self, angle: Curve, rate: Curve) -> None:
        self._angle, self._rate = angle, rate

    def half_turns_at(self, place: acb) -> arb:
        return self._angle(place).real / arb.pi()

    def place_of(self, half_turns: Fraction, guess: acb, bits: int) -> acb | None:
        """Returns the place where the angle is so many half turns, by Newton's method from a guess on its left."""
        for _ in range(MAX_NEWTON_STEPS):
            change = ((acb.pi() * to_ball(half_turns) - self._angle(guess)) / self._rate(guess)).mid()
            if not change.is_finite():
                return None
            guess = acb((guess + change).real.max(guess.real / 2).min(2 * guess.real)).mid()
            if abs(change) <= abs(guess) * arb(2) ** -(bits - 12):
                return guess
        return None


def over_tail(curve: Curve, phase: Phase, start: acb, bits: int, parts: int) -> Estimate | None:
    """Estimates the integral from a positive `start` to infinity. Each half turn is integrated in so many parts, so
    that any jump falls between two of them.

    Sums over half turns alternate for most integrands. For the others, sums over whole turns have an expansion in
    1/n, and extrapolating those loses as many digits as it gains.
    """
    for half_turns, working in ((1, bits + 16), (2, 2 * bits + 32)):
        with precision(working + 64):
            cycles = _Cycles(curve, phase, working, half_turns, parts)
            if found := cycles.extrapolate(start, bits):
                return found
    return None


def over_algebraic_tail(curve: Curve, start: acb, bits: int) -> Estimate | None:
    """Estimates the integral from a positive `start` to infinity, of a power of x times a series in 1/x.

    Its integrals over equal steps are extrapolated, which needs no values far out, where special functions are slow.
    """
    working, step = 3 * bits // 2 + 24, start * 2**DOUBLINGS
    with precision(working + 64):
        near, far = (abs(curve(start * each) * each) for each in (FAR, FARTHER))
        if not far * 1.2 < near:  # extrapolation would also give a value to a divergent integral
            return None
        head = [GaussRule(curve, bits + 4)(start * 2**each, start * 2 ** (each + 1)) for each in range(DOUBLINGS)]
        if not all(head):
            return None
        value, size, _ = total(filter(None, head), working)
        rule, levin = GaussRule(curve, working), _Levin(value)
        for count in range(1, bits // 2 + 12):
            if (part := rule(step * count, step * (count + 1))) is None:
                return None
            levin.add(part.value.mid(), count)
            size += part.size
            if levin.has_settled(tolerance := size * arb(2) ** -bits):
                return Estimate(with_error(levin.limits[-1], tolerance), size, "oscillatory")
    return None


class _Cycles:
    def __init__(self, curve: Curve, phase: Phase, bits: int, half_turns: int, parts: int) -> None:
        self._curve, self._phase, self._bits = curve, phase, bits
        self._length, self._parts = half_turns, parts
        self._gauss = GaussRule(curve, bits) if is_slow_and_smooth(curve.expression) else None

    def extrapolate(self, start: acb, bits: int) -> Estimate | None:
        if (turns := (self._phase.half_turns_at(start).mid() * self._parts).floor().unique_fmpz()) is None:
            return None
        first = max(1, int(turns) // (self._parts * self._length) + 1)
        edges = [start, *islice(self._edges(int(turns) + 1, start), first * self._parts * self._length - int(turns))]
        if not (head := self._over(edges)):
            return None
        levin, size, cycles = _Levin(head.value), head.size, self._from(first, edges[-1])
        for count, cycle in enumerate(islice(cycles, bits // 2 + 12)):
            size += cycle.size if count < 4 else 0
            tolerance = size * arb(2) ** -bits
            levin.add(cycle.value.mid(), first + count)
            if count == 8 and self._length == 1 and not levin.alternates:
                return None
            if levin.has_settled(tolerance):
                found = Estimate(with_error(levin.limits[-1], tolerance), size, "oscillatory")
                return found if self._decays(first, edges[-1]) else None
        return None

    def _edges(self, part: int, place: acb | None) -> Iterator[acb]:
        while place is not None:
            place = self._phase.place_of(Fraction(part, self._parts), place, self._bits + 64)
            if place is not None:
                yield place
            part += 1

    def _from(self, cycle: int, near: acb) -> Iterator[Estimate]:
        count = self._parts * self._length
        edges = self._edges(cycle * count, near)
        ends = list(islice(edges, 1))
        while len(ends := [*ends[-1:], *islice(edges, count)]) > count and (found := self._over(ends)):
            yield found

    def _over(self, edges: list[acb]) -> Estimate | None:
        found = [
            (self._gauss and self._gauss(low, high)) or over_interval(self._curve, low.mid, high.mid, self._bits, 1)
            for low, high in pairwise(edges)
        ]
        return total(filter(None, found), self._bits) if found and all(found) else None

    def _decays(self, first: int, near: acb) -> bool:
        """Whether far cycles shrink fast enough. Extrapolation would also give a value to many divergent integrals."""
        rough = _Cycles(self._curve, self._phase, 48, self._length, self._parts)
        far, farther = (list(islice(rough._from(first + count, near), 2)) for count in (FAR, FARTHER))
        if len(far) < 2 or len(farther) < 2:
            return False
        pair, later_pair = (abs(each[0].value + each[1].value) for each in (far, farther))
        is_summable = later_pair.lower() * (FARTHER // FAR) * 1.2 <= pair.upper()
        return is_summable and farther[0].size * 1.2 <= far[0].size


class _Levin:
    """Extrapolates partial sums by Levin's u transform, computed as divided differences in 1/n (Sidi's W algorithm)."""

    def __init__(self, start: acb) -> None:
        self.sum, self.limits = start.mid(), list[acb]()
        self._terms: list[acb] = []
        self._rows: list[tuple[arb, acb, acb]] = []

    @property
    def alternates(self) -> bool:
        return (self._terms[-1] * self._terms[-2].conjugate()).real < 0

    def add(self, term: acb, index: int) -> None:
        self.sum += term
        self._terms.append(term)
        place, remainder = 1 / arb(index), index * term
        above, below = self.sum / remainder, 1 / remainder
        rows = [(place, above, below)]
        for earlier, earlier_above, earlier_below in self._rows:
            above, below = (above - earlier_above) / (place - earlier), (below - earlier_below) / (place - earlier)
            rows.append((earlier, above.mid(), below.mid()))
        self._rows = rows
        self.limits.append((above.mid() / below.mid()).mid())

    def has_settled(self, tolerance: arb) -> bool:
        last = self.limits[-4:]
        return len(last) == 4 and all(abs(each - last[-1]) < tolerance for each in last)
