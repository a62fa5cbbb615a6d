"""The service behind the routes: its caps, its bounded queues, and its two lanes.

Most integrals fall to one model in milliseconds. The quick lane asks it about concurrent requests together, and then
gives each that is left a moment of its own. All other work goes to the slow lane. Both lanes work in
other processes: this one never even parses what a caller sends, beyond its JSON.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import asdict, replace
from typing import Protocol

from symint.distributed.monitoring.metrics import Metric
from symint.engine.options import DEFAULT_TIMEOUT, checked_timeout
from symint.errors import InputError
from symint.serving import schemas
from symint.serving.jobs import Document, Job, Kind, UnavailableError
from symint.serving.metrics import Meter, expose_health
from symint.serving.quick_lane import QuickLane
from symint.serving.replies import Reply, joined, not_text
from symint.serving.runner import Runner
from symint.serving.sets import Sets
from symint.serving.settings import Limits

QUICK_CHARACTERS = 1_000  # a longer request may be slow even to read


class BusyError(Exception):
    """A queue is full."""


class Backend(Protocol):
    """Where the work happens: in this process's workers, or in other deployments."""

    @property
    def sets(self) -> Sets: ...

    @property
    def runner(self) -> Runner:
        """This process's, which has the quick lane."""

    @property
    def deployments(self) -> Sequence[str]: ...

    async def start(self) -> None:
        """Returns when work of every kind can be done."""

    async def run(self, job: Job) -> list[Reply] | InputError: ...

    async def health(self) -> Document: ...


class Service:
    def __init__(self, backend: Backend, limits: Limits, meter: Meter) -> None:
        self.backend, self.limits, self.meter = backend, limits, meter
        self._quick_lane = QuickLane(backend.runner, meter)
        self._waiting: Counter[str] = Counter()
        self._visits: set[asyncio.Timeout] = set()
        self._closing = False

    @asynccontextmanager
    async def visit(self) -> AsyncIterator[None]:
        """Spans one request."""
        if not self._closing:
            try:
                async with asyncio.timeout(None) as deadline:
                    self._visits.add(deadline)
                    yield
                return
            except TimeoutError:
                if not deadline.expired():
                    raise
            finally:
                self._visits.remove(deadline)
        raise UnavailableError("the server is shutting down")

    def close(self) -> None:
        """Refuses new requests, and gives those in flight `max_drain_seconds` to finish."""
        if not self._closing:
            self._closing = True
            for deadline in self._visits:
                deadline.reschedule(asyncio.get_running_loop().time() + self.limits.max_drain_seconds)

    async def drain(self) -> None:
        self.close()
        while self._visits:
            await asyncio.sleep(0.05)

    async def metrics(self) -> str:
        down = (await self.backend.health())["down"]
        return await asyncio.to_thread(self.meter.expose) + expose_health(self.backend.deployments, down)

    async def health(self) -> Document:
        return {"status": "unavailable", "down": []} if self._closing else await self.backend.health()

    def models(self) -> Document:
        sets = self.backend.sets
        return {"default": sets.labels[0], "models": sets.cards, "limits": asdict(self.limits)}

    async def integrate(self, request: schemas.IntegrateRequest) -> Reply:
        job = self._integration(request, [request.integrand])
        extras = [request.assume, request.symbols, request.functions, request.limits, request.over]
        if len(request.integrand) + len(str(extras)) <= QUICK_CHARACTERS:
            with self._place_in("quick"):
                reply, age, _ = await self._quick_lane.solve(job)
            if reply:
                return self._counted(reply)
            job = replace(job, age=age)
        return self._counted(*await self._run(job, "slow"))

    async def integrate_batch(self, request: schemas.BatchRequest) -> Reply:
        self._cap("max_batch", "the number of integrands", len(request.integrands))
        texts = [item for item in request.integrands if isinstance(item, str)]
        solved = iter(await self._run(self._integration(request, texts), "slow"))
        replies = [next(solved) if isinstance(item, str) else not_text(item) for item in request.integrands]
        return self._counted(joined(replies))

    async def verify(self, request: schemas.VerifyRequest) -> Reply:
        return await self._call(Kind.VERIFY, "candidate", request.arguments())

    async def verify_batch(self, request: schemas.VerifyBatchRequest) -> Reply:
        self._cap("max_batch", "the number of candidates", len(request.candidates))
        arguments = request.arguments()
        # A list or an object is refused by its type alone, and may be nested too deeply to be sent to a worker.
        candidates = [type(each)() if isinstance(each, list | dict) else each for each in arguments.pop("candidates")]
        job = Job(Kind.VERIFY_BATCH, candidates, arguments, self._timeout(arguments.pop("timeout")))
        return joined(await self._run(job, "slow"))

    async def transform(self, request: schemas.TransformRequest) -> Reply:
        return await self._call(Kind.TRANSFORM, "expression", dict(request))

    async def verify_transform(self, request: schemas.VerifyTransformRequest) -> Reply:
        return await self._call(Kind.VERIFY_TRANSFORM, "expression", dict(request))

    async def read(self, request: schemas.ReadRequest) -> Reply:
        (reply,) = await self._run(_job_of(Kind.READ, "expression", request.arguments(), DEFAULT_TIMEOUT), "calls")
        return reply

    async def plot(self, request: schemas.PlotRequest) -> Reply:
        return await self._call(Kind.PLOT, "integrand", request.arguments())

    async def calculate(self, request: schemas.CalculateRequest) -> Reply:
        """A calculation has no timeout of its own, so it gets the longest that a request may ask for."""
        job = _job_of(Kind.CALCULATE, "expression", dict(request), self.limits.max_timeout)
        return self._counted(*await self._run(job, "arithmetic"))

    def _integration(self, request: schemas.IntegrationOptions, integrands: list[str]) -> Job:
        self._cap("max_beam", "beam", request.beam or 1)
        sets, arguments = self.backend.sets.chosen(request.models), request.arguments()
        for name in ("integrand", "integrands", "timeout"):
            arguments.pop(name, None)
        arguments["models"] = request.models and sets[0].name
        return Job(Kind.INTEGRATE, integrands, arguments, self._timeout(request.timeout), sets)

    async def _call(self, kind: Kind, subject: str, arguments: Document) -> Reply:
        (reply,) = await self._run(_job_of(kind, subject, arguments, self._timeout(arguments.pop("timeout"))), "calls")
        return reply

    async def _run(self, job: Job, queue: str) -> list[Reply]:
        with self._place_in(queue, share=0.25 if queue == "slow" else 1):  # each of those may take many seconds
            if job.kind is Kind.INTEGRATE:
                self.meter.record(Metric.BATCH_SIZE, len(job.items), "slow lane")
            if isinstance(outcome := await self.backend.run(job), InputError):
                raise outcome
        return outcome

    def _counted(self, reply: Reply) -> Reply:
        totals: Counter[tuple[Metric, tuple[str, ...]]] = Counter()
        for metric, count, labels in reply.counts:
            totals[metric, labels] += count
        for (metric, labels), count in totals.items():
            self.meter.record(metric, count, *labels)
        return reply

    @contextmanager
    def _place_in(self, queue: str, share: float = 1.0) -> Iterator[None]:
        if self._waiting[queue] >= share * self.limits.max_queue:
            raise BusyError(f"the {queue} queue is full (max_queue): try again shortly")
        self._waiting[queue] += 1
        try:
            yield
        finally:
            self._waiting[queue] -= 1

    def _timeout(self, wanted: float | None) -> float:
        if wanted is None:
            return min(DEFAULT_TIMEOUT, self.limits.max_timeout)
        self._cap("max_timeout", "timeout", wanted)
        return checked_timeout(wanted)

    def _cap(self, cap: str, what: str, value: float) -> None:
        if value > (most := getattr(self.limits, cap)):
            raise InputError(cap, f"{what} is over this server's cap of {most:g} ({cap})")


def _job_of(kind: Kind, subject: str, arguments: Document, timeout: float) -> Job:
    """Makes a job whose only item is the argument named `subject`."""
    return Job(kind, [arguments.pop(subject)], arguments, timeout)
