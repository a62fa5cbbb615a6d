"""Joins a worker node to a head, as `ray start --address` does. That command refuses a Ray confined to loopback."""

import signal
import sys

from ray._private.node import Node
from ray._private.parameter import RayParams

if __name__ == "__main__":
    address, cpus, agent_port = sys.argv[1:]
    ports = {"dashboard_agent_listen_port": int(agent_port), "min_worker_port": 0, "max_worker_port": 0}
    node = Node(
        RayParams(gcs_address=address, num_cpus=int(cpus), object_store_memory=200 * 2**20, **ports), head=False
    )
    signal.pause()
