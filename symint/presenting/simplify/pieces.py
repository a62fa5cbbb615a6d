"""Proposes one formula for several branches of a `Piecewise`, with `Abs`, `Max`, `Min` or a step if need be."""

from collections.abc import Iterator
from contextlib import suppress

from symint.core.expression import ONE, ZERO, Call, Expression, Symbol, call, nodes, substitute
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import value_at
from symint.reasoning.assumptions.relations import Relation, is_linear
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.rewriting.branches import branches_of, cells_of
from symint.reasoning.rewriting.region import BITS, Region
from symint.verification.values.comparison import value_with
from symint.verification.values.regions import solved

MAX_BRANCHES = 6


def joined_forms(pieces: Expression, region: Region) -> Iterator[Expression]:
    """Yields forms with fewer branches that agree with the pieces at some settings. None of them is verified.

    Those that keep the fewest equalities as branches of their own come first.
    """
    found = branches_of(pieces)
    if not 1 < len(found) <= MAX_BRANCHES:
        return
    count = next((index for index, (_, test) in enumerate(found) if test.label != "Eq"), len(found) - 1)
    cells = cells_of(pieces)[count:]
    values = [value for value, _ in found[count:]]
    edges = dict.fromkeys(each for cell in cells[0] for each in cell if each.side)
    for formula in dict.fromkeys(_formulas(values, list(edges))):
        places = ((value, region.given(*cell)) for value, own in zip(values, cells, strict=True) for cell in own)
        if all(_agree(formula, value, place) for value, place in places):
            kept = count
            while kept and _agree_on_edge(formula, *found[kept - 1], region):
                kept -= 1
            for length in range(kept, count + (len(values) > 1)):
                first = [part for pair in found[:length] for part in pair]
                yield call("Piecewise", *first, formula, ONE) if first else formula


def edge_of_a_cut(value: Expression, region: Region) -> Expression | None:
    """Returns the one linear inequality that tells whether the value's polylogarithms are on their cut, if any does."""

    def conditions(cut: Expression, case: Case) -> list[Relation]:
        with case.attempt() as findings:
            case.sign(cut)
        return findings.conditions

    calls = (each for each in nodes(value) if isinstance(each, Call) and each.function.family)
    cuts = dict.fromkeys(distribute(each.argument - 1) for each in calls if region.may_be_on_a_cut(each))
    edges = {each for cut in cuts for each in region.throughout(conditions, cut) or ()}
    if (
        len(edges) != 1
        or not is_linear((edge := edges.pop()).expression)
        or not edge.expression.symbols <= value.symbols
    ):
        return None
    left, operator, right = edge.solved()
    return call({">": "Gt", "<": "Lt"}[operator], left, right) if edge.side else None


def _formulas(values: list[Expression], edges: list[Relation]) -> Iterator[Expression]:
    """`edges` are the inequalities of the first value."""
    yield from values
    if len(values) != 2 or len(edges) != 1:
        return
    first, second = values
    edge = distribute(edges[0].side * edges[0].expression)
    if ZERO in values:
        yield collect((first + second) * call("Heaviside", edge if second is ZERO else distribute(-edge)))
    left, operator, right = edges[0].solved()
    if isinstance(left, Symbol):
        high, low = call("Max", left, right), call("Min", left, right)
        above, below = values if operator[0] == ">" else values[::-1]
        if isinstance(right, Symbol):
            yield substitute(above, {left.label: high, right.label: low})
        else:
            yield from (substitute(above, {left.label: high}), substitute(below, {left.label: low}))
        if right is ZERO:  # cosh(a) - sign(a)*sinh(a) would lose all its digits in floating point
            yield substitute(above, {left.label: call("Abs", left)})
    with suppress(*FAILS):
        yield expand((first + second) / 2) + call("sign", edge) * expand((first - second) / 2)


def _agree(first: Expression, second: Expression, region: Region) -> bool:
    if first is second:
        return True
    with suppress(*FAILS):
        difference = to_primitives(first - second)
        balls = (
            value_at(difference, each, BITS) for each, _ in zip(region.settings(difference), range(2), strict=False)
        )
        return all(ball.is_finite() and ball.contains(0) for ball in balls)
    return False


def _agree_on_edge(formula: Expression, value: Expression, equality: Expression, region: Region) -> bool:
    with suppress(*FAILS):
        if values := solved(distribute(equality.arguments[0] - equality.arguments[1]), region.assumptions):
            return _agree(value_with(formula, values), value_with(value, values), region)
    return False
