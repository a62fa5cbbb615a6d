"""Reads the prefix text of Lample and Charton's data sets, such as `mul INT+ 2 cos x`."""

import re

from symint.core.expression import Expression
from symint.core.expression.formulas import formula
from symint.core.expression.limits import MAX_CHARACTERS, MAX_NESTING, too_deep, too_long
from symint.core.syntax.names import CALLABLE
from symint.core.syntax.parser import parse
from symint.errors import InputError
from symint.models.known_functions import VERSION_1

_BINARY = {"add": "u + v", "sub": "u - v", "mul": "u*v", "div": "u/v", "pow": "u**v", "rac": "u**(1/v)"}
_FUNCTIONS = ["sqrt", "cbrt", *VERSION_1, *(spelling for spelling, name in CALLABLE.items() if name in VERSION_1)]
_UNARY = (
    {"inv": "1/u"}
    | {f"pow{n}": f"u**{n}" for n in range(2, 6)}
    | {name: f"{CALLABLE.get(name, name)}(u)" for name in _FUNCTIONS}
)
# Their files put a count, and the equation Y' - f = 0, around each integrand f.
_FRAME = re.compile(r"(\d+\|)?(sub Y' )?")
_INTEGER = re.compile(r"INT([+-])((?: \d)+)(?= |$)")


def is_prefix(text: str) -> bool:
    """Whether it starts with an operator's name and holds no parenthesis."""
    return _body(text).partition(" ")[0] in (*_BINARY, *_UNARY, "INT+", "INT-") and "(" not in text


def parse_either(text: str, declared: list[str]) -> Expression:
    """Prefix text or infix."""
    return _parse_prefix(_body(text), declared) if is_prefix(text) else parse(_body(text), declared)


def _body(text: str) -> str:
    return " ".join(_FRAME.sub("", text, count=1).split())


def _parse_prefix(text: str, declared: list[str]) -> Expression:
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    tokens = _INTEGER.sub(lambda match: match[1] + match[2].replace(" ", ""), text).split()
    stack: list[tuple[Expression, int]] = []
    for token in reversed(tokens):
        arity = 2 if token in _BINARY else int(token in _UNARY)
        if len(stack) < arity:
            raise InputError("syntax", f"in the prefix text, {token} lacks an operand")
        operands = [stack.pop() for _ in range(arity)]
        if (depth := 1 + max((depth for _, depth in operands), default=-1)) > MAX_NESTING:
            raise too_deep()
        values = {name: operand for name, (operand, _) in zip("uv", operands, strict=False)}
        stack.append(
            (formula(_BINARY.get(token) or _UNARY[token], **values) if arity else parse(token, declared), depth)
        )
    if len(stack) != 1:
        raise InputError("syntax", "the prefix text has operands left over")
    return stack[0][0]
