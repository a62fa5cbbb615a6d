"""What can be chosen about a solver and a calculation. Light to import, since every command's help needs it."""

from pathlib import Path

from symint.calculator.combiners import COMBINERS
from symint.errors import InputError

MAIN = "solver"  # the model that `calculate` asks
SAMPLES = 100
MAX_SAMPLES = 1_000

# For each encoding, whether the encoder and the decoder see labels, in place of 0, 1, 2...
POSITIONS = {"sinusoidal": (False, False), "label": (True, True), "encoder-label": (True, False)}


def check_options(
    text: object, checked: object, samples: object, combiner: object, seed: object, models: object, model: object
) -> None:
    if not isinstance(text, str):
        raise InputError("bad_type", f"the expression must be text, not {type(text).__name__}")
    requirements = [
        ("checked", checked, isinstance(checked, bool), "True or False"),
        ("samples", samples, type(samples) is int and 1 <= samples <= MAX_SAMPLES, f"from 1 to {MAX_SAMPLES:,}"),
        ("combiner", combiner, combiner in tuple(COMBINERS), " or ".join(COMBINERS)),
        ("seed", seed, type(seed) is int and seed >= 0, "a whole number, 0 or more"),
        ("models", models, isinstance(models, str | Path | None) and "\0" not in str(models), "a folder"),
        ("model", model, isinstance(model, str | None), "a name"),
    ]
    for name, value, holds, requirement in requirements:
        if not holds:
            raise InputError("bad_option", f"{name} must be {requirement}, not {value!r}")
