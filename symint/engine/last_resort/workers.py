"""The caller's side of the SymPy processes: starting, asking, killing and reusing them.

They are started as programs of their own, not through `multiprocessing`, which would import the caller's script
again and so need a main guard.
"""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

from symint.budget import Budget, OutOfTimeError, check_time, uncounted, wait_for

START_SECONDS = 120
MAX_IDLE = 4


class Worker:
    """Speaks JSON lines with one solver in `worker.py`, which first sends its process id."""

    def __init__(self) -> None:
        self._solver: int | None = None
        self._connect()

    def _connect(self) -> None:
        self._requests, replies = _fork_server.start_solver()
        self._messages: SimpleQueue[Any] = SimpleQueue()  # None once the solver has ended
        threading.Thread(target=_listen, args=(replies, self._messages), daemon=True).start()

    def ask(self, request: dict[str, Any]) -> list[str]:
        """Returns SymPy's answers, or none if it fails or crashes. If time runs out first, its process is killed."""
        check_time()
        with uncounted():
            solver = self._wait_until_ready()
        try:
            with suppress(BrokenPipeError):
                self._requests.write(f"{json.dumps(request)}\n".encode())
            answers = self._next_message()
        except BaseException:
            with suppress(OSError):
                os.kill(solver, getattr(signal, "SIGKILL", signal.SIGTERM))
            self.close()
            raise
        if answers is None:
            self.close()
        return list(answers or ())

    def _wait_until_ready(self) -> int:
        if self._solver and not self._messages.empty():  # it died while it was idle
            self.close()
        for _attempt in range(2):
            if self._requests.closed:
                self._connect()
            try:
                with Budget(START_SECONDS) as budget:
                    self._solver = self._solver or self._next_message()
            except OutOfTimeError:
                if budget.remaining > 0:  # the work was stopped
                    raise
                raise RuntimeError(f"the SymPy process did not start within {START_SECONDS} s") from None
            if self._solver:
                return self._solver
            self.close()
        raise RuntimeError("the SymPy process could not start")

    def _next_message(self) -> Any:
        return wait_for(lambda seconds: self._messages.get(timeout=seconds), Empty)

    def close(self) -> None:
        """An idle solver ends when its input closes."""
        self._solver = None
        self._requests.close()


def _listen(replies: IO[bytes], messages: SimpleQueue[Any]) -> None:
    with replies, suppress(ValueError):  # a kill may cut a line short
        for line in replies:
            messages.put(json.loads(line))
    messages.put(None)


class _ForkServer:
    """A process that imports SymPy once, and forks a solver for each pair of pipes that it is sent. It ends, with all
    its solvers, when this process does. Windows cannot fork, so there each solver imports SymPy itself."""

    def __init__(self) -> None:
        self.niceness = 0
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def start_solver(self) -> tuple[IO[bytes], IO[bytes]]:
        """Starts a solver's process, and returns its input and its output."""
        if sys.platform == "win32":
            process = self._launch(subprocess.PIPE, subprocess.PIPE)
            return process.stdin.raw, process.stdout
        (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
        with self._lock, suppress(ConnectionError):  # if the server has just died, so does this solver
            if self._process is None or self._process.poll() is not None:
                self._control, theirs = socket.socketpair()
                with theirs:
                    self._process = self._launch(theirs, subprocess.DEVNULL)
                threading.Thread(target=self._process.wait, daemon=True).start()  # so that it leaves no zombie
            socket.send_fds(self._control, [b"."], [its_input, its_output])
        os.close(its_input)
        os.close(its_output)
        return os.fdopen(requests, "wb", buffering=0), os.fdopen(replies, "rb")

    def _launch(self, stdin: Any, stdout: int) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "symint.engine.last_resort.worker", str(self.niceness)],
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            # A fixed hash seed makes SymPy's answers repeatable.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path))), "PYTHONHASHSEED": "0"},
            process_group=0,  # Ctrl-C is for the caller, who then ends the work
        )

    def stop(self) -> None:
        """Kills the server, which may still be loading and would not notice that this process has ended."""
        if self._process and self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def forget(self) -> None:
        """Drops the server in a forked copy of this process, since the server answers only the original."""
        if self._process:
            self._control.close()
        self._lock, self._process = threading.Lock(), None
        _idle.clear()


_fork_server = _ForkServer()
_idle: list[Worker] = []
atexit.register(_fork_server.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_fork_server.forget)


def prepare(niceness: int | None = None) -> None:
    """Starts loading SymPy in the background, if no worker is at hand. `niceness` lowers its priority."""
    _fork_server.niceness = niceness or _fork_server.niceness
    if not _idle:
        with suppress(OSError):  # `borrow_worker` meets the same error, and reports it for its own task
            _idle.append(Worker())


@contextmanager
def borrow_worker() -> Iterator[Worker]:
    """Lends a worker for this thread alone."""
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
