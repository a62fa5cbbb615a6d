"""Mellin-Barnes integrals of products of gamma functions, as sums of hypergeometric series (Slater's theorem)."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from symint.core.expression import (
    HALF,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    add,
    call,
    factors_of,
    multiply,
    number,
    split_exponent,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.hypergeometric import hypergeometric, whole_difference

S = symbol("s'")
MAX_FACTORS = 10


class _Gamma(NamedTuple):
    """gamma(offset + side*r) to the power 1 or -1."""

    offset: Expression
    side: int
    power: int


def barnes_integrals(integrand: Expression, case: Case) -> Iterator[Expression]:
    """Over `S` and divided by 2*pi*I, on a path that has the poles of gamma(a + S) on its left, and those of
    gamma(a - S) on its right. There is a value for each way of closing the path that gives a closed form."""
    scale, z, gammas = _standard_form(integrand)
    # The series to the left converges if more factors rise than fall with r.
    excess = sum(each.side * each.power for each in gammas)
    mirrored = [each._replace(side=-each.side) for each in gammas]
    ways = [(z, gammas)] * (excess >= 0) + [(collect(1 / z), mirrored)] * (excess <= 0)
    if not excess and sum(each.power for each in gammas) <= 0 and (side := case.compare(z, ONE)):
        ways = [ways[side > 0]]  # the two sides are then different functions
    for argument, factors in sorted(ways, key=lambda way: len(_left_poles(way[1]))):
        if (value := _by_residues(argument, factors, case)) is not None:
            yield scale * value


def _at_zero(expression: Expression) -> Expression:
    return distribute(substitute(expression, {S.label: ZERO}))


def _standard_form(integrand: Expression) -> tuple[Expression, Expression, list[_Gamma]]:
    """The integrand as scale*z**-r times gamma functions, each with a slope of 1 or -1, by Gauss's formula."""
    rest, found = list[Expression](), list[tuple[Expression, Expression, int]]()
    for factor in factors_of(integrand):
        base, count = split_exponent(factor)
        if isinstance(base, Call) and base.label == "gamma" and S.label in base.symbols:
            slope = distribute(derivative(base.argument, S.label))
            found += [(_at_zero(base.argument), slope, 1 if count > 0 else -1)] * abs(int(count))
        else:
            rest.append(factor)
    ratios = [collect(slope / found[0][1]) for _, slope, _ in found]
    if not all(isinstance(ratio, Number) for ratio in ratios):
        raise UndecidedError
    measure = Fraction(
        math.gcd(*(each.label.numerator for each in ratios)), math.lcm(*(each.label.denominator for each in ratios))
    )
    unit = collect(1 / (found[0][1] * measure))  # S = unit*r
    scales = [call("Abs", unit), _at_zero(multiply(*rest))]
    growth = [
        each.arguments[0] ** (unit * derivative(each.arguments[1], S.label)) for each in rest if S.label in each.symbols
    ]
    gammas: list[_Gamma] = []
    for (offset, _, power), ratio in zip(found, ratios, strict=True):
        count, side = abs(int(ratio.label / measure)), 1 if ratio.label > 0 else -1
        if len(gammas) + count > 2 * MAX_FACTORS:
            raise UndecidedError
        scales.append(((2 * PI) ** Fraction(1 - count, 2) * number(count) ** (offset - HALF)) ** power)
        growth.append(number(count) ** (count * side * power))
        gammas += [_Gamma(distribute(expand((offset + step) / count)), side, power) for step in range(count)]
    for each in list(gammas):
        if each in gammas and (inverse := each._replace(power=-each.power)) in gammas:
            gammas.remove(each)
            gammas.remove(inverse)
    return multiply(*scales), collect(1 / multiply(*growth)), gammas


def _left_poles(gammas: list[_Gamma]) -> list[_Gamma]:
    return [each for each in gammas if each.side == each.power == 1]


def _by_residues(z: Expression, gammas: list[_Gamma], case: Case) -> Expression | None:
    poles = _left_poles(gammas)
    if len(gammas) == len(poles) == 2:
        return formula("2*z**((a + b)/2)*besselk(a - b, 2*sqrt(z))", a=poles[0].offset, b=poles[1].offset, z=z)
    if any(whole_difference(first.offset, second.offset) is not None for first, second in combinations(poles, 2)):
        return None  # the poles are double
    terms = []
    for pole in poles:
        others = [
            each._replace(offset=distribute(each.offset - each.side * pole.offset))
            for each in gammas
            if each is not pole
        ]
        singular = [each for each in others if isinstance(each.offset.label, int) and each.offset.label <= 0]
        if any(each.power > 0 or each.side < 0 for each in singular):
            return None
        if singular:
            continue
        # At r = -offset - k, gamma(c - k) = (-1)**k*gamma(c)/(1 - c)_k, and gamma(c + k) = gamma(c)*(c)_k.
        rising = [
            (distribute(1 - each.offset) if each.side > 0 else each.offset, each.side * each.power) for each in others
        ]
        above, below = ([parameter for parameter, kind in rising if kind == wanted] for wanted in (-1, 1))
        sign = (-1) ** sum(each.side > 0 for each in gammas)
        if (series := hypergeometric(above, below, collect(sign * z), case)) is None:
            return None
        terms.append(multiply(z**pole.offset, series, *(call("gamma", each.offset) ** each.power for each in others)))
    return add(*terms)
