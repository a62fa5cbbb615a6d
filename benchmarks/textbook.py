"""The textbook and reported problems: rates on the development and the scoring rows, an mpmath check of every answer
and step, and on the calculus rows the size against the book, and changed problems.

python -m benchmarks.textbook FOLDER
"""

import re
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import mean, median

import symint
from benchmarks.rows import HALVES, OWN_SOURCES, Row, read_rows
from symint.core.syntax.parser import parse
from tests import slopes
from tests.derivations import is_right, settings_for, step_holds

FILES = ("textbook_calculus.csv", "textbook_hard.csv", "reported.csv")
REFEREE_SECONDS = 20


def solve(row: Row, using: list[str] | None = None) -> symint.Result:
    return symint.integrate_many([row["integrand"]], row["variable"], using=using)[0]


def referee(result: symint.Result) -> Counter[str]:
    """mpmath has no values for some answers in higher functions, or takes too long over them."""
    with slopes.limited(REFEREE_SECONDS), suppress(TypeError, ValueError):
        return checked_by_mpmath(result)
    return Counter({"unchecked answers": 1})


def checked_by_mpmath(result: symint.Result) -> Counter[str]:
    settings = settings_for(result.integrand, result.variable, result.conditions)
    wrong = [each for each in settings if not is_right(result.integrand, result.antiderivative, result.variable, each)]
    faulty = [step for step in result.steps if not step_holds(step, settings[0])]
    if faulty or wrong:
        print(f"  disputed: {result.input}: {faulty or (result.antiderivative, wrong[0])}")
    return Counter({"answers": 1, "wrong answers": bool(wrong), "steps": len(result.steps), "wrong steps": len(faulty)})


def changed(rows: list[Row]) -> dict[str, list[Row]]:
    def replaced(row: Row, text: str) -> str:
        return re.sub(rf"\b{row['variable']}\b", text, row["integrand"])

    others = Random(0).sample(rows, len(rows))
    return {
        "scaled": [row | {"integrand": f"-7*({row['integrand']})/3"} for row in rows],
        "3*x + 1": [row | {"integrand": replaced(row, f"(3*{row['variable']} + 1)")} for row in rows],
        "renamed": [{"integrand": replaced(row, "theta"), "variable": "theta"} for row in rows],
        "added": [
            {"integrand": f"{replaced(row, 'theta')} + ({replaced(other, 'theta')})", "variable": "theta"}
            for row, other in zip(rows, others, strict=True)
        ],
    }


def on_calculus(rows: list[Row]) -> None:
    results = list(map(solve, rows))
    sizes = [
        parse(result.antiderivative).size / parse(row["antiderivative"]).size
        for row, result in zip(rows, results, strict=True)
        if result.antiderivative
    ]
    print(f"  size against the book: median {median(sizes):.2f}, under twice {mean(size < 2 for size in sizes):.1%}")


def main() -> None:
    checked, solved_rows = Counter[str](), []
    for name in FILES:
        every = read_rows(Path(sys.argv[1]) / name)
        for half, start in HALVES.items():
            rows = [row for row in every[start::2] if row["antiderivative"]]
            own = [solve(row, OWN_SOURCES) for row in rows]
            whole = [result if result.antiderivative else solve(row) for row, result in zip(rows, own, strict=True)]
            counts = [sum(result.status == "solved" for result in results) for results in (own, whole)]
            warnings = Counter(
                warning["code"] for result in whole if result.antiderivative for warning in result.warnings
            )
            print(f"{name}, {half}: of {len(rows)}, {counts[0]} without SymPy and {counts[1]} with; {dict(warnings)}")
            checked += sum((referee(result) for result in whole if result.antiderivative), Counter[str]())
            solved_rows += [row for row, result in zip(rows, own, strict=True) if result.antiderivative]
        if name == FILES[0]:
            on_calculus([row for row in every if row["antiderivative"]])
    print(f"mpmath: {dict(checked)}")
    for change, rows in changed(solved_rows).items():
        print(f"{change}: {mean(solve(row).status == 'solved' for row in rows):.1%} of {len(rows)} stay solved")


if __name__ == "__main__":
    main()
