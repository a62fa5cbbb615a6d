"""Finds the equalities between cases at which a value holds by continuity, so that they need not be worked out."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import islice

from symint.budget import at_most
from symint.caching import cached_property
from symint.core.expression import ZERO, Expression, rename
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import cuts, gamma_argument, poles, to_primitives
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.implication import implies
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation, is_linear
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.oracle import IsAnalytic, Oracle
from symint.verification.problem import Problem
from symint.verification.values.checker import Checker
from symint.verification.values.evaluations import Evaluation
from symint.verification.values.gaps import gaps_of
from symint.verification.values.opaque_constants import loose_symbols
from symint.verification.values.outcomes import Outcome, Question
from symint.verification.values.regions import holds, linear_poles, settings_of


def needed_conditions(problem: Problem, found: Evaluation, value: Expression) -> list[Relation]:
    """Returns the conditions for another form of the value, less those that left out poles which this form lacks."""
    exclusions = [each for each in found.conditions if each.operator == "!="]
    is_real = not (problem.parts or loose_symbols(problem.assumptions) or problem.has_unknown_functions)
    if not (exclusions and is_real and len(problem.limits) == 1) or problem.principal_value or value is found.value:
        return found.conditions
    names = {own: standard for standard, own in found.levels[0].names.items() if standard != "x"}

    def renamed(relations: Iterable[Relation]) -> list[Relation]:
        own = (each for each in relations if each.expression.symbols <= names.keys())
        return [each.mapped(lambda side: rename(side, names)) for each in own]

    question = Question(found.levels[0].integral, Assumptions.of(renamed(problem.assumptions)))
    edges = {each: rename(each.expression, names) for each in exclusions}
    with at_most(0.5), suppress(*FAILS):
        bounds = renamed(each for each in found.conditions if each not in exclusions)
        settings = settings_of(question.assumptions.given(*bounds), names.values(), ())[0]
        for setting in islice((each for each in settings if holds(renamed(exclusions), each)), 1):
            continuity = Continuity(question, collect(rename(value, names)), bounds, edges.values(), setting)
            return [each for each in found.conditions if each not in edges or not continuity.covers(edges[each])]
    return found.conditions


def _lines_of(edge: Expression) -> list[Expression]:
    """Returns u if the edge is sin(u), cos(u) or 1/gamma(u), each of which is zero only at isolated values of u."""
    return [u] if (u := gamma_argument(edge)) else list(edge.arguments) if edge.label in ("sin", "cos") else []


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
        """Whether its zeros fill no open set, for any values of the whole parameters.

        They do not if it is analytic on a box around the region, since it is not zero at the setting.
        """
        if any(map(self._is_sloping, _lines_of(edge))):
            return True
        box, primitive = Assumptions.of(each for each in self._region.comparisons if each.side), to_primitives(edge)
        if not edge.symbols.isdisjoint(self._region.integers | self._question.outer):
            return False
        return all(map(box.bounds.keeps_one_sign, (*cuts(primitive), *poles(primitive))))

    def _is_sloping(self, line: Expression) -> bool:
        names = line.symbols - self._region.integers - self._question.outer
        return is_linear(line) and any(distribute(derivative(line, name)) is not ZERO for name in names)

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
