"""Model sets that lie in an object store."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from symint.errors import InputError
from symint.jobs.spreadsheets.locations import Location
from symint.models.folders import LEARNING, MANIFEST, ModelSet, locate_set


@contextmanager
def local_set(where: str | Path | None) -> Iterator[str | Path | None]:
    """Yields a set's place on this machine. One at a URI is copied to a temporary folder of the same name."""
    if "://" not in str(where):
        yield where
        return
    source = Location.of(str(where))
    with tempfile.TemporaryDirectory(prefix="symint-") as temporary:
        yield str(source.local or download_set(source, Path(temporary)))


def download_set(source: Location, parent: Path) -> Path:
    """Copies the models alone, without their checkpoints. Of a learning folder it takes the set promoted last."""
    if not (names := source.names()):
        raise InputError("unknown_models", f"there is no folder of models at {source}")
    (copy := parent / source.name).mkdir()
    if LEARNING in names:
        (copy / LEARNING).write_bytes((source / LEARNING).read_bytes())
    try:
        if (located := locate_set(copy)).is_relative_to(copy.resolve()):
            inner = located.relative_to(copy.resolve())
            _download_models(source / inner.as_posix() if inner.parts else source, located, depth=1)
        ModelSet.open(copy)
    except InputError as error:
        raise InputError(error.code, error.message.replace(str(copy), str(source))) from None
    return copy


def _download_models(source: Location, copy: Path, depth: int) -> None:
    names = source.names()
    for name in names:
        if MANIFEST in names and (name == MANIFEST or name.endswith(".onnx")):
            copy.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes((source / name).read_bytes())
        elif depth and not name.startswith(".") and (source / name).is_folder():
            _download_models(source / name, copy / name, depth - 1)
