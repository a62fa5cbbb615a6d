"""Quadrature over one interval with no break inside it.

Arb's integrator gives a rigorous enclosure where the integrand is holomorphic around the interval. Singular ends and
infinite intervals get the double-exponential rules (Takahasi and Mori, 1974), whose error is only estimated.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from flint import acb, arb, ctx

from symint.core.numerics.curves import Curve
from symint.core.numerics.precision import precision

Method: TypeAlias = Literal["rigorous", "double-exponential", "oscillatory"]  # from the most to the least certain
End: TypeAlias = Callable[[], acb]  # returns the place of a limit, at the precision in force
Function: TypeAlias = Callable[[acb], acb]

METHODS: tuple[Method, ...] = ("rigorous", "double-exponential", "oscillatory")
GUARD_BITS = 24
MAX_BITS = 6_000  # the highest working precision; it has to grow near a singular end
MIN_REACH, MAX_REACH = 3, 140  # the least and the greatest range of the transformed variable t
MAX_HALVINGS = 4  # how often an interval is halved if no rule converges on it
EVALUATIONS_PER_BIT = 40  # for Arb's integrator

_LEAST_TOLERANCE = arb(2) ** -(2**60)  # with a tolerance of zero, Arb would halve even the constant 0 without end


class Estimate(NamedTuple):
    value: acb  # its radius holds the error
    size: arb  # about the integral of the modulus
    method: Method

    def __neg__(self) -> "Estimate":
        with precision(MAX_BITS):  # negation rounds
            return self._replace(value=-self.value)


def total(estimates: Iterable[Estimate], bits: int) -> Estimate:
    parts = list(estimates)
    with precision(bits + GUARD_BITS):
        value, size = sum((each.value for each in parts), acb(0)), sum((each.size for each in parts), arb(0))
    return Estimate(value, size, max((each.method for each in parts), key=METHODS.index, default="rigorous"))


def with_error(value: acb, error: arb) -> acb:
    """Widens the ball by the error. A value that is exactly real stays so."""
    blur = arb(0, error.upper())
    return value + acb(blur, 0 if value.imag.is_zero() else blur)


def over_interval(curve: Curve, low: End, high: End, bits: int, halvings: int = MAX_HALVINGS) -> Estimate | None:
    """Returns the integral to `bits` bits of the integral of the modulus, or None if no rule converges."""
    if found := by_arb(curve, low, high, bits) or tanh_sinh(curve, low, high, bits):
        return found
    if not halvings:
        return None
    with precision(bits + GUARD_BITS):
        middle = (low() + (high() - low()) * 27 / 64).mid()  # off centre, where a symmetric function may be undefined
    left = over_interval(curve, low, lambda: middle, bits, halvings - 1)
    right = left and over_interval(curve, lambda: middle, high, bits, halvings - 1)
    return total([left, right], bits) if left and right else None


def arb_integral(
    function: Function, analytic: Function, start: acb, stop: acb, bits: int, size: arb, evaluations: int
) -> acb:
    """Returns a ball that holds the integral, aiming at an error of `size` / 2**bits on each subinterval.

    `analytic` must not be finite unless the function is holomorphic on the ball. Either function may raise.
    """
    raised: list[BaseException] = []

    def integrand(place: acb, must_be_analytic: bool) -> acb:
        if not raised:
            try:
                return analytic(place) if must_be_analytic else function(place)
            except BaseException as error:  # no exception can pass through Arb, which ends at once on a constant
                raised.append(error)
        return acb(0)

    tolerance = arb(2) ** -bits
    value = acb.integral(
        integrand,
        start,
        stop,
        rel_tol=tolerance,
        abs_tol=size * tolerance if size > 0 else _LEAST_TOLERANCE,
        eval_limit=evaluations,
        depth_limit=evaluations,
        use_heap=True,
    )
    if raised:
        raise raised[0]
    return value


def by_arb(curve: Curve, low: End, high: End, bits: int) -> Estimate | None:
    with precision(bits + GUARD_BITS):
        start, stop = low(), high()
        if not (curve.can_be_holomorphic and curve.analytic(start).is_finite() and curve.analytic(stop).is_finite()):
            return None
        heights = [abs(curve(start + (stop - start) * share / 37)).mid() for share in (4, 19, 31)]
        size = sum((each for each in heights if each.is_finite()), arb(0)) * abs(stop - start) / 3

        value = arb_integral(curve, curve.analytic, start, stop, bits + 6, size, EVALUATIONS_PER_BIT * bits)
        size = size.max(abs(value.mid()))
        return Estimate(value, size, "rigorous") if value.rad() <= size * arb(2) ** -bits else None


def tanh_sinh(function: Function, low: End, high: End, bits: int) -> Estimate | None:
    with precision(2 * bits + GUARD_BITS):
        width = (high() - low()).real
        halves = [_Half(low, width, _near_end), _Half(high, -width, _near_end)]
    return _Trapezoid(function, bits, halves).converge()


def tanh_sinh_from_ends(functions: Iterable[Function], width: End, bits: int) -> Estimate | None:
    """Does what `tanh_sinh` does, given the integrand as a function of the distance from each of its two ends."""
    with precision(2 * bits + GUARD_BITS):
        halves = [_Half(lambda: acb(0), width().real, _near_end, function) for function in functions]
    return _Trapezoid(lambda place: place, bits, halves).converge()


def exp_sinh(function: Function, end: End, direction: int, bits: int) -> Estimate | None:
    """Returns the integral, from left to right, over the half line that starts at the end and runs in the direction."""
    halves = [_Half(end, arb(direction), _towards_zero), _Half(end, arb(direction), _towards_infinity)]
    return _Trapezoid(function, bits, halves).converge()


class _Half(NamedTuple):
    """The nodes for t >= 0, or for t <= 0. Each is at `end + scale*offset`, which keeps its distance from the end."""

    end: End
    scale: arb
    node: Callable[[Fraction, int], tuple[arb, arb]]  # the offset and the weight
    function: Function | None = None  # if this half has its own


@lru_cache(maxsize=20_000)
def _towards_infinity(t: Fraction, bits: int) -> tuple[arb, arb]:
    with precision(bits + 2 * abs(math.ceil(t)) + 2 * GUARD_BITS):
        sinh, cosh = (arb(t.numerator) / t.denominator).sinh_cosh()
        offset = (arb.pi() * sinh / 2).exp()
        return offset.mid(), (offset * arb.pi() * cosh / 2).mid()


def _towards_zero(t: Fraction, bits: int) -> tuple[arb, arb]:
    return _towards_infinity(-t, bits)


@lru_cache(maxsize=20_000)
def _near_end(t: Fraction, bits: int) -> tuple[arb, arb]:
    root, rate = _towards_infinity(t, bits)
    with precision(bits + 2 * GUARD_BITS):
        offset = 1 / (1 + root * root)
        return offset.mid(), (2 * root * rate * offset * offset).mid()


class _DivergenceError(Exception):
    """The terms do not fall away, or cannot be computed."""


class _Trapezoid:
    """Halves the step until two sums agree."""

    def __init__(self, function: Function, bits: int, halves: list[_Half]) -> None:
        self._function, self._bits, self._halves = function, bits, halves
        self._sum, self._size, self._step = acb(0), arb(0), Fraction(1, 2)
        self._doubt = arb(0)  # a bound on the terms that were taken for zero
        self._ends: dict[tuple[End, int], acb] = {}

    def converge(self) -> Estimate | None:
        try:
            with precision(self._bits + GUARD_BITS):
                return self._converge()
        except _DivergenceError:
            return None

    def _converge(self) -> Estimate | None:
        reaches = [self._first_level(half) for half in self._halves]
        previous = self._sum / 2
        while self._step * self._bits > Fraction(1, 4):
            self._step /= 2
            for half, reach in zip(self._halves, reaches, strict=True):
                for index in range(1, int(reach / self._step), 2):
                    self._add(self._term(half, index * self._step))
            value, size = self._sum / self._step.denominator, self._size / self._step.denominator
            if self._step < Fraction(1, 4) and abs(value.mid() - previous.mid()) <= size * arb(2) ** -self._bits:
                found = Estimate(with_error(value, size * arb(2) ** -self._bits), size, "double-exponential")
                return found if self._doubt <= self._negligible() else None
            previous = value
        return None

    def _first_level(self, half: _Half) -> Fraction:
        """Adds terms outwards until they are negligible, and returns the value of t at which they became so."""
        self._add(self._term(half, Fraction(0)) / 2)
        reach = t = self._step
        while t <= MAX_REACH:
            try:
                term = self._term(half, t)
            except _DivergenceError:
                if t > reach > self._step:  # far out, a function such as exp(exp(x)) overflows
                    return reach
                raise
            if abs(term) <= self._negligible():
                if t >= MIN_REACH:
                    return reach if self._size > 0 else t
            else:
                reach = t + self._step
                self._add(term)
            t += self._step
        raise _DivergenceError

    def _negligible(self) -> arb:
        return self._size * arb(2) ** -(self._bits + 8)

    def _add(self, term: acb) -> None:
        self._sum += term
        self._size += abs(term.mid())

    def _term(self, half: _Half, t: Fraction) -> acb:
        offset, weight = half.node(t, self._bits)
        bits = ctx.prec
        while bits <= MAX_BITS:
            with precision(bits):
                if (end := self._ends.get((half.end, bits))) is None:
                    end = self._ends[half.end, bits] = half.end()
                term = (half.function or self._function)(end + (half.scale * offset).mid()) * weight * abs(half.scale)
            if term.is_finite() and term.rad() <= self._negligible().max(abs(term.mid()) * arb(2) ** -(self._bits + 4)):
                return term
            if term.is_finite() and not self._size > 0 and bits > 4 * self._bits:
                self._doubt += term.abs_upper()  # no ball can show a zero, so later terms must outweigh this one
                return acb(0)
            bits *= 2
        raise _DivergenceError
