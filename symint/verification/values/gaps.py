"""Finds the parameters at which a value's formula has a pole, though its case allows them.

Slater's theorem gives sums such as gamma(a)*f + gamma(-a)*g. Their poles cancel at a whole `a`, where the integral is
finite and the formula is undefined.
"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from symint.core.expression import HALF, PI, Call, Expression, Number, Power, call, nodes, terms_of
from symint.core.expression.collecting import collect, distribute, expand, looks_negative
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import poles, to_primitives
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation, is_linear
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.integrals import Integral
from symint.verification.values.outcomes import Outcome

MAX_POINTS = 2  # of one row, each of which becomes a case


class _Row(NamedTuple):
    """There is a pole wherever `place` is a whole number. In half a row, that number must not be positive."""

    place: Expression
    is_half: bool


def gaps_of(outcome: Outcome, integral: Integral, assumptions: Assumptions) -> tuple[list[Relation], list[Relation]]:
    """Returns conditions that leave out the poles: linear ones for single points, and others for whole rows."""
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
    return [Relation(each, "!=") for each in dict.fromkeys(map(_upright, points))], [Relation(u, "!=") for u in rows]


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
