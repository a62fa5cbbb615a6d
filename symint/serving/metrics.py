"""What the service measures."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Protocol

from prometheus_client import CollectorRegistry, Gauge, generate_latest

from symint.distributed.monitoring.metrics import Metric, Recorder
from symint.serving.jobs import Document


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


def record_results(meter: Meter, results: Iterable[Document]) -> None:
    counts: Counter[tuple[Metric, str, str]] = Counter()
    for result in results:
        counts[Metric.INTEGRALS, result["status"], result["source"] or "none"] += 1
        counts.update((Metric.CANDIDATES, each["model"], each["verdict"]) for each in result["candidates"])
    for (metric, *labels), count in counts.items():
        meter.record(metric, count, *labels)


def record_calculation(meter: Meter, calculation: Document) -> None:
    meter.record(Metric.CALCULATIONS, 1, "checked" if calculation["checked"] else "unchecked", calculation["status"])
    for source, count in Counter(step["source"] for step in calculation["steps"]).items():
        meter.record(Metric.ARITHMETIC_STEPS, count, source)
