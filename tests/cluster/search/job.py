"""Runs `tune` or `learn` on the cluster's head, and steers it from one fault to the next."""

import time
from contextlib import contextmanager

from tests.cluster.search.gates import Gates
from tests.distributed.records import unfinished
from tests.support import SYMINT, wait_until

OUTAGE_SECONDS = 8  # pyarrow's own retries are spent well before that


class Job:
    """A command on the head, with a folder of its own there and another in the bucket."""

    def __init__(self, cluster, bucket, name):
        self.cluster, self.bucket, self.name, self.gates = cluster, bucket, name, Gates(cluster.workers)
        self.output, self.storage = cluster.head.data / name, ["--storage", bucket.uri(name)]

    def configure(self, text):
        (self.cluster.head.data / f"{self.name}.yaml").write_text(text)
        return ["--output", self.name, "--config", f"{self.name}.yaml", "--gpus-per-trial", 0]

    def start(self, *command, **options):
        self._command = command
        self._driver = self.cluster.head.start(*SYMINT, *command, log=f"{self.name}.log", **options)

    def kill_and_resume(self):
        self._driver.kill()
        self._driver.wait()
        wait_until(lambda: not any(worker.processes("ray::ImplicitFunc") for worker in self.cluster.workers))
        self.start(*self._command)

    @property
    def log(self):
        return (self.cluster.head.data / f"{self.name}.log").read_text()

    def wait_until(self, condition):
        def holds():
            assert self._driver.poll() is None, self.log
            return condition()

        return wait_until(holds, 300)

    def wait_until_held(self, kind):
        for worker in self.cluster.workers:
            self.wait_until(lambda worker=worker: self.gates.holds(kind, worker))

    def train_until(self, search, epoch):
        """Waits until each worker has had that epoch of a trial recorded, and is in the middle of the next."""
        nodes = {self.cluster.alive()[worker.name][:8] for worker in self.cluster.workers}
        self.gates.allow("epoch", epoch)
        self.wait_until(
            lambda: nodes <= {each[-1]["node"] for each in unfinished(search).values() if len(each) == epoch}
        )
        self.wait_until_held("epoch")
        return unfinished(search)

    @contextmanager
    def store_away(self):
        self.bucket.host.kill()
        try:
            yield
            time.sleep(OUTAGE_SECONDS)  # the length of the fault, and no wait for a condition
        finally:
            self.bucket.start()

    def finish(self):
        wait_until(lambda: self._driver.poll() is not None, 300)
        assert (self._driver.returncode, "Traceback" in self.log) == (0, False), self.log
