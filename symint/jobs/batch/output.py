"""Joins the user's cells with their results, and writes the whole in the format that the output's name asks for."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import Any

from symint.engine.options import Options
from symint.errors import InputError
from symint.jobs.batch import keys
from symint.jobs.batch.destination import overlaps
from symint.jobs.spreadsheets.locations import Location
from symint.jobs.spreadsheets.problems import Problems
from symint.jobs.spreadsheets.writing import could_be_formula, write_delimited, write_json
from symint.presenting.result import FIELDS

FORMAT_VERSION = 1
PREFIX = "symint_"
SHARD_ROWS = 100_000
XLSX_ROWS, XLSX_COLUMNS = 1_048_575, 16_384  # below the header

_FOLDER = ""
_ENDINGS = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".json", ".parquet", _FOLDER)
_SHARD = re.compile(r"part-[0-9]+\.parquet")
# Brackets keep a leading minus from starting a formula, and any program still reads the cell as it is.
_BRACKETS = {"integrand": "({})", "antiderivative": "({})", "value": "({})", "decimal": "({})", "latex": "{{{}}}"}


class Output:
    def __init__(self, where: str, fields: Sequence[str] = FIELDS) -> None:
        self.location, self._fields = Location.of(where), fields
        allowed = (*_ENDINGS, *keys.WRITERS) if fields is FIELDS else _ENDINGS
        if "/" not in self.location.path:
            raise InputError("bad_option", f"--output {self.location} is a whole bucket: name a file or folder in it")
        is_folder = where.endswith(("/", os.sep)) or self.location.is_folder()
        self._ending = _FOLDER if is_folder else PurePosixPath(self.location.name.lower()).suffix
        if self._ending not in allowed or where in ("", "-"):
            endings = ", ".join(filter(None, allowed))
            raise InputError("bad_option", f"--output must end in {endings}, or in / for a folder of Parquet shards")
        if self._ending in (".parquet", _FOLDER) and not find_spec("pyarrow"):
            raise InputError("missing_extra", "Parquet needs pyarrow: in symint's folder, run pip install '.[batch]'")
        if self._ending == _FOLDER and self.location.is_file():
            raise InputError("output_exists", f"{self.location} is a file: name a folder")
        if blocked := next(filter(Path.is_file, self.location.local.parents if self.location.local else ()), None):
            raise InputError("output_exists", f"{blocked} is a file, so {self.location} cannot be inside it")

    def check_apart_from(self, source: Location) -> None:
        if overlaps(source, self.location):
            raise InputError("bad_option", f"the output {self.location} would replace or join the input: name another")
        if others := [name for name in self.location.names() if not _SHARD.fullmatch(name) and name != ".DS_Store"]:
            raise InputError(
                "output_exists", f"{self.location} holds other files, such as {others[0]}: name a new folder"
            )

    def check_fits(self, problems: Problems) -> None:
        if self._ending == ".xlsx" and (
            problems.count > XLSX_ROWS or len(problems.columns) + len(self._fields) >= XLSX_COLUMNS
        ):
            size = f"{problems.count:,} rows and {len(problems.columns):,} columns"
            message = f"xlsx holds {XLSX_ROWS:,} rows and {XLSX_COLUMNS:,} columns, and the input has {size}"
            raise InputError("too_many_rows", f"{message}: write CSV or Parquet")

    @contextmanager
    def drafted(
        self, problems: Problems, results: Iterable[Mapping[str, Any]], scratch: Location, options: Options
    ) -> Iterator[Path]:
        """The whole output, in `scratch`, which the next run clears if this one is killed."""
        scratch.remove()
        if scratch.local:
            scratch.local.mkdir(parents=True)
        with tempfile.TemporaryDirectory(dir=scratch.local) as temporary:
            draft = Path(temporary) / "output"
            if self._ending in keys.WRITERS:
                row_options = (options.with_functions(entry.functions) for entry in problems)
                keys.write_key(draft, self._ending, zip(results, row_options, strict=True))
            else:
                self._write(draft, problems, results, options.teaches)
            yield draft

    def _write(self, path: Path, problems: Problems, results: Iterable[Mapping[str, Any]], has_working: bool) -> None:
        own = [*self._fields, *(["file"] if problems.is_folder else []), *(["row"] if self._ending == _FOLDER else [])]
        added = [PREFIX + name for name in own]
        names = [_apart(name, added, problems) for name in problems.columns] + added
        headings = [
            name if name != key else column.heading
            for name, (key, column) in zip(names, problems.columns.items(), strict=False)
        ] + added

        def rows(adjust: Callable[[str, Any], Any] = lambda _, value: value) -> Iterator[list[Any]]:
            for number, (entry, result) in enumerate(zip(problems, results, strict=True), 1):
                result = {**result, "file": entry.file, "row": number}
                yield [*map(entry.cells.get, problems.columns), *(adjust(name, result.get(name)) for name in own)]

        if self._ending in (".csv", ".tsv"):
            write_delimited(path, headings, rows(_for_csv), "," if self._ending == ".csv" else "\t")
        elif self._ending == ".xlsx":
            from symint.jobs.spreadsheets.workbooks import write_workbook

            write_workbook(path, headings, rows(lambda _, value: None if value == [] else value))
        elif self._ending in (".parquet", _FOLDER):
            self._write_parquet(path, _schema(names, problems, own, has_working), rows())
        else:
            write_json(path, names, rows(), as_list=self._ending == ".json")

    def _write_parquet(self, path: Path, schema: Any, rows: Iterator[list[Any]]) -> None:
        from symint.jobs.spreadsheets.parquet import write_parquet

        if self._ending != _FOLDER:
            return write_parquet(path, schema, rows)
        path.mkdir()
        for index, first in enumerate(rows):
            write_parquet(path / f"part-{index:05}.parquet", schema, chain([first], islice(rows, SHARD_ROWS - 1)))
        return None


def _apart(name: str, added: Sequence[str], problems: Problems) -> str:
    """An earlier output, read as input, has columns of the same names as ours."""
    own = name
    while name in added or (name != own and name in problems.columns):
        name = f"input_{name}"
    return name


def _for_csv(field: str, value: Any) -> Any:
    return _BRACKETS[field].format(value) if field in _BRACKETS and value and could_be_formula(value) else value


def _schema(names: Sequence[str], problems: Problems, own: Sequence[str], has_working: bool) -> Any:
    import pyarrow as pa

    from symint.jobs.spreadsheets.parquet import type_holding

    def record(*texts: str, **others: Any) -> Any:
        return pa.struct(dict.fromkeys(texts, pa.string()) | others)

    line = record("text", "latex")
    triangle = record(**dict.fromkeys(("angle", "opposite", "adjacent", "hypotenuse"), line))
    lesson = {"depth": pa.int64(), "working": pa.list_(line), "up_to_a_constant": pa.bool_(), "triangle": triangle}
    taught = lesson if has_working else {}
    ours = {
        "conditions": pa.list_(pa.string()),
        "warnings": pa.list_(record("code", "message")),
        "steps": pa.list_(record("rule", "before", "after", "source", "latex", **taught)),
        "error": record("code", "message", column=pa.int64()),
        "seconds": pa.float64(),
        "candidates": pa.list_(record("model", "expression", "verdict")),
        **dict.fromkeys(("row", "mark", "total"), pa.int64()),
        **dict.fromkeys(("elementary", "complete"), pa.bool_()),
        "limits": pa.list_(pa.list_(pa.string())),
    }
    theirs = [
        (next(iter(column.declared)) if len(column.declared) == 1 else None) or type_holding(column.kinds)
        for column in problems.columns.values()
    ]
    types = [*theirs, *(ours.get(name, pa.string()) for name in own)]
    return pa.schema(list(zip(names, types, strict=True)), {"format": "symint-batch", "version": str(FORMAT_VERSION)})
