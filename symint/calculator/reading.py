"""Reads arithmetic in plain signs into a tree that holds each part's exact value, and its place in the text.

sum     = product {("+" | "-") product}
product = factor {["*" | "/"] factor}, with no sign only before "("
factor  = {"+" | "-"} (number | "(" sum ")") [("^" | "**") factor]
"""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from symint.core.expression.limits import MAX_DIGITS, MAX_NESTING, too_deep, too_many_digits
from symint.core.syntax.lexer import NAME, NUMBER, exact_value
from symint.core.syntax.tokens import Token
from symint.errors import InputError

_TOO_LARGE = 10**MAX_DIGITS
_TOKEN = re.compile(rf"(?P<number>{NUMBER})|(?P<name>{NAME})|(?P<power>\*\*|\^)|\S")


@dataclass(frozen=True, eq=False, repr=False)
class Part:
    value: Fraction
    start: int  # the span takes in any parentheses around the part
    end: int
    sign: str = ""  # none for a number; with one operand, a run of signs before it
    operands: tuple["Part", ...] = ()
    is_juxtaposed: bool = False  # a product with no sign, such as 2(3 + 4)


def read_arithmetic(text: str) -> Part:
    tokens = [Token("end", "", len(text) + 1, len(text) + 1)]
    for match in reversed(list(_TOKEN.finditer(text))):
        kind = "**" if match["power"] else match.lastgroup or match[0]
        tokens.append(Token(kind, match[0], match.start() + 1, match.end() + 1))
    if tokens[-1].kind == "end":
        raise InputError("empty", "the expression is empty")
    whole = _sum(tokens, 0)
    if tokens[-1].kind != "end":
        raise _unexpected(tokens[-1])
    return whole


def _sum(tokens: list[Token], depth: int) -> Part:
    part = _product(tokens, depth)
    while tokens[-1].kind in ("+", "-"):
        part = _operate(part, tokens.pop(), _product(tokens, depth))
    return part


def _product(tokens: list[Token], depth: int) -> Part:
    part = _factor(tokens, depth)
    follows_a_division = False
    while (sign := tokens[-1]).kind in ("*", "/", "("):
        if sign.kind == "(" and follows_a_division:
            raise InputError("syntax", "a/b(c) has two readings: write a/b*(c), or a/(b*c)", sign.column)
        operation = sign._replace(kind="*") if sign.kind == "(" else tokens.pop()
        part = replace(_operate(part, operation, _factor(tokens, depth)), is_juxtaposed=sign.kind == "(")
        follows_a_division = sign.kind == "/"
    return part


def _factor(tokens: list[Token], depth: int) -> Part:
    first, negative = tokens[-1], False
    if depth > MAX_NESTING:
        raise too_deep(first.column)
    while (token := tokens.pop()).kind in ("+", "-"):
        negative ^= token.kind == "-"
    start = token.column - 1
    if token.kind == "number":
        part = Part(_bounded(Fraction(exact_value(token)), token), start, start + len(token.text))
    elif token.kind == "(":
        inner, closing = _sum(tokens, depth + 1), tokens.pop()
        if closing.kind == "end":
            raise InputError("syntax", "this '(' is never closed", token.column)
        if closing.kind != ")":
            raise _unexpected(closing)
        part = replace(inner, start=start, end=closing.column)
    else:
        raise _unexpected(token)
    if tokens[-1].kind == "**":
        part = _operate(part, tokens.pop(), _factor(tokens, depth + 1))
    if token is first:
        return part
    return Part(-part.value if negative else part.value, first.column - 1, part.end, "-" if negative else "+", (part,))


def _operate(left: Part, sign: Token, right: Part) -> Part:
    try:
        value = _OPERATIONS[sign.kind](left.value, right.value)
    except ZeroDivisionError:
        raise InputError("division_by_zero", "division by zero", sign.column) from None
    except InputError as error:
        raise InputError(error.code, error.message, sign.column) from None
    return Part(_bounded(value, sign), left.start, right.end, sign.kind, (left, right))


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1:
        raise InputError("unsupported", "an exponent must be a whole number, so that the result stays exact")
    # Known to be too large before it is computed, which might never finish.
    if (_height(base).bit_length() - 1) * abs(exponent) > _TOO_LARGE.bit_length():
        raise too_many_digits()
    return base**exponent.numerator


_OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": _power,
}


def _height(value: Fraction) -> int:
    return max(abs(value.numerator), value.denominator)


def _bounded(value: Fraction, token: Token) -> Fraction:
    if _height(value) >= _TOO_LARGE:
        raise too_many_digits(token.column)
    return value


def _unexpected(token: Token) -> InputError:
    messages = {
        "end": "the expression ends too early",
        "number": f"an operator is missing before {token.text}",
        "name": f"unexpected {token.text!r}: arithmetic is made of numbers, + - * / ^ and parentheses",
        ",": "unexpected ','; write decimals with '.', and nothing between thousands",
    }
    return InputError("syntax", messages.get(token.kind, f"unexpected {token.text!r}"), token.column)
