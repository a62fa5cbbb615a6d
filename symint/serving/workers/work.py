"""What each kind of job does, inside a worker."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import symint
from symint.core.expression.sharing import sharing
from symint.engine import plots, views
from symint.engine.claims import Examiner
from symint.engine.engine import solve_all, solve_quickly
from symint.engine.options import Options, checked_variables
from symint.engine.proposers import Ensemble, ensemble_of
from symint.engine.transform_claims import verify_transform
from symint.errors import InputError
from symint.models.folders import ModelSet
from symint.presenting.result import Result
from symint.serving.jobs import Document, Job, Kind, SetKey
from symint.serving.replies import Reply, reply_to
from symint.serving.workers.messages import Equipment
from symint.serving.workers.relays import RelayedModel

_log = logging.getLogger(__name__)

_equipment = Equipment()
_ensembles: dict[str, tuple[SetKey, Ensemble]] = {}  # the latest set of each name


def outcomes_of(job: Job) -> Iterator[Any]:
    """Yields a `Reply` for each item. An integral that a first round leaves gets None, and SymPy gives its answers."""
    if job.kind is Kind.SYMPY:
        from symint.engine.last_resort.worker import answers_to

        yield from map(answers_to, job.items)
    elif job.kind in (Kind.CHEAPEST_MODEL, Kind.FIRST_ROUND, Kind.INTEGRATE):
        yield from (result and _reply(job, result.as_plain()) for result in _results(job))
    elif job.kind is Kind.VERIFY_BATCH:
        yield from (_reply(job, verdict) for verdict in _verdicts(job))
    else:
        yield from (_reply(job, _CALLS[job.kind](item, job.timeout, **job.arguments)) for item in job.items)


def _reply(job: Job, document: Document) -> Reply:
    """The engine reports any exception as a fault of its own, but a lack of memory is none."""
    if (error := document.get("error")) and error["code"] == "internal" and error["message"].startswith("MemoryError"):
        raise MemoryError
    return reply_to(job.kind, document)


def _results(job: Job) -> Iterator[Result | None]:
    given = dict(job.arguments)
    variable, over = given.pop("variable"), given.pop("over")
    options = Options.checked(timeout=job.timeout, **given)
    named, *specialist = map(_ensemble, job.sets)
    named.choose(options.model)
    variable = checked_variables(variable, (), over)
    ensemble = named._replace(specialist=next(iter(specialist), None)) if options.needs_a_set else None
    if job.kind is Kind.INTEGRATE:
        for item in job.items:
            yield from solve_all([item], variable, options, ensemble)
        return
    for outcome in solve_quickly(job.items, variable, options, ensemble):
        yield outcome if not callable(outcome) else outcome() if job.kind is Kind.FIRST_ROUND else None


def _verdicts(job: Job) -> Iterator[Document]:
    """Does what `verify_many` does, but gives each verdict as soon as it is known."""
    given = dict(job.arguments)
    integrand, variable, over, hints = (given.pop(name) for name in ("integrand", "variable", "over", "hints"))
    options = Options.for_claims(timeout=job.timeout, **given)
    examiner = Examiner(integrand, checked_variables(variable, (), over), options, hints)
    with sharing():
        if not job.items:
            examiner.verify_all([])
        yield from (examiner.examine_safely(item).verification.to_dict() for item in job.items)


def _plot(integrand: Any, timeout: Any, /, **given: Any) -> Document:
    return plots.plot(integrand, timeout=timeout, **given) | {"warnings": [], "complete": True}


_CALLS: dict[Kind, Callable[..., Document]] = {
    Kind.VERIFY: lambda text, timeout, **given: symint.verify(candidate=text, timeout=timeout, **given).to_dict(),
    Kind.TRANSFORM: lambda f, timeout, **given: views.transform_in_notation(f=f, timeout=timeout, **given).as_plain(),
    Kind.VERIFY_TRANSFORM: lambda f, timeout, **given: verify_transform(f=f, timeout=timeout, **given).to_dict(),
    Kind.READ: lambda text, _, **given: views.typeset(text, **given),
    Kind.PLOT: _plot,
    Kind.CALCULATE: lambda text, _, **given: symint.calculate(text, **given).to_dict(),
}


def _ensemble(key: SetKey) -> Ensemble:
    if key.name not in _ensembles or _ensembles[key.name][0] != key:
        model_set = replace(key.open(), name=key.name)
        _ensembles[key.name] = key, ensemble_of(model_set) if _equipment.has_models else _relayed(key, model_set)
    return _ensembles[key.name][1]


def _relayed(key: SetKey, model_set: ModelSet[Any]) -> Ensemble:
    """A policy is asked about each goal, in less time than a hop would take, so it runs where the search does."""
    codecs = {name: folder.codec for name, folder in model_set.models.items()}
    models = {name: RelayedModel(key, codec) for name, codec in codecs.items()}
    return Ensemble.of(model_set.label, models, codecs.values(), model_set.policy)


def equip(equipment: Equipment) -> None:
    """Loads models and modules by doing a little of each kind of work, so that no request has to wait for that."""
    global _equipment
    _equipment = equipment
    _warm_up(equipment._replace(sets=()), integrates=bool(equipment.sets))
    for key in equipment.sets:
        if key.name not in _ensembles or _ensembles[key.name][0] != key:
            try:
                _load(_ensemble(key))
            except (InputError, OSError, RuntimeError):  # The requests that need this set will fail, and no others.
                _log.exception("the set %s could not be loaded", key.name)


def _load(ensemble: Ensemble) -> None:
    plain = {"timeout": 10, "models": None, "model": None, "beam": 1, "strategy": "all", "assume": None}
    for using in [["policy"], *[["models", "fit"]] * _equipment.has_models]:
        list(solve_all(["x*cos(x) + sin(x)"], None, Options.checked(using=using, **plain), ensemble))


@cache
def _warm_up(equipment: Equipment, integrates: bool) -> None:
    if integrates:
        symint.integrate("x e^x", using=["rules"], steps=True)
        symint.integrate("x^2 e^(-x)", ("x", 0, "oo"), using=["rules"])
        symint.verify("x", "x^2")
        symint.transform("laplace", "t")
    if equipment.has_calculator:
        symint.calculate("1+1")
    if equipment.has_sympy:
        from symint.engine.last_resort.worker import warm_up

        warm_up()
