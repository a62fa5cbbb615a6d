"""Random limits on the textbook integrands of the development rows, against mpmath.

python -m benchmarks.random_limits FOLDER [COUNT] [SEED]
"""

import csv
import sys
from pathlib import Path

from tests import random_limits


def main(folder: str, count: str = "10000", seed: str = "1") -> None:
    with (Path(folder) / "textbook_calculus.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[::2]
    for (verdict, status), times in sorted(random_limits.run(rows, int(count), int(seed)).items()):
        print(f"{verdict}, {status}: {times}")


if __name__ == "__main__":
    main(*sys.argv[1:])
