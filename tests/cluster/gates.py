"""Holds a job's work on a worker, so that a fault surely strikes in the middle of it, on a machine of any speed."""

import os
from pathlib import Path

from tests.support import ROOT

ENVIRONMENT = {"PYTHONPATH": os.pathsep.join([str(ROOT), str(Path(__file__).parent / "gated")])}


class Gate:
    """Each piece of work that a worker takes up waits here, until it is let through or the gate is opened."""

    def __init__(self, worker):
        self._folder = worker.home / "gate"
        self._folder.mkdir(exist_ok=True)
        for name in ("arrived", "passed"):
            (self._folder / name).write_bytes(b"")
        (self._folder / "open").unlink(missing_ok=True)

    @property
    def arrived(self):
        return (self._folder / "arrived").stat().st_size

    @property
    def holds_work(self):
        return self.arrived > (self._folder / "passed").stat().st_size

    def let_through(self):
        """Passes what has arrived so far. After a kill, it forgets the work that died at the gate."""
        os.truncate(self._folder / "passed", self.arrived)

    def open(self):
        (self._folder / "open").touch()
