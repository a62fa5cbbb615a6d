"""Runs a search's studies side by side in one Ray Tune experiment.

Tune takes one searcher and one scheduler, so these two share out the work: each model has its own study, with its own
TPE and ASHA. Tune's `OptunaSearch`, `ASHAScheduler` and `Tuner.restore` are not used. They resume from a periodic
snapshot, which repeats trials that finished after it, and they store a stopped trial as complete.
"""

import io
import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from optuna.trial import FrozenTrial, TrialState
from ray import tune
from ray.tune import TuneError
from ray.tune.experiment import Trial
from ray.tune.schedulers import FIFOScheduler, TrialScheduler
from ray.tune.search import Searcher

from symint.distributed.cluster import is_private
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
    experiment = search.scratch / "tune"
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
            storage_path=experiment.path,
            storage_filesystem=experiment.filesystem,
            failure_config=tune.FailureConfig(max_failures=RESTARTS),
            callbacks=[_Watchdog(director)],
            verbose=0,
        ),
    )
    try:
        # Tune's banner would point to the folder that is removed below.
        with redirect_stdout(io.StringIO()), recorder.holding_gauges():
            tuner.fit()
    except TuneError as error:  # Tune wraps whatever its scheduler raises
        raise error.__context__ if isinstance(error.__context__, InputError) else error from None
    finally:
        experiment.remove()


class _Director:
    """Keeps the studies, and decides which trial starts and which stops."""

    def __init__(self, search: Search, on_finish: Callable[[str, FrozenTrial], None], recorder: Recorder) -> None:
        self.search, self.on_finish, self._recorder = search, on_finish, recorder
        self.running: dict[str, tuple[str, FrozenTrial]] = {}  # by Tune's id
        self.last_heard = time.monotonic()
        self._drops: Counter[tuple[str, int]] = Counter()  # by model and trial number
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
        self.running[trial_id] = model, (trial := studies[model].start())
        self._measure(model)
        return {"plan": self.search.plan(model, trial), "checkpoint": self.search.checkpoint(model, trial)}

    def hear(self, trial_id: str, result: dict[str, Any]) -> bool:
        """Records a result, and says whether the trial goes on."""
        if trial_id not in self.running:
            return False
        self.last_heard = time.monotonic()
        if result.get("code") == "unusable_gpu":  # no fault of the trial's, which is left to resume
            raise InputError("unusable_gpu", f"on node-{result['placement/node']}, {result['failure']}")
        if "failure" in result:
            self.fail(trial_id, result["failure"])
            return False
        model, trial = self.running[trial_id]
        if not (checkpoint := self.search.checkpoint(model, trial)).is_file():
            raise missing_checkpoint(checkpoint)
        study, epoch = self.search.studies[model], Epoch(**_section(result, "epoch"))
        study.record(trial.number, epoch, _section(result, "placement"))
        self._measure(model, epoch)
        if epoch.number < study.space.epochs and not study.should_stop(trial.number):
            return True
        study.finish(trial.number, stopped_early=epoch.number < study.space.epochs)
        self._close(trial_id)
        return False

    def fail(self, trial_id: str, reason: str) -> None:
        if trial_id in self.running:
            model, trial = self.running[trial_id]
            self.search.studies[model].fail(trial.number, reason)
            self._close(trial_id)

    def restart(self, trial_id: str, cause: str) -> None:
        """Lets a trial that Tune has dropped start again, from its checkpoint."""
        model, trial = self.running[trial_id]
        self._drops[model, trial.number] += 1
        # Tune drops a trial whose worker is slow to end the one before, so each other trial can cost it one start.
        allowed = RESTARTS + sum(study.space.trials for study in self.search.studies.values())
        if self._drops[model, trial.number] > allowed:
            self.fail(trial_id, f"Ray Tune keeps dropping it: {cause}")
        else:
            del self.running[trial_id]
            self.search.studies[model].interrupt(trial.number)

    def _close(self, trial_id: str) -> None:
        model, trial = self.running.pop(trial_id)
        self.search.discard_losers(model)
        self._measure(model)
        self.on_finish(model, self.search.studies[model].trials()[trial.number])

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
    return str(trial.get_error() or "unknown cause").strip().splitlines()[-1]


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
        if not trial.should_recover():
            self._director.fail(trial.trial_id, f"gave up after {RESTARTS} restarts: {_cause(trial)}")


class _Watchdog(tune.Callback):
    """Compares the studies with Tune's own trials, since Tune can end one without telling its searcher or scheduler."""

    def __init__(self, director: _Director) -> None:
        self._director, self._last_note = director, 0.0

    def on_step_end(self, iteration: int, trials: list[Trial], **info: Any) -> None:
        director = self._director
        open_trials = [each for each in trials if each.trial_id in director.running]
        for trial in open_trials:
            if trial.status in (Trial.ERROR, Trial.TERMINATED):
                director.restart(trial.trial_id, _cause(trial))
        if (now := time.monotonic()) - max(director.last_heard, self._last_note) > SILENT_SECONDS:
            self._last_note, states = now, Counter(each.status for each in open_trials)
            _log.warning(
                "note: no trial has finished an epoch for %d minutes; %d are running, and %d are waiting for a worker",
                (now - director.last_heard) // 60,
                states[Trial.RUNNING],
                states[Trial.PENDING],
            )
