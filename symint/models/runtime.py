"""Runs an exported model with ONNX Runtime, without torch."""

import os
from collections.abc import Sequence
from typing import Any

from symint.errors import InputError
from symint.models.search import Scores, State
from symint.models.vocabulary import Indices

# ONNX Runtime reports usage to its maker unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


def open_session(graph: bytes, gpu: bool = False) -> Any:
    options = onnxruntime.SessionOptions()
    # The graphs are too small to gain from threads, and idle ones would spin.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    if not gpu:
        return onnxruntime.InferenceSession(graph, options, [_CPU])
    if _CUDA not in onnxruntime.get_available_providers():
        raise InputError("missing_extra", "to run models on a GPU, install onnxruntime-gpu in place of onnxruntime")
    onnxruntime.preload_dlls()  # CUDA's libraries come from pip, and are not on the loader's path
    session = onnxruntime.InferenceSession(graph, options, [_CUDA, _CPU])
    if _CUDA not in session.get_providers():  # ONNX Runtime has fallen back to the CPU, and only logged it
        advice = "it needs NVIDIA's driver 580 or later, and the CUDA libraries that torch's CUDA build installs"
        raise InputError("unusable_gpu", f"ONNX Runtime cannot use the GPU that it was given: {advice}")
    session.disable_fallback()
    return session


class OnnxBackend:
    """The encoder graph gives the memory and then the cache. The decoder graph takes the last units and all of
    those, and gives log-probabilities and the next cache. Safe to share between threads."""

    def __init__(self, graphs: Sequence[bytes], gpu: bool = False) -> None:
        sessions = [open_session(graph, gpu) for graph in graphs]
        self._encoder, self._decoder = sessions[0], sessions[-1]  # a policy has no decoder
        self._inputs = [argument.name for argument in self._decoder.get_inputs()]

    def start(self, source: Indices) -> State:
        state: State = self._encoder.run(None, {"source": source})
        return state

    def step(self, units: Indices, state: State) -> tuple[Scores, State]:
        scores, *cache = self._decoder.run(None, dict(zip(self._inputs, [units, *state], strict=True)))
        return scores, state[: -len(cache)] + cache
