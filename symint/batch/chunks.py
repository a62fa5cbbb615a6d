"""A chunk is the unit of work that is handed out, saved and resumed."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from time import perf_counter
from typing import NamedTuple, Protocol, TypeAlias

from symint.errors import Failure
from symint.integration.engine import solve_each
from symint.integration.options import Options
from symint.integration.proposers import Ensemble
from symint.integration.result import Result, Status
from symint.tables.problems import Entry

MAX_DEATHS = 3  # of processes that were working on one row alone

Variable: TypeAlias = str | tuple[str | None, str, str] | None  # with its limits, if it has them
Question: TypeAlias = tuple[str, Variable, str | None]  # an integrand, its variable, and any fault of its row


class Defaults(NamedTuple):
    """For rows that have none of their own."""

    variable: str | None
    limits: tuple[str, str] | None = None

    def variable_of(self, entry: Entry) -> Variable:
        name, limits = entry.variable or self.variable, entry.limits or self.limits
        return (name, *limits) if limits else name


class Chunk(NamedTuple):
    number: int
    questions: list[Question]


class Solved(NamedTuple):
    number: int
    lines: bytes  # a result's JSON on each
    statuses: Counter[str]
    seconds: float


class Ledger(Protocol):
    """Counts attempts that began and never ended. It outlives the process that makes them."""

    def begin(self, work: str) -> int:
        """How many attempts at this have died."""

    def end(self, work: str) -> None: ...


def chunk_size(rows: int) -> int:
    """Large enough to batch well, and small enough to share out a short file and to lose little in a crash."""
    return max(16, min(256, rows // 64))


def divide(entries: Iterable[Entry], size: int, defaults: Defaults) -> Iterator[Chunk]:
    questions = ((entry.integrand, defaults.variable_of(entry), entry.fault) for entry in entries)
    return map(Chunk._make, enumerate(iter(lambda: list(islice(questions, size)), [])))


class ChunkSolver:
    def __init__(self, options: Options, ensemble: Ensemble | None, ledger: Ledger) -> None:
        self._options, self._ensemble, self._ledger = options, ensemble, ledger

    def __call__(self, chunk: Chunk) -> Solved:
        """A chunk whose process died goes row by row, so that the row to blame is found."""
        work, started = str(chunk.number), perf_counter()
        if self._ledger.begin(work):
            results = [self._solve_alone(f"{work}-{row}", question) for row, question in enumerate(chunk.questions)]
        else:
            results = self._solve(chunk.questions)
        self._ledger.end(work)
        lines = "".join(f"{json.dumps(result.as_plain())}\n" for result in results)
        return Solved(
            chunk.number, lines.encode(), Counter(result.status for result in results), perf_counter() - started
        )

    def _solve_alone(self, work: str, question: Question) -> Result:
        if self._ledger.begin(work) >= MAX_DEATHS:
            message = f"the process that worked on this row died {MAX_DEATHS} times"
            return self._failure(question[0], "error", "worker_died", message)
        (result,) = self._solve([question])
        self._ledger.end(work)
        return result

    def _solve(self, questions: Sequence[Question]) -> list[Result]:
        sound = [(integrand, variable) for integrand, variable, fault in questions if not fault]
        results = solve_each(sound, self._options, self._ensemble)
        return [
            self._failure(integrand, "invalid", "bad_row", fault) if fault else next(results)
            for integrand, _, fault in questions
        ]

    def _failure(self, integrand: str, status: Status, code: str, message: str) -> Result:
        error = Failure(code=code, message=message, column=None)
        return Result(input=integrand, status=status, error=error, model_set=self._ensemble and self._ensemble.label)
