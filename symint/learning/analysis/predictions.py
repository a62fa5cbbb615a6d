"""Scores answers that came from elsewhere, such as another program's model."""

from collections import Counter
from contextlib import suppress
from typing import TypedDict

from symint.core.expression import ZERO, Expression, substitute, symbol
from symint.core.syntax.names import standard_names
from symint.core.syntax.printing import to_text
from symint.errors import InputError
from symint.learning.analysis.grids import Grid
from symint.learning.analysis.peers import OUTCOMES
from symint.learning.analysis.peers.running import judge_answer
from symint.learning.analysis.questions import Examination, Question
from symint.learning.analysis.scores import SOLVED
from symint.learning.analysis.statistics import wilson_interval
from symint.learning.corpus.prefix import parse_either


class Predictions(TypedDict):
    problems: str
    rows: int  # distinct integrands
    remarks: list[str]
    outcomes: dict[str, int]
    percent: float
    interval: tuple[float, float]  # 95%


def score_predictions(examination: Examination) -> Predictions:
    """Rows with the same integrand are a beam, whose best counts."""
    best: dict[tuple[Expression, str], str] = {}
    for question in examination.questions:
        key = question.integrand, question.variable
        best[key] = min(best.get(key, OUTCOMES[-1]), _outcome(question), key=OUTCOMES.index)
    outcomes = Counter(best.values())
    low, high = wilson_interval(outcomes[SOLVED], len(best))
    return Predictions(
        problems=examination.name,
        rows=len(best),
        remarks=examination.remarks,
        outcomes=dict(outcomes),
        percent=100 * outcomes[SOLVED] / len(best),
        interval=(100 * low, 100 * high),
    )


def _outcome(question: Question) -> str:
    if not question.prediction:
        return "not_found"
    with suppress(InputError):
        answer = parse_either(question.prediction, [question.variable])
        # A symbol that only the answer has is its constant of integration.
        names = dict.fromkeys(answer.symbols, ZERO) | {
            own: symbol(standard)
            for own, standard in standard_names(question.integrand.symbols, question.variable).items()
        }
        return judge_answer(substitute(question.integrand, names), to_text(substitute(answer, names)))[0]
    return "unjudged"


def predictions_grid(scores: Predictions) -> Grid:
    counts = [f"{scores['outcomes'].get(outcome, 0):,}" for outcome in OUTCOMES[:-1]]
    row = [*counts, f"{scores['percent']:.2f}", "{:.2f} to {:.2f}".format(*scores["interval"])]
    return Grid(
        "The predictions", [*OUTCOMES[:-2], "blank", "% solved", "95% interval"], [row], "Parameters are positive."
    )
