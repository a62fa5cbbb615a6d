"""Scores the whole engine on a suite such as Rubi's, by tier and by section."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeAlias

from symint.engine.options import Options
from symint.learning.analysis.coverage import Coverage, coverage_of
from symint.learning.analysis.questions import Examination, Question
from symint.learning.analysis.scores import Attempt, Score, attempt_one, score

Mapper: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


class SuiteEvaluation(Coverage):
    timeout: float
    whole: Score
    parts: list[Score]


def evaluate_suite(examination: Examination, options: Options, mapper: Mapper) -> SuiteEvaluation:
    questions = examination.questions
    attempts = list(mapper(partial(attempt_one, options=options), questions))
    return SuiteEvaluation(
        **coverage_of(examination),
        timeout=options.timeout,
        whole=score("all", questions, attempts),
        parts=score_parts(questions, attempts),
    )


def score_parts(questions: Sequence[Question], attempts: Sequence[Attempt]) -> list[Score]:
    """Each tier, and then each section."""
    rows = defaultdict(list)
    for row, question in enumerate(questions):
        for part in question.parts:
            rows[part].append(row)
    return [
        score(part, [questions[row] for row in rows[part]], [attempts[row] for row in rows[part]])
        for part in sorted(rows, key=_place)
    ]


def _place(part: str) -> tuple[bool, list[int], str]:
    return not part.startswith("tier"), [int(each) for each in re.findall("[0-9]{1,9}", part)], part
