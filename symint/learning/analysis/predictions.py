"""Scores answers that came from elsewhere, such as another program's model."""

from collections import Counter
from contextlib import suppress

from symint.core.expression import ZERO, Expression, substitute, symbol
from symint.core.syntax.names import standard_names
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError
from symint.jobs.spreadsheets.prefix import as_infix
from symint.learning.analysis.coverage import Coverage, coverage_of
from symint.learning.analysis.grids import Grid
from symint.learning.analysis.peers import OUTCOMES
from symint.learning.analysis.peers.running import judge_answer
from symint.learning.analysis.questions import Examination, Question
from symint.learning.analysis.scores import SOLVED
from symint.learning.analysis.statistics import wilson_interval


class Predictions(Coverage):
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
    coverage = coverage_of(examination)
    if repeats := coverage["rows"] - len(best):
        coverage["rows"] = len(best)
        coverage["dropped_rows"]["a further answer in the beam of an earlier row"] = repeats
    return Predictions(
        **coverage,
        outcomes=dict(outcomes),
        percent=100 * outcomes[SOLVED] / len(best),
        interval=(100 * low, 100 * high),
    )


def _outcome(question: Question) -> str:
    if not question.prediction:
        return "not_found"
    vocabulary = Vocabulary.of((), question.functions)
    with suppress(InputError):
        answer = parse(as_infix(question.prediction), [question.variable], None, vocabulary)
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
