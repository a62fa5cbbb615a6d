"""Encloses a tail whose waves cannot be taken apart, such as that of abs(sin(x))/x**2, from its first periods.

With its waves held at any values, the integrand must be x**-s times a function of 1/x that is analytic and bounded on a
disc. The integral over period n is then n**-s times such a function of 1/n. A polynomial through the first periods
approximates that function, Cauchy's estimate bounds the error, and Hurwitz's zeta function sums each power.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import acb, arb

from symint.budget import check_time
from symint.core.algebra.shapes import varies
from symint.core.expression import (
    PI,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    Symbol,
    X,
    call,
    fold,
    multiply,
    nodes,
    rebuild,
    symbol,
)
from symint.core.expression.collecting import collect, replaced
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.primitives import has_step, to_primitives
from symint.core.expression.signs import Signs
from symint.core.expression.values import common_measure
from symint.core.numerics.balls import operation, sign_of, to_ball
from symint.core.numerics.curves import Curve
from symint.core.numerics.effort import NoEstimateError
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import Estimate, with_error
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.flats import has_flat_sign
from symint.reasoning.calculus.integrals import Integral

MAX_FIRST_PERIOD = 400
MAX_PERIODS = 200  # that are interpolated
MAX_DEPTH = 10
MAX_GROWTH = 2**12  # of the analytic function on its disc, against its value at the centre
CLEARANCE = 8  # the first period's 1/n lies this many times inside the disc


class _Envelope(NamedTuple):
    """A function is x**power times one that is analytic in 1/x, and whose values on a disc lie in the ball."""

    power: Fraction
    ball: acb


def by_cycles(tail: Integral, case: Case, bits: int, enclose: Callable[[Integral, int], Estimate]) -> Estimate:
    """`enclose` takes a finite integral and the bits that it should have. Raises `NoEstimateError`."""
    if has_flat_sign(tail.integrand):
        raise NoEstimateError
    period, envelope, waves = _without_waves(collect(to_primitives(tail.integrand)))
    radius, (power, ball) = _on_a_disc(envelope, waves)
    length = case.approximately(period)
    # A place in period n has a modulus of at least the radius, for all complex n of modulus `reach` or more.
    reach = math.ceil(radius / length) + 2
    first = max(CLEARANCE * reach, math.floor(case.approximately(tail.low) / length) + 2)
    if power >= -1 or first > MAX_FIRST_PERIOD:
        raise NoEstimateError
    head = enclose(tail._replace(high=collect(first * period)), bits + 4)
    with precision(2 * bits + 64):
        order, width, rho = to_ball(-power), case.ball(period).real, 1 / arb(reach)
        bound = ball.abs_upper() * width * (width * (1 - rho)) ** -order.real
        error = bound * rho / (rho - 1 / arb(first)) * order.zeta(acb(first)).real
        for count in range(1, MAX_PERIODS):
            node = 1 / arb(first + count - 1)
            if (error := error * node.max(1 / arb(first) - node) / (rho - node)) < head.size * arb(2) ** -(bits + 4):
                break
        else:
            raise NoEstimateError
    working = bits + 32 + math.ceil(count * math.log2(4 + 6 * first / count))  # the interpolation cancels these bits
    ends = pairwise(collect(index * period) for index in range(first, first + count + 1))
    cycles = [enclose(Integral(tail.integrand, *each), working) for each in ends]
    with precision(3 * working):
        value = head.value + _interpolated_sum([each.value for each in cycles], first, to_ball(-power))
        return Estimate(with_error(value, error), head.size + abs(value - head.value).mid(), "rigorous")


def _interpolated_sum(terms: Sequence[acb], first: int, order: acb) -> acb:
    """Returns the sum from n = first on of n**-order*p(1/n), for the polynomial p that gives the first terms."""
    places = [1 / acb(first + index) for index in range(len(terms))]
    differences = [term * place**-order for term, place in zip(terms, places, strict=True)]
    sums = [(order + degree).zeta(acb(first)) for degree in range(len(terms))]
    total = acb(0)
    for step, place in enumerate(places, 1):  # in Newton's form
        check_time()
        total += differences[0] * sums[0]
        spans = (later - earlier for earlier, later in zip(places, places[step:], strict=False))
        differences = [(high - low) / span for (low, high), span in zip(pairwise(differences), spans, strict=True)]
        sums = [higher - place * lower for lower, higher in pairwise(sums)]
    return total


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


def _on_a_disc(envelope: Expression, waves: dict[str, acb]) -> tuple[int, _Envelope]:
    """Returns a radius, and the envelope for all complex x beyond it. The function must not be large there."""

    def beyond(radius: int) -> _Envelope:
        reciprocal = acb(arb(0, 1), arb(0, 1)) / radius
        return fold(envelope, lambda node, parts: _enveloped(node, parts, waves, reciprocal))

    with precision(64):
        centre = beyond(2**60).ball.abs_upper()
        for radius in (2**depth for depth in range(1, MAX_DEPTH)):
            with suppress(NoEstimateError):
                if (found := beyond(radius)).ball.abs_upper() <= MAX_GROWTH * centre:
                    return radius, found
    raise NoEstimateError


def _enveloped(node: Expression, parts: list[_Envelope], waves: dict[str, acb], reciprocal: acb) -> _Envelope:
    balls = [each.ball for each in parts]
    if node is X:
        return _Envelope(Fraction(1), acb(1))
    if not varies(node):
        found = _Envelope(Fraction(0), waves[node.label] if isinstance(node, Symbol) else operation(node)(balls))
    elif isinstance(node, Product):
        found = _Envelope(sum((each.power for each in parts), Fraction(0)), operation(node)(balls))
    elif isinstance(node, Sum):
        highest = max(each.power for each in parts)
        found = _Envelope(highest, sum((_relative_to(each, highest, reciprocal) for each in parts), acb(0)))
    elif isinstance(node, Power) and isinstance(node.exponent, Number):
        if not (isinstance(node.exponent.label, int) or balls[0].real > 0):
            raise NoEstimateError
        found = _Envelope(parts[0].power * node.exponent.label, operation(node)(balls))
    elif isinstance(node, Call) and node.label == "Abs" and isinstance(node.argument, Product):
        moduli = (call("Abs", factor) for factor in node.argument.arguments)
        found = fold(collect(multiply(*moduli)), lambda each, inner: _enveloped(each, inner, waves, reciprocal))
    elif node.label == "Abs" and Signs().is_real(node.arguments[0]) and (side := sign_of(balls[0].real)):
        found = _Envelope(parts[0].power, side * balls[0])
    elif isinstance(node, Call | Power) and not any(each.symbols for each in node.arguments[:-1]):
        outer = Curve(rebuild(node, [*node.arguments[:-1], X]), {})
        found = _Envelope(Fraction(0), outer.analytic(_relative_to(parts[-1], Fraction(0), reciprocal)))
        if isinstance(node, Call) and node.function.parity == "odd" and parts[-1].power < 0:  # by Schwarz's lemma
            greatest = found.ball.abs_upper() * reciprocal.real.rad() ** int(parts[-1].power) * 1.001
            found = _Envelope(parts[-1].power, acb(arb(0, 1), arb(0, 1)) * greatest)
    else:
        raise NoEstimateError
    if not found.ball.is_finite():
        raise NoEstimateError
    return found


def _relative_to(part: _Envelope, power: Fraction, reciprocal: acb) -> acb:
    """Returns the values of the part over x**power, which is analytic only if that leaves a whole power of 1/x."""
    if (gap := power - part.power) < 0 or gap.denominator > 1:
        raise NoEstimateError
    return part.ball * reciprocal ** int(gap) if gap else part.ball
