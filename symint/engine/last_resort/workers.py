"""The caller's side of the SymPy processes: starting, asking, killing and reusing them."""

import json
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, Protocol

from symint.budget import Budget, OutOfTimeError, check_time, time_left, uncounted
from symint.forking import ForkServer, kill

START_SECONDS = 120
MAX_IDLE = 4
POLL_SECONDS = 0.1  # Windows delivers Ctrl-C only between waits


class Solver(Protocol):
    def ask(self, request: dict[str, Any]) -> list[str]:
        """Returns SymPy's answers, or none if it fails. Raises `OutOfTimeError` if the budget in force runs out."""


class Worker:
    """Speaks JSON lines with one solver in `worker.py`, which first sends its process id."""

    def __init__(self) -> None:
        self._solver: int | None = None
        self._connect()

    def _connect(self) -> None:
        self._connection = _fork_server.connect()
        replies, self._is_closed = self._connection.makefile("rb"), False
        self._messages: SimpleQueue[Any] = SimpleQueue()  # None once the solver has ended
        threading.Thread(target=_listen, args=(replies, self._messages), daemon=True).start()

    def ask(self, request: dict[str, Any]) -> list[str]:
        """Returns SymPy's answers, or none if it fails or crashes. If time runs out first, its process is killed."""
        check_time()
        with uncounted():
            solver = self._wait_until_ready()
        try:
            with suppress(ConnectionError):
                self._connection.sendall(f"{json.dumps(request)}\n".encode())
            answers = self._next_message()
        except BaseException:
            kill(solver)
            self.close()
            raise
        if answers is None:
            self.close()
        return list(answers or ())

    def _wait_until_ready(self) -> int:
        if self._solver and not self._messages.empty():  # it died while it was idle
            self.close()
        for _attempt in range(2):
            if self._is_closed:
                self._connect()
            try:
                with Budget(START_SECONDS):
                    self._solver = self._solver or self._next_message()
            except OutOfTimeError:
                raise RuntimeError(f"the SymPy process did not start within {START_SECONDS} s") from None
            if self._solver:
                return self._solver
            self.close()
        raise RuntimeError("the SymPy process could not start")

    def _next_message(self) -> Any:
        while True:
            check_time()
            with suppress(Empty):
                return self._messages.get(timeout=min(POLL_SECONDS, time_left()))

    def close(self) -> None:
        """An idle solver ends when its input closes."""
        self._solver, self._is_closed = None, True
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_WR)
        self._connection.close()


def _listen(replies: IO[bytes], messages: SimpleQueue[Any]) -> None:
    with replies, suppress(ValueError, OSError):  # a kill may cut a line short
        for line in replies:
            messages.put(json.loads(line))
    messages.put(None)


_fork_server = ForkServer("symint.engine.last_resort.worker", {}, is_silent=True)
_idle: list[Worker] = []
_delegate: Solver | None = None
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def delegate_to(solver: Solver) -> None:
    """Makes this process start no solvers of its own. The service runs SymPy in its own workers, under its caps."""
    global _delegate
    _delegate = solver


def prepare() -> None:
    """Starts loading SymPy in the background, if no worker is at hand."""
    if not (_idle or _delegate):
        with suppress(OSError):  # `borrow_worker` meets the same error, and reports it for its own task
            _idle.append(Worker())


@contextmanager
def borrow_worker() -> Iterator[Solver]:
    """Lends a worker for this thread alone."""
    if _delegate:
        yield _delegate
        return
    try:
        worker = _idle.pop()
    except IndexError:
        with uncounted():
            worker = Worker()
    try:
        yield worker
    finally:
        if len(_idle) < MAX_IDLE:
            _idle.append(worker)
        else:
            worker.close()
