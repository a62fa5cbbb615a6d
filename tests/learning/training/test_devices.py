"""A GPU that was assigned is used, or is an error. These run without one."""

import onnxruntime
import pytest
import torch
from torch.backends import python_native

from symint import InputError
from symint.engine.proposers import local_ensemble
from symint.learning.training.devices import training_device

without_gpu = pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")


def test_a_run_that_was_given_no_gpu_takes_none(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert training_device(False).type == "cpu"


@without_gpu
def test_a_gpu_that_torch_cannot_use_is_an_error():
    with pytest.raises(InputError, match="cannot use the GPU"):
        training_device(True)


def test_a_gpu_trains_without_a_c_compiler(monkeypatch):
    monkeypatch.setattr(torch, "ones", lambda *_, **__: torch.zeros(1))
    python_native.triton.enabled = True
    assert (training_device(True).type, python_native.triton.enabled) == ("cuda", False)


@without_gpu
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_onnx_runtimes_fall_to_the_cpu_is_an_error(monkeypatch):
    with pytest.raises(InputError, match="install onnxruntime-gpu"):
        local_ensemble("paper", gpu=True)
    # onnxruntime-gpu lists the provider even where its libraries do not load.
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    with pytest.raises(InputError, match="cannot use the GPU"):
        local_ensemble("paper", gpu=True)
