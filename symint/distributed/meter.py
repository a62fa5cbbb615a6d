"""Records metrics through Ray, whose agent on each node exports them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ray.util.metrics import Counter, Gauge, Histogram

from symint.distributed.monitoring.metrics import Metric

REFRESH_SECONDS = 2.0


class RayRecorder:
    def __init__(self) -> None:
        self._recorders = {metric: _register(metric) for metric in Metric}
        self._levels: dict[tuple[Metric, tuple[str, ...]], float] = {}

    def record(self, metric: Metric, value: float, *labels: str) -> None:
        if metric.kind == "gauge":
            self._levels[metric, labels] = value
        if value or metric.kind != "counter":  # Ray refuses to add nothing
            self._recorders[metric](value, dict(zip(metric.labels, labels, strict=True)))

    @contextmanager
    def holding_gauges(self) -> Iterator["RayRecorder"]:
        """Ray forgets a gauge that is not set again, and a trial's epoch may take an hour."""

        def refresh() -> None:
            while not ended.wait(REFRESH_SECONDS):
                for metric, labels in list(self._levels):
                    self._recorders[metric](self._levels[metric, labels], dict(zip(metric.labels, labels, strict=True)))

        ended, thread = threading.Event(), threading.Thread(target=refresh, daemon=True)
        thread.start()
        try:
            yield self
        finally:
            ended.set()
            thread.join()


def _register(metric: Metric) -> Callable[[float, dict[str, str]], None]:
    if metric.kind == "histogram":
        return Histogram(metric.series, metric.description, list(metric.buckets), metric.labels).observe
    if metric.kind == "gauge":
        return Gauge(metric.series, metric.description, metric.labels).set
    return Counter(metric.series, metric.description, metric.labels).inc
