"""The one way to walk an expression, and the replacements that are built on it."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from symint.budget import check_time
from symint.expression.tree import Expression, rebuild, symbol

Value = TypeVar("Value")

_SMALL_SIZE = 100


def fold(
    top: Expression,
    visit: Callable[[Expression, list[Value]], Value],
    known: dict[Expression, Value] | None = None,
) -> Value:
    """Computes `visit(node, values of its arguments)` from the leaves up, once for each distinct node.

    Nodes in `known` are not entered, and every new value is added to it. The walk recurses only within small nodes,
    since derivatives of permitted input are deeper than Python's stack, and it honours the time budget.
    """
    values = {} if known is None else known
    if top in values:
        return values[top]
    stack = [top]
    while stack:
        node = stack.pop()
        if node in values:
            continue
        check_time()
        if node.size > _SMALL_SIZE and (waiting := [part for part in node.arguments if part not in values]):
            stack += node, *waiting
        else:
            _fold_small(node, visit, values)
    return values[top]


def _fold_small(
    node: Expression, visit: Callable[[Expression, list[Value]], Value], values: dict[Expression, Value]
) -> None:
    if not (arguments := node.arguments):
        values[node] = visit(node, [])
        return
    for argument in arguments[::-1]:
        if argument not in values:
            _fold_small(argument, visit, values)
    values[node] = visit(node, [*map(values.__getitem__, arguments)])


def nodes(*tops: Expression) -> Iterator[Expression]:
    """Each distinct node once, arguments before the nodes that use them."""
    seen: dict[Expression, None] = {}
    for top in tops:
        if top.size <= _SMALL_SIZE:
            _list_small(top, seen)
        else:
            fold(top, lambda _node, _arguments: None, seen)
    return iter(seen)


def _list_small(node: Expression, seen: dict[Expression, None]) -> None:
    for argument in node.arguments[::-1]:
        if argument not in seen:
            _list_small(argument, seen)
    seen[node] = None


def substitute(expression: Expression, replacements: Mapping[str, Expression]) -> Expression:
    """Replaces symbols, all at once."""
    return fold(expression, rebuild, {symbol(name): value for name, value in replacements.items()})


def replace(expression: Expression, replacements: Mapping[Expression, Expression]) -> Expression:
    """Replaces whole nodes, all at once."""
    return fold(expression, rebuild, dict(replacements))


def rename(expression: Expression, names: Mapping[str, str]) -> Expression:
    changed = {old: symbol(new) for old, new in names.items() if old != new}
    return substitute(expression, changed) if changed else expression
