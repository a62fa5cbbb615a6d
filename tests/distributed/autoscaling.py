"""A head with no CPUs, whose real autoscaler starts nodes on this machine through Ray's fake multi-node provider.

Ray's `AutoscalingCluster` does the same, but it first runs `ray stop`, which ends every Ray on the machine.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.serving.support import free_port
from tests.support import wait_until

HEAD = "f" * 51 + "00000"  # the id that the provider expects
# Named by its module, since Ray's wheel lacks the file of defaults that the type `fake_multinode` reads.
PROVIDER = "ray.autoscaler._private.fake_multi_node.node_provider.FakeMultiNodeProvider"
COMMANDS = ("initialization", "setup", "head_setup", "worker_setup", "head_start_ray", "worker_start_ray")
MEMORY = {"object_store_memory": 100 * 2**20}


class AutoscalingCluster:
    def __init__(self, machine, **groups):
        """Each group is the resources of one kind of node, and how many of it there may be."""
        machine.confine_ray()
        machine.environment["SPT_NOENV"] = "1"
        with machine.joined():
            port = free_port()
        self.address, self._machine = f"127.0.0.1:{port}", machine
        kinds = {
            name: {"resources": resources | MEMORY, "node_config": {}, "min_workers": 0, "max_workers": most}
            for name, (resources, most) in groups.items()
        }
        provider = {"type": "external", "module": PROVIDER, "gcs_address": self.address, "head_node_id": HEAD}
        provider |= dict.fromkeys(("use_node_id_as_ip", "disable_node_updaters", "disable_launch_config_check"), True)
        config = {
            "cluster_name": "test",
            "max_workers": 8,
            "idle_timeout_minutes": 10,
            "upscaling_speed": 10,
            "provider": provider | {"launch_multiple": True},
            "auth": {},
            "head_node_type": "ray.head.default",
            "available_node_types": kinds
            | {"ray.head.default": {"resources": {"CPU": 0}, "node_config": {}, "max_workers": 0}},
        }
        config |= {f"{kind}_commands": [] for kind in COMMANDS} | {"file_mounts": {}, "cluster_synced_files": []}
        (file := machine.temporary / "autoscaling.json").write_text(json.dumps(config))
        settings = ["RAY_FAKE_CLUSTER=1", "RAY_enable_autoscaler_v2=1", "AUTOSCALER_UPDATE_INTERVAL_S=1"]
        settings += [f"RAY_CLOUD_INSTANCE_ID={HEAD}", f"RAY_OVERRIDE_NODE_ID_FOR_TESTING={HEAD}"]
        command = [Path(sys.executable).with_name("ray"), "start", "--head", "--block", "--port", port, "--num-cpus", 0]
        command += ["--autoscaling-config", file, "--include-dashboard=false", "--include-log-monitor=false"]
        command += ["--temp-dir", machine.temporary, "--object-store-memory", MEMORY["object_store_memory"]]
        with (log := machine.temporary / "head.log").open("w") as output:
            head = machine.start("env", *settings, *command, stdout=output, stderr=output)
        wait_until(lambda: head.poll() is not None or "Ray runtime started" in log.read_text(), 120)
        assert head.poll() is None, log.read_text()

    def workers(self):
        """The group of each node that the autoscaler has started."""
        groups = []
        for process in self._machine.processes():
            with suppress(psutil.Error, KeyError):
                if process.name() == "raylet":
                    groups.append(process.environ()["RAY_NODE_TYPE_NAME"])
        return sorted(groups)
