"""The quick lane. It gathers concurrent requests into batches, without ever making a lone one wait."""

import asyncio
from collections import deque
from dataclasses import replace
from typing import NamedTuple

from symint.distributed.monitoring.metrics import Metric, Recorder
from symint.serving.jobs import Job, Kind
from symint.serving.replies import Reply
from symint.serving.runner import LARGEST_BATCH, Runner


class Outcome(NamedTuple):
    reply: Reply | None  # None if the integral needs the slow lane
    age: float  # in seconds
    was_alone: bool = True


class QuickLane:
    """Requests with the same options that wait for a worker go to it together.

    Only the cheapest model is asked about such a batch. An integral that it leaves then gets the rest of the first
    round in a turn of its own, so that none waits for another. `serve.batch` has one queue for all options, and
    needs Ray.
    """

    def __init__(self, runner: Runner, meter: Recorder) -> None:
        self._runner, self._meter = runner, meter
        self._waiting: dict[str, deque[tuple[str, asyncio.Future[Outcome]]]] = {}
        self._batches: set[asyncio.Task[None]] = set()  # the event loop holds its tasks only weakly

    async def solve(self, job: Job) -> Outcome:
        """Takes a job for one integral through the first round."""
        key, future = repr((job.arguments, job.timeout, job.sets)), asyncio.get_running_loop().create_future()
        self._waiting.setdefault(key, deque()).append((job.items[0], future))
        self._batches.add(task := asyncio.create_task(self._run_batch(key, job)))
        task.add_done_callback(self._batches.discard)
        outcome: Outcome = await future
        if outcome.reply or outcome.was_alone:
            return outcome
        async with self._runner.quick_turn() as turn:
            (reply,) = await self._runner.run_quickly(turn, replace(job, kind=Kind.FIRST_ROUND))
        return Outcome(reply, turn.account.seconds)

    async def _run_batch(self, key: str, job: Job) -> None:
        """Each request starts one of these, which finds nothing to do if an earlier one has taken its integral."""
        async with self._runner.quick_turn() as turn:
            if not (batch := self._take(key)):
                return
            self._meter.record(Metric.BATCH_SIZE, len(batch), "quick lane")
            kind = Kind.FIRST_ROUND if len(batch) == 1 else Kind.CHEAPEST_MODEL
            try:
                replies = await self._runner.run_quickly(turn, replace(job, kind=kind, items=[*batch.values()]))
            except Exception as error:
                for future in batch:
                    if not future.done():
                        future.set_exception(error)
                return
        for future, reply in zip(batch, replies, strict=True):
            if not future.done():  # Its caller may have hung up.
                future.set_result(Outcome(reply, turn.account.seconds, was_alone=len(batch) == 1))

    def _take(self, key: str) -> "dict[asyncio.Future[Outcome], str]":
        queue = self._waiting.get(key, deque())
        taken = [queue.popleft() for _ in range(min(len(queue), LARGEST_BATCH))]
        if not queue:
            self._waiting.pop(key, None)
        return {future: integrand for integrand, future in taken if not future.done()}
