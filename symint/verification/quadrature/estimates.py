"""The fast quadrature, with which closed forms are confirmed. Its work is counted, so it gives up quickly."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from flint import acb, acb_poly, arb

from symint.core.algebra.shapes import degree, varying_nodes
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Sum,
    X,
    add,
    call,
    fold,
    nodes,
    number,
    symbol,
    terms_of,
)
from symint.core.expression.angles import products_to_sums, shifted_plainly
from symint.core.expression.collecting import collect, expand, recollect, replaced
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.expression.primitives import bases, cuts, has_step, poles, to_primitives
from symint.core.numerics.balls import Point, midpoint
from symint.core.numerics.curves import Curve, sharp_summit
from symint.core.numerics.effort import CountedCurve, Effort, NoEstimateError
from symint.core.numerics.oscillation import Phase, over_algebraic_tail, over_tail
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import End, Estimate, by_arb, exp_sinh, over_interval, tanh_sinh_from_ends, total
from symint.reasoning.calculus.cases import FAILS, Case, PointCase
from symint.reasoning.calculus.constants import in_real_waves
from symint.reasoning.calculus.integrals import Integral, at, order
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.pieces import pieces_of
from symint.reasoning.calculus.places import EndlessError
from symint.verification.quadrature.beats import Beats, beats_of
from symint.verification.quadrature.enclosures import enclose_within
from symint.verification.quadrature.phases import FAR, SPECIAL_WAVES, growth_of, half_towards, mirrored, phases_of

EVALUATIONS, EVALUATIONS_PER_BIT = 8_000, 200
MAX_PARTS = 24  # into which half a turn of the slowest phase is divided
MAX_PEAKS = 8
ROUGH_BITS = 8
SPECIAL_COST = 5  # about how much longer it takes to evaluate an integrand that has a special function
MAX_DEGREE = 12  # of a polynomial whose roots are looked at
MAX_DEPTH = 4  # how often an interval is halved if its breaks are too many to list at once

_WAVES = ("sin", "cos", "floor")


def estimate(integrals: Iterable[Integral], setting: Point, bits: int) -> Estimate | None:
    """Returns the sum of the integrals to `bits` bits of the integral of the modulus, or None.

    The limits may be in either order. The error may be only estimated, so a result does not prove convergence.
    """
    given, case = list(integrals), PointCase(setting)
    evaluations = EVALUATIONS + EVALUATIONS_PER_BIT * bits

    def by_rules() -> Estimate | None:
        with suppress(NoEstimateError, *FAILS):
            quadrature = _Quadrature(case, bits, Effort(evaluations))
            return total([part for integral in given for part in quadrature.of(integral)], bits)
        return None

    def by_bounds(allowed: int) -> Estimate | None:
        return enclose_within(given, setting, bits, Effort(allowed))

    # Enclosures adapt to any scale, so they take over where the rules fail. They are also the more reliable on waves.
    if any(_has_elementary_waves(integral, case) for integral in given):
        return by_bounds(evaluations) or by_rules()
    calls = (node for node in nodes(*(each.integrand for each in given)) if isinstance(node, Call))
    is_elementary = all(node.label in ELEMENTARY_NAMES for node in calls)
    return by_rules() or by_bounds(evaluations if is_elementary else evaluations // SPECIAL_COST)


def _has_elementary_waves(integral: Integral, case: Case) -> bool:
    """Whether it has an infinite limit, and oscillates without the help of a special function."""
    if integral.is_finite or any(node.label in SPECIAL_WAVES for node in nodes(integral.integrand)):
        return False
    with suppress(*FAILS):
        return bool(phases_of(integral.integrand, case))
    return False


def _is_special(integrand: Expression) -> bool:
    return any(
        node.label not in ELEMENTARY_NAMES if isinstance(node, Call) else isinstance(node, Power) and _is_open(node)
        for node in varying_nodes(integrand)
    )


def _is_open(power: Power) -> bool:
    """Whether its exponent is a parameter, which may bring it as close to a pole as it likes."""
    return bool(power.exponent.symbols) and "x" not in power.exponent.symbols


def _required(found: Estimate | None) -> Estimate:
    if found is None:
        raise NoEstimateError
    return found


class _Quadrature:
    def __init__(self, case: Case, bits: int, effort: Effort) -> None:
        self._case, self._bits, self._effort, self._depth = case, bits, effort, 0

    def of(self, integral: Integral) -> Iterator[Estimate]:
        integrand, low, high = integral
        if (side := order(high, low, self._case)) < 0:
            yield from (-each for each in self.of(Integral(integrand, high, low)))
        elif side:
            try:
                pieces = pieces_of(integral, self._case)
            except EndlessError:
                yield from self._with_endless_breaks(integral)
            else:
                yield from (part for piece in pieces for part in self._piece(piece))

    def _end(self, place: Expression) -> End:
        curve = Curve(place, self._case.setting)
        return lambda: curve(acb(0))

    def _piece(self, piece: Integral) -> Iterator[Estimate]:
        if piece.integrand is ZERO:
            return
        curve = CountedCurve(piece.integrand, self._case.setting, self._effort)
        if found := self._from_the_ends(piece):
            yield found
            return
        if piece.is_finite and (found := by_arb(curve, self._end(piece.low), self._end(piece.high), self._bits)):
            yield found
            return
        places = [piece.low, *self._peaks(piece), piece.high]
        for low, high in pairwise([piece.low, ZERO, piece.high] if places == [MINUS_INFINITY, INFINITY] else places):
            part = Integral(piece.integrand, low, high)
            if part.is_finite and not any(self._phases(half_towards(part, end)) for end in part.ends):
                yield _required(over_interval(curve, self._end(low), self._end(high), self._bits))
            elif part.is_finite:
                yield from self._by_halves(part)
            else:
                yield from self._tail(part if high is INFINITY else mirrored(part))

    def _from_the_ends(self, piece: Integral) -> Estimate | None:
        """Integrates a special function, or a symbolic power, in the distance from each limit.

        At a singular limit other than 0, a factor such as 1 - x would otherwise need thousands of bits. Special
        functions are slow at those, and on the wide balls of Arb's integrator.
        """
        if piece.low is MINUS_INFINITY or not _is_special(piece.integrand):
            return None
        if not piece.is_finite:
            if piece.low is ZERO or self._phases(piece) or self._peaks(piece):
                return None
            return exp_sinh(self._beside(piece, piece.low, 1), self._end(ZERO), 1, self._bits)
        if self._peaks(piece) or any(self._phases(half_towards(piece, end)) for end in piece.ends):
            return None
        curves = [self._beside(piece, piece.low, 1), self._beside(piece, piece.high, -1)]
        return tanh_sinh_from_ends(curves, self._end(piece.high - piece.low), self._bits)

    def _beside(self, piece: Integral, end: Expression, side: int) -> Curve:
        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            node = recollect(node, arguments)
            return expand(node) if isinstance(node, Sum) and "x" in node.symbols and degree(node) <= 4 else node

        moved = fold(at(to_primitives(piece.integrand), end + side * X), visit)
        return CountedCurve(shifted_plainly(moved), self._case.setting, self._effort)

    def _by_halves(self, integral: Integral) -> Iterator[Estimate]:
        """Integrates each half of a finite interval as a tail, by sending its limit to infinity."""
        for end in integral.ends:
            half = half_towards(integral, end)
            yield from self._with_endless_breaks(half) if self._phases(half) else self.of(half)

    def _peaks(self, piece: Integral) -> list[Expression]:
        """Returns places where a rule could miss a feature: near roots of polynomials, and at summits of terms."""
        places = set[Fraction]()
        for side, end, other in zip((-1, 1), piece.ends, piece.ends[::-1], strict=True):
            start = arb(0) if other in INFINITIES else self._case.ball(other).real
            for term in terms_of(piece.integrand)[:MAX_PEAKS] if end in INFINITIES else ():
                if not self._phases(piece.of(term)):
                    places.update(filter(None, [sharp_summit(Curve(term, self._case.setting), start, side)]))
        for node in nodes(piece.integrand):
            if isinstance(node, Sum) and "x" in node.symbols and 1 < len(found := _coefficients(node)) < MAX_DEGREE:
                with precision(128), suppress(ValueError):  # the roots cannot be told apart
                    roots = acb_poly([self._case.ball(each) for each in found]).roots(tol=2.0**-60, maxprec=256)
                    sharp = (root.real for root in roots if abs(root.imag) * 4 < abs(root.real))
                    places.update(Fraction(float(root)) for root in sharp if abs(root) < 1e300)
        ends = [None if end in (MINUS_INFINITY, INFINITY) else self._case.approximately(end) for end in piece.ends]
        clear = [
            place
            for place in sorted(places)
            if all(
                end is None or side * (place - end) > abs(place) / 2**20
                for end, side in zip(ends, (1, -1), strict=True)
            )
        ]
        return [number(place) for place in clear[:MAX_PEAKS]]

    def _with_endless_breaks(self, integral: Integral) -> Iterator[Estimate]:
        if integral.is_finite and any(self._phases(half_towards(integral, end)) for end in integral.ends):
            yield from self._by_halves(integral)
        elif integral.is_finite:
            if (depth := self._depth) == MAX_DEPTH:
                raise NoEstimateError
            middle, self._depth = integral.inside(), depth + 1
            yield from (*self.of(integral._replace(high=middle)), *self.of(integral._replace(low=middle)))
            self._depth = depth
        elif integral.low is MINUS_INFINITY:
            middle = ZERO if integral.high is INFINITY else integral.high
            yield from self.of(mirrored(integral._replace(high=middle)))
            yield from self.of(integral._replace(low=middle))
        elif places := [*self._lone_breaks(integral), *self._peaks(integral)]:
            beyond = number(math.floor(max(map(self._case.approximately, places))) + 1)
            yield from self.of(integral._replace(high=beyond))
            yield from self._oscillating(integral._replace(low=beyond), self._phases(integral))
        else:
            yield from self._oscillating(integral, self._phases(integral))

    def _lone_breaks(self, tail: Integral) -> Iterator[Expression]:
        """Yields the breaks that do not recur. Extrapolation must start beyond them, or it would miss the change."""
        primitive = to_primitives(tail.integrand)
        for guard in bases([*cuts(primitive), *poles(primitive)]):
            for steady in self._envelopes(tail.of(guard)) if self._phases(tail.of(guard)) else [guard]:
                yield from (piece.low for piece in pieces_of(tail.of(call("sign", steady)), self._case)[1:])

    def _envelopes(self, guard: Integral) -> list[Expression]:
        """Returns the guard with its waves at their least and at their greatest, or nothing if it is periodic.

        Raises `UndecidedError` if it is not periodic and yet changes its sign without end.
        """
        calls = (each for each in nodes(guard.integrand) if isinstance(each, Call) and each.label in _WAVES)
        waves = [each for each in calls if growth_of(each.argument, self._case)]

        def at_height(height: Expression) -> Expression:
            plain = (each.argument - (1 + height) / 2 if each.label == "floor" else height for each in waves)
            return expand(replaced(guard.integrand, dict(zip(waves, map(collect, plain), strict=True))))

        if "x" not in at_height(symbol("wave'")).symbols:
            return []
        limit(call("sign", guard.integrand), INFINITY, -1, self._case)  # it raises if there is none
        return [at_height(ONE), at_height(MINUS_ONE)]

    def _tail(self, tail: Integral) -> Iterator[Estimate]:
        curve = CountedCurve(tail.integrand, self._case.setting, self._effort)
        if phases := self._phases(tail):
            with precision(128):
                height = abs(curve(acb(FAR)))  # a series may have no value so far out, and then the rule must tell
                dies_away = height < arb(2) ** -(FAR**0.5) or not height.is_finite()
            if dies_away and (found := exp_sinh(curve, self._end(tail.low), 1, self._bits)):
                yield found
            else:
                yield from self._oscillating(tail, phases)
        elif found := exp_sinh(curve, self._end(tail.low), 1, self._bits):
            yield found
        else:
            middle = self._end(tail.low + 8)
            yield _required(exp_sinh(curve, middle, 1, self._bits))
            yield _required(over_interval(curve, self._end(tail.low), middle, self._bits))

    def _phases(self, tail: Integral) -> list[Expression]:
        return phases_of(tail.integrand, self._case)

    def _oscillating(self, tail: Integral, phases: list[Expression], may_split: bool = True) -> Iterator[Estimate]:
        if not phases:
            raise NoEstimateError
        start = number(max(1, math.floor(self._case.approximately(tail.low)) + 1))
        if may_split and (beats := beats_of(tail.integrand, self._case)):
            yield from self._by_beats(tail, beats)
            return
        if shared := self._common_phase(phases):
            phase, parts = shared
            curves = (Curve(each, self._case.setting) for each in (phase, primitive_derivative(phase, "x")))
            curve = CountedCurve(tail.integrand, self._case.setting, self._effort)
            parts *= 1 + has_step(curve.expression)
            rate = self._case.extended(x=Fraction(start.label)).approximately(primitive_derivative(phase, "x"))
            self._require_integrable_poles(tail._replace(low=start), rate)
            beyond = start if rate > 0 else 8 * start  # past a place where the phase turns
            if found := over_tail(curve, Phase(*curves), self._end(beyond)(), self._bits, parts):
                yield found
                yield from self.of(tail._replace(high=beyond))
                return
        groups: dict[tuple[Expression, ...], list[Expression]] = {}
        for term in terms_of(products_to_sums(in_real_waves(tail.integrand, self._case), "x")) if may_split else ():
            groups.setdefault(tuple(self._phases(tail.of(term))), []).append(term)
        if not groups or list(groups) == [tuple(phases)]:
            raise NoEstimateError
        yield from self.of(tail._replace(high=start))
        for own, terms in groups.items():
            part = Integral(collect(add(*terms)), start, INFINITY)
            yield from self._oscillating(part, list(own), may_split=False) if own else self._tail(part)

    def _by_beats(self, tail: Integral, beats: Beats) -> Iterator[Estimate]:
        start = number(max(beats.start, math.floor(self._case.approximately(tail.low)) + 1))
        yield from self.of(tail._replace(high=start))
        for function, phase in beats.parts:
            part = Integral(function, start, INFINITY)
            if phase is None:
                curve = CountedCurve(function, self._case.setting, self._effort)
                yield _required(over_algebraic_tail(curve, self._end(start)(), self._bits))
            else:
                yield from self._with_one_phase(part, phase)

    def _with_one_phase(self, tail: Integral, phase: Expression) -> Iterator[Estimate]:
        curve = CountedCurve(tail.integrand, self._case.setting, self._effort)
        angle = Phase(*(Curve(each, self._case.setting) for each in (phase, primitive_derivative(phase, "x"))))
        yield _required(over_tail(curve, angle, self._end(tail.low)(), self._bits, 1))

    def _require_integrable_poles(self, tail: Integral, rate: Fraction) -> None:
        """Encloses one turn if a pole may recur, since the rules overlook one where the integrand is faint."""
        if rate and any(self._phases(tail.of(pole)) for pole in poles(to_primitives(tail.integrand))):
            turn = tail._replace(high=collect(tail.low + math.ceil(7 / abs(rate))))
            _required(enclose_within([turn], self._case.setting, ROUGH_BITS, self._effort))

    def _common_phase(self, phases: list[Expression]) -> tuple[Expression, int] | None:
        """Returns a phase of which each is a whole multiple, and the least common multiple of those multiples."""
        ratios = []
        for phase in phases:
            near, far = (
                self._case.extended(x=Fraction(place)).ball(collect(phase / phases[0])).real for place in (FAR, FAR**2)
            )
            if not near.is_finite() or not near.overlaps(far):
                return None
            ratios.append(ratio := midpoint(near).limit_denominator(MAX_PARTS))
            if abs(ratio - midpoint(near)) > Fraction(1, 2**100):
                return None
        unit = math.lcm(*(ratio.denominator for ratio in ratios))
        parts = math.lcm(*(int(ratio * unit) for ratio in ratios))
        return (collect(phases[0] / unit), parts) if parts <= MAX_PARTS else None


def _coefficients(function: Expression) -> Sequence[Expression]:
    with suppress(*FAILS):
        return coefficients_in(function, X) or ()
    return ()
