"""The share of a file's integrands that each model solves alone, greedily, and that the whole set solves.

python benchmarks/accuracy.py FILE [SET]
"""

import sys
from collections import Counter
from pathlib import Path

import symint
from symint.neural.folders import ModelSet
from symint.tables.reading import read_rows


def main() -> None:
    integrands = [row.text("integrand") for row in read_rows(Path(sys.argv[1]), ["integrand"])]
    models = sys.argv[2] if len(sys.argv) > 2 else "paper"
    runs = {name: {"model": name, "beam": 1} for name in ModelSet.open(models).models}
    for name, options in (runs | {"all, greedy": {"beam": 1}, "all": {}}).items():
        results = symint.integrate_many(integrands, "x", models=models, using=["models"], **options)
        verdicts = Counter(result.verification for result in results if result.status == "solved")
        print(f"{name:26} {verdicts.total() / len(results):8.2%}  {dict(verdicts)}")


if __name__ == "__main__":
    main()
