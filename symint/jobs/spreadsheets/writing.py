"""Writes rows as text, in a way that no spreadsheet takes for formulas."""

import csv
import json
import math
import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from symint.jobs.spreadsheets.table import as_text

_STARTS_FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?")


def could_be_formula(text: str) -> bool:
    return _STARTS_FORMULA.match(text) is not None and not _NUMBER.fullmatch(text)


def write_delimited(path: Path, headings: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str) -> None:
    """An apostrophe goes before a cell that could be a formula, and symint drops it when it reads an integrand.

    Excel reads UTF-8 only after a byte-order mark. A file of plain ASCII needs none, and gets none.
    """
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="backslashreplace", newline="") as body:
        writer, is_ascii = csv.writer(body, delimiter=delimiter), True
        for row in chain([headings], rows):
            cells = [f"'{text}" if could_be_formula(text) else text for text in map(as_text, row)]
            is_ascii = is_ascii and all(map(str.isascii, cells))
            writer.writerow(cells)
        body.seek(0)
        with _create(path) as file:
            file.write("" if is_ascii else "\ufeff")
            shutil.copyfileobj(body, file)


def write_json(path: Path, names: Sequence[str], rows: Iterable[Sequence[Any]], *, as_list: bool) -> None:
    """A record a line, in one list or as JSON Lines."""
    with _create(path) as file:
        file.write("[\n" * as_list)
        for index, row in enumerate(rows):
            record = json.dumps(dict(zip(names, map(_finite, row), strict=True)), default=str)
            file.write(f"{',' * (as_list and index > 0)}{record}\n")
        file.write("]\n" * as_list)


def _create(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def _finite(value: Any) -> Any:
    """JSON has no word for these."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value
