"""Isolates the real zeros of one definite function with enclosures, so that none can be stepped over.

Each box of the interval is shown to hold no zero, or the function is shown to be monotonic on it. A zero that has no
closed form becomes an approximate place.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import acb

from symint.core.algebra.quotients import together
from symint.core.expression import INFINITIES, ONE, PI, ZERO, Expression, number, substitute
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import is_nonzero, midpoint, sign_of, to_ball
from symint.core.numerics.curves import Curve
from symint.core.numerics.precision import precision
from symint.core.numerics.roots import real_roots
from symint.reasoning.assumptions.intervals import Bounds
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import APPROXIMATE, Integral, approximate, at, is_approximate, is_between

BITS, FINE_BITS = 128, 480
MAX_BOXES = 1_500
FEW_BOXES = 64  # for a first look, before any algebra
MAX_ORDER = 6  # of a zero at a limit
MAX_DENOMINATOR = 24  # of a fraction, or a multiple of pi, that is tried as the exact place of a zero

_WIDTH = Fraction(1, APPROXIMATE * 2**40)  # of the box that a zero is narrowed to
_MARGIN = Fraction(2**10, APPROXIMATE)  # places this close to an approximate one are taken together with it
_NARROW = 2**70  # a box this many times as narrow as its place is large is not cut further
_SHARE = Fraction(509, 1024)  # a box is cut off its centre, where a symmetric function may be zero
_LADDER = (0, 2, 4, 7, 10, 14, 20, 32, 64, 128)  # how near to a limit a place is, in bits


class _StalledError(UndecidedError):
    """No enclosure is sharp enough near this place, where the function may have a multiple zero."""

    def __init__(self, place: Fraction) -> None:
        super().__init__()
        self.place = place


def clear_of_approximate_ends(span: Integral) -> Integral:
    """Returns the span less a margin at each approximate limit. `require_no_other_zero` covers the margin."""
    ends = (end + side * _MARGIN if is_approximate(end) else end for end, side in zip(span.ends, (1, -1), strict=True))
    rounded = (number(Fraction(round(end.label / _WIDTH)) * _WIDTH) if is_approximate(end) else end for end in ends)
    return Integral(span.integrand, *rounded)


def enclosure_near(function: Expression, place: Expression, case: Case) -> acb:
    """Returns a ball that holds the function's values around an approximate place, margin included."""
    with precision(FINE_BITS):
        return Curve(function, case.setting)(_box(*neighbourhood(place)))


def neighbourhood(place: Expression) -> tuple[Fraction, Fraction]:
    return place.label - 4 * _MARGIN, place.label + 4 * _MARGIN


def require_no_other_zero(function: Expression, place: Expression, case: Case) -> None:
    """Raises `UndecidedError` unless the function is zero, around an approximate place, only at that very place."""
    if not case.is_concrete(function):
        raise UndecidedError
    if is_nonzero(enclosure_near(function, place, case)):
        return
    own = case.vanishing_at.get(place)
    if own is None or not is_nonzero(enclosure_near(primitive_derivative(own, "x"), place, case)):
        raise UndecidedError
    quotients = (together(function / own**order) for order in range(1, MAX_ORDER))
    if not any(is_nonzero(enclosure_near(each, place, case)) for each in quotients):
        raise UndecidedError


def is_beside(first: Expression, second: Expression, case: Case) -> bool:
    """Whether an approximate place is too close to another place to be told from it."""
    return second not in INFINITIES and abs(case.approximately(first - second)) * APPROXIMATE < 2


def has_no_zero(function: Expression, span: Integral, case: Case, crossings: bool) -> bool:
    """Whether a few enclosures show that it neither vanishes on a closed interval nor, if asked, crosses the axis."""
    curve, ends = Curve(function, case.setting), [case.ball(end).real for end in span.ends]
    with precision(64):
        if not all(is_nonzero(curve(acb(end))) for end in ends):
            return False
        waiting = [(ends[0], ends[1])]
        for _ in range(FEW_BOXES):
            low, high = waiting.pop()
            ball = curve(acb(low.union(high)))
            may_cross = crossings and ball.imag.contains(0) and not (ball.imag.is_zero() or ball.real > 0)
            if not is_nonzero(ball) or may_cross:
                middle = ((low + high) / 2).mid()
                waiting += [(low, middle), (middle, high)]
            if not waiting:
                return True
    return False


def polynomial_zeros(coefficients: Sequence[Expression], case: Case) -> list[Expression]:
    """Returns approximate places for all real roots, and perhaps for some that are nearly real."""
    with precision(2 * FINE_BITS):
        roots = real_roots([Curve(each, case.setting)(acb(0)) for each in coefficients])
        if not all(root.rad() * APPROXIMATE < 1 for root in roots):
            raise UndecidedError
    return [approximate(midpoint(root)) for root in roots]


def isolated_zeros(function: Expression, span: Integral, case: Case) -> list[Expression]:
    """Returns every zero of a real function that is analytic between the limits, or raises `UndecidedError`."""
    isolator = _Isolator(function, case)
    try:
        return list(isolator.zeros(isolator.inner_edge(span, 1), isolator.inner_edge(span, -1)))
    except _StalledError as error:
        if (place := isolator.exact_zero(error.place)) is None or not is_between(place, span, case):
            raise UndecidedError from None
    left, right = span._replace(high=place), span._replace(low=place)
    return [*isolated_zeros(function, left, case), place, *isolated_zeros(function, right, case)]


def sole_zero(function: Expression, span: Integral, first_sign: int, case: Case) -> Expression:
    """Returns the zero of a function that is monotonic between the limits, and changes its sign from `first_sign`."""
    isolator, ends = _Isolator(function, case), []
    for side in (1, -1):
        places = _towards_end(clear_of_approximate_ends(span), side, case)
        if (place := next((each for each in places if isolator.sign_at(each) == side * first_sign), None)) is None:
            raise UndecidedError
        ends.append(place)
    return isolator.narrowed(ends[0], ends[1], first_sign)


def _towards_end(span: Integral, side: int, case: Case) -> Iterator[Fraction]:
    """Yields places between the limits that come ever closer to the lower one (side 1) or the upper one."""
    inside = Integral(ZERO, *(end if end in INFINITIES else number(case.finely(end)) for end in span.ends))
    for bits in _LADDER:
        share = _SHARE / 2 ** (bits + 1)
        yield Fraction(inside.inside(share if side > 0 else 1 - share).label)


def _box(low: Fraction, high: Fraction) -> acb:
    return acb(to_ball(low).real.union(to_ball(high).real))


class _Isolator:
    def __init__(self, function: Expression, case: Case) -> None:
        self._function, self._case = function, case
        self._curve = Curve(function, case.setting)
        self._rate = Curve(primitive_derivative(function, "x"), case.setting)

    def sign_at(self, place: Fraction) -> int:
        """Returns 0 if no affordable precision tells."""
        for bits in (BITS, FINE_BITS, 4 * FINE_BITS):
            with precision(bits):
                if side := sign_of(self._curve(to_ball(place)).real):
                    return side
        return 0

    def inner_edge(self, span: Integral, side: int) -> Fraction:
        """Returns a place between which and the lower limit (side 1) or the upper one there is no zero."""
        end = span.low if side > 0 else span.high
        leading = None if end in INFINITIES else self._first_nonzero_derivative(end)
        fixed = {name: number(self._case.setting[name]) for name in self._case.fixed}
        for place in _towards_end(span, side, self._case):
            if leading is not None:
                with precision(FINE_BITS):
                    if is_nonzero(leading(acb(self._case.ball(end).real.union(to_ball(place).real)))):
                        return place
            rim = Integral(ZERO, *(substitute(end, fixed), number(place))[::side])
            if Bounds(rim.within()).keeps_one_sign(substitute(self._function, fixed)):
                return place
        raise UndecidedError

    def _first_nonzero_derivative(self, end: Expression) -> Curve | None:
        """By Taylor's theorem, the function has no further zero as far from the limit as this derivative has none."""
        derivative = self._function
        with suppress(*FAILS):
            for _ in range(MAX_ORDER):
                if not self._case.is_zero(substitute(derivative, {"x": end})):
                    return Curve(derivative, self._case.setting)
                derivative = to_primitives(collect(primitive_derivative(derivative, "x")))
        return None

    def zeros(self, low: Fraction, high: Fraction) -> Iterator[Expression]:
        waiting = [(low, high)]
        for _ in range(MAX_BOXES):
            low, high = waiting.pop()
            middle = low + (high - low) * _SHARE
            with precision(BITS):
                box, centre = _box(low, high), to_ball(middle)
                is_clear = is_nonzero(self._curve(box))
                slope = box if is_clear else self._rate(box)
                is_clear = is_clear or is_nonzero(self._curve(centre) + slope * (box - centre))
            if not is_clear and is_nonzero(slope):
                first, second = self.sign_at(low), self.sign_at(high)
                if not (first and second):
                    raise _StalledError(high if first else low)
                if first != second:
                    yield self.narrowed(low, high, first)
            elif not is_clear:
                if (high - low) * _NARROW < 1 + abs(middle):
                    raise _StalledError(middle)
                waiting += [(middle, high), (low, middle)]
            if not waiting:
                return
        raise _StalledError(middle)

    def narrowed(self, low: Fraction, high: Fraction, first_sign: int) -> Expression:
        """Returns the one zero in a box, at whose lower end the function has `first_sign`."""
        has_guessed = False
        while high - low > _WIDTH:
            if not has_guessed and (high - low) * 2**40 < 1:
                has_guessed, guess = True, self.exact_zero(low)
                if guess is not None and low <= self._case.finely(guess) <= high:
                    return guess
            middle = Fraction(round((low + (high - low) * _SHARE) * 4 / _WIDTH), 4) * _WIDTH
            if not (side := self.sign_at(middle)):
                raise UndecidedError
            low, high = (middle, high) if side == first_sign else (low, middle)
        return approximate(low)

    def exact_zero(self, near: Fraction) -> Expression | None:
        """Returns a short fraction or multiple of pi near the place, if algebra shows the function to vanish there."""
        for unit in (ONE, PI):
            share = (near / self._case.approximately(unit)).limit_denominator(MAX_DENOMINATOR)
            with suppress(*FAILS):
                if self._case.is_zero(simplify(at(self._function, guess := collect(share * unit)), self._case)):
                    return guess
        return None
