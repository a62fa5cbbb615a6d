"""The arithmetic task as a course. Nothing deeper than the setting `nesting` is trained on, or picks the best epoch."""

from collections.abc import Sequence
from random import Random
from typing import Any, cast

import numpy as np

from symint.calculator.problems import Problem, draw_path, draw_problem
from symint.calculator.solver import VOCABULARY, Solver, SolverCodec, encode
from symint.learning.training.course import Batch, Example, batches
from symint.learning.training.settings import Plan, SolverSettings
from symint.models.networks import Network, Shape, Transformer
from symint.models.search import Backend
from symint.models.tokens import END

EXAMINED = 2_000  # problems at each nesting
DATA_VERSION = 1


class Drills:
    """The task's material. There is nothing to hold, since each course draws its own problems."""

    def course(self, plan: Plan) -> "ArithmeticCourse":
        return ArithmeticCourse(plan)


class ArithmeticCourse:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._settings = settings = cast(SolverSettings, plan.settings)
        self.codec = SolverCodec(plan.model, settings.positions, settings.end_to_end)
        self.identity: dict[str, Any] = {"data": f"arithmetic-{DATA_VERSION}"}
        self.origin: dict[str, Any] = {
            "recipe": f"whole solution paths from nesting {settings.nesting}",
            "training_pairs": settings.epochs * settings.updates * settings.batch_size,
            "validation_pairs": settings.nesting * EXAMINED,
        }
        self._validation = _examination("validation", settings)

    def new_network(self) -> Network:
        settings = self._settings
        sizes = settings.width, settings.layers, settings.heads, settings.dropout, settings.expansion
        attention = settings.window, settings.window > 0, settings.focus
        return Transformer(Shape(len(VOCABULARY), 1, *sizes, *attention, given_positions=True))

    def training_batches(self, random: np.random.Generator) -> list[Batch]:
        draws, size = Random(int(random.integers(2**63))), self._settings.batch_size
        signs = "+-" + "*" * self._settings.products
        count = -(-self._settings.updates * size // self._settings.nesting)
        paths = (draw_path(draws, self._settings.nesting, "train", signs, self._settings.side) for _ in range(count))
        return self._batches([problem for path in paths for problem in path], size, random)[: self._settings.updates]

    def validation_batches(self) -> list[Batch]:
        return self._batches(self._validation, 128, np.random.default_rng(0))

    def validation_accuracy(self, backend: Backend) -> float:
        return self._accuracy(backend, self._validation)

    def test_accuracy(self, backend: Backend) -> float:
        return self._accuracy(backend, _examination("test", self._settings))

    def _answer(self, problem: Problem) -> str:
        return str(problem.value) if self.codec.end_to_end else problem.rewrite

    def _batches(self, problems: Sequence[Problem], size: int, random: np.random.Generator) -> list[Batch]:
        examples = [Example(encode(problem.text), encode([*self._answer(problem), END])) for problem in problems]
        return [
            Batch(
                self.codec.place_source(source, random),
                np.dstack([target, self.codec.target_positions(len(target), random)[:, : target.shape[1]]]),
            )
            for source, target in batches(examples, size, random)
        ]

    def _accuracy(self, backend: Backend, problems: Sequence[Problem]) -> float:
        """The share of greedy outputs that are right to the letter."""
        solver, random = Solver(self.codec, backend), np.random.default_rng(0)
        texts = [problem.text for problem in problems]
        chunks = (solver.likeliest(texts[first : first + 250], random) for first in range(0, len(texts), 250))
        outputs = [output for chunk in chunks for output in chunk]
        return float(np.mean([self._answer(each) == output for each, output in zip(problems, outputs, strict=True)]))


def _examination(split: str, settings: SolverSettings) -> list[Problem]:
    random = Random(0)
    depths = range(1, settings.nesting + 1)
    return [draw_problem(random, nesting, split, settings.side) for nesting in depths for _ in range(EXAMINED)]
