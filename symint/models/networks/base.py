"""What the networks share: their interface, and the layers at either end."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn

from symint.models.search import Scores, State
from symint.models.vocabulary import PAD_INDEX, START_INDEX, Indices, Vocabulary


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


class Learner(nn.Module, ABC):
    """What the training loop trains."""

    output: nn.Linear
    columns: int  # in each unit of its source

    @abstractmethod
    def encode(self, source: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """Returns the memory and the first cache for a source of shape (batch, length, columns)."""

    @abstractmethod
    def loss(self, source: Tensor, target: Tensor, smoothing: float, teacher_forcing: bool) -> Tensor: ...


class Network(Learner):
    """An encoder and a decoder. `memory` is what the encoder leaves, and `cache` is what each step changes;
    every tensor in them has the batch first."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.columns = shape, shape.columns
        self.source_embedding = UnitEmbedding(shape)
        self.target_embedding = UnitEmbedding(shape)
        self.dropout = nn.Dropout(shape.dropout)
        self.output = nn.Linear(shape.width, shape.slots * shape.vocabulary)

    @abstractmethod
    def decode(self, units: Tensor, memory: list[Tensor], cache: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """From units (batch, steps, columns), features (batch, steps, width) and the cache after them."""

    def logits(self, features: Tensor) -> Tensor:
        """One softmax for each slot: (batch, steps, slots, vocabulary)."""
        logits: Tensor = self.output(features)
        return logits.view(features.shape[0], features.shape[1], self.shape.slots, self.shape.vocabulary)

    def respelled(self, weights: dict[str, Tensor], theirs: Vocabulary, own: Vocabulary) -> dict[str, Tensor]:
        """Returns another network's weights in this one's vocabulary. A new token keeps this network's own rows."""
        shared = [(token,) for token in own.tokens if token in theirs.tokens]
        rows, their_rows = (torch.from_numpy(each.encode(shared)[:, 0]) for each in (own, theirs))
        changed = {}
        for name in ("source_embedding.table.weight", "target_embedding.table.weight", "output.weight", "output.bias"):
            changed[name] = table = self.state_dict()[name].cpu().clone()
            for slot in range(self.shape.slots):
                table[rows + slot * len(own)] = weights[name][their_rows + slot * len(theirs)]
        return weights | changed

    def forward(self, source: Tensor, units: Tensor) -> Tensor:
        """Teacher forcing: the logits of the unit after each of `units`."""
        return self.logits(self.decode(units, *self.encode(source))[0])

    def step(self, units: Tensor, memory: list[Tensor], cache: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        features, cache = self.decode(units, memory, cache)
        return self.logits(features)[:, -1].log_softmax(-1), cache

    def loss(self, source: Tensor, target: Tensor, smoothing: float, teacher_forcing: bool) -> Tensor:
        slots = self.shape.slots
        wanted, previous = target[:, :, :slots], target.clone()  # any positions stay where they are
        previous[:, 0, :slots], previous[:, 1:, :slots] = START_INDEX, wanted[:, :-1]
        memory, cache = self.encode(source)
        if not teacher_forcing:
            self._replace_with_own_outputs(previous, memory, cache)
        logits = self.logits(self.decode(previous, memory, cache)[0]).flatten(0, 2).float()
        return nn.functional.cross_entropy(logits, wanted.flatten(), ignore_index=PAD_INDEX, label_smoothing=smoothing)

    @torch.no_grad()
    def _replace_with_own_outputs(self, previous: Tensor, memory: list[Tensor], cache: list[Tensor]) -> None:
        """No gradient passes through a choice of token, so the choices can be made first and learnt from at once."""
        for step in range(1, previous.shape[1]):
            scores, cache = self.step(previous[:, step - 1 : step], memory, cache)
            previous[:, step, : self.shape.slots] = scores.argmax(-1)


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

    def __init__(self, network: Learner) -> None:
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
        scores, cache = cast(Network, self.network).step(torch.from_numpy(units).to(self.device), memory, cache)
        return scores.cpu().numpy(), memory + cache
