"""Token schemes: an expression as a sequence of units, and back.

The expression first becomes a binary tree over a closed set of tokens. A number is spelled as a whole part and a
proper fraction (13/6 is `+ 2 1/6`), so that lowering an exponent by one changes one token, and a whole number is
joined from digits (-13 is `# -1 3`).
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias

from symint.core.expression import (
    IMAGINARY_UNIT,
    PI,
    Expression,
    Number,
    Product,
    Rational,
    Sum,
    add,
    call,
    divide,
    fold,
    multiply,
    number,
    power,
    symbol,
)
from symint.core.expression.sharing import table
from symint.errors import InputError
from symint.models import pointers
from symint.models.known_functions import VERSION_1
from symint.models.sketches import LEAF_TOKENS, UNARY_TOKENS

Unit: TypeAlias = tuple[str, ...]

END = "<end>"  # closes a sequence, and stands for a missing child
DIGITS = [str(digit) for digit in range(-9, 10)]


class MalformedError(Exception):
    """The units spell no expression."""


class _Tree(NamedTuple):
    token: str
    children: tuple["_Tree", ...] = ()


def to_units(expression: Expression, slots: int, reverse: bool = False) -> list[Unit]:
    """Writes an expression in Polish order, or reverse Polish.

    A unit is one token, or with three slots (node, left child, right child).
    """
    return _traverse(fold(expression, _to_tree, table("tokens")), slots, reverse)


def from_units(units: Sequence[Unit], reverse: bool = False) -> Expression:
    """The inverse of `to_units`."""
    stack: list[tuple[str, Expression]] = []
    for token, *children in units if reverse else reversed(units):
        arity = arity_of(token)
        if len(stack) < arity:
            raise MalformedError
        operands = [stack.pop() for _ in range(arity)][:: -1 if reverse else 1]
        if children and children != [child for child, _ in operands] + [END] * (2 - arity):
            raise MalformedError
        try:
            stack.append((token, _build(token, [operand for _, operand in operands])))
        except InputError as error:  # such as a division by zero
            raise MalformedError from error
    if len(stack) != 1:
        raise MalformedError
    return stack[0][1]


def arity_of(token: str) -> int:
    return 2 if token in _BINARY else int(token in VERSION_1 or token in UNARY_TOKENS or token in pointers.UNARY_TOKENS)


def sketch_tokens(with_pointers: bool = False) -> list[str]:
    """Returns every token that a sketch can hold."""
    further = [*pointers.UNARY_TOKENS, *pointers.LEAF_TOKENS] if with_pointers else []
    return [*_BINARY, *VERSION_1, *UNARY_TOKENS, *LEAF_TOKENS, *_LEAVES, *further]


def _to_tree(node: Expression, children: list[_Tree]) -> _Tree:
    if isinstance(node, Number):
        return _number_tree(node.label)
    if isinstance(node, Sum | Product):
        token = "+" if isinstance(node, Sum) else "*"
        return reduce(lambda right, left: _Tree(token, (left, right)), reversed(children))
    return _Tree(node.label or "^", tuple(children))


def _number_tree(value: Rational) -> _Tree:
    whole, part = divmod(value, 1)
    if not part:
        leading = 2 if value < 0 else 1
        first, others = str(whole)[:leading], str(whole)[leading:]
        return reduce(lambda left, digit: _Tree("#", (left, _Tree(digit))), others, _Tree(first))
    if part.denominator > 9:
        return _Tree("/", (_number_tree(value.numerator), _number_tree(value.denominator)))
    return _Tree("+", (_number_tree(whole), _Tree(str(part)))) if whole else _Tree(str(part))


def _traverse(tree: _Tree, slots: int, reverse: bool) -> list[Unit]:
    units, stack = [], [tree]
    while stack:
        token, children = stack.pop()
        units.append((token,) if slots == 1 else (token, *(child.token for child in children), END, END)[:3])
        stack += children if reverse else children[::-1]
    return units[::-1] if reverse else units


def _join_digits(leading: Expression, digit: Expression) -> Expression:
    if not (isinstance(leading.label, int) and isinstance(digit.label, int) and 0 <= digit.label <= 9):
        raise MalformedError
    return number(int(f"{leading.label}{digit.label}"))


_BINARY: dict[str, Callable[[Expression, Expression], Expression]] = {
    "+": add,
    "*": multiply,
    "^": power,
    "/": divide,
    "#": _join_digits,
}
_LEAVES: dict[str, Expression] = {"pi": PI, "I": IMAGINARY_UNIT} | {
    token: number(Fraction(token))
    for token in (*DIGITS, *(f"{above}/{below}" for below in range(2, 10) for above in range(1, below)))
}


def _build(token: str, operands: list[Expression]) -> Expression:
    if len(operands) == 2:
        return _BINARY[token](*operands)
    if operands:
        return call(token, operands[0])
    if token in _LEAVES:
        return _LEAVES[token]
    if not token.isidentifier():
        raise MalformedError
    return symbol(token)
