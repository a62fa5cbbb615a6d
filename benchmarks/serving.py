"""`symint serve` against an empty Serve endpoint and against `integrate_many`, in one run. About eight minutes.

python benchmarks/serving.py path/to/kubota_test.csv

The yardstick is an empty endpoint on Serve as it comes, with the machine to itself. The same endpoint is also timed
under the settings that symint gives its own Ray. No integrand is sent twice: each pass through the file renames the
variable. Only solved answers are counted.
"""

import asyncio
import csv
import re
import socket
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from itertools import count, islice
from pathlib import Path
from typing import Any

import aiohttp
import psutil

import symint
from symint.distributed.cluster import connect
from symint.serving.cluster import TUNING

CLIENTS, SECONDS, LONE_REQUESTS, BATCH, SOAK = 64, 60, 400, 1_000, 20_000
HARD = {
    "in SymPy": {"integrand": "sin(x)^7*exp(x)*sqrt(tan(x) + x^3)/log(x + cos(x))", "timeout": 5},
    "in the verifier": {"integrand": "+".join(f"Abs(sin({k}*x) - a)" for k in range(1, 400)), "candidate": "x"},
}


def serve_nothing(port: int, kind: str) -> None:
    with connect(None, None if kind == "--empty" else TUNING), suppress(KeyboardInterrupt):
        from ray import serve

        from symint.serving.cluster.application import QUIET

        @serve.deployment(max_ongoing_requests=1_000, logging_config=QUIET)
        class Empty:
            async def __call__(self, request: Any) -> dict[str, str]:
                if kind == "--reading":
                    await request.body()
                return {"status": "solved"}

        serve.start(http_options={"host": "127.0.0.1", "port": port}, logging_config=QUIET)
        serve.run(Empty.bind(), blocking=True)


def serve_behind_the_proxy(port: int) -> None:
    """As on a cluster."""
    with connect(None, TUNING):
        from symint.serving.cluster.launch import serve_on_ray
        from symint.serving.listening import Address
        from symint.serving.settings import Access, Limits

        serve_on_ray(Address("127.0.0.1", port), [], Limits(), Access(None, False), lambda: None, behind_proxy=True)


def distinct_problems(file: Path) -> Iterator[dict[str, str]]:
    rows = list(dict.fromkeys(row["integrand"] for row in csv.DictReader(file.read_text().splitlines())))
    for variable in (f"x{number}" for number in count(1)):
        yield from ({"integrand": re.sub(r"\bx\b", variable, row), "variable": variable} for row in rows if "x" in row)


class Client:
    def __init__(self, session: aiohttp.ClientSession, process: psutil.Popen, problems: Iterator[dict[str, str]]):
        self.session, self.process, self.problems = session, process, problems
        self.statuses: Counter[int] = Counter()

    async def post(self, route: str, body: dict) -> dict:
        async with self.session.post(f"/v1/{route}", json=body) as response:
            self.statuses[response.status] += 1
            return await response.json(content_type=None) if response.ok else {}

    async def solve(self, strategy: str) -> bool:
        return (await self.post("integrate", next(self.problems) | {"strategy": strategy})).get("status") == "solved"

    async def latency(self, strategy: str = "first") -> float:
        """The median, in milliseconds."""
        times = []
        for _ in range(LONE_REQUESTS):
            started = time.perf_counter()
            if await self.solve(strategy):
                times.append(time.perf_counter() - started)
        return 1000 * statistics.median(times)

    async def rate(self, strategy: str = "first", seconds: float = SECONDS) -> float:
        async def keep_asking() -> int:
            solved = 0
            while time.perf_counter() < started + seconds:
                solved += await self.solve(strategy)
            return solved

        started = time.perf_counter()
        return sum(await asyncio.gather(*(keep_asking() for _ in range(CLIENTS)))) / (time.perf_counter() - started)

    async def batch_rates(self, strategy: str, size: int) -> tuple[float, float]:
        """Over HTTP and in this process, on the same integrands, in turn."""
        seconds, solved = [0.0, 0.0], [0, 0]
        for _ in range(5):
            variable = next(self.problems)["variable"]
            texts = [each["integrand"].replace(each["variable"], variable) for each in islice(self.problems, size)]
            options = {"variable": variable, "strategy": strategy}
            started = time.perf_counter()
            results = (await self.post("integrate/batch", {"integrands": texts} | options))["results"]
            between = time.perf_counter()
            local = symint.integrate_many(texts, **options)
            seconds = [seconds[0] + between - started, seconds[1] + time.perf_counter() - between]
            solved[0] += sum(result["status"] == "solved" for result in results)
            solved[1] += sum(result.status == "solved" for result in local)
        return solved[0] / seconds[0], solved[1] / seconds[1]

    async def latency_beside(self, hard: dict) -> tuple[float, float]:
        """With how long a hard request takes, in seconds."""

        async def once() -> None:
            await self.post("verify" if "candidate" in hard else "integrate", hard)

        async def forever() -> None:
            while True:
                await once()

        started = time.perf_counter()
        await once()
        seconds, busy = time.perf_counter() - started, asyncio.create_task(forever())
        latency = await self.latency()
        busy.cancel()
        await asyncio.sleep(seconds)
        return latency, seconds

    def processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def memory(self) -> float:
        """GiB of all its processes, with shared pages shared out."""
        total = 0
        for process in self.processes():
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
        return total / 2**30

    def largest_replicas(self) -> dict[str, int]:
        """MiB of each kind of deployment, with its child processes."""
        largest: dict[str, int] = {}
        for process in self.processes():
            with suppress(psutil.Error):
                if name := re.match(r"ray::ServeReplica:symint:([a-z]+)", "".join(process.cmdline()[:1])):
                    size = sum(each.memory_full_info().pss for each in (process, *process.children(recursive=True)))
                    largest[name[1]] = max(largest.get(name[1], 0), size // 2**20)
        return largest


@asynccontextmanager
async def running(problems: Iterator[dict[str, str]], *command: str) -> AsyncIterator[Client]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    started, process = (
        time.perf_counter(),
        psutil.Popen([sys.executable, *command, str(port)], stderr=subprocess.DEVNULL),
    )
    try:
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
            while process.poll() is None:
                with suppress(aiohttp.ClientError):
                    async with session.get("/healthz") as response:
                        if response.ok:
                            break
                await asyncio.sleep(0.1)
            print(f"  ready in {time.perf_counter() - started:.1f} s")
            yield Client(session, process, problems)
    finally:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
        process.wait()


async def behind_the_proxy(file: Path) -> None:
    problems, rates = distinct_problems(file), []
    for kind in ("--empty", "--reading", "--proxy"):
        async with running(problems, __file__, kind) as client:
            await client.rate(seconds=SECONDS if kind == "--proxy" else 5)  # in which Serve may add replicas
            rates.append(await client.rate(seconds=SECONDS / 2))
    print(f"behind Serve's proxy, an empty endpoint answers {rates[0]:.0f} a second")
    for name, rate in zip(("one that only reads the body", "symint"), rates[1:], strict=True):
        print(f"  {name}: {rate:.0f}, which is {rate / rates[0]:.0%}")


async def main(file: Path) -> None:
    problems = distinct_problems(file)
    symint.integrate_many([next(problems)["integrand"]], "x1", strategy="all")
    print("an empty endpoint")
    async with running(problems, __file__, "--empty") as client:
        await client.latency()  # warms up
        empty_latency, empty_rate = await client.latency(), await client.rate()
        print(f"  a lone request: {empty_latency:.2f} ms; {CLIENTS} clients: {empty_rate:.0f} a second")
    for name, *command in (
        ("the same, with symint's settings", __file__, "--tuned"),
        ("symint behind Serve's proxy", __file__, "--proxy"),
        ("symint serve --no-ray", "-m", "symint", "serve", "--no-ray", "--port"),
    ):
        print(name)
        async with running(problems, *command) as client:
            await client.latency()
            print(f"  a lone request: {await client.latency():.2f} ms; {await client.rate(seconds=10):.0f} a second")
    print("symint serve")
    async with running(problems, "-m", "symint", "serve", "--port") as client:
        await client.latency()
        print(f"  memory at rest: {client.memory():.2f} GiB")
        for strategy, size in (("first", BATCH), ("all", BATCH // 5)):
            alone = await client.latency(strategy)
            print(f"  {strategy}: a lone request: {alone:.2f} ms, {alone / empty_latency:.2f} times the empty one's")
            if strategy == "first":
                for where, hard in HARD.items():
                    beside, seconds = await client.latency_beside(hard)
                    print(f"  first: beside {seconds:.1f} s {where}: {beside:.2f} ms, {beside / alone:.2f} times")
            remote, local = await client.batch_rates(strategy, size)
            print(f"  {strategy}: batches: {remote:.0f} a second, {remote / local:.0%} of integrate_many's {local:.0f}")
            rate = await client.rate(strategy)
            print(f"  {strategy}: {CLIENTS} clients: {rate:.0f} a second, {rate / empty_rate:.0%} of the empty one's")
            if strategy == "first":
                before, sent = client.memory(), client.statuses.total()
                while client.statuses.total() < sent + SOAK:
                    await client.rate(seconds=5)
                more = client.statuses.total() - sent
                print(f"  memory: {before:.3f} GiB, and {client.memory():.3f} after {more:,} more requests")
        print(f"  memory at the end: {client.memory():.2f} GiB; HTTP statuses: {dict(client.statuses)}")
        print(f"  the largest replicas, in MiB: {client.largest_replicas()}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--empty" | "--tuned" | "--reading" as kind, port]:
            serve_nothing(int(port), kind)
        case ["--proxy", port]:
            serve_behind_the_proxy(int(port))
        case [file]:
            asyncio.run(main(Path(file)))
        case _:
            sys.exit(__doc__)
