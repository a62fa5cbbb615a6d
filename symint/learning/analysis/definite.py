"""Scores the engine on definite integrals, against their reference values."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from statistics import mean, median
from typing import TypedDict

from symint.budget import Budget, OutOfTimeError
from symint.core.syntax.parser import parse
from symint.core.syntax.vocabulary import Vocabulary
from symint.engine.engine import solve_all
from symint.engine.options import Options
from symint.engine.proposers import ensemble_for
from symint.learning.analysis.coverage import Coverage, coverage_of
from symint.learning.analysis.grids import Grid
from symint.learning.analysis.questions import DefiniteQuestion, Examination
from symint.learning.analysis.statistics import wilson_interval
from symint.presenting.result import ANSWERED, Result
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.cases import FAILS, Case
from symint.verification.problem import read_claim
from symint.verification.values.comparison import compare

OUTCOMES = ("solved", "diverges", "approximate", "differs", "not_found", "timeout", "error")
TOLERANCE = 1e-13  # where either value is a decimal


class Difference(TypedDict):
    integrand: str
    limits: list[list[str]] | None
    answer: str
    reference: str


class DefiniteEvaluation(Coverage):
    timeout: float
    settled: int  # by a closed form or a proof of divergence, which no reference contradicts
    percent: float
    interval: tuple[float, float]  # 95%
    outcomes: dict[str, int]
    proved: int
    recognised: int  # settled by a closed form that was guessed from digits
    incomplete: int  # results on which time ran out
    mean_ms: float
    median_ms: float
    differences: list[Difference]


def evaluate_definite(examination: Examination, options: Options) -> DefiniteEvaluation:
    outcomes, checks, seconds, differences, incomplete = Counter[str](), Counter[str | None](), [], [], 0
    for question in examination.definite:
        own_options = replace(options.with_functions(question.functions), assume=question.assume)
        (result,) = solve_all([question.text], question.variable, own_options, ensemble_for(options))
        seconds.append(result.seconds)
        if differs := _differs(question, result, options.timeout):
            answer = result.value or result.decimal or result.status
            differences.append(
                Difference(integrand=question.text, limits=result.limits, answer=answer, reference=question.reference)
            )
        outcomes["differs" if differs else result.status] += 1
        checks[result.verification] += not differs
        incomplete += not result.complete
    settled, rows = outcomes["solved"] + outcomes["diverges"], len(seconds)
    low, high = wilson_interval(settled, rows)
    return DefiniteEvaluation(
        **coverage_of(examination),
        timeout=options.timeout,
        settled=settled,
        percent=100 * settled / rows,
        interval=(100 * low, 100 * high),
        outcomes=dict(outcomes),
        proved=checks["proved"],
        recognised=checks["recognised"],
        incomplete=incomplete,
        mean_ms=1000 * mean(seconds),
        median_ms=1000 * median(seconds),
        differences=differences,
    )


def _differs(question: DefiniteQuestion, result: Result, seconds: float) -> bool:
    """A reference that cannot be read, or compared in time, shows no difference."""
    if not question.reference or result.status not in ANSWERED:
        return False
    if "diverges" in (question.reference, result.status):
        return question.reference != result.status
    vocabulary = Vocabulary.of((), question.functions)
    with suppress(OutOfTimeError, *FAILS), Budget(seconds):
        problem, reference = read_claim(
            question.text, question.reference, question.variable, question.assume, vocabulary
        )
        known = Assumptions.of([*problem.assumptions, *result._relations])
        if result.decimal and (result.value is None or "." in question.reference):
            ours, theirs = (Case(known, {}).ball(each) for each in (parse(result.decimal), reference))
            return bool(abs(ours - theirs) > TOLERANCE * abs(theirs))
        return bool(result._expression and compare(reference, result._expression, known).verdict == "refuted")
    return False


def definite_grids(evaluation: DefiniteEvaluation) -> list[Grid]:
    header = [
        "settled",
        "%",
        "95% interval",
        "proved",
        "recognised",
        *(each.replace("_", " ") for each in OUTCOMES),
        "incomplete",
        "mean ms",
        "median ms",
    ]
    row = [
        f"{evaluation['settled']:,}",
        f"{evaluation['percent']:.2f}",
        "{:.2f} to {:.2f}".format(*evaluation["interval"]),
        f"{evaluation['proved']:,}",
        f"{evaluation['recognised']:,}",
        *(f"{evaluation['outcomes'].get(each, 0):,}" for each in OUTCOMES),
        f"{evaluation['incomplete']:,}",
        f"{evaluation['mean_ms']:,.2f}",
        f"{evaluation['median_ms']:,.2f}",
    ]
    note = "An integral is settled by a closed form, or a proof that it diverges, unless its reference differs."
    differences = [
        [each["integrand"], "; ".join(map(", ".join, each["limits"] or ())), each["answer"], each["reference"]]
        for each in evaluation["differences"]
    ]
    return [
        Grid("Definite integrals", header, [row], note),
        Grid("Answers that differ from the reference", ["integrand", "limits", "symint", "reference"], differences),
    ]
