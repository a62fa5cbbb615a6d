"""The `general` corpus as a course. Its pairs come with their sketches, so a million of them need no algebra here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np

from symint.budget import Budget, OutOfTimeError
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.sharing import sharing
from symint.core.syntax.parser import parse
from symint.errors import InputError
from symint.learning.corpus.pairs import POINTED, Pair
from symint.learning.training.course import Batch, Example, batches, new_integrator
from symint.learning.training.data import Data
from symint.learning.training.settings import Holdout, IntegratorSettings, Plan
from symint.models.folders import ModelFolder
from symint.models.model import Codec, propose
from symint.models.networks import Network
from symint.models.search import Backend
from symint.models.sketches import SKETCH_VERSION, read_sketch
from symint.models.tokens import END, sketch_tokens, to_units
from symint.models.variants import find_variant
from symint.models.views import Shown, View, show
from symint.models.vocabulary import Vocabulary
from symint.solving.fit import fit
from symint.verification.verifier import accepts

Item = TypeVar("Item")

LONGEST_SOURCE, LONGEST_TARGET = 80, 64  # tokens
LONGEST_POINTED = 160  # tokens in a source, if the corpus has long derivatives
LEAST_SHARE = 0.08  # of an epoch, up to which a rare kind is repeated
STRATA = 16
EXAMINED = 400  # pairs, of a split that may hold tens of thousands
VERDICT_SECONDS = 2.0


class SketchCourse:
    def __init__(self, data: Data, tests: Sequence[Pair], plan: Plan) -> None:
        settings, variant = cast(IntegratorSettings, plan.settings), find_variant(plan.model)
        training, validation = cast(list[list[Pair]], data.divide(plan.holdout, settings.max_pairs))
        self.plan = plan
        points = POINTED in data.manifest.kinds
        vocabulary = Vocabulary.covering([[(token,) for token in sketch_tokens(points)]])
        longest = LONGEST_POINTED if points else LONGEST_SOURCE
        self.codec = Codec(variant, vocabulary, longest, LONGEST_TARGET, "sketch", points=points)
        self.identity = {"data": data.manifest.digest, "sketch": SKETCH_VERSION, **plan.holdout._asdict()}
        self.origin: dict[str, Any] = data.origin(len(training), len(validation), plan.holdout)
        # Many pairs differ only in their numbers. A sketch that n of them share is shown about sqrt(n) times.
        counts = Counter((pair.kind, pair.question, pair.sketch) for pair in training)
        self._training: dict[str | None, list[Example]] = defaultdict(list)
        for (kind, question, answer), count in counts.items():
            if example := self._example(question, answer):
                self._training[kind] += [example] * round(count**0.5)
        self._validation = list(
            filter(None, (self._example(pair.question, pair.sketch) for pair in _thinned(validation, 10 * EXAMINED)))
        )
        if not (self._training and self._validation):
            raise InputError(
                "too_few_pairs", "the corpus leaves no sketch to train or to validate on: use a larger one"
            )
        self._examiner = Examiner(self.codec, _thinned(validation, EXAMINED))
        self._tests = _thinned(tests, 4 * EXAMINED)

    def _example(self, question: str | None, answer: str | None) -> Example | None:
        if not (question and answer):
            return None
        variant, encode = self.codec.variant, self.codec.vocabulary.encode
        source = to_units(read_sketch(question), variant.slots, reverse=variant.order == "irpp")
        target = [*to_units(read_sketch(answer), variant.slots), (END,) * variant.slots]
        fits = len(source) <= self.codec.longest_source and len(target) <= LONGEST_TARGET
        return Example(encode(source), encode(target)) if fits else None

    def new_network(self) -> Network:
        return new_integrator(self.codec, self.plan.settings)

    def training_batches(self, random: np.random.Generator) -> list[Batch]:
        least = LEAST_SHARE * sum(map(len, self._training.values()))
        examples = [each for kind in self._training.values() for each in kind * max(1, round(least / len(kind)))]
        return list(batches(examples, self.plan.settings.batch_size, random, STRATA))

    def validation_batches(self) -> list[Batch]:
        return list(batches(self._validation, 128, np.random.default_rng(0), STRATA))

    def validation_accuracy(self, backend: Backend) -> float:
        return self._examiner.accuracy(backend)

    def test_accuracy(self, backend: Backend) -> float | None:
        return Examiner(self.codec, self._tests).accuracy(backend) if self._tests else None


def accuracy_of(model: ModelFolder[Codec], data: Data, holdout: Holdout) -> float:
    """Returns a stored model's accuracy on the pairs that a course validates on. Its vocabulary may be another."""
    from symint.models.runtime import OnnxBackend  # ONNX takes a second to load, and a trial never needs it

    validation = cast(list[Pair], data.divide(holdout)[1])
    return Examiner(model.codec, _thinned(validation, EXAMINED)).accuracy(OnnxBackend(model.read_graphs()))


def _thinned(items: Sequence[Item], count: int) -> Sequence[Item]:
    return items if len(items) <= count else [items[index * len(items) // count] for index in range(count)]


class Examiner:
    """Scores models by the share of problems whose greedy sketch, once fitted, the verifier accepts."""

    def __init__(self, codec: Codec, pairs: Sequence[Pair]) -> None:
        self._codec, self._count = codec, len(pairs)
        self._shown: list[tuple[Pair, Shown]] = []
        for pair in pairs:
            with suppress(*GIVES_UP), sharing():
                view: View = "pointers" if pair.kind == POINTED else "sketch"
                self._shown.append((pair, show(view, parse(pair.integrand))))
        self._verdicts: dict[tuple[str, object], bool] = {}

    def accuracy(self, backend: Backend) -> float:
        proposals = propose(self._codec, backend, [shown.question for _, shown in self._shown], beam=1)
        solved = 0
        for (pair, shown), candidates in zip(self._shown, proposals, strict=True):
            for candidate in filter(None, candidates):
                if (key := (pair.integrand, candidate)) not in self._verdicts:
                    self._verdicts[key] = False
                    with suppress(OutOfTimeError, *GIVES_UP), Budget(VERDICT_SECONDS), sharing():
                        integrand = parse(pair.integrand)
                        fitted = fit(integrand, shown.fill(candidate), multiplies_out=pair.kind != POINTED)
                        self._verdicts[key] = fitted is not None and accepts(integrand, fitted)
                solved += self._verdicts[key]
        return solved / self._count
