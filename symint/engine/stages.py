"""What a stage of the strategy is, and how a table of stages is run on a batch of tasks."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from symint.engine.models import ModelSource
from symint.engine.proposers import Ensemble
from symint.engine.task import Task

Share: TypeAlias = Callable[[Task], float]  # the fraction of a task's remaining time that a stage may use
Condition: TypeAlias = Callable[[Task], bool]


class Batch(NamedTuple):
    """Tasks that have the same options, and the models that may be asked about them."""

    tasks: Sequence[Task]
    ensemble: Ensemble | None
    models: ModelSource | None


class Stage(NamedTuple):
    source: "Source"
    share: Share
    when: Condition  # whether a task takes part, which is asked when its turn comes


Source: TypeAlias = Callable[[Stage, Batch], None]


def run(stages: Iterable[Stage], batch: Batch) -> None:
    for stage in stages:
        stage.source(stage, batch)


def in_turn(work: Callable[[Task, float, Batch], None]) -> Source:
    """Makes a source that works on one task at a time, with that task's clock running. `work` is given the share."""

    def source(stage: Stage, batch: Batch) -> None:
        for task in batch.tasks:
            if stage.when(task):
                share = stage.share(task)
                with task.working():
                    work(task, share, batch)

    return source


def each(work: Callable[[Task, float], None]) -> Source:
    """Like `in_turn`, for work that needs no models."""
    return in_turn(lambda task, share, _: work(task, share))


def together(ask: Callable[[ModelSource, Sequence[Task]], None]) -> Source:
    """Makes a source that asks the models about all the tasks at once, leaving out any whose share is spent."""

    def source(stage: Stage, batch: Batch) -> None:
        if batch.models and (tasks := [task for task in batch.tasks if stage.when(task) and _has_time(task, stage)]):
            ask(batch.models, tasks)

    return source


def _has_time(task: Task, stage: Stage) -> bool:
    if is_spent := stage.share(task) <= 0:
        task.note_lack_of_time()
    return not is_spent


def of_the_rest(fraction: float) -> Share:
    """Gives a stage this fraction of the time that is left when it starts."""
    return lambda _: fraction


def until(fraction: float, without_sympy: float | None = None) -> Share:
    """Lets a stage go on until this fraction of the timeout is spent. It may be larger if SymPy is not to follow."""

    def share(task: Task) -> float:
        end = fraction if without_sympy is None or "sympy" in task.options.using else without_sympy
        return (end * task.budget.seconds - task.budget.spent) / task.budget.remaining

    return share
