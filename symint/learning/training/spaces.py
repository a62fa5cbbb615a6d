"""Settings and search spaces from YAML. docs/tuning.md describes the file."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias, cast

import yaml

from symint.errors import InputError
from symint.files import read_document
from symint.learning.training.settings import DEFAULTS, MODELS, Plan, Settings, defaults_of
from symint.models.folders import FORMAT_VERSION, MANIFEST, locate_set, model_in, portable_place

PRESETS = Path(__file__).parent / "presets"

_TYPES: dict[str, type] = {
    item.name: item.type if isinstance(item.type, type) else int  # the others are optional counts
    for settings in DEFAULTS.values()
    for item in fields(settings)
}
_SECTIONS = ("lstm", "transformer", *DEFAULTS)
_SEARCH_KEYS = ("trials", "grace_epochs")
_SHAPE_KEYS = ("width", "layers", "heads", "expansion", "buckets", "normal_form")


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    log: bool = False
    step: float | None = None


Value: TypeAlias = float | str
Dimension: TypeAlias = Value | list[Value] | Range  # a fixed value, choices, or a range


@dataclass(frozen=True)
class Space:
    """One model's settings, some of them to be searched."""

    model: str
    dimensions: dict[str, Dimension]
    trials: int = 12
    grace_epochs: int = 1  # before which no trial is stopped
    start: str | None = None  # as in a `Plan`

    def starting_from(self, start: str | Path) -> "Space":
        """The weights of that set's model decide the network's shape."""
        settings = read_document(model_in(start, self.model) / MANIFEST, "model", FORMAT_VERSION)["card"]["settings"]
        shape = {name: settings[name] for name in _SHAPE_KEYS if name in settings}
        return replace(self, dimensions=self.dimensions | shape, start=portable_place(locate_set(start)))

    def settings(self, chosen: Mapping[str, Any]) -> Settings:
        """The fixed values, and the chosen ones over them."""
        fixed: dict[str, Any] = {name: value for name, value in self.dimensions.items() if name not in self.searched}
        changes = fixed | dict(chosen)
        if foreign := sorted(changes.keys() - {item.name for item in fields(defaults_of(self.model))}):
            raise InputError("bad_option", f"{foreign[0]} is a setting of the other task, and not of {self.model}")
        return replace(defaults_of(self.model), **changes)

    @property
    def epochs(self) -> int:
        return cast(int, self.dimensions.get("epochs", defaults_of(self.model).epochs))

    @property
    def searched(self) -> dict[str, list[Value] | Range]:
        return {name: value for name, value in self.dimensions.items() if isinstance(value, list | Range)}


def preset_path(task: str, name: str) -> Path:
    if name not in (names := sorted(path.stem for path in (PRESETS / task).glob("*.yaml"))):
        raise InputError("bad_option", f"the preset must be one of {', '.join(names)}, not {name!r}")
    return PRESETS / task / f"{name}.yaml"


def read_space(model: str, *paths: Path) -> Space:
    """A later file overrides an earlier one. Within a file, a model's section overrides its network's, and that
    the top level."""
    dimensions: dict[str, Any] = {}
    for path in paths:
        sections = _read_sections(path)
        for section in ("", "transformer" if model in MODELS["arithmetic"] else model.partition("-")[0], model):
            dimensions |= sections.get(section, {})
    search = {key: dimensions.pop(key) for key in _SEARCH_KEYS if key in dimensions}
    space = Space(model, dimensions, **search)
    _check_extremes(space)
    return space


def _read_sections(path: Path) -> dict[str, dict[str, Dimension]]:
    try:
        document = yaml.safe_load(path.read_bytes()) or {}
    except (OSError, yaml.YAMLError) as error:
        raise InputError("bad_config", f"cannot read {path}: {error}") from None
    if not isinstance(document, dict) or not all(isinstance(document.get(name) or {}, dict) for name in _SECTIONS):
        raise InputError("bad_config", f"{path} and its sections must be made of lines such as 'epochs: 10'")
    sections = {name: document.pop(name, None) or {} for name in _SECTIONS} | {"": document}
    try:
        return {
            section: {key: _dimension(key, value) for key, value in entries.items()}
            for section, entries in sections.items()
        }
    except InputError as error:
        raise InputError("bad_config", f"{path}: {error.message}") from None


def _dimension(name: str, given: Any) -> Dimension:
    if name not in (*_TYPES, *_SEARCH_KEYS):
        raise InputError("bad_config", f"unknown key {name!r}; the settings are {', '.join([*_TYPES, *_SEARCH_KEYS])}")
    if name in _SEARCH_KEYS and _number(name, given) < 1:
        raise InputError("bad_config", f"{name} must be at least 1")
    if isinstance(given, list) and given and name not in ("epochs", *_SEARCH_KEYS):
        return [_value(name, choice) for choice in given]
    if name == "epochs" or _TYPES.get(name) not in (int, float) or not isinstance(given, list | dict):
        return _value(name, given)
    if isinstance(given, dict) and {"low", "high"} <= set(given) <= {"low", "high", "log", "step"}:
        low, high, log = _number(name, given["low"]), _number(name, given["high"]), given.get("log", False)
        step = _number(name, given["step"]) if "step" in given else None
        if low <= high and (log is False or (log is True and low > 0 and step is None)) and (step is None or step > 0):
            return Range(low, high, log, step)
    expected = "a list of choices, or {low, high} with low <= high and either a step or, above 0, log: true"
    raise InputError("bad_config", f"{name} must be a number, {expected}")


def _value(name: str, given: Any) -> Value:
    if (kind := _TYPES.get(name)) not in (bool, str):
        return _number(name, given)
    if type(given) is not kind:
        raise InputError("bad_config", f"{name} must be {'true or false' if kind is bool else 'a word'}, not {given!r}")
    return cast(Value, given)


def _number(name: str, given: Any) -> float:
    kind = float if _TYPES.get(name) is float else int
    with suppress(ValueError):
        return kind(str(given))  # YAML takes 1e-3 for text
    raise InputError("bad_config", f"{name} must be {'a' if kind is float else 'one whole'} number, not {given!r}")


def _check_extremes(space: Space) -> None:
    """Finds an impossible setting now, and not in some trial hours later."""

    def extremes(name: str, dimension: list[Value] | Range) -> list[Value]:
        if isinstance(dimension, list):
            return dimension
        second = min(dimension.high, dimension.low + (dimension.step or (1 if _TYPES[name] is int else 0)))
        return [dimension.low, second, dimension.high]

    values = {name: extremes(name, dimension) for name, dimension in space.searched.items()}
    first = {name: choices[0] for name, choices in values.items()}
    shape = [name for name in ("width", "heads") if name in values]
    changes = [{name: choice} for name, choices in values.items() for choice in choices]
    changes += [dict(zip(shape, choice, strict=True)) for choice in product(*(values[name] for name in shape))]
    for change in changes:
        Plan(space.model, space.settings(first | change))
