"""The integration task as a course: a corpus's pairs as one model sees them, and how well it does on them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np

from symint.budget import Budget, OutOfTimeError
from symint.core.algebra.normal_form import NORMAL_FORM_VERSION
from symint.core.expression import Expression
from symint.errors import InputError
from symint.learning.corpus.pairs import Pair
from symint.learning.training.course import Batch, Course, Example, batches, new_integrator
from symint.learning.training.data import Data, Problem
from symint.learning.training.settings import IntegratorSettings, Plan
from symint.learning.training.sketches import SketchCourse
from symint.models.familiarity import links_in
from symint.models.folders import ModelFolder, model_in
from symint.models.model import Codec, propose, source_units
from symint.models.networks import Network
from symint.models.search import Backend
from symint.models.tokens import END, to_units
from symint.models.variants import Variant, find_variant
from symint.models.views import View
from symint.models.vocabulary import Vocabulary
from symint.verification.verifier import accepts

VERDICT_SECONDS = 5.0


@dataclass(frozen=True)
class Integrals:
    """The task's material. A search is given no test problems."""

    data: Data
    tests: Sequence[Problem | Pair] = ()

    @classmethod
    def read(cls, corpus: str | Path) -> "Integrals":
        return cls(Data.read(corpus), Data.read(corpus, ["test"]).problems)

    def course(self, plan: Plan) -> Course:
        if self.data.manifest.kinds:
            return SketchCourse(self.data, cast(list[Pair], self.tests), plan)
        return IntegrationCourse(self, plan)


class IntegrationCourse:
    def __init__(self, material: Integrals, plan: Plan) -> None:
        corpus, settings = material.data.manifest, cast(IntegratorSettings, plan.settings)
        training, validation = cast(list[list[Problem]], material.data.divide(plan.holdout, settings.max_pairs))
        self.plan = plan
        known = ModelFolder.open(model_in(plan.start, plan.model), Codec).codec.vocabulary if plan.start else None
        variant = find_variant(plan.model)
        self.codec, examples = encode_problems(variant, training + validation, settings.normal_form, known)
        self.identity = {"data": corpus.digest, "normal_form": NORMAL_FORM_VERSION, **plan.holdout._asdict()}
        self.origin: dict[str, Any] = material.data.origin(len(training), len(validation), plan.holdout)
        self._training, self._validation = examples[: len(training)], examples[len(training) :]
        self._examiner, self._tests = Examiner(self.codec, validation), cast(list[Problem], material.tests)

    def new_network(self) -> Network:
        return new_integrator(self.codec, self.plan.settings)

    def training_batches(self, random: np.random.Generator) -> list[Batch]:
        return list(batches(self._training, self.plan.settings.batch_size, random))

    def validation_batches(self) -> list[Batch]:
        return list(batches(self._validation, 128, np.random.default_rng(0)))

    def validation_accuracy(self, backend: Backend) -> float:
        return self._examiner.accuracy(backend)

    def test_accuracy(self, backend: Backend) -> float | None:
        return Examiner(self.codec, self._tests).accuracy(backend) if self._tests else None


def encode_problems(
    variant: Variant, problems: Sequence[Problem], normalised: bool = True, vocabulary: Vocabulary | None = None
) -> tuple[Codec, list[Example]]:
    """A codec that covers the problems, and each of them as an example."""
    sources = [source_units(variant, problem.question(normalised)) for problem in problems]
    targets = [[*to_units(problem.antiderivative, variant.slots), (END,) * variant.slots] for problem in problems]
    needed = Vocabulary.covering(sources + targets)
    if unknown := sorted(set(needed.tokens) - set((vocabulary := vocabulary or needed).tokens)):
        raise InputError("bad_option", f"the model to start from has no token {unknown[0]!r}, which this corpus needs")
    links = frozenset[str]().union(*(links_in(problem.question(normalised)) for problem in problems))
    view: View = "normal form" if normalised else "written"
    codec = Codec(variant, vocabulary, max(map(len, sources)), max(map(len, targets)), view, links)
    return codec, [Example(*map(vocabulary.encode, both)) for both in zip(sources, targets, strict=True)]


class Examiner:
    """Scores models by the share of problems whose greedy answer the verifier accepts."""

    def __init__(self, codec: Codec, problems: Sequence[Problem]) -> None:
        self.codec = codec
        self.problems = problems
        self._verdicts: dict[tuple[Expression, Expression], bool] = {}  # most answers repeat from epoch to epoch

    def accuracy(self, backend: Backend) -> float:
        questions = [problem.question(self.codec.view == "normal form") for problem in self.problems]
        proposals = propose(self.codec, backend, questions, beam=1)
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
