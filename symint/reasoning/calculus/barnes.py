"""Mellin-Barnes integrals of products of gamma functions, as sums of hypergeometric series (Slater's theorem)."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import permutations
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
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import FAILS, Case, Findings, UndecidedError
from symint.reasoning.calculus.hypergeometric import has_series, series_sum, whole_difference
from symint.reasoning.calculus.meijer import named_function
from symint.reasoning.calculus.poles import differentiated

S = symbol("s'")
MAX_FACTORS, MAX_DERIVATIVES = 10, 4
MAX_IRREGULAR = 8  # the poles at the start of a row, whose residues are worked out one by one

_STEP, _Z = symbol("step'"), symbol("argument'")


class Gamma(NamedTuple):
    """gamma(offset + side*r) to the power 1 or -1."""

    offset: Expression
    side: int
    power: int


class Argument(NamedTuple):
    """A product of powers. Its own powers are taken factor by factor, which keeps each on its branch."""

    factors: list[tuple[Expression, Expression]]

    def inverse(self) -> "Argument":
        return Argument([(base, distribute(-exponent)) for base, exponent in self.factors])

    def raised(self, exponent: Expression) -> Expression:
        return collect(multiply(*(base ** distribute(own * exponent) for base, own in self.factors)))


def barnes_integral(integrand: Expression, case: Case, closes_left: bool = False) -> Expression:
    """Returns the integral over `S`, divided by 2*pi*I, or raises `UndecidedError`.

    The path has the poles of gamma(a + S) on its left, and those of gamma(a - S) on its right. With `closes_left` the
    integrand only stands for the series of its residues on the left. A value in named functions is preferred.
    """
    scale, z, gammas = standard_form(integrand, case)
    return scale * plainest(_ways(z, gammas, closes_left, case), case)


def plainest(ways: Iterable[Callable[[], Expression | None]], case: Case) -> Expression:
    """Returns the first value that is in named functions, or else the first of all. Raises `UndecidedError` if none."""
    first: tuple[Expression, Findings] | None = None
    for way in ways:
        with suppress(*FAILS):
            with case.attempt() as findings:
                value = way()
            if value is not None and not has_series(value):
                first = value, findings
                break
            first = first or (None if value is None else (value, findings))
    if first is None:
        raise UndecidedError
    case.adopt(first[1])
    return first[0]


def both_sides(z: Argument, gammas: list[Gamma]) -> list[tuple[Argument, list[Gamma]]]:
    """Returns the integrand, and its mirror image, whose poles on the left are the integrand's on the right."""
    return [(z, gammas), (z.inverse(), [each._replace(side=-each.side) for each in gammas])]


def by_name(z: Argument, gammas: list[Gamma], case: Case) -> Expression | None:
    kinds = ((1, 1), (-1, 1), (1, -1), (-1, -1))
    groups = [[each.offset for each in gammas if (each.side, each.power) == kind] for kind in kinds]
    if len(groups[0]) < 2:
        return None
    return named_function(groups, z.raised, case) or _by_derivatives(z, gammas, case)


def _by_derivatives(z: Argument, gammas: list[Gamma], case: Case) -> Expression | None:
    """Cancels two gamma functions whose quotient is a polynomial in r. Each r is then -z times a derivative by z."""
    if not all(case.ball(base).real > 0 and case.ball(base).imag.is_zero() for base, _ in z.factors):
        return None
    for top, bottom in permutations(gammas, 2):
        count = whole_difference(top.offset, bottom.offset) or 0
        if top.power > bottom.power and top.side == bottom.side and 0 < count <= MAX_DERIVATIVES:
            rest = list(gammas)
            rest.remove(top)
            rest.remove(bottom)
            if (value := by_name(Argument([(_Z, ONE)]), rest, case)) is not None:
                for step in range(count):
                    value = collect((bottom.offset + step) * value - top.side * _Z * derivative(value, _Z.label))
                return collect(substitute(value, {_Z.label: z.raised(ONE)}))
    return None


def _ways(z: Argument, gammas: list[Gamma], closes_left: bool, case: Case) -> Iterator[Callable[[], Expression | None]]:
    # The series to the left converges if more factors rise than fall with r.
    excess = sum(each.side * each.power for each in gammas)
    sides = both_sides(z, gammas)
    yield from (partial(by_name, *side, case) for side in sides[: 1 if closes_left else 2])
    if excess or closes_left:
        sides = sides[:1] if excess >= 0 else [] if closes_left else sides[1:]
    elif sum(each.power for each in gammas) <= 0 and (side := case.compare(z.raised(ONE), ONE)):
        sides = [sides[side > 0]]  # the two sides are then different functions
    elif len(gammas) > 4:  # a longer series than Gauss's has digits only inside the unit circle
        sides = sides[:: -1 if abs(case.ball(z.raised(ONE))) > 1 else 1]
    for argument, factors in sorted(sides, key=lambda way: len(left_poles(way[1]))):
        yield partial(by_residues, argument, factors, closes_left, case)


def _at_zero(expression: Expression) -> Expression:
    return distribute(substitute(expression, {S.label: ZERO}))


def standard_form(integrand: Expression, case: Case) -> tuple[Expression, Argument, list[Gamma]]:
    """The integrand as scale*z**-r times gamma functions, each with a slope of 1 or -1, by Gauss's formula."""
    rest, found = list[Expression](), list[tuple[Expression, Expression, int]]()
    for factor in factors_of(integrand):
        base, count = split_exponent(factor)
        if isinstance(base, Call) and base.label == "gamma" and S.label in base.symbols:
            slope = distribute(derivative(base.argument, S.label))
            if slope is ZERO:
                rest.append(_at_zero(factor))
            else:
                found += [(_at_zero(base.argument), slope, 1 if count > 0 else -1)] * abs(int(count))
        else:
            rest.append(factor)
    if not found:
        raise UndecidedError
    first = found[0][1] if case.approximately(found[0][1]) > 0 else distribute(-found[0][1])
    ratios = [collect(slope / first) for _, slope, _ in found]
    if not all(isinstance(ratio, Number) for ratio in ratios):
        raise UndecidedError
    measure = Fraction(
        math.gcd(*(each.label.numerator for each in ratios)), math.lcm(*(each.label.denominator for each in ratios))
    )
    unit = collect(1 / (first * measure))  # S = unit*r
    scales = [call("Abs", unit), _at_zero(multiply(*rest))]
    powers = (base_and_exponent(part) for each in rest if S.label in each.symbols for part in factors_of(collect(each)))
    growth = [(base, collect(unit * derivative(exponent, S.label))) for base, exponent in powers]
    if any(S.label in part.symbols for pair in growth for part in pair):
        raise UndecidedError
    gammas: list[Gamma] = []
    for (offset, _, power), ratio in zip(found, ratios, strict=True):
        count, side = abs(int(ratio.label / measure)), 1 if ratio.label > 0 else -1
        if len(gammas) + count > 2 * MAX_FACTORS:
            raise UndecidedError
        scales.append(((2 * PI) ** Fraction(1 - count, 2) * number(count) ** (offset - HALF)) ** power)
        growth.append((number(count), number(count * side * power)))
        gammas += [Gamma(distribute(expand((offset + step) / count)), side, power) for step in range(count)]
    for each in list(gammas):
        if each in gammas and (inverse := each._replace(power=-each.power)) in gammas:
            gammas.remove(each)
            gammas.remove(inverse)
    return multiply(*scales), Argument(growth).inverse(), gammas


def left_poles(gammas: list[Gamma]) -> list[Gamma]:
    return [each for each in gammas if each.side == each.power == 1]


def by_residues(z: Argument, gammas: list[Gamma], is_series: bool, case: Case) -> Expression:
    """Poles that lie whole steps apart make one row, which starts at the rightmost of them."""
    poles = dict.fromkeys(each.offset for each in left_poles(gammas))
    starts = [start for start in poles if not any((whole_difference(start, other) or 0) > 0 for other in poles)]
    if is_series and ZERO in starts:  # the rows that move with a parameter then belong to the other factor
        starts = [start for start in starts if not start.symbols]
    return add(*(z.raised(start) * _row(z, _moved(gammas, start), case) for start in starts))


def _moved(gammas: list[Gamma], steps: Expression) -> list[Gamma]:
    """Returns the factors with r - steps in place of r."""
    return [each._replace(offset=distribute(each.offset - each.side * steps)) for each in gammas]


def _row(z: Argument, gammas: list[Gamma], case: Case) -> Expression:
    """Returns the sum of the residues at r = 0, -1, -2 and so on.

    Each factor with a whole offset turns singular, or regular, at one of these. Beyond the last such place the poles
    must be simple, so that their residues make a hypergeometric series, or else be gone.
    """
    whole = [each for each in gammas if isinstance(each.offset.label, int)]
    count = max(each.offset.label if each.side > 0 else 1 - each.offset.label for each in whole)
    order = sum(each.power for each in whole if each.side > 0)
    is_pinched = any(each.side < 0 < each.power and each.offset.label <= 0 for each in whole)
    if order > 1 or is_pinched or (count > MAX_IRREGULAR and len(left_poles(whole)) > 1):
        raise UndecidedError
    if order < 1 and len(left_poles(whole)) == 1 and count:
        return _simple_row(z, gammas, ZERO, case)  # its series terminates
    if order == len(left_poles(whole)) == 1 and all(each.side < 0 or each.power > 0 for each in whole):
        return _simple_row(z, gammas, _first_nonzero(gammas, case), case)
    head = (z.raised(number(index)) * _residue(z, _moved(gammas, number(index))) for index in range(count))
    return add(*head, _simple_row(z, gammas, number(count), case) if order == 1 else ZERO)


def _first_nonzero(gammas: list[Gamma], case: Case) -> Expression:
    """Returns the first k at which no factor 1/gamma(m + k) is zero. A whole m may hold parameters."""
    starts = [distribute(1 - each.offset) for each in gammas if each.side == each.power == -1]
    return max([ZERO, *filter(case.assumptions.is_integer, starts)], key=case.approximately)


def _simple_row(z: Argument, gammas: list[Gamma], start: Expression, case: Case) -> Expression:
    # At r = -k, gamma(c - k) = (-1)**k*gamma(c)/(1 - c)_k, and gamma(c + k) = gamma(c)*(c)_k.
    moved = _moved(gammas, start)
    rising = [(distribute(1 - each.offset) if each.side > 0 else each.offset, each.side * each.power) for each in moved]
    above, below = ([parameter for parameter, kind in rising if kind == wanted] for wanted in (-1, 1))
    sign = (-1) ** sum(each.side > 0 for each in gammas)
    series = series_sum([*above, ONE], below, collect(sign * z.raised(ONE)), case)
    if isinstance(start.label, int) and sum(_is_singular(each) for each in moved) > 1:
        return z.raised(start) * _residue(z, moved) * series
    pole = moved.pop(gammas.index(Gamma(ZERO, 1, 1)))
    first = formula("(-1)**k/gamma(k + 1)", k=distribute(-pole.offset))
    return multiply(z.raised(start), first, series, *(_factor(each, case) for each in moved))


def _factor(gamma: Gamma, case: Case) -> Expression:
    """A reciprocal that vanishes at some whole values of the parameters is reflected, which gives it a value there."""
    names = gamma.offset.symbols
    if gamma.power < 0 and names and names <= case.assumptions.integers and case.approximately(gamma.offset) <= 0:
        return formula("gamma(1 - u)*sin(pi*u)/pi", u=gamma.offset)
    return call("gamma", gamma.offset) ** gamma.power


def _is_singular(gamma: Gamma) -> bool:
    return isinstance(gamma.offset.label, int) and gamma.offset.label <= 0


def _residue(z: Argument, gammas: list[Gamma]) -> Expression:
    """Returns the residue at r = 0, where the pole may have any order."""
    if (order := sum(each.power for each in gammas if _is_singular(each))) <= 0:
        return ZERO
    regular = [z.raised(-_STEP)]
    for each in gammas:
        step = each.side * _STEP
        if _is_singular(each):
            below = multiply(number(each.side), *(step - index for index in range(1, 1 - each.offset.label)))
            regular.append((call("gamma", 1 + step) / below) ** each.power)
        else:
            regular.append(call("gamma", each.offset + step) ** each.power)
    slope = differentiated(multiply(*regular), order - 1, _STEP)
    return collect(substitute(slope, {_STEP.label: ZERO})) / math.factorial(order - 1)
