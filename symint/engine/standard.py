"""A task's integral in the standard names that the rules use, and the way back to the caller's names."""

from collections.abc import Sequence

from symint.core.expression import Expression, rename, symbol
from symint.core.expression.collecting import collect
from symint.core.syntax.names import standard_names
from symint.presenting.simplify.polish import Polisher
from symint.presenting.simplify.spelling import spelled
from symint.presenting.simplify.steps import with_given_steps
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.solving.rules.samples import Samples
from symint.verification.problem import Problem


class StandardIntegral:
    """The variable is x. `narrowed` are conditions, in the caller's names, under which an answer is claimed."""

    def __init__(self, problem: Problem, is_generic: bool = False, narrowed: Sequence[Relation] = ()) -> None:
        self.narrowed = narrowed
        used = problem.integrand.symbols.union(*(each.expression.symbols for each in problem.assumptions))
        self._standard_names = standard_names(used, problem.variable)
        self.callers_names = {standard: own for own, standard in self._standard_names.items()}
        relations = self.standard_relations([*problem.assumptions, *narrowed])
        self.integrand = refine(collect(self.in_standard_names(problem.integrand)), Assumptions.of(relations))
        self.samples = Samples(self.integrand, relations, is_generic)

    def in_standard_names(self, expression: Expression) -> Expression:
        return rename(expression, self._standard_names)

    def in_callers_names(self, expression: Expression) -> Expression:
        return rename(expression, self.callers_names)

    def standard_relations(self, relations: Sequence[Relation]) -> list[Relation]:
        return [each.mapped(self.in_standard_names) for each in relations]

    def callers_relations(self, relations: Sequence[Relation]) -> list[Relation]:
        return [each.mapped(self.in_callers_names) for each in relations]

    def given(self, conditions: Sequence[Relation]) -> Assumptions:
        """Returns the assumptions together with conditions that are in the caller's names."""
        return self.samples.assumptions.given(*self.standard_relations(conditions))

    def claimed(self, conditions: Sequence[Relation]) -> list[Relation]:
        """Returns all the conditions under which an answer is offered, for these in the caller's names."""
        return [*dict.fromkeys([*self.narrowed, *conditions])]

    def written(self, answer: Expression) -> Expression:
        """Returns an answer as the caller gets it."""
        polisher = Polisher(self.integrand, self.samples)
        answer = with_given_steps(refine(answer, self.samples.assumptions), self.integrand, polisher)
        return self.in_callers_names(spelled(answer))

    def narrows(self, old: Sequence[Relation], new: Sequence[Relation], if_positive: bool) -> bool:
        """Whether the new conditions are seen to leave out values of the symbols that the old ones allow.

        With `if_positive`, only positive values of the parameters count.
        """
        point = self.samples.scattered()
        before, after = (self.samples.meets(self.standard_relations(relations), point) for relations in (old, new))
        positive = [Relation(symbol(name), ">") for name in point if if_positive and name != "x"]
        return bool((before & ~after & self.samples.meets(positive, point)).any())
