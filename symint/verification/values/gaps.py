"""Finds the parameters at which a value's formula has a pole, though its case allows them.

Slater's theorem gives sums such as gamma(a)*f + gamma(-a)*g. Their poles cancel at a whole `a`, where the integral is
finite and the formula is undefined.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import Literal, NamedTuple

from symint.core.expression import HALF, PI, Call, Expression, Number, Power, call, nodes, terms_of
from symint.core.expression.collecting import collect, distribute, expand, looks_negative
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import has_step, poles, to_primitives
from symint.core.expression.signs import Sign
from symint.core.numerics.balls import Point, value_at
from symint.reasoning.assumptions.implication import implies
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation, is_linear
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.integrals import Integral
from symint.verification.values.outcomes import Outcome
from symint.verification.values.regions import BITS, holds

MAX_PROBES = 81  # settings at which a zero of a denominator is sought
MAX_POINTS = 2  # of one row, each of which becomes a case


class _Row(NamedTuple):
    """There is a pole wherever `place` is a whole number. In half a row, that number must not be positive."""

    place: Expression
    is_half: bool


def gaps_of(outcome: Outcome, integral: Integral, assumptions: Assumptions) -> tuple[list[Relation], list[Relation]]:
    """Returns conditions that leave out the poles: first for single equalities, and then for whole rows of them."""
    if outcome.value is None:
        return [], []
    region, own = assumptions.given(*outcome.conditions), set(_rows(integral.integrand))
    few, endless = dict[_Row, range](), list[_Row]()
    for row in (each for each in dict.fromkeys(_rows(outcome.value)) if each not in own):
        if row.place.symbols <= region.integers or not (is_linear(row.place) and region.signs.is_real(row.place)):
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
    single = [Relation(each, "!=") for each in dict.fromkeys(map(_upright, points))]
    others = [*dict.fromkeys(_denominators(outcome.value, integral, region, outcome.setting))]
    waves = [each for each in others if any(node.label in ("sin", "cos") for node in nodes(each.expression))]
    return single + [each for each in others if each not in waves], [Relation(u, "!=") for u in rows] + waves


def _denominators(value: Expression, integral: Integral, region: Assumptions, setting: Point) -> Iterator[Relation]:
    """Yields that the value's other denominators are not zero, such as `sinh(a*pi)` or `a*b - 1`.

    One that divides the integrand too needs no condition.
    """
    own, case = poles(to_primitives(integral.integrand)), Case(region, setting)
    for pole in poles(to_primitives(value)):
        if pole in own or not pole.symbols or ((interval := region.bounds(pole)) and interval.is_nonzero):
            continue
        if has_step(pole) or any(node.label == "gamma" for node in nodes(pole)):
            continue
        with case.attempt() as findings, suppress(*FAILS):
            case.exclude(pole)
        for factor in (each.expression for each in findings.conditions):
            if not (any(_rows(1 / factor)) or implies(region, off := Relation(factor, "!="))):
                yield from [off] if _is_seen_to_vanish(factor, region, setting) else []


def _is_seen_to_vanish(factor: Expression, region: Assumptions, setting: Point) -> bool:
    """Whether it has a zero at 0 or 1, or changes its sign. Without one, its condition might be always true."""
    names, primitive = sorted(factor.symbols), to_primitives(factor)
    choices = product(*((Fraction(0), Fraction(1), setting[name]) for name in names))
    points = [{**setting, **dict(zip(names, each, strict=True))} for each in islice(choices, MAX_PROBES)]
    points = [each for each in points if holds(region.comparisons, each)]
    balls = [value_at(primitive, each, BITS) for each in points]
    if any(each.is_finite() and each.contains(0) for each in balls):
        return True
    if not region.signs.is_real(primitive):
        return False
    is_wave = any(node.label in ("sin", "cos") for node in nodes(primitive)) and len(names) == 1
    return is_wave or region.sign(primitive) is Sign.REAL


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
    return region.ask(Relation(distribute(place - whole), operator)) is Truth.TRUE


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
