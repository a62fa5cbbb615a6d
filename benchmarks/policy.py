"""What the learned parts add to the rules' fixed order. The systems take turns on each row, in one process, without
the `sympy` source. The run goes on from its log, which has a line for each row.

python -m benchmarks.policy FOLDER LOG [development | scoring] [SAMPLE] [PROCESSES] [MODELS]

Each row with an answer is put to the fixed order, and if that fails to the others. A seeded SAMPLE is put to all.
"""

import json
import multiprocessing
import sys
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

from benchmarks.rows import OWN_SOURCES, read_rows
from symint.core.expression.sharing import sharing
from symint.engine.engine import solve_tasks
from symint.engine.options import DEFAULT_TIMEOUT, Options
from symint.engine.proposers import ensemble_for
from symint.engine.task import Task
from symint.solving.policy.guide import Guide
from tests import slopes

FIXED, BLIND, GUIDED = "fixed order", "fixed order, then unranked proposals", "policy alone"
BOTH, WHOLE = "fixed order, then policy", "policy, models and fit"
USING = {
    FIXED: ("rules",),
    BLIND: ("rules", "policy"),
    GUIDED: ("policy",),
    BOTH: ("rules", "policy"),
    WHOLE: tuple(OWN_SOURCES),
}
SHORT_LIMIT, REFEREE_SECONDS = 1.0, 4
Row = dict[str, Any]


def rows_of(folder: Path, half: str) -> list[Row]:
    rows = []
    for name in ("rubi.csv.gz", "textbook_hard.csv", "algebraic_and_bee.csv"):
        own = read_rows(folder / name, half)
        rows += [row for row in own if row.get("tier") != "none" and (row["antiderivative"] or "source" in row)]
    Random(1).shuffle(rows)
    return rows


@sharing()
def attempt(row: Row, system: str, seconds: float, models: str | None) -> Row:
    options = Options(seconds, USING[system], models, None, None, "first", ())
    ensemble = ensemble_for(options)
    policy = Guide(None, Random(0)) if system == BLIND else ensemble.policy if ensemble else None
    task = Task(row["integrand"], row["variable"], options, policy)
    task.searches = {}
    solve_tasks([task], options, ensemble)
    result, goals = task.result(None), [goal for search in task.searches for goal in search.goals.values()]
    return {
        "answer": result.antiderivative,
        "conditions": result.conditions,
        "source": result.source,
        "seconds": result.seconds,
        "goals": sum(bool(goal.seconds) for goal in goals),
        "rules": sum(len(goal.seconds) for goal in goals),
    }


def compare(models: str | None, sample: int, job: tuple[int, Row]) -> Row:
    number, row = job
    found: Row = {"id": row["id"], "is_sampled": number < sample}
    for system in [FIXED, GUIDED][:: -1 if number % 2 else 1] if number < sample else [FIXED]:
        found[system] = attempt(row, system, DEFAULT_TIMEOUT, models)
        if number < sample:  # a shorter limit changes nothing for a row that needs little of it
            is_quick = found[system]["answer"] and found[system]["seconds"] < SHORT_LIMIT / 5
            found[system]["in_a_second"] = bool(is_quick or attempt(row, system, SHORT_LIMIT, models)["answer"])
    if number < sample:
        is_quick = found[FIXED]["answer"] and found[FIXED]["seconds"] < SHORT_LIMIT / 5
        found["all_in_a_second"] = bool(is_quick or attempt(row, WHOLE, SHORT_LIMIT, models)["answer"])
    if not found[FIXED]["answer"]:
        for system in (BLIND, GUIDED, BOTH, WHOLE):
            found[system] = found.get(system) or attempt(row, system, DEFAULT_TIMEOUT, models)
        if whole := found[WHOLE]["answer"]:
            with slopes.limited(REFEREE_SECONDS):
                found["referee"] = slopes.verdict(row["integrand"], whole, row["variable"], found[WHOLE]["conditions"])
    elif found[FIXED]["seconds"] > DEFAULT_TIMEOUT / 2:  # it may need the time that is kept for the policy
        found[WHOLE] = attempt(row, WHOLE, DEFAULT_TIMEOUT, models)
    return found


def report(rows: list[Row]) -> None:
    sample = [row for row in rows if row["is_sampled"]]
    both = [row for row in sample if row[FIXED]["answer"] and row[GUIDED]["answer"]]
    searched = [row for row in both if row[FIXED]["goals"] > 1]
    print(f"{len(sample)} rows were put to both orders, which both solve {len(searched)} with a search")
    for name, among, measure in (
        ("goals expanded", searched, lambda each: each["goals"]),
        ("rules tried", searched, lambda each: each["rules"]),
        ("seconds", sample, lambda each: each["seconds"]),
        ("unsolved at 1 s", sample, lambda each: not each["in_a_second"]),
        ("unsolved at 5 s", sample, lambda each: not each["answer"]),
        ("an answer's nodes", both, lambda each: slopes.size(each["answer"])),
    ):
        fixed, guided = ([measure(row[system]) for row in among] for system in (FIXED, GUIDED))
        print(f"{name}: mean {mean(fixed):.4g} and {mean(guided):.4g}, ratio {sum(guided) / max(sum(fixed), 1e-9):.2f}")
    print(f"unsolved at 1 s, with {WHOLE}: mean {mean(not row['all_in_a_second'] for row in sample):.4g}")
    tiers = [slopes.tier(row[GUIDED]["answer"]) - slopes.tier(row[FIXED]["answer"]) for row in both]
    print(f"class of function: higher in {sum(each > 0 for each in tiers)}, lower in {sum(each < 0 for each in tiers)}")
    slow = [row for row in rows if row[FIXED]["answer"] and WHOLE in row]
    print(f"of {len(slow)} that it solves slowly, {WHOLE} lose {sum(not row[WHOLE]['answer'] for row in slow)}")
    missed = [row for row in rows if not row[FIXED]["answer"]]
    print(f"the fixed order misses {len(missed)} of {len(rows)}; of those, these solve:")
    for system in (BLIND, GUIDED, BOTH, WHOLE):
        print(f"  {system}: {sum(bool(row[system]['answer']) for row in missed)}")
    for row in (row for row in missed if row[WHOLE]["answer"]):
        print(f"  {row['id']}: {row[WHOLE]['source']}, {row.get('referee', 'unchecked')}")


def main(
    folder: str, log: str, half: str = "scoring", sample: str = "1000", processes: str = "1", models: str = ""
) -> None:
    with Path(log).open("a+", encoding="utf-8") as file, multiprocessing.Pool(int(processes)) as pool:
        file.seek(0)
        done = list(map(json.loads, file))
        jobs = list(enumerate(rows_of(Path(folder), half)))[len(done) :]
        for found in pool.imap(partial(compare, models or None, int(sample)), jobs):
            print(json.dumps(found), file=file, flush=True)
            done.append(found)
    report(done)


if __name__ == "__main__":
    main(*sys.argv[1:])
