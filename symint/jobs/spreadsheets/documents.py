"""Reads JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from symint.errors import InputError
from symint.jobs.spreadsheets.columns import choose_column, from_grid
from symint.jobs.spreadsheets.table import OPENING_ROWS, Row, Table, Wanted, tidy_name, unreadable


class _Broken(str):
    """A line that is not JSON."""


def read_json_lines(name: str, lines: Iterable[str], wanted: Wanted) -> Table:
    return _from_records(name, ((number, _load(line)) for number, line in enumerate(lines, 1) if line.strip()), wanted)


def read_json(name: str, text: str, wanted: Wanted) -> Table:
    """A list of records, texts or rows; an object that holds one; or an object of columns, as pandas writes."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        lines = text.split("\n")
        if not text.strip() or isinstance(_load(next(filter(str.strip, lines))), dict):
            return read_json_lines(name, lines, wanted)
        raise unreadable(f"{name} is not valid JSON: {error}") from None
    if isinstance(document, dict):
        document = _unwrap(name, document)
    if not isinstance(document, list):
        raise unreadable(f"{name} holds no list of integrands")
    return _from_records(name, enumerate(document, 1), wanted)


def _unwrap(name: str, document: dict[str, Any]) -> list[Any]:
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if len(document) > 1 and len(lists) == len(document) and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
    if len(lists) > 1:
        raise unreadable(f"{name} holds several lists ({', '.join(lists)}): keep the one with the integrands")
    if lists:
        return next(iter(lists.values()))
    if document and all(isinstance(column, dict) for column in document.values()):
        labels = dict.fromkeys(label for column in document.values() for label in column)
        return [{key: column.get(label) for key, column in document.items()} for label in labels]
    return [document]


def _load(line: str) -> Any:
    try:
        return json.loads(line.strip("\ufeff, \r\n"))
    except (ValueError, RecursionError):
        return _Broken(line.strip())


def _from_records(name: str, records: Iterator[tuple[int, Any]], wanted: Wanted) -> Table:
    if not (opening := list(islice(records, OPENING_ROWS))):
        raise InputError("empty", f"{name} is empty")
    records = chain(opening, records)
    if all(isinstance(record, list) for _, record in opening):
        return from_grid(name, ((line, each if isinstance(each, list) else [each]) for line, each in records), wanted)
    keys = [key for _, record in opening if isinstance(record, dict) for key in record] or ["integrand"]
    distinct = list({tidy_name(key): key for key in reversed(keys)}.values())[::-1]
    integrand = distinct[choose_column(name, distinct, wanted)]
    rows = (
        Row(line, record)
        if isinstance(record, dict)
        else Row(line, {integrand: str(record)}, "the line is not JSON")
        if isinstance(record, _Broken)
        else Row(line, {integrand: record})
        for line, record in records
    )
    return Table(name, {key: key for key in keys}, integrand, rows)
