"""One step in working out a definite integral, and the limits that it took."""

from typing import NamedTuple

from symint.core.expression import INFINITIES, ZERO, Expression
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.limits import Limit, is_continuous_at, limit, plain_limit


class Taken(NamedTuple):
    """A limit that a method took."""

    function: Expression
    place: Expression
    side: int
    limit: Limit
    is_value: bool = False  # whether the function is shown to be continuous there, so that the place was just put in


def taken_at(function: Expression, place: Expression, side: int, case: Case) -> Taken:
    if place not in INFINITIES and is_continuous_at(function, place, case):
        return Taken(function, place, side, plain_limit(function, place, case), is_value=True)
    return Taken(function, place, side, limit(function, place, side, case))


class Move(NamedTuple):
    """The integral is `known` plus the parts, each times its coefficient."""

    rule: str
    known: Expression = ZERO
    parts: tuple[tuple[Expression, Integral], ...] = ()
    substitution: Expression | None = None  # the old variable, in terms of the new
    antiderivative: Expression | None = None
    limits: tuple[Taken, ...] = ()
