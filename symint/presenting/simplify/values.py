"""Simplifies the value of a definite integral or a transform, and has the verifier confirm each simpler form."""

import math
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from symint.budget import at_most
from symint.core.expression import IMAGINARY_UNIT, ONE, Expression, call, nodes
from symint.core.expression.tidy import in_reading_order
from symint.presenting.simplify.measure import cost
from symint.presenting.simplify.pieces import edge_of_a_cut, joined_forms
from symint.presenting.simplify.search import derivation, is_slow
from symint.presenting.simplify.spelling import spelled
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.rewriting.branches import branches_of, cells_of
from symint.reasoning.rewriting.region import Region
from symint.verification.values.outcomes import Check
from symint.verification.values.respelling import branch_region, is_spelling_of, joins, region_of, rewritten

SHARE = 0.6  # of the time that is left; only a backstop, since the search counts its steps
WORTHWHILE = 0.9  # A form that keeps more of the cost than this is not worth the shape that the method gave it.
MAX_JOINS = 4


def plainest_value(
    value: Expression, relations: Iterable[Relation], check: Check, worthwhile: float = WORTHWHILE
) -> Expression:
    """Returns the value as it is to be printed. The relations are all that is assumed, and the value's conditions.

    Whatever the verifier does not confirm in time leaves the earlier form standing.
    """
    if not value.arguments:
        return value
    region, given = region_of(relations), value
    with at_most(SHARE), suppress(*FAILS):
        simplest = _rewritten(value, region)
        value = _if_worthwhile(simplest, value, region, worthwhile)
        value = _joined(simplest, region, check) or _parted(simplest, region) or value
    with suppress(*FAILS):
        printed = spelled(value) if value is given else in_reading_order(spelled(value))
        if is_spelling_of(printed, value, region):
            return printed
    return value


def _if_worthwhile(simplest: Expression, value: Expression, region: Region, worthwhile: float) -> Expression:
    """Returns the value with each branch that gains enough in its simplest form. The verifier has confirmed those."""
    parts = []
    for (new, _), (old, condition), cells in zip(
        branches_of(simplest), branches_of(value), cells_of(value), strict=True
    ):
        own = branch_region(region, cells)
        gains = new is not old and cost(own.entered(new), own) < worthwhile * cost(own.entered(old), own)
        parts += [new if gains or math.isinf(worthwhile) else old, condition]
    return call("Piecewise", *parts) if value.label == "Piecewise" else parts[0]


def _parted(value: Expression, region: Region) -> Expression | None:
    """Returns a real form on each side of an edge, for a value whose polylogarithms are on their cut on one side."""
    *kept, (formula, last) = branches_of(value)
    is_general = last is ONE and all(test.label == "Eq" for _, test in kept)
    if not is_general or region.heights or (edge := edge_of_a_cut(formula, region)) is None:
        return None
    equalities = (part for pair in kept for part in pair)
    pieces = _rewritten(call("Piecewise", *equalities, formula, edge, formula, ONE), region)
    for (branch, _), cells in zip(branches_of(pieces), cells_of(pieces), strict=True):
        if any(map(branch_region(region, cells).may_be_on_a_cut, nodes(branch))) or IMAGINARY_UNIT in nodes(branch):
            return None
    return pieces


def _rewritten(value: Expression, region: Region) -> Expression:
    steps = []
    for (branch, _), cells in zip(branches_of(value), cells_of(value), strict=True):
        own = branch_region(region, cells)
        steps.append(derivation(own.entered(branch), own))
    return rewritten(value, steps, region) or value


def _joined(pieces: Expression, region: Region, check: Check) -> Expression | None:
    """Returns a plainer form with fewer branches, if there is one that the verifier confirms."""
    if pieces.label != "Piecewise" or not pieces.symbols.isdisjoint(region.heights):
        return None
    if is_slow(region.entered(pieces), region):
        return None
    forms = {_with_plain_formula(form, region): None for form in islice(joined_forms(pieces, region), MAX_JOINS)}
    for form in sorted((each for each in forms if cost(each) < cost(pieces)), key=cost):
        with suppress(*FAILS):
            if joins(form, pieces, region, check):
                return form
    return None


def _with_plain_formula(form: Expression, region: Region) -> Expression:
    """Simplifies the last branch, and leaves the others as they are."""
    if form.label != "Piecewise":
        return _rewritten(form, region)
    return call("Piecewise", *form.arguments[:-2], *_rewritten(form, region).arguments[-2:])
