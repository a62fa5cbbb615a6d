"""Holds a test cluster, and adds or removes a worker node for each line that it reads."""

import json
import sys

from ray.cluster_utils import Cluster

LEAN = {"object_store_memory": 100 * 2**20, "include_log_monitor": False}
# By default, Ray takes half a minute to decide that a node is dead.
WATCHFUL = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500, "health_check_failure_threshold": 3}


def reply(value):
    print("reply", json.dumps(value), flush=True)


if __name__ == "__main__":
    head = {"num_cpus": 1, "include_dashboard": False, "no_monitor": True, "_system_config": WATCHFUL, **LEAN}
    cluster = Cluster(initialize_head=True, head_node_args=head)
    workers = {}
    reply(cluster.address)
    for request in map(str.strip, sys.stdin):
        if request == "add":
            node = cluster.add_node(num_cpus=1, num_gpus=2, **LEAN)
            workers[node.node_id[:8]] = node
            reply(node.node_id[:8])
        else:
            cluster.remove_node(workers.pop(request), allow_graceful=False)
            reply(None)
    cluster.shutdown()
