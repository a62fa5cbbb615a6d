"""From what a user asks for, to a plan and its material."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symint.errors import InputError
from symint.learning.corpus.storage import read_manifest
from symint.learning.training.settings import Holdout, Plan
from symint.learning.training.spaces import read_space
from symint.models.variants import POLICY

if TYPE_CHECKING:
    from symint.learning.training.course import Material


def make_plan(
    model: str,
    data: str | Path | None,
    chosen: Mapping[str, Any],
    *,
    config: Path | None = None,
    fold: int | None = None,
    start_from: str | Path | None = None,
) -> Plan:
    """`chosen` settings override those of `config`."""
    space = read_space(model, *filter(None, [config]))
    space = space.starting_from(start_from) if start_from else space
    if open_settings := sorted(space.searched.keys() - chosen):
        raise InputError("bad_config", f"train needs one value for {open_settings[0]}; ranges are for `symint tune`")
    has_folds = data and model != POLICY and not read_manifest(data).count("validation")
    holdout = Holdout.usual(model, has_validation_split=not has_folds) if fold is None else Holdout(fold)
    return Plan(model, space.settings(chosen), holdout, space.start)


def material_for(model: str, data: str | Path | None) -> "Material":
    """Returns what a model is trained on, which is arithmetic if there is no data.

    It imports torch, which a bad option should not wait for.
    """
    from symint.learning.training.arithmetic import Drills
    from symint.learning.training.experience import Experience
    from symint.learning.training.integration import Integrals
    from symint.learning.training.policy import Lessons

    if not data:
        return Drills()
    return Lessons.of(Experience.under(data)) if model == POLICY else Integrals.read(data)
