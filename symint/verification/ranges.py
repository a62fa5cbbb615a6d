"""What an integral's limits say about the range of its variable."""

from collections.abc import Sequence

from symint.core.expression import INFINITIES, INFINITY, MINUS_INFINITY, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.syntax.bounds import Bounds
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation


def orientation(bounds: Bounds, known: Sequence[Relation]) -> int:
    """Returns 1 if the upper limit is no less than the lower, -1 if it is less, and 0 if that is not known."""
    _, low, high = bounds
    if low in INFINITIES or high in INFINITIES:
        return -1 if low is INFINITY or high is MINUS_INFINITY else 1
    truth = Assumptions.of(known).ask(Relation(distribute(high - low), ">="))
    return {Truth.TRUE: 1, Truth.FALSE: -1, Truth.UNKNOWN: 0}[truth]


def with_ranges(relations: list[Relation], limits: Sequence[Bounds]) -> list[Relation]:
    """Returns the relations, and further ones that put each variable between its limits."""
    for bounds in limits[::-1]:
        name, low, high = bounds
        if name in bounds.symbols:
            continue
        if not (direction := orientation(bounds, relations)):
            relations = [*relations, Relation(collect((symbol(name) - low) * (high - symbol(name))), ">")]
        else:
            sides = zip((low, high), "><" if direction > 0 else "<>", strict=True)
            relations = relations + [
                Relation(distribute(symbol(name) - end), side) for end, side in sides if end not in INFINITIES
            ]
    return relations
