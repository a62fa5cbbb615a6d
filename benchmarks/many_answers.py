"""How long `verify_many` takes over a class's answers to one hard definite integral, without hints.

The allowance is three times what `verify` takes over one right answer, plus 3 ms for each answer. All the answers
differ as text and as numbers, or else in their spelling. A fifth are right, or with `--all-right` all are, which is the
slowest mix. The status is 1 if a verdict is wrong or an allowance is passed. Times are CPU seconds.

python -m benchmarks.many_answers [--count COUNT] [--seed SEED] [--all-right]
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

import symint
from symint.core.expression.sharing import forget

SECONDS_EACH, TIMES_ONE = 0.003, 3
TIMEOUT = 60


class Problem(NamedTuple):
    integrand: str
    limits: tuple[str, int | str, int | str]
    value: str  # {} is where a factor goes
    assume: tuple[str, ...] = ()


PROBLEMS = [
    Problem("ln(1 + x)/(1 + x^2)", ("x", 0, 1), "{} pi ln(2)/8"),
    Problem("x^3/(exp(x) - 1)", ("x", 0, "oo"), "{} pi^4/15"),
    Problem("x sin(a x)/(x^2 + b^2)", ("x", 0, "oo"), "{} pi exp(-a b)/2", ("a > 0", "b > 0")),
    Problem("exp(-a x^2 - b/x^2)", ("x", 0, "oo"), "{} sqrt(pi/a) exp(-2 sqrt(a b))/2"),
]


def answers_to(problem: Problem, draw: random.Random, all_right: bool) -> Iterator[tuple[str, bool]]:
    """Yields answers without end, each with whether it is right."""
    exact = problem.value.format("")
    digits = symint.integrate(f"1*({exact})", ("x", 0, 1), digits=40, using=["rules"]).decimal
    while True:
        first, second, kind = draw.randint(2, 999), draw.randint(1_000, 1_999), draw.random() / (10 if all_right else 1)
        if kind < 0.1:
            yield f"({problem.value.format(first + second)} - {problem.value.format(second)})/{first}", True
        elif kind < 0.2 and digits:
            rounded = f"{float(digits):.{draw.randint(3, 13)}f}"
            yield f"{problem.value.format(first)}/{first} ≈ {rounded}" if kind < 0.18 else rounded, True
        elif kind < 0.2:
            yield rf"The answer is \boxed{{({problem.value.format(first)})/{first}}}", True
        elif kind < 0.5:
            yield (
                f"{float(digits or 1) * (1 + draw.choice((-1, 1)) * draw.uniform(0.02, 0.9)):.{draw.randint(3, 9)}f}",
                False,
            )
        elif kind < 0.8:
            yield f"{problem.value.format(first)}/{second}", False
        else:
            yield f"{exact} + {draw.choice(('sqrt({})', 'ln({})', '1/{}', 'a/{}', 'C + {}')).format(first)}", False


def measure(problem: Problem, count: int, seed: int, all_right: bool) -> bool:
    marks: dict[str, bool] = {}
    for answer, is_right in answers_to(problem, random.Random(seed), all_right):
        marks[answer] = is_right
        if len(marks) == count:
            break
    options = {"assume": problem.assume, "convention": "textbook", "timeout": TIMEOUT}
    times = []
    for answers in ([problem.value.format("")], [problem.value.format("")], list(marks)):  # The first run warms up.
        forget()
        started = time.process_time()
        verdicts = symint.verify_many(problem.integrand, answers, problem.limits, hints=False, **options)  # type: ignore[arg-type]
        times.append(time.process_time() - started)
    _, one, many = times
    wrong = [answer for answer, verdict in zip(marks, verdicts, strict=True) if verdict.accepted != marks[answer]]
    share = many / (TIMES_ONE * one + SECONDS_EACH * count)
    seconds = f"one takes {one:.3f} s, and {count:,} take {many:.2f} s"
    print(f"{problem.integrand}: {seconds}, which is {share:.0%} of the allowance; {len(wrong)} are mismarked")
    for answer in wrong[:5]:
        print(f"  {answer}")
    return share < 1 and not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--all-right", action="store_true")
    arguments = parser.parse_args()
    outcomes = [measure(problem, arguments.count, arguments.seed, arguments.all_right) for problem in PROBLEMS]
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
