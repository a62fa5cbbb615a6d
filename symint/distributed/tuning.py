"""Runs a search's studies side by side in one Ray Tune experiment.

Tune takes one searcher and one scheduler, so these two share out the work: each model has its own study, with its own
TPE and ASHA. Tune's `OptunaSearch`, `ASHAScheduler` and `Tuner.restore` are not used. They resume from a periodic
snapshot, which repeats trials that finished after it, and they store a stopped trial as complete.
"""

import io
import logging
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import ray
from optuna.trial import FrozenTrial, TrialState
from ray import tune
from ray.tune import TuneError
from ray.tune.experiment import Trial
from ray.tune.schedulers import FIFOScheduler, TrialScheduler
from ray.tune.search import Searcher

from symint.distributed.cluster import is_private
from symint.distributed.losses import any_loss_fails_one_trial
from symint.distributed.meter import RayRecorder
from symint.distributed.monitoring.metrics import Metric, Recorder
from symint.distributed.resources import RESTARTS, Resources
from symint.distributed.trial import run_trial
from symint.errors import InputError
from symint.learning.training.checkpoints import missing_checkpoint
from symint.learning.training.course import Material
from symint.learning.training.loop import Epoch
from symint.learning.training.search import Search
from symint.learning.training.studies import value_of

SILENT_SECONDS = 600  # without an epoch, before the search says so

_log = logging.getLogger(__name__)


def run_search(
    search: Search,
    material: Material,
    resources: Resources,
    time_budget: float | None,
    on_finish: Callable[[str, FrozenTrial], None],
) -> None:
    """Runs the trials that remain, until they are done or the time is spent."""
    remaining = sum(study.unstarted for study in search.studies.values())
    logging.getLogger("ray.tune").setLevel(logging.CRITICAL)  # failures are recorded in the studies
    recorder = RayRecorder()
    director = _Director(search, on_finish, recorder)
    trainable = tune.with_parameters(run_trial, material=material, resources=resources)
    # Nothing reads Tune's own files back, so they stay on this node, where no failure of the storage can touch them.
    temporary = ray.get_runtime_context().get_temp_dir()
    experiment = tempfile.TemporaryDirectory(prefix="tune-", dir=temporary, ignore_cleanup_errors=True)
    tuner = tune.Tuner(
        tune.with_resources(trainable, {"cpu": resources.cpus, "gpu": resources.gpus}),
        tune_config=tune.TuneConfig(
            search_alg=_Searcher(director),
            scheduler=_Scheduler(director),
            num_samples=-1,
            # Without a number, Tune keeps one trial waiting, and an autoscaler adds one node at a time.
            max_concurrent_trials=None if is_private() else remaining,
            time_budget_s=time_budget,
            reuse_actors=True,
            trial_dirname_creator=lambda trial: trial.trial_id,
        ),
        run_config=tune.RunConfig(
            name="experiment",
            storage_path=experiment.name,
            callbacks=[_Watchdog(director)],
            verbose=0,
        ),
    )
    try:
        # Tune's banner would point to the folder that is removed below.
        with experiment, redirect_stdout(io.StringIO()), recorder.holding_gauges(), any_loss_fails_one_trial():
            tuner.fit()
    except TuneError as error:  # Tune wraps whatever its scheduler raises
        raise error.__context__ or error from None


class _Director:
    """Keeps the studies, and decides which trial starts and which stops."""

    def __init__(self, search: Search, on_finish: Callable[[str, FrozenTrial], None], recorder: Recorder) -> None:
        self.search, self.on_finish, self._recorder = search, on_finish, recorder
        self.running: dict[str, tuple[str, int]] = {}  # the model and the trial's number, by Tune's id
        self.last_heard = time.monotonic()
        # These count by model and trial number, since the trial's last new epoch.
        self._crashes, self._drops = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
        for model in search.studies:
            self._measure(model)

    def __reduce__(self) -> tuple[Any, ...]:
        return object, ()  # Tune snapshots its searcher and scheduler, and nothing reads that back

    def start(self, trial_id: str) -> dict[str, Any] | str | None:
        """The next trial, from the model that is furthest behind. None means "ask again later"."""
        studies = self.search.studies
        if not self.running and not any(study.unstarted for study in studies.values()):
            return Searcher.FINISHED
        ready = [model for model, study in studies.items() if study.may_start()]
        if not ready:
            return None
        model = max(ready, key=lambda model: studies[model].unstarted)
        self.running[trial_id] = model, studies[model].start().number
        self._measure(model)
        return self.config(trial_id)

    def config(self, trial_id: str) -> dict[str, Any]:
        """What a worker needs to run the trial from its last epoch."""
        search, (model, number) = self.search, self.running[trial_id]
        trial = search.studies[model].trials()[number]
        checkpoint = search.checkpoint(model, trial)
        return {"plan": search.plan(model, trial), "checkpoint": checkpoint, "stem": search.stem(model, trial)}

    def hear(self, trial_id: str, result: dict[str, Any]) -> bool:
        """Records a result, and says whether the trial goes on."""
        if trial_id not in self.running:
            return False
        if result.get("code") == "unusable_gpu":  # no fault of the trial's, which is left to resume
            raise InputError("unusable_gpu", f"on node-{result['placement/node']}, {result['failure']}")
        if result.get("code") == "bad_storage":
            self._wait_for_storage(trial_id, f"node-{result['placement/node']} cannot use it: {result['failure']}")
            return False
        if "failure" in result:
            self._fail(trial_id, result["failure"])
            return False
        model, number = self.running[trial_id]
        if not (checkpoint := self.search.scratch / result["checkpoint"]).is_file():
            raise missing_checkpoint(checkpoint)
        study, epoch = self.search.studies[model], Epoch(**_section(result, "epoch"))
        study.name_checkpoint(number, checkpoint.name)
        if study.record(number, epoch, _section(result, "placement")):
            self.last_heard = time.monotonic()
            del self._crashes[model, number], self._drops[model, number]
            self._measure(model, epoch)
        if epoch.number < study.space.epochs and not study.should_stop(number):
            return True
        study.finish(number, stopped_early=epoch.number < study.space.epochs)
        self._close(trial_id)
        return False

    def crashed(self, trial_id: str, cause: str) -> None:
        """Lets a trial whose worker has died or raised an error start again."""
        self._restart(trial_id, self._crashes, RESTARTS, f"gave up after {RESTARTS} restarts: {cause}")

    def dropped(self, trial_id: str, cause: str) -> None:
        """Lets a trial that Tune has ended without a word start again."""
        # Tune drops a trial whose worker is slow to end the one before, so each other trial can cost it one start.
        allowed = RESTARTS + sum(study.space.trials for study in self.search.studies.values())
        self._restart(trial_id, self._drops, allowed, f"Ray Tune keeps dropping it: {cause}")

    def _wait_for_storage(self, trial_id: str, problem: str) -> None:
        """Lets a trial start again once the storage answers. Storage that keeps failing stops the search, and spends
        no trial."""
        self.search.scratch.is_folder()  # waits out an outage
        if self._crashes[self.running[trial_id]] >= RESTARTS:
            raise InputError("bad_storage", f"--storage must be a path or URI that all nodes share, and {problem}")
        self.crashed(trial_id, problem)

    def _restart(self, trial_id: str, setbacks: Counter[tuple[str, int]], allowed: int, reason: str) -> None:
        model, number = self.running[trial_id]
        setbacks[model, number] += 1
        if setbacks[model, number] > allowed:
            self._fail(trial_id, reason)
        else:
            del self.running[trial_id]
            self.search.studies[model].interrupt(number)

    def _fail(self, trial_id: str, reason: str) -> None:
        model, number = self.running[trial_id]
        self.search.studies[model].fail(number, reason)
        self._close(trial_id)

    def _close(self, trial_id: str) -> None:
        model, number = self.running.pop(trial_id)
        self.search.discard_losers(model)
        self._measure(model)
        self.on_finish(model, self.search.studies[model].trials()[number])

    def _measure(self, model: str, latest: Epoch | None = None) -> None:
        study, labels = self.search.studies[model], (self.search.output.resolve().name, model)
        for state in TrialState:
            count = study.unstarted if state == TrialState.WAITING else len(study.trials(state))
            self._recorder.record(Metric.TRIALS, count, *labels, state.name.lower())
        if best := study.best:
            self._recorder.record(Metric.BEST_ACCURACY, max(0, round(value_of(best), 6)), *labels)
        if latest:
            self._recorder.record(Metric.TRIAL_EPOCHS, 1, *labels)
            self._recorder.record(Metric.TRIAL_LOSS, latest.validation_loss, *labels)


def _section(result: dict[str, Any], name: str) -> dict[str, Any]:
    """Tune flattens nested results."""
    return {key.partition("/")[2]: value for key, value in result.items() if key.startswith(f"{name}/")}


def _cause(trial: Trial) -> str:
    """`Trial.get_error` reads a copy of this file, which Tune makes only later."""
    text = Path(trial.error_file).read_text().strip() if trial.error_file else ""
    return text.rpartition("\n")[2] or "unknown cause"


class _Searcher(Searcher):
    def __init__(self, director: _Director) -> None:
        super().__init__()
        self._director = director

    def suggest(self, trial_id: str) -> Any:
        return self._director.start(trial_id)

    def set_max_concurrency(self, max_concurrent: int) -> bool:
        """Takes over the count of running trials from Tune, which would go on counting those that it has dropped."""
        return True

    def on_trial_complete(self, trial_id: str, result: dict[str, Any] | None = None, error: bool = False) -> None:
        """The scheduler has heard of every ending but an error, or the time budget, which leaves a trial to resume."""

    def save(self, checkpoint_path: str) -> None:
        """The studies are the state."""


class _Scheduler(FIFOScheduler):
    def __init__(self, director: _Director) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._director = director

    def on_trial_result(self, tune_controller: Any, trial: Any, result: dict[str, Any]) -> str:
        return TrialScheduler.CONTINUE if self._director.hear(trial.trial_id, result) else TrialScheduler.STOP

    def on_trial_error(self, tune_controller: Any, trial: Any) -> None:
        if trial.trial_id not in self._director.running:
            return
        if trial.should_recover():  # Tune itself restarts only a trial whose node was drained, which is no setback
            trial.set_config(self._director.config(trial.trial_id))
        else:
            self._director.crashed(trial.trial_id, _cause(trial))


class _Watchdog(tune.Callback):
    """Compares the studies with Tune's own trials, since Tune can end one without telling its searcher or scheduler."""

    def __init__(self, director: _Director) -> None:
        self._director, self._last_note = director, 0.0

    def on_step_end(self, iteration: int, trials: list[Trial], **info: Any) -> None:
        director = self._director
        open_trials = [each for each in trials if each.trial_id in director.running]
        for trial in open_trials:
            if trial.status in (Trial.ERROR, Trial.TERMINATED):
                director.dropped(trial.trial_id, _cause(trial))
        if (now := time.monotonic()) - max(director.last_heard, self._last_note) > SILENT_SECONDS:
            self._last_note, states = now, Counter(each.status for each in open_trials)
            _log.warning(
                "note: no trial has finished an epoch for %d minutes (running: %d, waiting for a worker: %d)",
                (now - director.last_heard) // 60,
                states[Trial.RUNNING],
                states[Trial.PENDING],
            )
