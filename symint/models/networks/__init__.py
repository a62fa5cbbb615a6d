"""The networks, in torch. Only training and analysis import them; inference runs their ONNX export."""

import re
from collections.abc import Callable
from importlib.metadata import entry_points
from typing import TypeVar

from symint.errors import InputError
from symint.models.networks.base import Learner, Network, Shape, TorchBackend, padding_bias
from symint.models.networks.lstm import LSTM
from symint.models.networks.transformer import Transformer
from symint.models.variants import NETWORK_NAME

Kind = TypeVar("Kind", bound=type[Network])

NETWORKS: dict[str, type[Network]] = {"lstm": LSTM, "transformer": Transformer}
ENTRY_POINTS = "symint.networks"


def register(name: str) -> Callable[[Kind], Kind]:
    """Decorates a new architecture. Its models are named like the others: `NAME-string-polish`, and so on."""
    if not re.fullmatch(NETWORK_NAME, name) or NETWORKS.get(name) in (LSTM, Transformer):
        raise InputError("bad_option", f"a network needs a new name of small letters and digits, not {name!r}")

    def decorate(kind: Kind) -> Kind:
        NETWORKS[name] = kind
        return kind

    return decorate


def find_network(name: str) -> type[Network]:
    """The commands and Ray's workers find an architecture through its package's entry point."""
    for entry in () if name in NETWORKS else entry_points(group=ENTRY_POINTS, name=name):
        NETWORKS[name] = entry.load()
    if name not in NETWORKS:
        raise InputError("unknown_model", f"no network is registered as {name!r}; the names are {', '.join(NETWORKS)}")
    return NETWORKS[name]


__all__ = [
    "NETWORKS",
    "Learner",
    "Network",
    "Shape",
    "TorchBackend",
    "Transformer",
    "find_network",
    "padding_bias",
    "register",
]
