"""Blake's algebraic integrands and the Bee's, without the `sympy` source, with an mpmath check of each answer. Then a
search of all the data for a proof of `elementary` false where an elementary answer is known.

python -m benchmarks.algebraic FOLDER [development | scoring]
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import symint
from benchmarks.rows import HALVES, OWN_SOURCES, Row, read_rows
from benchmarks.rubi import REFEREE_SECONDS
from symint.core.expression.sharing import sharing
from symint.engine import rules as search
from symint.engine.options import Options
from symint.engine.task import Task
from tests import slopes

FILES = ("textbook_calculus.csv", "textbook_hard.csv", "reported.csv", "algebraic_and_bee.csv", "rubi.csv.gz")
OPTIONS = Options(timeout=5, using=("rules",), models=None, model=None, beam=None, strategy="first", assume=())


def facts_of(row: Row) -> Iterator[str]:
    yield "rows"
    (result,) = symint.integrate_many([row["integrand"]], row["variable"], using=OWN_SOURCES)
    if result.antiderivative:
        verdict = "unchecked"
        with slopes.limited(REFEREE_SECONDS):
            verdict = slopes.verdict(row["integrand"], result.antiderivative, row["variable"], result.conditions)
        yield from ("solved", f"elementary {result.elementary}", str(result.verification), verdict)


@sharing()
def is_disproved(row: Row) -> bool:
    task = Task(row["integrand"], row["variable"], OPTIONS)
    if task.is_open:
        with task.working():
            search.decide(task)
    return task.disproof is not None


def has_elementary_answer(row: Row) -> bool:
    if "tier" in row:
        return row["tier"] == "elementary"
    return row.get("source") == "blake" or (bool(row["antiderivative"]) and slopes.tier(row["antiderivative"]) == 0)


def main(folder: str, half: str = "scoring") -> None:
    totals: dict[str, Counter[str]] = {}
    for row in read_rows(Path(folder) / "algebraic_and_bee.csv")[HALVES[half] :: 2]:
        totals.setdefault(row["source"], Counter()).update(facts_of(row))
    for source, counts in totals.items():
        print(f"{source}: {100 * counts['solved'] / counts['rows']:.1f}% solved; {dict(counts)}", flush=True)
    for name in FILES:
        rows = list(filter(has_elementary_answer, read_rows(Path(folder) / name)))
        print(f"{name}: of {len(rows)}, wrongly disproved: {[row['id'] for row in filter(is_disproved, rows)]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
