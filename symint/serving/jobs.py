"""Work that may take seconds. Each job is plain data, so it runs on a thread here or in another deployment alike."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from symint.budget import Budget, is_stopped
from symint.engine.api import verify_many
from symint.engine.engine import solve_all
from symint.engine.options import Options
from symint.errors import InputError, Notice
from symint.serving.ensembles import Ensembles
from symint.serving.scheduling import Scheduler

SYMPY_NICENESS = 19  # many of its processes may be busy, and none is in a hurry

Document: TypeAlias = dict[str, Any]


class Terms(NamedTuple):
    """How integrals are to be solved. Requests with equal terms can share a batch."""

    variable: Hashable  # its name, or the variables with their limits
    options: Options  # its `models` is the name of a loaded set, or None for the default


@dataclass(frozen=True)
class Integration:
    integrands: list[str]
    terms: Terms
    seconds: float  # for all of them together


@dataclass(frozen=True)
class Call:
    """One of the library's functions."""

    function: Callable[..., Any]
    arguments: Mapping[str, Any]
    seconds: float | None = None  # after which it is stopped


Job: TypeAlias = Integration | Call


class JobRunner:
    def __init__(self, ensembles: Ensembles, scheduler: Scheduler) -> None:
        self._ensembles, self._scheduler = ensembles, scheduler

    async def run(self, job: Job) -> Any:
        """Bad input is returned as an `InputError`, since Ray would log a raised one as a fault."""
        if isinstance(job, Call):
            return await self._scheduler.run(partial(_call, job), job.seconds)
        return await self._scheduler.run(partial(self._integrate, job), job.seconds)

    def _integrate(self, job: Integration) -> list[Document]:
        variable, options = job.terms
        ensemble = self._ensembles.asked_by(options)
        results = [result.to_dict() for result in solve_all(job.integrands, variable, options, ensemble)]
        for result in results:
            if is_stopped() and result["status"] == "timeout" and result["seconds"] < options.timeout:
                result["warnings"].append(_over_the_cap(job.seconds))
        return results


def verify_within_cap(candidates: list[Any], seconds: float, **arguments: Any) -> Document:
    """Calls `verify_many`, and marks the answers that were left when the request was stopped after `seconds`."""
    results = [each.to_dict() for each in verify_many(answers=candidates, **arguments)]
    for result in results if is_stopped() else ():
        if result["verdict"] == "undecided" and not result["complete"]:
            result["warnings"].append(_over_the_cap(seconds))
    return {"results": results}


def _over_the_cap(seconds: float) -> Notice:
    message = f"the request reached the server's cap of {seconds:g} s (max_batch_seconds): send this one again"
    return Notice(code="max_batch_seconds", message=message)


def _call(job: Call) -> Document | InputError:
    try:
        with Budget(math.inf):  # only work under a budget can be paused and stopped
            outcome = job.function(**job.arguments)
    except InputError as error:
        return error
    return outcome if isinstance(outcome, dict) else dict(outcome.to_dict())
