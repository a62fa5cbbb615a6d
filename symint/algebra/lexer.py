"""Splits typed text into numbers, names and punctuation."""

import re
from fractions import Fraction
from typing import NamedTuple

from symint.algebra.expression import Rational
from symint.algebra.limits import MAX_CHARACTERS, MAX_DIGITS, too_long, too_many_digits
from symint.errors import InputError

NAME = r"[A-Za-z][A-Za-z0-9_]*"
_TOKEN = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>{NAME})"
    r"|(?P<mark>\*\*|[-+*/^(),])|(?P<other>\S)"
)


class Token(NamedTuple):
    kind: str  # "number", "name", "end", or the punctuation itself
    text: str
    column: int


def tokenize(text: str) -> list[Token]:
    """The tokens of `text`, closed by one of kind "end"."""
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, word, column = str(match.lastgroup), match.group(), match.start() + 1
        if kind == "other":
            raise InputError("syntax", f"unexpected character {word!r}", column)
        if kind == "mark":
            kind = "**" if word == "^" else word
        tokens.append(Token(kind, word, column))
    return [*tokens, Token("end", "", len(text) + 1)]


def exact_value(token: Token) -> Rational:
    """The value of a number token. A decimal stands for exactly what is written."""
    digits, _, exponent = token.text.lower().partition("e")
    # Checked on the text, because converting 1e999999999 would not finish.
    if len(digits.replace(".", "")) > MAX_DIGITS or len(exponent) > 9 or abs(int(exponent or 0)) > 2 * MAX_DIGITS:
        raise too_many_digits(token.column)
    return int(token.text) if token.text.isdigit() else Fraction(token.text)
