"""Processes that start in milliseconds, because each is forked from one that has loaded everything already.

That one is started as a program of its own, not through `multiprocessing`, which would import the caller's script
again and so need a main guard. Where a process cannot fork, each one is such a program, and loads for itself.
"""

import atexit
import ctypes
import gc
import os
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

_SET_PARENT_DEATH_SIGNAL = 1  # of Linux's prctl


class ForkServer:
    """Runs `module`, which must call `serve_connections`. It ends, with all that it forked, when this process does."""

    def __init__(
        self, module: str, environment: Mapping[str, str], *, is_silent: bool = False, forks: bool = hasattr(os, "fork")
    ) -> None:
        self._module, self._environment, self.forks = module, environment, forks
        self._output = subprocess.DEVNULL if is_silent else 2
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self.stop)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget)

    def launch(self) -> None:
        """Lets the server begin to load, unless it is running."""
        with self._lock:
            if self.forks and (self._process is None or self._process.poll() is not None):
                self._control, theirs = socket.socketpair()
                with theirs:
                    self._process = self._run("fork", theirs, self._output)

    def connect(self) -> socket.socket:
        """Starts a process, and returns a connection to it without waiting. If it fails, the connection closes."""
        ours, theirs = socket.socketpair()
        if sys.platform == "win32":
            process = self._run("alone", subprocess.PIPE, subprocess.PIPE)
            threading.Thread(target=_share, args=(theirs, process), daemon=True).start()
            return ours
        with theirs, self._lock:
            if not self.forks:
                self._run("alone", theirs, self._output)
                return ours
            self.launch()
            try:
                socket.send_fds(self._control, [b"."], [theirs.fileno()])
            except ConnectionError:  # The server has just died.
                self.stop()
        return ours

    def _run(self, mode: str, stdin: Any, stdout: int) -> "subprocess.Popen[bytes]":
        path = os.pathsep.join(filter(None, map(str, sys.path)))
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", self._module, mode],
            stdin=stdin,
            stdout=stdout,
            stderr=self._output,
            # A fixed hash seed makes SymPy's answers repeatable.
            env={**os.environ, "PYTHONPATH": path, "PYTHONHASHSEED": "0", **self._environment},
            process_group=0,  # Ctrl-C is for the caller, who then ends the work
        )
        threading.Thread(target=process.wait, daemon=True).start()  # so that it leaves no zombie
        return process

    def stop(self) -> None:
        """Kills the server, which may still be loading and would not notice that this process has ended."""
        if self._process and self._process.poll() is None:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def _forget(self) -> None:
        """Drops the server in a forked copy of this process, since the server answers only the original."""
        if self._process:
            self._control.close()
        self._lock, self._process = threading.RLock(), None


def kill(process: int) -> None:
    with suppress(OSError):
        os.kill(process, getattr(signal, "SIGKILL", signal.SIGTERM))


def serve_connections(prepare: Callable[[socket.socket], Callable[[], None]]) -> None:
    """The main function of a `ForkServer`'s module.

    `prepare` is given each connection before the fork, so whatever it loads is shared by all later processes. The
    function that it returns runs in the new process.
    """
    if sys.platform == "win32":
        print(os.getpid(), flush=True)
        connection = socket.fromshare(bytes.fromhex(sys.stdin.readline()))
        print(flush=True)
        return prepare(connection)()
    caller = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    if sys.argv[1] == "alone":
        return prepare(caller)()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the system then clears away those that have ended
    try:
        while descriptors := socket.recv_fds(caller, 1, 1)[1]:
            with socket.socket(fileno=descriptors[0]) as connection, suppress(EOFError, OSError):
                _fork(prepare(connection), caller)
    except Exception:
        traceback.print_exc()
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


def _fork(serve: Callable[[], None], caller: socket.socket) -> None:
    gc.freeze()  # or the child's first collection would copy all the memory that it shares
    if os.fork() == 0:
        try:
            caller.close()
            os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
            if sys.platform == "linux":  # If the server is killed, nobody is left to end this process.
                ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
            serve()
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)


def _share(connection: Any, process: Any) -> None:
    """Windows hands a socket over by the process's id, which differs from its launcher's in a virtual environment."""
    with connection, suppress(OSError, ValueError):
        process.stdin.write(f"{connection.share(int(process.stdout.readline())).hex()}\n".encode())
        process.stdin.flush()
        process.stdout.readline()
