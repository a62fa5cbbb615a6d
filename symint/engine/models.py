"""The sources `models` and `fit`: asks an ensemble about a batch of tasks, and offers the tasks what comes of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import chain

from symint.budget import Budget, OutOfTimeError
from symint.core.expression import ZERO, Expression, add, nodes, rename
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.real_roots import has_real_roots, with_principal_roots, with_real_roots
from symint.core.expression.tidy import shorten
from symint.core.syntax.names import standard_names
from symint.core.syntax.printing import to_text
from symint.engine.options import Options
from symint.engine.proposers import Ensemble, ModelDownError, Proposals
from symint.engine.task import Task
from symint.errors import InputError, Notice
from symint.models.familiarity import LASTING_LINKS, links_in
from symint.models.views import FITTED, Shown, show
from symint.presenting.respelling import spellings_of
from symint.presenting.result import Candidate
from symint.solving.fit import fit, needs_no_fitting, with_neighbours
from symint.verification.verdict import ACCEPTED, Verdict
from symint.verification.verifier import accepts

SHORT, LONG = 16, 40  # nodes
MAX_SIZE = 2_000  # nodes; no model reads a normal form that came from more


class ModelSource:
    def __init__(self, ensemble: Ensemble, options: Options) -> None:
        self._ensemble, self._models = ensemble, ensemble.choose(options.model)
        self._options, self._exhaustive = options, options.strategy == "all"
        self._beam = options.beam or 1
        self._shown: dict[Task, Shown | None] = {}
        self._asked: set[tuple[Task, str, int]] = set()
        self._fitted: dict[tuple[Task, frozenset[Expression]], Expression | None] = {}
        self._pools: dict[Task, Counter[Expression]] = defaultdict(Counter)  # each task's terms, in x, with their votes
        self._specialist = ensemble.specialist and ModelSource(ensemble.specialist, options)
        pointing = ensemble._replace(view="pointers", specialist=None, points=False)
        self._pointing = ModelSource(pointing, options) if ensemble.points else None

    def ask_first(self, tasks: Sequence[Task], *, cheapest_only: bool = False) -> None:
        """Asks the models about those integrands that look like their training.

        A short integrand, which the rules would be quick with, is put to the cheapest model alone. Models that sketch
        wait for the quick rules, unless they can point at a derivative inside a long integrand.
        """
        beam = self._beam
        if self._specialist:
            its_own = self._specialist.familiar(tasks) if self._exhaustive else tasks
            self._specialist.ask_first(its_own, cheapest_only=cheapest_only)
        if self._exhaustive:
            self.ask(tasks, beam)
        elif self._pointing:
            self._pointing.ask(self._pointing._with_a_derivative(_long(tasks)), beam, cheapest_only=True)
        elif self._ensemble.view not in FITTED:
            self.ask(familiar := self.familiar(tasks), beam, cheapest_only=True)
            if not cheapest_only:
                self.ask([task for task in familiar if task.problem.integrand.size > SHORT], beam)

    def ask_before_a_search(self, tasks: Sequence[Task]) -> None:
        """Asks the specialist set and the cheapest model.

        The cheapest model finds most of what all eight do, so the others wait until the search has failed.
        """
        if self._specialist:
            self._specialist.ask(self._specialist.familiar(tasks), self._beam)
        if self._pointing:
            self._pointing.ask(tasks, self._beam, cheapest_only=True)
            self._pointing.ask_and_fit(self._pointing._with_a_derivative(_long(tasks)))
        self.ask(tasks, self._beam, cheapest_only=True)

    def _with_a_derivative(self, tasks: Sequence[Task]) -> list[Task]:
        """Returns the open tasks whose integrand holds both a part and its derivative."""
        shown = ((task, self._shown_of(task)) for task in tasks if task.is_open)
        return [task for task, each in shown if each and any(node.label == "D" for node in nodes(each.question))]

    def familiar(self, tasks: Sequence[Task]) -> list[Task]:
        shown = ((task, self._shown_of(task)) for task in tasks if task.is_open and self._may_be_familiar(task))
        return [task for task, each in shown if each and self._ensemble.is_familiar(each.question)]

    def ask(self, tasks: Sequence[Task], beam: int, *, cheapest_only: bool = False) -> None:
        """Asks the models about the open tasks.

        The strategy `all` asks every model at once. `first` goes through them, and a solved task drops out.
        """
        waiting = {task: shown for task in tasks if task.is_open and (shown := self._shown_of(task))}
        for group in [list(self._models)] if self._exhaustive else [[name] for name in self._models]:
            if not (waiting := {task: shown for task, shown in waiting.items() if task.is_open}):
                return
            fresh = {task: each for task, each in waiting.items() if (task, group[0], beam) not in self._asked}
            if not fresh and cheapest_only:
                return
            if not fresh:
                continue
            self._asked.update((task, group[0], beam) for task in fresh)
            with Budget(sum(task.budget.remaining for task in fresh)):
                pending = {
                    name: self._models[name].ask([each.question for each in fresh.values()], beam) for name in group
                }
            heard = [self._hear(name, answer, fresh) for name, answer in pending.items()]
            if cheapest_only and any(heard):
                return

    def ask_and_fit(self, tasks: Sequence[Task], beam: int | None = None) -> None:
        """Asks every model, and then fits all the terms proposed so far, those with the most votes first."""
        if self._pointing:
            self._pointing.ask_and_fit(tasks, beam)
        self.ask(tasks, beam or self._beam)
        for task in tasks:
            if task.is_open and (pool := self._pools[task]):
                with task.working():
                    terms = [term for term, _ in pool.most_common()]
                    if not self._fit(task, terms) and self._ensemble.view == "pointers":
                        self._fit(task, with_neighbours(terms))

    def guess(self, integrands: Sequence[Expression]) -> list[tuple[Expression, str] | None]:
        """Returns a verified antiderivative and its source, or None, for each of the rules' open integrals in x."""
        shown = {integrand: each for integrand in integrands if (each := self._show(integrand))}
        pools: dict[Expression, Counter[Expression]] = defaultdict(Counter)
        for answer in [
            model.ask([each.question for each in shown.values()], 1) for model in self._models.values() if shown
        ]:
            with suppress(ModelDownError):
                for (integrand, each), candidates in zip(shown.items(), answer(), strict=True):
                    pools[integrand].update(term for candidate in candidates for term in _terms(each, candidate))
        return [self._verified(each, [term for term, _ in pools[each].most_common()]) for each in integrands]

    def _verified(self, integrand: Expression, pool: list[Expression]) -> tuple[Expression, str] | None:
        with suppress(InputError):
            for candidate in pool[: len(self._models)] if "models" in self._options.using else ():
                if needs_no_fitting(integrand, candidate) and accepts(integrand, candidate):
                    return candidate, "models"
            if "fit" in self._options.using and (fitted := fit(integrand, pool)) and accepts(integrand, fitted):
                return fitted, "fit"
        return None

    def _may_be_familiar(self, task: Task) -> bool:
        """Looks only at the sums, which saves most textbook problems the cost of a normal form."""
        links = self._ensemble.links
        return links is None or links_in(self._as_shown(task)).intersection(LASTING_LINKS) <= links

    def _as_shown(self, task: Task) -> Expression:
        """A model that writes whole answers learnt principal roots alone, so it sees those in place of real ones."""
        integrand = task.problem.integrand
        is_changed = self._ensemble.view not in FITTED and has_real_roots(integrand)
        return with_principal_roots(integrand) if is_changed else integrand

    def _shown_of(self, task: Task) -> Shown | None:
        if task not in self._shown:
            self._shown[task] = None
            with task.working():
                self._shown[task] = self._show(rename(self._as_shown(task), _names(task)))
        return self._shown[task]

    def _show(self, integrand: Expression) -> Shown | None:
        with suppress(*GIVES_UP):
            if integrand.size <= MAX_SIZE:
                shown = show(self._ensemble.view, integrand)
                return None if shown.question is ZERO else shown  # any constant that a model hit upon would verify
        return None

    def _hear(self, model: str, answer: Callable[[], Proposals], tasks: Mapping[Task, Shown]) -> bool:
        """Offers each task the proposals of one model. Returns False if the model is down."""
        proposals: Proposals = [[] for _ in tasks]
        shared = Budget(sum(max(0, task.budget.remaining) for task in tasks))
        try:
            with shared:
                proposals = answer()
        except OutOfTimeError:
            for task in tasks:
                task.note_lack_of_time()
        except ModelDownError:
            warning = Notice(code="model_down", message=f"the model {model} is not answering, and was left out")
            for task in tasks:
                if warning not in task.warnings:
                    task.warnings.append(warning)
            return False
        for (task, shown), candidates in zip(tasks.items(), proposals, strict=True):
            if task.is_running:
                task.budget.spent += shared.spent / len(tasks)
                with task.working():
                    self._offer(task, model, [_terms(shown, candidate) for candidate in candidates])
        return True

    def _offer(self, task: Task, model: str, candidates: list[list[Expression]]) -> None:
        def record(candidate: Expression | None, verdict: Verdict) -> None:
            entry = Candidate(model=model, expression=to_text(candidate) if candidate else None, verdict=verdict)
            task.record(entry, self._ensemble.label)

        for terms in candidates:
            if not terms:
                record(None, "refuted")
                continue
            self._pools[task].update(terms)
            candidate = _in_callers_names(add(*terms), task)
            if self._as_shown(task) is not task.problem.integrand:
                candidate = with_real_roots(candidate, task.problem.integrand)
            if not self._deserves_a_verdict(task, add(*terms)):
                record(candidate, "undecided")
            elif "models" in self._options.using:
                record(candidate, task.offer(candidate, "models"))
            else:
                record(candidate, task.check(candidate))
            if task.answer and not self._exhaustive:
                return
        # A sketch is made to be fitted, so that does not wait.
        if self._ensemble.view in FITTED and (fitted := self._fit(task, list(chain(*candidates)))):
            record(fitted, task.check(fitted))

    def _deserves_a_verdict(self, task: Task, candidate: Expression) -> bool:
        """Whether a candidate is worth verifying.

        An unfitted sketch is seldom right, and to refute it for every range of the parameters can take seconds.
        """
        view = self._ensemble.view
        if view not in FITTED or (view == "sketch" and task.problem.integrand.symbols <= {task.problem.variable}):
            return True
        return needs_no_fitting(rename(task.problem.integrand, _names(task)), candidate)

    def _fit(self, task: Task, terms: list[Expression]) -> Expression | None:
        """Returns the fitted answer, if the verifier accepts it."""
        if "fit" in self._options.using and (key := (task, frozenset(terms))) not in self._fitted:
            self._fitted[key] = None
            integrand = rename(task.problem.integrand, _names(task))
            fitted = fit(integrand, terms, multiplies_out=self._ensemble.view != "pointers")
            for spelling in spellings_of(fitted, integrand) if fitted else ():
                if task.offer(written := _in_callers_names(spelling, task), "fit") in ACCEPTED:
                    self._fitted[key] = written
                    break
        return self._fitted.get((task, frozenset(terms)))


def _terms(shown: Shown, candidate: Expression | None) -> list[Expression]:
    """Returns the terms that a candidate stands for. A malformed candidate has none."""
    with suppress(*GIVES_UP):
        return shown.fill(candidate) if candidate else []
    return []


def _long(tasks: Sequence[Task]) -> list[Task]:
    return [task for task in tasks if task.is_open and task.problem.integrand.size >= LONG]


def _names(task: Task) -> dict[str, str]:
    return standard_names(task.problem.integrand.symbols, task.problem.variable)


def _in_callers_names(candidate: Expression, task: Task) -> Expression:
    return shorten(rename(candidate, {standard: own for own, standard in _names(task).items()}), task.problem.variable)
