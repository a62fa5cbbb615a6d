"""Cross-validation as in the paper: one run for each fold, and the model that validates best is kept."""

import statistics
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from symint.jobs.spreadsheets.locations import Location
from symint.learning.training.checkpoints import missing_checkpoint
from symint.learning.training.data import Data
from symint.learning.training.integration import Integrals
from symint.learning.training.loop import Epoch
from symint.learning.training.run import Run, check_destination
from symint.learning.training.settings import Holdout, Plan
from symint.models.folders import Described, ModelFolder


class Trained(NamedTuple):
    best: Epoch
    file: str  # the name of the checkpoint that holds all its epochs


Fold: TypeAlias = tuple[Plan, Location]
# Runs `train_fold` for each fold, and gives each result with its fold's number, in any order.
FoldRunner: TypeAlias = Callable[[Data, Sequence[Fold]], Iterable[tuple[int, Trained]]]


def train_fold(data: Data, plan: Plan, checkpoint: Location, gpu: bool | None = None) -> Trained:
    """Goes on from the earlier start that got furthest, and saves to a file of its own.

    So a worker that Ray has given up, and that still reaches the storage, cannot overwrite the work of its successor.
    """
    course = Integrals(data).course(plan)
    earlier = (Run(course, file, gpu) for file in _files_of(checkpoint) or [checkpoint])
    run = max(earlier, key=lambda each: len(each.trainer.history))
    run.move_to(own := checkpoint.parent / f"{checkpoint.name.removesuffix('.pt')}.{uuid.uuid4().hex[:8]}.pt")
    for _ in run.epochs():
        pass
    return Trained(run.trainer.best, own.name)


def _files_of(checkpoint: Location) -> list[Location]:
    """Returns those that exist of a fold's checkpoint and of the files of its starts."""
    folder, prefix = checkpoint.parent, checkpoint.name.removesuffix("pt")
    return [folder / name for name in folder.names() if name.startswith(prefix) and name.endswith(".pt")]


def _keep(checkpoint: Location, finished: Location) -> None:
    """Makes a finished start's file the fold's checkpoint, which no worker ever writes."""
    if not finished.is_file():
        raise missing_checkpoint(finished)
    checkpoint.write_bytes(finished.read_bytes())
    for file in _files_of(checkpoint):
        if file != checkpoint:
            file.remove()


def run_in_turn(data: Data, folds: Sequence[Fold]) -> Iterable[tuple[int, Trained]]:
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
        for earlier in _files_of(file) if overwrite else ():
            earlier.remove()

    results = {}
    for fold, (best, finished) in runner(data, folds):
        _keep(folds[fold][1], checkpoints / finished)
        results[fold] = best
        on_fold(fold, best)
    accuracies = [results[fold].validation_accuracy for fold in range(count)]
    summary = {"accuracies": accuracies, "mean": statistics.mean(accuracies), "deviation": statistics.stdev(accuracies)}
    winner = max(range(count), key=lambda fold: results[fold].merit)
    plan, checkpoint = folds[winner]
    run = Run(Integrals(data, tests.problems).course(plan), checkpoint, gpu=False)
    return run.export(output, cross_validation=summary)
