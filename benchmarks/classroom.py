"""Slips are made in right answers to the calculus rows, and marked.

python -m benchmarks.classroom FOLDER [development | scoring]
"""

import sys
import time
from collections import Counter
from pathlib import Path
from random import Random

import symint
from benchmarks.algebraic import OPTIONS
from benchmarks.rows import Row, read_rows
from symint.jobs.marking import mark
from tests.slips import HINTS, right_answers, slips


def grade(rows: list[Row], is_verbose: bool) -> None:
    made, named, marked, seconds = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    for number, row in enumerate(rows):
        integrand, variable = row["integrand"], row["variable"]
        answer = row["antiderivative"]
        if (verification := symint.verify(integrand, answer, variable)).warnings or not verification:
            answer = symint.integrate(integrand, variable).antiderivative  # the book's logarithms have no bars
        marked.update(mark(integrand, each, variable, OPTIONS).verdict for each in right_answers(answer, variable))
        for kind, slip in slips(integrand, answer, variable, Random(number)):
            started = time.perf_counter()
            hint = mark(integrand, slip, variable, OPTIONS).hint or ""
            seconds["marking"] += time.perf_counter() - started
            made[kind] += 1
            named[kind] += HINTS[kind] in hint
            if is_verbose and HINTS[kind] not in hint:
                print(f"  {kind}: {integrand}: {slip}: {hint}")
    print({kind: f"{named[kind]} of {count}" for kind, count in made.items()})
    print(f"right answers: {dict(marked)}; {made.total() / seconds['marking']:.0f} slips a second")


def main(folder: str, half: str = "scoring") -> None:
    rows = [row for row in read_rows(Path(folder) / "textbook_calculus.csv", half) if row["antiderivative"]]
    grade(rows, half == "development")


if __name__ == "__main__":
    main(*sys.argv[1:])
