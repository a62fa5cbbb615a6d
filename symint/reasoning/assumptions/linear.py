"""Decides whether an inequality follows from others by adding them up. This is the method of Fourier and Motzkin.

Each term such as `a`, `a*b` or `pi` is taken as an unknown of its own, with its bounds from interval arithmetic.
That forgets how the terms are related, so it can only fail to show what is true.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from symint.core.expression import ONE, Expression, split_coefficient, terms_of
from symint.core.expression.collecting import distribute
from symint.core.expression.primitives import to_primitives
from symint.reasoning.assumptions.facts import Facts
from symint.reasoning.assumptions.relations import Relation, bearing_on

MAX_ROWS = 200


class _Row(NamedTuple):
    """The sum of the unknowns, each times its weight, is positive, or else is not negative. `ONE` stands for 1."""

    weights: dict[Expression, Fraction]
    is_strict: bool


def follows_linearly(facts: Facts, relation: Relation) -> bool:
    """Whether the facts contradict the opposite of an inequality."""
    opposite = _row(relation.mapped(to_primitives), facts, -1)
    related = [each for each in bearing_on(relation.expression.symbols, facts.comparisons) if each.side]
    if opposite is None or not related:
        return False
    rows = [opposite, *filter(None, (_row(each, facts, 1) for each in related))]
    unknowns = [each for each in dict.fromkeys(each for row in rows for each in row.weights) if each is not ONE]
    rows += [row for each in unknowns for row in _bounds_of(each, facts)]
    for unknown in sorted(unknowns, key=lambda each: not each.symbols):
        above, below = ([row for row in rows if side * row.weights.get(unknown, 0) > 0] for side in (1, -1))
        if len(above) * len(below) > MAX_ROWS:
            return False
        rows = [row for row in rows if not row.weights.get(unknown)]
        rows += [_without(unknown, *pair) for pair in product(above, below)]
    constants = ((row.weights.get(ONE, 0), row.is_strict) for row in rows)
    return any(constant < 0 or (constant == 0 and is_strict) for constant, is_strict in constants)


def _row(relation: Relation, facts: Facts, truth: int) -> _Row | None:
    """Returns the row of an inequality, or of its opposite if `truth` is -1. None if a term may not be real."""
    terms = map(split_coefficient, terms_of(distribute(relation.expression)))
    weights = {core: Fraction(truth * relation.side * coefficient) for coefficient, core in terms}
    if any(facts.bounds(core) is None for core in weights):
        return None
    is_strict = relation.excludes_zero == (truth > 0)
    is_whole = all(core is ONE or (not core.arguments and core.label in facts.integers) for core in weights)
    if is_strict and is_whole and all(each.denominator == 1 for each in weights.values()):
        return _Row(weights | {ONE: weights.get(ONE, Fraction(0)) - 1}, False)
    return _Row(weights, is_strict)


def _bounds_of(unknown: Expression, facts: Facts) -> Iterator[_Row]:
    if interval := facts.bounds(unknown):
        for side, end in zip((1, -1), interval[:2], strict=True):
            if isinstance(end, Fraction):
                yield _Row({unknown: Fraction(side), ONE: -side * end}, not end and interval.skips_zero)


def _without(unknown: Expression, above: _Row, below: _Row) -> _Row:
    """Returns the sum of two rows in which the unknown cancels."""
    scale = -above.weights[unknown] / below.weights[unknown]
    cores = above.weights | below.weights
    weights = {core: above.weights.get(core, 0) + scale * below.weights.get(core, 0) for core in cores}
    return _Row(weights, above.is_strict or below.is_strict)
