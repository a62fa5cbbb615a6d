"""What one training run asks of the cluster, and whether the cluster can ever give it."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import ray
from ray._private.state import state

from symint.errors import InputError

RESTARTS = 3  # of a run whose worker dies; each goes on from the checkpoint


class Resources(NamedTuple):
    cpus: float
    gpus: float


def resources_for_a_run(cpus: float, gpus: float | None) -> Resources:
    """`gpus` defaults to one if the cluster has any, or can scale up to them."""
    nodes = _possible_nodes()
    if gpus is None:
        gpus = float(any(node.get("GPU") for node in nodes))
    if not (0 < cpus < math.inf and 0 <= gpus < math.inf) or any(amount > 1 and amount % 1 for amount in (cpus, gpus)):
        raise InputError("bad_option", "a run needs above 0 CPUs and at least 0 GPUs, and whole ones if more than one")
    if not any(node.get("CPU", 0) >= cpus and node.get("GPU", 0) >= gpus for node in nodes):
        shapes = sorted({f"{node.get('CPU', 0):g} CPUs and {node.get('GPU', 0):g} GPUs" for node in nodes})
        message = f"each run asks for {cpus:g} CPUs and {gpus:g} GPUs, and no node of this cluster can ever have that"
        raise InputError("impossible_resources", f"{message}: its nodes have {'; '.join(shapes)}")
    return Resources(cpus, gpus)


def check_pool(workers: int, gpus: float) -> None:
    """Ray Data would wait for ever for a pool that cannot start."""
    resources_for_a_run(1, gpus)
    autoscaler = state.get_cluster_config()
    if autoscaler and any(group.max_count for group in autoscaler.node_group_configs):
        return
    room = sum(min(node.get("CPU", 0), node.get("GPU", 0) // gpus if gpus else math.inf) for node in _possible_nodes())
    if workers > room:
        raise InputError("impossible_resources", f"--min-workers is {workers}, and the cluster has room for {room:g}")


def _possible_nodes() -> list[Mapping[str, float]]:
    """The live nodes, and the kinds that an autoscaler may add. Ray has no public call for the latter."""
    autoscaler = state.get_cluster_config()
    groups = autoscaler.node_group_configs if autoscaler else []
    live = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    return live + [dict(group.resources) for group in groups if group.max_count]
