"""The server's handle on one worker."""

import asyncio
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from symint.forking import kill
from symint.serving.workers.messages import FORK_SERVER, Setup, packed, read

BASE_BYTES = 32 * 2**20  # is charged to each worker, for its copies of the pages that it shared at first


class Worker:
    """A worker process, which starts at once. `on_end` is called if it dies without being told to end."""

    def __init__(self, setup: Setup, on_end: Callable[["Worker"], None]) -> None:
        self.pid = 0  # until it is ready
        self.size = BASE_BYTES  # of its own memory, when that was last measured
        self.has_ended = False
        self.idle_since = time.monotonic()
        self.messages: asyncio.Queue[Any] = asyncio.Queue()  # None once it has ended
        self._has_started = asyncio.Event()
        self._listening = asyncio.create_task(self._listen(setup, on_end))

    async def _listen(self, setup: Setup, on_end: Callable[["Worker"], None]) -> None:
        with suppress(EOFError, OSError, psutil.Error):
            reader, self._writer = await asyncio.open_connection(sock=FORK_SERVER.connect(), limit=2**20)
            try:
                self.send(setup)
                self._process = psutil.Process(await read(reader))
                self._shared, self.pid = self._process.memory_info().rss, self._process.pid
                self._has_started.set()
                while True:
                    self.messages.put_nowait(await read(reader))
            finally:
                self._writer.transport.abort()
        self.has_ended = True
        self._has_started.set()
        self.messages.put_nowait(None)
        on_end(self)

    async def is_ready(self) -> bool:
        """Waits until it can take work, or has failed."""
        await self._has_started.wait()
        return not self.has_ended

    def send(self, message: Any) -> None:
        if not self._writer.is_closing():
            self._writer.write(packed(message))

    def end(self) -> None:
        """Kills the worker. If it is still starting, it ends when it finds its connection closed."""
        if self.pid and not self.has_ended:
            kill(self.pid)
        self.has_ended = True
        self._listening.cancel()

    def processor_seconds(self) -> float:
        """Returns its time in user mode, or 0 once it has ended.

        The system's time is left out. Most of that goes to copying shared pages, which is no job's fault.
        """
        with suppress(OSError, psutil.Error):
            if sys.platform == "linux":
                # This is the id of the kernel's clock for that. psutil counts only in hundredths of a second.
                return time.clock_gettime(~self.pid << 3 | 1)
            return float(self._process.cpu_times().user)
        return 0.0

    def measure(self) -> None:
        with suppress(psutil.Error):
            self.size = BASE_BYTES + max(0, self._process.memory_info().rss - self._shared)
