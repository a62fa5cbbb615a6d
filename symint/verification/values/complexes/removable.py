"""Leaves out the complex settings at which a value is 0/0, though it is defined for all real ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symint.budget import at_most
from symint.core.expression import IMAGINARY_UNIT, Expression, Sum, nodes, split_exponent
from symint.core.expression.collecting import expand
from symint.core.expression.primitives import bases, to_primitives
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation, is_linear
from symint.reasoning.calculus.cases import FAILS
from symint.verification.conditions import without_implied
from symint.verification.problem import Problem
from symint.verification.values.complexes.plane import is_rational_in, on_real_axis, plane_relations
from symint.verification.values.complexes.region import Region
from symint.verification.verdict import Verification


def removable_points(value: Expression, relations: Sequence[Relation], loose: frozenset[str]) -> list[Relation]:
    """Returns that each polynomial denominator is not zero, unless the relations show that.

    The integral is finite, so a denominator can vanish only where a sum of other functions does, as at resonance.
    """
    if value.label == "Piecewise":  # in primitives, its tests would become part of each denominator
        found = (each for formula in value.arguments[::2] for each in removable_points(formula, relations, loose))
        return list(dict.fromkeys(found))
    primitive = to_primitives(value)
    if all(is_rational_in(node, loose) for node in nodes(primitive) if isinstance(node, Sum)):
        return []
    stated = {expand(side * each.expression) for each in relations if each.excludes_zero for side in (1, -1)}
    return [
        Relation(pole, "!=")
        for pole in bases(base for base, count in map(split_exponent, nodes(primitive)) if count < 0)
        if not pole.symbols.isdisjoint(loose) and is_rational_in(pole, loose) and expand(pole) not in stated
        if (IMAGINARY_UNIT in nodes(pole) or not is_linear(pole)) and not _is_kept_from_zero(pole, relations, loose)
    ]


def without_unreachable_poles(verification: Verification, problem: Problem) -> Verification:
    """Drops an antiderivative's conditions such as b**2 != -1 where an assumption such as re(b) > 0 implies them."""
    loose = frozenset(each.expression.label for each in problem.assumptions if each.operator in ("complex", "nonreal"))

    def is_needed(condition: Relation) -> bool:
        pole = condition.expression
        is_complex_pole = condition.operator == "!=" and pole.symbols & loose and is_rational_in(pole, loose)
        return not (is_complex_pole and _is_kept_from_zero(pole, problem.parts, loose))

    relations = tuple(filter(is_needed, verification.relations))
    return replace(verification, conditions=list(map(str, relations)), relations=relations)


def _is_kept_from_zero(pole: Expression, relations: Sequence[Relation], loose: frozenset[str]) -> bool:
    with at_most(0.3), suppress(*FAILS):
        plane = plane_relations((each.mapped(to_primitives) for each in relations if each.is_comparison), loose)
        shadows = (each.mapped(lambda side: on_real_axis(side, loose)) for each in plane)
        region = Region(loose, Assumptions.of([each for each in shadows if each.expression.symbols]))
        for side in (1, -1):
            with region.attempt():
                region.require_off_cut(expand(side * pole))
                return without_implied(region.conditions, plane) == []
    return False
