"""One step in working out a definite integral, and the limits that it took."""

from typing import NamedTuple

from symint.core.expression import ZERO, Expression
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.limits import Limit


class Taken(NamedTuple):
    """A limit that a method took."""

    function: Expression
    place: Expression
    side: int
    limit: Limit


class Move(NamedTuple):
    """The integral is `known` plus the parts, each times its coefficient."""

    rule: str
    known: Expression = ZERO
    parts: tuple[tuple[Expression, Integral], ...] = ()
    substitution: Expression | None = None  # the old variable, in terms of the new
    antiderivative: Expression | None = None
    limits: tuple[Taken, ...] = ()
