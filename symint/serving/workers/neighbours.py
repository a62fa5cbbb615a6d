"""Tells whether other programs keep this machine's cores busy, in which case a job at a low priority would starve."""

import os
import sys
from time import monotonic

import psutil

LOOK_SECONDS = 0.5

# The shares of the cores above which other programs count as busy, and below which they no longer do. The second is
# lower because jobs that keep their priority take some of that share.
BUSY_SHARE, QUIET_SHARE = 0.7, 0.3


class Neighbours:
    """Only time in user mode at normal priority is counted, so the lowered jobs of other replicas are left out."""

    def __init__(self) -> None:
        self.are_busy = False
        self.own_seconds = 0.0  # that this server's workers have used at normal priority
        self._looked, self._used = monotonic(), 0.0
        self.look()
        self.are_busy = False  # The first look only takes a reading.

    def look(self) -> None:
        """Judges by the time since the last look."""
        if sys.platform != "linux":
            return
        cores = os.sched_getaffinity(0)
        used = sum(each.user for core, each in enumerate(psutil.cpu_times(percpu=True)) if core in cores)
        if os.getpriority(os.PRIO_PROCESS, 0) <= 0:
            used -= self.own_seconds + os.times().user
        earlier, self._looked = self._looked, monotonic()
        least = (QUIET_SHARE if self.are_busy else BUSY_SHARE) * len(cores) * (self._looked - earlier)
        self.are_busy, self._used = used - self._used > least, used
