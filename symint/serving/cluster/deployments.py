"""What runs in the replicas."""

import asyncio
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeAlias

import ray
from fastapi import FastAPI
from ray import serve
from ray.serve.handle import DeploymentHandle

import symint
from symint.budget import Budget, OutOfTimeError
from symint.distributed.monitoring.metrics import Metric
from symint.engine import last_resort
from symint.engine.proposers import Proposals, ensemble_of
from symint.models.folders import ModelSet
from symint.models.model import Codec, propose
from symint.models.search import Backend
from symint.serving.cluster.meter import RayMeter
from symint.serving.cluster.remote import Link, Question, RemoteSets
from symint.serving.ensembles import Ensembles
from symint.serving.jobs import SYMPY_NICENESS, Document, Job, JobRunner
from symint.serving.scheduling import Scheduler
from symint.serving.service import Service
from symint.serving.settings import Access, Limits

if TYPE_CHECKING:
    from symint.serving.listening import Address

QUESTIONS_PER_BATCH = 32
FEW_INTEGRANDS = 4
SLOW_NICENESS = 10  # of all work for the slow lane, which may share its cores with the quick one
START_SECONDS = 90  # after which the ensemble starts without whatever is still down

Answer: TypeAlias = tuple[Proposals, float]  # with the seconds that it took


class _Pingable:
    async def ping(self) -> None:
        """Long work is done on threads, so this is answered however busy the replica is."""


class ModelDeployment(_Pingable):
    def __init__(self, name: str, sets: Sequence[tuple[str, str]]) -> None:
        """Holds the model of this name from each set, and from any that is promoted later."""
        self._name, self._meter, self._has_gpu = name, RayMeter(), bool(ray.get_gpu_ids())
        self._quick, self._slow = Scheduler(), Scheduler(SLOW_NICENESS)
        self._model = lru_cache(maxsize=3 * len(sets))(self._load)
        for model_set in sets:
            self._model(*model_set)

    def _load(self, place: str, digest: str) -> tuple[Codec, Backend]:
        from symint.models.runtime import OnnxBackend

        if (model_set := ModelSet.open(place)).digest != digest:
            raise RuntimeError(f"{place} has changed since the service was deployed: deploy it again")
        folder = model_set.models[self._name]
        return folder.codec, OnnxBackend(folder.read_graphs(), gpu=self._has_gpu)

    async def __call__(self, question: Question) -> Answer:
        """A question that may be long is a job of its own, which holds up no other and ends if its caller leaves."""
        if question.is_quick and question.beam == 1:
            return await self._answer_together(question)
        if question.beam == 1 and len(question.integrands) <= FEW_INTEGRANDS:
            return await self._answer_together_slowly(question)
        scheduler = self._quick if question.is_quick else self._slow
        return (await scheduler.run(partial(self._answer, [question])))[0]

    @serve.batch(max_batch_size=QUESTIONS_PER_BATCH, batch_wait_timeout_s=0)
    async def _answer_together(self, questions: list[Question]) -> list[Answer]:
        if sum(len(question.integrands) for question in questions) <= FEW_INTEGRANDS:
            return self._answer(questions)  # in milliseconds, of which a thread would add a tenth
        return await self._quick.run(partial(self._answer, questions))

    @serve.batch(max_batch_size=QUESTIONS_PER_BATCH, batch_wait_timeout_s=0)
    async def _answer_together_slowly(self, questions: list[Question]) -> list[Answer]:
        """Requests spill into the slow lane under load, which is when batching matters most."""
        return await self._slow.run(partial(self._answer, questions))

    def _answer(self, questions: list[Question]) -> list[Answer]:
        alike: dict[tuple[tuple[str, str], int], list[int]] = defaultdict(list)
        for index, question in enumerate(questions):
            alike[question.model_set, question.beam].append(index)
        answers = {}
        for (model_set, beam), indices in alike.items():
            integrands = [integrand for index in indices for integrand in questions[index].integrands]
            proposals: Proposals = [[] for _ in integrands]
            model = self._model(*model_set)
            with suppress(OutOfTimeError), Budget(sum(questions[index].seconds for index in indices)) as budget:
                proposals = propose(*model, integrands, beam)
            self._meter.record(Metric.BATCH_SIZE, len(integrands), self._name)
            remaining = iter(proposals)
            for index in indices:
                own = [next(remaining) for _ in questions[index].integrands]
                answers[index] = own, budget.spent * len(own) / len(integrands)
        return [answers[index] for index in range(len(questions))]


class ArithmeticDeployment(_Pingable):
    def __init__(self) -> None:
        symint.calculate("1+1")  # loads the solver
        self._runner = JobRunner(Ensembles({}, ensemble_of, has_specialist=False), Scheduler())

    async def __call__(self, job: Job) -> Any:
        return await self._runner.run(job)


class SlowLaneDeployment(_Pingable):
    """The whole engine, in processes of its own, where seconds of Python hold up no quick request."""

    async def __init__(self, sets: RemoteSets) -> None:  # type: ignore[misc]
        self._runner = JobRunner(sets.connect(RayMeter(), is_quick=False)[0], Scheduler(SLOW_NICENESS))
        last_resort.prepare(SYMPY_NICENESS)

    async def __call__(self, job: Job) -> Any:
        return await self._runner.run(job)


class _ClusterBackend:
    def __init__(self, sets: RemoteSets, slow_lane: Link, arithmetic: Link, meter: RayMeter) -> None:
        self.ensembles, links = sets.connect(meter, is_quick=True)
        self.scheduler = Scheduler()
        self.links = [*links, slow_lane, arithmetic]
        self.deployments = [link.name for link in self.links]
        self._slow_lane, self._arithmetic = slow_lane, arithmetic

    async def run_slowly(self, job: Job) -> Any:
        return await self._slow_lane.call(job)

    async def run_arithmetic(self, job: Job) -> Any:
        return await self._arithmetic.call(job)

    async def health(self) -> Document:
        """A probe must be answered in time, so a slow ping is left to show in the next one."""
        await asyncio.wait([asyncio.create_task(link.check()) for link in self.links], timeout=0.5)
        down = [link.name for link in self.links if link.is_down]
        can_integrate = any(not link.is_down for link in self.links if link is not self._arithmetic)
        return {"status": "unavailable" if not can_integrate else "degraded" if down else "ok", "down": down}


@serve.ingress()
class EnsembleDeployment:
    """It is the ingress too, which saves each request a hop."""

    async def __init__(  # type: ignore[misc]
        self,
        sets: RemoteSets,
        slow_lane: DeploymentHandle[Any],
        arithmetic: DeploymentHandle[Any],
        limits: Limits,
        access: Access,
        direct: "Address | None",
    ) -> None:
        from symint.serving.listening import HttpServer
        from symint.serving.routes import build_app

        meter = RayMeter()
        backend = _ClusterBackend(sets, Link(slow_lane), Link(arithmetic), meter)
        self._service = Service(backend, backend.ensembles.cards, limits, meter)
        self._app = build_app(self._service, access)
        # Serve routes nothing here until this returns, /healthz included.
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(link.wait_until_up() for link in backend.links)), START_SECONDS)
        if direct:
            server = HttpServer(self._app, self._service)
            self._listening = asyncio.create_task(server.serve([direct.listen(shared=sys.platform == "linux")]))

    async def drain(self) -> None:
        await self._service.drain()

    def __serve_build_asgi_app__(self) -> FastAPI:
        return self._app
