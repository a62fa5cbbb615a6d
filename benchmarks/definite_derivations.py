"""Derivations of the textbook rows of definite.csv, with SymPy's and mpmath's check of each line.

python -m benchmarks.definite_derivations FOLDER [development | scoring]
"""

import sys
from pathlib import Path

from benchmarks.rows import read_rows
from tests.definite_derivations import Figures, figures_of


def main(folder: str, half: str = "scoring") -> None:
    rows = [row for row in read_rows(Path(folder) / "definite.csv", half) if row["source"] == "holpy-textbook"]
    figures = [figures_of(row) for row in rows]
    for name in Figures._fields:
        failed = [row["id"] for row, each in zip(rows, figures, strict=True) if not getattr(each, name)]
        print(f"{name.replace('_', ' ')}: {len(rows) - len(failed)} of {len(rows)}", *failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
