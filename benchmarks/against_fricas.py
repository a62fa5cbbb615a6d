"""Time per integral: `integrate_many` against FriCAS, on one core, in one run.

python benchmarks/against_fricas.py FILE
"""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import symint
from symint.algebra.parser import parse
from symint.algebra.printing import to_text
from symint.tables.reading import read_rows


def time_symint(integrands: list[str]) -> tuple[float, int]:
    """Includes loading the models, and verifying every answer."""
    started = time.perf_counter()
    results = symint.integrate_many(integrands, "x", models="paper", using=["models"])
    return time.perf_counter() - started, sum(result.status == "solved" for result in results)


def run_fricas(statements: list[str]) -> tuple[float, str]:
    script = "\n".join([")set messages time off", ")set output algebra off", *statements, ")quit", ""])
    started = time.perf_counter()
    done = subprocess.run(["fricas", "-nosman"], input=script, capture_output=True, text=True, check=True)
    return time.perf_counter() - started, done.stdout


def time_fricas(integrands: list[str]) -> tuple[float, int]:
    """Less its start-up and a warm-up, which a second process measures. Its answers are neither printed nor checked."""
    statements = [f"integrate({to_text(parse(text)).replace('**', '^')}, x);" for text in integrands]
    warm_up = statements[:20]
    overhead, preamble = run_fricas(warm_up)
    total, output = run_fricas(warm_up + statements)
    answers = re.compile(r"Type: Union\(")
    return total - overhead, len(answers.findall(output)) - len(answers.findall(preamble))


def main() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    integrands = [row.text("integrand") for row in read_rows(Path(sys.argv[1]), ["integrand"])]
    timings = {"symint": time_symint(integrands), "FriCAS": time_fricas(integrands)}
    for name, (seconds, answered) in timings.items():
        print(
            f"{name}: {1000 * seconds / len(integrands):.2f} ms an integral, {answered} of {len(integrands)} answered"
        )
    print(f"ratio: {timings['symint'][0] / timings['FriCAS'][0]:.3f}")


if __name__ == "__main__":
    main()
