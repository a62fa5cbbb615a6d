"""10,000 mixed requests from 32 clients, while a worker is killed every 20 s. About five minutes each way.

python -m benchmarks.mixed_load [no-ray] [ray] [proxy] [--requests COUNT]

The requests are drawn at random by the shares in `MIX`. All clients take from that one list, and each sends its next
request as soon as its last is answered, so most of them are waiting for hard ones at any time. Easy requests have the
default timeout, and all others one of `TIMEOUTS`. Their numbers vary, so that few can be answered from a cache.

Idle is 1,000 easy requests of the same kinds, sent by one client without a pause, after a warm-up and before the load.
The clients share the machine with the server. The exit status is 1 if a reply is not a 200, if an easy integral is not
solved, if a verdict is wrong, or if the easy ones' 95th percentile is over three times its idle value. It needs Linux.
"""

import argparse
import asyncio
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

import psutil

from benchmarks.fairness import WAYS
from benchmarks.serving import Client, running

CLIENTS, KILL_SECONDS, IDLE_REQUESTS, MOST_SLOWDOWN = 32, 20, 1_000, 3
TIMEOUTS = (0.05, 0.1, 0.2, 0.5, 1, 3, 6, 12)
MIX = {"easy": 60, "hard": 10, "definite": 10, "verify": 5, "plot": 4, "transform": 4, "calculate": 4, "batch": 3}
EASY = (
    "{a}*x^{b}",
    "{a}*x*cos(x) + {a}*sin(x)",
    "x*exp({a}*x)",
    "{b}/(x^2 + {a})",
    "{b}*sin({a}*x)^2",
    "{b}*log({a}*x)",
    "exp(x)*(sin(x) + cos(x)) + {a}",
    "sec({a}*x)^2 + {b}*x",
)
HARD = ("Abs(log(x))*sqrt({a} + x^3 + {b}*sin(x))", "sin(x)^{b}*exp(x)*sqrt(tan(x) + {a}*x^3)/log(x + cos(x))")


class Request(NamedTuple):
    kind: str
    route: str
    body: dict
    is_right: bool | None = None  # of an answer that is sent to be verified


def draw(kind: str, random: Random) -> Request:
    a, b, timeout = random.randint(2, 99), random.randint(2, 9), {"timeout": random.choice(TIMEOUTS)}

    def one_of(forms: tuple[str, ...]) -> str:
        return random.choice(forms).format(a=random.randint(2, 99), b=b)

    match kind:
        case "easy":
            return Request(kind, "integrate", {"integrand": one_of(EASY)})
        case "hard":
            return Request(kind, "integrate", {"integrand": one_of(HARD)} | timeout)
        case "definite":
            return Request(kind, "integrate", {"integrand": f"x^({a}x)", "limits": [["x", 0, "2pi"]]} | timeout)
        case "verify":
            is_right = random.random() < 0.5
            answer = f"x*sin({a}*x)/{a} + cos({a}*x)/{a * a + (not is_right)}"
            claim = {"integrand": f"x*cos({a}*x)", "candidate": answer}
            return Request(kind, "verify", claim | timeout, is_right)
        case "plot":
            return Request(kind, "plot", {"integrand": one_of(("sin({a}*x)/x", "{b}/(x^2 - {a})"))} | timeout)
        case "transform":
            return Request(kind, "transform", {"kind": "laplace", "expression": f"t*exp(-{b}t)*sin({a}t)"} | timeout)
        case "calculate":
            return Request(kind, "calculate", {"expression": f"(({a}-{b})*{b})+{a}/7"})
    integrands = [*(one_of(EASY) for _ in range(4)), one_of(HARD)]
    return Request(kind, "integrate/batch", {"integrands": integrands} | timeout)


class Tally:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.outcomes: dict[str, Counter[str]] = defaultdict(Counter)
        self.warnings: Counter[str] = Counter()
        self.faults: list[str] = []

    async def send(self, client: Client, requests: Iterator[Request]) -> None:
        for request in requests:
            started = time.perf_counter()
            answer = await client.post(request.route, request.body)
            self.seconds[request.kind].append(time.perf_counter() - started)
            for row in answer.get("results", [answer]):
                outcome = row.get("status") or row.get("verdict") or ("drawn" if row.get("complete") else "none")
                self.outcomes[request.kind][outcome] += 1
                self.warnings.update(each["code"] for each in row.get("warnings", ()))
                is_wrong = outcome in {True: ["refuted"], False: ["proved", "numeric"], None: []}[request.is_right]
                if not row or is_wrong or outcome == "error" or (request.kind == "easy" and outcome != "solved"):
                    self.faults.append(f"{request.body}: {row or 'not a 200'}")

    def milliseconds(self, kind: str) -> tuple[float, float]:
        """The median and the 95th percentile."""
        return 1000 * statistics.median(self.seconds[kind]), 1000 * statistics.quantiles(self.seconds[kind], n=20)[-1]


def workers_of(client: Client) -> list[psutil.Process]:
    found = []
    for process in client.processes():
        with suppress(psutil.Error):
            if all("symint.serving.workers.program" in each.cmdline() for each in (process, process.parent())):
                found.append(process)
    return found


async def kill_workers(client: Client, seen: list[tuple[int, float]]) -> None:
    """Kills one that is at work, and notes how many there were and the service's memory."""

    def kill_one() -> None:
        workers = workers_of(client)
        for worker in Random(len(seen)).sample(workers, len(workers)):
            with suppress(psutil.Error):
                if worker.num_threads() > 1:
                    worker.kill()
                    return seen.append((len(workers), client.memory()))
        return None

    while True:
        await asyncio.gather(asyncio.sleep(KILL_SECONDS), asyncio.to_thread(kill_one))


async def measure(client: Client, count: int) -> bool:
    random, idle, loaded = Random(0), Tally(), Tally()
    await Tally().send(client, (draw("easy", random) for _ in range(100)))
    await idle.send(client, (draw("easy", random) for _ in range(min(count, IDLE_REQUESTS))))
    requests = iter([draw(kind, random) for kind in random.choices(list(MIX), list(MIX.values()), k=count)])
    seen: list[tuple[int, float]] = []
    client.statuses.clear()
    started, killing = time.perf_counter(), asyncio.create_task(kill_workers(client, seen))
    await asyncio.gather(*(loaded.send(client, requests) for _ in range(CLIENTS)))
    killing.cancel()
    print(f"  {count:,} requests in {time.perf_counter() - started:.0f} s; HTTP statuses: {dict(client.statuses)}")
    if seen:
        workers, memory = map(max, zip(*seen, strict=True))
        print(f"  {len(seen)} workers killed; at those times, at most {workers} workers and {memory:.2f} GiB in all")
    for kind in MIX:
        median, high = loaded.milliseconds(kind)
        print(f"  {kind}: median {median:.1f} ms, 95th percentile {high:.1f}; {dict(loaded.outcomes[kind])}")
    print(f"  warnings: {dict(loaded.warnings)}")
    (median, high), slowdown = idle.milliseconds("easy"), loaded.milliseconds("easy")[1] / idle.milliseconds("easy")[1]
    print(f"  easy when idle: median {median:.1f} ms, 95th percentile {high:.1f}; under load {slowdown:.2f} times that")
    for fault in (faults := idle.faults + loaded.faults):
        print(f"  FAULT: {fault}")
    return not faults and slowdown <= MOST_SLOWDOWN


async def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ways", nargs="*", metavar="WAY", default=["no-ray", "ray"])
    parser.add_argument("--requests", type=int, default=10_000)
    options, passed = parser.parse_args(), []
    for way in options.ways:
        print(way)
        async with running(iter(()), *WAYS[way]) as client:
            passed.append(await measure(client, options.requests))
    return all(passed)


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
