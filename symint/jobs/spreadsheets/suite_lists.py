"""Finds the rows of a suite's text: the lists such as `{integrand, x, steps, answer}`, among comments and commands."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from symint.core.expression.limits import MAX_NESTING, too_deep
from symint.core.syntax.lexer import NAME
from symint.errors import InputError

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BLOCK_COMMENTS = {"(*": re.compile(r"\(\*|\*\)"), "/*": re.compile(r"/\*|\*/")}
# Mathematica has only `(* *)`. There `#` and `//` are operators, and elsewhere `%e` and `%pi` are constants.
_COMMENT_STARTS = {
    "{": re.compile(r"\(\*"),
    "[": re.compile(r"\(\*|/\*|(?:#|//|%(?![A-Za-z])|(?<![^\n])%(?!(?:e|i|pi|gamma|phi)\b)).*"),
}
_ASSIGNMENT = rf"{NAME}\s*(?::=|:|=)\s*'?"  # as in `lst:=` and `lst: '`
_ROW_STARTS = {
    opener: re.compile(rf"^[ \t,]*(?:{_ASSIGNMENT}\s*)?(?:\{opener}\s*)*(\{opener})", re.MULTILINE) for opener in "{["
}
_BETWEEN_ROWS = re.compile(rf"(?:[\s,;:$\]}}]|{_ASSIGNMENT}(?=\s*[\[{{]))*")
_MARK = re.compile(r"[][(){},]")
_NAMES_A_VARIABLE = re.compile(rf",\s*{NAME}\s*[,\]}}]")
_VARIABLE = re.compile(rf"{NAME}|\\\[[A-Za-z]+\]|[^\W\d_]")
_TRIED_ROWS = 50  # A text is a suite if one of its first lists is a problem.


class Listed(NamedTuple):
    """A row of the suite, or some other text that stands among the rows."""

    line: int
    text: str
    parts: tuple[str, ...] = ()
    fault: str | None = None  # It says why text that seems to be a row cannot be split.

    @property
    def is_row(self) -> bool:
        return bool(self.parts or self.fault)


def names_a_variable(part: str) -> bool:
    return _VARIABLE.fullmatch(part) is not None


def row_opener(text: str) -> str | None:
    """Returns the bracket with which the rows of a suite start, or None if the text is no suite."""
    for opener, row_start in _ROW_STARTS.items():
        code, _ = without_comments(text, opener)
        for _, start in zip(range(_TRIED_ROWS), row_start.finditer(code), strict=False):
            try:
                parts, _ = split_list(code, start.start(1))
            except InputError:
                continue
            if len(parts) > 1 and names_a_variable(parts[1]):
                return opener
    return None


def without_comments(text: str, opener: str) -> tuple[str, int | None]:
    """Returns the text with its comments blanked, and the line of a comment that is never closed, if there is one.

    Comments may nest. Every other character stays on its line.
    """
    pieces, position = [], 0
    while start := _COMMENT_STARTS[opener].search(text, position):
        pieces.append(text[position : start.start()])
        position, depth = start.end(), int(start[0] in _BLOCK_COMMENTS)
        while depth:
            if not (mark := _BLOCK_COMMENTS[start[0]].search(text, position)):
                return "".join(pieces), text.count("\n", 0, start.start()) + 1
            position, depth = mark.end(), depth + (1 if mark[0] == start[0] else -1)
        pieces.append(" " + "\n" * text.count("\n", start.start(), position))
    return "".join([*pieces, text[position:]]), None


def find_rows(code: str, opener: str) -> Iterator[Listed]:
    """Yields all that a text without comments holds, apart from the list around the rows and its punctuation."""
    outer_list = re.compile(rf"\{opener}(?=\s*[\{opener}\{_CLOSERS[opener]}])")
    next_row = re.compile(rf"\n(?=[ \t,]*\{opener})|\Z")
    rest_of_line = re.compile(r".*")
    end, line, counted = 0, 1, 0
    while (start := _end_of(_BETWEEN_ROWS.match(code, end))) < len(code):
        line, counted = line + code.count("\n", counted, start), start
        if outer_list.match(code, start):
            end = start + 1
        elif code[start] == opener:
            try:
                parts, end = split_list(code, start, opener)
                yield Listed(line, code[start:end], parts)
            except InputError as error:
                end = _end_of(next_row.search(code, start))
                yield Listed(line, code[start:end].strip(), fault=error.message)
        else:
            text = code[start : (end := _end_of(rest_of_line.match(code, start)))].strip()
            fault = f"a row must start with {opener!r}" if _NAMES_A_VARIABLE.search(text) else None
            yield Listed(line, text, fault=fault)


def _end_of(match: re.Match[str] | None) -> int:
    assert match, "the pattern also matches an empty text"
    return match.end()


def split_list(code: str, start: int, row_opener: str = "") -> tuple[tuple[str, ...], int]:
    """Returns the parts of the list whose bracket is at `start`, and the place after its closing bracket.

    A `row_opener` at the start of a line begins the next row, unless it begins an argument of a function. So a row
    that lacks a bracket does not swallow those below it.
    """
    expected, cuts, previous = list[str](), [start], start
    for mark in _MARK.finditer(code, start):
        sign, place = mark[0], mark.start()
        if sign == row_opener and expected and (gap := code[previous + 1 : place]).rstrip(" \t").endswith("\n"):
            is_argument = len(expected) > 1 and gap.isspace() and code[previous] in ",([{"
            if not is_argument:
                break
        previous = place
        if sign in _CLOSERS:
            expected.append(_CLOSERS[sign])
            if len(expected) > MAX_NESTING + 1:
                raise too_deep()
        elif sign != "," and sign != expected.pop():
            break
        if not expected or (sign == "," and len(expected) == 1):
            cuts.append(place)
        if not expected:
            return tuple(code[left + 1 : right].strip() for left, right in pairwise(cuts)), place + 1
    raise InputError("syntax", "the row's brackets do not match")
