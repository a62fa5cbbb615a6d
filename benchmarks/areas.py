"""Compares answers to random integrands with mpmath's quadrature, for the seeds from FIRST up to but not with LAST.

python -m benchmarks.areas FILE FIRST LAST

Each case is appended to FILE as a line of JSON, and seeds that it already holds are skipped, so a run can be resumed.
The exit status is 1 if any answer has a wrong derivative or an unwarned jump.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from tests.areas import CHECKED, FAILURES
from tests.random_integrands import OTHER_SOURCES, run_case

TIMEOUT = 2


def record(seed: int) -> dict[str, Any]:
    started = time.process_time()
    integrand, assume, result, report = run_case(seed, TIMEOUT, OTHER_SOURCES)
    return {
        "seed": seed,
        "integrand": integrand,
        "assume": assume,
        "answer": result.antiderivative,
        "conditions": result.conditions,
        "source": result.source,
        **report._asdict(),
        "seconds": round(time.process_time() - started, 3),
    }


def main() -> None:
    path, seeds = Path(sys.argv[1]), range(int(sys.argv[2]), int(sys.argv[3]))
    with path.open("a+", encoding="utf-8", buffering=1) as file:
        file.seek(0)
        known = {case["seed"]: case for case in map(json.loads, file)}
        for seed in seeds:
            if seed not in known:
                known[seed] = record(seed)
                print(json.dumps(known[seed]), file=file)
    cases = [known[seed] for seed in seeds]
    failures = [case for case in cases if case["outcome"] in FAILURES]
    for case in failures:
        print("{outcome}: seed {seed}: {integrand} {assume} gives {answer} {conditions}, {witness}".format(**case))
    print(dict(Counter(case["outcome"] for case in cases).most_common()))
    intervals, straddling, seconds = (
        sum(case[key] for case in cases) for key in ("intervals", "straddling", "seconds")
    )
    checked = sum(case["outcome"] in CHECKED for case in cases)
    print(f"{checked} of {len(cases)} cases checked, on {intervals} intervals, of which {straddling} hold a break")
    print(f"{seconds / len(cases):.3f} CPU seconds a case")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
