"""A sketch as a line of prefix text, which is how a corpus stores it: `*2 x sin S1 p1 x`."""

import re
from fractions import Fraction

from symint.core.expression import Expression, Power, Product, Sum, add, call, fold, multiply, number, power, symbol
from symint.errors import InputError

_SIGNS = {Sum: "+", Product: "*", Power: "^"}
_LEAF = re.compile(r"x|rising|falling|s\d+")
_BUILDERS = {"+": add, "*": multiply, "^": power}


def write_sketch(sketch: Expression) -> str:
    def visit(node: Expression, parts: list[str]) -> str:
        return " ".join([f"{_SIGNS[type(node)]}{len(parts)}" if type(node) in _SIGNS else str(node.label), *parts])

    return fold(sketch, visit)


def read_sketch(text: str) -> Expression:
    stack: list[Expression] = []
    try:
        for token in reversed(text.split()):
            if builder := _BUILDERS.get(token[0]):
                stack.append(builder(*[stack.pop() for _ in range(int(token[1:]))]))  # type: ignore[operator]
            elif _LEAF.fullmatch(token):
                stack.append(symbol(token))
            else:
                stack.append(call(token, stack.pop()) if token[0].isalpha() else number(Fraction(token)))
        (sketch,) = stack
    except (IndexError, TypeError, ValueError):
        raise InputError("damaged_file", f"{text!r} is not a sketch") from None
    return sketch
