"""The sources `models` and `fit`: asks an ensemble about a batch of tasks, and offers the tasks what comes of it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress

from symint.algebra.expression import ZERO, Expression, rename
from symint.algebra.names import standard_names
from symint.algebra.normal_form import normal_form
from symint.algebra.printing import to_text
from symint.algebra.tidy import shorten
from symint.budget import Budget, OutOfTimeError
from symint.errors import InputError, Notice
from symint.integration.fit import fit
from symint.integration.options import Options
from symint.integration.proposers import Ensemble, ModelDownError, Proposals
from symint.integration.result import Candidate
from symint.integration.task import Task
from symint.neural.familiarity import LASTING_LINKS, links_in
from symint.verification.exact import GIVES_UP
from symint.verification.verifier import accepts

SHORT = 16  # nodes
MAX_SIZE = 2_000  # nodes; no model reads a normal form that came from more


class ModelSource:
    def __init__(self, ensemble: Ensemble, options: Options) -> None:
        self._ensemble, self._models = ensemble, ensemble.choose(options.model)
        self._options, self._exhaustive = options, options.strategy == "all"
        self._questions: dict[Task, Expression | None] = {}
        self._asked: set[tuple[Task, str, int]] = set()
        self._pools: dict[Task, dict[Expression, None]] = defaultdict(dict)  # each task's candidates, in x

    def ask_first(self, tasks: Sequence[Task], beam: int) -> None:
        """Only about what looks like their training. A short integrand, which the rules would be quick with, is put
        to the cheapest model alone."""
        if self._exhaustive:
            return self.ask(tasks, beam)
        questions = ((task, self._question_of(task)) for task in tasks if task.is_open and self._may_be_familiar(task))
        familiar = [task for task, question in questions if question and self._ensemble.is_familiar(question)]
        self.ask(familiar, beam, cheapest_only=True)
        return self.ask([task for task in familiar if task.problem.integrand.size > SHORT], beam)

    def ask(self, tasks: Sequence[Task], beam: int, *, cheapest_only: bool = False) -> None:
        """The strategy `all` asks every model at once. `first` goes through them, and a solved task drops out."""
        waiting = [task for task in tasks if task.is_open and self._question_of(task)]
        for wave in [list(self._models)] if self._exhaustive else [[name] for name in self._models]:
            waiting = [task for task in waiting if task.is_open]
            if not waiting:
                return
            if not (fresh := [task for task in waiting if (task, wave[0], beam) not in self._asked]):
                continue
            self._asked.update((task, wave[0], beam) for task in fresh)
            questions = [question for task in fresh if (question := self._questions[task])]
            with Budget(sum(task.budget.remaining for task in fresh)):
                pending = {name: self._models[name].ask(questions, beam) for name in wave}
            heard = [self._hear(name, answer, fresh) for name, answer in pending.items()]
            if cheapest_only and any(heard):
                return

    def fit(self, tasks: Sequence[Task]) -> None:
        """To all that the models have proposed so far."""
        for task in tasks:
            if task.is_open and self._pools[task] and "fit" in self._options.using:
                with task.working():
                    if (fitted := fit(rename(task.problem.integrand, _names(task)), self._pools[task])) is not None:
                        task.offer(_in_callers_names(fitted, task), "fit")

    def guess(self, integrands: Sequence[Expression]) -> list[tuple[Expression, str] | None]:
        """For the rules' open integrals, in x: a verified antiderivative and its source, or None."""
        questions = {each: question for each in integrands if (question := self._question(each))}
        pools: dict[Expression, dict[Expression, None]] = {integrand: {} for integrand in questions}
        for answer in [model.ask(list(questions.values()), 1) for model in self._models.values() if questions]:
            with suppress(ModelDownError):
                for pool, candidates in zip(pools.values(), answer(), strict=True):
                    pool.update(dict.fromkeys(filter(None, candidates)))
        return [self._verified(integrand, list(pools.get(integrand, ()))) for integrand in integrands]

    def _verified(self, integrand: Expression, pool: list[Expression]) -> tuple[Expression, str] | None:
        with suppress(InputError):
            for candidate in pool if "models" in self._options.using else ():
                if accepts(integrand, candidate):
                    return candidate, "models"
            if "fit" in self._options.using and (fitted := fit(integrand, pool)) and accepts(integrand, fitted):
                return fitted, "fit"
        return None

    def _may_be_familiar(self, task: Task) -> bool:
        """A look at the sums, which saves most textbook problems the cost of a normal form."""
        links = self._ensemble.links
        return links is None or links_in(task.problem.integrand).intersection(LASTING_LINKS) <= links

    def _question_of(self, task: Task) -> Expression | None:
        if task not in self._questions:
            self._questions[task] = None
            with task.working():
                self._questions[task] = self._question(rename(task.problem.integrand, _names(task)))
        return self._questions[task]

    def _question(self, integrand: Expression) -> Expression | None:
        with suppress(*GIVES_UP):
            if integrand.size <= MAX_SIZE:
                question = normal_form(integrand) if self._ensemble.normalised else integrand
                return None if question is ZERO else question  # any constant that a model hit upon would verify
        return None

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
        for candidate in candidates:
            entry = Candidate(model=model, expression=None, verdict="refuted")
            if candidate is not None:
                self._pools[task][candidate] = None
                candidate = _in_callers_names(candidate, task)
                verdict = task.offer(candidate, "models") if "models" in self._options.using else task.check(candidate)
                entry = Candidate(model=model, expression=to_text(candidate), verdict=verdict)
            if entry not in task.candidates:  # a wider beam repeats a narrower one
                task.candidates.append(entry)
            if task.answer and not self._exhaustive:
                return


def _names(task: Task) -> dict[str, str]:
    return standard_names(task.problem.integrand.symbols, task.problem.variable)


def _in_callers_names(candidate: Expression, task: Task) -> Expression:
    return shorten(rename(candidate, {standard: own for own, standard in _names(task).items()}), task.problem.variable)
