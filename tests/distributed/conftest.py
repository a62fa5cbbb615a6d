"""Ray runs in child processes only, and on Linux inside a network namespace that has nothing but loopback."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support import ROOT, SYMINT, wait_until

TINY_SEARCH = "epochs: 3\nwidth: [16, 24]\nlayers: 1\n"


class Machine:
    """Runs commands with an empty home and temporary folder, and can find every process that they started."""

    def __init__(self, root):
        self.home, self.temporary = root / "home", root / "t"
        self.home.mkdir()
        self.temporary.mkdir()
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("RAY_", "XDG_"))}
        self.environment = inherited | {
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "TEST_MACHINE": str(root),
        }
        self._prefix = []
        isolate = ["unshare", "--net", "sh", "-c", "ip link set lo up && echo up && exec sleep infinity"]
        if all(map(shutil.which, ("unshare", "nsenter", "ip"))):
            self._network = subprocess.Popen(isolate, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            if self._network.stdout.readline():  # only root may do this
                self._prefix = ["nsenter", f"--net=/proc/{self._network.pid}/ns/net"]

    def start(self, *command, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return psutil.Popen([*self._prefix, *map(str, command)], env=self.environment, text=True, **pipes | options)

    def symint(self, *arguments):
        process = self.start(*SYMINT, *arguments)
        output, errors = process.communicate(timeout=600)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def processes(self):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("TEST_MACHINE") == self.environment["TEST_MACHINE"]:
                    found.append(process)
        return found

    def assert_clean(self):
        wait_until(lambda: not self.processes())
        assert list(self.home.iterdir()) == []
        assert [path.name for path in self.temporary.glob("symint-*")] == []

    def close(self):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()
        if hasattr(self, "_network"):
            self._network.kill()
            self._network.communicate()


@pytest.fixture
def machine():
    with tempfile.TemporaryDirectory(prefix="m", ignore_cleanup_errors=True) as root:  # short, for Ray's sockets
        machine = Machine(Path(root))
        yield machine
        machine.close()


class Cluster:
    """A head without GPUs, and workers with two logical GPUs each, as separate Ray nodes."""

    def __init__(self, machine):
        (machine.home / "ray_bootstrap_config.yaml").write_text("{}")
        machine.environment |= {
            "RAY_AUTH_TOKEN": os.urandom(16).hex(),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:1/",
            "RAY_ENABLE_AUTO_CONNECT": "0",
        }
        self._process = machine.start(sys.executable, "-m", "tests.distributed.nodes", cwd=ROOT, stderr=None)
        self.address = self._reply()

    def _reply(self):
        return json.loads(next(line for line in self._process.stdout if line.startswith("reply "))[6:])

    def ask(self, request):
        print(request, file=self._process.stdin, flush=True)
        return self._reply()


@pytest.fixture
def cluster(machine):
    return Cluster(machine)


@pytest.fixture
def tiny_search(tmp_path):
    (tmp_path / "tiny.yaml").write_text(TINY_SEARCH)
    return ["--preset", "quick", "--config", tmp_path / "tiny.yaml"]
