"""Model folders and sets of them. docs/formats.md describes the files."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from symint.errors import InputError
from symint.files import atomic_folder, read_document, write_document
from symint.neural.model import Codec
from symint.neural.variants import VARIANTS

FORMAT_VERSION = 1
MANIFEST = "model.json"
GRAPHS = ("encoder.onnx", "decoder.onnx")

SHIPPED = Path(__file__).parent.parent / "weights"
DEFAULT_SET = "general"
SPECIALIST = "paper"  # several times quicker on its own ground, so where no set is named it is asked first there


class Described(Protocol):
    """A task's codec: how a model reads and writes, which its folder must record."""

    TASK: ClassVar[str]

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
            graphs = [(self.path / name).read_bytes() for name in GRAPHS]
        except FileNotFoundError as error:
            raise InputError("damaged_file", f"{error.filename} is missing") from None
        if _digest(graphs) != self.digest:
            raise InputError("damaged_file", f"the weights in {self.path} are damaged: their digest has changed")
        return graphs


def write_model(path: Path, codec: Described, graphs: list[bytes], card: dict[str, Any]) -> ModelFolder[Described]:
    with atomic_folder(path) as temporary:
        for name, graph in zip(GRAPHS, graphs, strict=True):
            (temporary / name).write_bytes(graph)
        manifest = {"task": codec.TASK, "name": codec.name, "card": card, "digest": _digest(graphs)}
        write_document(temporary / MANIFEST, "model", FORMAT_VERSION, manifest | codec.describe())
    return ModelFolder.open(path, type(codec))


@dataclass(frozen=True)
class ModelSet(Generic[CodecT]):
    name: str
    models: dict[str, ModelFolder[CodecT]]  # the one to ask first comes first

    @staticmethod
    def open(where: str | Path | None = None) -> "ModelSet[Codec]":
        """Integration models: a shipped set by name, a folder of model folders, or one model folder."""
        path = locate_set(where)
        models = [ModelFolder.open(manifest.parent, Codec) for manifest in manifests(path)]
        if not models:
            shipped = ", ".join(shipped_sets())
            raise InputError(
                "unknown_models", f"{where} is neither a shipped set ({shipped}) nor a folder of integration models"
            )
        if len({model.codec.view for model in models}) > 1:
            raise InputError(
                "unknown_models", f"{where} mixes models that read integrands in different ways: part them"
            )
        return ModelSet(path.name, {model.codec.name: model for model in models})

    def cards(self) -> list[dict[str, Any]]:
        return [{"model_set": self.label, "name": name, **folder.card} for name, folder in self.models.items()]

    @property
    def label(self) -> str:
        return f"{self.name}@{_digest([model.digest.encode() for model in self.models.values()])[:8]}"


def shipped_sets() -> list[str]:
    return sorted(path.name for path in SHIPPED.iterdir() if manifests(path))


def locate_set(where: str | Path | None) -> Path:
    """A shipped set's name wins over a folder of that name, which `./name` still reaches."""
    where = DEFAULT_SET if where is None else where
    if isinstance(where, str) and where.isalpha() and (SHIPPED / where).is_dir():
        return SHIPPED / where
    return Path(where).expanduser().resolve()


def portable_place(where: str | Path) -> str:
    """How to name a set to another node, where a shipped one lies elsewhere and the working folder differs."""
    path = locate_set(where)
    return path.name if path.parent == SHIPPED else str(path)


def manifests(path: Path) -> list[Path]:
    return [manifest for name in (*VARIANTS, "") if (manifest := path / name / MANIFEST).is_file()]


def _digest(contents: list[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()
