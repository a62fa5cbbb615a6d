"""One job's time in a worker: its place in the lane, its priority, and the watch on its time and memory."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Any, TypeAlias

from symint.distributed.monitoring.metrics import Metric
from symint.errors import InputError
from symint.serving.jobs import Job, Setback
from symint.serving.workers import priority
from symint.serving.workers.messages import Answer, Ask, End, Order, Row
from symint.serving.workers.pool import Lane, Pool
from symint.serving.workers.process import Worker

SHORTEST_TICK, LONGEST_TICK = 0.005, 0.1  # seconds between two looks at a busy worker
GATE_SECONDS = 0.1  # after which a job no longer counts as new, even if it has mostly waited

Relay: TypeAlias = Callable[[Any], Awaitable[Any]]  # answers a worker's question

_log = logging.getLogger(__name__)


@dataclass
class Account:
    """A request's age, over all its jobs, which decides their priority.

    At first only processor time counts, so that a busy machine makes no easy request look hard. One that has shown
    itself to be long ages by the clock. Otherwise a crowd of long ones would keep each other young, and together
    outweigh an easy one.
    """

    seconds: float = 0.0


class SetbackError(Exception):
    """A job ended before its last row. `seconds` is how long the row in hand had taken."""

    def __init__(self, setback: Setback, seconds: float) -> None:
        super().__init__(setback)
        self.setback, self.seconds = setback, seconds


class Turn:
    """The right to run one job in a lane."""

    def __init__(self, pool: Pool, lane: Lane, account: Account) -> None:
        self._pool, self._lane, self.account = pool, lane, account
        self._is_new = account.seconds < priority.FIRST_LEVEL_SECONDS
        self._niceness = 0
        self._asking: set[asyncio.Task[None]] = set()

    @classmethod
    @asynccontextmanager
    async def taken(cls, pool: Pool, lane: Lane, account: Account) -> AsyncIterator["Turn"]:
        async with lane.room:
            if (turn := cls(pool, lane, account))._is_new:
                await lane.gate.acquire()
            try:
                yield turn
            finally:
                turn._leave_gate()

    def _leave_gate(self) -> None:
        if self._is_new:
            self._is_new = False
            self._lane.gate.release()

    async def run(self, job: Job, on_row: Callable[[Any], None], relay: Relay, shared_by: int = 1) -> None:
        """Gives `on_row` the outcome for each item, in order. Raises `InputError` or `SetbackError` if it ends early.

        If this is cancelled, the worker is killed. `shared_by` is how many requests the job is for.
        """
        worker = self._worker = await self._lane.take()
        self._job, self._shared_by, self._clock = job, shared_by, worker.processor_seconds()
        self._started = self._row_started = self._looked = monotonic()
        self._waited = 0.0  # for answers to its questions, in this row
        self._look_again(priority.FIRST_LEVEL_SECONDS)
        end = None
        try:
            self._niceness = self._niceness_due()
            worker.send(Order(job, self._niceness, self._lane is self._pool.quick))
            end = await self._follow(worker, on_row, relay)
        finally:
            self._watch.cancel()
            self._pool.long_jobs.discard(worker)
            for task in self._asking:
                task.cancel()
            self._charge()
            if end is None or end.error is Setback.OUT_OF_MEMORY or self._pool.is_bloated(worker):
                worker.end()
            self._lane.give_back(worker)
        for outcome in end.rows:
            on_row(outcome)
        if isinstance(end.error, InputError):
            raise end.error
        if end.error is Setback.OUT_OF_MEMORY:
            self._pool.recorder.record(Metric.WORKERS_ENDED, 1, end.error.value)
        if end.error:
            raise SetbackError(end.error, monotonic() - self._row_started)

    async def _follow(self, worker: Worker, on_row: Callable[[Any], None], relay: Relay) -> End:
        while True:
            match message := await worker.messages.get():
                case End():
                    return message
                case Row():
                    self._row_started, self._waited = monotonic(), 0.0
                    on_row(message.outcome)
                case Ask():
                    self._asking.add(task := asyncio.create_task(self._answer(message, relay)))
                    task.add_done_callback(self._asking.discard)
                case _:
                    setback, seconds = message or Setback.WORKER_LOST, monotonic() - self._row_started
                    _log.warning(
                        "worker %d ended after %.1f s of %s: %s", worker.pid, seconds, self._job.kind, setback.value
                    )
                    self._pool.recorder.record(Metric.WORKERS_ENDED, 1, setback.value)
                    raise SetbackError(setback, seconds)

    async def _answer(self, ask: Ask, relay: Relay) -> None:
        try:
            self._worker.send(Answer(ask.number, await relay(ask.question)))
        except Exception:
            _log.exception("a question of worker %d could not be answered", self._worker.pid)
            self._stop(Setback.FAULT)

    def _look_again(self, seconds: float) -> None:
        self._watch = asyncio.get_running_loop().call_later(seconds, self._look)

    def _look(self) -> None:
        now = monotonic()
        self._charge()
        if (niceness := self._niceness_due()) > self._niceness:
            self._niceness = niceness
            priority.lower_job(niceness, self._worker.pid)
        if self.account.seconds >= priority.FIRST_LEVEL_SECONDS or now - self._started > GATE_SECONDS:
            self._leave_gate()
        if self._pool.is_too_large(self._worker):
            self._stop(Setback.OUT_OF_MEMORY)
        elif now - self._row_started - self._waited > self._job.allowance:
            self._stop(Setback.OVERRAN)
        else:
            is_soon = self._is_new and not self._asking
            soon = max(SHORTEST_TICK, priority.FIRST_LEVEL_SECONDS - self.account.seconds)
            self._look_again(soon if is_soon else min(LONGEST_TICK, max(SHORTEST_TICK, (now - self._started) / 2)))

    def _niceness_due(self) -> int:
        """While long jobs leave half the cores free, lowering them would only let other programs starve them.

        Otherwise all work outside the quick lane starts one level down. The steps are small while other programs keep
        the cores busy, since those would get all the time that a job gave up.
        """
        level = priority.level_after(self.account.seconds)
        if level and not self._asking:
            self._pool.long_jobs.add(self._worker)
        else:
            self._pool.long_jobs.discard(self._worker)
        level = max(level, int(self._lane is not self._pool.quick)) if self._pool.is_crowded else 0
        return priority.niceness_at(level, gently=self._pool.neighbours.are_busy)

    def _charge(self) -> None:
        earlier, self._looked = self._looked, monotonic()
        used, self._clock = self._clock, max(self._clock, self._worker.processor_seconds())
        self._pool.neighbours.note_own(self._clock - used, is_lowered=self._niceness > 0)
        if self._asking:
            self._waited += self._looked - earlier
        by_the_clock = self.account.seconds >= priority.FIRST_LEVEL_SECONDS and not self._asking
        seconds = (self._looked - earlier) * self._pool.aging_rate if by_the_clock else self._clock - used
        self.account.seconds += seconds / self._shared_by

    def _stop(self, setback: Setback) -> None:
        """Rows that have arrived already are still read."""
        self._worker.end()
        self._worker.messages.put_nowait(setback)
