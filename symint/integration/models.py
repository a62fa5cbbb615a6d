"""The source `models`: asks an ensemble about a batch of tasks, and offers the tasks what it proposes."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from symint.algebra.expression import ZERO, Expression, rename
from symint.algebra.names import standard_names
from symint.algebra.normal_form import normal_form
from symint.algebra.printing import to_text
from symint.algebra.tidy import shorten
from symint.budget import Budget, OutOfTimeError
from symint.errors import Notice
from symint.integration.options import Options
from symint.integration.proposers import Ensemble, ModelDownError, Proposals
from symint.integration.result import Candidate
from symint.integration.task import Task
from symint.verification.exact import GIVES_UP

MAX_SIZE = 2_000  # nodes; no model reads a normal form that came from more


class ModelSource:
    def __init__(self, ensemble: Ensemble, tasks: Sequence[Task], options: Options) -> None:
        self._models = ensemble.choose(options.model)
        self._exhaustive = options.strategy == "all"
        self._questions: dict[Task, Expression] = {}
        for task in tasks:
            if task.is_open and task.problem.integrand.size <= MAX_SIZE:
                with task.working(), suppress(*GIVES_UP):
                    question = rename(task.problem.integrand, _names(task))
                    question = normal_form(question) if ensemble.normalised else question
                    if question is not ZERO:  # any constant that a model hit upon would verify
                        self._questions[task] = question

    def ask(self, tasks: Sequence[Task], beam: int, *, cheapest_only: bool = False) -> None:
        """The strategy `all` asks every model at once. `first` goes through them, and a solved task drops out."""
        waiting = [task for task in tasks if task.is_open and task in self._questions]
        for wave in [list(self._models)] if self._exhaustive else [[name] for name in self._models]:
            if not (waiting := [task for task in waiting if task.is_open]):
                return
            questions = [self._questions[task] for task in waiting]
            with Budget(sum(task.budget.remaining for task in waiting)):
                pending = {name: self._models[name].ask(questions, beam) for name in wave}
            heard = [self._hear(name, answer, waiting) for name, answer in pending.items()]
            if cheapest_only and any(heard):
                return

    def _hear(self, model: str, answer: Callable[[], Proposals], tasks: Sequence[Task]) -> bool:
        """False if the model is down."""
        proposals: Proposals = [[] for _ in tasks]
        try:
            with suppress(OutOfTimeError), Budget(sum(max(0, task.budget.remaining) for task in tasks)) as shared:
                proposals = answer()
        except ModelDownError:
            warning = Notice(code="model_down", message=f"the model {model} is not answering, and was left out")
            for task in tasks:
                task.warnings += [warning] * (warning not in task.warnings)
            return False
        for task, candidates in zip(tasks, proposals, strict=True):
            if task.is_running:
                task.budget.spent += shared.spent / len(tasks)
                with task.working():
                    self._offer(task, model, candidates)
        return True

    def _offer(self, task: Task, model: str, candidates: list[Expression | None]) -> None:
        callers_names = {standard: own for own, standard in _names(task).items()}
        for candidate in candidates:
            entry = Candidate(model=model, expression=None, verdict="refuted")
            if candidate is not None:
                candidate = shorten(rename(candidate, callers_names), task.problem.variable)
                entry = Candidate(model=model, expression=to_text(candidate), verdict=task.offer(candidate, "models"))
            if entry not in task.candidates:  # a wider beam repeats a narrower one
                task.candidates.append(entry)
            if task.answer and not self._exhaustive:
                return


def _names(task: Task) -> dict[str, str]:
    return standard_names(task.problem.integrand.symbols, task.problem.variable)
