"""The digits of a single integral: cuts it at its breaks, and chooses how each piece and each tail is enclosed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from flint import acb, arb

from symint.core.expression import (
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Call,
    Expression,
    Root,
    nodes,
    number,
    substitute,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Point, to_ball
from symint.core.numerics.curves import Curve
from symint.core.numerics.effort import Effort, NoEstimateError
from symint.core.numerics.enclosure import GUARD_BITS, Formula, deepen, enclosure
from symint.core.numerics.ends import End, Interval, Remainder, depths_from
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import Estimate, total
from symint.core.numerics.tails.coefficients import disc
from symint.reasoning.calculus.cases import FAILS, PointCase
from symint.reasoning.calculus.integrals import APPROXIMATE, Integral, is_approximate, order
from symint.reasoning.calculus.pieces import pieces_of
from symint.reasoning.calculus.places import EndlessError
from symint.verification.quadrature.branches import off_the_cuts
from symint.verification.quadrature.contours import Rotation
from symint.verification.quadrature.cycles import by_cycles
from symint.verification.quadrature.far_series import FarSeries, with_wave_series
from symint.verification.quadrature.phases import half_towards, has_opposed_exponentials, mirrored, phases_of

EVALUATIONS, EVALUATIONS_PER_BIT = 30_000, 500
CHEAP_ANGLE, MAX_ANGLE = 600, 20_000  # radians through which a tail is followed at once, and at most
MAX_TAIL_DEPTH = 24  # doublings of the place from which an oscillating tail is bounded
MAX_HALVINGS = 4  # of an interval whose breaks are too many to list at once


def enclose(integrals: Iterable[Integral], setting: Point, bits: int) -> Estimate | None:
    """Returns the sum of the integrals to `bits` bits of the integral of the modulus, or None.

    The limits may be in either order. If the method is "rigorous", the ball holds the value, and each integral
    converges.
    """
    return enclose_within(integrals, setting, bits, Effort(EVALUATIONS + EVALUATIONS_PER_BIT * bits))


def enclose_within(integrals: Iterable[Integral], setting: Point, bits: int, effort: Effort) -> Estimate | None:
    """Does what `enclose` does, with a given limit on the work."""
    with suppress(NoEstimateError, *FAILS):
        constant = [Integral(*(with_setting(part, setting) for part in integral)) for integral in integrals]
        if all(not each.symbols and can_be_enclosed(*each) for each in constant):
            encloser = _Encloser(bits + 4, effort)
            return total([part for integral in constant for part in encloser.of(integral)], bits)
    return None


def with_setting(expression: Expression, setting: Point) -> Expression:
    values = {name: number(value) for name, value in setting.items() if name in expression.symbols - {"x"}}
    return collect(substitute(expression, values)) if values else expression


def can_be_enclosed(*expressions: Expression) -> bool:
    """Whether their values on a wide ball can be trusted. An unknown function has no values at all."""
    for node in nodes(*map(to_primitives, expressions)):
        if isinstance(node, Call) and node.function.is_unknown:
            return False
        guessed = node.arguments if isinstance(node, Root) else node.arguments[:-1] if node.label == "hyper2f1" else ()
        if any(each.symbols for each in guessed):  # these are evaluated as if the balls were points
            return False
    return True


class _Encloser:
    def __init__(self, bits: int, effort: Effort) -> None:
        self._bits, self._effort, self._case = bits, effort, PointCase({})
        self._size = arb(0)  # of the parts so far; a later part need not be more accurate than they are

    def of(self, integral: Integral, halvings: int = MAX_HALVINGS) -> Iterator[Estimate]:
        integrand, low, high = integral
        if (side := order(high, low, self._case)) < 0:
            yield from (-each for each in self.of(Integral(integrand, high, low)))
        elif side:
            try:
                pieces = pieces_of(integral, self._case)
            except EndlessError:
                yield from self._with_endless_breaks(integral, halvings)
            else:
                for piece in pieces:
                    yield from (_sliver(integrand, end) for end in piece.ends if is_approximate(end))
                    yield from self._piece(Integral(piece.integrand, _inside(piece.low, 1), _inside(piece.high, -1)))

    def _with_endless_breaks(self, integral: Integral, halvings: int) -> Iterator[Estimate]:
        if parts := self._split_at_waves(integral):
            rest, tail = parts
            yield from self.of(rest, halvings)
            yield from self._oscillating(tail)
        elif integral.is_finite and halvings:
            middle = integral.inside()
            yield from self.of(integral._replace(high=middle), halvings - 1)
            yield from self.of(integral._replace(low=middle), halvings - 1)
        else:
            raise NoEstimateError

    def _piece(self, piece: Integral) -> Iterator[Estimate]:
        """Encloses an integral that has no break inside it."""
        if piece.integrand is ZERO:
            return
        interval = Interval.between(*piece.ends)
        with precision(192 + interval.resolving_bits()):
            start, stop = (end.cut(interval.first_depth(end)) for end in interval)
            stretch = start + (stop - start) * arb(0.4427, 2**-100)
            is_real = Curve(piece.integrand, {})(
                stretch
            ).imag.is_zero()  # it is analytic, so then it is real throughout
            plain = with_wave_series(off_the_cuts(piece.integrand, stretch))
        for part in self._without_breaks(piece._replace(integrand=plain)):
            yield part._replace(value=acb(part.value.real)) if is_real else part

    def _without_breaks(self, piece: Integral) -> Iterator[Estimate]:
        if parts := self._split_at_waves(piece):
            rest, tail = parts
            if order(rest.high, rest.low, self._case):
                yield from self._without_breaks(rest)
            yield from self._oscillating(tail, has_breaks=False)
        else:
            yield self._directly(piece)

    def _directly(self, piece: Integral) -> Estimate:
        integrand = Formula(Curve(piece.integrand, {}), "x", {}, self._effort)
        found = enclosure(integrand, Interval.between(*piece.ends), self._bits, self._size)
        self._size = self._size.max(found.size)
        return found

    def _split_at_waves(self, integral: Integral) -> tuple[Integral, Integral] | None:
        """If a limit needs `_oscillating`, returns a part without that limit, and the rest as a tail."""
        integrand, low, high = integral
        if high is INFINITY and (phases_of(integrand, self._case) or has_opposed_exponentials(integrand, self._case)):
            middle = number(1) if low is MINUS_INFINITY else distribute(low + 1)
            return integral._replace(high=middle), integral._replace(low=middle)
        if low is MINUS_INFINITY and phases_of((mirror := mirrored(integral)).integrand, self._case):
            return self._split_at_waves(mirror)
        for end, side in ((low, 1), (high, -1)):
            if end is INFINITY or end is MINUS_INFINITY:
                continue
            width = distribute(high - low) if integral.is_finite else number(2)
            other, middle = distribute(end + side * width), distribute(end + side * width / 2)
            tail = half_towards(Integral(integrand, *(end, other)[::side]), end)
            if phases_of(tail.integrand, self._case):
                return Integral(integrand, *((middle, high) if side > 0 else (low, middle))), tail
        return None

    def _oscillating(self, tail: Integral, has_breaks: bool = True) -> Iterator[Estimate]:
        """Encloses a tail by its decay if that is fast, or else along rays, or else from its first periods."""
        up_to = self.of if has_breaks else self._without_breaks
        phases = phases_of(tail.integrand, self._case)
        first = Interval.between(*tail.ends).first_depth(End(INFINITY, -1))
        if (decayed := self._where_negligible(tail, first)) and self._angle(phases, tail, decayed[0]) > MAX_ANGLE:
            decayed = None
        if not has_breaks and (far := self._by_far_series(tail, phases, first, decayed)):
            yield from up_to(tail._replace(high=far[0].low))
            yield Estimate(far[1], arb(0), "rigorous")
            yield from self._oscillating(far[0], has_breaks=False)
            return
        is_cheap = phases and decayed and self._angle(phases, tail, decayed[0]) <= CHEAP_ANGLE
        if not (is_cheap or has_breaks) and (rotated := self._rotated(tail, phases, first)):
            yield from up_to(tail._replace(high=number(2 ** rotated[0])))
            yield from map(self._directly, rotated[1])
        elif decayed:
            yield from up_to(tail._replace(high=number(2 ** decayed[0])))
            yield Estimate(decayed[1], arb(0), "rigorous")
        else:
            yield by_cycles(tail, self._case, self._bits, self._anew)

    def _by_far_series(
        self, tail: Integral, phases: list[Expression], first: int, decayed: tuple[int, acb] | None
    ) -> tuple[Integral, acb] | None:
        """Returns a later tail with one series fewer, and a ball that holds the difference that this makes there."""
        with suppress(*FAILS), precision(self._bits + GUARD_BITS):
            series = FarSeries(tail.integrand, self._bits, self._case, self._effort)
            tolerance = self._sampled_size(tail, first) * arb(2) ** -(self._bits + 4)
            for depth in range(first, decayed[0] if decayed else first + MAX_TAIL_DEPTH):
                if self._angle(phases, tail, depth) > MAX_ANGLE:
                    break
                if (difference := series.difference_from(depth)).is_finite() and difference.rad() <= tolerance:
                    return Integral(series.approximation, number(2**depth), INFINITY), difference
        return None

    def _sampled_size(self, tail: Integral, first: int) -> arb:
        curve, start = Curve(tail.integrand, {}), End(tail.low, 1).ball()
        steps = [arb(2) ** (index / 2 - 3.07) for index in range(2 * first + 16)]
        areas = [curve(start + step) * step / 3 for step in steps]
        return max([self._size, *(area.abs_lower() for area in areas if area.is_finite())])

    def _anew(self, integral: Integral, bits: int) -> Estimate:
        return total(_Encloser(bits, self._effort).of(integral), bits)

    def _where_negligible(self, tail: Integral, first: int) -> tuple[int, acb] | None:
        """Returns a depth beyond which the tail is too small to matter, and a ball that holds that part."""
        with precision(self._bits + GUARD_BITS):
            size = self._sampled_size(tail, first)
            remainder = Remainder(to_primitives(tail.integrand), "x", {}, self._effort)
            for depth in depths_from(first):
                if remainder(depth).is_finite():
                    return deepen(remainder, depth, size * arb(2) ** -(self._bits + 4), limit=MAX_TAIL_DEPTH)
                if depth > first + MAX_TAIL_DEPTH:
                    break
        return None

    def _rotated(self, tail: Integral, phases: list[Expression], first: int) -> tuple[int, list[Integral]] | None:
        with suppress(*FAILS), precision(64):
            rotation = Rotation(tail.integrand, self._case, self._effort)
            for depth in range(first, first + MAX_TAIL_DEPTH):
                if (angle := self._angle(phases, tail, depth)) > MAX_ANGLE:
                    break
                if angle < CHEAP_ANGLE and rotation.is_slow_at(depth, self._bits + GUARD_BITS):
                    continue
                if (integrals := rotation.integrals_from(depth)) is not None:
                    return depth, integrals
        return None

    def _angle(self, phases: list[Expression], tail: Integral, depth: int) -> float:
        """Returns about the angle through which the fastest wave turns before the cut at this depth."""
        with precision(64):
            ends = End(tail.low, 1).ball(), acb(2) ** depth
            turns = [abs(curve(ends[1]) - curve(ends[0])) for curve in (Curve(phase, {}) for phase in phases)]
            return max((float(turn) for turn in turns if turn.is_finite()), default=0.0)


def _uncertainty(place: Expression) -> Fraction:
    """Returns a distance within which an approximate place is certain to have its break."""
    return Fraction(2 * (1 + abs(int(place.label))), APPROXIMATE)


def _inside(end: Expression, side: int) -> Expression:
    """Moves an approximate end so far into its piece that the piece's formula certainly holds from there on."""
    return number(end.label + side * _uncertainty(end)) if is_approximate(end) else end


def _sliver(integrand: Expression, end: Expression) -> Estimate:
    """Bounds the integral over the part that `_inside` leaves out."""
    with precision(2 * APPROXIMATE.bit_length()):
        width = to_ball(_uncertainty(end)).real
        values = Curve(integrand, {})(to_ball(end.label) + disc(width, is_real=True))
        if not values.is_finite():
            raise NoEstimateError
        return Estimate(disc(2 * abs(values) * width, values.imag.is_zero()), arb(0), "rigorous")
