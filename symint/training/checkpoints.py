"""Saves a training run after each epoch, and takes it up again."""

import pickle
from pathlib import Path
from typing import Any

import torch

from symint.errors import InputError
from symint.files import atomic_file, check_version
from symint.training.loop import Trainer

FORMAT_VERSION = 1


def save_checkpoint(path: Path, run: dict[str, Any], trainer: Trainer) -> None:
    """`run` holds all that must be the same for the run to go on."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as temporary, temporary.open("wb") as file:
        torch.save({"version": FORMAT_VERSION, "run": run, "trainer": trainer.state_dict()}, file)


def restore_checkpoint(path: Path, run: dict[str, Any], trainer: Trainer) -> None:
    try:
        checkpoint = torch.load(path, map_location="cpu", weights_only=True)  # tensors and plain data, never code
        check_version(path, checkpoint.get("version"), FORMAT_VERSION)
        if changed := [name for name, value in run.items() if checkpoint["run"].get(name) != value]:
            message = f"{path} belongs to a run with other {', '.join(changed)}; pass --overwrite to start afresh"
            raise InputError("run_changed", message)
        trainer.load_state_dict(checkpoint["trainer"])
    except (pickle.UnpicklingError, RuntimeError, OSError, EOFError, LookupError, AttributeError):
        raise InputError("damaged_file", f"{path} is damaged; pass --overwrite to start afresh") from None
