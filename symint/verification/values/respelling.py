"""Confirms that a simplified value equals one that the verifier has accepted, wherever its conditions hold.

The simplifier is not trusted. It hands over its steps, and each is made again here, with its guard decided for the
whole region. So the two values are equal in every cell and on every edge, and the verdict on the first one stands.
"""

from collections.abc import Iterable, Sequence
from itertools import islice

from symint.core.expression import ONE, Call, Expression, call, nodes
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import distribute
from symint.core.expression.primitives import has_unknown_function, to_primitives
from symint.core.numerics.balls import value_at
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation, has_thin_parts
from symint.reasoning.rewriting.branches import Cell, branches_of, cells_of, shared_by
from symint.reasoning.rewriting.poles import is_defined_wherever
from symint.reasoning.rewriting.region import Region
from symint.reasoning.rewriting.rewrites import Step, open_nodes, rules_for, steps_by
from symint.verification.values.comparison import compare, value_with
from symint.verification.values.complexes.plane import height, plane_relations
from symint.verification.values.gaps import is_defined_on_edge
from symint.verification.values.outcomes import Check
from symint.verification.values.regions import on_edge, settings_of, solved

VETO_BITS = 96
VETO_SETTINGS = 3


def rewritten(value: Expression, steps: Sequence[Sequence[Step]], region: Region) -> Expression | None:
    """Returns the value after the steps for each of its branches, or None unless all are exact and add no pole."""
    parts = []
    for (branch, condition), cells, own in zip(branches_of(value), cells_of(value), steps, strict=True):
        if (simpler := _replayed(branch, own, branch_region(region, cells))) is None:
            return None
        parts += [simpler, condition]
    return call("Piecewise", *parts) if value.label == "Piecewise" else parts[0]


def branch_region(region: Region, cells: Sequence[Cell]) -> Region:
    """Returns a region that holds the cells. A relation on a complex symbol has no meaning in it, and is left out."""
    return region.given(*(each for each in shared_by(cells) if each.expression.symbols.isdisjoint(region.heights)))


def _replayed(value: Expression, steps: Sequence[Step], region: Region) -> Expression | None:
    form = start = region.entered(value)
    for step in steps:
        is_known = step.node in open_nodes(form) and step.rule in rules_for(step.node)
        if not (is_known and step in steps_by(step.rule, step.node, region) and step.is_valid_in(region)):
            return None
        if not is_defined_wherever(form := step.applied_to(form), start, region):
            return None
    return None if steps and _is_vetoed(form, start, region) else region.left(form)


def _is_vetoed(new: Expression, old: Expression, region: Region) -> bool:
    """Digits prove nothing here. But they would show a wrong row, or a form that cannot be evaluated."""
    if has_unknown_function(old):
        return False
    for setting in islice(region.settings(old), VETO_SETTINGS):
        first, second = (value_at(to_primitives(each), setting, VETO_BITS) for each in (old, new))
        if first.is_finite() and not (second.is_finite() and first.overlaps(second)):
            return True
    return False


def joins(joined: Expression, pieces: Expression, region: Region, check: Check) -> bool:
    """Whether one formula gives the value of each branch of a `Piecewise`, and is defined wherever that is.

    Any first branches that the two have in common are kept. A `proved` value is only joined by a proof.
    """
    if not pieces.symbols.isdisjoint(region.heights):
        return False
    *kept, (formula, last) = branches_of(joined)
    if branches_of(pieces)[: len(kept)] != kept or last is not ONE:
        return False
    for (value, condition), cells in list(zip(branches_of(pieces), cells_of(pieces), strict=True))[len(kept) :]:
        if value is formula:
            continue
        for known in (region.assumptions.given(*cell) for cell in cells):
            if condition.label == "Eq":
                edge = distribute(condition.arguments[0] - condition.arguments[1])
                if not _serves_on(edge, formula, value, known, check):
                    return False
            elif not _serves(formula, value, known, check):
                return False
    return True


def _serves(formula: Expression, value: Expression, known: Assumptions, check: Check) -> bool:
    """Whether the formula is defined, and equals the value, throughout a cell."""
    if any(map(has_thin_parts, known.comparisons)):
        return False
    # `compare` starts from open cells. A region without one, such as a >= 0 and a <= 0, lies wholly on its edges.
    edges = [each.expression for each in known.comparisons if each.side and not each.excludes_zero]
    names = frozenset[str]().union(*(each.symbols for each in known.compared))
    is_flat = bool(edges) and not settings_of(known, names, ())[0]
    if is_flat and not all(_serves_on(edge, formula, value, known, check) for edge in edges):
        return False
    region = Region(known)
    if not is_defined_wherever(region.entered(formula), region.entered(value), region):
        return False
    found = compare(formula, value, known)
    return not found.conditions and found.verdict in (("proved",) if check == "proved" else ("proved", "numeric"))


def _serves_on(edge: Expression, formula: Expression, value: Expression, known: Assumptions, check: Check) -> bool:
    """Does what `_serves` does, for the part of the cell in which the edge is zero."""
    if (values := solved(edge, known)) is None:
        return False
    if (there := on_edge(known, values)) is None:
        return True
    if not is_defined_on_edge(formula, values, there, [value := value_with(value, values)]):
        return False
    # A factor that vanishes would also hide a branch point, as in a*uppergamma(0, a). So each call is tested alone.
    region, calls = Region(there), (value_with(each, values) for each in nodes(formula) if isinstance(each, Call))
    if not all(is_defined_wherever(region.entered(each), region.entered(value), region) for each in calls):
        return False
    return _serves(value_with(formula, values), value, there, check)


def is_spelling_of(printed: Expression, value: Expression, region: Region) -> bool:
    """Whether the two differ only in the order of factors and in such names as `tan` for a quotient."""
    return printed is value or in_sines(region.entered(printed)) is in_sines(region.entered(value))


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
