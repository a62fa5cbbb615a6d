"""What runs in the replicas that have workers."""

import asyncio
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from fastapi import FastAPI
from ray import serve

from symint.errors import InputError
from symint.serving.cluster.copies import Copies, receive
from symint.serving.cluster.meter import RayMeter
from symint.serving.cluster.remote import Link, RemoteModels
from symint.serving.jobs import Document, Job, Kind, SetKey
from symint.serving.local import LocalBackend
from symint.serving.logs import log_to_stderr
from symint.serving.replies import Reply
from symint.serving.runner import Runner
from symint.serving.sets import Sets
from symint.serving.settings import Access, Limits
from symint.serving.workers.messages import FORK_SERVER, Equipment

if TYPE_CHECKING:
    from symint.serving.listening import Address

START_SECONDS = 90  # after which the ensemble starts without whatever is still down


class Others(NamedTuple):
    """The other deployments on a cluster. They are applications, which Serve turns into handles."""

    models: Mapping[str, Any]
    slow_lane: Any
    arithmetic: Any
    copies: Copies


class _JobDeployment:
    _runner: Runner

    async def ping(self) -> None:
        """All work is done in workers, so this is answered however busy the replica is."""

    async def __call__(self, job: Job) -> list[Reply] | InputError:
        return await self._runner.run(job)


class ArithmeticDeployment(_JobDeployment):
    async def __init__(self, limits: Limits) -> None:  # type: ignore[misc]
        log_to_stderr()
        self._runner = Runner(limits, Equipment(has_calculator=True), RayMeter())
        await self._runner.pool.start(self._runner.pool.slow)


class SlowLaneDeployment(_JobDeployment):
    """The whole engine, apart from the ensemble so that it can have nodes and replicas of its own."""

    async def __init__(  # type: ignore[misc]
        self, sets: tuple[SetKey, ...], models: Mapping[str, Any], limits: Limits, copies: Copies
    ) -> None:
        log_to_stderr()
        receive(copies)
        meter = RayMeter()
        self._runner = Runner(limits, Equipment(sets, has_sympy=True), meter, RemoteModels(models, meter).ask)
        await self._runner.pool.start(self._runner.pool.slow, self._runner.pool.sympy)


class _ClusterBackend:
    def __init__(self, sets: Sets, others: Others, limits: Limits, meter: RayMeter) -> None:
        models = RemoteModels(others.models, meter)
        self.sets, self.runner = sets, Runner(limits, Equipment(sets.keys), meter, models.ask)
        self._slow_lane, self._arithmetic = Link(others.slow_lane), Link(others.arithmetic)
        self._links = [*models.links.values(), self._slow_lane, self._arithmetic]
        self.deployments = [link.name for link in self._links]

    async def start(self) -> None:
        self.sets.follow()
        await self.runner.pool.start(self.runner.pool.quick)
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(link.wait_until_up() for link in self._links)), START_SECONDS)

    async def run(self, job: Job) -> Any:
        return await (self._arithmetic if job.kind is Kind.CALCULATE else self._slow_lane).call(job)

    async def health(self) -> Document:
        """A probe must be answered in time, so a slow ping is left to show in the next one."""
        await asyncio.wait([asyncio.create_task(link.check()) for link in self._links], timeout=0.5)
        down = [link.name for link in self._links if link.is_down]
        can_integrate = any(not link.is_down for link in self._links if link is not self._arithmetic)
        return {"status": "unavailable" if not can_integrate else "degraded" if down else "ok", "down": down}


@serve.ingress()
class EnsembleDeployment:
    """The deployment that has the quick lane. It is the ingress too, which saves each request a hop.

    Without `others`, its own workers do all the work.
    """

    async def __init__(  # type: ignore[misc]
        self, sets: Sets, others: Others | None, limits: Limits, access: Access, direct: "Address | None"
    ) -> None:
        receive(others.copies if others else {})
        FORK_SERVER.launch()  # It loads while these do.
        from symint.serving.listening import HttpServer
        from symint.serving.routes import build_app
        from symint.serving.service import Service

        log_to_stderr()
        meter = RayMeter()
        backend = _ClusterBackend(sets, others, limits, meter) if others else LocalBackend(sets, limits, meter)
        self._service = Service(backend, limits, meter)
        self._app = build_app(self._service, access)
        await backend.start()  # Serve routes nothing here until this returns, /healthz included.
        if direct:
            server = HttpServer(self._app, self._service)
            self._listening = asyncio.create_task(server.serve([direct.listen(shared=sys.platform == "linux")]))

    async def drain(self) -> None:
        await self._service.drain()

    def __serve_build_asgi_app__(self) -> FastAPI:
        return self._app
