"""Where a function vanishes, or crosses the real axis, strictly between two limits.

The function is reduced to polynomials in one kernel each. Those are solved for the kernel, the kernel for its
argument, and so on inwards. What cannot be solved in that way is scanned, and the case is then no longer exact.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from flint import acb, arb

from symint.core.expression import INFINITIES, PI, ZERO, Call, Expression, Number, X, call, nodes, number, substitute
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import bases, poles, to_primitives
from symint.core.expression.signs import Signs
from symint.core.numerics.balls import is_nonzero, midpoint, sign_of, to_ball
from symint.core.numerics.curves import Curve
from symint.core.numerics.precision import precision
from symint.core.numerics.roots import real_roots
from symint.errors import InputError
from symint.reasoning.assumptions.boundaries import LEVEL, boundaries, univariate
from symint.reasoning.assumptions.intervals import Bounds
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import real_and_imaginary, simplify
from symint.reasoning.calculus.integrals import Integral, at, is_between
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.roots import roots_of

MAX_PLACES = 400
MAX_BISECTIONS = 64  # balls that are tried, to show that a function has no zero
SCAN_POINTS, SCAN_BITS = 200, 400
APPROXIMATE = 2**200  # a place that has no closed form is known to one part in so many

_MARK = 2**400 + 181  # a prime, which is in the denominator of such a place and of no number that a caller would write


class EndlessError(UndecidedError):
    """There are too many places to list, or their number depends on a whole parameter."""


def is_approximate(place: Expression) -> bool:
    return isinstance(place, Number) and place.label.denominator % _MARK == 0


def _approximate(place: Fraction) -> Expression:
    above = round(place * _MARK)
    return number(Fraction(above + (above % _MARK == 0), _MARK))


def zeros_between(function: Expression, span: Integral, case: Case, crossings: bool = False) -> list[Expression]:
    """In no order. The function is made of primitives, with no step. Its poles may be among the places."""
    finder = _Finder(span, case)
    factors = [function] if crossings else bases([function])
    return [place for factor in factors if "x" in factor.symbols for place in finder.of(factor, crossings)]


def whole_values_between(function: Expression, span: Integral, case: Case) -> list[Expression]:
    """Where a real function with no break is a whole number."""
    finder = _Finder(span, case)
    return [place for whole in finder.wholes(function) for place in finder.of(distribute(function - whole), False)]


def in_order(places: Sequence[Expression], case: Case) -> list[Expression]:
    ordered = sorted(dict.fromkeys(places), key=case.approximately)
    if len(ordered) > MAX_PLACES:
        raise EndlessError
    kept = ordered[:1]
    for place in ordered[1:]:
        if is_approximate(place) or is_approximate(kept[-1]):
            is_new: int = case.approximately(place - kept[-1]) * APPROXIMATE > 1
        elif (is_new := case.compare(place, kept[-1])) < 0:
            raise UndecidedError  # they are too close for their digits to have sorted them
        kept[len(kept) - (not is_new) :] = [place if is_new else min(kept[-1], place, key=is_approximate)]
    return kept


class _Finder:
    def __init__(self, span: Integral, case: Case) -> None:
        self._span, self._case = span, case

    def of(self, function: Expression, crossings: bool) -> list[Expression]:
        if self._plainly_has_none(function, crossings):
            return []
        try:
            edges = [edge for edge in boundaries(function, Signs(), crossings) if "x" in edge.symbols]
            places = [place for edge in edges for place in self._solve(edge, ZERO)]
        except EndlessError:
            raise
        except FAILS:
            return self._scan(function, crossings)
        sample = self._span.sample(self._case)
        if not all(sample.is_real(node) for node in nodes(*edges) if isinstance(node, Call)):
            return self._scan(function, crossings) + places  # the boundaries take each kernel to be real
        return [place for place in places if not self._is_spurious(function, place, crossings)]

    def _plainly_has_none(self, function: Expression, crossings: bool) -> bool:
        span, case = self._span, self._case
        if case.assumptions.bounds.keeps_one_sign(function):
            return True
        if span.low.symbols or span.high.symbols:
            return False
        ends = [Relation(X - end, side) for end, side in zip(span.ends, "><", strict=True) if end not in INFINITIES]
        if Bounds([*case.assumptions.comparisons, *ends]).keeps_one_sign(function):
            return True
        return span.is_finite and function.symbols == {"x"} and self._bisection_finds_none(function, crossings)

    def _bisection_finds_none(self, function: Expression, crossings: bool) -> bool:
        curve = Curve(function, {})
        ends = [self._case.ball(end).real for end in self._span.ends]
        with precision(64):
            if not all(is_nonzero(curve(acb(end))) for end in ends):
                return False
            waiting = [(ends[0], ends[1])]
            for _ in range(MAX_BISECTIONS):
                low, high = waiting.pop()
                ball = curve(acb(low.union(high)))
                may_cross = crossings and ball.imag.contains(0) and not ball.imag.is_zero()
                if not is_nonzero(ball) or may_cross:
                    middle = ((low + high) / 2).mid()
                    waiting += [(low, middle), (middle, high)]
                if not waiting:
                    return True
        return False

    def _is_spurious(self, function: Expression, place: Expression, crossings: bool) -> bool:
        """Eliminating roots and sines brings in zeros of their conjugates."""
        if is_approximate(place):
            with precision(SCAN_BITS):
                near = acb(to_ball(place.label).real + arb(0, 1) / APPROXIMATE)
                return not crossings and is_nonzero(Curve(function, self._case.setting)(near))
        with suppress(*FAILS):
            value = at(function, place)
            if not is_nonzero(self._case.ball(value)):
                return False
            if crossings:
                return not self._case.is_real(value)
            if value.symbols:
                self._case.exclude(simplify(value, self._case))  # this notes the signs on which that depends
            return True
        return False

    def _solve(self, edge: Expression, level: Expression) -> list[Expression]:
        """The zeros of a boundary, in which `LEVEL` stands for the level."""
        generator, coefficients = univariate(edge, "x")
        given = [collect(substitute(each, {LEVEL.label: level})) for each in coefficients]
        try:
            values, is_exact = roots_of(given, self._case, only_real=True), True
        except UndecidedError:
            values, is_exact = self._approximate_roots(given), False
        if isinstance(generator, Call):
            places = [place for value in values for place in self._where(generator, value)]
        else:
            places = [value for value in values if is_between(value, self._span, self._case)]
        return places if is_exact else [self._marked(place) for place in places]

    def _marked(self, place: Expression) -> Expression:
        self._case.findings.is_exact = False
        with precision(SCAN_BITS):
            return _approximate(midpoint(Curve(place, self._case.setting)(acb(0)).real))

    def _approximate_roots(self, coefficients: list[Expression]) -> list[Expression]:
        with precision(SCAN_BITS):
            roots = real_roots([Curve(each, self._case.setting)(acb(0)) for each in coefficients])
        if any(each.symbols for each in coefficients):
            self._case.findings.is_exact = False
        return [_approximate(midpoint(root)) for root in roots]

    def _where(self, kernel: Call, value: Expression) -> Iterator[Expression]:
        """The places at which a kernel has the value."""
        edges = boundaries(kernel.argument - LEVEL, Signs(), crossings=False)
        for level in self._arguments(kernel, value):
            for edge in edges:
                if "x" in edge.symbols and LEVEL.label in edge.symbols:
                    yield from self._solve(edge, simplify(level, self._case))

    def _arguments(self, kernel: Call, value: Expression) -> list[Expression]:
        function, case = kernel.function, self._case
        bounds = [(side, formula(text)) for side, text in zip((1, -1), function.bounds, strict=True) if text]
        if any(case.compare(value, bound) == -side for side, bound in bounds):
            return []
        if value is ZERO and not function.has_zeros:
            return []
        if kernel.label == "cos":
            angle = simplify(call("acos", value), case)
            angles = dict.fromkeys([angle, collect(-angle)])
            turns = {each: self.wholes(collect((kernel.argument - each) / (2 * PI))) for each in angles}
            return [each + 2 * turn * PI for each in angles for turn in turns[each]]
        if not function.inverse:
            raise UndecidedError
        with suppress(InputError):  # the function only nears this value
            return [collect(formula(function.inverse, u=value))]
        return []

    def wholes(self, function: Expression) -> range:
        """The whole numbers among the values of a function, and perhaps those at the limits."""
        span, case = self._span, self._case
        if any(zeros_between(pole, span, case) for pole in poles(function)):
            raise EndlessError
        turning = zeros_between(collect(primitive_derivative(function, "x")), span, case)
        limits = [limit(function, span.low, 1, case), limit(function, span.high, -1, case)]
        values = [each.value for each in limits] + [simplify(at(function, place), case) for place in turning]
        if any(each.kind != "finite" for each in limits) or any(
            each.symbols & case.assumptions.integers for each in values
        ):
            raise EndlessError
        floors = [case.floor(real_and_imaginary(value, case)[0]) for value in values]
        if max(floors) - min(floors) > MAX_PLACES:
            raise EndlessError
        least = min(values, key=case.approximately)
        return range(min(floors) + (not case.is_zero(distribute(least - min(floors)))), max(floors) + 1)

    def _scan(self, function: Expression, crossings: bool) -> list[Expression]:
        """Where the function changes sign on a grid, or turns and is zero there."""
        self._case.findings.is_exact = False
        if any(node.label in ("sin", "cos") and "x" in node.symbols for node in nodes(function)):
            self._require_a_last_zero(function)
        shares = [Fraction(1, 2**bits) for bits in (40, 20, 14, 10)]
        shares += [Fraction(2 * index + 1, 2 * SCAN_POINTS + 1) for index in range(SCAN_POINTS)]
        shares += [1 - share for share in shares[3::-1]]
        low, high = (None if end in INFINITIES else self._case.approximately(end) for end in self._span.ends)
        numeric = Integral(
            ZERO, *(end if at is None else number(at) for end, at in zip(self._span.ends, (low, high), strict=True))
        )
        grid = [Fraction(numeric.inside(share).label) for share in shares]
        curve = Curve(function, self._case.setting)
        places = _sign_changes(curve, grid, crossings)
        with suppress(InputError), precision(SCAN_BITS):  # it has no derivative in closed form
            turns = _sign_changes(
                Curve(primitive_derivative(to_primitives(function), "x"), self._case.setting), grid, False
            )
            places += [turn for turn in turns if abs(curve(to_ball(turn))) * APPROXIMATE < 1]
        return [self._plainest(place) for place in places]

    def _require_a_last_zero(self, function: Expression) -> None:
        """No grid reaches infinity, where a function that oscillates may vanish without end."""
        for end in (end for end in self._span.ends if end in INFINITIES):
            try:
                limit(call("sign", function), end, 1, self._case)
            except UndecidedError:
                raise EndlessError from None

    def _plainest(self, place: Fraction) -> Expression:
        """A short fraction or multiple of pi, if the scanned place is one."""
        for unit in (number(1), PI):
            share = (place / self._case.approximately(unit)).limit_denominator(24)
            if abs(share * self._case.approximately(unit) - place) < Fraction(1, 2**100):
                return collect(share * unit)
        return _approximate(place)


def _sign_changes(curve: Curve, grid: list[Fraction], crossings: bool) -> list[Fraction]:
    def side(place: Fraction) -> int:
        ball = curve(to_ball(place))
        return (crossings and sign_of(ball.imag)) or sign_of(ball.real)

    with precision(64):
        signed = [(place, sign) for place in grid if (sign := side(place))]
    brackets = [(low, high, first) for (low, first), (high, second) in pairwise(signed) if first != second]
    if len(brackets) > SCAN_POINTS // 10:
        raise EndlessError
    found = []
    with precision(SCAN_BITS):
        for low, high, first in brackets:
            for _ in range(APPROXIMATE.bit_length() + 40):
                if not (sign := side(middle := (low + high) / 2)):
                    break
                low, high = (middle, high) if sign == first else (low, middle)
            found.append(middle)
    return found
