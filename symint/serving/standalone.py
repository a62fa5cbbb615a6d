"""The service in one process, without Ray."""

import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import prometheus_client

from symint.distributed.monitoring.metrics import Metric
from symint.engine import last_resort
from symint.engine.proposers import ensemble_of
from symint.serving.ensembles import Ensembles
from symint.serving.jobs import SYMPY_NICENESS, Document, Job, JobRunner
from symint.serving.listening import HttpServer
from symint.serving.routes import build_app
from symint.serving.scheduling import Scheduler
from symint.serving.service import Service
from symint.serving.settings import Access, Limits, open_sets


class LocalBackend:
    def __init__(self, places: Sequence[str]) -> None:
        sets = open_sets(places)
        self.ensembles = Ensembles(sets, ensemble_of, has_specialist=not places)
        self.deployments = list(dict.fromkeys(name for model_set in sets.values() for name in model_set.models))
        self.scheduler = Scheduler()
        self._runner = JobRunner(self.ensembles, self.scheduler)

    async def run_slowly(self, job: Job) -> Any:
        return await self._runner.run(job)

    async def run_arithmetic(self, job: Job) -> Any:
        return await self._runner.run(job)

    async def health(self) -> Document:
        return {"status": "ok", "down": []}


class LocalMeter:
    """Its series have the names that Ray would give them, so that one dashboard fits both."""

    def __init__(self) -> None:
        self._registry = prometheus_client.CollectorRegistry()
        self._recorders = {metric: self._register(metric) for metric in Metric if metric.kind != "gauge"}

    def _register(self, metric: Metric) -> Callable[[float, tuple[str, ...]], None]:
        description = f"ray_{metric.series}", metric.description, metric.labels
        if metric.buckets:
            histogram = prometheus_client.Histogram(*description, registry=self._registry, buckets=metric.buckets)
            return lambda value, labels: histogram.labels(*labels).observe(value)
        counter = prometheus_client.Counter(*description, registry=self._registry)
        return lambda value, labels: counter.labels(*labels).inc(value)

    def record(self, metric: Metric, value: float, *labels: str) -> None:
        self._recorders[metric](value, labels)

    def expose(self) -> str:
        return prometheus_client.generate_latest(self._registry).decode()


def serve_alone(
    listener: socket.socket, places: Sequence[str], limits: Limits, access: Access, on_ready: Callable[[], None]
) -> None:
    """Serves until SIGINT or SIGTERM, and then drains."""
    backend = LocalBackend(places)
    service = Service(backend, backend.ensembles.cards, limits, LocalMeter())
    last_resort.prepare(SYMPY_NICENESS)

    def begin() -> None:
        backend.ensembles.follow()
        on_ready()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises the signal again when it has drained
    with suppress(KeyboardInterrupt):
        HttpServer(build_app(service, access), service, begin).run([listener])
