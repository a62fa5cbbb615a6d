"""Whether results depend on the machine's load: definite rows on an idle core, then on one with three busy processes.

python -m benchmarks.load FOLDER [--rows COUNT] [--core NUMBER]

A result may differ only if it says that it is not complete. The exit status is 1 if any other differs. It needs Linux.
"""

import argparse
import multiprocessing
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.definite import FILES, rows_of, solve, warm_up
from benchmarks.rows import Row

BUSY_PROCESSES = 3
COMPARED = ("status", "value", "decimal", "conditions", "verification")


def spin(parent: int) -> None:
    """Keeps the core busy, but no longer than the benchmark lives."""
    while os.getppid() == parent:
        sum(range(100_000))


@contextmanager
def busy_processes(count: int) -> Iterator[None]:
    """The processes inherit this one's core."""
    processes = [multiprocessing.get_context("fork").Process(target=spin, args=[os.getpid()]) for _ in range(count)]
    for process in processes:
        process.start()
    try:
        yield
    finally:
        for process in processes:
            process.terminate()
            process.join()


def outcomes_of(rows: list[Row], busy_count: int) -> list[dict[str, Any]]:
    """Solves the rows. A version of symint that has no `complete` is taken to be complete unless it timed out."""
    warm_up()
    with busy_processes(busy_count):
        results = list(map(solve, rows))
    return [
        {name: getattr(each, name) for name in COMPARED}
        | {"complete": getattr(each, "complete", each.status != "timeout")}
        for each in results
    ]


def in_new_process(rows: list[Row], busy_count: int) -> list[dict[str, Any]]:
    """Gives each pass a process of its own, so that the second does not find the first one's work in a cache."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(outcomes_of, rows, busy_count).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=200)
    parser.add_argument("--core", type=int, default=max(os.sched_getaffinity(0)))
    options = parser.parse_args()
    os.sched_setaffinity(0, {options.core})
    development = [row for file in FILES for row in rows_of(options.folder / file, "development")]
    rows = Random(0).sample(development, options.rows)
    idle, loaded = in_new_process(rows, 0), in_new_process(rows, BUSY_PROCESSES)
    differing = [
        (row, first, second)
        for row, first, second in zip(rows, idle, loaded, strict=True)
        if first["complete"] and second["complete"] and first != second
    ]
    for row, first, second in differing:
        print(f"{row['id']}, {row['integrand']}\n  idle:   {first}\n  loaded: {second}")
    incomplete = [sum(not each["complete"] for each in outcomes) for outcomes in (idle, loaded)]
    print(f"{len(rows)} rows: {incomplete[0]} incomplete when idle, and {incomplete[1]} under load")
    print(f"{len(differing)} differ although both results are complete")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
