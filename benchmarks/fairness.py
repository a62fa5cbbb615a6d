"""How the service holds under hard and abandoned requests, and its memory, each way that it runs. About six minutes.

python -m benchmarks.fairness [no-ray] [ray] [proxy]
"""

import asyncio
import statistics
import sys
import time
from contextlib import suppress
from itertools import cycle

import psutil

from benchmarks import serving
from benchmarks.serving import Client, running

WAYS = {
    "no-ray": ("-m", "symint", "serve", "--no-ray", "--port"),
    "ray": ("-m", "symint", "serve", "--port"),
    "proxy": (serving.__file__, "--proxy"),
}
EASY = ["x^2", "x*cos(x) + sin(x)", "x*exp(x)", "1/(x^2 + 4)", "sin(x)^2", "log(x)"]
HARD = "Abs(log(x))*sqrt(1+x^3+2*sin(x))"
HARD_CLIENTS, ABANDONED, SECONDS = 10, 24, 20
PAUSE = 0.02  # between easy requests, so that they come at all times and not mostly when the service is quick


async def easy_latencies(client: Client, seconds: float) -> tuple[float, float]:
    """The median and the 95th percentile, in milliseconds."""
    times, ends = [], time.perf_counter() + seconds
    while (started := time.perf_counter()) < ends:
        result = await client.post("integrate", next(client.problems))
        assert result.get("status") == "solved", (result, client.statuses)
        times.append(1000 * (time.perf_counter() - started))
        await asyncio.sleep(PAUSE)
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


async def keep_asking(client: Client, route: str, body: dict) -> None:
    while True:
        await client.post(route, body)


async def cores_in_use(client: Client, seconds: float = 1.0) -> float:
    def used() -> dict[int, float]:
        found = {}
        for process in client.processes():
            with suppress(psutil.Error):
                found[process.pid] = sum(process.cpu_times()[:2])
        return found

    before = used()
    await asyncio.sleep(seconds)
    return sum(after - before.get(pid, 0) for pid, after in used().items()) / seconds


async def hang_up(clients: list[asyncio.Task]) -> None:
    for each in clients:
        each.cancel()
    await asyncio.wait(clients)


async def measure(client: Client) -> None:
    def start(count: int, route: str, **body: object) -> list[asyncio.Task]:
        return [asyncio.create_task(keep_asking(client, route, body)) for _ in range(count)]

    await client.post("integrate", {"integrand": HARD})  # loads both model sets and SymPy
    await easy_latencies(client, 2)
    print(f"  at rest: {client.memory():.2f} GiB, {await cores_in_use(client, 3):.2f} cores")
    for name, count, route, body in (
        (f"{ABANDONED} hard requests", ABANDONED, "integrate", {"integrand": HARD}),
        (f"{ABANDONED} in SymPy", ABANDONED, "integrate", {"integrand": HARD, "using": "sympy"}),
        ("a batch", 1, "integrate/batch", {"integrands": [HARD] * 1000, "beam": 32}),
    ):
        leaving = start(count, route, **body)
        await asyncio.sleep(3)
        memory = client.memory()
        await hang_up(leaving)
        await asyncio.sleep(1)
        print(f"  {name}: {memory:.2f} GiB; from 1 s after the hang-up, {await cores_in_use(client):.2f} cores")

    idle = await easy_latencies(client, SECONDS / 2)
    hard = start(HARD_CLIENTS, "integrate", integrand=HARD)
    busy = await easy_latencies(client, SECONDS)
    print(f"  beside {HARD_CLIENTS} hard clients: {client.memory():.2f} GiB")
    for name, alone, beside in zip(("median", "95th percentile"), idle, busy, strict=True):
        print(f"    an easy request's {name}: {alone:.1f} ms alone, {beside:.1f} beside, {beside / alone:.1f} times")
    await hang_up(hard)
    client.process.terminate()
    started = time.perf_counter()
    await asyncio.to_thread(client.process.wait)
    print(f"  SIGTERM as they hang up: ended in {time.perf_counter() - started:.1f} s")


async def main(ways: list[str]) -> None:
    for way in ways:
        print(way)
        async with running(cycle({"integrand": each} for each in EASY), *WAYS[way]) as client:
            await measure(client)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:] or list(WAYS)))
