"""The digits of an iterated integral. Every result is an enclosure, and proves that the integral converges.

A sum of products of functions of one variable each needs only single integrals. Any other integrand is given to
Gauss's product rule, or else to Arb's integrator at each level, with bounds on the inner integrals over whole boxes of
the outer variable. So no feature of the outer variable can hide between the nodes.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from flint import acb, arb, ctx

from symint.core.expression import Call, Expression, call, factors_of, multiply, rename, terms_of
from symint.core.expression.collecting import collect, expand
from symint.core.numerics.balls import Point
from symint.core.numerics.curves import Curve
from symint.core.numerics.effort import Effort, NoEstimateError
from symint.core.numerics.enclosure import GUARD_BITS, SPARE_BITS, Formula, Integrand, Tolerance, enclosure
from symint.core.numerics.ends import End, Interval
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import Estimate, total
from symint.reasoning.calculus.cases import FAILS, PointCase
from symint.reasoning.calculus.flats import has_flat_sign
from symint.reasoning.calculus.integrals import Integral
from symint.verification.quadrature.boxes import Box, Range, plain_boxes
from symint.verification.quadrature.covers import Cover, Zone
from symint.verification.quadrature.cubature import cubature
from symint.verification.quadrature.enclosures import can_be_enclosed, enclose, with_setting

EVALUATIONS = 1_000_000
CUBATURE_EVALUATIONS = 4_000  # for each bit, in two dimensions
MAX_BOXES = 32
MAX_PRODUCTS = 12  # into which an integrand is multiplied out
SAMPLING_BITS = 8


def enclose_iterated(
    inner: Integral,
    outer: Sequence[tuple[str, Expression, Expression]],
    setting: Point,
    bits: int,
    trial: Effort | None = None,
) -> Estimate | None:
    """Returns the integral to `bits` bits of the integral of the modulus, or None.

    Each outer integral is given by the name of a parameter of the inner ones and by its limits, innermost first.
    A `trial` uses only the product rule, with that effort.
    """
    if not outer:
        return enclose([inner], setting, bits)
    with suppress(NoEstimateError, *FAILS):
        box = _box_of(inner, outer, setting)
        if found := _as_products(box, bits):
            return found
        if has_flat_sign(box.integrand, *(end for _, *ends in box.ranges for end in ends)):
            return None
        boxes = list(islice(plain_boxes(box, PointCase({})), MAX_BOXES + 1))
        if len(boxes) <= MAX_BOXES:
            effort = Effort(EVALUATIONS)
            rule = partial(cubature, effort=trial) if trial else partial(_of_box, effort=effort)
            return total([_as_products(each, bits) or rule(each, bits) for each in boxes], bits)
    return None


def _box_of(inner: Integral, outer: Sequence[tuple[str, Expression, Expression]], setting: Point) -> Box:
    """Puts in the values of the parameters. Raises `NoEstimateError` if a symbol is left without a meaning."""
    names = ["x", *(name for name, _, _ in outer)]

    def at_level(expression: Expression, level: int) -> Expression:
        bound = names[level:]
        expression = with_setting(expression, {name: value for name, value in setting.items() if name not in bound})
        if not (expression.symbols <= set(bound) and can_be_enclosed(expression)):
            raise NoEstimateError
        return expression

    if len(set(names)) < len(names):
        raise NoEstimateError
    limits = enumerate([("x", inner.low, inner.high), *outer], 1)
    ranges = (Range(name, at_level(low, level), at_level(high, level)) for level, (name, low, high) in limits)
    return Box(at_level(inner.integrand, 0), tuple(ranges))


def _as_products(box: Box, bits: int) -> Estimate | None:
    """Encloses a sum of products of functions of one variable each. None if it is not one, or if a factor fails."""
    if not all(each.is_constant for each in box.ranges):
        return None
    products = [_factors(box.integrand)]
    if any(len(factor.symbols) > 1 for factor in products[0]):
        with suppress(*FAILS):
            products = [_factors(term) for term in terms_of(expand(box.integrand, powers=False))]
    if len(products) > MAX_PRODUCTS or any(len(factor.symbols) > 1 for factors in products for factor in factors):
        return None
    parts = []
    for factors in products:
        singles = []
        for level, (variable, low, high) in enumerate(box.ranges):
            own = (each for each in factors if variable in each.symbols or not (level or each.symbols))
            found = enclose([Integral(collect(rename(multiply(*own), {variable: "x"})), low, high)], {}, bits + 4)
            if found is None or found.method != "rigorous":
                return None
            singles.append(found)
        with precision(bits + GUARD_BITS):
            value = math.prod((each.value for each in singles), start=acb(1))
            parts.append(Estimate(value, math.prod((each.size for each in singles), start=arb(1)), "rigorous"))
    return total(parts, bits)


def _factors(product: Expression) -> list[Expression]:
    """Returns the factors, with the exponential of a sum as one factor for each term."""
    factors: list[Expression] = []
    for factor in factors_of(product):
        if isinstance(factor, Call) and factor.label == "exp" and len(factor.symbols) > 1:
            factors += [call("exp", term) for term in terms_of(expand(factor.argument, powers=False))]
        else:
            factors.append(factor)
    return factors


def _of_box(box: Box, bits: int, effort: Effort) -> Estimate:
    """The product rule is the faster. Nested rules follow a singular end that moves with an outer variable."""
    with suppress(NoEstimateError):
        return cubature(box, bits, Effort(CUBATURE_EVALUATIONS * bits * (len(box.ranges) - 1) ** 2))
    return _nested(box, bits + 4, effort)


def _nested(box: Box, bits: int, effort: Effort) -> Estimate:
    """A singular end costs least in the innermost integral. The bounds are on the modulus, so the order is free."""
    ranges = [(variable, Interval.between(low, high)) for variable, low, high in box.ranges]
    with precision(64):
        inside = {
            name: sum(end.cut(span.first_depth(end) + 0.3 * end.side) for end in span) / acb(2) for name, span in ranges
        }

        def regular_ends(own: tuple[str, Interval]) -> int:
            curve = Curve(box.integrand, {}, own[0]).given(inside)
            return sum(end.is_finite and curve.analytic(end.ball()).is_finite() for end in own[1])

        ranges.sort(key=regular_ends)
    return _Level(box.integrand, ranges, effort).integral({}, bits, arb(0))


class _Level:
    """The integral over the last of some ranges, of the integral over the others."""

    def __init__(self, integrand: Expression, ranges: Sequence[tuple[str, Interval]], effort: Effort) -> None:
        *others, (self.variable, self._interval) = ranges
        self._effort, self._curve = effort, Curve(integrand, {}, self.variable)
        self.inner = _Level(integrand, others, effort) if others else None
        if others:
            self.real_cover = Cover(integrand, others, frozenset(), effort)
            self.complex_cover = Cover(integrand, others, frozenset([self.variable]), effort)

    def integral(self, balls: Mapping[str, acb], bits: int, least_size: arb) -> Estimate:
        integrand: Integrand
        if self.inner:
            integrand = _InnerIntegral(self, self.inner, balls, bits + SPARE_BITS)
        else:
            integrand = Formula(self._curve, self.variable, balls, self._effort)
        return enclosure(integrand, self._interval, bits, least_size)


class _InnerIntegral:
    """The inner integrals of a level, as a function of its variable."""

    def __init__(self, level: _Level, inner: _Level, balls: Mapping[str, acb], bits: int) -> None:
        self._level, self._inner, self._balls, self._bits = level, inner, balls, bits

    def __call__(self, place: acb, tolerance: Tolerance) -> acb:
        balls = {**self._balls, self._level.variable: place}
        if place.rad() > (1 + abs(place)) * arb(2) ** (12 - ctx.prec):
            return self._level.real_cover.integral(balls, {})
        return self._inner.integral(balls, self._bits, tolerance(place) * arb(2) ** self._bits).value

    def analytic(self, place: acb) -> acb:
        return self._level.complex_cover.integral({**self._balls, self._level.variable: place}, {})

    def sample(self, place: acb) -> acb:
        """Returns the size, and not the value, which may have cancelled."""
        return acb(self._inner.integral({**self._balls, self._level.variable: place}, SAMPLING_BITS, arb(0)).size)

    def remainder(self, end: End) -> Callable[[int], acb]:
        return lambda depth: self._level.real_cover.integral(self._balls, {self._level.variable: Zone(end, depth)})
