"""The records of a long run, kept in a file with one line of JSON each, so that the run can be resumed."""

import json
from pathlib import Path
from typing import Any

Record = dict[str, Any]


class Records(dict[str, Record]):
    """Holds records by key. It starts with those that the file has, and with no file it keeps them in memory only."""

    def __init__(self, file: Path | None) -> None:
        lines = file.read_text(encoding="utf-8").splitlines() if file and file.exists() else []
        super().__init__((record["key"], record) for record in map(json.loads, lines))
        self._file = file

    def add(self, key: str, record: Record) -> None:
        self[key] = {"key": key} | record
        if self._file:
            with self._file.open("a", encoding="utf-8") as lines:
                lines.write(json.dumps(self[key]) + "\n")
