"""What can be chosen about a training run."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from symint.errors import InputError
from symint.neural.variants import VARIANTS, Variant


@dataclass(frozen=True)
class Settings:
    width: int
    layers: int
    epochs: int
    learning_rate: float
    heads: int = 4  # Transformer only
    expansion: int = 2  # Transformer only: how many times wider the feed-forward layers are
    dropout: float = 0.0
    batch_size: int = 32
    weight_decay: float = 0.1
    clip: float = 1.0
    seed: int = 0
    max_pairs: int | None = None  # train on no more than this many

    def __post_init__(self) -> None:
        counts = ("layers", "epochs", "heads", "expansion", "batch_size")
        requirements = {name: (getattr(self, name) >= 1, "at least 1") for name in counts} | {
            "width": (self.width >= 2, "at least 2"),
            "learning_rate": (0 < self.learning_rate < math.inf, "above 0"),
            "dropout": (0 <= self.dropout < 1, "from 0 to below 1"),
            "weight_decay": (0 <= self.weight_decay < math.inf, "at least 0"),
            "clip": (self.clip > 0, "above 0"),
            "seed": (0 <= self.seed < 2**32, "from 0 to 2**32 - 1"),
            "max_pairs": (self.max_pairs is None or self.max_pairs >= 1, "at least 1"),
        }
        for name, (holds, requirement) in requirements.items():
            if not holds:
                raise InputError("bad_option", f"{name} must be {requirement}, not {getattr(self, name)}")


DEFAULTS = {
    "lstm": Settings(width=128, layers=1, epochs=25, learning_rate=6e-3),
    "transformer": Settings(width=96, layers=2, epochs=25, learning_rate=3e-3),
}


class Holdout(NamedTuple):
    """Which pairs validate: one of `folds` parts of the training split, or for no fold the validation split."""

    fold: int | None
    folds: int = 10

    def validates(self, fold: int | None) -> bool:
        return (None if fold is None else fold % self.folds) == self.fold

    @classmethod
    def usual(cls, variant: Variant, has_validation_split: bool) -> "Holdout":
        """Each of the eight models holds out another fold, so that a set as a whole has trained on every pair."""
        return cls(None if has_validation_split else list(VARIANTS).index(variant.name))


@dataclass(frozen=True)
class Plan:
    variant: Variant
    settings: Settings
    holdout: Holdout

    def __post_init__(self) -> None:
        width, heads = self.settings.width, self.settings.heads
        if self.variant.network == "transformer" and width % (2 * heads):
            raise InputError("bad_option", f"width must be a multiple of twice the heads, {2 * heads}, not {width}")
