"""What a method for definite integrals is given, and what it returns."""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeAlias

from symint.core.expression import Expression
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move


class Context(Protocol):
    case: Case

    def pieces(self, integral: Integral) -> list[Integral]: ...

    def simplified(self, integral: Integral) -> Expression:
        """The integrand, by the signs of its parts. Raises `UndecidedError` if that differs from piece to piece."""

    def value(self, integral: Integral, case: Case) -> Expression | None:
        """Returns the value of another integral, in an extension of the case, if it is easy to find."""


Moves: TypeAlias = Iterator[Move]
Method: TypeAlias = Callable[[Integral, Context], Moves]
