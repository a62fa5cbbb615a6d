"""The caller's side of the SymPy processes: starting, asking, killing and reusing them.

They are started as programs of their own, not through `multiprocessing`, which would import the caller's script
again and so need a main guard.
"""

import atexit
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any

from symint.budget import OutOfTimeError, check_time, time_left, uncounted

START_SECONDS = 120
MAX_IDLE = 4


class Worker:
    """Speaks JSON lines with `worker.py`. `{"ready": pid}` announces each new process that does the work."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "symint.integration.last_resort.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            # A fixed hash seed makes SymPy's answers repeatable.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path))), "PYTHONHASHSEED": "0"},
            start_new_session=True,  # Ctrl-C is for the caller, who then ends the work
        )
        self._messages: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self._solver: int | None = None
        threading.Thread(target=_listen, args=(self._process, self._messages), daemon=True).start()

    def ask(self, request: dict[str, Any]) -> list[str]:
        """SymPy's answers; none if it fails or crashes. If time runs out first, its process is killed."""
        check_time()
        with uncounted():
            solver = self._wait_until_ready()
        self._solver = None
        try:
            assert self._process.stdin
            with suppress(BrokenPipeError):
                self._process.stdin.write(f"\n{json.dumps(request | {'for': solver})}\n".encode())
            message = self._messages.get(timeout=min(time_left(), threading.TIMEOUT_MAX))
        except BaseException as error:
            with suppress(OSError):
                os.kill(solver, getattr(signal, "SIGKILL", signal.SIGTERM))
            raise (OutOfTimeError if isinstance(error, Empty) else error) from None
        if "answers" in message:
            self._solver = solver
        else:
            self._messages.put(message)
        return list(message.get("answers", ()))

    def _wait_until_ready(self) -> int:
        restarted = False
        while self._solver is None or not self._messages.empty():
            try:
                message = self._messages.get(timeout=START_SECONDS)
            except Empty:
                raise RuntimeError(f"the SymPy process did not start within {START_SECONDS} s") from None
            if "ended" in message:
                self.close()
                self._start()
                if restarted:
                    raise RuntimeError(f"the SymPy process could not start (exit status {message['ended']})")
                restarted = True
            self._solver = message.get("ready")
        return self._solver

    def close(self) -> None:
        """Its input closing is the worker's signal to end, so it also ends if the caller is killed."""
        assert self._process.stdin
        self._process.stdin.close()
        if self._solver is None:  # it may still be loading, and would not notice
            self._process.terminate()


def _listen(process: "subprocess.Popen[bytes]", messages: SimpleQueue[dict[str, Any]]) -> None:
    assert process.stdout
    unfinished = b""
    with process.stdout as pipe:
        while chunk := pipe.read(65536):
            *lines, unfinished = (unfinished + chunk).split(b"\n")
            for line in lines:
                with suppress(ValueError):  # blank, or cut short by a kill
                    messages.put(json.loads(line))
    messages.put({"ended": process.wait()})


_idle: list[Worker] = []


def prepare() -> None:
    """Starts loading SymPy in the background, if no worker is at hand."""
    if not _idle:
        with suppress(OSError):  # `borrow_worker` meets the same error, and reports it for its own task
            _idle.append(Worker())


@contextmanager
def borrow_worker() -> Iterator[Worker]:
    """A worker for this thread alone."""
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


@atexit.register
def _close_all() -> None:
    while _idle:
        _idle.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # the parent's workers answer the parent
