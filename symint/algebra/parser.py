"""Reads SymPy's syntax, with `^` and implicit products. Nothing here evaluates the text as code.

sum     = product {("+" | "-") product}
product = factor {["*" | "/"] factor}
factor  = {"+" | "-"} atom [("**" | "^") factor]
atom    = number | name | name "(" sum {"," sum} ")" | "(" sum ")"
"""

from collections.abc import Callable, Collection
from functools import cache

from symint.algebra import names
from symint.algebra.expression import (
    MINUS_ONE,
    Expression,
    add,
    call,
    multiply,
    negate,
    number,
    power,
    substitute,
    symbol,
)
from symint.algebra.lexer import Token, exact_value, tokenize
from symint.algebra.limits import MAX_NESTING, too_deep
from symint.algebra.operators import FUNCTIONS, SHORTHANDS
from symint.errors import InputError, Notice


def parse(text: str, declared: Collection[str] = (), warnings: list[Notice] | None = None) -> Expression:
    """Reads `text`. Names in `declared` are symbols whatever they look like; doubtful readings go to `warnings`."""
    return _Parser(text, declared, [] if warnings is None else warnings).read()


def formula(text: str, **values: Expression) -> Expression:
    """One of symint's own formulas, with expressions in place of its symbols."""
    return substitute(_template(text), values)


@cache
def _template(text: str) -> Expression:
    return parse(text)


class _Parser:
    """Recursive descent in three frames a level, so that the nesting limit fits Python's stack."""

    def __init__(self, text: str, declared: Collection[str], warnings: list[Notice]) -> None:
        self.tokens = tokenize(text)[::-1]
        self.declared = declared
        self.warnings = warnings

    @property
    def ahead(self) -> Token:
        return self.tokens[-1]

    def read(self) -> Expression:
        if self.ahead.kind == "end":
            raise InputError("empty", "the expression is empty")
        expression = self._sum(0)
        if self.ahead.kind != "end":
            raise self._unexpected(self.ahead)
        return expression

    def _sum(self, depth: int) -> Expression:
        start = self.ahead
        terms = [self._product(depth)]
        while self.ahead.kind in ("+", "-"):
            terms.append(self._product(depth))  # the sign is read as part of the first factor
        return terms[0] if len(terms) == 1 else self._build(start, add, *terms)

    def _product(self, depth: int) -> Expression:
        start = self.ahead
        factor, tight = self._factor(depth)
        factors = [factor]
        while (token := self.ahead).kind in ("*", "/", "name", "("):
            if token.kind in ("*", "/"):
                self.tokens.pop()
            elif tight and token.column == self.end:
                self._warn("ambiguous_product", f"the factor at column {token.column} was read as outside the {tight}")
            factor, tight = self._factor(depth)
            if token.kind == "/":
                factor, tight = self._build(token, power, factor, MINUS_ONE), "denominator"
            factors.append(factor)
        return factors[0] if len(factors) == 1 else self._build(start, multiply, *factors)

    def _factor(self, depth: int) -> tuple[Expression, str | None]:
        """Also returns "exponent" if the factor ends in a bare one, which the next factor may be meant to join."""
        if depth > MAX_NESTING:
            raise too_deep(self.ahead.column)
        negative = False
        while (token := self.tokens.pop()).kind in ("+", "-"):
            negative ^= token.kind == "-"
        self.end = token.column + len(token.text)

        if token.kind == "(" or self._is_function(token):
            opening = token if token.kind == "(" else self.tokens.pop()
            arguments = [self._sum(depth + 1)]
            while self.ahead.kind == "," and token.kind == "name":
                self.tokens.pop()
                arguments.append(self._sum(depth + 1))
            self._close(opening)
            value = arguments[0] if token.kind == "(" else self._call(token, arguments)
        elif token.kind == "number":
            value = self._build(token, number, exact_value(token))
        elif token.kind == "name":
            value = self._name(token)
        else:
            raise self._unexpected(token)

        tight = None
        if self.ahead.kind == "**":
            operator = self.tokens.pop()
            tight = None if self.ahead.kind == "(" else "exponent"
            value = self._build(operator, power, value, self._factor(depth + 1)[0])
        return (negate(value) if negative else value), tight

    def _close(self, opening: Token) -> None:
        token = self.tokens.pop()
        if token.kind == "end":
            raise InputError("syntax", "this '(' is never closed", opening.column)
        if token.kind != ")":
            raise self._unexpected(token)
        self.end = token.column + 1

    def _is_function(self, token: Token) -> bool:
        if token.text not in names.CALLABLE:
            return False
        if self.ahead.kind != "(":
            raise InputError("syntax", f"{token.text} needs parentheses, as in {token.text}(x)", token.column)
        return True

    def _call(self, token: Token, arguments: list[Expression]) -> Expression:
        name = names.CALLABLE[token.text]
        if shorthand := SHORTHANDS.get((name, len(arguments))):
            return self._build(token, lambda: formula(shorthand, **dict(zip("uv", arguments, strict=False))))
        if name in FUNCTIONS and len(arguments) == 1:
            return call(name, arguments[0])
        raise InputError("syntax", f"wrong number of arguments for {token.text}: {len(arguments)}", token.column)

    def _name(self, token: Token) -> Expression:
        name = token.text
        if name in self.declared:
            return symbol(name)
        if name in names.CONSTANTS:
            return names.CONSTANTS[name]
        if name in names.NOT_FINITE:
            raise InputError("undefined", f"{name} is not a finite number", token.column)
        if self.ahead.kind == "(" and self.ahead.column == self.end:
            if len(names.split_subscript(name)[0]) > 1:
                message = f"unknown function {name!r}; for a product, write '*' between the factors"
                raise InputError("unknown_function", message, token.column)
            if name != "x":
                self._warn("ambiguous_product", f"{name}(...) was read as a product, not as a function")
        if not names.is_plain_symbol(name):
            if intended := names.intended_call(name):
                raise InputError("syntax", f"unknown name {name!r}; did you mean {intended}?", token.column)
            self._warn("long_name", f"{name!r} was read as one symbol; for a product, write '*' between the factors")
        return symbol(name)

    def _warn(self, code: str, message: str) -> None:
        if (notice := Notice(code=code, message=message)) not in self.warnings:
            self.warnings.append(notice)

    @staticmethod
    def _build(token: Token, constructor: Callable[..., Expression], *arguments: object) -> Expression:
        """Calls a constructor, and pins any error that it raises to `token`."""
        try:
            return constructor(*arguments)
        except InputError as error:
            raise InputError(error.code, error.message, token.column) from None

    @staticmethod
    def _unexpected(token: Token) -> InputError:
        messages = {
            "end": "the expression ends too early",
            "number": f"an operator is missing before {token.text}",
            ",": "unexpected ','; give the integrand alone, with no limits of integration, and '.' in decimals",
        }
        return InputError("syntax", messages.get(token.kind, f"unexpected {token.text!r}"), token.column)
