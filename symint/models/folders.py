"""Model folders and sets of them. docs/formats.md describes the files."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from symint.errors import InputError
from symint.files import atomic_folder, read_document, write_document
from symint.models.model import Codec
from symint.models.policy import PolicyCodec
from symint.models.variants import POLICY, VARIANTS, is_variant

FORMAT_VERSION = 1
MANIFEST = "model.json"
LEARNING = "learning.json"  # in a folder that `symint learn` wrote
LEARNING_VERSION = 1

SHIPPED = Path(__file__).parent.parent / "weights"
DEFAULT_SET = "general"
SPECIALIST = "paper"  # several times quicker on its own ground, so where no set is named it is asked first there
SHIPPED_POLICY = SHIPPED / "search" / POLICY


class Described(Protocol):
    """A task's codec: how a model reads and writes, which its folder must record."""

    TASK: ClassVar[str]
    GRAPHS: ClassVar[tuple[str, ...]]  # their files

    @property
    def name(self) -> str: ...

    @classmethod
    def restore(cls, document: Mapping[str, Any]) -> Self: ...

    def describe(self) -> dict[str, Any]: ...


CodecT = TypeVar("CodecT", bound=Described, covariant=True)


@dataclass(frozen=True)
class ModelFolder(Generic[CodecT]):
    path: Path
    codec: CodecT
    digest: str  # of the graphs, weights included
    card: dict[str, Any]

    @classmethod
    def open(cls, path: Path, kind: type[CodecT]) -> "ModelFolder[CodecT]":
        document = read_document(path / MANIFEST, "model", FORMAT_VERSION)
        if (task := document.get("task", Codec.TASK)) != kind.TASK:
            raise InputError("wrong_task", f"{path} holds a model for {task}, not for {kind.TASK}")
        try:
            return cls(path, kind.restore(document), str(document["digest"]), dict(document["card"]))
        except InputError as error:
            raise InputError(error.code, f"cannot open {path}: {error.message}") from None
        except (KeyError, TypeError, ValueError) as error:
            raise InputError("damaged_file", f"{path / MANIFEST} is damaged: {error!r}") from None

    def read_graphs(self) -> list[bytes]:
        try:
            graphs = [(self.path / name).read_bytes() for name in self.codec.GRAPHS]
        except FileNotFoundError as error:
            raise InputError("damaged_file", f"{error.filename} is missing") from None
        if _digest(graphs) != self.digest:
            raise InputError("damaged_file", f"the weights in {self.path} are damaged: their digest has changed")
        return graphs


def write_model(path: Path, codec: Described, graphs: list[bytes], card: dict[str, Any]) -> ModelFolder[Described]:
    with atomic_folder(path) as temporary:
        for name, graph in zip(codec.GRAPHS, graphs, strict=True):
            (temporary / name).write_bytes(graph)
        manifest = {"task": codec.TASK, "name": codec.name, "card": card, "digest": _digest(graphs)}
        write_document(temporary / MANIFEST, "model", FORMAT_VERSION, manifest | codec.describe())
    return ModelFolder.open(path, type(codec))


@dataclass(frozen=True)
class ModelSet(Generic[CodecT]):
    name: str
    models: dict[str, ModelFolder[CodecT]]  # the one to ask first comes first
    policy: ModelFolder[PolicyCodec] | None = None  # a set without one uses the shipped policy
    place: str = ""  # of its files, for any node

    @staticmethod
    def open(where: str | Path | None = None) -> "ModelSet[Codec]":
        """Integration models: a shipped set by name, a folder of model folders, or one model folder. A set that has
        only a policy uses the default set's models."""
        path = locate_set(where)
        policy = ModelFolder.open(own, PolicyCodec) if (own := _own_policy(path)) else None
        found = [manifest for manifest in manifests(path) if manifest.parent != own]
        if policy and not found:
            found = manifests(SHIPPED / DEFAULT_SET)
        models = [ModelFolder.open(manifest.parent, Codec) for manifest in found]
        if not models:
            shipped = ", ".join(shipped_sets())
            raise InputError(
                "unknown_models", f"{where} is neither a shipped set ({shipped}) nor a folder of integration models"
            )
        if len({model.codec.view for model in models}) > 1:
            raise InputError(
                "unknown_models", f"{where} mixes models that read integrands in different ways: part them"
            )
        return ModelSet(
            place_of(where).name, {model.codec.name: model for model in models}, policy, portable_place(path)
        )

    @property
    def folders(self) -> list[ModelFolder[Described]]:
        return [*self.models.values(), *filter(None, [self.policy])]

    def cards(self) -> list[dict[str, Any]]:
        return [{"model_set": self.label, "name": folder.codec.name, **folder.card} for folder in self.folders]

    @property
    def label(self) -> str:
        return f"{self.name}@{self.digest}"

    @property
    def digest(self) -> str:
        return _digest([folder.digest.encode() for folder in self.folders])[:8]


def shipped_sets() -> list[str]:
    return sorted(path.name for path in SHIPPED.iterdir() if manifests(path))


def place_of(where: str | Path | None) -> Path:
    """A shipped set's name wins over a folder of that name, which `./name` still reaches."""
    where = DEFAULT_SET if where is None else where
    if (
        isinstance(where, str)
        and where.isalpha()
        and (SHIPPED / where).is_dir()
        and where != SHIPPED_POLICY.parent.name
    ):
        return SHIPPED / where
    return Path(where).expanduser().resolve()


def locate_set(where: str | Path | None) -> Path:
    """A folder that `symint learn` wrote stands for the set that it promoted last."""
    if not ((path := place_of(where)) / LEARNING).is_file():
        return path
    start, promotions = promotions_in(path)
    return path / "rounds" / str(promotions[-1]) / "models" if promotions else place_of(start)


def promotions_in(learning: Path) -> tuple[str, list[int]]:
    """The set that it began with, and the rounds that it has promoted since."""
    document = read_document(learning / LEARNING, "learning", LEARNING_VERSION)
    try:
        return str(document["start"]), list(map(int, document["promotions"]))
    except (KeyError, TypeError, ValueError) as error:
        raise InputError("damaged_file", f"{learning / LEARNING} is damaged: {error!r}") from None


def model_in(where: str | Path | None, name: str) -> Path:
    """The folder of one of a set's models."""
    model_set = ModelSet.open(where)
    if name == POLICY:
        return model_set.policy.path if model_set.policy else SHIPPED_POLICY
    if name not in model_set.models:
        names = ", ".join(model_set.models)
        raise InputError("unknown_model", f"the set {model_set.label} has no {name}; it has {names}")
    return model_set.models[name].path


def portable_place(where: str | Path) -> str:
    """How to name a set to another node, where a shipped one lies elsewhere and the working folder differs."""
    path = place_of(where)
    return path.name if path.parent == SHIPPED else str(path)


def manifests(path: Path) -> list[Path]:
    """Returns the manifests of the eight models, cheapest first, and then those of any other architectures."""
    others = sorted(each.name for each in path.glob("*-*-*") if is_variant(each.name) and each.name not in VARIANTS)
    return [manifest for name in (*VARIANTS, *others, "") if (manifest := path / name / MANIFEST).is_file()]


def _own_policy(path: Path) -> Path | None:
    return next((each for each in (path / POLICY, path) if each.name == POLICY and (each / MANIFEST).is_file()), None)


def _digest(contents: list[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()
