"""What a rule is given, and what it returns."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol, TypeAlias

from symint.core.expression import ONE, ZERO, Expression, X, symbol
from symint.core.expression.collecting import collect, split_constant
from symint.core.expression.formulas import formula
from symint.solving.rules.samples import Samples

U = symbol("u")  # it lives only while a substitution is being made


class Part(NamedTuple):
    """`coefficient*G(at)`, where G is an antiderivative of `integrand`. The coefficient is constant on intervals."""

    coefficient: Expression
    integrand: Expression
    at: Expression


class Move(NamedTuple):
    """The integral is `known` plus the parts. `lemmas` are integrands that were solved on the way."""

    known: Expression
    parts: tuple[Part, ...] = ()
    lemmas: tuple[Expression, ...] = ()


class Context(Protocol):
    samples: Samples

    def solve(self, integrand: Expression) -> Expression | None:
        """Returns an antiderivative, if one is easy to find."""


Moves: TypeAlias = Iterator[Move]
Procedure: TypeAlias = Callable[[Expression, Context], Moves]


def parts_of(*integrands: Expression, coefficient: Expression = ONE, at: Expression = X) -> tuple[Part, ...]:
    split = (split_constant(each, X) for each in map(collect, integrands) if each is not ZERO)
    return tuple(Part(collect(coefficient * constant), core, at) for constant, core in split)


def rewritten(*terms: Expression) -> Move:
    """Returns the move that rewrites the integrand as the sum of these terms."""
    return Move(ZERO, parts_of(*terms))


def filled(text: str, **values: Expression) -> Expression:
    return collect(formula(text, **values))
