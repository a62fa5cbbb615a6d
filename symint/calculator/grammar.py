"""The paper's language: what the solver may be shown, and what it should write.

expression = number | "(" expression sign number ")" | "(" number sign expression ")"
rewrite    = number "_" "(" number sign number ")"
"""

import re
from typing import NamedTuple

from symint.core.expression.limits import MAX_CHARACTERS, MAX_NESTING, too_deep, too_long
from symint.errors import InputError

RULES = {"+": "add", "-": "subtract", "*": "multiply"}

_OPERAND = re.compile(r"(?:0|-?[1-9][0-9]?)(?![0-9])")
_NUMBER = "(?:0|-?[1-9][0-9]*)"
_REWRITE = re.compile(rf"(?P<value>{_NUMBER})_(?P<target>\({_NUMBER}(?P<sign>[-+*]){_NUMBER}\))")


class Rewrite(NamedTuple):
    value: str
    target: str
    sign: str


def read_rewrite(output: str, text: str) -> Rewrite | None:
    """Reads a solver's output as a rewrite. Returns None if it is ill-formed, or its target is not in `text`.

    The rewrite may still be false.
    """
    match = _REWRITE.fullmatch(output)
    return Rewrite(**match.groupdict()) if match and match["target"] in text else None


def check_expression(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    if (end := _skip_expression(text, len(text) - len(text.lstrip()), 0)) < len(text.rstrip()):
        raise _expected("the end, since each operation has its own parentheses", end)


def _skip_expression(text: str, start: int, depth: int) -> int:
    """Where the expression that begins at `start` ends."""
    if match := _OPERAND.match(text, start):
        return match.end()
    if not text.startswith("(", start):
        raise _expected("'(' or a whole number of one or two digits", start)
    if depth == MAX_NESTING:
        raise too_deep(start + 1)
    sign = _skip_expression(text, start + 1, depth + 1)
    if text[sign : sign + 1] not in RULES:
        raise _expected("'+', '-' or '*'", sign)
    if text[start + 1] == "(" and text.startswith("(", sign + 1):
        raise _expected("a number, since each level holds one operation", sign + 1)
    end = _skip_expression(text, sign + 1, depth + 1)
    if not text.startswith(")", end):
        raise _expected("')'", end)
    return end + 1


def _expected(what: str, index: int) -> InputError:
    message = f"unchecked mode needs each operation in its own parentheses, as in ((21-6)*2): expected {what}"
    message += "; for any other arithmetic, turn unchecked off"
    return InputError("outside_grammar", message, index + 1)
