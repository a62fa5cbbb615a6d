"""Sends a model set to nodes that cannot see the driver's disk."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path

import ray

from symint.models.folders import MANIFEST, SHIPPED, ModelSet, place_of, portable_place


def send_set(where: str) -> str | os.PathLike[str]:
    """Returns a place at which any node finds the set. A shipped set is on all of them already."""
    return portable_place(where) if place_of(where).parent == SHIPPED else _Parcel(where)


class _Parcel:
    """A set's files in Ray's object store. A node unpacks them once, when one of its workers first asks for the path.

    The object lies on the driver's node, so the loss of a worker never loses it.
    """

    def __init__(self, where: str) -> None:
        model_set, files, digest = ModelSet.open(where), {}, hashlib.sha256()
        for folder in model_set.folders:
            contents = [(folder.path / MANIFEST).read_bytes(), *folder.read_graphs()]
            files[folder.codec.name] = dict(zip((MANIFEST, *folder.codec.GRAPHS), contents, strict=True))
            digest.update(contents[0])  # a manifest holds the digest of its graphs
        # Results name their set after its folder.
        self._name, self._stored = f"{digest.hexdigest()[:16]}/{model_set.name}", ray.put(files)

    def __fspath__(self) -> str:
        context = ray.get_runtime_context()
        path = Path(context.get_temp_dir(), context.get_session_name(), "symint-sets", self._name)
        if not path.is_dir():
            self._unpack(path)
        return str(path)

    def _unpack(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary = Path(tempfile.mkdtemp(dir=path.parent))
        try:
            for model, files in ray.get(self._stored).items():
                (temporary / model).mkdir()
                for name, content in files.items():
                    (temporary / model / name).write_bytes(content)
            temporary.rename(path)
        except OSError:
            if not path.is_dir():  # else another worker of this node was quicker
                raise
        finally:
            shutil.rmtree(temporary, ignore_errors=True)
