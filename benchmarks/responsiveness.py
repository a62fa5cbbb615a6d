"""Cold start against SymPy's, how late a timeout returns, and how soon oversized input is refused.

python benchmarks/responsiveness.py
"""

import os
import statistics
import subprocess
import sys
import time
from contextlib import suppress

RUNS = 9
COLD = {
    "symint": [sys.executable, "-m", "symint", "integrate", "exp(x)*(x*log(x)*sec(x)^2 + tan(x) + x*log(x)*tan(x))/x"],
    "SymPy": [sys.executable, "-c", "from sympy import *; x = Symbol('x'); integrate(x*sin(x), x)"],
}
HANGS_SYMPY = "sin(x)^7*exp(x)*sqrt(tan(x) + x^3)/log(x + cos(x))"
OVERSIZED = ["x+" * 10**6, "sin(" * 2000 + "x" + ")" * 2000, "9" * 5000, "9**9**9**9", "10^999*" * 1400 + "x"]


def run_cold(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    started = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def wall_time(integrand: str) -> float:
    import symint

    started = time.perf_counter()
    with suppress(symint.InputError):
        assert symint.integrate(integrand, timeout=1).status == "timeout"
    return time.perf_counter() - started


def main() -> None:
    runs = [{name: run_cold(command) for name, command in COLD.items()} for _ in range(RUNS)]
    medians = {name: statistics.median(run[name][0] for run in runs) for name in COLD}
    for name, seconds in medians.items():
        print(f"cold {name}: {seconds:.2f} s, {max(run[name][1] for run in runs):.0f} MB")
    print(f"cold ratio: {medians['symint'] / medians['SymPy']:.2f}")
    first, *later = (wall_time(HANGS_SYMPY) for _ in range(RUNS))
    print(f"timeout=1: {max(later):.2f} s at worst; {first:.2f} s on the call that loads SymPy")
    print(f"slowest refusal: {max(map(wall_time, OVERSIZED)):.3f} s")


if __name__ == "__main__":
    main()
