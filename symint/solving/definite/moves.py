"""What a method for definite integrals is given, and what it returns."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol, TypeAlias

from symint.core.expression import ZERO, Expression
from symint.reasoning.calculus.cases import Case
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


class Context(Protocol):
    case: Case

    def pieces(self, integral: Integral) -> list[Integral]: ...

    def simplified(self, integral: Integral) -> Expression:
        """The integrand, by the signs of its parts. Raises `UndecidedError` if that differs from piece to piece."""

    def value(self, integral: Integral, case: Case) -> Expression | None:
        """Of another integral, in an extension of the case, if it is easy to find."""


Moves: TypeAlias = Iterator[Move]
Method: TypeAlias = Callable[[Integral, Context], Moves]
