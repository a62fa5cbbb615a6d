"""What the service measures."""

from collections.abc import Collection, Iterable
from typing import Protocol

from prometheus_client import CollectorRegistry, Gauge, generate_latest

from symint.distributed.monitoring.metrics import Metric, Recorder


class Meter(Recorder, Protocol):
    def expose(self) -> str:
        """The whole service's metrics, in Prometheus's text format. May block."""


def expose_health(deployments: Iterable[str], down: Collection[str]) -> str:
    """Found out for each scrape, so that a model that nobody has asked lately is still seen to be down."""
    metric, registry = Metric.DEPLOYMENT_UP, CollectorRegistry()
    gauge = Gauge(str(metric), metric.description, metric.labels, registry=registry)
    for name in deployments:
        gauge.labels(name).set(name not in down)
    return generate_latest(registry).decode()
