import json
import sys

import pytest

from tests.support import ROOT

TINY_SEARCH = "epochs: 3\nwidth: [16, 24]\nlayers: 1\n"
_ON_THE_CPU = """
import sys, types

sys.modules["symint.learning.training.devices"] = devices = types.ModuleType("symint.learning.training.devices")
devices.training_device = lambda gpu: sys.modules["torch"].device("cpu")
devices.mixes_precision = lambda device, bfloat16: False
"""


class Cluster:
    """A head without GPUs, and workers with two logical GPUs each, as separate Ray nodes."""

    def __init__(self, machine):
        machine.confine_ray()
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
def pretended_gpus(machine, tmp_path):
    """A trial that Ray gives one of its logical GPUs trains on the CPU. Ask for this before the cluster."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(_ON_THE_CPU)
    machine.environment["PYTHONPATH"] = str(tmp_path / "site")


@pytest.fixture
def tiny_search(tmp_path):
    (tmp_path / "tiny.yaml").write_text(TINY_SEARCH)
    return ["--preset", "quick", "--config", tmp_path / "tiny.yaml"]
