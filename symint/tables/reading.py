"""Reads named columns from a file, as people and spreadsheets save them. Rows stream, so a file may exceed memory."""

import codecs
import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from symint.errors import InputError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20  # lines; a title and notes may stand above the header


class Row(NamedTuple):
    """A row that could not be split into its cells has a `fault` instead. Column names are in lower case."""

    line: int
    cells: dict[str, str]
    fault: str | None = None


def read_rows(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    """The rows of a CSV, TSV, JSON Lines or Parquet file that has the given columns, and perhaps others.

    Text with no header holds those columns alone, in order, separated by tabs.
    """
    try:
        with path.open("rb") as file:
            start = file.read(4096)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise InputError("unreadable_file", f"cannot read {path}: {error.strerror}") from None
    if start.startswith(b"PAR1"):
        yield from _read_parquet(path, columns)
        return
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if b"\0" in start and not is_wide:
        raise InputError("unreadable_file", f"{path} is neither text nor Parquet: save it as CSV in UTF-8")
    # An expression is ASCII, so a stray byte matters only there, and the parser refuses its replacement.
    with path.open(encoding="utf-16" if is_wide else "utf-8-sig", errors="replace") as text:
        yield from _read_text(path, text, columns)


def _read_text(path: Path, text: Iterator[str], columns: Sequence[str]) -> Iterator[Row]:
    opening = list(islice(text, _HEADER_WITHIN))
    if "".join(opening).lstrip().startswith("{"):
        return _read_json_lines(chain(opening, text))
    for skipped, line in enumerate(opening, 1):
        for delimiter in _DELIMITERS:
            header = [cell.strip(" \t\n\"'\xa0").casefold() for cell in line.split(delimiter)]
            if columns[0] in header:
                _check_header(path, header, columns)
                return _read_delimited(path, chain(opening[skipped:], text), skipped, header, delimiter)
    return _read_bare(chain(opening, text), columns)


def _check_header(path: Path, header: list[str], columns: Sequence[str]) -> None:
    for column in columns:
        if (count := header.count(column)) != 1:
            raise InputError("unreadable_file", f"{path} needs one column named {column!r}, and has {count}")


def _read_delimited(path: Path, lines: Iterable[str], skipped: int, header: list[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            line, cells = skipped + reader.line_num, [cell.strip() for cell in cells]
            if any(cells[len(header) :]):
                yield Row(line, {}, f"more cells than the header has; put quotes round one that holds {delimiter!r}")
            elif any(cells) and [cell.casefold() for cell in cells] != header:
                yield Row(line, dict(zip(header, cells, strict=False)))
    except csv.Error as error:  # after a stray quote, no later row can be trusted
        raise InputError("unreadable_file", f"{path}, line {skipped + reader.line_num}: {error}") from None


def _read_bare(lines: Iterable[str], columns: Sequence[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in line.strip().split("\t")]
        if len(cells) == len(columns) and any(cells):
            yield Row(number, dict(zip(columns, cells, strict=True)))
        elif any(cells):
            yield Row(number, {}, f"there is no header that names {' and '.join(columns)}")


def _read_json_lines(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield Row(number, _as_cells(json.loads(line)))
        except (ValueError, AttributeError, RecursionError):
            yield Row(number, {}, "the line is not a JSON object")


def _read_parquet(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(path)
        _check_header(path, [name.strip().casefold() for name in file.schema_arrow.names], columns)
        records = (record for batch in file.iter_batches(4096) for record in batch.to_pylist())
        yield from (Row(number, _as_cells(record)) for number, record in enumerate(records, 1))
    except (pa.ArrowException, OSError) as error:
        raise InputError("unreadable_file", f"{path} is damaged: {error}") from None


def _as_cells(record: Mapping[str, Any]) -> dict[str, str]:
    return {name.strip().casefold(): str(value).strip() for name, value in record.items() if value is not None}
