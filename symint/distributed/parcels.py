"""Sends a model set to nodes that cannot see the driver's disk."""

import hashlib
import os
import shutil
import tempfile
import uuid
from collections.abc import Callable
from functools import partial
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
        return str(_on_this_node(self._name, self._unpack))

    def _unpack(self, folder: Path) -> None:
        for model, files in ray.get(self._stored).items():
            (folder / model).mkdir()
            for name, content in files.items():
                (folder / model / name).write_bytes(content)


class Download:
    """A set at a URI. A node downloads it once, with its own credentials, when the path is first asked for there."""

    def __init__(self, uri: str) -> None:
        self._uri, self._name = uri, uuid.uuid4().hex[:16]

    def __fspath__(self) -> str:
        from symint.jobs.remote_sets import download_set
        from symint.jobs.spreadsheets.locations import Location

        if (source := Location.of(self._uri)).local:
            return source.path
        return str(_on_this_node(self._name, partial(download_set, source)) / source.name)


def _on_this_node(name: str, fill: Callable[[Path], object]) -> Path:
    """Returns a folder in Ray's session on this node. The first worker to ask for it fills it."""
    context = ray.get_runtime_context()
    path = Path(context.get_temp_dir(), context.get_session_name(), "symint-sets", name)
    if path.is_dir():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = Path(tempfile.mkdtemp(dir=path.parent))
    try:
        fill(temporary)
        temporary.rename(path)
    except OSError:
        if not path.is_dir():  # else another worker of this node was quicker
            raise
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
    return path
