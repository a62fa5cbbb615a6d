"""Model folders and sets of them. docs/formats.md describes the files."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symint.algebra.normal_form import NORMAL_FORM_VERSION
from symint.errors import InputError
from symint.files import atomic_folder, read_document, write_document
from symint.neural.model import Codec
from symint.neural.variants import VARIANTS, find_variant
from symint.neural.vocabulary import Vocabulary

FORMAT_VERSION = 1
MANIFEST = "model.json"
GRAPHS = ("encoder.onnx", "decoder.onnx")

SHIPPED = Path(__file__).parent.parent / "weights"
DEFAULT_SET = "paper"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    codec: Codec
    digest: str  # of the graphs, weights included
    card: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        document = read_document(path / MANIFEST, "model", FORMAT_VERSION)
        try:
            if (trained_on := document["normal_form"]) != NORMAL_FORM_VERSION:
                message = f"{path} was trained on normal form {trained_on}, and this symint has {NORMAL_FORM_VERSION}"
                raise InputError("newer_format", f"{message}: upgrade symint")
            lengths = int(document["longest_source"]), int(document["longest_target"])
            codec = Codec(find_variant(document["name"]), Vocabulary(document["vocabulary"]), *lengths)
            return cls(path, codec, str(document["digest"]), dict(document["card"]))
        except InputError:
            raise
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


def write_model(path: Path, codec: Codec, graphs: list[bytes], card: dict[str, Any]) -> ModelFolder:
    with atomic_folder(path) as temporary:
        for name, graph in zip(GRAPHS, graphs, strict=True):
            (temporary / name).write_bytes(graph)
        manifest = {
            "name": codec.variant.name,
            "card": card,
            "digest": _digest(graphs),
            "normal_form": NORMAL_FORM_VERSION,
            "longest_source": codec.longest_source,
            "longest_target": codec.longest_target,
            "vocabulary": codec.vocabulary.tokens,
        }
        write_document(temporary / MANIFEST, "model", FORMAT_VERSION, manifest)
    return ModelFolder.open(path)


@dataclass(frozen=True)
class ModelSet:
    name: str
    models: dict[str, ModelFolder]  # cheapest first

    @classmethod
    def open(cls, where: str | Path | None = None) -> "ModelSet":
        """A shipped set by name, a folder of model folders, or one model folder."""
        path = locate_set(where)
        models = [ModelFolder.open(manifest.parent) for manifest in manifests(path)]
        if not models:
            message = f"{where} is neither a shipped set ({', '.join(shipped_sets())}) nor a folder of models"
            raise InputError("unknown_models", message)
        return cls(path.name, {model.codec.variant.name: model for model in models})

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


def manifests(path: Path) -> list[Path]:
    return [manifest for name in (*VARIANTS, "") if (manifest := path / name / MANIFEST).is_file()]


def _digest(contents: list[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()
