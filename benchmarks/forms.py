"""The form of the antiderivatives: how many have grade A, are not real, or jump. The `sympy` source is left out.

python -m benchmarks.forms FOLDER [development | scoring] [--file NAME] [--rows COUNT] [--output FILE] [--compare FILE]

The rows are a seeded sample of those that have an answer. `--output` gets one line of JSON for each. Rows that it
already holds are not run again, so a run can be resumed. `--compare` sets the figures beside an earlier output.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median

import symint
from benchmarks.records import Record, Records
from benchmarks.rows import HALVES, OWN_SOURCES, Row, read_rows
from tests import grades

WARNINGS = ("not_real", "discontinuous")
FAR_TOO_LONG = 10


def measure(row: Row) -> Record:
    started = time.perf_counter()
    (result,) = symint.integrate_many([row["integrand"]], row["variable"], using=OWN_SOURCES)
    record = row | {"seconds": round(time.perf_counter() - started, 5), "answer": result.antiderivative}
    if result.antiderivative is None:
        return record | {"faults": ["unsolved"], "warnings": [], "ratio": 0}
    ratio, faults = grades.compared(result.antiderivative, row["antiderivative"])
    return record | {
        "faults": faults,
        "warnings": [each["code"] for each in result.warnings if each["code"] in WARNINGS],
        "ratio": round(ratio, 2),
        "conditions": result.conditions,
        "source": result.source,
        "verification": result.verification,
    }


def summarise(name: str, records: list[Record]) -> None:
    counts = Counter(fact for each in records for fact in (*(each["faults"] or ["grade A"]), *each["warnings"]))
    counts[f"over {FAR_TOO_LONG} times"] = sum(each["ratio"] > FAR_TOO_LONG for each in records)
    shares = (f"{fact} {count} ({count / len(records):.1%})" for fact, count in sorted(counts.items()))
    print(f"{name}, {len(records)} rows:", ", ".join(shares))


def compare(records: list[Record], earlier: Records) -> None:
    pairs = [(earlier[each["key"]], each) for each in records if each["key"] in earlier]
    summarise("the earlier run", [old for old, _ in pairs])
    summarise("this run", [new for _, new in pairs])
    both = [pair for pair in pairs if all(each["answer"] for each in pair)]
    old, new = (1000 * median(each["seconds"] for each in side) for side in zip(*both, strict=True))
    print(f"on the {len(both)} solved in both, the median was {old:.1f} ms and is {new:.1f}: ratio {new / old:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("half", nargs="?", choices=HALVES)
    parser.add_argument("--file", default="rubi.csv.gz")
    parser.add_argument("--rows", type=int, default=1_500)
    parser.add_argument("--ids", nargs="+", help="run these rows, in place of a sample")
    parser.add_argument("--output", type=Path)
    parser.add_argument("--compare", type=Path)
    options = parser.parse_args()
    rows = read_rows(options.folder / options.file, options.half)
    rows = [row for row in rows if row["antiderivative"] and row.get("tier") != "none"]
    sample = Random(1).sample(rows, min(options.rows, len(rows)))
    chosen = [row for row in rows if row["id"] in options.ids] if options.ids else sample
    symint.integrate("x^x", using=OWN_SOURCES, timeout=1)  # This loads the models.
    records = Records(options.output)
    for row in chosen:
        if row["id"] not in records:
            records.add(row["id"], measure(row))
    measured = [records[row["id"]] for row in chosen]
    for tier in sorted({each["tier"] for each in measured if "tier" in each}):
        summarise(tier, [each for each in measured if each["tier"] == tier])
    summarise("all", measured)
    if options.compare:
        compare(measured, Records(options.compare))


if __name__ == "__main__":
    main()
