"""Holds a test cluster, and adds or removes a worker node for each line that it reads."""

import json
import sys

from ray.cluster_utils import Cluster

MEMORY = {"object_store_memory": 100 * 2**20}


def reply(value):
    print("reply", json.dumps(value), flush=True)


if __name__ == "__main__":
    cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 1, "include_dashboard": False, **MEMORY})
    workers = {}
    reply(cluster.address)
    for request in map(str.strip, sys.stdin):
        if request == "add":
            node = cluster.add_node(num_cpus=1, num_gpus=2, **MEMORY)
            workers[node.node_id[:8]] = node
            reply(node.node_id[:8])
        else:
            cluster.remove_node(workers.pop(request), allow_graceful=False)
            reply(None)
    cluster.shutdown()
