"""The solver: a network that reads an expression character by character, and writes one rewrite of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from symint.calculator.options import POSITIONS
from symint.models.search import Backend, Scores, State, greedy_search, sample_search
from symint.models.vocabulary import PAD_INDEX, SPECIAL, Indices, Vocabulary, pad

VOCABULARY = Vocabulary([*SPECIAL, *"0123456789+-*()_"])
LONGEST_OUTPUT = len("-99_(-99+-99)") + 1  # with the end mark
LABELS = 5_000


@dataclass(frozen=True)
class SolverCodec:
    """How one solver reads and writes."""

    TASK: ClassVar[str] = "arithmetic"
    GRAPHS: ClassVar[tuple[str, ...]] = ("encoder.onnx", "decoder.onnx")

    name: str
    positions: str
    end_to_end: bool  # it writes the whole expression's value, and no rewrite

    @classmethod
    def restore(cls, document: Mapping[str, Any]) -> Self:
        if document["vocabulary"] != VOCABULARY.tokens or document["positions"] not in POSITIONS:
            raise ValueError("its vocabulary or positions are unknown")
        return cls(str(document["name"]), document["positions"], bool(document["end_to_end"]))

    def describe(self) -> dict[str, Any]:
        return {"positions": self.positions, "end_to_end": self.end_to_end, "vocabulary": VOCABULARY.tokens}

    def place_source(self, source: Indices, random: np.random.Generator) -> Indices:
        """Adds each token's position to a padded batch: (batch, length, 1) becomes (batch, length, 2)."""
        lengths = (source[:, :, 0] != PAD_INDEX).sum(1)
        return np.dstack([source, _positions(lengths, POSITIONS[self.positions][0], random)])

    def target_positions(self, rows: int, random: np.random.Generator) -> Indices:
        """Shape (rows, LONGEST_OUTPUT, 1). Always that many, or their spacing would give away an answer's length."""
        return _positions(np.full(rows, LONGEST_OUTPUT), POSITIONS[self.positions][1], random)


def _positions(lengths: Indices, labelled: bool, random: np.random.Generator) -> Indices:
    """Labels are a sorted sample of a wide range. They tell order and not place, so no place is new in a long text."""
    positions = np.tile(np.arange(lengths.max()), (len(lengths), 1))
    if labelled:
        for row, length in zip(positions, lengths, strict=True):
            row[:length] = np.sort(random.choice(LABELS, length, replace=False, shuffle=False))
    return positions[:, :, None]


def encode(characters: Sequence[str]) -> Indices:
    return VOCABULARY.encode([(character,) for character in characters])


def _decode(decoding: Sequence[Sequence[int]]) -> str:
    return "".join(VOCABULARY.tokens[index] for (index,) in decoding)


@dataclass(frozen=True)
class Solver:
    codec: SolverCodec
    backend: Backend

    def likeliest(self, texts: Sequence[str], random: np.random.Generator, length: int = LONGEST_OUTPUT) -> list[str]:
        """Returns the first `length` characters of the greedy output for each text."""
        decodings = greedy_search(_Placing(self, random), pad([encode(text) for text in texts]), length)
        return [_decode(decoding) for decoding in decodings]

    def sample(self, texts: Sequence[str], count: int, random: np.random.Generator) -> list[Counter[str]]:
        """Draws `count` outputs at random for each text."""
        source = pad([encode(text) for text in texts])
        tallies = sample_search(_Placing(self, random), source, LONGEST_OUTPUT, count, random)
        return [Counter({_decode(decoding): times for decoding, times in tally}) for tally in tallies]


@dataclass(frozen=True)
class _Placing:
    """A back end that supplies the positions. Those that the decoder has yet to use travel in the state."""

    solver: Solver
    random: np.random.Generator

    def start(self, source: Indices) -> State:
        codec = self.solver.codec
        state = self.solver.backend.start(codec.place_source(source, self.random))
        return [*state, codec.target_positions(len(source), self.random)]

    def step(self, units: Indices, state: State) -> tuple[Scores, State]:
        *state, positions = state
        scores, state = self.solver.backend.step(np.concatenate([units, positions[:, :1]], 2), state)
        return scores, [*state, positions[:, 1:]]
