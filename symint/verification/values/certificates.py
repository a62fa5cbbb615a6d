"""What a solver hands to the verifier. A certificate proposes, and sets no verdict."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from symint.core.expression import ONE, ZERO, Expression
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move
from symint.reasoning.rewriting.rewrites import Step


class ByAntiderivatives(NamedTuple):
    """The pieces between the integrand's breaks, each with an antiderivative. The verifier takes the limits."""

    pieces: Sequence[tuple[Integral, Expression]]


class ByPeriods(NamedTuple):
    """An antiderivative of a periodic integrand that is continuous on the whole line. The verifier shows that it is."""

    antiderivative: Expression


class ByTheorems(NamedTuple):
    """A value, the theorems that led to it, and the conditions that their hypotheses put on the parameters."""

    value: Expression
    moves: Sequence[tuple[Integral, Move]]
    conditions: Sequence[Relation]
    origin: Expression | None = None  # what the theorems gave, if `rewrites` then led to the value
    rewrites: Sequence[Step] = ()


class Induction(NamedTuple):
    """A whole parameter runs from `start` in steps of 1 or -1, after x is replaced by `scale` times x."""

    name: str = ""  # empty if no parameter runs
    start: Expression = ZERO
    step: int = 1
    scale: Expression = ONE


class Telescoper(NamedTuple):
    """The integrand's shifts, each times its coefficient, add up to the derivative of the certificate."""

    coefficients: Sequence[Expression]
    certificate: Expression


class ByTelescoping(NamedTuple):
    """A recurrence in a whole parameter, and its solution. The verifier takes the limits and the initial values."""

    induction: Induction
    telescoper: Telescoper
    value: Expression | None = None  # by the number of steps from the start; a relation with one term needs none


class ByEquation(NamedTuple):
    """A differential equation in a real parameter, and its solution where that parameter is made positive.

    The telescoper's coefficients are those of the remainders, which are other integrands, and then of the derivatives.
    """

    name: str
    remainders: Sequence[Expression]
    telescoper: Telescoper
    value: Expression


class ByDefinitions(NamedTuple):
    """Parts of the integral, each with the name of a function and a substitution that gives its defining integral."""

    parts: Sequence[tuple[Integral, str, Expression]]
    spelling: Expression | None = None  # of the value, which is kept if the verifier finds it equal to its own


class FromDigits(NamedTuple):
    """A closed form that was guessed from so many bits of the integral."""

    value: Expression
    bits: int


class Divergence(NamedTuple):
    """The integral diverges. The verifier finds the place."""


Certificate: TypeAlias = (
    ByAntiderivatives | ByPeriods | ByTheorems | ByTelescoping | ByEquation | ByDefinitions | FromDigits | Divergence
)
