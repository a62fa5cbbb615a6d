"""Estimates a tail whose waves cannot be taken apart, such as that of abs(sin(x))/x**2, period by period.

The integral over each period is enclosed, and the partial sums are extrapolated. That is sound only if nothing new
happens beyond the last period. So with its waves held at any values, the integrand must be a power of x times a series
in 1/x that converges well before the first period. This rules out a far peak, a far pole and a slow exponential.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from flint import acb, arb

from symint.core.expression import PI, Call, Expression, Number, call, nodes, symbol
from symint.core.expression.collecting import collect, replaced
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.primitives import has_step, to_primitives
from symint.core.expression.signs import Signs
from symint.core.expression.values import common_measure
from symint.core.numerics.effort import NoEstimateError
from symint.core.numerics.oscillation import Levin
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import Estimate, with_error
from symint.core.numerics.tails.coefficients import UnboundedError
from symint.core.numerics.tails.expander import Expander
from symint.core.numerics.tails.monomials import Monomial, Region
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.integrals import Integral

MAX_FIRST_PERIOD = 100  # extrapolation from a later one loses too many digits
MAX_DEPTH = 10


class _Exterior(Region):
    """Lets each power of 1/x have either sign, so that an expansion shows that its series converges absolutely."""

    def values(self, monomial: Monomial) -> arb | None:
        greatest = self.supremum(monomial)
        return greatest if greatest is None or not monomial else arb(0, greatest)


def by_cycles(tail: Integral, case: Case, bits: int, enclose: Callable[[Integral, int], Estimate]) -> Estimate:
    """`enclose` takes a finite integral and the bits that it should have. Raises `NoEstimateError`."""
    period, envelope, waves = _without_waves(collect(to_primitives(tail.integrand)))
    start = max(2 * _radius_of_series(envelope, waves), case.approximately(tail.low))
    if (first := math.floor(start / case.approximately(period)) + 1) > MAX_FIRST_PERIOD:
        raise NoEstimateError
    working = 2 * bits + 48
    head = enclose(tail._replace(high=collect(first * period)), bits + 4)
    with precision(working + 64):
        levin, size, areas = Levin(acb(0)), head.size, []
        for index in range(first, first + bits // 2 + 12):
            cycle = enclose(Integral(tail.integrand, collect(index * period), collect((index + 1) * period)), working)
            size += cycle.size
            levin.add(cycle.value.mid(), index)
            areas.append(abs(cycle.value.mid()) * (index + 1))
            if levin.has_settled(tolerance := size * arb(2) ** -(bits + 8)):
                if not areas[-1] < areas[-2]:  # extrapolation would also give a value to a sum that diverges
                    break
                return Estimate(with_error(head.value + levin.limits[-1], 64 * tolerance), size, "oscillatory")
    raise NoEstimateError


def _without_waves(integrand: Expression) -> tuple[Expression, Expression, dict[str, acb]]:
    """Returns the common period of the waves, the integrand with a symbol for each, and the symbols' ranges."""
    periods, images, ranges = [], dict[Expression, Expression](), {}
    for node in nodes(integrand):
        if isinstance(node, Call) and node.label in ("sin", "cos", "floor") and not has_step(node.argument):
            rate = collect(primitive_derivative(node.argument, "x"))
            if "x" in node.symbols and not rate.symbols and Signs().is_real(node.argument):
                wave, is_floor = symbol(f"wave{len(images)}'"), node.label == "floor"
                periods.append(collect((1 if is_floor else 2 * PI) / call("Abs", rate)))
                images[node] = node.argument - wave if is_floor else wave
                ranges[wave.label] = acb(arb(0.5, 0.5) if is_floor else arb(0, 1))
    ratios = [collect(periods[0] / each) for each in periods]
    if not (ratios and all(isinstance(each, Number) for each in ratios)):
        raise NoEstimateError
    return collect(periods[0] / common_measure(each.label for each in ratios)), replaced(integrand, images), ranges


def _radius_of_series(envelope: Expression, waves: dict[str, acb]) -> Fraction:
    """Returns a radius beyond which the envelope is a power times a convergent series in 1/x, and tends to zero."""
    for depth in range(2, MAX_DEPTH):
        with precision(64), suppress(UnboundedError):
            expander = Expander(_Exterior({"x": arb(2) ** depth}), waves, 3, frozenset("x"))
            if expander.arithmetic.tends_to_zero(expander(envelope)) and expander.has_only_power_series:
                return Fraction(2**depth)
    raise NoEstimateError
