"""Exports a network as the ONNX graphs that `models.runtime` runs, and reads its weights back from them."""

import io
import warnings
from collections.abc import Callable, Sequence

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from symint.models.networks import Learner, Network
from symint.models.vocabulary import END_INDEX


def export_graphs(network: Learner) -> list[bytes]:
    """The encoder, and the one-step decoder if there is one. Weights keep their torch names, and are stored in half
    precision."""
    network = network.cpu().eval()
    source = torch.full((2, 5, network.columns), END_INDEX)
    if not isinstance(network, Network):
        graph = _Graph(network, lambda source: network.encode(source)[0])
        return [_trace(graph, {"source": source}, ["scores"], {"source": [0, 1], "scores": [0]})]
    units = source[:, :1]
    with torch.no_grad():
        memory, cache = network.encode(source)
        # An axis is dynamic if it changes with the batch, the source's length or the number of steps taken.
        other_memory, other_cache = network.encode(torch.full((3, 7, network.columns), END_INDEX))
        _, cache = network.step(units, memory, cache)

    def encode(source: Tensor) -> list[Tensor]:
        return [part for parts in network.encode(source) for part in parts]

    def step(units: Tensor, *state: Tensor) -> list[Tensor]:
        scores, cache = network.step(units, list(state[: len(memory)]), list(state[len(memory) :]))
        return [scores, *cache]

    names = [f"memory_{index}" for index in range(len(memory))] + [f"cache_{index}" for index in range(len(cache))]
    axes = {"source": [0, 1], "units": [0], "scores": [0]}
    for name, part, other in zip(names, memory + cache, other_memory + other_cache, strict=True):
        axes[name] = axes[f"next_{name}"] = [axis for axis, size in enumerate(part.shape) if size != other.shape[axis]]
    step_inputs = dict(zip(["units", *names], [units, *memory, *cache], strict=True))
    step_outputs = ["scores", *(f"next_{name}" for name in names[len(memory) :])]
    return [
        _trace(_Graph(network, encode), {"source": source}, names, axes),
        _trace(_Graph(network, step), step_inputs, step_outputs, axes),
    ]


def weights_in(graphs: Sequence[bytes]) -> dict[str, Tensor]:
    """Returns the weights of ONNX graphs by their torch names."""
    found: dict[str, object] = {}
    for graph in (onnx.load_from_string(each).graph for each in graphs):
        found |= {each.name.removesuffix(".half"): onnx.numpy_helper.to_array(each) for each in graph.initializer}
        # The exporter stores equal weights once.
        copies = (node for node in graph.node if node.op_type == "Identity" and node.input[0] in found)
        found |= {node.output[0]: found[node.input[0]] for node in copies}
    return {name.removeprefix("network."): torch.tensor(weight).float() for name, weight in found.items()}


class _Graph(nn.Module):
    def __init__(self, network: Learner, function: Callable[..., list[Tensor]]) -> None:
        super().__init__()
        self.network, self.function = network, function

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.function(*inputs))


def _trace(graph: _Graph, inputs: dict[str, Tensor], outputs: Sequence[str], axes: dict[str, list[int]]) -> bytes:
    buffer = io.BytesIO()
    # The tracing exporter warns of shapes that it might freeze. Tests compare its graphs with torch on other shapes.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            graph.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: axes[name] for name in (*inputs, *outputs)},
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    return _halve_weights(onnx.load_from_string(buffer.getvalue()))


def _halve_weights(model: onnx.ModelProto) -> bytes:
    """Each weight is cast back to single precision in the graph, which the runtime does once, as it loads."""
    weights = [weight for weight in model.graph.initializer if weight.data_type == onnx.TensorProto.FLOAT]
    for weight in weights:
        name, stored = weight.name, f"{weight.name}.half"
        weight.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(weight).astype(np.float16), stored))
        model.graph.node.insert(0, onnx.helper.make_node("Cast", [stored], [name], to=onnx.TensorProto.FLOAT))
    serialised: bytes = model.SerializeToString()
    return serialised
