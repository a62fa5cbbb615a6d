"""Work that may take seconds. Each job is plain data, so it runs on a thread here or in another deployment alike."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple, TypeAlias

from symint.errors import InputError, Notice
from symint.integration.engine import solve_all
from symint.integration.options import Options
from symint.integration.proposers import Ensemble
from symint.neural.folders import SPECIALIST

THREADS = 8

Document: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Ensembles:
    """The loaded sets. The first is the default."""

    by_name: Mapping[str, Ensemble]
    has_specialist: bool = False  # as in the library, where the operator named no set

    @property
    def default(self) -> Ensemble:
        first = next(iter(self.by_name.values()))
        return first._replace(specialist=self.by_name[SPECIALIST]) if self.has_specialist else first

    def named(self, name: str | Path | None) -> Ensemble:
        return self.default if name is None else self.by_name[str(name)]

    def asked_by(self, options: Options) -> Ensemble | None:
        return self.named(options.models) if options.asks_models else None


class Terms(NamedTuple):
    """How integrals are to be solved. Requests with equal terms can share a batch."""

    variable: str | None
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


Job: TypeAlias = Integration | Call


class JobRunner:
    """Runs jobs on threads. Calls have their own, so that they never queue behind hard integrals."""

    def __init__(self, ensembles: Ensembles) -> None:
        self._ensembles = ensembles
        self._integrating = ThreadPoolExecutor(THREADS, "integrating")
        self._calling = ThreadPoolExecutor(THREADS // 2, "calling")

    async def run(self, job: Job) -> Any:
        """Bad input is returned as an `InputError`, since Ray would log a raised one as a fault."""
        loop, stop = asyncio.get_running_loop(), Event()
        if isinstance(job, Call):
            return await loop.run_in_executor(self._calling, _call, job)
        cap = loop.call_later(job.seconds, stop.set)
        try:
            return await loop.run_in_executor(self._integrating, self._integrate, job, stop)
        finally:
            cap.cancel()
            stop.set()  # if the caller has hung up, the thread is still at work

    def _integrate(self, job: Integration, stop: Event) -> list[Document]:
        variable, options = job.terms
        ensemble = self._ensembles.asked_by(options)
        results = [result.to_dict() for result in solve_all(job.integrands, variable, options, ensemble, stop)]
        message = f"the request reached the server's cap of {job.seconds:g} s (max_batch_seconds): send this one again"
        for result in results:
            if stop.is_set() and result["status"] == "timeout" and result["seconds"] < options.timeout:
                result["warnings"].append(Notice(code="max_batch_seconds", message=message))
        return results


def _call(job: Call) -> Document | InputError:
    try:
        outcome = job.function(**job.arguments)
    except InputError as error:
        return error
    return outcome if isinstance(outcome, dict) else dict(outcome.to_dict())
