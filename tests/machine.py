"""Ray runs in child processes only, and on Linux inside a network namespace that has nothing but loopback."""

import ctypes
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import psutil

from tests.support import SYMINT, wait_until

POLITELY = ("nice", "-n", "4")  # a test on the other core may have a deadline


def confining_settings():
    """Returns a new token, and the variables that keep Ray from reporting or from starting unasked."""
    return {
        "RAY_AUTH_TOKEN": os.urandom(16).hex(),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:1/",
        "RAY_ENABLE_AUTO_CONNECT": "0",
    }


@contextmanager
def network_of(pid):
    """Puts this thread, and whatever it starts, in the network namespace of a process."""
    setns = ctypes.CDLL(None).setns
    with Path("/proc/thread-self/ns/net").open() as own, Path(f"/proc/{pid}/ns/net").open() as its:
        assert setns(its.fileno(), 0) == 0
        try:
            yield
        finally:
            assert setns(own.fileno(), 0) == 0


class Machine:
    """Runs commands with an empty home and temporary folder, and can find every process that they started."""

    def __init__(self, root):
        self.home, self.temporary = root / "home", root / "t"
        self.home.mkdir()
        self.temporary.mkdir()
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("RAY_", "XDG_", "SYMINT_"))
        }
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
        command = [*POLITELY, *self._prefix, *map(str, command)]
        return psutil.Popen(command, env=self.environment, text=True, **pipes | options)

    def symint(self, *arguments):
        process = self.start(*SYMINT, *arguments)
        output, errors = process.communicate(timeout=600)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def confine_ray(self):
        """For a Ray that symint does not start itself: the settings that keep it from reaching outside."""
        (self.home / "ray_bootstrap_config.yaml").write_text("{}")
        self.environment |= confining_settings() | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}

    def joined(self):
        """Puts this thread, and whatever it starts, on the machine's network."""
        return network_of(self._network.pid) if self._prefix else nullcontext()

    def processes(self):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("TEST_MACHINE") == self.environment["TEST_MACHINE"]:
                    found.append(process)
        return found

    def assert_clean(self):
        wait_until(lambda: not self.processes())
        assert list(self.home.rglob("*")) == []
        assert [path.name for path in self.temporary.glob("symint-*")] == []

    def close(self):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()
        if hasattr(self, "_network"):
            self._network.kill()
            self._network.communicate()


@contextmanager
def new_machine():
    with tempfile.TemporaryDirectory(prefix="m", ignore_cleanup_errors=True) as root:  # short, for Ray's sockets
        machine = Machine(Path(root))
        try:
            yield machine
        finally:
            machine.close()
