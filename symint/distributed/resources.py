"""What work asks of the cluster, and whether the cluster has it.

A private Ray never grows, so what it lacks is an error. A joined cluster may have an autoscaler, and Ray does not tell
which nodes that can add, so there the work waits.
"""

import logging
import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import ray

from symint.distributed.cluster import is_private
from symint.errors import InputError

RESTARTS = 3  # of a run whose worker dies; each goes on from the checkpoint

_NOT_NVIDIA = re.compile(r"accelerator_type:(AMD|Intel|Apple|MXC|M\d(-|$))")  # Ray counts these as GPUs too

_log = logging.getLogger(__name__)


class Resources(NamedTuple):
    cpus: float
    gpus: float


def resources_for_a_run(cpus: float, gpus: float | None) -> Resources:
    """`gpus` defaults to one if a live node has one that torch can use."""
    if gpus is None:
        gpus = float(_has_cuda())
        if not gpus and not is_private():
            _log.warning("note: no live node has an NVIDIA GPU; if an autoscaler can add one, pass --gpus-per-trial")
    if not (0 < cpus < math.inf and 0 <= gpus < math.inf) or any(amount > 1 and amount % 1 for amount in (cpus, gpus)):
        raise InputError("bad_option", "a run needs above 0 CPUs and at least 0 GPUs, and whole ones if more than one")
    check_room("each run", Resources(cpus, gpus))
    return Resources(cpus, gpus)


def check_room(who: str, each: Resources, count: int = 1) -> None:
    """Ray would wait without a word."""
    nodes = _live_nodes()
    room = sum(
        int(min(node.get(kind, 0) / amount for kind, amount in zip(("CPU", "GPU"), each, strict=True) if amount))
        for node in nodes
    )
    if room >= count:
        return
    asked = f"{who} asks for {each.cpus:g} CPUs and {each.gpus:g} GPUs"
    shapes = "; ".join(sorted({f"{node.get('CPU', 0):g} CPUs and {node.get('GPU', 0):g} GPUs" for node in nodes}))
    if is_private():
        lack = f"it has room for {room} and not {count}" if room else "no node of this cluster can ever have that"
        raise InputError("impossible_resources", f"{asked}, and {lack}: its nodes have {shapes}")
    lack = f"the live nodes have room for {room} and not {count} (they have {shapes})"
    _log.warning("warning: %s, and %s; waiting for an autoscaler or an operator to add more", asked, lack)


def _has_cuda() -> bool:
    nodes = [node for node in _live_nodes() if node.get("GPU")]
    if nodes and is_private():
        import torch

        return torch.cuda.is_available()
    return any(not any(map(_NOT_NVIDIA.match, node)) for node in nodes)


def _live_nodes() -> list[Mapping[str, float]]:
    return [node["Resources"] for node in ray.nodes() if node["Alive"]]
