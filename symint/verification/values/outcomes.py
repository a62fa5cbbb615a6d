"""One definite integral as it is asked about, and what the verifier concludes about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from symint.core.expression import Expression
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move
from symint.verification.quadrature import Estimate

Check: TypeAlias = Literal["proved", "numeric", "recognised"]
CHECKS: tuple[Check, ...] = ("proved", "numeric", "recognised")  # from the strongest to the weakest


def weakest(*checks: Check) -> Check:
    return max(checks, key=CHECKS.index, default="proved")


class Question(NamedTuple):
    integral: Integral  # its limits may be in either order
    assumptions: Assumptions
    principal_value: bool = False
    bits: int = 0  # of the digits that are wanted if there is no closed form
    antiderivatives: list[Expression] | None = None  # from other sources; if there is a list, no method is tried
    outer: frozenset[str] = frozenset()  # variables of enclosing integrals, whose single values do not matter
    claim: Expression | None = None  # a value that `verify` was asked about, which the solver may try to prove
    is_for_claims: bool = False  # whether the value is only to be compared with other formulas, and not shown

    @property
    def wants_all_signs(self) -> bool:
        """Whether regions of the parameters that lie apart, such as a > 1 and a < -1, are to be joined.

        A modulus would make an outer integral harder, and could not be continued to complex parameters. A claim is
        judged in the first region, since that is where it is likely to be meant.
        """
        is_real = not any(each.operator in ("complex", "nonreal") for each in self.assumptions.memberships)
        return is_real and not self.outer and self.claim is None and not self.is_for_claims


@dataclass(frozen=True)
class Outcome:
    """It holds for all parameters that meet the assumptions and the conditions. Only the verifier makes one."""

    value: Expression | None = None
    diverges_at: Expression | None = None
    conditions: Sequence[Relation] = ()
    check: Check = "proved"
    moves: Sequence[tuple[Integral, Move]] = ()
    antiderivative: Expression | None = None  # if one served throughout, and was proved
    estimate: Estimate | None = None  # the quadrature that checked it, or that stands in for a value
    setting: Point = field(default_factory=dict)  # that suggested its case
    holds_for_all_limits: bool = False  # whether its antiderivative is defined and continuous on the whole line

    @property
    def is_settled(self) -> bool:
        return self.value is not None or self.diverges_at is not None
