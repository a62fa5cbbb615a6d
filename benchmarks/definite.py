"""The definite integrals: rates on the development and the scoring rows without the `sympy` source, as judged by SymPy
and mpmath, and the time against `sympy.integrate` on rows that both solve.

python -m benchmarks.definite FOLDER [development | scoring] [--against-sympy]
"""

import multiprocessing
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

import sympy

import symint
from benchmarks.rows import HALVES, OWN_SOURCES, Row, read_rows
from tests import referee

FILES = ("definite.csv", "reported_definite.csv")
SECONDS = 5


def solve(row: Row) -> tuple[symint.Result, float]:
    limits, assume = (row["variable"], row["lower"], row["upper"]), list(filter(None, row["assume"].split("; ")))
    started = time.perf_counter()
    (result,) = symint.integrate_many([row["integrand"]], limits, assume=assume, using=OWN_SOURCES)
    return result, time.perf_counter() - started


def _by_sympy(row: Row) -> float | None:
    facts = {"> 0": "positive", "integer": "integer", "real": "real"}
    stated = [each.partition(" ") for each in row["assume"].split("; ")]
    declared = {
        sympy.Symbol(name): sympy.Symbol(
            name, **{facts[fact]: True for each, _, fact in stated if each == name and fact in facts}
        )
        for name, _, _ in stated
    }
    integrand, *limits = (referee.read(row[key]).subs(declared) for key in ("integrand", "variable", "lower", "upper"))
    started = time.perf_counter()
    return (
        None
        if sympy.integrate(integrand, tuple(limits)).has(sympy.Integral, sympy.nan)
        else time.perf_counter() - started
    )


def sympy_seconds(row: Row) -> float | None:
    """In a fork of this process, which has SymPy loaded and warm. None if it finds no value in time."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            return pool.apply_async(_by_sympy, [row]).get(SECONDS)
        except Exception:
            return None


def report(name: str, rows: list[Row], shows_misses: bool) -> list[tuple[Row, float]]:
    """The rows that were solved, with their times."""
    counts, solved, slowest = Counter[tuple[str, str]](), [], 0.0
    for row in rows:
        result, seconds = solve(row)
        verdict, slowest = referee.verdict(row, result), max(slowest, seconds)
        if verdict == "missed" and row["value"] != "diverges" and not row["assume"]:
            verdict = "no digits"
        if verdict == "right":
            solved.append((row, seconds))
            counts["how", "recognised" if "recognised" in str(result.steps) else str(result.verification)] += 1
        counts.update(
            [("all", verdict), *([("holpy-textbook", verdict)] if row.get("source") == "holpy-textbook" else [])]
        )
        if verdict == "wrong" or (shows_misses and (verdict != "right" or seconds > 1)):
            print(f"  {verdict} in {seconds:.1f} s: {row['integrand']} from {row['lower']} to {row['upper']}: {result}")
    for group in dict.fromkeys(group for group, _ in sorted(counts)):
        print(f"{name}, {group}: { ({kind: count for (each, kind), count in counts.items() if each == group}) }")
    print(f"{name}: median {1000 * median(seconds for _, seconds in solved):.0f} ms, slowest {slowest:.2f} s")
    return solved


def against_sympy(solved: list[tuple[Row, float]]) -> None:
    _by_sympy({"integrand": "exp(-x**2)*sin(x)", "variable": "x", "lower": "0", "upper": "oo", "assume": ""})
    ours, theirs = zip(*((own, other) for row, own in solved if (other := sympy_seconds(row))), strict=True)
    own, other = 1000 * median(ours), 1000 * median(theirs)
    print(f"  on the {len(ours)} that SymPy solves too, median: {own:.1f} ms and {other:.1f}, ratio {own / other:.2f}")


def main() -> None:
    symint.integrate("x^x", ("x", 0, 1), using=OWN_SOURCES, timeout=1)
    for half in [each for each in HALVES if each in sys.argv] or HALVES:
        solved = []
        for name in FILES:
            rows = read_rows(Path(sys.argv[1]) / name, half)
            solved += report(f"{name}, {half}", rows, shows_misses=half == "development")
        if "--against-sympy" in sys.argv:
            against_sympy(solved)


if __name__ == "__main__":
    main()
