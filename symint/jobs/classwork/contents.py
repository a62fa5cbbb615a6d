"""Says what a column of a class's sheet holds from its cells, where its heading leaves a doubt."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from symint.jobs.classwork.headings import plain_name
from symint.jobs.spreadsheets.columns import is_formula
from symint.jobs.spreadsheets.dates import is_date_in_digits
from symint.jobs.spreadsheets.table import OPENING_ROWS, Row, Table

_OUTCOMES = ("correct", "incorrect", "right", "wrong", "pass", "fail", "yes", "no", "true", "false", "ok", "late")
_VARIABLE = re.compile(r"[xθ]|(?<![A-Za-z])[tuyz](?![a-z])")
_EXACT_VALUE = re.compile(r"-?[0-9]{1,3}/[0-9]{1,3}|[-+*/^()0-9 ]*(?:(?:pi|π|ln|sqrt|√)[-+*/^()0-9 ]*)+")
_ATTEMPT_NAMES = ("attempt", "attempt number", "attempt no", "attempt #")
_TIME_NAMES = ("timestamp", "completion time", "submitted", "completed")


def is_bookkeeping(rows: Sequence[Row], column: str) -> bool:
    """Whether a column such as "Attempt", "Submitted" or "Result" holds counts, times or outcomes."""
    texts, name = [text.casefold() for row in rows if (text := row.text(column))], plain_name(column)
    return bool(texts) and all(
        (name.startswith("attempt") and text.isdecimal())
        or text in _OUTCOMES
        or (name == "submitted" and (is_date_in_digits(text[:10].strip()) or re.search(r"[0-9]:[0-9]{2}", text)))
        for text in texts
    )


def holds_answers(rows: Sequence[Row], column: str, beside: Sequence[str]) -> bool:
    """Whether a column holds mostly mathematics, or often the same as one of the columns of answers `beside` it."""
    filled = [(row, text) for row in rows[:OPENING_ROWS] if (text := row.text(column))]
    formulas = sum(
        bool(_EXACT_VALUE.fullmatch(text[:100]) or (text != "x" and _VARIABLE.search(text) and is_formula(text)))
        for row, text in filled
    )
    same = sum(text in map(row.text, beside) for row, text in filled)
    return 2 * formulas > len(filled) or 3 * same > len(filled)


def attempt_numbers(table: Table, rows: Sequence[Row]) -> list[int] | None:
    """Returns each row's attempt, if a column numbers them."""
    for name, heading in table.headings.items():
        if plain_name(heading) in _ATTEMPT_NAMES and all(re.fullmatch("[0-9]{1,3}", row.text(name)) for row in rows):
            return [int(row.text(name)) for row in rows]
    return None


def in_order_of_attempts(table: Table, rows: Sequence[Row]) -> list[int]:
    """Returns the rows' indices by their attempts' numbers, or else by times that leave no doubt, or else in order."""
    if numbers := attempt_numbers(table, rows):
        return sorted(range(len(rows)), key=numbers.__getitem__)
    for name in (name for name, heading in table.headings.items() if plain_name(heading) in _TIME_NAMES):
        with suppress(ValueError, TypeError):
            times = [datetime.fromisoformat(row.text(name).removesuffix(" UTC")) for row in rows]
            return sorted(range(len(rows)), key=times.__getitem__)
    return list(range(len(rows)))
