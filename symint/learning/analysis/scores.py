"""How one system did on a set of questions, and symint's own runs."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from statistics import mean, median
from time import perf_counter
from typing import NamedTuple, TypedDict

from symint.core.expression import Expression
from symint.engine.engine import solve_each
from symint.engine.options import Options
from symint.engine.proposers import ensemble_for
from symint.learning.analysis.questions import Question
from symint.learning.analysis.statistics import wilson_interval
from symint.presenting.result import Result

SOLVED = "solved"
WARM_UP = 20  # questions that are put once before the clock starts, so that loading does not count


class Attempt(NamedTuple):
    outcome: str
    seconds: float
    answer: Expression | None = None


class Score(TypedDict):
    system: str
    solved: int
    percent: float
    interval: tuple[float, float]  # 95%
    outcomes: dict[str, int]
    mean_ms: float
    median_ms: float
    median_size: float | None  # of an answer, in nodes, over the reference answer's
    under_twice: float | None  # the percentage of answers under twice the reference's size


def score(system: str, questions: Sequence[Question], attempts: Sequence[Attempt]) -> Score:
    outcomes = Counter(attempt.outcome for attempt in attempts)
    low, high = wilson_interval(outcomes[SOLVED], len(attempts))
    sizes = [
        attempt.answer.size / question.reference.size
        for question, attempt in zip(questions, attempts, strict=True)
        if attempt.answer and question.reference
    ]
    return Score(
        system=system,
        solved=outcomes[SOLVED],
        percent=100 * outcomes[SOLVED] / len(attempts),
        interval=(100 * low, 100 * high),
        outcomes=dict(outcomes),
        mean_ms=1000 * mean(attempt.seconds for attempt in attempts),
        median_ms=1000 * median(attempt.seconds for attempt in attempts),
        median_size=median(sizes) if sizes else None,
        under_twice=100 * mean(size < 2 for size in sizes) if sizes else None,
    )


def run_together(questions: Sequence[Question], options: Options) -> tuple[list[Result], list[Attempt]]:
    """Solves the questions in one batch, as `integrate_many` does.

    The time that no integral is charged for, such as printing, is shared among all.
    """
    _solve(questions[:WARM_UP], options)
    started = perf_counter()
    results = _solve(questions, options)
    overhead = (perf_counter() - started - sum(result.seconds for result in results)) / len(results)
    return results, [_attempt(result, result.seconds + overhead) for result in results]


def run_singly(questions: Sequence[Question], options: Options) -> list[Attempt]:
    """One warm call for each, as `integrate` does."""
    _solve(questions[:WARM_UP], options)
    attempts = []
    for question in questions:
        started = perf_counter()
        (result,) = _solve([question], options)
        attempts.append(_attempt(result, perf_counter() - started))
    return attempts


def attempt_one(question: Question, options: Options) -> Attempt:
    (result,) = _solve([question], options)
    return _attempt(result, result.seconds)


def _solve(questions: Sequence[Question], options: Options) -> list[Result]:
    results = list[Result]()
    for functions, run in groupby(questions, lambda question: question.functions):
        problems = ((question.text, question.variable) for question in run)
        results += solve_each(problems, options.with_functions(functions), ensemble_for(options))
    return results


def _attempt(result: Result, seconds: float) -> Attempt:
    return Attempt(result.status, seconds, result._expression)
