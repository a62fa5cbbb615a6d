"""The service without Ray: one process for HTTP, and its workers."""

import signal
import socket
from collections.abc import Callable
from contextlib import suppress

import prometheus_client

from symint.distributed.monitoring.metrics import Metric
from symint.serving.listening import HttpServer
from symint.serving.local import LocalBackend
from symint.serving.logs import log_to_stderr
from symint.serving.routes import build_app
from symint.serving.service import Service
from symint.serving.sets import Sets
from symint.serving.settings import Access, Limits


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


class _Server(HttpServer):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self.service.backend.start()
        await super().startup(sockets)


def serve_alone(
    listener: socket.socket, sets: Sets, limits: Limits, access: Access, on_ready: Callable[[], None]
) -> None:
    """Serves until SIGINT or SIGTERM, and then drains."""
    log_to_stderr()
    meter = LocalMeter()
    service = Service(LocalBackend(sets, limits, meter), limits, meter)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises the signal again when it has drained
    with suppress(KeyboardInterrupt):
        _Server(build_app(service, access), service, on_ready).run([listener])
