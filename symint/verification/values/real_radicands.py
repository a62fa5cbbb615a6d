"""Confines a textbook's integral to the parameters that keep its radicands real, since no others give a real root."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

from symint.core.expression import INFINITIES, Expression, substitute
from symint.core.expression.collecting import distribute
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import cuts, to_primitives
from symint.core.expression.real_roots import real_radicands
from symint.errors import InputError
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.verification.problem import Problem
from symint.verification.ranges import with_ranges
from symint.verification.textbook_roots import is_complex_somewhere
from symint.verification.values.regions import settings_of

MAX_EDGES, MAX_CONDITIONS = 6, 3


def with_real_radicands(problem: Problem) -> tuple[Problem, Sequence[Relation]]:
    """Returns the problem under the fewest further inequalities that do so, and those. It may find none."""
    if problem.convention != "textbook" or not problem.parameters:
        return problem, ()
    with suppress(*GIVES_UP):
        radicands = [each for each in real_radicands(problem.integrand) if _is_complex(each, problem, ())]
        for conditions in _choices(_edges(radicands, problem)):
            if _leave_room(conditions, problem) and not any(_is_complex(u, problem, conditions) for u in radicands):
                return replace(problem, assumptions=(*problem.assumptions, *conditions)), conditions
    return problem, ()


def _is_complex(radicand: Expression, problem: Problem, conditions: Sequence[Relation]) -> bool:
    known = Assumptions.of(with_ranges([*problem.assumptions, *conditions], problem.limits))
    return is_complex_somewhere(radicand, known)


def _edges(radicands: Sequence[Expression], problem: Problem) -> list[Expression]:
    """Returns the expressions in the parameters that are zero where a branch point crosses a limit."""
    edges = cuts(*map(to_primitives, radicands))
    for name, *ends in problem.limits:
        at_the_ends = []
        for edge, end in product(edges, (each for each in ends if each not in INFINITIES)):
            with suppress(InputError):
                at_the_ends.append(distribute(substitute(edge, {name: end})))
        edges = [*(each for each in edges if name not in each.symbols), *at_the_ends]
    return [each for each in dict.fromkeys(edges) if each.symbols][:MAX_EDGES]


def _choices(edges: Sequence[Expression]) -> Iterator[list[Relation]]:
    for count in range(1, MAX_CONDITIONS + 1):
        for chosen, operators in product(combinations(edges, count), product((">=", "<="), repeat=count)):
            yield list(map(Relation, chosen, operators))


def _leave_room(conditions: Sequence[Relation], problem: Problem) -> bool:
    strict = [Relation(each.expression, each.operator[0]) for each in conditions]
    return bool(settings_of(Assumptions.of([*problem.assumptions, *strict]), problem.parameters, ())[0])
