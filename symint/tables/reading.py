"""Reads one column from a CSV, TSV or plain text file, as people and spreadsheets save them."""

import codecs
import csv
import io
from pathlib import Path
from typing import NamedTuple

from symint.errors import InputError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20  # lines; a title and notes may stand above the header


class Row(NamedTuple):
    line: int
    integrand: str
    variable: str | None


def read_integrands(path: Path) -> list[Row]:
    """The columns `integrand` and, if there is one, `variable`. A file without that header has one integrand a line."""
    lines = list(io.StringIO(_read_text(path), newline=None))
    for start, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            header = [cell.strip(" \t\n\"'\xa0").casefold() for cell in line.split(delimiter)]
            if "integrand" in header:
                return _read_table(path, lines, start, header, delimiter)
    return [Row(number, line.strip(), None) for number, line in enumerate(lines, 1) if line.strip()]


def _read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise InputError("unreadable_file", f"cannot read {path}: {error.strerror}") from None
    # An integrand is ASCII, so a stray byte matters only there, and the parser refuses its replacement.
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError("unreadable_file", f"{path} is not text: save it as CSV in UTF-8")
    return text


def _read_table(path: Path, lines: list[str], start: int, header: list[str], delimiter: str) -> list[Row]:
    if header.count("integrand") > 1:
        raise InputError("unreadable_file", f"{path} has two columns named 'integrand'")
    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    try:
        for cells in reader:
            line = start + 1 + reader.line_num
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"more cells than the header has; put quotes round one that holds {delimiter!r}")
            record = {name: cell.strip() for name, cell in zip(header, cells, strict=False)}
            if any(record.values()) and [cell.casefold() for cell in record.values()] != header:
                rows.append(Row(line, record.get("integrand", ""), record.get("variable") or None))
    except csv.Error as error:
        raise InputError("unreadable_file", f"{path}, line {start + 1 + reader.line_num}: {error}") from None
    return rows
