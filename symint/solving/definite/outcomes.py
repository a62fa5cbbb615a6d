"""One definite integral as the methods see it, and what they conclude about it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from symint.core.expression import Expression
from symint.core.numerics.quadrature import Estimate
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.integrals import Integral
from symint.solving.definite.moves import Move


class Question(NamedTuple):
    integral: Integral  # its limits may be in either order
    assumptions: Assumptions
    principal_value: bool = False
    bits: int = 0  # of the estimate that is wanted if there is no closed form
    antiderivatives: list[Expression] | None = None  # from other sources; if there is a list, no method is tried
    outer: frozenset[str] = frozenset()  # variables of enclosing integrals, whose single values do not matter


@dataclass
class Outcome:
    """It holds for all parameters that meet the assumptions and the conditions."""

    value: Expression | None = None
    diverges_at: Expression | None = None
    conditions: list[Relation] = field(default_factory=list)
    is_proved: bool = False
    moves: list[tuple[Integral, Move]] = field(default_factory=list)
    antiderivative: Expression | None = None  # if one served throughout, and was proved
    estimate: Estimate | None = None  # the quadrature that checked it, or that stands in for a value

    @property
    def is_settled(self) -> bool:
        return self.value is not None or self.diverges_at is not None
