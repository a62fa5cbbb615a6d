"""The strategy: which source is asked about an integral, in what order, for how long, and on what condition."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from symint.engine import assembly, definite, definite_lessons, last_resort, real_roots, routes, rules
from symint.engine.models import ModelSource
from symint.engine.options import Options
from symint.engine.proposers import Ensemble
from symint.engine.stages import Batch, Condition, Source, Stage, each, in_turn, of_the_rest, run, together, until
from symint.engine.task import Task
from symint.verification.verifier import require_defined

ALL, DECISION = of_the_rest(1), of_the_rest(rules.DECISION_SHARE)
LONG_SEARCH, BEAMS = until(0.65, without_sympy=0.9), until(0.7, without_sympy=1)
POLICY_SHARE = 0.5  # of the long search, if the policy follows the fixed order
DEFINITE_SHARE = 0.85  # of the time, for the methods with limits, if other sources follow them


def new_batch(tasks: Sequence[Task], options: Options, ensemble: Ensemble | None) -> Batch:
    return Batch(tasks, ensemble, ModelSource(ensemble, options) if ensemble and options.asks_models else None)


def _open(*conditions: Condition) -> Condition:
    """Returns the condition that a task has no answer yet, is still running, and meets all of these."""
    return lambda task: task.is_open and all(condition(task) for condition in conditions)


def _teaches(task: Task) -> bool:
    return task.options.teaches


def _has_untried_real_roots(task: Task) -> bool:
    return not task.options.teaches and real_roots.has_real_roots(task)


def _uses_rules(task: Task) -> bool:
    return task.options.asks_rules


def _uses_both_orders(task: Task) -> bool:
    return task.policy is not None and "rules" in task.options.using


def _uses_sympy(task: Task) -> bool:
    return "sympy" in task.options.using


def _may_widen(task: Task) -> bool:
    return task.options.beam is None


def _is_hopeless(task: Task) -> bool:
    """Whether it has no elementary answer and no parameters, so that only the rules were likely to solve it."""
    return task.disproof is not None and not task.problem.parameters


def _can_be_bettered(task: Task) -> bool:
    return task.is_unfinished and task.is_running and task.options.asks_rules


def _has_a_poor_answer(task: Task) -> bool:
    return _can_be_bettered(task) and routes.is_poor(task)


def _other_sources(task: Task) -> tuple[str, ...]:
    return tuple(source for source in task.options.using if source not in ("rules", "policy"))


def _may_ask_others(task: Task) -> bool:
    return bool(_other_sources(task)) and not task.problem.has_impulses


def _before_the_policy(task: Task) -> float:
    return LONG_SEARCH(task) * (1 - POLICY_SHARE if _uses_both_orders(task) else 1)


def _before_the_others(task: Task) -> float:
    return DEFINITE_SHARE if _other_sources(task) else 1


def _with_beam(beam: int) -> Source:
    return together(partial(ModelSource.ask_and_fit, beam=beam))


def _check_defined(task: Task, _share: float) -> None:
    """Refuses an undefined integrand.

    A verified answer shows that the integrand is defined, so a task that a model has solved is spared this.
    """
    require_defined(task.problem.integrand)


def _search_with_guesses(task: Task, share: float, batch: Batch) -> None:
    rules.search_at_length(task, share, batch.models.guess if batch.models else None)


def _give_up(task: Task, _share: float) -> None:
    task.give_up()


def _load_sympy(stage: Stage, batch: Batch) -> None:
    """Starts SymPy's process, which then loads while the beams widen."""
    if any(map(stage.when, batch.tasks)):
        last_resort.prepare()


def _ask_sympy(task: Task, _share: float) -> None:
    last_resort.ask(task)


def _ask_for_an_antiderivative(stage: Stage, batch: Batch) -> None:
    """Puts an integral to the other sources without its limits, and then takes their answer between the limits."""
    for task in filter(stage.when, batch.tasks):
        options = replace(task.options, using=_other_sources(task), timeout=task.budget.remaining * stage.share(task))
        indefinite = _solved_aside(Task(replace(task.problem, limits=(), warnings=[]), None, options), task, batch)
        if indefinite.answer:
            with task.working():
                definite.ask(task, antiderivative=indefinite.answer)


def _ask_with_principal_roots(stage: Stage, batch: Batch) -> None:
    for task in filter(stage.when, batch.tasks):
        twin = _solved_aside(real_roots.principal_twin(task, stage.share(task)), task, batch)
        with task.working():
            real_roots.adopt(task, twin)


def _assemble(task: Task, _share: float, batch: Batch) -> None:
    def solve(part: Task) -> None:
        if part.has_limits:
            run(WITH_LIMITS, Batch([part], batch.ensemble, None))
        else:
            run(WITHOUT_LIMITS, new_batch([part], part.options, batch.ensemble))

    assembly.assemble(task, solve)


def _solved_aside(other: Task, task: Task, batch: Batch) -> Task:
    """Takes another task, which has no limits, through the strategy on this task's time."""
    run(WITHOUT_LIMITS, new_batch([other], other.options, batch.ensemble))
    task.budget.spent += other.budget.spent
    if not other.is_complete:
        task.note_lack_of_time()
    return other


# fmt: off
# The first round is what the service tries in its quick lane.
FIRST_ROUND = (
    Stage(in_turn(_assemble),                        ALL,                _open(assembly.has_a_sum)),
    Stage(in_turn(_assemble),                        ALL,                _open(assembly.has_loose_impulses)),
    Stage(_ask_with_principal_roots,                 of_the_rest(0.7),   _open(_teaches, real_roots.has_real_roots)),
    Stage(each(_check_defined),                      ALL,                _open(_teaches)),
    Stage(each(rules.teach),                         of_the_rest(0.4),   _open(_teaches)),
    Stage(together(ModelSource.ask_first),           ALL,                _open()),
    Stage(_ask_with_principal_roots,                 of_the_rest(0.7),   _open(_has_untried_real_roots)),
    Stage(each(_check_defined),                      ALL,                _open()),
    Stage(each(rules.search_quickly),                until(0.2),         _open(_uses_rules)),
)
LATER_ROUNDS = (
    Stage(in_turn(_assemble),                        ALL,                _open(assembly.has_an_unknown_part)),
    Stage(together(ModelSource.ask_before_a_search), ALL,                _open()),
    Stage(each(rules.decide),                        DECISION,           _open(_uses_rules)),
    Stage(in_turn(_search_with_guesses),             _before_the_policy, _open(_uses_rules)),
    Stage(each(rules.search_by_policy),              LONG_SEARCH,        _open(_uses_both_orders)),
    Stage(each(_give_up),                            ALL,                _open(_uses_rules, _is_hopeless)),
    Stage(together(ModelSource.ask_and_fit),         ALL,                _open()),
    Stage(_load_sympy,                               ALL,                _open(_uses_sympy)),
    Stage(_with_beam(4),                             BEAMS,              _open(_may_widen)),
    Stage(_with_beam(16),                            BEAMS,              _open(_may_widen)),
    Stage(each(_ask_sympy),                          ALL,                _open(_uses_sympy)),
)
FINISHING = (
    Stage(each(rules.improve),                       DECISION,           _can_be_bettered),
    Stage(each(routes.improve),                      of_the_rest(0.5),   _has_a_poor_answer),
)
WITHOUT_LIMITS = (*FIRST_ROUND, *LATER_ROUNDS, *FINISHING)

DEFINITE_METHODS = (
    Stage(in_turn(_assemble),                        ALL,                _open(assembly.has_a_sum)),
    Stage(each(_check_defined),                      ALL,                _open()),
    Stage(each(definite.ask),                        _before_the_others, _open()),
)
WITH_LIMITS = (
    *DEFINITE_METHODS,
    Stage(in_turn(_assemble),                        ALL,                _open(assembly.has_an_unknown_part)),
    Stage(_ask_for_an_antiderivative,                of_the_rest(0.7),   _open(_may_ask_others)),
)
# This follows for a caller's own integral, and not for the parts of one, whose steps could use up the others' time.
DEFINITE_LESSON = (
    Stage(each(definite_lessons.teach),              of_the_rest(0.9),   definite_lessons.wants_a_lesson),
)
# fmt: on
