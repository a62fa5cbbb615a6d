"""A token, and the ways to find brackets and operands in a list of them."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

NAMES = ("word", "symbol")
SCRIPTS = ("_", "**")
_OPERAND_ENDS = (*NAMES, "constant", "number", ")", "|", "!", "prime")


class Gap(IntEnum):
    """The spacing command that stands before a token. Blanks in the text do not count, since TeX ignores them."""

    NONE = 0
    THIN = 1
    WIDE = 2


class Token(NamedTuple):
    """A token spans the columns from `column` to just before `end`.

    `style` is its font, such as "bold"; or "greek" for a typeset Greek letter; or the library of a Python name.
    """

    kind: str
    text: str
    column: int
    end: int
    style: str = ""
    gap: Gap = Gap.NONE

    def touches(self, following: "Token") -> bool:
        return self.end == following.column

    def as_a(self, kind: str, text: str) -> "Token":
        """Returns another token for the same place."""
        return Token(kind, text, self.column, self.end, "", self.gap)

    def cut(self, length: int) -> tuple["Token", "Token"]:
        """Returns the first `length` characters and the rest, as two tokens of this kind."""
        middle = min(self.column + length, self.end)
        first = self._replace(text=self.text[:length], end=middle)
        return first, self._replace(text=self.text[length:], column=middle, gap=Gap.NONE)

    @property
    def ends_an_operand(self) -> bool:
        return self.kind in _OPERAND_ENDS


def depths_of(tokens: Sequence[Token]) -> list[int]:
    """Returns how many brackets enclose each token. A bracket does not enclose itself."""
    depths, depth = [], 0
    for token in tokens:
        depth -= token.kind == ")"
        depths.append(depth)
        depth += token.kind == "("
    return depths


def outermost(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    """Yields each token that no bracket encloses, with its index."""
    return ((index, tokens[index]) for index, depth in enumerate(depths_of(tokens)) if not depth)


def partners_of(tokens: Sequence[Token]) -> dict[int, int]:
    """Returns the index of each bracket's partner, both ways. A bracket with no partner is left out."""
    partners: dict[int, int] = {}
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind == "(":
            opened.append(index)
        elif token.kind == ")" and opened:
            partners[index] = opening = opened.pop()
            partners[opening] = index
    return partners


def is_enclosed(tokens: Sequence[Token], brackets: str = "([{") -> bool:
    """Whether the tokens are one pair of these brackets, with whatever it holds."""
    if len(tokens) < 2 or tokens[0].kind != "(" or tokens[0].text not in brackets:
        return False
    return tokens[-1][:2] == (")", tokens[0].text) and all(depths_of(tokens)[1:-1])


def unbracketed(tokens: list[Token]) -> list[Token]:
    """Returns the tokens without one pair of brackets that encloses them all."""
    return tokens[1:-1] if len(tokens) > 2 and is_enclosed(tokens) else tokens


def split_at(tokens: list[Token], *kinds: str) -> list[list[Token]]:
    """Returns the parts between the tokens of these kinds that no bracket encloses."""
    cuts = [index for index, token in outermost(tokens) if token.kind in kinds]
    return [tokens[start + 1 : stop] for start, stop in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def is_sum(tokens: Sequence[Token]) -> bool:
    """Whether the tokens hold several terms. A sign between bars does not part terms."""
    bars = 0
    for index, token in outermost(tokens):
        bars += token.kind == "|"
        if token.kind in ("+", "-") and index and tokens[index - 1].ends_an_operand and not bars % 2:
            return True
    return False
