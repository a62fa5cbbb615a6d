"""Time limits that work from any thread: long loops call `check_time`, and nothing relies on signals."""

import math
from contextvars import ContextVar
from time import perf_counter

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


class OutOfTimeError(Exception):
    """The budget in force is spent."""


class Budget:
    """Seconds that one piece of work may use. The clock runs only inside `with budget:`.

    That lets the integrals of a batch take turns, each charged for its own work alone.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.spent = 0.0

    @property
    def remaining(self) -> float:
        return self.seconds - self.spent

    def __enter__(self) -> "Budget":
        self._started = perf_counter()
        self._outer = _deadline.set(min(_deadline.get(), self._started + self.remaining))
        return self

    def __exit__(self, *exception: object) -> None:
        _deadline.reset(self._outer)
        self.spent += perf_counter() - self._started


def check_time() -> None:
    if perf_counter() > _deadline.get():
        raise OutOfTimeError


def time_left() -> float:
    """Seconds until the deadline in force; infinite if there is none."""
    return max(0.0, _deadline.get() - perf_counter())
