"""The two ways to choose one rewrite from the solver's samples."""

from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

from symint.calculator.grammar import Rewrite, read_rewrite

Combiner: TypeAlias = Callable[[str, Counter[str]], Rewrite | None]


def filter_then_vote(text: str, outputs: Counter[str]) -> Rewrite | None:
    """The most frequent of the well-formed outputs."""
    return next(filter(None, (read_rewrite(output, text) for output, _ in outputs.most_common())), None)


def vote_then_filter(text: str, outputs: Counter[str]) -> Rewrite | None:
    """The most frequent output, if it is well formed."""
    ((output, _),) = outputs.most_common(1)
    return read_rewrite(output, text)


COMBINERS: dict[str, Combiner] = {"filter-first": filter_then_vote, "vote-first": vote_then_filter}
