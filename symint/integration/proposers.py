"""How the engine talks to models, and the models that run in this process."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias

from symint.algebra.expression import Expression
from symint.budget import uncounted
from symint.neural.folders import SHIPPED, ModelFolder, ModelSet, locate_set, manifests
from symint.neural.model import Codec, propose
from symint.neural.search import Backend

# For each integrand, up to `beam` candidates, likeliest first. None is a malformed one.
Proposals: TypeAlias = list[list[Expression | None]]


class ModelDownError(Exception):
    """A model that runs elsewhere does not answer."""


class Proposer(Protocol):
    def ask(self, integrands: Sequence[Expression], beam: int) -> Callable[[], Proposals]:
        """Puts a question about integrands in normal form. The function returned waits for the answer, so that
        models that run elsewhere can all be asked before any is waited for. It may raise `ModelDownError`."""


class Ensemble(NamedTuple):
    label: str
    models: Mapping[str, Proposer]  # cheapest first


class LocalModel:
    """Loads its weights when it first meets an integrand that it can read."""

    def __init__(self, folder: ModelFolder[Codec]) -> None:
        self._folder = folder
        self._loading = threading.Lock()
        self._backend: Backend | None = None

    def ask(self, integrands: Sequence[Expression], beam: int) -> Callable[[], Proposals]:
        return partial(self._propose, integrands, beam)

    def _propose(self, integrands: Sequence[Expression], beam: int) -> Proposals:
        codec = self._folder.codec
        if self._backend is None:
            if all(codec.read(integrand) is None for integrand in integrands):
                return [[] for _ in integrands]
            with uncounted(), self._loading:
                from symint.neural.runtime import OnnxBackend

                self._backend = self._backend or OnnxBackend(self._folder.read_graphs())
        return propose(codec, self._backend, integrands, beam)


def local_ensemble(where: str | Path | None) -> Ensemble:
    """A model set, kept loaded between calls until its files change."""
    path = locate_set(where)
    changed = () if path.parent == SHIPPED else tuple(manifest.stat().st_mtime_ns for manifest in manifests(path))
    return _open(path, changed)


@lru_cache(maxsize=4)
def _open(path: Path, _changed: tuple[int, ...]) -> Ensemble:
    model_set = ModelSet.open(path)
    return Ensemble(model_set.label, {name: LocalModel(folder) for name, folder in model_set.models.items()})
