"""Greedy search, beam search and sampling, in batches, over any back end that can encode and take one cached step."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symint.budget import check_time
from symint.models.vocabulary import END_INDEX, START_INDEX, Indices

Scores: TypeAlias = NDArray[np.float32]
State: TypeAlias = list[Any]  # arrays or tensors, each with one row for each hypothesis
Decoding: TypeAlias = list[list[int]]  # (length, slots), without the end mark


class Backend(Protocol):
    def start(self, source: Indices) -> State:
        """Encodes a source of shape (batch, length, slots)."""

    def step(self, units: Indices, state: State) -> tuple[Scores, State]:
        """From the last units, (batch, 1, slots), the next ones' log-probabilities, (batch, slots, vocabulary)."""


class WellFormed:
    """Lets a back end write only whole trees in Polish order, by counting the operands that are still owed."""

    def __init__(self, backend: Backend, arities: Sequence[int]) -> None:
        self._backend, self._changes = backend, np.array(arities) - 1
        self._changes[START_INDEX] = 0
        self._is_node = np.arange(len(arities)) > END_INDEX
        self._is_end = np.arange(len(arities)) == END_INDEX

    def start(self, source: Indices) -> State:
        return [np.ones(len(source), dtype=np.int64), *self._backend.start(source)]

    def step(self, units: Indices, state: State) -> tuple[Scores, State]:
        owed = state[0] + self._changes[units[:, 0, 0]]
        scores, inner = self._backend.step(units, state[1:])
        scores = scores.copy()
        scores[:, 0][~np.where(owed[:, None] > 0, self._is_node, self._is_end)] = -np.inf
        return scores, [owed, *inner]


def greedy_search(backend: Backend, source: Indices, max_length: int) -> list[Decoding]:
    """The likeliest unit at each step. Rows leave the batch as they finish."""
    state = backend.start(source)
    rows = np.arange(len(source))
    units = np.full_like(source[:, 0], START_INDEX)
    history = np.full((len(source), max_length, source.shape[2]), END_INDEX)
    for position in range(max_length):
        check_time()
        scores, state = backend.step(units[:, None], state)
        history[rows, position] = units = scores.argmax(-1)
        (going,) = np.nonzero(units[:, 0] != END_INDEX)
        if not len(going):
            break
        if len(going) < len(rows):
            rows, units, state = rows[going], units[going], [part[going] for part in state]
    return [_until_end(row) for row in history]


def beam_search(backend: Backend, source: Indices, max_length: int, width: int) -> list[list[Decoding]]:
    """Returns up to `width` decodings for each row, likeliest first.

    A finished one keeps its place in the beam by its score, but costs no more steps.
    """
    batch, _, slots = source.shape
    state = backend.start(source)
    totals = np.full((batch, width), -np.inf, dtype=np.float32)
    totals[:, 0] = 0
    live = np.isfinite(totals)
    history = np.full((batch, width, 1, slots), START_INDEX)
    owners = np.arange(batch)[:, None]
    for _ in range(max_length):
        check_time()
        scores, state = backend.step(history[live][:, -1:], state)
        gains, units = _best_units(scores, width)

        choices = gains.shape[1]
        offers = np.full((batch, width, choices), -np.inf, dtype=np.float32)
        offers[:, :, 0] = totals
        offers[live] = totals[live][:, None] + gains
        offered_units = np.full((batch, width, choices, slots), END_INDEX)
        offered_units[live] = units
        totals, best = _top(offers.reshape(batch, -1), width)
        parents = best // choices
        chosen = offered_units[owners, parents, best % choices]
        history = np.concatenate([history[owners, parents], chosen[:, :, None]], axis=2)

        state_rows = (np.cumsum(live) - 1).reshape(batch, width)[owners, parents]
        live = np.isfinite(totals) & (chosen[:, :, 0] != END_INDEX)
        if not live.any():
            break
        state = [part[state_rows[live]] for part in state]
    return [
        [_until_end(row[1:]) for row in beam[np.isfinite(total)]] for beam, total in zip(history, totals, strict=True)
    ]


def sample_search(
    backend: Backend, source: Indices, max_length: int, count: int, random: np.random.Generator
) -> list[list[tuple[Decoding, int]]]:
    """`count` independent samples for each row, as distinct decodings in random order, each with how often it came.

    Samples that agree so far share one row of the batch, and a multinomial draw shares them out among the next
    tokens. That is the same distribution for a fraction of the work. Units must have one slot.
    """
    state = backend.start(source)
    owners, counts = np.arange(len(source)), np.full(len(source), count)
    history = np.full((len(source), 1), START_INDEX)
    finished: list[tuple[int, Indices, int]] = []
    for position in range(1, max_length + 1):
        check_time()
        scores, state = backend.step(history[:, -1:, None], state)
        chances = np.exp(scores[:, 0].astype(np.float64))
        shares = random.multinomial(counts, chances / chances.sum(-1, keepdims=True))
        parents, tokens = np.nonzero(shares)
        owners, counts, history = owners[parents], shares[parents, tokens], np.c_[history[parents], tokens]
        ends = (tokens == END_INDEX) | (position == max_length)
        finished += zip(owners[ends], history[ends], counts[ends], strict=True)
        if ends.all():
            break
        owners, counts, history, parents = owners[~ends], counts[~ends], history[~ends], parents[~ends]
        if not np.array_equal(parents, np.arange(len(scores))):
            state = [part[parents] for part in state]
    tallies: list[list[tuple[Decoding, int]]] = [[] for _ in source]
    for owner, row, times in (finished[index] for index in random.permutation(len(finished))):
        tallies[owner].append((_until_end(row[1:, None]), int(times)))
    return tallies


def _top(scores: Scores, count: int) -> tuple[Scores, Indices]:
    """The highest scores along the last axis, in order, and where they are."""
    best = np.argsort(-scores, axis=-1, kind="stable")[..., :count]
    return np.take_along_axis(scores, best, -1), best


def _best_units(scores: Scores, count: int) -> tuple[Scores, Indices]:
    """The likeliest whole units, where slots are independent: scores (rows, count) and units (rows, count, slots)."""
    slot_scores, slot_tokens = _top(scores, count)
    rows, slots, choices = slot_scores.shape
    owners = np.arange(rows)[:, None]
    totals, units = slot_scores[:, 0], slot_tokens[:, 0, :, None]
    for slot in range(1, slots):
        totals, best = _top((totals[:, :, None] + slot_scores[:, slot, None, :]).reshape(rows, -1), count)
        units = np.dstack([units[owners, best // choices], slot_tokens[owners, slot, best % choices]])
    return totals, units


def _until_end(row: Indices) -> Decoding:
    ends = np.flatnonzero(row[:, 0] == END_INDEX)
    decoding: Decoding = row[: ends[0] if len(ends) else len(row)].tolist()
    return decoding
