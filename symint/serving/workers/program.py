"""The worker's side: it loads what it needs, and then runs one job at a time."""

import faulthandler
import logging
import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import psutil

from symint.budget import OutOfTimeError, use_clock
from symint.engine import last_resort
from symint.errors import InputError
from symint.forking import serve_connections
from symint.serving.jobs import Setback
from symint.serving.logs import log_to_stderr
from symint.serving.workers import priority, relays, work
from symint.serving.workers.messages import FORK_SERVER, End, Order, Row, Setup, packed, receive

WAITING_SHARE = 1 / 8  # of the time that a quick job waits for a core, this much counts against its moment
READING_INTERVAL = 0.001  # seconds between two readings of the processor time, each of which is a system call

_log = logging.getLogger("symint.serving.workers")


def prepare(connection: socket.socket) -> Callable[[], None]:
    connection.setblocking(True)
    setup: Setup = receive(connection)
    work.equip(setup.equipment)
    return partial(serve, connection, setup)


def serve(connection: socket.socket, setup: Setup) -> None:
    """Runs jobs until the server hangs up."""
    _confine(setup)
    relays.connect(connection)
    last_resort.delegate_to(relays.RelayedSympy())
    with suppress(EOFError, OSError):
        connection.sendall(packed(os.getpid()))
        while True:
            if isinstance(order := receive(connection), Order):  # Anything else answers a job that has ended.
                connection.sendall(packed(_on_a_new_thread(partial(_run, order, connection))))


def _on_a_new_thread(run: Callable[[], End]) -> End:
    """The thread's priority will fall, and this one's must not."""
    ends: list[End] = []
    thread = threading.Thread(target=lambda: ends.append(run()))
    thread.start()
    thread.join()
    relays.forget_answers()
    return ends[0]


def _run(order: Order, connection: socket.socket) -> End:
    priority.lower_thread(order.niceness)
    use_clock(_patient_clock() if order.is_quick else perf_counter)
    last: list[Any] = []
    try:
        for count, outcome in enumerate(work.outcomes_of(order.job), 1):
            if count < len(order.job.items):
                connection.sendall(packed(Row(outcome)))
            else:
                last.append(outcome)
    except InputError as error:
        return End([], error)
    except OutOfTimeError:
        return End([], Setback.TIMEOUT)
    except MemoryError:
        return End([], Setback.OUT_OF_MEMORY)
    except (EOFError, ConnectionError):
        return End([], Setback.WORKER_LOST)  # The server has gone.
    except Exception:
        _log.exception("%s failed", order.job.kind)
        return End([], Setback.FAULT)
    return End(last)


def _patient_clock() -> Callable[[], float]:
    """Returns a clock that runs slowly while this process waits for a core.

    The quick lane's moment is there to tell easy integrals from hard ones. By the wall clock, a pause of 20 ms on a
    busy machine would send an easy one to the slow lane, to start again behind the hard ones.
    """
    read_at, used, excused = perf_counter(), process_time(), 0.0

    def clock() -> float:
        nonlocal read_at, used, excused
        if (now := perf_counter()) > read_at + READING_INTERVAL:
            earlier, used = used, process_time()
            excused += (1 - WAITING_SHARE) * max(0.0, now - read_at - (used - earlier))
            read_at = now
        return now - excused

    return clock


def _confine(setup: Setup) -> None:
    """The server ends a worker that it sees to be over the cap. These hold even if the server is not looking."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError, OSError):
            # Room that is reserved and never used counts here too, so this limit is wider than the cap.
            most = psutil.Process().memory_info().data + 2 * setup.max_bytes
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(OSError):  # If the machine runs out of memory, a worker goes before the server.
            Path("/proc/self/oom_score_adj").write_text("1000")
    if not FORK_SERVER.forks:
        threading.Thread(target=_end_with, args=[psutil.Process(setup.server)], daemon=True).start()


def _end_with(server: psutil.Process) -> None:
    server.wait()
    os._exit(0)


if __name__ == "__main__":
    faulthandler.enable()  # A crash in a native call then says where it was.
    log_to_stderr(logging.DEBUG)  # The library logs its own faults at this level, and nothing else.
    serve_connections(prepare)
