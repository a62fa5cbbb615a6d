"""Reads the formulas in symint's own source, such as `"exp(u)/u"`. Users' text goes through `syntax` instead."""

import ast
from collections.abc import Callable
from functools import lru_cache

from symint.core.expression.functions import ARGUMENTS, SHORTHANDS
from symint.core.expression.sharing import lasting
from symint.core.expression.traversal import substitute
from symint.core.expression.tree import (
    CATALAN,
    EULER_GAMMA,
    IMAGINARY_UNIT,
    PI,
    Call,
    Expression,
    Number,
    add,
    call,
    divide,
    multiply,
    number,
    power,
    subtract,
    symbol,
)

_OPERATORS: dict[type, Callable[[Expression, Expression], Expression]] = {
    ast.Add: add,
    ast.Sub: subtract,
    ast.Mult: multiply,
    ast.Div: divide,
    ast.Pow: power,
}
_CONSTANTS = {each.label: each for each in (PI, IMAGINARY_UNIT, EULER_GAMMA, CATALAN)}


@lasting
def formula(text: str, **values: Expression) -> Expression:
    """The formula, with expressions in place of its symbols."""
    return substitute(_template(text), values)


@lasting
def fill(text: str, node: Call) -> Expression:
    """A formula of a function's spec, at the arguments of one call."""
    return formula(text, **dict(zip(ARGUMENTS, paired(node).arguments, strict=False)))


def special_case(node: Call) -> Expression | None:
    """The simpler formula that its function has for these arguments, if there is one."""
    return chosen_formula(node.function.special_case, node)


def chosen_formula(choose: Callable[..., str | None] | None, node: Call) -> Expression | None:
    """Returns the formula that `choose` gives for the arguments' numbers. It sees None for any other argument."""
    text = choose and choose(*(each.label if isinstance(each, Number) else None for each in node.arguments))
    return None if text is None else fill(text, node)


def paired(node: Call) -> Call:
    """A call of an associative function, with two arguments: `Max(a, b, c)` is `Max(a, Max(b, c))`."""
    if not node.function.is_associative or len(node.arguments) == 2:
        return node
    middle = len(node.arguments) // 2
    halves = node.arguments[:middle], node.arguments[middle:]
    return call(node.label, *(call(node.label, *half) if len(half) > 1 else half[0] for half in halves))


@lru_cache(maxsize=4_096)
def _template(text: str) -> Expression:
    return _read(ast.parse(text, mode="eval").body)


def _read(node: ast.expr) -> Expression:
    match node:
        case ast.Constant(int(value)):
            return number(value)
        case ast.Name(name):
            return _CONSTANTS.get(name) or symbol(name)
        case ast.UnaryOp(sign, operand):
            return -_read(operand) if isinstance(sign, ast.USub) else _read(operand)
        case ast.BinOp(left, operator, right):
            return _OPERATORS[type(operator)](_read(left), _read(right))
        case ast.Call(ast.Name(name), operands):
            arguments = list(map(_read, operands))
            if shorthand := SHORTHANDS.get((name, len(arguments))):
                return formula(shorthand, **dict(zip(ARGUMENTS, arguments, strict=False)))
            return call(name, *arguments)
    raise ValueError(f"not a formula: {ast.unparse(node)}")
