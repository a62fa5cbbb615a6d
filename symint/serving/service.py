"""The service behind the routes: its caps, its bounded queues, and its two lanes.

Most integrals fall to one model in milliseconds. The quick lane asks it about concurrent requests together, and then
gives each that is left a moment of its own. All other work goes to the slow lane.
"""

import asyncio
import reprlib
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import asdict, fields
from functools import partial
from typing import Any, Protocol

import symint
from symint.distributed.monitoring.metrics import Metric
from symint.engine import plots, views
from symint.engine.engine import solve_quickly
from symint.engine.options import DEFAULT_TIMEOUT, Options, checked_variables
from symint.engine.transform_claims import verify_transform
from symint.errors import Failure, InputError
from symint.presenting.result import Result
from symint.serving import schemas
from symint.serving.coalescing import Coalescer
from symint.serving.ensembles import Ensembles
from symint.serving.jobs import Call, Document, Integration, Job, Terms, verify_within_cap
from symint.serving.metrics import Meter, expose_health, record_calculation, record_results
from symint.serving.scheduling import Scheduler
from symint.serving.settings import Limits

QUICK_BATCH = 64
QUICK_CHARACTERS = 1_000  # a longer request may be slow even to read


class BusyError(Exception):
    """A queue is full."""


class UnavailableError(Exception):
    """The part of the service that was needed is down."""


class Backend(Protocol):
    """Where the work happens: in this process, or in other deployments."""

    @property
    def ensembles(self) -> Ensembles: ...

    @property
    def scheduler(self) -> Scheduler:
        """This process's."""

    @property
    def deployments(self) -> Sequence[str]: ...

    async def run_slowly(self, job: Job) -> Any: ...

    async def run_arithmetic(self, job: Call) -> Any: ...

    async def health(self) -> Document: ...


class Service:
    def __init__(self, backend: Backend, cards: Sequence[Document], limits: Limits, meter: Meter) -> None:
        self.backend, self.limits, self.meter = backend, limits, meter
        self._cards = cards
        self._quick_lane = Coalescer(self._begin_quickly, QUICK_BATCH)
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
        default = self.backend.ensembles.default.label
        return {"default": default, "models": self._cards, "limits": asdict(self.limits)}

    async def integrate(self, request: schemas.IntegrateRequest) -> Document:
        extras = [request.assume, request.symbols, request.functions, request.limits, request.over]
        length = len(request.integrand) + len(str(extras))
        terms, result = await self._terms(request), None
        if terms.options.using != ("sympy",) and length <= QUICK_CHARACTERS:
            result = await self._solve_quickly(request.integrand, terms)
        if result is None:
            (result,) = await self._solve_slowly([request.integrand], terms)
        record_results(self.meter, [result])
        return result

    async def integrate_batch(self, request: schemas.BatchRequest) -> Document:
        self._cap("max_batch", "the number of integrands", len(request.integrands))
        texts = [item for item in request.integrands if isinstance(item, str)]
        solved = iter(await self._solve_slowly(texts, await self._terms(request)))
        results = [next(solved) if isinstance(item, str) else _not_text(item) for item in request.integrands]
        record_results(self.meter, results)
        return {"results": results}

    async def verify(self, request: schemas.VerifyRequest) -> Document:
        return await self._call(symint.verify, request.arguments() | {"timeout": self._timeout(request.timeout)})

    async def verify_batch(self, request: schemas.VerifyBatchRequest) -> Document:
        self._cap("max_batch", "the number of candidates", len(request.candidates))
        arguments = request.arguments() | {"timeout": self._timeout(request.timeout)}
        seconds = self.limits.max_batch_seconds
        with self._place_in("slow", share=0.25):
            job = Call(verify_within_cap, arguments | {"seconds": seconds}, seconds)
            return _unless_refused(await self.backend.run_slowly(job))

    async def transform(self, request: schemas.TransformRequest) -> Document:
        return await self._call(views.transform_in_notation, self._transform_arguments(request))

    async def verify_transform(self, request: schemas.VerifyTransformRequest) -> Document:
        return await self._call(verify_transform, self._transform_arguments(request))

    def _transform_arguments(self, request: schemas.OfATransform) -> Document:
        arguments = dict(request) | {"timeout": self._timeout(request.timeout)}
        arguments["f"] = arguments.pop("expression")
        return arguments

    async def read(self, request: schemas.ReadRequest) -> Document:
        return await self._call(views.typeset, request.arguments())

    async def plot(self, request: schemas.PlotRequest) -> Document:
        return await self._call(plots.plot, request.arguments() | {"timeout": self._timeout(request.timeout)})

    async def calculate(self, request: schemas.CalculateRequest) -> Document:
        arguments = dict(request)
        arguments["text"] = arguments.pop("expression")
        with self._place_in("arithmetic"):
            calculation = _unless_refused(await self.backend.run_arithmetic(Call(symint.calculate, arguments)))
        record_calculation(self.meter, calculation)
        return calculation

    async def _solve_quickly(self, integrand: str, terms: Terms) -> Document | None:
        with self._place_in("quick"):
            outcome = await self._quick_lane.submit(terms, integrand)
            result = await self.backend.scheduler.run(outcome) if callable(outcome) else outcome
        return result.to_dict() if result else None

    async def _begin_quickly(self, terms: Terms, integrands: list[str]) -> list[Result | Callable[[], Result | None]]:
        self.meter.record(Metric.BATCH_SIZE, len(integrands), "quick lane")
        ensemble = self.backend.ensembles.asked_by(terms.options)
        return await self.backend.scheduler.run(partial(solve_quickly, integrands, *terms, ensemble))

    async def _solve_slowly(self, integrands: list[str], terms: Terms) -> list[Document]:
        with self._place_in("slow", share=0.25):  # each of these may wait for seconds of work
            self.meter.record(Metric.BATCH_SIZE, len(integrands), "slow lane")
            return list(await self.backend.run_slowly(Integration(integrands, terms, self.limits.max_batch_seconds)))

    async def _call(self, function: Any, arguments: Document) -> Document:
        with self._place_in("calls"):
            return _unless_refused(await self.backend.run_slowly(Call(function, arguments)))

    @contextmanager
    def _place_in(self, queue: str, share: float = 1.0) -> Iterator[None]:
        if self._waiting[queue] >= share * self.limits.max_queue:
            raise BusyError(f"the {queue} queue is full (max_queue): try again shortly")
        self._waiting[queue] += 1
        try:
            yield
        finally:
            self._waiting[queue] -= 1

    async def _terms(self, request: schemas.IntegrationOptions) -> Terms:
        self._cap("max_beam", "beam", request.beam or 1)
        name = self._set_name(request.models)
        given = request.model_dump(include={field.name for field in fields(Options)} - {"timeout", "models"})
        check = partial(Options.checked, timeout=self._timeout(request.timeout), models=name, **given)
        is_parsed = request.assume or request.symbols or request.functions
        options = await asyncio.to_thread(check) if is_parsed else check()
        self.backend.ensembles.named(name).choose(options.model)
        return Terms(checked_variables(request.variables(), (), request.over), options)

    def _set_name(self, wanted: str | None) -> str | None:
        """Never opens anything: a request chooses among the sets that are loaded."""
        if wanted is None:
            return None
        for name, ensemble in (ensembles := self.backend.ensembles.by_name).items():
            if wanted in (name, ensemble.label):
                return name
        raise InputError("unknown_models", f"models must name a set that this server holds: {', '.join(ensembles)}")

    def _timeout(self, wanted: float | None) -> float:
        if wanted is None:
            return min(DEFAULT_TIMEOUT, self.limits.max_timeout)
        self._cap("max_timeout", "timeout", wanted)
        return wanted

    def _cap(self, cap: str, what: str, value: float) -> None:
        if value > (most := getattr(self.limits, cap)):
            raise InputError(cap, f"{what} is over this server's cap of {most:g} ({cap})")


def _unless_refused(outcome: Document | InputError) -> Document:
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _not_text(item: object) -> Document:
    error = Failure(code="bad_type", message="an integrand must be text", column=None)
    return Result(input=reprlib.repr(item), status="invalid", error=error).to_dict()
