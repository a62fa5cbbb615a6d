"""A search for wrong definite integrals: each seed gives an integral with parameters, and mpmath judges the result.

python -m benchmarks.wrong_values [FOLDER] [--seeds START STOP] [--timeout SECONDS] [--output FILE] [--pinned]

With the folder of outside test data, some seeds mutate its development rows. `--output` gets one line of JSON for each
seed. Seeds that it already holds are not run again, so a run can be resumed. `--pinned` puts numbers in place of the
parameters, which brings out the decimals. The exit status is 1 if any result is wrong.
"""

import argparse
import sys
import traceback
from collections import Counter
from pathlib import Path

import symint
from benchmarks.records import Record, Records
from tests.wrong_values.generator import FAMILIES, pinned, problem_for, time_share
from tests.wrong_values.problem import Problem
from tests.wrong_values.search import described, examine

VERDICTS = ("right", "wrong", "unchecked", "no claim", "crash")


def examine_safely(problem: Problem, timeout: float) -> Record:
    """Records a crash, of symint or of the judge, so that it does not end a long run."""
    try:
        return examine(problem, timeout * time_share(problem))
    except Exception:
        blank = dict.fromkeys(["settings", "symint_seconds", "judge_seconds"], 0) | dict.fromkeys(["value", "decimal"])
        crash = {"status": "a crash", "verdict": "crash", "conditions": [], "note": traceback.format_exc(limit=-3)}
        return {"family": problem.family, "problem": str(problem)} | blank | crash


def summarise(records: list[Record]) -> None:
    print(f"{'family':24}", *(f"{each:>9}" for each in (*VERDICTS, "settings", "symint ms", "judge ms")))
    for family in [*dict.fromkeys(FAMILIES), "all"]:
        if members := [each for each in records if family in (each["family"], "all")]:
            counts = Counter(each["verdict"] for each in members)
            settings = sum(each["settings"] for each in members)
            times = [sum(each[key] for each in members) / len(members) for key in ("symint_seconds", "judge_seconds")]
            figures = [*(counts[each] for each in VERDICTS), settings, *(round(1000 * each) for each in times)]
            print(f"{family:24}", *(f"{each:9}" for each in figures))
    print(f"{len({each['problem'] for each in records})} different integrals. The times are means of CPU time.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--seeds", type=int, nargs=2, default=[0, 10_000], metavar=("START", "STOP"))
    parser.add_argument("--timeout", type=float, default=1.0, help="symint's seconds, before each problem's factor")
    parser.add_argument("--families", nargs="+", choices=sorted(set(FAMILIES)), default=FAMILIES, metavar="FAMILY")
    parser.add_argument("--output", type=Path)
    parser.add_argument("--pinned", action="store_true")
    options = parser.parse_args()
    print(f"symint is imported from {Path(symint.__file__).resolve().parent}")
    records, chosen = Records(options.output), []
    for seed in range(*options.seeds):
        problem = problem_for(seed, options.folder)
        if problem.family not in options.families:
            continue
        if (key := f"{seed}, pinned" if options.pinned else str(seed)) not in records:
            records.add(key, examine_safely(pinned(problem, seed) if options.pinned else problem, options.timeout))
        chosen.append(record := records[key])
        if record["verdict"] not in ("right", "no claim"):
            print(f"{record['verdict']}, seed {key} ({record['family']}): {described(record)}", flush=True)
    summarise(chosen)
    sys.exit(any(each["verdict"] == "wrong" for each in chosen))


if __name__ == "__main__":
    main()
