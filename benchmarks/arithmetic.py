"""Checked mode against the paper's system with 100 samples a step, on the same test problems of nesting 10.

python benchmarks/arithmetic.py
"""

import sys
import time
from random import Random

import symint
from symint.calculator.problems import draw_problem

PROBLEMS = 300


def main() -> None:
    random = Random(0)
    warm_up, *problems = (draw_problem(random, 10, "test") for _ in range(1 + PROBLEMS))
    symint.calculate(warm_up.text)
    seconds, right, by_solver = {True: 0.0, False: 0.0}, {True: 0, False: 0}, 0
    for problem in problems:
        for checked in (True, False):  # in turn, so that a busy machine slows both alike
            started = time.perf_counter()
            calculation = symint.calculate(problem.text, checked=checked, samples=100)
            seconds[checked] += time.perf_counter() - started
            right[checked] += calculation.value == problem.value
            by_solver += sum(step["source"] == "solver" for step in calculation.steps if checked)
    for checked, name in ((True, "checked"), (False, "100 samples a step")):
        print(
            f"{name}: {1000 * seconds[checked] / PROBLEMS:.2f} ms an expression, {right[checked]} of {PROBLEMS} right"
        )
    print(f"checked mode is {seconds[False] / seconds[True]:.1f} times as fast")
    print(f"the solver made {by_solver / (10 * PROBLEMS):.2%} of its steps; torch imported: {'torch' in sys.modules}")


if __name__ == "__main__":
    main()
