"""How the engine talks to models, and the models that run in this process."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias

from symint.budget import uncounted
from symint.core.expression import Expression
from symint.engine.options import Options
from symint.errors import InputError
from symint.models.familiarity import links_in
from symint.models.folders import (
    DEFAULT_SET,
    MANIFEST,
    SHIPPED,
    SHIPPED_POLICY,
    SPECIALIST,
    ModelFolder,
    ModelSet,
    locate_set,
    manifests,
    portable_place,
)
from symint.models.model import Codec, propose
from symint.models.policy import PolicyCodec
from symint.models.search import Backend
from symint.models.variants import POLICY
from symint.models.views import View
from symint.solving.policy.guide import Guide

# For each integrand, up to `beam` candidates, likeliest first. None is a malformed one.
Proposals: TypeAlias = list[list[Expression | None]]


class ModelDownError(Exception):
    """A model that runs elsewhere does not answer."""


class Proposer(Protocol):
    def ask(self, integrands: Sequence[Expression], beam: int) -> Callable[[], Proposals]:
        """Puts a question about integrands, in its view. The function returned waits for the answer, so that
        models that run elsewhere can all be asked before any is waited for. It may raise `ModelDownError`."""


class Ensemble(NamedTuple):
    label: str
    models: Mapping[str, Proposer]  # cheapest first
    view: View = "normal form"
    links: frozenset[str] | None = None  # of the integrands that they were trained on, if those are known
    specialist: "Ensemble | None" = None  # asked first about what is familiar to it
    policy: Guide | None = None
    points: bool = False  # whether its models also know the view `pointers`

    @classmethod
    def of(
        cls,
        label: str,
        models: Mapping[str, Proposer],
        codecs: Iterable[Codec],
        policy: ModelFolder[PolicyCodec] | None,
    ) -> "Ensemble":
        first, *others = codecs
        guide = Guide(policy) if policy else _shipped_policy()
        points = any(codec.points for codec in (first, *others))
        return cls(label, models, first.view, first.links, policy=guide, points=points)

    @property
    def identity(self) -> str:
        """Returns a label that changes with any weights that could be asked."""
        return f"{self.label}+{self.specialist.label}" if self.specialist else self.label

    def is_familiar(self, question: Expression) -> bool:
        return self.links is None or links_in(question) <= self.links

    def choose(self, name: str | None) -> Mapping[str, Proposer]:
        """Returns the named model alone, or all of them if no name is given."""
        if name is not None and name not in self.models:
            raise InputError("unknown_model", f"the set {self.label} has no {name}; it has {', '.join(self.models)}")
        return self.models if name is None else {name: self.models[name]}


class LocalModel:
    """Loads its weights when it first meets an integrand that it can read."""

    def __init__(self, folder: ModelFolder[Codec], gpu: bool) -> None:
        self._folder, self._gpu = folder, gpu
        self._loading = threading.Lock()
        self._backend = self._load() if gpu else None  # a GPU that cannot be used is an error before any work

    def _load(self) -> Backend:
        from symint.models.runtime import OnnxBackend

        return OnnxBackend(self._folder.read_graphs(), self._gpu)

    def ask(self, integrands: Sequence[Expression], beam: int) -> Callable[[], Proposals]:
        return partial(self._propose, integrands, beam)

    def _propose(self, integrands: Sequence[Expression], beam: int) -> Proposals:
        codec = self._folder.codec
        if self._backend is None:
            if all(codec.read(integrand) is None for integrand in integrands):
                return [[] for _ in integrands]
            with uncounted(), self._loading:
                self._backend = self._backend or self._load()
        return propose(codec, self._backend, integrands, beam)


def ensemble_for(options: Options, gpu: bool = False) -> Ensemble | None:
    """Returns the ensemble that the options name, or None if they ask no model."""
    if not options.needs_a_set:
        return None
    ensemble = local_ensemble(options.models, gpu)
    ensemble.choose(options.model)
    return ensemble if options.models else ensemble._replace(specialist=local_ensemble(SPECIALIST, gpu))


def local_ensemble(where: str | Path | None, gpu: bool = False) -> Ensemble:
    """Returns a model set, which stays loaded between calls until its files change."""
    path = locate_set(where)
    changed = (
        ()
        if path.parent == SHIPPED
        else [each.stat().st_mtime_ns for each in (*manifests(path), *path.glob(f"{POLICY}/{MANIFEST}"))]
    )
    return _open(portable_place(where or DEFAULT_SET), gpu, (path, *changed))


@lru_cache(maxsize=4)
def _open(place: str, gpu: bool, _state: tuple[object, ...]) -> Ensemble:
    return ensemble_of(ModelSet.open(place), gpu)


def ensemble_of(model_set: ModelSet[Codec], gpu: bool = False) -> Ensemble:
    models = {name: LocalModel(folder, gpu) for name, folder in model_set.models.items()}
    return Ensemble.of(model_set.label, models, (each.codec for each in model_set.models.values()), model_set.policy)


@cache
def _shipped_policy() -> Guide:
    return Guide(ModelFolder.open(SHIPPED_POLICY, PolicyCodec))
