"""Where a model looks. The weights are read out of the graphs that it runs in use, so no checkpoint is needed."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np
import onnx

from symint.core.expression import rename
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.real_roots import with_principal_roots
from symint.core.syntax.names import standard_names
from symint.core.syntax.printing import to_text
from symint.errors import InputError
from symint.learning.analysis.statistics import Array, entropy, jensen_shannon, scale_to_plane
from symint.models.folders import ModelFolder
from symint.models.model import SLACK, Codec
from symint.models.runtime import OnnxBackend, open_session
from symint.models.search import Scores, State, greedy_search
from symint.models.sketches import write_sketch
from symint.models.tokens import END, Unit
from symint.models.views import show
from symint.models.vocabulary import Indices
from symint.verification.problem import read_problem


class Reading(NamedTuple):
    """One greedy decoding."""

    integrand: str  # as the model saw it
    proposed: str | None  # unverified
    source: list[str]
    target: list[str]
    cross: Array  # (target, source): the decoder's attention; a Transformer's is the mean of its last layer's heads
    encoder: Array | None  # (layers, heads, source, source): a Transformer's self-attention


class _Recorder(OnnxBackend):
    """Runs each graph a second time, for its attention weights."""

    def __init__(self, graphs: Sequence[bytes]) -> None:
        super().__init__(graphs)
        self._taps = [tapped and open_session(tapped) for tapped in map(_softmaxes_of, graphs)]
        self.encoder: list[Array] = []
        self.steps: list[Array] = []

    def start(self, source: Indices) -> State:
        if tap := self._taps[0]:
            self.encoder = tap.run(None, {"source": source})
        return super().start(source)

    def step(self, units: Indices, state: State) -> tuple[Scores, State]:
        last = self._taps[1].run(None, dict(zip(self._inputs, [units, *state], strict=True)))[-1]
        self.steps.append(last.reshape(-1, last.shape[-1]).mean(0))
        return super().step(units, state)


def _softmaxes_of(graph: bytes) -> Any:
    """The graph with its attention weights as its outputs, or None if it has none."""
    model = onnx.load_from_string(graph)
    names = [node.output[0] for node in model.graph.node if node.op_type == "Softmax"]
    del model.graph.output[:]
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, names))
    return model.SerializeToString() if names else None


def read_attention(folder: ModelFolder[Codec], text: str, variable: str | None = None) -> Reading:
    problem, codec = read_problem(text, variable, ()), folder.codec
    if problem.limits:
        raise InputError("unsupported", "a model reads an integrand alone: leave out the limits")
    integrand = rename(
        with_principal_roots(problem.integrand), standard_names(problem.integrand.symbols, problem.variable)
    )
    write = write_sketch if codec.view == "sketch" else to_text
    try:
        question = show(codec.view, integrand).question
    except GIVES_UP:
        raise InputError("unsupported", "the integrand is undefined, or too large to show to a model") from None
    if (source := codec.read(question)) is None:
        raise InputError("unsupported", f"{codec.name} cannot read this integrand: it is too long, or has new tokens")
    recorder = _Recorder(folder.read_graphs())
    (decoding,) = greedy_search(recorder, source[None], SLACK * codec.longest_target)
    if not decoding:
        raise InputError("unsupported", f"{codec.name} writes nothing for this integrand")
    proposed = codec.write(decoding)
    return Reading(
        write(question),
        write(proposed) if proposed else None,
        [_label(unit) for unit in codec.vocabulary.decode(source)],
        [_label(unit) for unit in codec.vocabulary.decode(decoding)],
        np.array(recorder.steps[: len(decoding)], dtype=float),
        np.concatenate(recorder.encoder, dtype=float) if recorder.encoder else None,
    )


def _label(unit: Unit) -> str:
    return " ".join(token for token in unit if token != END)


def align(first: Sequence[str], second: Sequence[str]) -> list[tuple[int | None, int | None]]:
    """Pairs the positions of two sequences. A unit that the other has nothing for is paired with None."""
    if len(first) == len(second):
        return [(index, index) for index in range(len(first))]
    pairs: list[tuple[int | None, int | None]] = []
    for _, start, stop, other_start, other_stop in SequenceMatcher(None, first, second, False).get_opcodes():
        for offset in range(max(stop - start, other_stop - other_start)):
            mine, theirs = start + offset, other_start + offset
            pairs.append((mine if mine < stop else None, theirs if theirs < other_stop else None))
    return pairs


def divergence_by_unit(first: Reading, second: Reading) -> list[dict[str, Any]]:
    """For each unit that both decodings have a place for, how differently the model attended as it wrote it."""
    columns = align(first.source, second.source)

    def spread(row: Array, side: int) -> Array:
        return np.array([0.0 if pair[side] is None else row[pair[side]] for pair in columns])

    return [
        {
            "units": [first.target[mine], second.target[theirs]],
            "divergence": float(jensen_shannon(spread(first.cross[mine], 0), spread(second.cross[theirs], 1))),
        }
        for mine, theirs in align(first.target, second.target)
        if mine is not None and theirs is not None
    ]


def compare_heads(encoder: Array) -> dict[str, Any]:
    """Two heads differ by the mean, over the source's units, of the divergence between their attention."""
    layers, heads = encoder.shape[:2]
    maps = encoder.reshape(layers * heads, *encoder.shape[2:])
    divergences = jensen_shannon(maps[:, None], maps[None]).mean(-1)
    within = np.einsum("lhlk->l", divergences.reshape(layers, heads, layers, heads)) / max(1, heads * (heads - 1))
    return {
        "divergences": divergences.tolist(),
        "points": scale_to_plane(divergences).reshape(layers, heads, 2).tolist(),
        "divergence_within_layer": within.tolist(),
        "entropy": entropy(encoder).mean(-1).tolist(),  # by layer and head
    }


def study_attention(folder: ModelFolder[Codec], texts: Sequence[str], variable: str | None = None) -> dict[str, Any]:
    """All the numbers for one or two integrands, as plain data."""
    readings = [read_attention(folder, text, variable) for text in texts]
    encoder = readings[0].encoder
    return {
        "model": folder.codec.name,
        "readings": [
            {name: part.tolist() if isinstance(part, np.ndarray) else part for name, part in reading._asdict().items()}
            for reading in readings
        ],
        "divergence": divergence_by_unit(*readings) if len(readings) == 2 else None,
        "heads": None if encoder is None else compare_heads(encoder),
    }
