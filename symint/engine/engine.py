"""Takes batches of integrals through the sources, cheapest first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, repeat
from typing import Any

from symint.core.expression.sharing import sharing
from symint.engine import definite, last_resort
from symint.engine import rules as search
from symint.engine.models import ModelSource
from symint.engine.options import Options
from symint.engine.proposers import Ensemble
from symint.engine.task import Task
from symint.presenting.result import Result
from symint.solving.policy.guide import Guide
from symint.solving.search.quick import FAR, NEAR
from symint.verification.verifier import require_defined

BATCH_SIZE = 1_024
MOMENT = {"first": 0.1, "all": 1.0}  # seconds, by strategy; `all` hears eight models or sixteen
WIDER_BEAMS = (4, 16)
# Shares of the timeout. Past each, that stage gives way to the next, if there is one.
EASY_SHARE, RULES_SHARE, WIDENING_SHARE = 0.2, 0.65, 0.7
DEFINITE_SHARE = 0.85


def solve_all(
    integrands: Iterable[Any], variable: Any, options: Options, ensemble: Ensemble | None
) -> Iterator[Result]:
    """One result for each integrand, in order. Without an ensemble, no model is asked."""
    return solve_each(zip(integrands, repeat(variable)), options, ensemble)


def solve_each(problems: Iterable[tuple[Any, Any]], options: Options, ensemble: Ensemble | None) -> Iterator[Result]:
    """Like `solve_all`, for integrands that each come with their variable."""
    remaining = iter(problems)
    while batch := list(islice(remaining, BATCH_SIZE)):
        with sharing():
            tasks = [Task(integrand, variable, options, _policy(options, ensemble)) for integrand, variable in batch]
            solve_tasks([task for task in tasks if not task.has_limits], options, ensemble)
            _solve_definite([task for task in tasks if task.has_limits], options, ensemble)
            results = [task.result(ensemble.label if ensemble else None) for task in tasks]
        yield from results


@sharing()
def solve_quickly(
    integrands: Iterable[Any], variable: Any, options: Options, ensemble: Ensemble | None
) -> list[Result | Callable[[], Result | None]]:
    """What `solve_all` would give, for each integral that its first round settles in a moment.

    Only the cheapest model is asked here, about all of them together. For an integral that it leaves, there is a
    function that does the rest of the round, so that none waits for another. That gives None if the moment passes.
    """
    options = replace(options, timeout=min(options.timeout, MOMENT[options.strategy]))
    tasks = [Task(integrand, variable, options, _policy(options, ensemble)) for integrand in integrands]
    if (models := _models(options, ensemble)) and not options.teaches:
        models.ask_first([task for task in tasks if not task.has_limits], options.beam or 1, cheapest_only=True)

    def settled(task: Task) -> Result | None:
        result = task.result(ensemble.label if ensemble else None)
        is_complete = (task.is_settled and task.is_running) or task.has_given_up
        is_complete &= not task.budget.was_cut_short
        return result if result.status == "invalid" or is_complete else None

    @sharing()
    def go_on(task: Task) -> Result | None:
        if task.has_limits:
            _ask_definite(task, 1)
        else:
            _first_round([task], options, models)
            _finish([task], options)
        return settled(task)

    return [(not (task.is_open or _is_unfinished(task)) and settled(task)) or partial(go_on, task) for task in tasks]


def _models(options: Options, ensemble: Ensemble | None) -> ModelSource | None:
    return ModelSource(ensemble, options) if ensemble and options.asks_models else None


def _policy(options: Options, ensemble: Ensemble | None) -> Guide | None:
    return ensemble.policy if ensemble and "policy" in options.using else None


def _first_round(tasks: Sequence[Task], options: Options, models: ModelSource | None) -> None:
    """First ask the `paper` models, if the integrand resembles their training data. Then try the cheap rules.
    If steps are asked for, the methods of a course go before both."""
    for task in _open(tasks) if options.teaches else ():
        with task.working():
            require_defined(task.problem.integrand)
            search.teach(task)
    if models:
        models.ask_first(tasks, options.beam or 1)
    for task in _open(tasks):
        with task.working():
            # A verified answer shows that the integrand is defined, so only the rest pay for this check.
            require_defined(task.problem.integrand)
            if options.asks_rules:
                search.ask(task, NEAR, reserve=task.budget.seconds * (1 - EASY_SHARE))


def solve_tasks(tasks: Sequence[Task], options: Options, ensemble: Ensemble | None) -> None:
    """For integrals without limits."""
    models = _models(options, ensemble)
    _first_round(tasks, options, models)
    if models:
        models.ask_before_a_search(tasks, options.beam or 1)

    falls_back = "sympy" in options.using
    for task in _open(tasks) if options.asks_rules else ():
        with task.working():
            reserve = options.timeout * (1 - RULES_SHARE if falls_back else 0.1)
            search.ask(task, FAR, reserve, models.guess if models else None)
    if models:
        models.ask(tasks, options.beam or 1)
        models.fit(tasks)

    if falls_back and any(_open(tasks)):
        last_resort.prepare()  # SymPy loads while the beams widen
    if models and options.beam is None:
        limit = options.timeout * (WIDENING_SHARE if falls_back else 1)
        for beam in WIDER_BEAMS:
            for task in _open(tasks):
                task.was_hurried |= task.budget.spent >= limit
            models.ask(in_time := [task for task in tasks if task.budget.spent < limit], beam)
            models.fit(in_time)
    for task in _open(tasks) if falls_back else ():
        with task.working():
            last_resort.ask(task)
    _finish(tasks, options)


def _solve_definite(tasks: Sequence[Task], options: Options, ensemble: Ensemble | None) -> None:
    """The rules go first. Then the other sources are asked for an antiderivative, in part of the time left."""
    others = replace(options, using=tuple(source for source in options.using if source not in ("rules", "policy")))
    for task in _open(tasks):
        _ask_definite(task, DEFINITE_SHARE if others.using else 1)
        if task.is_open and others.using and not task.problem.has_impulses:
            indefinite = replace(task.problem, limits=(), warnings=[])
            helper = Task(indefinite, None, replace(others, timeout=task.budget.remaining * WIDENING_SHARE))
            solve_tasks([helper], helper.options, ensemble)
            task.budget.spent += helper.budget.spent
            task.was_hurried |= not helper.is_complete
            if helper.answer:
                with task.working():
                    definite.ask(task, antiderivative=helper.answer)


def _ask_definite(task: Task, share: float) -> None:
    with task.working():
        require_defined(task.problem.integrand)
        definite.ask(task, share)


def _finish(tasks: Sequence[Task], options: Options) -> None:
    for task in tasks if options.asks_rules else ():
        if _is_unfinished(task) and task.is_running:
            with task.working():
                search.make_continuous(task)
                search.decide(task)


def _is_unfinished(task: Task) -> bool:
    """Whether its answer has warnings, or is not known to be the simplest kind that there is."""
    return bool(task.answer and (task.answer.verification.warnings or not task.answer.is_elementary))


def _open(tasks: Sequence[Task]) -> Iterator[Task]:
    """Lazily, since work on one task takes time, in which the rest may be stopped."""
    return (task for task in tasks if task.is_open)
