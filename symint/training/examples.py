"""A corpus's pairs as one model sees them, and how well a model does on them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from symint.algebra.expression import Expression
from symint.budget import Budget, OutOfTimeError
from symint.errors import InputError
from symint.neural.model import Codec, propose, source_units
from symint.neural.search import Backend
from symint.neural.tokens import END, to_units
from symint.neural.variants import Variant
from symint.neural.vocabulary import Indices, Vocabulary, pad
from symint.training.data import Problem
from symint.verification.verifier import accepts

VERDICT_SECONDS = 5.0
POOLED_BATCHES = 8  # batches whose examples are sorted by length together; more would pad less, and shuffle less


class Example(NamedTuple):
    source: Indices
    target: Indices  # closed by the end mark


class Batch(NamedTuple):
    source: Indices
    target: Indices


def encode_problems(variant: Variant, problems: Sequence[Problem]) -> tuple[Codec, list[Example]]:
    """A codec that covers the problems, and each of them as an example."""
    sources = [source_units(variant, problem.normal) for problem in problems]
    targets = [[*to_units(problem.antiderivative, variant.slots), (END,) * variant.slots] for problem in problems]
    vocabulary = Vocabulary.covering(sources + targets)
    codec = Codec(variant, vocabulary, max(map(len, sources)), max(map(len, targets)))
    return codec, [Example(*map(vocabulary.encode, both)) for both in zip(sources, targets, strict=True)]


def batches(examples: Sequence[Example], size: int, random: np.random.Generator) -> Iterator[Batch]:
    """One epoch, shuffled, with sources of like length together."""
    shuffled = [examples[index] for index in random.permutation(len(examples))]
    groups = []
    for start in range(0, len(shuffled), size * POOLED_BATCHES):
        pool = sorted(shuffled[start : start + size * POOLED_BATCHES], key=lambda example: len(example.source))
        groups += [pool[first : first + size] for first in range(0, len(pool), size)]
    for index in random.permutation(len(groups)):
        yield Batch(*(pad(column) for column in zip(*groups[index], strict=True)))


class Examiner:
    """Scores models by the share of problems whose greedy answer the verifier accepts."""

    def __init__(self, codec: Codec, problems: Sequence[Problem]) -> None:
        self.codec = codec
        self.problems = problems
        self._verdicts: dict[tuple[Expression, Expression], bool] = {}  # most answers repeat from epoch to epoch

    def accuracy(self, backend: Backend) -> float:
        proposals = propose(self.codec, backend, [problem.normal for problem in self.problems], beam=1)
        solved = sum(
            self._accepts(problem.integrand, candidate)
            for problem, candidates in zip(self.problems, proposals, strict=True)
            for candidate in candidates
            if candidate is not None
        )
        return solved / len(self.problems)

    def _accepts(self, integrand: Expression, candidate: Expression) -> bool:
        if (integrand, candidate) not in self._verdicts:
            self._verdicts[integrand, candidate] = False
            with suppress(OutOfTimeError, InputError), Budget(VERDICT_SECONDS):
                self._verdicts[integrand, candidate] = accepts(integrand, candidate)
        return self._verdicts[integrand, candidate]
