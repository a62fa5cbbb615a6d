"""Cuts a region that inequalities bound into cells, each of which has the limits of an iterated integral."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import TypeAlias

from symint.budget import check_time
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Call,
    Expression,
    Number,
    nodes,
)
from symint.core.expression.collecting import distribute
from symint.core.expression.primitives import cut_sides, cuts, to_primitives
from symint.core.syntax.bounds import Bounds
from symint.reasoning.calculus.cases import FAILS, UndecidedError
from symint.verification.values.multiple.inequalities import Branch, Solver, shortest
from symint.verification.values.multiple.parameters import Parameters

MAX_CELLS = 24

Cell: TypeAlias = tuple[Bounds, ...]  # innermost first; each lower limit is below its upper one


def cells_of(constraints: Sequence[Expression], order: Sequence[str], parameters: Parameters) -> list[Cell]:
    """Returns disjoint cells that fill the region where all constraints are positive, apart from a null set.

    Each constraint must be real where the earlier ones hold. Raises one of `FAILS` if one cannot be solved.
    """
    cells = list(islice(_cells(constraints, order, parameters), MAX_CELLS + 1))
    if len(cells) > MAX_CELLS:
        raise UndecidedError
    return cells


def is_null(constraints: Sequence[Expression], variables: Sequence[str], parameters: Parameters) -> bool:
    """Whether the region is shown to have no volume."""
    with suppress(*FAILS), parameters.attempt():
        if next(_cells(constraints, variables, parameters), None) is not None:
            raise UndecidedError
        return True
    return False


def guards_of(expression: Expression) -> list[Expression]:
    """Returns expressions, inner ones first, such that this one is real wherever they are all positive."""
    guards = []
    for node in nodes(to_primitives(expression)):
        if node is IMAGINARY_UNIT or (isinstance(node, Call) and (node.function.is_unknown or _is_never_real(node))):
            raise UndecidedError
        if not (isinstance(node, Call) and node.function.real_on is None):
            guards += [distribute(side * cut) for cut, side in cut_sides(node)]
    return [each for each in guards if not (isinstance(each, Number) and each.label > 0)]


def _is_never_real(node: Call) -> bool:
    return node.function.real_on == (0, 0)


def _cells(constraints: Sequence[Expression], order: Sequence[str], parameters: Parameters) -> Iterator[Cell]:
    check_time()
    variables, constraints = frozenset(order), list(dict.fromkeys(constraints))
    for constant in (each for each in constraints if each.symbols.isdisjoint(variables)):
        if not (side := parameters.sign(constant)):
            raise UndecidedError
        if side < 0:
            return
    if not order:
        yield ()
        return
    variable, *outer = order
    own = [each for each in constraints if each.symbols & variables == {variable}]
    mixed = [each for each in constraints if variable in each.symbols and each not in own]
    others = [each for each in constraints if variable not in each.symbols and each.symbols & variables]
    for low, high in _intervals(own, variable, parameters):
        side = (low is ZERO) - (high is ZERO)
        for branch in Solver(variable, variables, parameters, side).all_positive(*mixed):
            whole = branch._replace(lows=(*branch.lows, low), highs=(*branch.highs, high))
            for bounds, conditions in _tightest(variable, whole):
                yield from ((bounds, *cell) for cell in _cells([*others, *conditions], outer, parameters))


def _intervals(
    constraints: Sequence[Expression], variable: str, parameters: Parameters
) -> list[tuple[Expression, Expression]]:
    """Plain bounds go first, so that a periodic constraint is solved on a finite interval."""
    intervals: list[tuple[Expression, Expression]] = [(MINUS_INFINITY, INFINITY)]
    for each in sorted(constraints, key=lambda each: _is_transcendental(each, variable)):
        intervals = [part for ends in intervals for part in parameters.where_positive(each, variable, *ends)]
    return intervals


def _is_transcendental(constraint: Expression, variable: str) -> bool:
    has_calls = any(isinstance(node, Call) and variable in node.symbols for node in nodes(constraint))
    return has_calls or any(variable in cut.symbols for cut in cuts(constraint))


def _tightest(variable: str, branch: Branch) -> Iterator[tuple[Bounds, list[Expression]]]:
    """Yields each choice of a lower and an upper limit, with the constraints under which those are the tightest."""
    lows, highs = _distinct(branch.lows), _distinct(branch.highs)
    for low, high in product(lows or [MINUS_INFINITY], highs or [INFINITY]):
        gaps = [low - each for each in lows if each is not low] + [each - high for each in highs if each is not high]
        gaps = list(map(shortest, [*gaps, high - low] if lows and highs else gaps))
        if ZERO not in gaps:
            yield Bounds(variable, low, high), [*branch.conditions, *gaps]


def _distinct(limits: Sequence[Expression]) -> list[Expression]:
    """Returns the finite ones, each in one spelling."""
    kept: list[Expression] = []
    for each in limits:
        if each not in INFINITIES and all(shortest(each - other) is not ZERO for other in kept):
            kept.append(each)
    return kept
