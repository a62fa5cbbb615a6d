"""What a solver hands to the verifier. A certificate proposes, and sets no verdict."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from symint.core.expression import Expression
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move


class ByAntiderivatives(NamedTuple):
    """The pieces between the integrand's breaks, each with an antiderivative. The verifier takes the limits."""

    pieces: Sequence[tuple[Integral, Expression]]


class ByTheorems(NamedTuple):
    """A value, the theorems that led to it, and the conditions that their hypotheses put on the parameters."""

    value: Expression
    moves: Sequence[tuple[Integral, Move]]
    conditions: Sequence[Relation]


class FromDigits(NamedTuple):
    """A closed form that was guessed from so many bits of the integral."""

    value: Expression
    bits: int


class Divergence(NamedTuple):
    """The integral diverges. The verifier finds the place."""


Certificate: TypeAlias = ByAntiderivatives | ByTheorems | FromDigits | Divergence
