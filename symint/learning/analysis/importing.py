"""Turns any file of problems into one plain table, with the rows that `evaluate` would score."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from symint.errors import InputError
from symint.jobs.spreadsheets.locations import Location
from symint.jobs.spreadsheets.problems import Entry, Problems
from symint.jobs.spreadsheets.reading import STANDARD_INPUT, holds_suite, list_folder
from symint.jobs.spreadsheets.references import tier_of
from symint.jobs.spreadsheets.suites import COLUMNS
from symint.jobs.spreadsheets.table import Wanted, is_blank, tidy_name
from symint.learning.analysis.questions import DefiniteQuestion, Given, Question, read_question
from symint.learning.corpus.omissions import Omissions


class Imported(NamedTuple):
    columns: list[str]
    rows: list[dict[str, Any]]
    omissions: Omissions
    remarks: list[str]


def import_problems(where: str, wanted: Wanted) -> Imported:
    """Reads a file or folder. The usual columns come first, and then each other column that holds something."""
    rows, omissions, remarks = [], Omissions(), list[str]()
    for source, entry in _entries(where, wanted, remarks):
        given = Given.of(source, entry, None)
        if question := read_question(given, None, omissions):
            rows.append(_cells(source, entry, given, question))
    filled = (name for row in rows for name, value in row.items() if not is_blank(value))
    return Imported(list(dict.fromkeys([*COLUMNS, *filled])), rows, omissions, remarks)


def _entries(where: str, wanted: Wanted, remarks: list[str]) -> Iterator[tuple[str, Entry]]:
    """Yields each row with its source. In a folder that holds suites, the other files are notes and licences."""
    is_folder = where != STANDARD_INPUT and Location.of(where).is_folder()
    wanted = wanted._replace(shares_encoding=True) if is_folder else wanted
    files = {file.path: holds_suite(file, wanted) for file in list_folder(Location.of(where))} if is_folder else {}
    if not (suites := [path for path, is_suite in files.items() if is_suite]):
        with Problems(where, wanted) as problems:
            remarks += problems.remarks
            yield from ((where, entry) for entry in problems)
        return
    remarks += [f"{path} was left out: it is not a suite" for path, is_suite in files.items() if not is_suite]
    for path in suites:
        try:
            yield from _entries(path, wanted, remarks)
        except InputError as error:
            if error.code != "empty":
                raise
            remarks.append(error.message)


def _cells(source: str, entry: Entry, given: Given, question: Question | DefiniteQuestion) -> dict[str, Any]:
    own = (*COLUMNS, "lower", "upper", "value")
    cells = {tidy_name(name) if tidy_name(name) in own else name: value for name, value in entry.cells.items()}
    if is_blank(cells.get("id")):
        cells["id"] = f"{Path(entry.file or source).name.partition('.')[0]}-{entry.line}"
    cells |= {"integrand": entry.integrand, "variable": entry.variable}
    if isinstance(question, DefiniteQuestion):
        return cells | dict(zip(("lower", "upper"), entry.limits or (), strict=False)) | {"value": given.value}
    if question.reference and is_blank(cells.get("tier")):
        cells["tier"] = tier_of(question.reference, question.variable)
    return cells | {"variable": question.variable, "antiderivative": given.reference}
