"""Shares one interpreter among requests, so that an easy one never waits for hard ones.

Each job has a thread, and one runs at a time: the one that has had the least processor time. This is least attained
service, which needs no guess at what is hard. Jobs give way inside `check_time`.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count
from time import perf_counter, thread_time
from typing import TypeVar

from symint.budget import OutOfTimeError, charge, supervised
from symint.core.numerics.precision import precision_released

Outcome = TypeVar("Outcome")

SLICE = 0.005  # seconds of work, after which a job goes behind its equals
MATURE = 0.25  # jobs that have had more seconds than this are equals
MAX_SLOWDOWN = 8  # waiting counts against a timeout, but a job gets at least an eighth of it as work
MAX_THREADS = 4_096  # each is made when it is needed, and the service's queues admit fewer jobs
# The event loop needs the interpreter's lock dozens of times a request. By default, a job keeps it for 5 ms each time.
SWITCH_SECONDS = 1e-4


class Scheduler:
    def __init__(self, niceness: int = 0) -> None:
        """`niceness` makes the jobs give way to other processes too. Only Linux has it for a single thread."""
        sys.setswitchinterval(SWITCH_SECONDS)
        lower_priority = partial(os.nice, niceness) if sys.platform == "linux" else None
        self._threads = ThreadPoolExecutor(MAX_THREADS, "job", lower_priority)
        self._queue = _RunQueue()

    async def run(self, work: Callable[[], Outcome], seconds: float | None = None) -> Outcome:
        """The work is stopped when this is cancelled, or after `seconds`. To the work, that is a timeout."""
        loop, turn = asyncio.get_running_loop(), _Turn(self._queue)
        cap = loop.call_later(seconds, turn.stop) if seconds else None
        try:
            return await loop.run_in_executor(self._threads, turn.run, work)
        finally:
            turn.stop()
            if cap:
                cap.cancel()


class _RunQueue:
    """The jobs that could use the interpreter now."""

    def __init__(self) -> None:
        self.first: _Turn | None = None
        self._ranks: dict[_Turn, tuple[float, int]] = {}
        self._arrivals = count()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._ranks)

    def put(self, turn: "_Turn", served: float) -> None:
        with self._lock:
            self._ranks[turn] = min(served, MATURE) // SLICE, next(self._arrivals)
            self._wake_first()

    def remove(self, turn: "_Turn") -> None:
        with self._lock:
            del self._ranks[turn]
            self._wake_first()

    def _wake_first(self) -> None:
        self.first = min(self._ranks, key=self._ranks.__getitem__, default=None)
        if self.first:
            self.first.alarm.set()


class _Turn:
    """One job's `Supervisor`."""

    def __init__(self, queue: _RunQueue) -> None:
        self.is_stopped = False
        self.alarm = threading.Event()
        self._queue, self._is_aside, self._is_overdue = queue, False, False

    def run(self, work: Callable[[], Outcome]) -> Outcome:
        self._born, self._resumed = thread_time(), perf_counter()
        self._requeue()
        try:
            with supervised(self):
                return work()
        finally:
            self._queue.remove(self)

    def stop(self) -> None:
        self.is_stopped = True
        self.alarm.set()

    def check(self) -> None:
        if not self._is_aside:
            if perf_counter() > self._slice_ends:
                self._requeue()
            if self._queue.first is not self and not self._is_overdue:
                self._wait()
        if self.is_stopped:
            raise OutOfTimeError

    @contextmanager
    def aside(self) -> Iterator[None]:
        if self._is_aside:
            yield
            return
        self._is_aside = True
        self._queue.remove(self)
        try:
            yield
        finally:
            self._is_aside, self._resumed = False, perf_counter()
            self._requeue()

    def _requeue(self) -> None:
        self._slice_ends, self._is_overdue = perf_counter() + SLICE, False
        self._queue.put(self, thread_time() - self._born)

    def _wait(self) -> None:
        """A job that waits for many rounds takes a slice out of turn. So none starves, and one that paused while it
        held a lock, such as an import's, releases it in the end."""
        paused = perf_counter()
        with precision_released():
            while self._queue.first is not self and not (self.is_stopped or self._is_overdue):
                self._is_overdue = not self.alarm.wait(4 * SLICE * (len(self._queue) + 1))
                self.alarm.clear()
        worked, self._resumed = paused - self._resumed, perf_counter()
        waited = self._resumed - paused
        self._slice_ends += waited
        charge(min(0.0, (MAX_SLOWDOWN - 1) * worked - waited))
