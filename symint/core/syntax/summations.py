"""Reads sums: `Sum(f, (n, a, b))`, `Sum[f, {n, a, b}]`, `sum(f, n, a, b)` and `\\sum_{n=a}^{b} f`."""

from collections.abc import Callable, Sequence

from symint.core.expression import INFINITY, MINUS_INFINITY, Expression
from symint.core.expression.binders import summed
from symint.core.syntax import names
from symint.core.syntax.cursor import Cursor, build
from symint.core.syntax.tokens import Token
from symint.errors import InputError

SIGN = "∑"
_CALLS = ("Sum", "sum", "summation", "symsum")
_NAMES = ("word", "symbol", "naming")  # the last is a name with "=" after it
_USAGE = r"write a sum as Sum(x^n, (n, 0, N)), or as \sum_{n=0}^{N} x^n"


def with_sums_marked(tokens: Sequence[Token]) -> tuple[list[Token], set[str]]:
    """Returns the tokens, with the kinds "summation" and "infinity" where there is a sum, and the names of the indices.

    An index is a symbol even if its letter is `i` or `e`.
    """
    marked = [
        each._replace(kind="summation") if each.kind == "word" and each.text in _CALLS and after.kind == "(" else each
        for each, after in zip(tokens, [*tokens[1:], tokens[-1]], strict=True)
    ]
    indices = {_index_after(marked, place) for place, each in enumerate(marked) if each.kind == "summation"}
    if not indices:
        return marked, set()

    def settled(token: Token) -> Token:
        if token.kind == "word" and token.text.lower() in names.INFINITE:
            return token._replace(kind="infinity")
        return token._replace(kind="symbol") if token.kind == "word" and token.text in indices else token

    return list(map(settled, marked)), indices - {""}


def _index_after(tokens: Sequence[Token], start: int) -> str:
    """Returns the first name after the sign's `_`, or after the call's first comma."""
    depth, mark = 0, ("_", 0) if tokens[start].text == SIGN else (",", 1)
    for place in range(start + 1, len(tokens)):
        if (tokens[place].kind, depth) == mark:
            return next((each.text for each in tokens[place + 1 : place + 3] if each.kind in _NAMES), "")
        depth += (tokens[place].kind == "(") - (tokens[place].kind == ")")
    return ""


class SumReader:
    def __init__(
        self,
        cursor: Cursor,
        read_sum: Callable[[int], Expression],
        read_product: Callable[[int], Expression],
        read_script: Callable[[int], Expression],
    ) -> None:
        self._cursor, self._sum, self._product, self._script = cursor, read_sum, read_product, read_script

    def read(self, token: Token, depth: int) -> Expression:
        return self._typeset(token, depth) if token.text == SIGN else self._called(token, depth)

    def _expect(self, kind: str) -> Token:
        if not (token := self._cursor.accept(kind)):
            raise InputError("syntax", _USAGE, self._cursor.ahead.column)
        return token

    def _bound(self, read: Callable[[int], Expression], depth: int) -> Expression:
        cursor = self._cursor
        for length in range(1, min(len(cursor.tokens), 4)):
            *before, last = cursor.tokens[: -length - 1 : -1]
            if last.kind == "infinity" and all(each.kind in ("(", "+", "-") for each in before):
                for _ in range(length):
                    cursor.take()
                for _ in (each for each in before if each.kind == "("):
                    self._expect(")")
                return MINUS_INFINITY if sum(each.kind == "-" for each in before) % 2 else INFINITY
        return read(depth)

    def _called(self, token: Token, depth: int) -> Expression:
        """Further ranges may follow the first. As in SymPy each encloses those before it, but not in Mathematica."""
        cursor, ranges = self._cursor, list[tuple[str, Expression, Expression]]()
        opening = cursor.open(_USAGE)
        value = self._sum(depth)
        while not ranges or cursor.ahead.kind == ",":
            self._expect(",")
            brackets = cursor.open(_USAGE) if cursor.ahead.kind == "(" else None
            index, bounds = self._expect("symbol").text, []
            for _ in range(2):
                self._expect(",")
                bounds.append(self._bound(self._sum, depth))
            if brackets:
                cursor.leave(brackets)
            ranges.append((index, bounds[0], bounds[1]))
        cursor.leave(opening)
        for each in ranges[:: -1 if opening.text == "[" else 1]:
            value = build(token, summed, value, *each)
        return value

    def _typeset(self, token: Token, depth: int) -> Expression:
        """The term is the product that follows."""
        cursor = self._cursor
        high = self._bound(self._script, depth) if cursor.accept("**") else None
        self._expect("_")
        opening, index = cursor.open(_USAGE), (cursor.accept("naming") or self._expect("symbol")).text
        if cursor.last.kind != "naming" and self._expect("comparison").text != "Eq":
            raise InputError("syntax", _USAGE, token.column)
        low = self._bound(self._sum, depth)
        cursor.leave(opening)
        if high is None:
            self._expect("**")
            high = self._bound(self._script, depth)
        return build(token, summed, self._product(depth), index, low, high)
