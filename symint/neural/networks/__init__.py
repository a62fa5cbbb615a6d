"""The networks, in torch. Only training and analysis import them; inference runs their ONNX export."""

from symint.neural.networks.base import Network, Shape, TorchBackend
from symint.neural.networks.lstm import LSTM
from symint.neural.networks.transformer import Transformer

NETWORKS: dict[str, type[Network]] = {"lstm": LSTM, "transformer": Transformer}

__all__ = ["NETWORKS", "Network", "Shape", "TorchBackend", "Transformer"]
