"""Holds a worker before a given epoch is saved, or a given problem is searched. `site/` has the workers' side."""

import os
import shutil

from tests.cluster.network import DATA
from tests.support import ROOT

ENVIRONMENT = {
    "PYTHONPATH": os.pathsep.join([str(ROOT / "tests/cluster/search/site"), str(ROOT)]),
    "TEST_GATES": str(DATA / "gates"),
}


class Gates:
    """They begin open. `kind` is "epoch" or "problem"."""

    def __init__(self, workers):
        self._folders = {worker: worker.data / "gates" for worker in workers}
        for folder in self._folders.values():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()

    def allow(self, kind, last, *workers):
        """Lets these workers, or all, go up to that number."""
        for worker in workers or self._folders:
            (self._folders[worker] / "new").write_text(str(last))
            (self._folders[worker] / "new").replace(self._folders[worker] / kind)

    def open(self, kind, *workers):
        self.allow(kind, 10**9, *workers)

    def holds(self, kind, worker):
        """Says whether a live process of the worker is in the middle of such work."""
        held = {int(path.name.rpartition("-")[2]) for path in self._folders[worker].glob(f"waiting-{kind}-*")}
        return bool(held) and any(process.pid in held for process in worker.processes())

    def make_trials_slow_to_unwind(self):
        for folder in self._folders.values():
            (folder / "slow").touch()

    @property
    def has_tune_dropped_a_trial(self):
        return any((folder / "dropped").exists() for folder in self._folders.values())
