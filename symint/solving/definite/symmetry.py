"""Reflections and periods. They are found from values at a few places, so quadrature must confirm what follows."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, linear_coefficient, varies
from symint.core.expression import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Expression,
    Sum,
    X,
    add,
    factors_of,
    multiply,
    nodes,
    number,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, family_of
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import cuts, to_primitives
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.pieces import pieces_of
from symint.solving.definite.moves import Context, Moves
from symint.verification.values.regions import between_wholes

MAX_FACTORS = 6
SHARES = [Fraction(count, 10_007) for count in (1_289, 3_571, 4_397, 8_111)]
TWO = number(2)


def _vanishes(function: Expression, integral: Integral, case: Case) -> bool:
    with case.attempt(), suppress(*FAILS):
        if not all(_is_zero_at(function, sample) for sample in _samples(function, integral, case)):
            return False
        if function.symbols.isdisjoint(case.assumptions.integers):
            return True
        # One whole number says nothing about the next. So it must vanish between them too, or by algebra.
        between = Case(Assumptions.of(), between_wholes(case.setting, case.assumptions))
        places = (sample.setting["x"] for sample in _samples(function, integral, case))
        if all(_is_zero_at(function, between.extended(x=place)) for place in places):
            return True
        return Case(case.assumptions, integral.sample(case).setting).is_zero(function)
    return False


def _is_zero_at(function: Expression, sample: Case) -> bool:
    return bool((ball := sample.ball(function)).is_finite() and ball.contains(0))


def _samples(function: Expression, integral: Integral, case: Case) -> Iterator[Case]:
    """Yields a few places, and one between each two breaks, since quadrature may not feel a narrow or far piece."""
    yield from (integral.sample(case, share) for share in SHARES)
    if any(map(varies, cuts(to_primitives(function)))):
        with suppress(*FAILS):
            yield from [piece.sample(case) for piece in pieces_of(integral.of(function), case)]


def _reflections(integral: Integral, case: Case) -> Iterator[tuple[Expression, Expression, Expression]]:
    """Maps of the interval onto itself, each with its fixed point and the density that it keeps."""
    if integral.is_finite:
        yield distribute(integral.low + integral.high - X), integral.inside(Fraction(1, 2)), ONE
        if distribute(integral.low * integral.high) is ONE and case.approximately(integral.low) > 0:
            yield 1 / X, ONE, 1 / X
    elif integral.ends == (MINUS_INFINITY, INFINITY):
        yield -X, ZERO, ONE
    elif integral.ends == (ZERO, INFINITY):
        quadratics = filter(
            None, (coefficients(node, 2) for node in nodes(integral.integrand) if isinstance(node, Sum))
        )
        for square in dict.fromkeys([ONE, *(collect(c / a) for a, _, c in quadratics)]):
            if case.shows_real(square) and case.approximately(square) > 0:
                yield square / X, square**HALF, 1 / X


def by_reflection(integral: Integral, context: Context) -> Moves:
    """The integrand may be replaced by its mean with its mirror image."""
    case = context.case
    for mirror, centre, density in _reflections(integral, case):
        function = collect(integral.integrand / density)
        for terms in dict.fromkeys([(function,), terms_of(expand(function, "x", powers=False))]):
            means = [_mean(term, mirror, centre, integral, case) for term in terms]
            if means != list(terms):
                rest = distribute(add(*means) * density)
                yield Move("odd symmetry") if rest is ZERO else Move("reflection", parts=((ONE, integral.of(rest)),))


def _mean(term: Expression, mirror: Expression, centre: Expression, integral: Integral, case: Case) -> Expression:
    """The mean, if it is plainer: some factors are even, and the others' mean is constant. Else the term itself."""
    factors = [factor for factor in factors_of(term) if varies(factor)]
    if not factors or _vanishes(term + at(term, mirror), integral, case):
        return ZERO if factors else term
    for count in range(1, len(factors) + 1 if len(factors) <= MAX_FACTORS else 2):
        for chosen in combinations(factors, count):
            part, even = multiply(*chosen), collect(term / multiply(*chosen))
            if _vanishes(even - at(even, mirror), integral, case):
                with suppress(*FAILS):
                    middle = simplify(at(part, centre), case)
                    if _vanishes(part + at(part, mirror) - 2 * middle, integral, case):
                        return collect(middle * even)
    return term


def by_averaging(integral: Integral, context: Context) -> Moves:
    """The mean with the mirror image, where algebra shortens that."""
    for mirror, _, density in _reflections(integral, context.case):
        function = collect(integral.integrand / density)
        if not _vanishes(function - (image := at(function, mirror)), integral, context.case):
            mean = integral.of(together((function + image) * density / 2))
            if mean.integrand.size < integral.integrand.size:
                yield Move("reflection", parts=((ONE, mean),))


def by_halving(integral: Integral, context: Context) -> Moves:
    case = context.case
    for mirror, centre, density in _reflections(integral, case):
        function = collect(integral.integrand / density)
        if _vanishes(function - at(function, mirror), integral, case):
            half = integral._replace(high=collect(centre)) if integral.low is ZERO else integral._replace(low=centre)
            yield Move("even symmetry", parts=((TWO, half),))


def by_doubling(integral: Integral, context: Context) -> Moves:
    """The whole line and a whole period have methods of their own."""
    function = integral.integrand
    if (
        integral.low is ZERO
        and integral.high in (INFINITY, PI, collect(PI / 2))
        and _vanishes(function - at(function, -X), integral, context.case)
    ):
        yield Move("even symmetry", parts=((HALF, integral._replace(low=-integral.high)),))


def by_periodicity(integral: Integral, context: Context) -> Moves:
    case, function = context.case, integral.integrand
    angles = (node.arguments[0] for node in nodes(function) if family_of(node) is CIRCULAR and varies(node))
    rates = [rate for rate in map(linear_coefficient, angles) if rate and case.shows_real(rate)]
    if not (rates and integral.is_finite):
        return
    slowest = min(rates, key=lambda rate: abs(case.approximately(rate)))
    for turns in (Fraction(1, 2), 1, 2, 4):
        period = collect(turns * PI * case.sign(slowest) / slowest)
        if _vanishes(function - at(function, X + period), integral, case):
            periods = together((integral.high - integral.low) / period)
            count = periods if case.assumptions.is_integer(periods) else number(case.floor(periods))
            rest = integral._replace(high=distribute(integral.high - count * period))
            parts = [(count, Integral(function, ZERO, period)), *([] if count is periods else [(ONE, rest)])]
            if count is not ZERO and parts[0][1] != integral:
                yield Move("periodicity", parts=tuple(parts))
            return


def by_lobachevsky(integral: Integral, context: Context) -> Moves:
    """An even function with period pi, times sin(x)/x or its square, has the integral that it has up to pi/2."""
    if integral.ends == (ZERO, INFINITY):
        for count in (1, 2):
            rest = collect(integral.integrand * formula("x/sin(x)") ** count)
            if all(_vanishes(rest - at(rest, image), integral, context.case) for image in (X + PI, -X)):
                yield Move("Lobachevsky's formula", parts=((ONE, Integral(rest, ZERO, collect(PI / 2))),))
