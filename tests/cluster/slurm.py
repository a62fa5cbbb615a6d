"""A Slurm cluster of a login host, which runs slurmctld, and three compute nodes. All its files are the test's own."""

import os
import re

from tests.cluster.network import DATA, require
from tests.support import ROOT, wait_until

_CONFIGURATION = f"""
ClusterName=test
SlurmctldHost=login
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={DATA}/munge.socket
StateSaveLocation={DATA}/state
SlurmdSpoolDir={DATA}/spool
SlurmctldPidFile={DATA}/slurmctld.pid
SlurmdPidFile={DATA}/slurmd.pid
MailProg=/bin/true
MessageTimeout=60
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1

# Without control groups, Slurm does not clean up after a script that loses track of a process.
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none

SlurmdParameters=config_overrides
NodeName=node[1-3] CPUs=2 RealMemory=8192
PartitionName=all Nodes=ALL Default=YES
"""
_ENDED = ("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL")


class Slurm:
    """Jobs are submitted from `folder`, which every host sees."""

    def __init__(self, network, folder):
        require("slurmctld", "slurmd", "sbatch", "munged")
        self.folder, self.login = folder, network.add_host("login")
        self.nodes = [network.add_host(f"node{number}") for number in (1, 2, 3)]
        (folder / "slurm.conf").write_text(_CONFIGURATION)
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")  # the other would ask systemd for a scope
        network.environment["SLURM_CONF"] = str(folder / "slurm.conf")
        key = os.urandom(128)
        self._munge = [self._start_munge(host, key) for host in (self.login, *self.nodes)]
        self._daemons = [self.login.start("slurmctld", "-D", log="slurm.log")]
        self._daemons += [node.start("slurmd", "-D", log="slurm.log") for node in self.nodes]
        wait_until(self._is_idle, 120)

    def _start_munge(self, host, key):
        (host.data / "munge.key").touch(0o600)
        (host.data / "munge.key").write_bytes(key)
        files = [f"--{name}-file={DATA}/munge.{name}" for name in ("key", "pid", "seed")]
        munged = host.start("munged", "--foreground", f"--socket={DATA}/munge.socket", *files, log="munge.log")
        wait_until((host.data / "munge.socket").exists)
        return munged

    def _is_idle(self):
        for host, daemon in zip((self.login, *self.nodes), self._daemons, strict=True):
            assert daemon.poll() is None, (host.data / "slurm.log").read_text()
        return self.login.run("sinfo", "--noheader", "--format=%D %t").stdout == "3 idle\n"

    def ask(self, *command, **options):
        done = self.login.run(*command, cwd=self.folder, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def submit(self, options, *command, **settings):
        """Submits the shipped script with one CPU on each node, and returns the job's id."""
        script = ROOT / "cluster/slurm.sh"
        return int(self.ask("sbatch", "--parsable", "--cpus-per-task=1", *options, script, *command, **settings))

    def outcome(self, job):
        """Returns the job's state and exit status, or None until it has ended."""
        shown = dict(re.findall(r"(JobState|ExitCode)=(\w+)", self.ask("scontrol", "show", "job", job)))
        return (shown["JobState"], int(shown["ExitCode"])) if shown["JobState"] in _ENDED else None

    def wait(self, job):
        return wait_until(lambda: self.outcome(job), 400, pause=0.5)

    def output(self, job):
        return (self.folder / f"slurm-{job}.out").read_text()

    def leftovers(self):
        """Returns the processes and the temporary files that jobs have on the nodes."""
        processes = [each for node in self.nodes for each in node.processes()]
        files = [path for node in self.nodes for path in node.temporary.glob("symint-*")]
        files += self.folder.glob(".symint-*")
        return [each for each in processes if each not in self._daemons + self._munge] + files
