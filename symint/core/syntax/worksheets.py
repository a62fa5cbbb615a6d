"""Notation that only a whole sheet of problems can settle: the labels of a numbered list, and decimal commas."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise, product

from symint.core.expression.limits import MAX_CHARACTERS
from symint.core.syntax.parser import parse_whole
from symint.errors import InputError

_FORMULA_MARKS = re.compile(r"^(?:'(?=[-+=@]))?=?")  # a spreadsheet's, or those that keep a cell from being a formula
_LABEL = re.compile(r"^\(?([0-9]{1,6}|[A-Za-z])(?:[.):]\s+|[.)](?=[A-Za-z]))")  # 3.  3)  (3)  c)
_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_MISSING = re.compile(r"|n/?a|nan|null|none", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\([0-9.,]+\)")
_BASE = re.compile(r",[0-9]+\)")  # as in log(x+1,2)
_CALLED = re.compile(r"\\?([A-Za-z]\w*)\s*(?:\\left)?\\?$")  # the name before a bracket
_MOST_DOUBTFUL_COMMAS = 6  # in one call; each choice of them is tried


class Worksheet:
    """`opening` holds its first problems. `guesses` gives the line on which each kind of guess was first made."""

    def __init__(self, opening: Sequence[str], has_decimal_commas: bool) -> None:
        self.guesses: dict[str, int] = {}
        self._is_numbered, self._has_decimal_commas = _is_numbered(opening), has_decimal_commas

    def as_meant(self, text: str, line: int) -> str:
        """Raises an `InputError` where a comma could be a decimal mark or could part two arguments."""
        text = _FORMULA_MARKS.sub("", text, count=1)
        if self._is_numbered and (label := _LABEL.match(text)):
            self.guesses.setdefault("the labels of a numbered list were left out", line)
            text = text[label.end() :]
        if self._has_decimal_commas and _COMMA.search(text) and len(text) <= MAX_CHARACTERS:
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
    """Whether the texts have labels that count up, as a list does. Alone, `3. x` and `(3) x` are products."""
    labels = [match[1] for text in texts if (match := _LABEL.match(text))]
    places = [int(label) if label.isdigit() else ord(label) for label in labels]
    steps = sum(later == earlier + 1 for earlier, later in pairwise(places))
    return steps > 0 and 2 * (steps + 1) > len(texts)


def _read_commas(text: str) -> tuple[str, str]:
    """Returns the text with a point for each decimal comma, and says in words how its commas were read."""
    pointed = list(text)
    for start, stop, doubtful in _settle_commas(text, pointed):
        readings = set()
        for marks in product(".,", repeat=len(doubtful)) if len(doubtful) <= _MOST_DOUBTFUL_COMMAS else ():
            for place, mark in zip(doubtful, marks, strict=True):
                pointed[place] = mark
            with suppress(InputError):
                parse_whole("".join(pointed[start:stop]))
                readings.add(marks)
        if len(readings) > 1 or len(doubtful) > _MOST_DOUBTFUL_COMMAS:
            message = f"a comma in {text[start:stop][:60]} could be a decimal mark, or could part two arguments"
            raise InputError("bad_row", f"{message}: write a point, or put a space after it")
        for place, mark in zip(doubtful, readings.pop() if readings else "," * len(doubtful), strict=True):
            pointed[place] = mark
    if (meant := "".join(pointed)) == text:
        return text, "left as it is; if it is a decimal mark, write a point"
    return meant, "read as a decimal mark; between two arguments, put a space after it"


def _settle_commas(text: str, pointed: list[str]) -> list[tuple[int, int, list[int]]]:
    """Puts a point in `pointed` for each comma that is surely a decimal mark.

    Returns the start and the end of each outermost call that has other commas between digits, with their places.
    """
    calls, doubtful = [], list[int]()
    brackets: list[tuple[str, int, list[int]]] = [("", 0, [])]  # each has its function, its start and its commas
    for place, character in enumerate(text + ")"):
        if character == ",":
            brackets[-1][2].append(place)
        elif character in "([{":
            called = _CALLED.search(text, max(0, place - 40), place)
            is_call = called and called[1] not in ("frac", "dfrac", "left") and len(called[1]) > 1
            brackets.append((called[1].lower(), called.start(), []) if called and is_call else ("", place, []))
        elif character in ")]}" and (len(brackets) > 1 or place == len(text)):
            name, start, commas = brackets.pop()
            is_in_a_call = any(outer for outer, _, _ in brackets)
            for comma in (comma for comma in commas if _COMMA.match(text, comma)):
                if len(commas) == 1 and (name in ("max", "min") or (name == "log" and _BASE.match(text, comma))):
                    continue
                if name in ("ln", "heaviside", "diracdelta") or (name == "log" and len(commas) == 1):
                    pointed[comma] = "."
                elif name or is_in_a_call:
                    doubtful.append(comma)
                else:
                    pointed[comma] = "."
            if doubtful and not is_in_a_call:
                calls.append((start, place + 1, doubtful))
                doubtful = []
    return calls
