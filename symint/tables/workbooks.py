"""Reads and writes xlsx."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils.escape import unescape

from symint.errors import InputError
from symint.tables.columns import Line, find_header, from_grid
from symint.tables.table import OPENING_ROWS, Table, Wanted, as_text, is_blank, unreadable

MAX_CELL = 32_767  # characters
_CUT = " [cut: xlsx holds no more in a cell]"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_workbook(name: str, file: BinaryIO, wanted: Wanted) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
            values, formulas = (openpyxl.load_workbook(file, read_only=True, data_only=only) for only in (True, False))
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise unreadable(f"{name} is not an xlsx workbook, or is damaged: {error}") from None

    def lines(title: str) -> Iterator[Line]:
        return _lines(name, values[title], formulas[title])

    titles = [sheet.title for sheet in values.worksheets if wanted.sheet or sheet.sheet_state == "visible"]
    if wanted.sheet:
        if not (chosen := [title for title in titles if title.casefold() == wanted.sheet.casefold()]):
            raise unreadable(f"{name} has no sheet {wanted.sheet!r}; it has {', '.join(map(repr, titles))}")
    else:
        openings = {title: opening for title in titles if (opening := list(islice(lines(title), OPENING_ROWS)))}
        chosen = [title for title, opening in openings.items() if find_header(opening, wanted)] or list(openings)
    if not chosen:
        raise InputError("empty", f"{name} is empty")
    if len(chosen) > 1:
        raise unreadable(
            f"{name}: the integrands could be in sheet {' or '.join(map(repr, chosen))}: say which with --sheet"
        )
    return from_grid(name, lines(chosen[0]), wanted)


def _lines(name: str, values: Any, formulas: Any) -> Iterator[Line]:
    """Typing `-cos(x)` makes a formula that has no value, so there the formula's own text is the cell."""
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs record a wrong size
    try:
        for number, both in enumerate(zip(values.values, formulas.values, strict=True), 1):
            cells = [typed if _has_failed(value) else value for value, typed in zip(*both, strict=True)]
            if not all(map(is_blank, cells)):
                yield number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
    except Exception as error:
        raise unreadable(f"{name} is damaged: {error}") from None


def _has_failed(value: Any) -> bool:
    return value is None or value in ("#NAME?", "#VALUE!")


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
    return value is None or (isinstance(value, date | time | timedelta) and not getattr(value, "tzinfo", None))


def _text_cell(sheet: Any, text: str) -> Any:
    text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    cell = WriteOnlyCell(sheet, text if len(text) <= MAX_CELL else text[: MAX_CELL - len(_CUT)] + _CUT)
    cell.data_type = "s"
    if text.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # so it stays text when someone edits it, too
    return cell
