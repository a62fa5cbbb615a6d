"""What can be chosen about a training run."""

import math
from dataclasses import dataclass

from symint.errors import InputError


@dataclass(frozen=True)
class Settings:
    width: int
    layers: int
    epochs: int
    learning_rate: float
    heads: int = 4  # Transformer only
    dropout: float = 0.0
    batch_size: int = 32
    weight_decay: float = 0.1
    clip: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        requirements = {
            "width": (self.width >= 2, "at least 2"),
            "layers": (self.layers >= 1, "at least 1"),
            "epochs": (self.epochs >= 1, "at least 1"),
            "learning_rate": (0 < self.learning_rate < math.inf, "above 0"),
            "heads": (self.heads >= 1, "at least 1"),
            "dropout": (0 <= self.dropout < 1, "from 0 to below 1"),
            "batch_size": (self.batch_size >= 1, "at least 1"),
            "weight_decay": (0 <= self.weight_decay < math.inf, "at least 0"),
            "clip": (self.clip > 0, "above 0"),
            "seed": (0 <= self.seed < 2**32, "from 0 to 2**32 - 1"),
        }
        for name, (holds, requirement) in requirements.items():
            if not holds:
                raise InputError("bad_option", f"{name} must be {requirement}, not {getattr(self, name)}")


# The settings of the shipped `paper` set, by network.
DEFAULTS = {
    "lstm": Settings(width=128, layers=1, epochs=25, learning_rate=6e-3),
    "transformer": Settings(width=96, layers=2, epochs=25, learning_rate=3e-3),
}
