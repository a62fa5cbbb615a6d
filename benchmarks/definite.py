"""The definite integrals: rates on the development and the scoring rows without the `sympy` source, as judged by SymPy
and mpmath, and the time against `sympy.integrate` on rows that both solve.

python -m benchmarks.definite FOLDER [development | scoring] [--files NAME ...] [--output FILE] [--against-sympy]

`--output` gets one line of JSON for each row. Rows that it already holds are not run again, so a run can be resumed.
`--compare FILE` sets the figures beside those of an earlier output.
"""

import argparse
import multiprocessing
import time
from collections import Counter
from pathlib import Path
from statistics import median

import sympy

import symint
from benchmarks.conditions import extra_conditions
from benchmarks.records import Record, Records
from benchmarks.rows import HALVES, OWN_SOURCES, Row, read_rows
from tests import grades, referee

FILES = ("definite.csv", "reported_definite.csv", "applied.csv", "dlmf.csv", "wrong_results.csv")
ALL_FOR_DEVELOPMENT = "wrong_results.csv"
SECONDS = 5
SYMPYS_FACTS = {">0": "positive", ">1": "positive", ">=0": "nonnegative", "<0": "negative", "integer": "integer"}


def rows_of(file: Path, half: str) -> list[Row]:
    if file.name == ALL_FOR_DEVELOPMENT:
        return read_rows(file) if half == "development" else []
    return read_rows(file, half)


def warm_up() -> None:
    """Loads the models, so that the first row's time does not include that."""
    symint.integrate("x^x", ("x", 0, 1), using=OWN_SOURCES, timeout=1)


def solve(row: Row) -> symint.Result:
    limits, assume = referee.limits_of(row), referee.assumptions_of(row)
    (result,) = symint.integrate_many([row["integrand"]], *limits, assume=assume, using=OWN_SOURCES)
    return result


def measure(row: Row) -> Record:
    """Solves a row, and returns the result with its times and the referee's verdict."""
    started, cpu_started = time.perf_counter(), time.process_time()
    result = solve(row)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    try:
        verdict = referee.verdict(row, result)
    except Exception as error:  # SymPy fails in many ways, and one row must not end a long run.
        verdict = f"unjudged ({type(error).__name__})"
    if verdict == "missed" and "at" not in row and row["value"] != "diverges" and not row["assume"]:
        verdict = "no digits"
    return {
        "verdict": verdict,
        "status": result.status,
        "verification": "recognised" if "recognised" in str(result.steps) else result.verification,
        "value": result.value,
        "decimal": result.decimal,
        "conditions": result.conditions,
        "complete": getattr(result, "complete", None),
        "seconds": round(seconds, 5),
        "cpu_seconds": round(cpu_seconds, 5),
    }


def _declared(name: str, assumed: list[str]) -> sympy.Symbol:
    """Returns a real symbol, with those of the assumptions that SymPy can be told."""
    stated = {each.replace(" ", "").removeprefix(name) for each in assumed if each.startswith(name)}
    return sympy.Symbol(name, real=True, **{fact: True for text, fact in SYMPYS_FACTS.items() if text in stated})


def _by_sympy(row: Row) -> float | None:
    integrand, limits = referee.read(row["integrand"]), sympy.Tuple(*map(_read_limits, referee.limits_of(row)))
    symbols = integrand.free_symbols | limits.free_symbols
    declared = {each: _declared(each.name, referee.assumptions_of(row)) for each in symbols}
    integrand, limits = integrand.xreplace(declared), limits.xreplace(declared)
    started = time.perf_counter()
    value = sympy.integrate(integrand, *limits)
    return None if value.has(sympy.Integral, sympy.nan) else time.perf_counter() - started


def _read_limits(limits: tuple[str, str, str]) -> sympy.Tuple:
    return sympy.Tuple(*map(referee.read, limits))


def sympy_seconds(row: Row) -> float | None:
    """In a fork of this process, which has SymPy loaded and warm. None if it finds no value in time."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            return pool.apply_async(_by_sympy, [row]).get(SECONDS)
        except Exception:
            return None


def key_of(file: str, row: Row) -> str:
    return f"{file}:{row['id']}"


def run(file: str, rows: list[Row], records: Records, shows_misses: bool) -> list[tuple[Row, Record]]:
    """Measures the rows that have no record yet, and prints those that deserve a look."""
    measured = []
    for row in rows:
        if (key := key_of(file, row)) not in records:
            records.add(key, {"file": file, "id": row["id"]} | measure(row))
        measured.append((row, record := records[key]))
        if record["verdict"] == "wrong" or (shows_misses and (record["verdict"] != "right" or record["seconds"] > 1)):
            answer = str(record["value"] or record["decimal"] or record["status"])[:200]
            problem = f"{row['id']}, {row['integrand']} over {referee.limits_of(row)}"
            print(f"  {record['verdict']} in {record['seconds']:.1f} s: {problem}: {answer} {record['conditions']}")
    return measured


def faults_of(row: Row, record: Record) -> list[str] | None:
    """Returns what keeps a right value from grade A, or None if the row or the result has no closed form."""
    if not record["value"] or row.get("value", "diverges") == "diverges" or referee.read(row["value"]).has(sympy.Float):
        return None
    return list(grades.compared(record["value"], row["value"])[1])


def summarise_grades(name: str, measured: list[tuple[Row, Record]], shows_misses: bool) -> None:
    faults = {row["id"]: faults_of(row, record) for row, record in measured if record["verdict"] == "right"}
    if graded := {key: each for key, each in faults.items() if each is not None}:
        poor = [f"{key} ({', '.join(each)})" for key, each in graded.items() if each]
        print(f"{name}, grade A: {len(graded) - len(poor)} of {len(graded)}", *(poor if shows_misses else []))


def summarise(name: str, measured: list[tuple[Row, Record]]) -> None:
    right = [record for _, record in measured if record["verdict"] == "right"]
    groups = {
        "all": Counter(record["verdict"] for _, record in measured),
        "holpy-textbook": Counter(
            record["verdict"] for row, record in measured if row.get("source") == "holpy-textbook"
        ),
        "how": Counter(record["verification"] for record in right),
    }
    for group, counts in groups.items():
        if counts:
            print(f"{name}, {group}: {dict(counts.most_common())}")
    if right:
        wall, cpu = (1000 * median(record[key] for record in right) for key in ("seconds", "cpu_seconds"))
        slowest = max(record["seconds"] for _, record in measured)
        print(f"{name}: median {wall:.0f} ms ({cpu:.0f} ms of CPU), slowest {slowest:.2f} s", flush=True)


def summarise_conditions(name: str, measured: list[tuple[Row, Record]], shows_misses: bool) -> None:
    """Prints how many right rows need no inequality beyond their own, and how many print no condition at all."""
    right = [(row, record["conditions"]) for row, record in measured if record["verdict"] == "right"]
    extra = {row["id"]: found for row, conditions in right if (found := extra_conditions(row, conditions))}
    for each, found in extra.items() if shows_misses else ():
        print(f"  beyond its own assumptions: {each} needs {found}")
    if right:
        within, silent = len(right) - len(extra), sum(not conditions for _, conditions in right)
        print(f"{name}: of {len(right)} right, {within} need no further inequality, and {silent} print no condition")


def compare(file: str, measured: list[tuple[Row, Record]], earlier: Records, shows_misses: bool) -> None:
    """Prints how many rows were gained and lost since an earlier run, and the times of those that both got right."""
    pairs = [(earlier[key], record) for row, record in measured if (key := key_of(file, row)) in earlier]
    lost = [new["id"] for old, new in pairs if old["verdict"] == "right" != new["verdict"]]
    gained = sum(new["verdict"] == "right" != old["verdict"] for old, new in pairs)
    print(f"  against the earlier run: {gained} gained, {len(lost)} lost", *(lost if shows_misses else []))
    if both := [pair for pair in pairs if pair[0]["verdict"] == pair[1]["verdict"] == "right"]:
        old, new = (1000 * median(record["cpu_seconds"] for record in side) for side in zip(*both, strict=True))
        print(
            f"  on the {len(both)} right in both, median CPU: {old:.1f} ms then, {new:.1f} now, ratio {new / old:.2f}"
        )


def against_sympy(solved: list[tuple[Row, float]]) -> None:
    _by_sympy({"integrand": "exp(-x**2)*sin(x)", "variable": "x", "lower": "0", "upper": "oo", "assume": ""})
    ours, theirs = zip(*((own, other) for row, own in solved if (other := sympy_seconds(row))), strict=True)
    own, other = 1000 * median(ours), 1000 * median(theirs)
    print(f"  on the {len(ours)} that SymPy solves too, median: {own:.1f} ms and {other:.1f}, ratio {own / other:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("half", nargs="?", choices=HALVES)
    parser.add_argument("--files", nargs="+", choices=FILES, default=FILES)
    parser.add_argument("--output", type=Path)
    parser.add_argument("--compare", type=Path)
    parser.add_argument("--against-sympy", action="store_true")
    options = parser.parse_args()
    print(f"symint is imported from {Path(symint.__file__).resolve().parent}")
    warm_up()
    records, earlier = Records(options.output), Records(options.compare)
    for half in [options.half] if options.half else HALVES:
        solved, shows_misses = [], half == "development"
        for file in options.files:
            measured = run(file, rows_of(options.folder / file, half), records, shows_misses)
            summarise(f"{file}, {half}", measured)
            summarise_conditions(f"{file}, {half}", measured, shows_misses)
            summarise_grades(f"{file}, {half}", measured, shows_misses)
            if options.compare and measured:
                compare(file, measured, earlier, shows_misses)
            solved += [(row, each["seconds"]) for row, each in measured if each["verdict"] == "right"]
        if options.against_sympy:
            against_sympy(solved)


if __name__ == "__main__":
    main()
