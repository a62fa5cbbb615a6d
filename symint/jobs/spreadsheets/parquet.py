"""Reads and writes Parquet."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from symint.jobs.spreadsheets.columns import choose_column
from symint.jobs.spreadsheets.table import Row, Table, Wanted, as_text, unique_names, unreadable

GROUP_ROWS = 4_096

_TYPES = {
    frozenset({bool}): pa.bool_(),
    frozenset({int}): pa.int64(),
    frozenset({float}): pa.float64(),
    frozenset({int, float}): pa.float64(),
    frozenset({date}): pa.date32(),
    frozenset({datetime}): pa.timestamp("us"),
}


@dataclass(frozen=True)
class _Moment:
    """A date or time that Python cannot hold: one past the year 9999, or with nanoseconds."""

    text: str
    ticks: int

    def __str__(self) -> str:
        return self.text


def read_parquet(name: str, file: BinaryIO, wanted: Wanted) -> Table:
    def rows() -> Iterator[Row]:
        try:
            groups = (zip(*map(_values, each.columns), strict=True) for each in parquet.iter_batches(GROUP_ROWS))
            for number, values in enumerate((values for group in groups for values in group), 1):
                yield Row(number, dict(zip(names, values, strict=True)))
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise unreadable(f"{name} is damaged, or holds a value that cannot be read: {error}") from None

    try:
        parquet = pq.ParquetFile(file)
    except (pa.ArrowException, OSError) as error:
        raise unreadable(f"{name} is damaged: {error}") from None
    schema = parquet.schema_arrow
    names = unique_names(schema.names)
    headings, types = (dict(zip(names, facts, strict=True)) for facts in (schema.names, schema.types))
    return Table(name, headings, names[choose_column(name, schema.names, wanted)], rows(), types)


def _values(array: Any) -> list[Any]:
    if not pa.types.is_temporal(array.type):
        return list(array.to_pylist())
    with suppress(OverflowError, ValueError):
        if pa.array(values := array.to_pylist(), array.type).equals(array):
            return list(values)
    texts = array.cast(pa.string()).to_pylist()
    return [text and _Moment(text, scalar.value) for text, scalar in zip(texts, array, strict=True)]


def type_holding(kinds: Iterable[type]) -> Any:
    """The Arrow type for values of these Python types. A mixture is written as text."""
    return _TYPES.get(frozenset(kinds), pa.string())


def write_parquet(path: Path, schema: Any, rows: Iterable[Sequence[Any]]) -> None:
    remaining = iter(rows)
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while group := list(islice(remaining, GROUP_ROWS)):
            columns = zip(zip(*group, strict=True), schema.types, strict=True)
            writer.write_table(pa.Table.from_arrays([_array(*column) for column in columns], schema=schema))


def _array(values: Sequence[Any], kind: Any) -> Any:
    try:
        return pa.array(values, kind)
    except (pa.ArrowException, UnicodeError):
        return pa.array([_storable(value, as_string=kind == pa.string()) for value in values], kind)


def _storable(value: Any, as_string: bool = False) -> Any:
    """JSON can hold half of a surrogate pair, and UTF-8 cannot."""
    if isinstance(value, str) or (as_string and value is not None):
        return as_text(value).encode(errors="backslashreplace").decode()
    if isinstance(value, _Moment):
        return value.ticks
    if isinstance(value, dict):
        return {key: _storable(part) for key, part in value.items()}
    return [_storable(part) for part in value] if isinstance(value, list) else value
