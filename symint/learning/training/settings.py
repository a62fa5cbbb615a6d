"""What can be chosen about a training run."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from symint.calculator.options import POSITIONS
from symint.calculator.problems import SIDES
from symint.errors import InputError
from symint.models.variants import POLICY, VARIANTS, is_variant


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
    label_smoothing: float = 0.0
    teacher_forcing: bool = True  # else the decoder goes on from its own outputs
    bfloat16: bool = False  # on a CPU that has those instructions
    muon: bool = False  # optimises the hidden matrices with Muon, in place of AdamW
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (holds, requirement) in self._requirements().items():
            if not holds:
                raise InputError("bad_option", f"{name} must be {requirement}, not {getattr(self, name)}")

    def _requirements(self) -> dict[str, tuple[bool, str]]:
        counts = ("layers", "epochs", "heads", "expansion", "batch_size")
        return {name: (getattr(self, name) >= 1, "at least 1") for name in counts} | {
            "width": (self.width >= 2, "at least 2"),
            "learning_rate": (0 < self.learning_rate < math.inf, "above 0"),
            "dropout": (0 <= self.dropout < 1, "from 0 to below 1"),
            "weight_decay": (0 <= self.weight_decay < math.inf, "at least 0"),
            "clip": (self.clip > 0, "above 0"),
            "label_smoothing": (0 <= self.label_smoothing < 1, "from 0 to below 1"),
            "seed": (0 <= self.seed < 2**32, "from 0 to 2**32 - 1"),
        }


@dataclass(frozen=True)
class IntegratorSettings(Settings):
    label_smoothing: float = 0.02  # keeps the runners-up in a sensible order for beam search
    max_pairs: int | None = None  # train on no more than this many
    normal_form: bool = True  # else it reads integrands as the corpus spells them

    def _requirements(self) -> dict[str, tuple[bool, str]]:
        return super()._requirements() | {"max_pairs": (self.max_pairs is None or self.max_pairs >= 1, "at least 1")}


@dataclass(frozen=True)
class PolicySettings(Settings):
    buckets: int = 16_384  # into which its features are hashed

    def _requirements(self) -> dict[str, tuple[bool, str]]:
        return super()._requirements() | {"buckets": (self.buckets >= 2, "at least 2")}


@dataclass(frozen=True)
class SolverSettings(Settings):
    updates: int = 1_000  # in each epoch, since problems are drawn afresh and never run out
    positions: str = "label"
    window: int = 0  # the encoder looks this far back, with a learned bias for each distance; 0 is plain attention
    focus: int = 0  # each of the decoder's heads attends to this many characters of the source; 0 is all
    products: int = 1  # how many times as often products are drawn; so few fit two digits that they are rare
    nesting: int = 2  # of its deepest training problems
    side: str = "left"  # to which its problems nest
    end_to_end: bool = False

    def _requirements(self) -> dict[str, tuple[bool, str]]:
        return super()._requirements() | {
            "updates": (self.updates >= 1, "at least 1"),
            "positions": (self.positions in POSITIONS, f"one of {', '.join(POSITIONS)}"),
            "products": (1 <= self.products <= 20, "from 1 to 20"),
            "nesting": (1 <= self.nesting <= 4, "from 1 to 4"),
            "side": (self.side in SIDES, f"one of {', '.join(SIDES)}"),
            "window": (self.window >= 0, "at least 0"),
            "focus": (0 <= self.focus <= len("(1+2)"), "from 0 to 5, the length of the shortest expression"),
        }


_NETWORKS = {
    "lstm": IntegratorSettings(width=128, layers=1, epochs=25, learning_rate=6e-3),
    "transformer": IntegratorSettings(width=96, layers=2, epochs=25, learning_rate=3e-3),
}
_MEDIUM = SolverSettings(
    width=64, layers=2, epochs=10, learning_rate=3e-3, batch_size=64, positions="encoder-label", window=2, focus=4
)
_SOLVER = replace(_MEDIUM, width=96, epochs=32, products=4)
_PAPER = SolverSettings(
    width=1024,
    layers=1,
    heads=8,
    expansion=1,
    epochs=150,
    learning_rate=1e-4,
    batch_size=128,
    weight_decay=0.0,
    teacher_forcing=False,
)

# Each task's models, and the settings that each starts from.
MODELS: dict[str, dict[str, Settings]] = {
    "integration": {name: _NETWORKS[variant.network] for name, variant in VARIANTS.items()},
    POLICY: {POLICY: PolicySettings(width=96, layers=2, epochs=8, learning_rate=6e-3, batch_size=256, dropout=0.1)},
    "arithmetic": {
        "solver": _SOLVER,
        "end-to-end": replace(_SOLVER, end_to_end=True, epochs=10),
        "small": replace(_MEDIUM, width=32),
        "medium": _MEDIUM,
        "large": replace(_MEDIUM, width=128),
        "medium-sinusoidal": replace(_MEDIUM, positions="sinusoidal"),
        "full-label": replace(_MEDIUM, window=0, focus=0),
        "full-sinusoidal": replace(_MEDIUM, window=0, focus=0, positions="sinusoidal"),
        "paper-scaled": replace(_PAPER, width=128, epochs=10, learning_rate=2e-3, batch_size=64),
        "paper-small": replace(_PAPER, width=256),
        "paper-medium": replace(_PAPER, width=512),
        "paper-large": _PAPER,
    },
}
DEFAULTS = {name: settings for models in MODELS.values() for name, settings in models.items()}


def defaults_of(name: str) -> Settings:
    """A researcher's own architecture starts from the LSTM's."""
    return DEFAULTS.get(name, _NETWORKS["lstm"])


def check_model(task: str, name: str) -> None:
    if task == "integration" and is_variant(name) and name not in VARIANTS:
        from symint.models.networks import find_network

        find_network(name.partition("-")[0])
    elif name not in MODELS[task]:
        raise InputError("unknown_model", f"there is no {task} model {name!r}; the names are {', '.join(MODELS[task])}")


class Holdout(NamedTuple):
    """Which pairs validate: one of `folds` parts of the training split, or for no fold the validation split."""

    fold: int | None
    folds: int = 10

    def validates(self, fold: int | None) -> bool:
        return (None if fold is None else fold % self.folds) == self.fold

    @classmethod
    def usual(cls, model: str, has_validation_split: bool) -> "Holdout":
        """Each of the eight models holds out another fold, so that a set as a whole has trained on every pair."""
        return cls(None if has_validation_split else [*VARIANTS, model].index(model))


VALIDATION_SPLIT = Holdout(None)


@dataclass(frozen=True)
class Plan:
    model: str
    settings: Settings
    holdout: Holdout = VALIDATION_SPLIT
    start: str | None = None  # a set, whose model of this name gives the first weights

    def __post_init__(self) -> None:
        width, heads = self.settings.width, self.settings.heads
        if (self.model.startswith("transformer") or self.model in MODELS["arithmetic"]) and width % (2 * heads):
            raise InputError("bad_option", f"width must be a multiple of twice the heads, {2 * heads}, not {width}")
