"""A chunk is the unit of work that is handed out, saved and resumed."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from time import perf_counter
from typing import Any, NamedTuple, Protocol, TypeAlias

from symint.core.syntax.answers.decimals import Precision
from symint.engine.engine import solve_each
from symint.engine.options import Options
from symint.engine.proposers import Ensemble
from symint.errors import Failure
from symint.jobs.spreadsheets.problems import Entry
from symint.presenting.result import Result, Status

MAX_DEATHS = 3  # of processes that were working on one row alone

Variable: TypeAlias = str | tuple[str | None, str, str] | None  # with its limits, if it has them


class Question(NamedTuple):
    integrand: str
    variable: Variable
    fault: str | None  # of its row
    answer: str = ""  # to be marked
    functions: tuple[str, ...] = ()  # the unknown functions that its row declares
    assume: tuple[str, ...] = ()  # for marking this row alone
    answer_fault: str | None = None
    precision: Precision | None = None  # that the question asks of its value


class Defaults(NamedTuple):
    """Holds the variable and the limits for rows that have none of their own."""

    variable: str | None
    limits: tuple[str, str] | None = None

    def variable_of(self, entry: Entry) -> Variable:
        name, limits = entry.variable or self.variable, entry.limits or self.limits
        return (name, *limits) if limits else name

    def question_of(self, entry: Entry) -> Question:
        return Question(
            entry.integrand,
            self.variable_of(entry),
            entry.fault,
            entry.answer,
            entry.functions,
            entry.assume,
            entry.answer_fault,
            entry.precision,
        )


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
    questions = map(defaults.question_of, entries)
    return map(Chunk._make, enumerate(iter(lambda: list(islice(questions, size)), [])))


class ChunkSolver:
    """A subclass may do other work on each row. A row's record must have a `status`."""

    def __init__(self, options: Options, ensemble: Ensemble | None, ledger: Ledger) -> None:
        self.options, self._ensemble, self._ledger = options, ensemble, ledger
        self._solvers: dict[tuple[str, ...], ChunkSolver] = {}  # by the unknown functions that rows declare

    def __call__(self, chunk: Chunk) -> Solved:
        """A chunk whose process died goes row by row, so that the row to blame is found."""
        work, started = str(chunk.number), perf_counter()
        if self._ledger.begin(work):
            records = [self._solve_alone(f"{work}-{row}", question) for row, question in enumerate(chunk.questions)]
        else:
            records = list(self._solve_as_declared(chunk.questions))
        self._ledger.end(work)
        lines = "".join(f"{json.dumps(record)}\n" for record in records)
        return Solved(
            chunk.number, lines.encode(), Counter(each["status"] for each in records), perf_counter() - started
        )

    def _solve_alone(self, work: str, question: Question) -> Mapping[str, Any]:
        if self._ledger.begin(work) >= MAX_DEATHS:
            return self.died(question, f"the process that worked on this row died {MAX_DEATHS} times")
        (record,) = self._solve_as_declared([question])
        self._ledger.end(work)
        return record

    def _solve_as_declared(self, questions: Sequence[Question]) -> Iterator[Mapping[str, Any]]:
        """Solves each run of rows that declare the same unknown functions, with those functions in the options."""
        for functions, run in groupby(questions, lambda question: question.functions):
            if functions not in self._solvers:
                self._solvers[functions] = type(self)(
                    self.options.with_functions(functions), self._ensemble, self._ledger
                )
            yield from self._solvers[functions].solve(list(run))

    def solve(self, questions: Sequence[Question]) -> list[Mapping[str, Any]]:
        sound = [(each.integrand, each.variable) for each in questions if not each.fault]
        results = solve_each(sound, self.options, self._ensemble)
        return [
            self._failure(each, "invalid", "bad_row", each.fault) if each.fault else next(results).as_plain()
            for each in questions
        ]

    def died(self, question: Question, message: str) -> Mapping[str, Any]:
        return self._failure(question, "error", "worker_died", message)

    def _failure(self, question: Question, status: Status, code: str, message: str) -> Mapping[str, Any]:
        error, label = Failure(code=code, message=message, column=None), self._ensemble and self._ensemble.label
        return Result(input=question.integrand, status=status, error=error, model_set=label).as_plain()
