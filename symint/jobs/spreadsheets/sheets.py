"""The cells of an xlsx workbook's sheets: the value that each one shows, and what was typed in it."""

import re
from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple
from xml.parsers.expat import ParserCreate

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange

from symint.errors import InputError
from symint.jobs.spreadsheets.columns import Line
from symint.jobs.spreadsheets.dates import MONTHS
from symint.jobs.spreadsheets.formulas import check_against, expression_of, names_in, refusal
from symint.jobs.spreadsheets.table import Converted, is_blank, unreadable

_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F|D[89A-F][0-9A-F]{2}|FFF[EF])_", re.IGNORECASE)
_SCRIPTS = {"superscript": "^({})", "subscript": "_{{{}}}"}
_NOT_CALCULATED = (None, "#NAME?", "#VALUE!")  # what a formula with a variable has for a value
_LONGEST_CHAIN = 50  # of formulas that refer to one another


class _Cell(NamedTuple):
    value: Any
    formula: str | None
    number_format: str


class Sheets:
    """Rows stream. A sheet is held in memory only once a formula that refers to it has to be read."""

    def __init__(self, name: str, book: Any) -> None:
        self._name, self._book = name, book
        self._merged: dict[str, dict[int, list[CellRange]]] = {}
        self._loaded: dict[str, dict[int, dict[int, _Cell]]] = {}
        self._expressions: dict[tuple[str, str], str] = {}

    def lines(self, title: str) -> Iterator[Line]:
        """Yields the rows that hold something. A merged cell fills each of its rows, in its first column."""
        try:
            merged, spanning = self._merged_ranges(title), dict[int, tuple[int, Any]]()
            for number, stored in self._rows(title):
                cells = {column: self._as_typed(title, cell) for column, cell in stored.items()}
                if all(map(is_blank, cells.values())):
                    continue
                cells |= {column: cell for column, (last, cell) in spanning.items() if number <= last}
                spanning |= {each.min_col: (each.max_row, cells.get(each.min_col)) for each in merged.get(number, ())}
                yield number, [cells.get(column + 1) for column in range(max(cells))]
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
            raise unreadable(f"{self._name} is damaged: {error}") from None

    def _merged_ranges(self, title: str) -> dict[int, list[CellRange]]:
        """Returns the merged ranges by their first rows. The file lists them after its last row."""

        def take(tag: str, attributes: dict[str, str]) -> None:
            if tag.endswith("mergeCell"):
                cells = CellRange(attributes["ref"])
                self._merged[title].setdefault(cells.min_row, []).append(cells)

        if title not in self._merged:
            self._merged[title], parser = {}, ParserCreate()
            parser.StartElementHandler = take
            with self._book[title]._get_source() as source:
                parser.ParseFile(source)
        return self._merged[title]

    def _rows(self, title: str) -> Iterator[tuple[int, dict[int, _Cell]]]:
        sheet, arrays = self._book[title], list[tuple[CellRange, str]]()
        for (number, values), (_, entries) in zip(_parse(sheet, False), _parse(sheet, True), strict=True):
            arrays, cells = [each for each in arrays if each[0].max_row >= number], {}
            for stored, entry in zip(values, entries, strict=True):
                value, typed, column = stored["value"], entry["value"], entry["column"]
                formula = typed if entry["data_type"] == "f" else None
                if formula is not None and not isinstance(formula, str):
                    # Only the first cell of an array formula or a data table has the formula.
                    arrays.append((CellRange(typed.ref), getattr(typed, "text", "=TABLE()")))
                formula = next((text for span, text in arrays if span.min_col <= column <= span.max_col), formula)
                if isinstance(typed, CellRichText):
                    value = _spelled_out(typed)
                elif value is None and stored["data_type"] == "str" and formula and '""' in formula:
                    value = ""
                if isinstance(value, str):
                    value = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
                is_styled = entry["style_id"] and isinstance(value, float | datetime)
                style = ReadOnlyCell(sheet, number, column, None, style_id=entry["style_id"]) if is_styled else None
                cells[column] = _Cell(value, formula, style.number_format if style else "")
            yield number, cells

    def _as_typed(self, title: str, cell: _Cell) -> Any:
        if cell.formula:
            is_calculated = cell.value not in _NOT_CALCULATED
            if is_calculated and isinstance(cell.value, str) and not cell.value.startswith("#"):
                return cell.value  # The formula builds text, and the spreadsheet has stored that text.
            return Converted(cell.value if is_calculated else cell.formula, partial(self._expression, title, cell, 0))
        typed = _before_conversion(cell)
        return Converted(cell.value, partial(str, typed)) if typed else cell.value

    def _expression(self, title: str, cell: _Cell, depth: int) -> str:
        formula = str(cell.formula)
        defined = {name.casefold() for name in (*self._book.defined_names, *self._book[title].defined_names)}
        if named := sorted(name for name in names_in(formula) if name.casefold() in defined):
            raise refusal(formula, f"uses {named[0]}, which is a name that the workbook defines")
        if isinstance(cell.value, str) and cell.value not in _NOT_CALCULATED:
            raise refusal(formula, f"gives {cell.value}")
        if depth > _LONGEST_CHAIN:
            raise refusal(formula, "refers to itself, or is part of too long a chain")
        expression = expression_of(formula, partial(self._look_up, title, formula, depth))
        check_against(formula, expression, cell.value)
        is_one_reference = re.fullmatch(r"=(?:[^!]*!)?\$?[A-Za-z]+\$?[0-9]+", formula)
        return expression[1:-1] if is_one_reference and expression.startswith("(") else expression

    def _look_up(self, title: str, formula: str, depth: int, reference: str) -> str:
        """Returns the expression in the cell that `formula` refers to."""
        sheet, _, place = reference.replace("$", "").rpartition("!")
        title = sheet.strip("'").replace("''", "'") or title
        if title not in self._book.sheetnames:
            raise refusal(formula, f"refers to the sheet {title!r}, which is not in this workbook")
        if title not in self._loaded:
            try:
                self._loaded[title] = dict(self._rows(title))
            except Exception as error:
                raise InputError("bad_row", f"the sheet {title!r} is damaged: {error}") from None
        row, column = coordinate_to_tuple(place)
        cell = self._loaded[title].get(row, {}).get(column, _Cell(None, None, ""))
        typed = self._as_typed(title, cell)
        if cell.formula and isinstance(typed, Converted):
            if (title, place) not in self._expressions:
                self._expressions[title, place] = self._expression(title, cell, depth + 1)
            return self._expressions[title, place]
        if type(cell.value) in (int, float):
            return _before_conversion(cell) or str(cell.value)
        if isinstance(cell.value, str) and cell.value.strip() and formula.removeprefix("=") == reference:
            return cell.value
        raise refusal(formula, f"refers to {reference}, which holds no number")


def _parse(sheet: Any, as_typed: bool) -> Iterator[Any]:
    """openpyxl's public way to stream a sheet drops the formatting inside a cell."""
    book = sheet.parent
    formats = book.epoch, book._date_formats, book._timedelta_formats
    with sheet._get_source() as source:
        yield from WorkSheetParser(source, sheet._shared_strings, not as_typed, *formats, rich_text=as_typed).parse()


def _before_conversion(cell: _Cell) -> str | None:
    """Returns the text of a number that is shown as a fraction, or of a date that is shown without its year."""
    value, layout = cell.value, re.sub(r'\[.*?\]|[\\"]|;@', "", cell.number_format.lower())
    if isinstance(value, float) and re.search(r"[?#]/[?#0-9]", layout):
        fraction = Fraction(value).limit_denominator(10_000)
        return str(fraction) if abs(fraction - value) <= 1e-14 * abs(value) else None
    if not isinstance(value, datetime) or "d" not in layout or re.search("[yh]", layout):
        return None
    if layout in ("m/d", "d/m"):  # Google Sheets goes on showing the fraction as it was typed.
        return layout.replace("m", str(value.month)).replace("d", str(value.day))
    return f"{value.day}-{MONTHS[value.month - 1][0].title()}"


def _spelled_out(text: CellRichText) -> str:
    runs = ((script, "".join(map(str, parts))) for script, parts in groupby(text, _script))
    return "".join(script.format(run) if script and run.strip() else run for script, run in runs)


def _script(run: Any) -> str | None:
    return None if isinstance(run, str) else _SCRIPTS.get(getattr(run.font, "vertAlign", ""))
