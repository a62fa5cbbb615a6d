"""Several hosts on one machine. Each has its own network namespace, name and disk, and none has a route out.

The hosts are wired to a bridge in a further namespace, so nothing is added to the machine's own. They all see this
checkout, its Python and pytest's `tmp_path`, as nodes see one image. Only what lies under `DISK` differs between them.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.machine import POLITELY, network_of
from tests.support import ROOT, SYMINT, wait_until

SUBNET = "10.77.0"
_NEEDED = (ROOT.resolve(), Path(sys.prefix).resolve(), Path(sys.base_prefix), Path(tempfile.gettempdir()))
# Each host mounts its disk over a folder that exists already, and that hides nothing which the tests need.
DISK = next(Path(name) for name in ("/mnt", "/srv", "/media") if not any(p.is_relative_to(name) for p in _NEEDED))
DATA = DISK / "data"  # where commands run
_PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], str(ROOT / ".venv/cluster/bin")])


def require(*programs):
    """Skips the test unless each program is on the hosts' path."""
    if missing := [name for name in programs if not shutil.which(name, path=_PATH)]:
        pytest.skip(f"{', '.join(missing)} is not installed: `make test-cluster` installs it")


def _hold(namespaces, *steps):
    """Starts a process that sets up new namespaces, and keeps them until its standard input closes."""
    script = " && ".join(["ip link set lo up", *steps, "echo ready", "exec cat"])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    holder = subprocess.Popen(["unshare", *namespaces, "sh", "-c", script], text=True, **pipes)
    if not holder.stdout.readline():
        raise OSError(holder.communicate()[1].strip())
    return holder


def _ip(holder, *commands):
    command = ["nsenter", f"--net=/proc/{holder.pid}/ns/net", "ip", "-batch", "-"]
    subprocess.run(command, input="\n".join(commands), text=True, check=True)


class Host:
    """The test reads and writes `data`, `home` and `temporary` directly. The host sees them under `DISK`."""

    def __init__(self, network, name, number):
        self.name, self.address = name, f"{SUBNET}.{number}"
        self.environment = {}  # added to the network's
        self._network, self._port, self._disk = network, f"port{number}", network.root / name
        self.data, self.home, self.temporary = (self._disk / folder for folder in ("data", "home", "tmp"))
        for folder in (self.data, self.home, self.temporary):
            folder.mkdir(parents=True)
        root = shlex.quote(str(network.root))
        self._holder = _hold(
            ["--net", "--uts", "--mount", "--propagation", "private"],
            f"hostname {name}",
            f"mount --bind {root}/{name} {DISK}",
            f"mount --bind {root}/hosts /etc/hosts",
            "{ [ ! -e /etc/resolv.conf ] || mount --bind /dev/null /etc/resolv.conf; }",
            "mount -t tmpfs shm /dev/shm",
            f"mount -t tmpfs hidden {root}",  # the other hosts' disks
        )
        _ip(
            network.switch,
            f"link add name {self._port} type veth peer name eth0 netns {self._holder.pid}",
            f"link set {self._port} master switch up",
        )
        _ip(self._holder, f"address add {self.address}/24 dev eth0", "link set eth0 up")

    def __repr__(self):
        return self.name

    @property
    def prefix(self):
        """The words that make any command run on this host."""
        return ["nsenter", f"--target={self._holder.pid}", "--net", "--uts", "--mount"]

    def start(self, *command, cwd=DATA, environment=None, log=None, **options):
        """Starts a command with pipes, or with its output added to the file `data / log`."""
        command = [*POLITELY, *self.prefix, "env", f"--chdir={cwd}", *map(str, command)]
        options["env"] = self._network.environment | self.environment | (environment or {})
        if log:
            with (self.data / log).open("a") as file:
                return psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **options)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return psutil.Popen(command, text=True, **pipes | options)

    def run(self, *command, input=None, timeout=600, **options):
        return finish(self.start(*command, **options), input, timeout)

    def symint(self, *arguments, **options):
        return self.run(*SYMINT, *arguments, **options)

    def processes(self, title=""):
        """Returns the host's live processes whose command line starts with `title`, such as "ray::MapWorker"."""
        own, found = Path(f"/proc/{self._holder.pid}/ns/uts").readlink(), []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                is_here = process.pid != self._holder.pid and Path(f"/proc/{process.pid}/ns/uts").readlink() == own
                if is_here and " ".join(process.cmdline()).startswith(title):
                    found.append(process)
        return found

    def kill(self):
        """Ends everything on the host with SIGKILL. Its disk stays, and commands can be started on it again."""

        def kill_all():
            for process in (found := self.processes()):
                with suppress(psutil.Error):
                    process.kill()
            return not found

        wait_until(kill_all)

    def disconnect(self):
        """Takes the link down at the switch. The host's processes go on, and nobody is told."""
        _ip(self._network.switch, f"link set {self._port} down")

    def reconnect(self):
        _ip(self._network.switch, f"link set {self._port} up")

    @contextmanager
    def cut_off(self):
        self.disconnect()
        try:
            yield
        finally:
            self.reconnect()

    def joined(self):
        """Puts this thread on the host's own network, to reach what listens on its loopback."""
        return network_of(self._holder.pid)

    def close(self):
        self.kill()
        self._holder.communicate()


def finish(process, input=None, timeout=600):
    """Waits for a command that was started with pipes. One that hangs is killed, and fails the test."""
    try:
        output, errors = process.communicate(input, timeout)
    except subprocess.TimeoutExpired:
        process.kill()
        pytest.fail(f"{process.args} did not end in {timeout} s:\n{process.communicate(timeout=30)[1]}")
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


class Network:
    """A switch and its hosts, which know each other by name. `environment` holds for commands on all of them."""

    def __init__(self, root):
        self.root, self.hosts = root, []
        foreign = ("RAY_", "XDG_", "SYMINT_", "AWS_", "SLURM_", "KUBE")
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(foreign) and not name.lower().endswith("_proxy")
        } | {
            "HOME": str(DISK / "home"),
            "TMPDIR": str(DISK / "tmp"),
            "PATH": _PATH,
            "PYTHONPATH": str(ROOT),
            "OMP_NUM_THREADS": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        (root / "hosts").write_text("127.0.0.1 localhost\n")
        self.switch = _hold(
            ["--net"],
            "ip link add name switch address 02:00:00:00:00:01 type bridge",
            f"ip address add {SUBNET}.1/24 dev switch",
            "ip link set switch up",
        )

    def add_host(self, name):
        self.hosts.append(host := Host(self, name, len(self.hosts) + 2))
        with (self.root / "hosts").open("a") as file:
            print(host.address, name, file=file)
        return host

    def joined(self):
        """Puts this thread, and the threads that it starts, on the network. It reaches a host by its `address`."""
        return network_of(self.switch.pid)

    def processes(self, title=""):
        return [process for host in self.hosts for process in host.processes(title)]

    def close(self):
        for host in self.hosts:
            host.close()
        self.switch.communicate()


@contextmanager
def new_network():
    if sys.platform != "linux" or os.geteuid():
        pytest.skip("only root on Linux can make the hosts' namespaces")
    require("unshare", "nsenter", "ip")
    with tempfile.TemporaryDirectory(prefix="hosts", ignore_cleanup_errors=True) as root:
        try:
            network = Network(Path(root))
        except OSError as error:
            pytest.skip(f"this machine allows no network namespace with a bridge: {error}")
        try:
            yield network
        finally:
            network.close()
