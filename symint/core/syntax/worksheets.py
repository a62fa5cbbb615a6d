"""Notation that only a whole sheet of problems can settle: the labels of a numbered list, and decimal commas."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from symint.core.syntax.parser import parse_integral
from symint.errors import InputError

_FORMULA_MARKS = re.compile(r"^(?:'(?=[-+=@]))?=?")  # a spreadsheet's, or those that keep a cell from being a formula
_LABEL = re.compile(r"^\(?([0-9]{1,6}|[A-Za-z])(?:[.):]\s+|[.)](?=[A-Za-z]))")  # 3.  3)  (3)  c)
_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_MISSING = re.compile(r"|n/?a|nan|null|none", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\([0-9.,]+\)")
_BASE = re.compile(r"log\(.*,[0-9]+\)")  # as in log(x+1,2)


class Worksheet:
    """`opening` holds its first problems. `guesses` gives the line on which each kind of guess was first made."""

    def __init__(self, opening: Sequence[str], has_decimal_commas: bool) -> None:
        self.guesses: dict[str, int] = {}
        self._is_numbered, self._has_decimal_commas = _is_numbered(opening), has_decimal_commas

    def as_meant(self, text: str, line: int) -> str:
        text = _FORMULA_MARKS.sub("", text, count=1)
        if self._is_numbered and (label := _LABEL.match(text)):
            self.guesses.setdefault("the labels of a numbered list were left out", line)
            text = text[label.end() :]
        if self._has_decimal_commas and _COMMA.search(text):
            text, reading = _read_commas(text)
            self.guesses.setdefault(f"a comma between digits was {reading}", line)
        return text


def fault_of_limits(low: str, high: str) -> str | None:
    """Spreadsheets have spellings for missing and negative numbers that would read as other formulas."""
    for name, text in (("lower", low), ("upper", high)):
        if _MISSING.fullmatch(text):
            return f"the {name} limit is missing"
        if _IN_BRACKETS.fullmatch(text):
            return f"the {name} limit {text} may be negative: write it with a minus sign, or without brackets"
    return None


def _is_numbered(texts: Sequence[str]) -> bool:
    """Whether the texts have labels that count up, as a list does. Alone, `3. x` and `(3) x` are products.

    x` and `(3) x` are products.
    """
    labels = [match[1] for text in texts if (match := _LABEL.match(text))]
    places = [int(label) if label.isdigit() else ord(label) for label in labels]
    steps = sum(later == earlier + 1 for earlier, later in pairwise(places))
    return steps > 0 and 2 * (steps + 1) > len(texts)


def _read_commas(text: str) -> tuple[str, str]:
    with suppress(InputError):
        if not _BASE.search(text):
            parse_integral(pointed := _COMMA.sub(".", text))
            return pointed, "read as a decimal mark; between two arguments, put a space after it"
    return text, "left as it is; if it is a decimal mark, write a point"
