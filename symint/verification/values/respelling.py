"""Confirms that a simplified value equals one that the verifier has accepted."""

from collections.abc import Iterable

from symint.core.expression import Expression
from symint.core.expression.primitives import to_primitives
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.rewriting.region import Region
from symint.verification.values.complexes.plane import height, plane_relations


def region_of(relations: Iterable[Relation]) -> Region:
    """Returns the region that the relations describe, or a larger one if some on complex symbols cannot be used."""
    relations = list(dict.fromkeys(relations))
    loose = {each.expression.label for each in relations if each.operator in ("complex", "nonreal")}
    if not loose:
        return Region(Assumptions.of(relations))
    loose -= {each.expression.label for each in relations if each.operator in ("real", "integer")}
    kept = [each for each in relations if each.operator not in ("complex", "nonreal")]
    plain = [each for each in kept if each.expression.symbols.isdisjoint(loose)]
    parts = (each.mapped(to_primitives) for each in kept if each not in plain and each.is_comparison)
    heights: dict[str, Expression] = {name: height(name) for name in sorted(loose)}
    return Region(Assumptions.of([*plain, *plane_relations(parts, loose)]), heights)
