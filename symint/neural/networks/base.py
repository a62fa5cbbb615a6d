"""What both networks share: their interface, and the layers at either end."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from symint.neural.search import Scores, State
from symint.neural.vocabulary import PAD_INDEX, Indices


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    slots: int
    width: int
    layers: int
    heads: int
    dropout: float
    # The rest is for the Transformer alone.
    expansion: int = 2
    reach: int = 16  # the encoder learns a bias for each distance up to this, or for 0 none
    local: bool = False  # the encoder looks only backwards, and no further than its reach
    focus: int = 0  # each of the decoder's heads attends to this many of the source's units, or for 0 to all
    given_positions: bool = False  # each unit has one more column, which holds its position

    @property
    def columns(self) -> int:
        return self.slots + self.given_positions


class Network(nn.Module, ABC):
    """An encoder and a decoder. `memory` is what the encoder leaves, and `cache` is what each step changes;
    every tensor in them has the batch first."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.source_embedding = UnitEmbedding(shape)
        self.target_embedding = UnitEmbedding(shape)
        self.dropout = nn.Dropout(shape.dropout)
        self.output = nn.Linear(shape.width, shape.slots * shape.vocabulary)

    @abstractmethod
    def encode(self, source: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """From a source (batch, length, columns), the memory and the first cache."""

    @abstractmethod
    def decode(self, units: Tensor, memory: list[Tensor], cache: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """From units (batch, steps, columns), features (batch, steps, width) and the cache after them."""

    def logits(self, features: Tensor) -> Tensor:
        """One softmax for each slot: (batch, steps, slots, vocabulary)."""
        logits: Tensor = self.output(features)
        return logits.view(features.shape[0], features.shape[1], self.shape.slots, self.shape.vocabulary)

    def forward(self, source: Tensor, units: Tensor) -> Tensor:
        """Teacher forcing: the logits of the unit after each of `units`."""
        return self.logits(self.decode(units, *self.encode(source))[0])

    def step(self, units: Tensor, memory: list[Tensor], cache: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        features, cache = self.decode(units, memory, cache)
        return self.logits(features)[:, -1].log_softmax(-1), cache


class UnitEmbedding(nn.Module):
    """Each slot has its own table, and a unit is their concatenation."""

    offsets: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.width = shape.width
        self.table = nn.Embedding(shape.slots * shape.vocabulary, -(-shape.width // shape.slots))
        self.register_buffer("offsets", torch.arange(shape.slots) * shape.vocabulary, persistent=False)

    def forward(self, units: Tensor) -> Tensor:
        embedded: Tensor = self.table(units + self.offsets)
        return embedded.flatten(2)[:, :, : self.width]


def padding_bias(source: Tensor) -> Tensor:
    """Added to attention scores, it hides the padding: (batch, 1, length)."""
    return (source[:, None, :, 0] == PAD_INDEX).float() * -1e4


class TorchBackend:
    """Lets the search functions drive a network."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.device = network.output.weight.device

    @torch.inference_mode()
    def start(self, source: Indices) -> State:
        memory, cache = self.network.encode(torch.from_numpy(source).to(self.device))
        self.memory_size = len(memory)
        return memory + cache

    @torch.inference_mode()
    def step(self, units: Indices, state: State) -> tuple[Scores, State]:
        memory, cache = state[: self.memory_size], state[self.memory_size :]
        scores, cache = self.network.step(torch.from_numpy(units).to(self.device), memory, cache)
        return scores.cpu().numpy(), memory + cache
