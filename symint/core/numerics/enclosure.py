"""Encloses an integral over an interval inside which the integrand is holomorphic.

The part next to each singular or infinite end is enclosed by an expansion, and Arb's integrator encloses the rest.
Samples only choose the tolerance and the precision, so a result is right whatever they miss, and proves convergence.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Protocol, TypeAlias

from flint import acb, arb

from symint.core.expression import Expression
from symint.core.numerics.balancing import Balancer
from symint.core.numerics.balls import UNDEFINED
from symint.core.numerics.centred import CentredCurve
from symint.core.numerics.curves import Curve
from symint.core.numerics.effort import Effort, NoEstimateError
from symint.core.numerics.ends import End, Interval, Remainder, depths_from
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import MAX_BITS, Estimate, arb_integral
from symint.core.numerics.tails.coefficients import disc

Tolerance: TypeAlias = Callable[[acb], arb]  # the error that is allowed in the integrand's value at a place

GUARD_BITS = 32
SPARE_BITS = 10  # by which each part is more accurate than the sum must be
MAX_DEPTH = 1_500  # beyond the first bound, to which an end is followed
MAX_CALLS = 2**20  # of the integrand by Arb; the counted effort normally ends the work much sooner
SAMPLES_PER_END = 6
PLAIN_FAILURES = 200

_SHARES = (0.0731, 0.3109, 0.5237, 0.6971, 0.9173)  # of the middle part, where the integrand is sampled


class Integrand(Protocol):
    def __call__(self, place: acb, tolerance: Tolerance) -> acb:
        """Encloses the values on a real ball. At a point, an error below the tolerance is good enough."""

    def analytic(self, place: acb) -> acb:
        """Encloses the values on a complex ball. It is not finite unless the function is holomorphic there."""

    def sample(self, place: acb) -> acb:
        """Returns about the value. Its radius is the part of the error that a higher precision would remove."""

    def remainder(self, end: End) -> Callable[[int], acb]:
        """Returns a function that encloses the integral between the end and its cut at a depth, if it can."""


class Formula:
    """An integrand that is given by an expression, with balls for its other symbols."""

    def __init__(self, curve: Curve, variable: str, balls: Mapping[str, acb], effort: Effort) -> None:
        self._curve, self._variable, self._balls, self._effort = curve.given(balls), variable, balls, effort
        self._failures = 0
        self._balancer: Balancer | None = None
        self._centred: dict[Expression, CentredCurve] = {}

    def __call__(self, place: acb, tolerance: Tolerance) -> acb:
        value = self.sample(place)
        return value if value.is_finite() else self._second_try(place)

    def analytic(self, place: acb) -> acb:
        self._effort.spend()
        value = self._curve.analytic(place)
        return value if value.is_finite() else self._second_try(place)

    def _second_try(self, place: acb) -> acb:
        """Most balls that fail do hold a singularity, so the slower evaluation starts only after many have failed."""
        self._failures += 1
        if self._failures < PLAIN_FAILURES:
            return UNDEFINED
        self._effort.spend(4)
        self._balancer = self._balancer or Balancer(self._curve.expression, self._variable, self._balls)
        if (form := self._balancer.near(place)) not in self._centred:
            self._centred[form] = CentredCurve(form, self._variable, self._balls)
        return self._centred[form].analytic(place)

    def sample(self, place: acb) -> acb:
        self._effort.spend()
        return self._curve(place)

    def remainder(self, end: End) -> Remainder:
        far = end.sent_to_infinity(self._curve.expression, self._variable)
        return Remainder(far, self._variable, self._balls, self._effort)


def enclosure(integrand: Integrand, interval: Interval, bits: int, least_size: arb) -> Estimate:
    """Returns the integral to `bits` bits of its size, or of `least_size` if that is more. Raises `NoEstimateError`."""
    return _Enclosure(integrand, interval, bits, least_size).compute()


def deepen(
    remainder: Callable[[int], acb], depth: int, tolerance: arb, limit: int = MAX_DEPTH
) -> tuple[int, acb] | None:
    """Returns a depth from this one on at which the remainder is within the tolerance, and its value there."""
    extra = 0
    while extra < limit:
        if (value := remainder(depth + extra)).is_finite() and value.rad() <= tolerance:
            return depth + extra, value
        extra += 1 + extra // 5
    return None


class _Enclosure:
    def __init__(self, integrand: Integrand, interval: Interval, bits: int, least_size: arb) -> None:
        self._integrand, self._interval, self._bits, self._least_size = integrand, interval, bits, least_size
        self._working = bits + GUARD_BITS + interval.resolving_bits()
        self._firsts = {end: interval.first_depth(end) for end in interval}
        self._depths: dict[End, int] = {}  # of the cuts at the singular ends
        self._heights: list[tuple[acb, acb]] = []  # each place at which Arb asked for a value, and that value

    def compute(self) -> Estimate:
        with precision(self._working):
            remainders = {end: found for end in self._interval if (found := self._bounded_remainder(end))}
        size, working = self._sampled_size(self._working)
        with precision(working):
            tolerance = size.max(self._least_size) * arb(2) ** -(self._bits + 4)
            beyond = acb(0)
            for end, remainder in remainders.items():
                if (deeper := deepen(remainder, self._depths[end], tolerance)) is None:
                    raise NoEstimateError
                self._depths[end], beyond = deeper[0], beyond + deeper[1]
        if remainders:
            deepest = max((depth for end, depth in self._depths.items() if end.is_finite), default=0)
            size, working = self._sampled_size(max(working, self._working + deepest))
        for bits in (working, 2 * working):
            with precision(bits):
                if not (value := beyond + self._between_cuts(size)).is_finite():
                    break
                size = size.max(abs(value.mid())).mid()
                if self._is_accurate(value, size) or self._is_accurate(value, size := self._observed_size(size)):
                    return Estimate(value, size, "rigorous")
        raise NoEstimateError

    def _is_accurate(self, value: acb, size: arb) -> bool:
        return bool(value.rad() <= size.max(self._least_size) * arb(2) ** -self._bits)

    def _bounded_remainder(self, end: End) -> Callable[[int], acb] | None:
        """Finds the first depth with a bound. Returns None if Arb's integrator can go all the way to the end."""
        near = self._firsts[end] + self._working // 2
        if end.is_finite and self._integrand.analytic(end.ball() + disc(end.distance(near), False)).is_finite():
            return None
        remainder = self._integrand.remainder(end)
        for depth in depths_from(self._firsts[end]):
            if remainder(depth).is_finite():
                self._depths[end] = depth
                return remainder
        if end.is_finite and self._integrand(end.ball().union(end.cut(near)), lambda _: arb(0)).is_finite():
            return None
        raise NoEstimateError

    def _samples(self) -> Iterator[tuple[acb, arb]]:
        """Yields places between the cuts, each with the length that it stands for."""
        start, stop = (end.cut(self._firsts[end]) for end in self._interval)
        for share in _SHARES:
            yield start + (stop - start) * share, abs(stop - start) / len(_SHARES)
        for end, last in self._depths.items():
            first = self._firsts[end]
            count = min(SAMPLES_PER_END, last - first)
            for index in range(count + 1):
                depth = first + (last - first) * (index / (count or 1)) ** 2 - 0.0137
                yield end.cut(depth), end.distance(depth)

    def _sampled_size(self, working: int) -> tuple[arb, int]:
        """Returns about the integral of the modulus, and a precision at which rounding errors are small beside it."""
        while working <= MAX_BITS:
            with precision(working):
                areas = [self._integrand.sample(place) * length for place, length in self._samples()]
                size = sum((area.abs_lower() for area in areas if area.is_finite()), arb(0)).mid()
                allowed = size.max(self._least_size) * arb(2) ** -(self._bits + SPARE_BITS)
                if all(area.is_finite() and area.rad() <= allowed for area in areas):
                    return size, working
            working += max(64, working // 2)
        raise NoEstimateError

    def _between_cuts(self, size: arb) -> acb:
        start, stop = (end.cut(self._depths[end]) if end in self._depths else end.ball() for end in self._interval)
        size = size.max(self._least_size)
        tolerance = size * arb(2) ** -(self._bits + SPARE_BITS)
        width = abs(stop - start) if self._interval.low.is_finite and self._interval.high.is_finite else None
        singular = [end.ball() for end in self._depths if end.is_finite]

        def tolerance_at(place: acb) -> arb:
            """The nodes crowd towards a singular end, so each of them counts for less there."""
            lengths = [1 + abs(place) if width is None else width, *(abs(place - end) for end in singular)]
            return tolerance / min(length.upper() for length in lengths)

        def function(place: acb) -> acb:
            value = self._integrand(place, tolerance_at)
            self._heights.append((place, value))
            return value

        self._heights.clear()
        return arb_integral(function, self._integrand.analytic, start, stop, self._bits + SPARE_BITS, size, MAX_CALLS)

    def _observed_size(self, size: arb) -> arb:
        """Returns the size by the values that Arb asked for. They reveal any peak that the samples missed."""
        points = sorted((place.real.mid(), value.abs_lower()) for place, value in self._heights if value.is_finite())
        areas = ((right - left) * first.min(second) for (left, first), (right, second) in pairwise(points))
        return size.max(sum(areas, arb(0))).mid()
