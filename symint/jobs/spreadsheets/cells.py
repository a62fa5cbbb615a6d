"""Reads the mathematics in a cell as it was typed, whatever a spreadsheet has since made of it."""

import re
from collections.abc import Sequence
from datetime import date, time, timedelta
from typing import NoReturn

from symint.core.syntax.worksheets import Worksheet
from symint.errors import InputError
from symint.jobs.spreadsheets.dates import date_error, is_date_in_digits, undo_date
from symint.jobs.spreadsheets.formulas import expression_of
from symint.jobs.spreadsheets.table import Row, Table, Wanted

_FORMULA_IN_TEXT = re.compile(r"=(?:[^a-z]*[A-Z0-9]\([^a-z]*|.*(?:_xlfn\.|PI\(\)).*)")
_ERROR_VALUE = re.compile(r"#(?:[A-Z/0]+[!?]|N/A)")
_GROUPED_BY_A_POINT = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")


class CellReader:
    """`opening` holds the first cells of a column that may be a numbered list."""

    def __init__(self, table: Table, wanted: Wanted, opening: Sequence[str] = ()) -> None:
        self._table, self._date_order = table, wanted.date_order
        # Spreadsheets part cells with semicolons where the comma is the decimal mark.
        self.sheet = Worksheet(opening, has_decimal_commas=table.delimiter == ";")

    @property
    def remarks(self) -> list[str]:
        return [f"{self._table.name}, from line {line}: {guess}" for guess, line in self.sheet.guesses.items()]

    def read(self, row: Row, column: str, role: str) -> tuple[str, str | None]:
        """Returns the cell's expression and None, or else its text and the reason why that cannot be trusted."""
        try:
            return self.sheet.as_meant(self.as_typed(row, column, role), row.line), None
        except InputError as error:
            return row.text(column), error.message

    def as_typed(self, row: Row, column: str, role: str) -> str:
        """Undoes formulas and dates, or raises an `InputError` that calls the cell by its `role`."""
        text, value = row.text(column), row.cells.get(column)
        if column in row.typed:
            text = row.typed[column]()
            if "LOG(" in text:
                guess = "LOG in a formula that starts with a sign was read as ln; for base 10, write LOG10"
                self.sheet.guesses.setdefault(guess, row.line)
        elif isinstance(value, date | time | timedelta) or (role != "integrand" and is_date_in_digits(text)):
            raise date_error(role, text.removesuffix(" 00:00:00"))
        elif _ERROR_VALUE.fullmatch(text):
            message = f"the spreadsheet took the {role} for a formula, and saved only {text}"
            raise InputError("bad_row", f"{message}: save the sheet as xlsx, which keeps what was typed")
        elif isinstance(value, bool):
            raise InputError("bad_row", f"the {role} is a truth value, and not an expression")
        elif isinstance(value, str) and _GROUPED_BY_A_POINT.fullmatch(text):
            # Each student has their own habit, so other cells say little of an answer such as 1.125.
            if self._table.shows_decimal_commas and (role != "answer" or text.endswith("0")):
                message = f"the {role} {text} could be {text.replace('.', '')}, since other cells have decimal commas"
                raise InputError("bad_row", f"{message}: leave out the point, or write a comma")
            if self._table.delimiter == ";" or self._table.shows_decimal_commas:
                self.sheet.guesses.setdefault("a point as in 1.000 was read as a decimal mark", row.line)
        elif _FORMULA_IN_TEXT.fullmatch(text[:1000]):
            text = expression_of(text, _refuse_reference)
        return undo_date(text, role, self._date_order)


def _refuse_reference(reference: str) -> NoReturn:
    raise InputError("bad_row", f"the formula refers to the cell {reference}: save the sheet as xlsx")
