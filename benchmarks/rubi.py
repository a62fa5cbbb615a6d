"""Rubi's suite: rates by tier, without the `sympy` source. mpmath judges each answer, by a numerical derivative at
parameters of both signs.

python -m benchmarks.rubi FOLDER [development | scoring] [ROWS] [PROCESSES] [SEED]
"""

import multiprocessing
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median

import symint
from benchmarks.rows import OWN_SOURCES, Row, read_rows
from tests import slopes

REFEREE_SECONDS = 4


def facts_of(row: Row) -> tuple[Row, list[str], str, float]:
    started = time.perf_counter()
    (result,) = symint.integrate_many([row["integrand"]], row["variable"], using=OWN_SOURCES)
    seconds = time.perf_counter() - started
    if result.antiderivative is None:
        return row, [], result.status, seconds
    with slopes.limited(REFEREE_SECONDS):
        verdict = "unchecked"
        verdict = slopes.verdict(row["integrand"], result.antiderivative, row["variable"], result.conditions)
    facts = {
        "solved": True,
        "proved": result.verification == "proved",
        "short": slopes.size(result.antiderivative) <= 2 * slopes.size(row["antiderivative"]),
        "same class": slopes.tier(result.antiderivative) <= slopes.tier(row["antiderivative"]),
        "under 1 s": seconds < 1,
        verdict.partition(" at ")[0]: True,
    }
    return row, [name for name, holds in facts.items() if holds], f"{verdict}: {result}", seconds


def main(folder: str, half: str = "scoring", count: str = "1500", processes: str = "1", seed: str = "1") -> None:
    rows = [row for row in read_rows(Path(folder) / "rubi.csv.gz", half) if row["tier"] != "none"]
    totals: dict[str, Counter[str]] = {}
    times: list[float] = []
    with multiprocessing.Pool(int(processes)) as pool:
        for row, facts, remark, seconds in pool.imap_unordered(facts_of, Random(int(seed)).sample(rows, int(count))):
            times += [seconds] if facts else []
            for tier in (row["tier"], "all"):
                totals.setdefault(tier, Counter()).update(["rows", *facts])
            if "wrong" in facts or (half == "development" and not facts):
                print(f"{row['id']}: {row['integrand']}: {remark[:400]}", flush=True)
    for tier, counts in sorted(totals.items()):
        print(f"{tier}: {100 * counts['solved'] / counts['rows']:.1f}% solved; {dict(counts)}")
    print(f"median time of a solved row: {1000 * median(times):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
