"""Takes batches of integrals through the strategy, and collects their results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, repeat
from typing import Any

from symint.core.expression.sharing import sharing
from symint.engine.options import Options
from symint.engine.proposers import Ensemble
from symint.engine.stages import Batch, run
from symint.engine.strategy import (
    ALL,
    DEFINITE_LESSON,
    DEFINITE_METHODS,
    FINISHING,
    FIRST_ROUND,
    WITH_LIMITS,
    WITHOUT_LIMITS,
    new_batch,
)
from symint.engine.task import Task
from symint.presenting.result import Result
from symint.solving.policy.guide import Guide

BATCH_SIZE = 1_024
MOMENT = {"first": 0.1, "all": 1.0}  # seconds, by strategy; `all` hears eight models or sixteen


def solve_all(
    integrands: Iterable[Any], variable: Any, options: Options, ensemble: Ensemble | None
) -> Iterator[Result]:
    """Yields one result for each integrand, in order. Without an ensemble, no model is asked."""
    return solve_each(zip(integrands, repeat(variable)), options, ensemble)


def solve_each(problems: Iterable[tuple[Any, Any]], options: Options, ensemble: Ensemble | None) -> Iterator[Result]:
    """Like `solve_all`, for integrands that each come with their variable."""
    remaining = iter(problems)
    while batch := list(islice(remaining, BATCH_SIZE)):
        with sharing():
            tasks = [Task(integrand, variable, options, _policy(options, ensemble)) for integrand, variable in batch]
            solve_tasks(tasks, options, ensemble)
            results = [task.result(ensemble.label if ensemble else None) for task in tasks]
        yield from results


@sharing()
def solve_quickly(
    integrands: Iterable[Any], variable: Any, options: Options, ensemble: Ensemble | None
) -> list[Result | Callable[[], Result | None]]:
    """Returns what `solve_all` would give, for each integral that its first round settles in a moment.

    Only the cheapest model is asked here, about all of them together. For an integral that it leaves, there is a
    function that does the rest of the round, so that none waits for another. That gives None if the moment passes.
    """
    options = replace(options, timeout=min(options.timeout, MOMENT[options.strategy]))
    tasks = [Task(integrand, variable, options, _policy(options, ensemble)) for integrand in integrands]
    batch = new_batch(tasks, options, ensemble)
    if batch.models and not options.teaches:
        batch.models.ask_first([task for task in tasks if not task.has_limits], cheapest_only=True)

    def settled(task: Task) -> Result | None:
        result = task.result(ensemble.label if ensemble else None)
        is_done = ((task.is_settled and task.is_running) or task.has_given_up) and task.is_complete
        return result if result.status == "invalid" or is_done else None

    @sharing()
    def go_on(task: Task) -> Result | None:
        # No other source follows here, so the methods for an integral with limits get all the time.
        with_limits = (stage._replace(share=ALL) for stage in (*DEFINITE_METHODS, *DEFINITE_LESSON))
        run(with_limits if task.has_limits else (*FIRST_ROUND, *FINISHING), batch._replace(tasks=[task]))
        return settled(task)

    return [(not (task.is_open or task.is_unfinished) and settled(task)) or partial(go_on, task) for task in tasks]


def solve_tasks(tasks: Sequence[Task], options: Options, ensemble: Ensemble | None) -> None:
    """Takes tasks through the whole strategy, those without limits first."""
    if indefinite := [task for task in tasks if not task.has_limits]:
        run(WITHOUT_LIMITS, new_batch(indefinite, options, ensemble))
    if definite := [task for task in tasks if task.has_limits]:
        run((*WITH_LIMITS, *DEFINITE_LESSON), Batch(definite, ensemble, None))


def _policy(options: Options, ensemble: Ensemble | None) -> Guide | None:
    return ensemble.policy if ensemble and "policy" in options.using else None
