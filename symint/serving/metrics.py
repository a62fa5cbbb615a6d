"""What the service measures. Ray exports these where it runs, and prometheus_client where it does not."""

from collections import Counter
from collections.abc import Iterable
from enum import Enum
from typing import Protocol

from symint.serving.jobs import Document

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0)
_SIZES = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0)


class Metric(Enum):
    """A counter, or with buckets a histogram."""

    REQUESTS = "Requests, by HTTP status", ("route", "code")
    REQUEST_SECONDS = "Time to answer a request", ("route",), _SECONDS
    INTEGRALS = "Integrals, by their result's status and source", ("status", "source")
    CANDIDATES = "Each model's candidates, by verdict", ("model", "verdict")
    MODEL_MISSES = "Questions that a model could not be asked, because it was down", ("model",)
    BATCH_SIZE = "Integrals in one batch of a lane or a model", ("stage",), _SIZES
    CALCULATIONS = "Calculations, solved or halted", ("mode", "status")
    ARITHMETIC_STEPS = "Steps of arithmetic, by who made them", ("source",)

    def __init__(self, description: str, labels: tuple[str, ...], buckets: tuple[float, ...] = ()) -> None:
        self.description, self.labels, self.buckets = description, labels, buckets

    @property
    def series(self) -> str:
        """Ray puts `ray_` before this."""
        return f"symint_{self.name.lower()}"


class Meter(Protocol):
    def record(self, metric: Metric, value: float, *labels: str) -> None: ...

    def expose(self) -> str:
        """The whole service's metrics, in Prometheus's text format. May block."""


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
