"""`symint batch`: a small file against one integral, two workers against one process, and ten times the rows.

python benchmarks/batch.py [ROWS]
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from symint.core.expression import rename
from symint.core.expression.derivative import derivative
from symint.core.syntax.printing import to_text
from symint.learning.corpus.generators import paper_function, paper_space_size, scattered

SYMINT = [sys.executable, "-m", "symint"]
TWO_WORKERS = "--ray", "--min-workers", "2", "--max-workers", "2"
NAMES = "abcdfghkmnpqrstuvw"


def integrands(count: int) -> list[str]:
    """Distinct, but the paper has only 13,036 functions, so each recurs with another name for its parameter."""
    functions = [paper_function(index) for index in scattered(paper_space_size(5), seed=0)]
    slopes = [derivative(function, "x") for function in functions if function.symbols == {"x", "n"}]
    names = (f"{letter}{index or ''}" for index in range(count) for letter in NAMES)
    texts: list[str] = []
    while len(texts) < count:
        name = next(names)
        texts += [to_text(rename(slope, {"n": name})) for slope in slopes]
    return texts[:count]


def run(*arguments: str | Path) -> tuple[float, float, str]:
    """Seconds, the peak memory in MB of the command and all of Ray's processes, and what it printed."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([*SYMINT, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    while True:
        with suppress(psutil.TimeoutExpired):
            assert process.wait(2) == 0
            return time.perf_counter() - started, peak / 2**20, process.stdout.read()
        with suppress(psutil.Error):
            peak = max(peak, sum(member.memory_full_info().pss for member in [process, *process.children(True)]))


def batch(folder: Path, texts: list[str], *options: str) -> tuple[float, float]:
    (folder / "in.txt").write_text("\n".join(texts))
    seconds, memory, printed = run(
        "batch", folder / "in.txt", "-o", folder / "out.csv", "--overwrite", "--json", *options
    )
    assert json.loads(printed)["statuses"]["solved"] >= 0.9 * len(texts)
    return seconds, memory


def main() -> None:
    texts = integrands(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        one = median(run("integrate", texts[0])[0] for _ in range(7))
        thirty = median(batch(folder, texts[:30])[0] for _ in range(7))
        print(f"one integral {one:.2f} s, 30 rows {thirty:.2f} s: ratio {thirty / one:.2f}")
        times = {}
        for name, options in (("one process", ("--no-ray",)), ("two workers", TWO_WORKERS)):
            small, large = (batch(folder, part, *options) for part in (texts[: len(texts) // 10], texts))
            times[name] = large[0]
            print(f"{name}: {small[0]:.0f} s and {large[0]:.0f} s, ratio {large[0] / small[0]:.1f}", end="; ")
            print(f"{small[1]:.0f} MB and {large[1]:.0f} MB, ratio {large[1] / small[1]:.2f}", flush=True)
        print(f"two workers' rate over one process's: {times['one process'] / times['two workers']:.2f}")


if __name__ == "__main__":
    main()
