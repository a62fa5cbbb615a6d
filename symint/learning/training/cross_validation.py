"""Cross-validation as in the paper: one run for each fold, and the model that validates best is kept."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from symint.jobs.spreadsheets.locations import Location
from symint.learning.training.data import Data
from symint.learning.training.integration import Integrals
from symint.learning.training.loop import Epoch
from symint.learning.training.run import Run, check_destination
from symint.learning.training.settings import Holdout, Plan
from symint.models.folders import Described, ModelFolder

Fold: TypeAlias = tuple[Plan, Location]
# Runs `train_fold` for each fold, and gives (fold, best epoch) in any order.
FoldRunner: TypeAlias = Callable[[Data, Sequence[Fold]], Iterable[tuple[int, Epoch]]]


def train_fold(data: Data, plan: Plan, checkpoint: Location, gpu: bool | None = None) -> Epoch:
    run = Run(Integrals(data).course(plan), checkpoint, gpu)
    for _ in run.epochs():
        pass
    return run.trainer.best


def run_in_turn(data: Data, folds: Sequence[Fold]) -> Iterable[tuple[int, Epoch]]:
    return enumerate(train_fold(data, *fold) for fold in folds)


def cross_validate(
    corpus: str | Path,
    output: Path,
    plan: Plan,
    count: int,
    *,
    storage: Location | None = None,
    overwrite: bool = False,
    runner: FoldRunner = run_in_turn,
    on_fold: Callable[[int, Epoch], None] = lambda _fold, _best: None,
) -> ModelFolder[Described]:
    """`storage` holds the checkpoints, where every worker can reach them."""
    checkpoints, name = (storage or Location.of(output)) / "checkpoints", plan.model
    folds = [
        (replace(plan, holdout=Holdout(fold, count)), checkpoints / f"{name}.fold-{fold}.pt") for fold in range(count)
    ]
    check_destination(output / name, may_replace=overwrite or all(file.is_file() for _, file in folds))
    data, tests = Data.read(corpus, ["train"]), Data.read(corpus, ["test"])
    for fold_plan, file in folds:
        data.divide(fold_plan.holdout)  # an empty fold is an error now, and not after the others have trained
        if overwrite:
            file.remove()

    results = {}
    for fold, best in runner(data, folds):
        results[fold] = best
        on_fold(fold, best)
    accuracies = [results[fold].validation_accuracy for fold in range(count)]
    summary = {"accuracies": accuracies, "mean": statistics.mean(accuracies), "deviation": statistics.stdev(accuracies)}
    winner = max(range(count), key=lambda fold: results[fold].merit)
    plan, checkpoint = folds[winner]
    run = Run(Integrals(data, tests.problems).course(plan), checkpoint, gpu=False)
    return run.export(output, cross_validation=summary)
