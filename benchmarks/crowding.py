"""How often a moderately hard integral is solved in the default timeout, behind hopeless ones and beside busy programs.

python -m benchmarks.crowding [no-ray] [ray] [proxy] [--requests COUNT]

Each of these integrals takes 0.2 to 0.5 s of the processor. They are sent one at a time, and none is sent twice. A busy
program is a loop at normal priority, in the server's own session. About two minutes each way.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import count

from benchmarks.fairness import HARD, WAYS, hang_up, keep_asking
from benchmarks.serving import Client, running

MODERATE = ("1/({a} + x^8)", "x^3*asin({a}*x)^4", "sqrt(tan({a}*x))*sin({a}*x)^4", "1/(x^4 + {a})^4")
CORES = os.cpu_count() or 1
CASES = ((10, 0), (2, CORES // 2), (2, CORES), (10, CORES))  # clients with hopeless integrals, and busy programs


async def measure(client: Client, hopeless: int, programs: int, requests: int) -> None:
    with ExitStack() as stack:
        for _ in range(programs):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"])).kill)
        await asyncio.sleep(1)
        crowd = [asyncio.create_task(keep_asking(client, "integrate", {"integrand": HARD})) for _ in range(hopeless)]
        await asyncio.sleep(1)
        solved, seconds = 0, []
        for _ in range(requests):
            started = time.perf_counter()
            solved += (await client.post("integrate", next(client.problems))).get("status") == "solved"
            seconds.append(time.perf_counter() - started)
        await hang_up(crowd)
    median = statistics.median(seconds)
    print(f"  {hopeless} hopeless, {programs} busy programs: {solved} of {requests} solved, median {median:.1f} s")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ways", nargs="*", metavar="WAY", default=["no-ray"])
    parser.add_argument("--requests", type=int, default=12)
    options = parser.parse_args()
    for way in options.ways:
        print(way)
        problems = ({"integrand": form.format(a=a)} for a in count(3) for form in MODERATE)
        async with running(problems, *WAYS[way]) as client:
            for hopeless, programs in CASES:
                await measure(client, hopeless, programs, options.requests)


if __name__ == "__main__":
    asyncio.run(main())
