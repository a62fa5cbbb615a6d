"""Saves a training run after each epoch, and takes it up again."""

import io
import pickle
from typing import Any

import torch

from symint.errors import InputError
from symint.files import check_version
from symint.jobs.spreadsheets.locations import Location
from symint.learning.training.loop import Trainer

FORMAT_VERSION = 1
OVERWRITE = "pass --overwrite to start afresh"


def save_checkpoint(file: Location, run: dict[str, Any], trainer: Trainer) -> None:
    """`run` holds all that must be the same for the run to go on, except that the epochs may grow."""
    buffer = io.BytesIO()
    torch.save({"version": FORMAT_VERSION, "run": run, "trainer": trainer.state_dict()}, buffer)
    file.write_bytes(buffer.getvalue())


def restore_checkpoint(file: Location, run: dict[str, Any], trainer: Trainer, remedy: str) -> None:
    content = io.BytesIO(file.read_bytes())
    try:
        checkpoint = torch.load(content, map_location="cpu", weights_only=True)  # tensors and plain data, never code
        check_version(file, checkpoint.get("version"), FORMAT_VERSION)
        before = checkpoint["run"] | {"epochs": max(checkpoint["run"]["epochs"], run["epochs"])}
        if changed := [name for name, value in run.items() if before.get(name, value) != value]:
            raise InputError("run_changed", f"{file} belongs to a run with other {', '.join(changed)}; {remedy}")
        trainer.load_state_dict(checkpoint["trainer"])
    except InputError:
        raise
    except (pickle.UnpicklingError, RuntimeError, OSError, EOFError, LookupError, AttributeError, ValueError):
        raise InputError("damaged_file", f"{file} is damaged; {remedy}") from None


def missing_checkpoint(file: Location) -> InputError:
    message = f"{file} is missing; on several nodes, --storage must be a path or URI that all of them share"
    return InputError("missing_checkpoint", message)
