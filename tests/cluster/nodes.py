"""A Ray cluster of a head and two workers, each on a host of its own, and the faults that can befall a worker."""

import json
import sys
import time
from contextlib import contextmanager

from tests.machine import confining_settings
from tests.support import wait_until

# Ray gives up a killed node after 6 s and a silent one after about 20 s. Its defaults take 15 s and 65 s.
HEALTH_CHECKS = {
    "RAY_health_check_initial_delay_ms": "0",
    "RAY_health_check_period_ms": "1000",
    "RAY_health_check_timeout_ms": "2500",
    "RAY_health_check_failure_threshold": "6",
    "RAY_raylet_liveness_self_check_interval_ms": "2000",
}
SHORT_CUT_SECONDS = 4
_WATCHER = """
import json, os, sys, ray

ray.init(sys.argv[1], logging_level="ERROR", log_to_driver=False)
for _ in sys.stdin:
    alive = json.dumps({n["NodeManagerHostname"]: n["NodeID"] for n in ray.nodes() if n["Alive"]})
    os.write(1, f"\\nnodes {alive}\\n".encode())  # in one piece, since another thread prints Ray's news of lost nodes
"""


class Cluster:
    """Commands on its hosts find it through RAY_ADDRESS. By default the head has no CPUs, so workers do all the work.

    `options` go to every `ray start`, and `head_options` to the head's alone. `environment` holds on all three hosts.
    """

    def __init__(self, network, cpus=1, head_cpus=0, dashboard=False, options=(), head_options=(), environment=None):
        self.head = network.add_host("head")
        self.workers = [network.add_host("worker1"), network.add_host("worker2")]
        self.address, self._cpus, self._options = f"{self.head.address}:6379", cpus, options
        settings = confining_settings() | HEALTH_CHECKS | {"RAY_ADDRESS": self.address, "RAY_AUTH_MODE": "token"}
        settings |= {"RAY_worker_niceness": "0"} | (environment or {})  # at the default, a busy machine starves them
        self.token, self._rays = settings["RAY_AUTH_TOKEN"], {}
        for host in (self.head, *self.workers):
            (host.home / "ray_bootstrap_config.yaml").write_text("{}")  # else Ray asks which cloud it is in
            host.environment |= settings
        role = ["--head", "--port", 6379, "--include-dashboard", dashboard, "--dashboard-host", self.head.address]
        self._start_ray(self.head, *role, "--num-cpus", head_cpus, *head_options)
        wait_until(lambda: self._runs(self.head) and "Ray runtime started" in self.log(self.head), 180)
        self._watcher = self.head.start(sys.executable, "-c", _WATCHER, self.address, stderr=None)
        self.start(*self.workers)

    def _start_ray(self, host, *role):
        options = ["--node-ip-address", host.address, "--object-store-memory", 100 * 2**20, *self._options]
        command = ["ray", "start", "--block", "--disable-usage-stats", *role, *options]
        self._rays[host] = host.start(*command, log="ray.log", environment={"PYTHONUNBUFFERED": "1"})

    def _runs(self, host):
        assert self._rays[host].poll() is None, self.log(host)
        return True

    def log(self, host):
        return (host.data / "ray.log").read_text()

    def alive(self):
        """Returns the id of each node that Ray takes to be alive, by its host's name."""
        print(file=self._watcher.stdin, flush=True)
        return json.loads(next(line for line in self._watcher.stdout if line.startswith("nodes "))[6:])

    def start(self, *workers):
        """Starts Ray on workers that have none, and waits until they have joined as new nodes."""
        before = self.alive().values()
        for worker in workers:
            self._start_ray(worker, "--address", self.address, "--num-cpus", self._cpus)
        for worker in workers:
            wait_until(lambda w=worker: self._runs(w) and self.alive().get(w.name) not in (None, *before), 180)

    def wait_until_dead(self, worker):
        wait_until(lambda: worker.name not in self.alive(), 120)

    @contextmanager
    def killed(self, worker):
        """Kills everything on the worker. After the block, once Ray has missed it, it joins again."""
        worker.kill()
        yield
        self.wait_until_dead(worker)
        self.start(worker)

    @contextmanager
    def cut_briefly(self, worker):
        """Cuts the worker off during the block and for a few seconds more, which Ray must survive."""
        node = self.alive()[worker.name]
        with worker.cut_off():
            yield
            time.sleep(SHORT_CUT_SECONDS)  # the length of the fault, and no wait for a condition
        assert self.alive().get(worker.name) == node

    @contextmanager
    def cut_until_dead(self, worker):
        """Cuts the worker off during the block and until Ray gives it up. Then it is reconnected with its old work.

        Its Ray learns that it was given up and exits, and is started again, as a pod or a service would be.
        """
        with worker.cut_off():
            yield
            self.wait_until_dead(worker)
        wait_until(lambda: self._rays[worker].poll() is not None, 120)
        worker.kill()
        self.start(worker)

    def heal(self):
        """Brings back any worker that a failed test left dead or cut off."""
        for worker in self.workers:
            worker.reconnect()
            if self._rays[worker].poll() is not None or worker.name not in self.alive():
                with self.killed(worker):
                    pass
