"""Python runs this as it starts. It lets a test stop real work at a known point, so that a fault falls inside it.

`tests.cluster.search.gates` sets the limits. They are files on the host's own disk.
"""

import os
import sys
import time
from importlib.machinery import PathFinder
from pathlib import Path
from types import SimpleNamespace

GATES = Path(os.environ["TEST_GATES"])


def wait_at_gate(kind, number):
    waiting = GATES / f"waiting-{kind}-{os.getpid()}"
    while (limit := GATES / kind).exists() and number > int(limit.read_text()):
        waiting.touch()
        time.sleep(0.1)
    waiting.unlink(missing_ok=True)


def gate_epochs(run):
    def save_checkpoint(file, identity, trainer, save=run.save_checkpoint):
        wait_at_gate("epoch", len(trainer.history))
        save(file, identity, trainer)

    run.save_checkpoint = save_checkpoint


def gate_problems(practice):
    def explore(self, exercise, explore=practice.Explorer.__call__):
        wait_at_gate("problem", int(exercise.seed.rpartition(":")[2]))
        return explore(self, exercise)

    practice.Explorer.__call__ = explore


def unwind_slowly(trial):
    from ray.tune.trainable import FunctionTrainable

    def report(metrics, report=trial.tune.report):
        try:
            report(metrics)
        except SystemExit:
            time.sleep(5 * (GATES / "slow").exists())
            raise

    def reset_config(self, config, reset=FunctionTrainable.reset_config):
        if not (is_reset := reset(self, config)):
            (GATES / "dropped").touch()
        return is_reset

    trial.tune.report, FunctionTrainable.reset_config = report, reset_config


def hasten_clock(tuning):
    tuning.time = SimpleNamespace(monotonic=lambda: time.monotonic() * int(os.environ.get("TEST_CLOCK_SPEED", "1")))


class AfterImport:
    """Changes a module once it has been imported, so that no process imports more than it would."""

    def __init__(self, changes):
        self._changes = changes

    def find_spec(self, name, path, target=None):
        if name not in self._changes:
            return None
        spec = PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (execute(module), self._changes[name](module))
        return spec


ON_A_WORKER = {
    "symint.learning.training.run": gate_epochs,
    "symint.learning.iteration.practice": gate_problems,
    "symint.distributed.trial": unwind_slowly,
}
ON_THE_DRIVER = {"symint.distributed.tuning": hasten_clock}
sys.meta_path.insert(0, AfterImport(ON_A_WORKER if "default_worker" in " ".join(sys.orig_argv) else ON_THE_DRIVER))
