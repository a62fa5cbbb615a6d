"""Keeps workers ready, and bounds how many there are and how much memory they hold."""

import asyncio
import logging
import os
import time
from collections import deque
from collections.abc import Callable
from functools import cache

from symint.distributed.monitoring.metrics import Recorder
from symint.serving.jobs import UnavailableError
from symint.serving.settings import Limits
from symint.serving.workers.messages import Equipment, Setup
from symint.serving.workers.neighbours import LOOK_SECONDS, Neighbours
from symint.serving.workers.process import BASE_BYTES, Worker

IDLE_SECONDS = 30.0  # after which a worker that is not needed as a spare is ended
START_ATTEMPTS = 3
CROWD_PER_CORE = 6  # long jobs

_log = logging.getLogger(__name__)


class Lane:
    """Workers for one kind of work. Each kind has its own, so that none can use up another's.

    Once it is in use it keeps at least `spares` workers, and starts others as they are needed.
    """

    def __init__(self, size: int, spares: int, setup: Callable[[], Setup]) -> None:
        self.size, self._spares, self._setup = size, min(spares, size), setup
        self.idle: deque[Worker] = deque()  # the one that worked last is on the right, and has the warmest caches
        self.busy: set[Worker] = set()
        self.room = asyncio.Semaphore(size)
        # Most jobs take milliseconds, and a crowd of those is served soonest by a few workers. So only this many
        # jobs are new at a time, and the next may start when one has ended or has turned out to be long.
        self.gate = asyncio.Semaphore(min(size, 2 * _cores() + 1))

    async def take(self) -> Worker:
        for _attempt in range(START_ATTEMPTS):
            self.busy.add(worker := self.idle.pop() if self.idle else self._new())
            try:
                if await worker.is_ready():
                    return worker
            except asyncio.CancelledError:
                self.give_back(worker)
                raise
            self.busy.remove(worker)
        _log.warning("no worker process could be started: check the limits on processes, open files and memory")
        raise UnavailableError("no worker process could be started")

    def give_back(self, worker: Worker) -> None:
        self.busy.remove(worker)
        if not worker.has_ended:
            worker.idle_since = time.monotonic()
            self.idle.append(worker)
        self.replenish()

    def replenish(self) -> None:
        while len(self.idle) + len(self.busy) < self._spares:
            self.idle.appendleft(self._new())

    def end_idle(self, seconds: float) -> None:
        """Ends those that have been idle for this long, but for the spares."""
        while len(self.idle) > self._spares and time.monotonic() - self.idle[0].idle_since >= seconds:
            self.idle.popleft().end()

    def _new(self) -> Worker:
        return Worker(self._setup(), self._on_end)

    def _on_end(self, worker: Worker) -> None:
        if worker in self.idle:
            self.idle.remove(worker)
            if worker.pid:  # If it could not even start, the next request tries again.
                self.replenish()


class Pool:
    def __init__(self, limits: Limits, equipment: Equipment, recorder: Recorder) -> None:
        self.recorder = recorder
        self.equipment = equipment  # of the workers that start from now on
        self.max_bytes, self._max_total = int(limits.max_worker_mib * 2**20), int(limits.max_total_mib * 2**20)
        most = max(3, min(int(limits.max_workers), self._max_total // (BASE_BYTES * 5 // 4)))
        quick, sympy = max(1, most // 8), max(1, most * 3 // 8)
        self.quick = Lane(quick, 3, self._setup)
        self.slow = Lane(most - quick - sympy, 2, self._setup)
        self.sympy = Lane(sympy, 1, self._setup)
        self._lanes = self.quick, self.slow, self.sympy
        self.long_jobs: set[Worker] = set()  # the workers that are running one
        self.neighbours = Neighbours()

    @property
    def is_crowded(self) -> bool:
        return len(self.long_jobs) > max(1, _cores() // 2)

    @property
    def aging_rate(self) -> float:
        """Long jobs age faster in a large crowd, since only those at the last level cost an easy request nothing."""
        return max(1.0, len(self.long_jobs) / (CROWD_PER_CORE * _cores())) ** 2

    def _setup(self) -> Setup:
        return Setup(self.equipment, self.max_bytes, os.getpid())

    async def start(self, *lanes: Lane) -> None:
        """Returns when these lanes have workers that are ready."""
        for lane in lanes:
            lane.give_back(await lane.take())
        self._tidy()

    def _tidy(self) -> None:
        for lane in self._lanes:
            lane.end_idle(IDLE_SECONDS)
        self.neighbours.look()
        asyncio.get_running_loop().call_later(LOOK_SECONDS, self._tidy)

    def is_too_large(self, worker: Worker) -> bool:
        """Whether a busy worker is over its own cap, or is the largest while all together are over theirs."""
        worker.measure()
        if worker.size > self.max_bytes:
            return True
        if self._total() > self._max_total:
            for lane in self._lanes:
                lane.end_idle(0)
        busy = (each for lane in self._lanes for each in lane.busy)
        return self._total() > self._max_total and all(each.size <= worker.size for each in busy)

    def is_bloated(self, worker: Worker) -> bool:
        """Whether what a worker kept from earlier jobs would leave the next one too little room."""
        worker.measure()
        return worker.size - BASE_BYTES > (self.max_bytes - BASE_BYTES) / 4

    def _total(self) -> int:
        return sum(each.size for lane in self._lanes for each in (*lane.idle, *lane.busy))


@cache
def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
