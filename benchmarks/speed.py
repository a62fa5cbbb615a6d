"""A batch of the paper's problems, on one core: against lone calls, at ten times the rows, and where its time goes.

python benchmarks/speed.py FILE
"""

import csv
import os
import signal
import sys
import time
import tracemalloc
from collections import Counter
from pathlib import Path
from statistics import mean, median
from types import FrameType

import symint
from symint.core.expression.derivative import derivative
from symint.core.syntax.printing import to_text
from symint.learning.corpus.generators import paper_function, paper_space_size, scattered

# A sample belongs to the innermost of these functions that is running.
STAGES = {
    "read_problem": "parsing",
    "normal_form": "normal form",
    "run": "ONNX Runtime",
    "propose": "search and tokens",
    "judge": "verification",
    "print": "printing",
}


def timed(integrands: list[str]) -> tuple[float, Counter[str | None]]:
    started = time.perf_counter()
    results = symint.integrate_many(integrands, "x")
    return time.perf_counter() - started, Counter(result.source for result in results)


def lone_median(integrands: list[str]) -> float:
    seconds = []
    for integrand in integrands:
        started = time.perf_counter()
        symint.integrate(integrand, "x")
        seconds.append(time.perf_counter() - started)
    return median(seconds)


def working_memory(integrands: list[str]) -> int:
    """The peak of Python's heap, less what the results hold at the end."""
    tracemalloc.start()
    results = symint.integrate_many(integrands, "x")
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(results) == len(integrands)
    return peak - held


def profile(integrands: list[str]) -> Counter[str]:
    samples = Counter[str]()

    def sample(_signal: int, frame: FrameType | None) -> None:
        while frame and frame.f_code.co_name not in STAGES:
            frame = frame.f_back
        # Signals that fall within one native call arrive as one, so each sample is weighed by the time since the last.
        now, last[0] = (moment := time.perf_counter()) - last[0], moment
        samples[STAGES[frame.f_code.co_name] if frame else "the rest"] += round(now * 1e6)

    last = [time.perf_counter()]
    signal.signal(signal.SIGALRM, sample)
    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    symint.integrate_many(integrands, "x")
    signal.setitimer(signal.ITIMER_REAL, 0)
    return samples


def scaling() -> None:
    """The small time is the mean over the large list's ten parts, so both see the same problems and the same load."""
    indices = scattered(paper_space_size(5), seed=0)
    functions = (paper_function(next(indices)) for _ in range(12_000))
    large = [to_text(derivative(function, "x")) for function in functions if "x" in function.symbols][:11_000]
    parts = [large[start::10] for start in range(10)]
    before, whole, after = (
        [timed(part)[0] for part in parts[:5]],
        timed(large)[0],
        [timed(part)[0] for part in parts[5:]],
    )
    print(f"ten times the rows: {whole / mean(before + after):.1f} times the time", end=", ", flush=True)
    print(f"{working_memory(large) / working_memory(parts[0]):.2f} times the working memory")


def main() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        integrands = [row["integrand"] for row in csv.DictReader(file)]
    timed(integrands[:20])
    (seconds, sources), lone = timed(integrands), lone_median(integrands)
    batch = seconds / len(integrands)
    print(f"symint: {1000 * batch:.2f} ms in a batch, {1000 * lone:.2f} ms alone; sources {dict(sources)}")
    scaling()
    shares = profile(integrands)
    print(", ".join(f"{stage} {count / shares.total():.0%}" for stage, count in shares.most_common()))


if __name__ == "__main__":
    main()
