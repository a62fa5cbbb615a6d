"""The integrands of a file or folder, read once and then held on disk, with all their other cells."""

import hashlib
import pickle
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from symint.core.syntax.worksheets import Worksheet
from symint.errors import InputError
from symint.jobs.spreadsheets.answers import AnswerColumns
from symint.jobs.spreadsheets.limits import LimitColumns
from symint.jobs.spreadsheets.locations import Location
from symint.jobs.spreadsheets.reading import ENDINGS, STANDARD_INPUT, ending_of, list_folder, open_table
from symint.jobs.spreadsheets.table import (
    FUNCTIONS_COLUMN,
    OPENING_ROWS,
    Row,
    Table,
    Wanted,
    as_text,
    tidy_name,
    unreadable,
)

_PAGE_ROWS = 1_024
_VARIABLE_NAMES = ("variable", "var", "wrt")


class Entry(NamedTuple):
    integrand: str
    variable: str | None
    fault: str | None
    cells: dict[str, Any]
    file: str | None  # within a folder
    limits: tuple[str, str] | None = None
    answer: str = ""
    student: str = ""
    line: int = 0  # It is not in the digest, since a title above the table changes it.

    @property
    def functions(self) -> tuple[str, ...]:
        """Returns the names of the unknown functions that the row declares."""
        return tuple(as_text(self.cells.get(FUNCTIONS_COLUMN)).replace(",", " ").split())


@dataclass
class Column:
    heading: str
    kinds: set[type] = field(default_factory=set)  # of its values
    declared: set[Any] = field(default_factory=set)  # each file's Arrow type for it, or None


class Problems:
    """Reading everything first finds a damaged file before any work is done, counts the rows, and lets a pipe or a
    file that someone is editing be gone through twice. The pickles are our own, in a file that has no name."""

    def __init__(self, where: str | Path, wanted: Wanted) -> None:
        self.count = 0
        self.columns: dict[str, Column] = {}
        self.remarks: list[str] = []
        self._digest = hashlib.sha256()
        self._pages: list[int] = []
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        folder = None if where == STANDARD_INPUT else Location.of(where)
        self.is_folder = folder is not None and folder.is_folder()
        try:
            if folder and self.is_folder:
                self._take_folder(folder, wanted)
            else:
                with open_table(where, wanted) as table:
                    self._take(table, wanted, None)
            if not self.count:
                raise InputError("empty", f"{folder or 'standard input'} holds no integrands")
        except BaseException:
            self._spool.close()
            raise

    @property
    def digest(self) -> str:
        """Returns a digest of what was read, which saving the same table another way does not change."""
        return self._digest.hexdigest()

    def __iter__(self) -> Iterator[Entry]:
        for offset in self._pages:
            self._spool.seek(offset)
            yield from (Entry(*fields)._replace(line=line) for fields, line in pickle.load(self._spool))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._spool.close()

    def _take_folder(self, folder: Location, wanted: Wanted) -> None:
        for file in list_folder(folder):
            if ending_of(file.name) not in ENDINGS:
                self.remarks.append(f"{file} was left out: its name does not end like a table's")
                continue
            try:
                with open_table(file, wanted) as table:
                    self._take(table, wanted, file.path.removeprefix(f"{folder.path}/"))
            except InputError as error:
                if error.code != "empty":
                    raise
                self.remarks.append(error.message)

    def _take(self, table: Table, wanted: Wanted, file: str | None) -> None:
        self.remarks += table.remarks
        for name, heading in table.headings.items():
            self.columns.setdefault(name, Column(heading)).declared.add(table.types.get(name))
        variable, opening = _variable_column(table), list(islice(table.rows, OPENING_ROWS))
        # Spreadsheets part cells with semicolons where the comma is the decimal mark.
        sheet = Worksheet([row.text(table.integrand) for row in opening], has_decimal_commas=table.delimiter == ";")
        remaining, limits, answers = (
            chain(opening, table.rows),
            LimitColumns(table, wanted),
            AnswerColumns(table, wanted),
        )
        while rows := list(islice(remaining, _PAGE_ROWS)):
            page = []
            for row, *ends in map(limits.read, rows):
                integrand, more = sheet.as_meant(row.text(table.integrand), row.line), list[Any](ends)
                if marked := answers.read(row):
                    row, more = marked[0], [*(more or [None]), *marked[1:]]
                page.append((*self._entry(row, integrand, variable, file), *more))
            self._digest.update(ascii(page).encode())
            self._pages.append(self._spool.tell())
            pickle.dump(list(zip(page, (row.line for row in rows), strict=True)), self._spool)
            self.count += len(page)
        guesses = limits.sheet.guesses | sheet.guesses
        self.remarks += [
            *limits.remarks,
            *answers.remarks,
            *(f"{table.name}, from line {line}: {each}" for each, line in guesses.items()),
        ]

    def _entry(self, row: Row, integrand: str, variable: str, file: str | None) -> tuple[Any, ...]:
        for name, value in row.cells.items():
            column = self.columns.get(name) or self.columns.setdefault(name, Column(name))
            if value is not None:
                column.kinds.add(str if isinstance(value, int) and abs(value) > 2**53 else type(value))
        return integrand, row.text(variable) or None, row.fault, row.cells, file


def _variable_column(table: Table) -> str:
    """A JSON record far down may be the first to have one, so there is always a name to look for."""
    for name in _VARIABLE_NAMES:
        found = [key for key, heading in table.headings.items() if tidy_name(heading) == name]
        if len({table.headings[key] for key in found}) < len(found):
            raise unreadable(f"{table.name} has {len(found)} columns named {name!r}: keep one")
        if found:
            return found[0]
    return _VARIABLE_NAMES[0]
