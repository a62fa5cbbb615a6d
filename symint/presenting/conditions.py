"""The conditions of a result, in their plainest form."""

from collections.abc import Sequence

from symint.core.algebra.exact_zeros import is_exactly_zero
from symint.core.expression.collecting import distribute
from symint.core.expression.primitives import poles, to_primitives
from symint.presenting.simplify.search import simplify
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.verification.wording import plainest

PLAIN_SIZE = 12  # nodes, up to which a condition is not worth simplifying


def worded(conditions: Sequence[Relation], assumptions: Sequence[Relation]) -> list[Relation]:
    """Returns conditions that, beside the assumptions, hold for exactly the same parameters as these."""
    loose = {each.expression.label for each in assumptions if each.operator in ("complex", "nonreal")}
    plain = plainest(conditions, assumptions)
    return [_with_short_sides(each) if each.expression.symbols.isdisjoint(loose) else each for each in plain]


def in_reading_order(conditions: Sequence[Relation]) -> list[Relation]:
    """Returns inequalities before exclusions, each by the names of its symbols, and lower bounds before upper ones."""

    def place(each: Relation) -> tuple[bool, bool, int, list[str], bool]:
        names = sorted(each.expression.symbols)
        return not each.is_comparison, not each.side, len(names), names, each.solved()[1][0] == "<"

    return sorted(conditions, key=place)


def _with_short_sides(condition: Relation) -> Relation:
    """A shorter form counts only if algebra shows it to be equal, and it is undefined at the same places."""
    if (old := condition.expression).size <= PLAIN_SIZE:
        return condition
    short = Relation(new := distribute(simplify(old, Assumptions.of())), condition.operator)
    if len(str(short)) >= len(str(condition)) or set(poles(to_primitives(new))) != set(poles(to_primitives(old))):
        return condition
    return short if is_exactly_zero(new - old) else condition
