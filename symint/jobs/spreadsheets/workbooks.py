"""Reads and writes xlsx."""

import math
import re
import warnings
from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font

from symint.errors import InputError
from symint.jobs.spreadsheets.columns import find_header, from_grid
from symint.jobs.spreadsheets.sheets import Sheets
from symint.jobs.spreadsheets.table import OPENING_ROWS, Table, Wanted, as_text, unreadable

MAX_CELL = 32_767  # UTF-16 code units
_CUT = " [cut: xlsx holds no more in a cell]"
# ECMA-376 writes these as _xHHHH_: what XML cannot hold, and the start of text that looks like such a code.
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def read_workbook(name: str, file: BinaryIO, wanted: Wanted) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
            book = openpyxl.load_workbook(file, read_only=True, rich_text=True)
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise unreadable(f"{name} is not an xlsx workbook, or is damaged: {error}") from None

    sheets = Sheets(name, book)
    titles = [sheet.title for sheet in book.worksheets if wanted.sheet or sheet.sheet_state == "visible"]
    if wanted.sheet:
        if not (chosen := [title for title in titles if title.casefold() == wanted.sheet.casefold()]):
            raise unreadable(f"{name} has no sheet {wanted.sheet!r}; it has {', '.join(map(repr, titles))}")
    else:
        titles = [title for title in titles if title.casefold() != (wanted.other_sheet or "").casefold()]
        openings = {title: top for title in titles if (top := list(islice(sheets.lines(title), OPENING_ROWS)))}
        chosen = [title for title, opening in openings.items() if find_header(opening, wanted)] or list(openings)
    if not chosen:
        raise InputError("empty", f"{name} is empty")
    if len(chosen) > 1:
        listed = " or ".join(map(repr, chosen))
        raise unreadable(f"{name}: the integrands could be in sheet {listed}: say which with {wanted.sheet_option}")
    return from_grid(name, sheets.lines(chosen[0]), wanted)


def write_workbook(path: Path, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("symint")
    sheet.freeze_panes = "A2"
    header = [_text_cell(sheet, heading) for heading in headings]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    for row in rows:
        sheet.append([value if _is_native(value) else _text_cell(sheet, as_text(value)) for value in row])
    workbook.save(path)


def _is_native(value: Any) -> bool:
    if isinstance(value, int | float):
        return abs(value) < 10**15 if isinstance(value, int) else math.isfinite(value)
    if isinstance(value, date | time):  # Excel has no time zones, and shows a date before 1900 as ####
        return not getattr(value, "tzinfo", None) and getattr(value, "year", 1900) >= 1900
    return value is None or (isinstance(value, timedelta) and value.days >= 0)


def _text_cell(sheet: Any, text: str) -> Any:
    text = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(units := text.encode("utf-16-le")) > 2 * MAX_CELL:
        text = units[: 2 * (MAX_CELL - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    if text.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # so it stays text when someone edits it, too
    return cell
