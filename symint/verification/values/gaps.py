"""Finds the parameters at which a value's formula has a pole, though its case allows them.

Slater's theorem gives sums such as gamma(a)*f + gamma(-a)*g. Their poles cancel at a whole `a`, where the integral is
finite and the formula is undefined.
"""

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import Literal, NamedTuple

from symint.core.algebra.quotients import together
from symint.core.expression import (
    HALF,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    call,
    factors_of,
    nodes,
    split_coefficient,
    split_exponent,
    substitute,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, looks_negative
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import bases, gamma_argument, has_step, own_poles, poles, to_primitives
from symint.core.numerics.balls import Point, value_at
from symint.reasoning.assumptions.implication import implies
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation, is_linear
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.integrals import Integral
from symint.verification.exact import is_undefined
from symint.verification.values.comparison import value_with, with_live_branches
from symint.verification.values.outcomes import Outcome
from symint.verification.values.regions import BITS, holds

MAX_PROBES = 81  # settings at which a zero of a denominator is sought
MAX_POINTS = 2  # of one row, each of which becomes a case


class _Row(NamedTuple):
    """There is a pole wherever `place` is a whole number. In half a row, that number must not be positive."""

    place: Expression
    is_half: bool


def gaps_of(
    outcome: Outcome, integral: Integral, assumptions: Assumptions, outer: frozenset[str] = frozenset()
) -> tuple[list[Relation], list[Relation]]:
    """Returns conditions that leave out the poles: first for single equalities, and then for whole rows of them.

    Those that depend on a variable in `outer` are passed over.
    """
    if outcome.value is None or outcome.value.symbols <= outer:
        return [], []
    region, own = assumptions.given(*outcome.conditions), set(_rows(integral.integrand))
    few, endless = dict[_Row, range](), list[_Row]()
    for row in (
        each for each in dict.fromkeys(_rows(outcome.value)) if each not in own and outer.isdisjoint(each.place.symbols)
    ):
        if not row.place.symbols or _is_never_whole(row.place, region) or not _is_real(row.place, region):
            continue
        if (wholes := _allowed(row, region, outcome.setting)) is not None:
            few[row] = wholes
        else:
            endless.append(row._replace(is_half=row.is_half and not _is_known(row.place, "<", 1, region)))
    # Two half rows that run in opposite directions are taken as one whole row.
    full = [row.place for row in endless if not row.is_half or any(_is_whole(row.place + u) for u, _ in endless)]
    sines = list(dict.fromkeys(map(_plainest, full)))
    sines = [u for u in sines if _plainest(2 * u) not in sines]
    halves = [u for u, _ in endless if u not in full and _plainest(u) not in sines]
    points = (u - whole for (u, _), wholes in few.items() if _plainest(u) not in sines for whole in wholes)
    rows = [*(call("sin", collect(PI * u)) for u in sines), *(1 / call("gamma", u) for u in halves)]
    factors = (factor for each in points for factor in _vanishing_factors(each))
    single = [Relation(each, "!=") for each in dict.fromkeys(map(_upright, factors))]
    others = [*dict.fromkeys(_denominators(outcome.value, integral, region, outcome.setting, outer))]
    waves = [each for each in others if any(node.label in ("sin", "cos") for node in nodes(each.expression))]
    return single + [each for each in others if each not in waves], [Relation(u, "!=") for u in rows] + waves


def is_defined_on_edge(
    value: Expression,
    values: Mapping[str, Expression],
    there: Assumptions,
    defined: Collection[Expression] = (),
    edges: Collection[Expression] = (),
) -> bool:
    """Whether the formula, as it is written, has no pole where the symbols have these values and `there` holds.

    Putting the values in would hide that, since 0*log(0) and b/b are collected. The expressions in `defined` are known
    to have no pole there. A place at which one of the `edges` is zero too is left to that edge.
    """
    below = (pole for each in defined if each.label != "Piecewise" for pole in _divisors(each, there))
    known = there.given(*(Relation(pole, "!=") for pole in below if pole.symbols and "x" not in pole.symbols))
    left = {Relation(each, "!=").solved() for each in edges}
    for pole in _divisors(with_live_branches(value, values), there):
        if (rest := distribute(substitute(pole, values))) is ZERO:
            return False
        is_left = all(Relation(each, "!=").solved() in left for each in bases([together(pole)]) if each.symbols)
        if rest.symbols and not (is_left or _is_a_row(pole) or implies(known, Relation(rest, "!="))):
            return False
    return not is_undefined(to_primitives(value_with(value, values)))


def _divisors(value: Expression, known: Assumptions) -> list[Expression]:
    """Returns what must not be zero in its formulas. The base of a power may be, if the exponent is not negative."""
    if value.label == "Piecewise":
        return [pole for formula in value.arguments[::2] for pole in _divisors(formula, known)]
    parts = nodes(to_primitives(value))
    singular = (each for each in parts if not (isinstance(each, Power) and known.sign(each.exponent).value == 1))
    return list(bases(pole for each in singular for pole in own_poles(each)))


def _is_a_row(pole: Expression) -> bool:
    """Whether `_rows` accounts for its zeros."""
    return gamma_argument(pole) is not None or (pole.label in ("sin", "cos") and any(_rows(1 / pole)))


def _is_real(expression: Expression, region: Assumptions) -> bool:
    return region.signs.is_real(expression) or region.bounds(to_primitives(expression)) is not None


def _is_never_whole(place: Expression, region: Assumptions) -> bool:
    """Whether it is a line in whole parameters that misses every whole number, as n + 1/2 does."""
    weights = {core: Fraction(weight) for weight, core in map(split_coefficient, terms_of(place))}
    offset = weights.pop(ONE, Fraction(0))
    steps = math.lcm(*(each.denominator for each in weights.values()))
    return all(map(region.is_integer, weights)) and (offset * steps).denominator > 1


def _vanishing_factors(expression: Expression) -> list[Expression]:
    """Returns a - b for a/b - 1, since only an edge that is linear in a parameter can become a case."""
    if is_linear(expression):
        return [expression]
    powers = map(split_exponent, factors_of(together(expression)))
    return [base for base, count in powers if count > 0 and base.symbols]


def _denominators(
    value: Expression, integral: Integral, region: Assumptions, setting: Point, outer: frozenset[str]
) -> Iterator[Relation]:
    """Yields that the value's other denominators are not zero, such as `sinh(a*pi)` or `a*b - 1`.

    One that divides the integrand too needs no condition.
    """
    own, case = poles(to_primitives(integral.integrand)), Case(region, setting)
    for pole in poles(to_primitives(value)):
        if pole in own or pole.symbols <= outer or ((interval := region.bounds(pole)) and interval.is_nonzero):
            continue
        if has_step(pole) or pole.label == "gamma" or gamma_argument(pole) is not None:
            continue
        with case.attempt() as findings, suppress(*FAILS):
            case.exclude(pole)
        for factor in (each.expression for each in findings.conditions):
            if not (factor.symbols & outer or _is_a_row(factor) or implies(region, off := Relation(factor, "!="))):
                yield from [off] if _is_real(factor, region) or _is_seen_to_vanish(factor, region, setting) else []


def _is_seen_to_vanish(factor: Expression, region: Assumptions, setting: Point) -> bool:
    """Whether a complex factor has a zero at 0 or 1. Most have none for real parameters, and few are shown so."""
    names, primitive = sorted(factor.symbols), to_primitives(factor)
    choices = product(*((Fraction(0), Fraction(1), setting[name]) for name in names))
    points = [{**setting, **dict(zip(names, each, strict=True))} for each in islice(choices, MAX_PROBES)]
    points = [each for each in points if holds(region.comparisons, each)]
    balls = [value_at(primitive, each, BITS) for each in points]
    return any(each.is_finite() and each.contains(0) for each in balls)


def _rows(expression: Expression) -> Iterator[_Row]:
    """A gamma function that only divides makes no pole."""
    parts = [expression]
    for node in nodes(expression):
        if isinstance(node, Call) and node.function.tuples:
            yield from (_Row(distribute(each), True) for each in node.arguments[node.function.tuples[0] : -1])
        if not (isinstance(node, Power) and looks_negative(node.exponent)):
            parts += node.arguments
    for node in (each for each in parts if isinstance(each, Call) and each.label in ("gamma", "polygamma")):
        yield _Row(distribute(node.arguments[-1]), True)
    for pole in (each for each in poles(to_primitives(expression)) if isinstance(each, Call)):
        if pole.label in ("sin", "cos"):
            turns = expand(pole.argument / PI)
            if PI not in nodes(turns):
                yield _Row(turns if pole.label == "sin" else distribute(turns + HALF), False)


def _allowed(row: _Row, region: Assumptions, setting: Point) -> range | None:
    """Returns the whole numbers of the row that the region may allow, or None if they are many."""
    start = math.floor(Case(region, setting).approximately(row.place))
    start = min(start, 0) if row.is_half else start
    steps = range(MAX_POINTS + 1)
    low = next((start - k for k in steps if _is_known(row.place, ">", start - k, region)), None)
    above = (start + 1 + k for k in steps)
    high = next((k for k in above if (row.is_half and k > 0) or _is_known(row.place, "<", k, region)), None)
    return None if low is None or high is None or high - low - 1 > MAX_POINTS else range(low + 1, high)


def _is_known(place: Expression, operator: Literal["<", ">"], whole: int, region: Assumptions) -> bool:
    return implies(region, Relation(distribute(place - whole), operator))


def _is_whole(expression: Expression) -> bool:
    return isinstance(distribute(expression).label, int)


def _upright(line: Expression) -> Expression:
    """Returns the line or its negative, whichever rises with its first symbol."""
    line = distribute(line)
    return distribute(-line) if looks_negative(distribute(derivative(line, min(line.symbols)))) else line


def _plainest(place: Expression) -> Expression:
    """Returns one expression for all places that are whole numbers at the same parameters by a shift or a sign."""
    place = _upright(place)
    return distribute(place - sum(math.floor(each.label) for each in terms_of(place) if isinstance(each, Number)))
