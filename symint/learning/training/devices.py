"""Where a network trains."""

import torch
from torch.backends import python_native

from symint.errors import InputError


def training_device(gpu: bool | None) -> torch.device:
    """`gpu` says whether one was assigned. None takes one if torch finds it."""
    if not (torch.cuda.is_available() if gpu is None else gpu):
        return torch.device("cpu")
    try:
        torch.ones(1, device="cuda").sum().item()
    except (AssertionError, RuntimeError) as error:  # the first is from a build without CUDA
        if isinstance(error, torch.OutOfMemoryError):
            raise
        cause = str(error).partition("\n")[0]
        advice = "install NVIDIA's driver 580 or later and torch's CUDA build, or ask for 0 GPUs"
        raise InputError("unusable_gpu", f"torch cannot use the GPU that it was given ({cause}): {advice}") from None
    # torch sends some of a Transformer's products to Triton, which fails on a machine without a C compiler.
    python_native.triton.enabled = False  # type: ignore[attr-defined]
    return torch.device("cuda")


def mixes_precision(device: torch.device, bfloat16: bool) -> bool:
    """Without the instructions for it, oneDNN emulates bfloat16 slowly or, for an LSTM, fails."""
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cuda" or (bfloat16 and any(capabilities.get(name) for name in ("avx512_bf16", "bf16")))
