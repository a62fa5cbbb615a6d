"""Every metric. Ray exports them where it runs, and prometheus_client where it does not."""

from enum import Enum
from typing import Literal, Protocol

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0)
_SIZES = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0)


class Metric(Enum):
    REQUESTS = "counter", "Requests, by HTTP status", ("route", "code")
    REQUEST_SECONDS = "histogram", "Time to answer a request", ("route",), _SECONDS
    INTEGRALS = "counter", "Integrals, by their result's status and source", ("status", "source")
    CANDIDATES = "counter", "Each model's candidates, by verdict", ("model", "verdict")
    MODEL_MISSES = "counter", "Questions that a model could not be asked, because it was down", ("model",)
    BATCH_SIZE = "histogram", "Integrals in one batch of a lane or a model", ("stage",), _SIZES
    CALCULATIONS = "counter", "Calculations, solved or halted", ("mode", "status")
    ARITHMETIC_STEPS = "counter", "Steps of arithmetic, by who made them", ("source",)
    WORKERS_ENDED = "counter", "Workers that died or were ended for their time or memory during a job", ("cause",)
    DEPLOYMENT_UP = "gauge", "Whether a deployment answers the ensemble", ("deployment",)

    JOB_ROWS = "counter", "A batch job's finished rows, by status", ("output", "status")
    JOB_ROWS_LEFT = "gauge", "Rows that a batch job has yet to do", ("output",)
    JOB_BUSY_SECONDS = "counter", "Time that a batch job's workers spent solving", ("output",)

    TRIALS = "gauge", "A search's trials, by state", ("search", "model", "state")
    TRIAL_EPOCHS = "counter", "Epochs that a search has trained", ("search", "model")
    TRIAL_LOSS = "gauge", "The validation loss of the latest epoch", ("search", "model")
    BEST_ACCURACY = "gauge", "The best trial's share of validation verified", ("search", "model")

    LEARNING_ROUND = "gauge", "The last round of learning that finished, and the one in use", ("output", "which")
    LEARNING_SCORE = "gauge", "The held-out score of the last round, before and after", ("output", "when")
    LEARNING_LEFT = "gauge", "Problems that a stage of the round has yet to do", ("output", "stage")

    def __init__(
        self,
        kind: Literal["counter", "gauge", "histogram"],
        description: str,
        labels: tuple[str, ...],
        buckets: tuple[float, ...] = (),
    ) -> None:
        self.kind, self.description, self.labels, self.buckets = kind, description, labels, buckets

    @property
    def series(self) -> str:
        """Ray puts `ray_` before this."""
        return f"symint_{self.name.lower()}"

    def __str__(self) -> str:
        """Returns the metric's name in a query."""
        return f"ray_{self.series}{'_total' * (self.kind == 'counter')}"


class Recorder(Protocol):
    def record(self, metric: Metric, value: float, *labels: str) -> None: ...
