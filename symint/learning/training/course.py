"""What the training loop needs to know of a task."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from symint.learning.training.settings import Plan, Settings
from symint.models.folders import Described
from symint.models.model import Codec
from symint.models.networks import Learner, Network, Shape, find_network
from symint.models.search import Backend
from symint.models.vocabulary import Indices, pad

POOLED_BATCHES = 8  # batches whose examples are sorted by length together; more would pad less, and shuffle less


class Example(NamedTuple):
    source: Indices
    target: Indices  # closed by the end mark


class Batch(NamedTuple):
    """For a network that is given its positions, each part has them in one more column."""

    source: Indices
    target: NDArray[Any]


class Course(Protocol):
    """What one model learns, and how it is examined."""

    @property
    def plan(self) -> Plan: ...

    @property
    def codec(self) -> Described: ...

    @property
    def identity(self) -> dict[str, Any]:
        """Whatever, beside the settings, must stay the same for a checkpoint to be taken up."""

    @property
    def origin(self) -> dict[str, Any]:
        """The data, as the model's card tells of it."""

    def new_network(self) -> Learner: ...

    def training_batches(self, random: np.random.Generator) -> list[Batch]:
        """One epoch."""

    def validation_batches(self) -> list[Batch]: ...

    def validation_accuracy(self, backend: Backend) -> float: ...

    def test_accuracy(self, backend: Backend) -> float | None:
        """Asked once, of the finished model. None if there is no test split."""


class Material(Protocol):
    """A task's data. Each model makes its own course of it."""

    def course(self, plan: Plan) -> Course: ...


def new_integrator(codec: Codec, settings: Settings) -> Network:
    sizes = settings.width, settings.layers, settings.heads, settings.dropout, settings.expansion
    return find_network(codec.variant.network)(Shape(len(codec.vocabulary), codec.variant.slots, *sizes))


def batches(examples: Sequence[Example], size: int, random: np.random.Generator, strata: int = 1) -> Iterator[Batch]:
    """One epoch, shuffled, with sources of like length together. Where targets vary much, most of a batch would be
    padding, so that many `strata` of pools are first sorted by their targets' length."""
    shuffled = [examples[index] for index in random.permutation(len(examples))]
    if strata > 1:
        shuffled = _sorted_in_runs(shuffled, size * POOLED_BATCHES * strata, lambda example: len(example.target))
    shuffled = _sorted_in_runs(shuffled, size * POOLED_BATCHES, lambda example: len(example.source))
    groups = [shuffled[first : first + size] for first in range(0, len(shuffled), size)]
    for index in random.permutation(len(groups)):
        yield Batch(*(pad(column) for column in zip(*groups[index], strict=True)))


def _sorted_in_runs(examples: list[Example], run: int, key: Callable[[Example], int]) -> list[Example]:
    return [each for first in range(0, len(examples), run) for each in sorted(examples[first : first + run], key=key)]
