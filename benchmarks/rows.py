"""The outside problem files, as the benchmarks read them."""

import csv
import gzip
from pathlib import Path

HALVES = {"development": 0, "scoring": 1}
OWN_SOURCES = ["models", "fit", "rules", "policy"]
Row = dict[str, str]


def read_rows(file: Path, half: str | None = None) -> list[Row]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines))
    return rows[HALVES[half] :: 2] if half else rows
