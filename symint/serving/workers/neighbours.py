"""Tells whether other programs keep this machine's cores busy, in which case a job at a low priority would starve."""

import os
import sys

import psutil

LOOK_SECONDS = 0.5

# The shares above which other programs count as busy, and below which they no longer do. The second is lower because
# jobs that keep their priority take some of that share.
BUSY_SHARE, QUIET_SHARE = 0.7, 0.3


class Neighbours:
    """Compares the time of other programs at normal priority with the time that this server used or left idle.

    Time at a lower priority that is not this server's counts for neither, since it may be another replica's.
    """

    def __init__(self) -> None:
        self.are_busy = False
        self._is_lowered = sys.platform == "linux" and os.getpriority(os.PRIO_PROCESS, 0) > 0
        self._normal = self._lowered = 0.0  # seconds that the workers have used
        self._earlier = self._totals()

    def note_own(self, seconds: float, is_lowered: bool) -> None:
        if is_lowered:
            self._lowered += seconds
        else:
            self._normal += seconds

    def look(self) -> None:
        """Judges by the time since the last look."""
        earlier, self._earlier = self._earlier, self._totals()
        theirs, ours = (after - before for before, after in zip(earlier, self._earlier, strict=True))
        self.are_busy = theirs > (QUIET_SHARE if self.are_busy else BUSY_SHARE) * (theirs + ours)

    def _totals(self) -> tuple[float, float]:
        """Returns their seconds and ours, in user mode."""
        if sys.platform != "linux":
            return 0.0, 0.0
        cores, own = os.sched_getaffinity(0), self._normal + os.times().user
        times = [each for core, each in enumerate(psutil.cpu_times(percpu=True)) if core in cores]
        theirs = sum(each.user for each in times) - (0.0 if self._is_lowered else own)
        return theirs, own + self._lowered + sum(each.idle + each.iowait for each in times)
