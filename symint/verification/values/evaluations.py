"""What the verifier concludes about a whole problem, with all of its integrals."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symint.core.expression import (
    Expression,
)
from symint.core.numerics.quadrature import Estimate
from symint.core.syntax.bounds import Bounds
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.integrals import Integral
from symint.verification.values.multiple.plans import Change
from symint.verification.values.outcomes import Check, Outcome, weakest


class Level(NamedTuple):
    """One of the integrals, with x for its variable."""

    integral: Integral
    names: dict[str, str]  # the caller's, by the standard ones
    outcome: Outcome


class Iterated(NamedTuple):
    integrand: Expression
    limits: tuple[Bounds, ...]  # innermost first


class Remainder(NamedTuple):
    """An integral that has no parameters, as a known part plus the integrals that are left."""

    known: Expression
    integrals: tuple[Iterated, ...]
    is_smoothed: bool = False  # whether a singular corner was removed, which makes it the likeliest to get digits


class Rewriting(NamedTuple):
    """The step that turned a multiple integral into a sum of others, or straight into its value."""

    rule: str
    integrals: tuple[Iterated, ...] = ()
    changes: tuple[Change, ...] = ()  # of the variables


@dataclass
class Evaluation:
    levels: list[Level] = field(default_factory=list)  # those that were tried
    value: Expression | None = None
    diverges_at: tuple[str, Expression] | None = None  # the variable, and its value
    conditions: list[Relation] = field(default_factory=list)
    estimate: Estimate | None = None
    rewriting: Rewriting | None = None  # if the order or the variables were changed
    remainders: list[Remainder] = field(default_factory=list)  # the integral, before each level that was tried

    def under(self, conditions: Sequence[Relation]) -> "Evaluation":
        """Returns it with further conditions, which were assumed while it was worked out."""
        if not conditions:
            return self
        own = Assumptions.of(self.conditions)
        needed = [each for each in conditions if own.ask(each) is not Truth.TRUE]
        return replace(self, conditions=[*needed, *self.conditions])

    @property
    def is_settled(self) -> bool:
        return self.value is not None or self.diverges_at is not None

    @property
    def check(self) -> Check:
        return weakest(*(level.outcome.check for level in self.levels))
