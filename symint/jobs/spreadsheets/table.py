"""A user's table, whatever its format."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from symint.errors import InputError

OPENING_ROWS = 50  # in which the header is looked for; a title and notes may stand above it
FUNCTIONS_COLUMN = "unknown_functions"  # it declares names for its own row, as the option `functions` does for all


@dataclass(frozen=True)
class Converted:
    """A workbook's cell whose value is not what was typed: a formula, or a fraction that became a number or a date."""

    value: Any
    typed: Callable[[], str]  # raises an InputError if that cannot be told

    def __str__(self) -> str:
        return str(self.value)


class Row(NamedTuple):
    line: int
    cells: dict[str, Any]  # as they were, by their columns' unique names
    fault: str | None = None  # why its cells cannot be trusted
    typed: Mapping[str, Callable[[], str]] = MappingProxyType({})  # for the cells that were `Converted`

    def text(self, column: str | None) -> str:
        """A cell, trimmed, by its column's name in any letter case. Empty if there is none."""
        if column is None:
            return ""
        value = self.cells.get(column)
        if value is None:
            wanted = tidy_name(column)
            value = next((cell for name, cell in self.cells.items() if tidy_name(name) == wanted), None)
        return as_text(value).strip()


@dataclass(frozen=True)
class Table:
    """Rows stream, so a table may exceed memory. They may have cells beyond `headings`."""

    name: str
    headings: dict[str, str]  # as they were written, by unique name
    integrand: str  # the name of the integrands' column
    rows: Iterator[Row]
    types: Mapping[str, Any] = field(default_factory=dict)  # Arrow's, where the format has them
    remarks: Sequence[str] = ()  # on what was guessed or passed over
    delimiter: str | None = None
    shows_decimal_commas: bool = False  # whether a cell in its first rows is a number such as 1,5
    title: str = ""  # what stands above the header
    above: Mapping[str, str] = field(default_factory=dict)  # the cell just above each heading


class Wanted(NamedTuple):
    """What the caller knows of a table."""

    column: str | None = None  # the integrands' column: a name, or a number from 1
    sheet: str | None = None
    bare: Sequence[str] = ()  # the columns of a table without a header, where they are not to be guessed
    limits: tuple[str, str] | None = None  # the columns of the lower and the upper limits
    finds_limits: bool = False  # whether to take them from columns with the usual names, if there is a `value` too
    encoding: str | None = None  # of a text file
    date_order: str | None = None  # of the spreadsheet that turned fractions into dates
    other_sheet: str | None = None  # one that is known to hold something else
    sheet_option: str = "--sheet"  # for messages
    # Counts the headings that the caller knows in a row. Unless `column` is given, the row with the most is the
    # header, and the caller chooses the columns itself, so that `Table.integrand` means nothing.
    count_headings: Callable[[Sequence[Any]], int] | None = None
    shares_encoding: bool = False  # whether `encoding` was named for several files, of which some may be in Unicode

    @property
    def chooses_columns(self) -> bool:
        return self.count_headings is not None and self.column is None


def unreadable(message: str) -> InputError:
    return InputError("unreadable_file", message)


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else str(value)


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def tidy_name(heading: Any) -> str:
    return " ".join(as_text(heading).casefold().split()).strip("\"':*\ufeff\u200b ")


def unnamed(index: int) -> str:
    return f"column_{index + 1}"


def unique_names(headings: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for index, heading in enumerate(headings):
        name = heading if heading.strip() else unnamed(index)
        while name in names:
            name += f"_{index + 1}"
        names[name] = None
    return list(names)


def find_column(table: Table, wanted: str) -> str:
    """Finds a column by its heading. A column that has none goes by its number."""
    names = (tidy_name(wanted), unnamed(int(wanted) - 1) if wanted.isdecimal() else None)
    exact = [key for key, heading in table.headings.items() if heading == wanted]
    found = exact or [key for key, heading in table.headings.items() if tidy_name(heading) in names]
    if len(found) != 1:
        listed = ", ".join(map(repr, list(table.headings.values())[:20]))
        raise unreadable(f"{table.name} has {len(found) or 'no'} columns named {wanted!r}; it has {listed}")
    return found[0]
