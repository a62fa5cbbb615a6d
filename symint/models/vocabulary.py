"""Numbers the tokens that a model knows."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from symint.models.tokens import DIGITS, END, Unit

Indices: TypeAlias = NDArray[np.int64]

SPECIAL = ("<pad>", "<start>", END)
PAD_INDEX, START_INDEX, END_INDEX = range(3)


class Vocabulary:
    def __init__(self, tokens: Iterable[str]) -> None:
        self.tokens = list(tokens)
        self._indices = {token: index for index, token in enumerate(self.tokens)}

    @classmethod
    def covering(cls, sequences: Iterable[Sequence[Unit]]) -> "Vocabulary":
        """The sequences' tokens, and every digit, so that no whole number is ever out of reach."""
        tokens = {token for units in sequences for unit in units for token in unit}.union(DIGITS)
        return cls([*SPECIAL, *sorted(tokens.difference(SPECIAL))])

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, units: Sequence[Unit]) -> Indices:
        """Shape (length, slots). Raises `KeyError` for an unknown token."""
        return np.array([[self._indices[token] for token in unit] for unit in units], dtype=np.int64)

    def decode(self, indices: Iterable[Iterable[int]]) -> list[Unit]:
        return [tuple(self.tokens[index] for index in unit) for unit in indices]


def pad(sequences: Sequence[Indices]) -> Indices:
    """Stacks sequences of shape (length, slots) into (batch, longest, slots)."""
    batch = np.full((len(sequences), max(map(len, sequences)), sequences[0].shape[1]), PAD_INDEX, dtype=np.int64)
    for row, sequence in zip(batch, sequences, strict=True):
        row[: len(sequence)] = sequence
    return batch
