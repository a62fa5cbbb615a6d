"""A job's priority falls as it ages, so the system runs easy requests before hard ones.

This comes close to least attained service, which needs no guess at what is hard. A process cannot take its priority
back, but on Linux each thread has its own. So a worker runs each job on a new thread, and only that one is lowered.
Other systems have no such priorities, and there all jobs share the cores equally.
"""

import os
import sys
from bisect import bisect
from contextlib import suppress
from pathlib import Path

# This stands for Linux's idle policy, which has a fifth of the weight of the greatest niceness, and gives way at once
# to a process that wakes.
IDLE = 20

_SECONDS = (0.02, 0.04, 0.12, 0.4, 1.2)  # the age from which each level after the first applies
_NICENESS = (0, 5, 12, 16, 19, IDLE)
_GENTLE_NICENESS = (
    0,
    2,
    3,
    4,
    6,
    8,
)  # The last still gets a seventh of a core that another program wants.

FIRST_LEVEL_SECONDS = _SECONDS[0]


def level_after(seconds: float) -> int:
    return bisect(_SECONDS, seconds)


def niceness_at(level: int, gently: bool = False) -> int:
    return (_GENTLE_NICENESS if gently else _NICENESS)[level]


def lower_thread(niceness: int, thread: int = 0) -> None:
    """Lowers a thread, or else the calling one. Niceness counts from that of the calling process's main thread."""
    if sys.platform == "linux" and niceness:
        with suppress(OSError):  # It may have ended.
            base = os.getpriority(os.PRIO_PROCESS, os.getpid())
            os.setpriority(os.PRIO_PROCESS, thread, min(19, base + niceness))
            if niceness == IDLE:
                os.sched_setscheduler(thread, os.SCHED_IDLE, os.sched_param(0))


def lower_job(niceness: int, worker: int) -> None:
    """Lowers the job that a worker is running. It is done from outside, so it works inside a native call too."""
    if sys.platform == "linux":
        with suppress(OSError):
            for thread in {int(each.name) for each in Path(f"/proc/{worker}/task").iterdir()} - {worker}:
                lower_thread(niceness, thread)
