"""Tells in which part of a region each branch of a `Piecewise` is chosen."""

from collections.abc import Sequence
from itertools import chain, product
from typing import TypeAlias

from symint.core.expression import ONE, Call, Expression
from symint.core.expression.collecting import distribute
from symint.core.expression.piecewise import branches
from symint.reasoning.assumptions.relations import COMPARISONS, Relation

MAX_CELLS = 8  # of one branch

Cell: TypeAlias = list[Relation]  # all of which hold in it

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def branches_of(value: Expression) -> list[tuple[Expression, Expression]]:
    """Returns each value of a `Piecewise` with its condition. Anything else is its own only branch."""
    return branches(value.arguments) if isinstance(value, Call) and value.label == "Piecewise" else [(value, ONE)]


def cells_of(value: Expression) -> list[list[Cell]]:
    """Returns, for each branch, cells that cover all points at which it is chosen. They may cover more."""
    conditions = [condition for _, condition in branches_of(value)]
    return [
        _all_of([_cells(own, True), *(_cells(earlier, False) for earlier in conditions[:index])])
        for index, own in enumerate(conditions)
    ]


def shared_by(cells: Sequence[Cell]) -> list[Relation]:
    """Returns the relations that hold in all of the cells."""
    return [each for each in cells[0] if all(each in cell for cell in cells)] if cells else []


def _cells(condition: Expression, holds: bool) -> list[Cell]:
    """Returns cells that cover the points at which a condition holds, or else those at which it fails."""
    name = condition.label if isinstance(condition, Call) else None
    if name == "Not":
        return _cells(condition.arguments[0], not holds)
    if name in ("And", "Or"):
        parts = [_cells(each, holds) for each in condition.arguments]
        return _all_of(parts) if (name == "And") == holds else list(chain(*parts))
    if name not in (*COMPARISONS, "Eq"):
        return [[]]
    difference = distribute(condition.arguments[0] - condition.arguments[1])
    if name in ("Eq", "Ne"):
        return [[Relation(difference, "!=")] if (name == "Ne") == holds else []]
    return [[Relation(difference, COMPARISONS[name] if holds else _OPPOSITES[COMPARISONS[name]])]]


def _all_of(parts: Sequence[Sequence[Cell]]) -> list[Cell]:
    cells: list[Cell] = [[]]
    for part in parts:
        usable = part if len(cells) * len(part) <= MAX_CELLS else [shared_by(part)]
        cells = [_tightened([*first, *second]) for first, second in product(cells, usable)]
    return cells


def _tightened(cell: Cell) -> Cell:
    """Joins `u >= 0` and `u != 0` into `u > 0`."""
    excluded = {distribute(side * each.expression) for each in cell if each.excludes_zero for side in (1, -1)}
    strict = [
        each._replace(operator=each.operator[0]) if each.side and each.expression in excluded else each for each in cell
    ]
    signed = {distribute(side * each.expression) for each in strict if each.side for side in (1, -1)}
    return [each for each in dict.fromkeys(strict) if each.side or each.expression not in signed]
