"""The one way to walk an expression, and the replacements that are built on it."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import TypeVar

from symint.budget import check_time
from symint.core.expression.sharing import lasting, table
from symint.core.expression.tree import Expression, rebuild, symbol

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
    if top.size <= _SMALL_SIZE:
        check_time()
        return _fold_small(top, visit, values)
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
) -> Value:
    arguments = node.arguments
    if len(arguments) == 2:  # Most nodes have two, and a loop would double the cost of walking them.
        first, second = arguments
        last = values[second] if second in values else _fold_small(second, visit, values)
        inner = [values[first] if first in values else _fold_small(first, visit, values), last]
    else:
        inner = []
        for argument in arguments[::-1]:
            inner.append(values[argument] if argument in values else _fold_small(argument, visit, values))
        inner.reverse()
    values[node] = value = visit(node, inner)
    return value


def nodes(*tops: Expression) -> Iterator[Expression]:
    """Each distinct node once, arguments before the nodes that use them."""
    return iter(_nodes(tops[0]) if len(tops) == 1 else dict.fromkeys(chain(*map(_nodes, tops))))


@lasting
def _nodes(top: Expression) -> tuple[Expression, ...]:
    seen: dict[Expression, None] = {}
    if top.size <= _SMALL_SIZE:
        _list_small(top, seen)
    else:
        fold(top, lambda _node, _arguments: None, seen)
    return tuple(seen)


def _list_small(node: Expression, seen: dict[Expression, None]) -> None:
    for argument in reversed(node.arguments):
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
    if expression.symbols.isdisjoint(changed):
        return expression
    known: dict[Expression, Expression] = table("renamed", *changed.items())
    known.update((symbol(old), new) for old, new in changed.items())
    return fold(expression, rebuild, known)
