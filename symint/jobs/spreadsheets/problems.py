"""The integrands of a file or folder, read once and then held on disk, with all their other cells."""

import hashlib
import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from symint.core.syntax.answers.decimals import Precision
from symint.errors import InputError
from symint.jobs.spreadsheets.cells import CellReader
from symint.jobs.spreadsheets.columns import QUESTION_RANK, rank_of_name, variable_column
from symint.jobs.spreadsheets.labels import are_labels, is_caption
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
_ANSWER_NAMES = ("answer", "answers", "student answer", "student's answer", "response", "attempt", "candidate")


class Entry(NamedTuple):
    integrand: str
    variable: str | None
    fault: str | None
    cells: dict[str, Any]
    file: str | None  # within a folder
    limits: tuple[str, str] | None = None
    answer: str = ""
    student: str = ""
    assume: tuple[str, ...] = ()  # what its question says of the parameters
    answer_fault: str | None = None
    precision: Precision | None = None  # that its question asks of the value
    line: int = 0  # It is not in the digest, since a title above the table changes it.

    @property
    def functions(self) -> tuple[str, ...]:
        """Returns the names of the unknown functions that the row declares."""
        cells = (as_text(value) for name, value in self.cells.items() if _declares_functions(name))
        return tuple(" ".join(cells).replace(",", " ").split())


@lru_cache(maxsize=1_024)
def _declares_functions(heading: str) -> bool:
    return re.sub("[ _-]", "", tidy_name(heading)) == FUNCTIONS_COLUMN.replace("_", "")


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
            self._finish_reading()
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
        wanted = wanted._replace(shares_encoding=True)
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
        self._declare(table, table.headings)
        variable, opening = variable_column(table), list(islice(table.rows, OPENING_ROWS))
        texts = [row.text(table.integrand) for row in opening]
        if wanted.column is None and rank_of_name(table.integrand) == QUESTION_RANK and are_labels(texts):
            message = f"{table.name}: the column {table.integrand!r} seems to number the questions"
            raise unreadable(f"{message}: name the column of the integrands with --column")
        integrands, limits = CellReader(table, wanted, texts), LimitColumns(table, wanted)

        def fields(row: Row) -> tuple[Any, ...]:
            integrand, fault = integrands.read(row, table.integrand, "integrand")
            ends, fault_of_ends = limits.read(row)
            fault = row.fault or fault or fault_of_ends
            if not fault and is_caption(integrand, row.text(variable) or "x"):
                fault = "the cell holds words, and not an integrand: if they are symbols, write 1* before them"
            return integrand, row.text(variable) or None, fault, row.cells, file, *([ends] if ends else [])

        self._store((fields(row), row.line) for row in chain(opening, table.rows))
        self.remarks += [*limits.remarks, *integrands.remarks]
        for name, heading in table.headings.items():
            if name != table.integrand and tidy_name(heading).replace("_", " ") in _ANSWER_NAMES:
                self.remarks.append(
                    f"the column {heading!r} of {table.name} was not checked: for that, run symint grade"
                )

    def _finish_reading(self) -> None:
        """A subclass that must see every table before it stores any row stores them here."""

    def _declare(self, table: Table, names: Iterable[str]) -> None:
        for name in names:
            self.columns.setdefault(name, Column(table.headings.get(name, name))).declared.add(table.types.get(name))

    def _store(self, entries: Iterator[tuple[tuple[Any, ...], int]]) -> None:
        """Takes the leading fields of each `Entry`, and its line. The digest covers those fields alone."""
        while page := list(islice(entries, _PAGE_ROWS)):
            for name, value in (cell for fields, _ in page for cell in Entry(*fields).cells.items()):
                column = self.columns.get(name) or self.columns.setdefault(name, Column(name))
                if value is not None:
                    column.kinds.add(str if isinstance(value, int) and abs(value) > 2**53 else type(value))
            self._digest.update(ascii([fields for fields, _ in page]).encode())
            self._pages.append(self._spool.tell())
            pickle.dump(page, self._spool)
            self.count += len(page)
