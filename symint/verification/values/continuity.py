"""Finds the equalities between cases at which a value holds by continuity, so that they need not be worked out."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from symint.caching import cached_property
from symint.core.expression import Expression
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.implication import implies
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.oracle import IsAnalytic, Oracle
from symint.verification.values.checker import Checker
from symint.verification.values.gaps import gaps_of
from symint.verification.values.outcomes import Outcome, Question
from symint.verification.values.regions import linear_poles


class Continuity:
    """The value is right wherever the conditions hold and no edge is zero. The setting is one such place.

    Two continuous functions that agree on a dense set agree everywhere. So the value is also right on an edge that
    fills no open set, if both it and the integral are analytic there.
    """

    def __init__(
        self,
        question: Question,
        value: Expression,
        conditions: Sequence[Relation],
        edges: Collection[Expression],
        setting: Point,
    ) -> None:
        self._question, self._value, self._edges, self._setting = question, value, edges, setting
        self._conditions, self._region = tuple(conditions), question.assumptions.given(*conditions)

    def covers(self, edge: Expression) -> bool:
        """Whether the value is shown to hold on the edge, apart from where that meets an edge which is not covered."""
        if not self._is_thin(edge) or (own := self._breaks_of_the_value) is None or edge in own:
            return False
        return (others := self._breaks_of_the_integral) is not None and edge not in others

    def _is_thin(self, edge: Expression) -> bool:
        """It is analytic on a box around the region, and is not zero at the setting. So its zeros fill no open set."""
        box, primitive = Assumptions.of(each for each in self._region.comparisons if each.side), to_primitives(edge)
        if not edge.symbols.isdisjoint(self._region.integers | self._question.outer):
            return False
        is_inside = not any(implies(self._region, Relation(edge, side)) for side in (">=", "<="))
        return is_inside and all(map(box.bounds.keeps_one_sign, (*cuts(primitive), *poles(primitive))))

    @cached_property
    def _breaks_of_the_value(self) -> set[Expression] | None:
        answer = Oracle(self._region, self._setting).ask(IsAnalytic(self._value))
        if answer.truth is Truth.TRUE and self._among_the_edges(answer.conditions) is not None:
            with suppress(*FAILS):
                joined = Outcome(self._value, conditions=self._conditions, setting=self._setting)
                points, rows = gaps_of(joined, self._question.integral, self._question.assumptions)
                found = [*answer.conditions, *points, *linear_poles(self._value, self._region)]
                return None if rows else self._among_the_edges(found)
        return None

    @cached_property
    def _breaks_of_the_integral(self) -> set[Expression] | None:
        with suppress(*FAILS):
            question = self._question._replace(assumptions=self._region)
            return self._among_the_edges(Checker(question, Oracle(self._region, self._setting)).analytic_conditions())
        return None

    def _among_the_edges(self, needed: Sequence[Relation]) -> set[Expression] | None:
        """Returns the edges on which the relations fail, or None if they may also fail elsewhere in the region."""
        left = [each for each in needed if not implies(self._region, each)]
        if any(each.side or each.expression not in self._edges for each in left):
            return None
        return {each.expression for each in left}
