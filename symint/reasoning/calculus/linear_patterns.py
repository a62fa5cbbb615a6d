"""Matches the parameters of a series, or of a G-function, with patterns that are linear in some unknowns."""

from collections.abc import Sequence

from symint.core.expression import ZERO, Expression, substitute
from symint.core.expression.collecting import distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula


def match(pattern: str, groups: Sequence[Sequence[Expression]]) -> dict[str, Expression] | None:
    """Returns values of the unknowns with which a pattern such as "a, a + 1/2; b" gives the groups, each in any order.

    Each item of the pattern may bring in one new unknown.
    """
    texts = [[item.strip() for item in group.split(",") if item.strip()] for group in pattern.split(";")]
    if list(map(len, texts)) != list(map(len, groups)):
        return None
    slots = [(index, formula(text)) for index, group in enumerate(texts) for text in group]
    return _filled(slots, list(map(list, groups)), {})


def _filled(
    slots: list[tuple[int, Expression]], unused: list[list[Expression]], known: dict[str, Expression]
) -> dict[str, Expression] | None:
    if not slots:
        return known
    (index, form), group = slots[0], unused[slots[0][0]]
    new = min(form.symbols - known.keys(), default=None)
    rest = substitute(form, known | ({new: ZERO} if new else {}))
    for place, value in enumerate(group):
        gap = distribute(value - rest)
        if new or gap is ZERO:
            more = {new: distribute(gap / distribute(derivative(form, new)))} if new else {}
            left = [*unused[:index], group[:place] + group[place + 1 :], *unused[index + 1 :]]
            if (found := _filled(slots[1:], left, known | more)) is not None:
                return found
    return None
