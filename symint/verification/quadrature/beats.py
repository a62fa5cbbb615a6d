"""Splits a product of two waves, one of them Bessel's, into parts that have one phase each.

Each wave f has a companion g for which f + I*g is a plain exponential wave far out. The product of two waves is half of
(f1*f2 - g1*g2) + (f1*f2 + g1*g2), which is an identity. Its parts have the sum and the difference of the phases.
"""

import math
from typing import NamedTuple

from symint.core.algebra.shapes import linear_coefficient
from symint.core.expression import Call, Expression, X, call, factors_of, split_exponent
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.primitives import to_primitives
from symint.reasoning.calculus.cases import Case
from symint.verification.quadrature.phases import phases_of

MARGIN = 6  # by which a Bessel function's argument exceeds its order where the parts begin

_COMPANIONS = {"besselj": (1, "bessely"), "bessely": (-1, "besselj"), "cos": (1, "sin"), "sin": (-1, "cos")}


class Beats(NamedTuple):
    start: int  # from which no companion is large
    parts: list[tuple[Expression, Expression | None]]  # each with its rising phase, or None if it does not oscillate


def beats_of(integrand: Expression, case: Case) -> Beats | None:
    """Returns the parts, or None unless the integrand is two such waves with linear phases, times a steady factor."""
    function, waves = collect(to_primitives(integrand)), []
    for base, count in map(split_exponent, factors_of(function)):
        if isinstance(base, Call) and base.label in _COMPANIONS and "x" in base.symbols and count in (1, 2):
            waves += [base] * int(count)
    if len(waves) != 2 or all(len(each.arguments) == 1 for each in waves):
        return None
    rest, start, rates = collect(function / (waves[0] * waves[1])), 1, []
    for wave in waves:
        *orders, argument = wave.arguments
        rate = linear_coefficient(argument)
        if rate is None or not case.shows_real(rate) or (speed := case.approximately(rate)) <= 0:
            return None
        rates.append(rate)
        for order in orders:
            if "x" in order.symbols or not case.shows_real(order):
                return None
            least = abs(case.approximately(order)) + MARGIN - case.approximately(distribute(argument - rate * X))
            start = max(start, math.ceil(least / speed))
    if phases_of(rest, case):
        return None
    first, second = (_COMPANIONS[each.label][0] * call(_COMPANIONS[each.label][1], *each.arguments) for each in waves)
    product, side = waves[0] * waves[1], case.compare(*rates)
    difference = collect(side * (rates[0] - rates[1]) * X) if side else None
    return Beats(
        start,
        [
            (collect(rest * (product - first * second) / 2), collect((rates[0] + rates[1]) * X)),
            (collect(rest * (product + first * second) / 2), difference),
        ],
    )
