"""Settles a multiple integral in each case of its parameters, and joins the cases."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symint.budget import at_most
from symint.core.expression import ONE, ZERO, Expression, call
from symint.core.expression.collecting import collect
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.verification.conditions import without_implied
from symint.verification.values.evaluations import Evaluation
from symint.verification.values.multiple.parameters import Parameters
from symint.verification.values.regions import holds, settings_of

MAX_CASES = 6


def in_each_case(
    settle: Callable[[Parameters], Evaluation], assumptions: Sequence[Relation], names: frozenset[str]
) -> Evaluation:
    """Returns a value for all parameters that are off the edges between the cases, or else that of the first case.

    `settle` lists the conditions of its case in the `Parameters`, and any others in what it returns.
    """
    cases: list[tuple[list[Relation], Evaluation]] = []
    names = names.union(*(each.expression.symbols for each in assumptions))
    while len(cases) < MAX_CASES:
        edges = list(dict.fromkeys(each.expression for own, _ in cases for each in own))
        settings, is_exact = settings_of(Assumptions.of(assumptions), names, edges) if names else ([{}], True)
        new = [each for each in settings if not any(holds(own, each) for own, _ in cases)]
        if not new:
            if cases and is_exact and all(found.conditions == cases[0][1].conditions for _, found in cases):
                return _joined(cases, edges, assumptions)
            break
        parameters, found = Parameters(assumptions, new[0]), Evaluation()
        with at_most(0.6 if cases else 1):
            found = settle(parameters)
        if found.value is None and cases:
            break
        cases.append((_fewest(parameters.conditions, assumptions), found))
        if found.value is None or not cases[0][0]:
            break
    if not cases:
        return Evaluation()
    own, found = next((each for each in cases if each[1].value is not ZERO), cases[0])
    return replace(found, conditions=[*own, *found.conditions])


def _fewest(conditions: list[Relation], assumptions: Sequence[Relation]) -> list[Relation]:
    kept = without_implied(conditions, assumptions) if len(conditions) > 1 else None
    return conditions if kept is None else kept


def _joined(
    cases: list[tuple[list[Relation], Evaluation]], edges: list[Expression], assumptions: Sequence[Relation]
) -> Evaluation:
    first, last = cases[0][1], cases[-1][1]
    arguments: list[Expression] = []
    for own, found in cases[:-1]:
        if found.value is not last.value:
            tests = [_as_condition(each) for each in own]
            arguments += [found.value or ZERO, call("And", *tests) if len(tests) > 1 else tests[0]]
    value = collect(call("Piecewise", *arguments, last.value or ZERO, ONE)) if arguments else last.value
    conditions = _fewest([Relation(each, "!=") for each in edges], assumptions)
    levels = [level for _, found in cases for level in found.levels]
    return Evaluation(levels, value, conditions=[*conditions, *first.conditions], rewriting=first.rewriting)


def _as_condition(relation: Relation) -> Expression:
    left, operator, right = relation.solved()
    return call({">": "Gt", "<": "Lt", "!=": "Ne"}[operator], left, right)
