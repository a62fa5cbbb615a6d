"""How soon `symint serve` is ready on Ray, against an empty Serve application, and its memory. About two minutes.

python -m benchmarks.starting [ROUNDS]

The two start in turn, each on a private Ray of its own, and are timed from the start of the command. The empty one
imports nothing of symint's, and is ready when it answers. symint is ready when it has answered a request of every
kind. Memory is the proportional set size of the command and all its descendants, just after that.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from benchmarks.serving import Client, running
from symint.distributed.cluster import _ALWAYS, _make_private

MOST_RATIO, MOST_GIB = 1.5, 2.0
EMPTY = """
import os, signal, sys, ray
from ray import serve

@serve.deployment
def empty():
    return "ok"

ray.init("local", include_dashboard=False, _temp_dir=os.environ["HOME"])
signal.signal(signal.SIGTERM, signal.default_int_handler)
serve.start(http_options={"host": "127.0.0.1", "port": int(sys.argv[1])})
serve.run(empty.bind(), blocking=True)
"""
EVERY_KIND = (
    ("integrate", {"integrand": "x*cos(x) + sin(x)", "strategy": "all"}, "antiderivative"),
    ("integrate", {"integrand": "x^2", "using": "sympy"}, "antiderivative"),
    ("integrate", {"integrand": "x^2", "limits": [["x", 0, 1]]}, "value"),
    ("integrate/batch", {"integrands": ["x", "1/x"]}, "results"),
    ("verify", {"integrand": "2x", "candidate": "x^2"}, "accepted"),
    ("transform", {"kind": "laplace", "expression": "t"}, "value"),
    ("read", {"expression": "x"}, "latex"),
    ("plot", {"integrand": "x"}, "points"),
    ("calculate", {"expression": "1+2"}, "value"),
)


async def ask_of_every_kind(client: Client) -> None:
    for route, body, field in EVERY_KIND:
        answer = await client.post(route, body)
        assert answer.get(field) and not answer.get("warnings"), (route, answer)


async def start_empty() -> tuple[float, float]:
    """Returns the start time and memory of an empty Serve application, on a Ray as private as symint's."""
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, {**_ALWAYS, **_make_private(Path(home))}):
        started = time.perf_counter()
        async with running(iter(()), "-c", EMPTY) as client:
            return time.perf_counter() - started, client.memory()


async def start_symint() -> tuple[float, float]:
    started = time.perf_counter()
    async with running(iter(()), "-m", "symint", "serve", "--port") as client:
        await ask_of_every_kind(client)
        return time.perf_counter() - started, client.memory()


async def main(rounds: int) -> bool:
    runs = [(await start_empty(), await start_symint()) for _ in range(rounds)]
    medians, largest = [], []
    for name, own in zip(("an empty application", "symint serve"), zip(*runs, strict=True), strict=True):
        seconds, memory = zip(*own, strict=True)
        medians.append(statistics.median(seconds))
        largest.append(max(memory))
        print(f"{name}: {', '.join(f'{each:.1f}' for each in seconds)} s; at most {largest[-1]:.2f} GiB")
    print(f"ratio of the medians: {medians[1] / medians[0]:.2f}")
    return medians[1] <= MOST_RATIO * medians[0] and largest[1] < MOST_GIB


if __name__ == "__main__":
    sys.exit(not asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 3)))
