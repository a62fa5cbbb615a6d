"""Gathers concurrent requests into batches, without ever making a lone one wait."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Coalescer(Generic[Key, Item, Outcome]):
    """Each key has one batch at work at a time. What arrives meanwhile makes the next.

    `serve.batch` has one queue for all keys, and needs Ray.
    """

    def __init__(self, work: Callable[[Key, list[Item]], Awaitable[Sequence[Outcome]]], largest: int) -> None:
        self._work, self._largest = work, largest
        self._queues: dict[Key, deque[tuple[Item, asyncio.Future[Outcome]]]] = {}
        self._drains: dict[Key, asyncio.Task[None]] = {}  # the event loop holds its tasks only weakly

    def submit(self, key: Key, item: Item) -> "asyncio.Future[Outcome]":
        future = asyncio.get_running_loop().create_future()
        if key not in self._queues:
            self._queues[key], self._drains[key] = deque(), asyncio.create_task(self._drain(key))
        self._queues[key].append((item, future))
        return future

    async def _drain(self, key: Key) -> None:
        queue = self._queues[key]
        while queue:
            taken = [queue.popleft() for _ in range(min(len(queue), self._largest))]
            if not (batch := [(item, future) for item, future in taken if not future.cancelled()]):
                continue
            try:
                outcomes = await self._work(key, [item for item, _ in batch])
            except Exception as error:
                for _, future in batch:
                    if not future.done():
                        future.set_exception(error)
            else:
                for (_, future), outcome in zip(batch, outcomes, strict=True):
                    if not future.done():  # its caller may have hung up
                        future.set_result(outcome)
        del self._queues[key], self._drains[key]
