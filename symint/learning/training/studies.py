"""A search's record in Optuna: one study for each model. It alone says what has been done, so that a search
resumes exactly, however its driver ended."""

import sys
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from itertools import count, takewhile
from typing import Any

import optuna
from optuna.trial import FrozenTrial, TrialState

from symint.learning.training.loop import Epoch
from symint.learning.training.spaces import Range, Space, Value

SCORED = (TrialState.COMPLETE, TrialState.PRUNED)
REDUCTION = 3  # a third of the trials go on at each rung
CHECKPOINT = "checkpoint"  # a user attribute
PAGE_EPOCHS = 200  # in one user attribute, of which MySQL stores 65,535 bytes


def objective(epoch: Epoch) -> float:
    """Verified accuracy. The loss takes off less than one pair in ten million would, so it only breaks ties."""
    return epoch.validation_accuracy - 1e-7 * epoch.validation_loss / (1 + epoch.validation_loss)


class Study:
    """One model's trials. A trial that ASHA stops is stored as pruned."""

    def __init__(
        self, storage: optuna.storages.BaseStorage, name: str, space: Space, seed: int, sampler: str = "tpe"
    ) -> None:
        self.space = space
        asha = optuna.pruners.SuccessiveHalvingPruner(space.grace_epochs, REDUCTION)
        self.study = optuna.create_study(
            storage=storage, study_name=name, pruner=asha, direction="maximize", load_if_exists=True
        )
        self._trial_id = partial(storage.get_trial_id_from_study_id_trial_number, storage.get_study_id_from_name(name))
        seed = (seed + len(self.trials())) % 2**32  # or a resumed search would draw its first trials again
        if sampler == "random":
            self.random_trials = sys.maxsize
            self.study.sampler = optuna.samplers.RandomSampler(seed)
        else:
            # Optuna's own ten random trials would be most of a small search.
            self.random_trials = min(10, max(1, space.trials // 3))
            self.study.sampler = optuna.samplers.TPESampler(
                n_startup_trials=self.random_trials,
                multivariate=True,
                constant_liar=True,  # steers away from what is running
                seed=seed,
            )
        self._interrupted = [trial.number for trial in self.trials(TrialState.RUNNING)]

    def trials(self, *states: TrialState) -> list[FrozenTrial]:
        return self.study.get_trials(deepcopy=False, states=states or None)

    @property
    def best(self) -> FrozenTrial | None:
        """A trial that was cut off counts too, so that a search that ran out of time still gives a model."""
        scored = [trial for trial in self.trials(*SCORED, TrialState.RUNNING) if trial.intermediate_values]
        return max(scored, key=value_of, default=None)

    @property
    def unstarted(self) -> int:
        return len(self._interrupted) + max(0, self.space.trials - len(self.trials()))

    @property
    def is_finished(self) -> bool:
        return not self.unstarted and not self.trials(TrialState.RUNNING)

    def may_start(self) -> bool:
        """TPE learns only from finished trials, so a large cluster must not start them all at once."""
        running = len(self.trials(TrialState.RUNNING))
        if self._interrupted or not self.unstarted:
            return bool(self._interrupted)
        scored = len(self.trials(*SCORED))
        return running + (scored if scored < self.random_trials else 0) < self.random_trials

    def start(self) -> FrozenTrial:
        """An interrupted trial if there is one, or else a new one."""
        guided = len(self.trials(*SCORED)) >= self.random_trials
        if self._interrupted:
            trial = self._open(self._interrupted.pop(0))
        else:
            trial = self.study.ask()
            trial.set_user_attr("sampler", "TPE" if guided else "random")
        for name, dimension in self.space.searched.items():
            _suggest(trial, name, dimension)  # gives the stored value, if there is one
        return self.trials()[trial.number]

    def interrupt(self, number: int) -> None:
        """Puts a running trial back among those that wait to start."""
        self._interrupted.append(number)

    def record(self, number: int, epoch: Epoch, placement: Mapping[str, Any]) -> bool:
        """Says whether the epoch was new. A restarted trial reports its last one again."""
        trial, earlier = self._open(number), self.trials()[number]
        if epoch.number in earlier.intermediate_values:
            return False
        name = _pages(earlier)[-1]
        if len(earlier.user_attrs.get(name, ())) >= PAGE_EPOCHS:
            name = _page_name(len(_pages(earlier)))
        if len(epochs_of(earlier)) <= len(earlier.intermediate_values):  # a kill may fall between the two writes
            trial.set_user_attr(name, [*earlier.user_attrs.get(name, ()), asdict(epoch) | dict(placement)])
        trial.report(objective(epoch), epoch.number)
        return True

    def name_checkpoint(self, number: int, name: str) -> None:
        """Records which file holds the trial's epochs. Call it before the epoch is recorded."""
        if self.trials()[number].user_attrs.get(CHECKPOINT) != name:
            self._open(number).set_user_attr(CHECKPOINT, name)

    def should_stop(self, number: int) -> bool:
        """ASHA's verdict on the trial's last epoch."""
        return self._open(number).should_prune()

    def finish(self, number: int, stopped_early: bool) -> None:
        if stopped_early:
            self.study.tell(number, state=TrialState.PRUNED)
        else:
            self.study.tell(number, value_of(self.trials()[number]))

    def fail(self, number: int, reason: str) -> None:
        self._open(number).set_user_attr("failure", reason)
        self.study.tell(number, state=TrialState.FAIL)

    def _open(self, number: int) -> optuna.Trial:
        return optuna.Trial(self.study, self._trial_id(number))


def value_of(trial: FrozenTrial) -> float:
    return max(trial.intermediate_values.values())


def epochs_of(trial: FrozenTrial) -> list[dict[str, Any]]:
    """Each one's scores, seconds and node."""
    return [epoch for name in _pages(trial) for epoch in trial.user_attrs.get(name, ())]


def _pages(trial: FrozenTrial) -> list[str]:
    return [_page_name(0), *takewhile(trial.user_attrs.__contains__, map(_page_name, count(1)))]


def _page_name(index: int) -> str:
    return f"epochs {index + 1}" if index else "epochs"


def _suggest(trial: optuna.Trial, name: str, dimension: list[Value] | Range) -> None:
    if isinstance(dimension, list):
        trial.suggest_categorical(name, dimension)
    elif isinstance(dimension.low, int):
        trial.suggest_int(name, dimension.low, int(dimension.high), step=int(dimension.step or 1), log=dimension.log)
    else:
        trial.suggest_float(name, dimension.low, dimension.high, step=dimension.step, log=dimension.log)
