"""A file or folder on this machine, or at any URI that pyarrow opens. fsspec gives both one interface."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, Self, cast

from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from symint.files import atomic_file
from symint.jobs.spreadsheets.stores import ObjectStore
from symint.jobs.spreadsheets.uris import open_uri


@dataclass(frozen=True)
class Location:
    """It can be sent to another process. A local path is made absolute for that."""

    path: str
    store: AbstractFileSystem = field(default_factory=LocalFileSystem)

    @staticmethod
    def of(where: "str | Path | Location") -> "Location":
        if isinstance(where, Location):
            return where
        if "://" not in str(where):
            return Location(Path(where).expanduser().resolve().as_posix())
        arrow, path = open_uri(str(where))
        return Location.of(path) if arrow.type_name == "local" else Location(path.rstrip("/"), ObjectStore(arrow))

    @property
    def filesystem(self) -> Any:
        """pyarrow's, which Ray takes. None on this machine."""
        return getattr(self.store, "fs", None)

    @property
    def local(self) -> Path | None:
        return None if self.filesystem else Path(self.path)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Self:
        return replace(self, path=self.path.rpartition("/")[0])

    def __truediv__(self, name: str) -> Self:
        return replace(self, path=f"{self.path}/{name}")

    def __str__(self) -> str:
        """Returns the location without the URI's query or user, which may hold a secret."""
        return self.path if self.local else f"{self.store.protocol}://{self.path}"

    def is_file(self) -> bool:
        return self._kind() == "file"

    def is_folder(self) -> bool:
        return self._kind() == "directory"

    def _kind(self) -> str | None:
        """fsspec's `isfile` would take a store that does not answer for a file that is missing."""
        with suppress(FileNotFoundError, NotADirectoryError):
            return str(self.store.info(self.path)["type"])
        return None

    def names(self) -> list[str]:
        """What the folder holds; nothing if it does not exist."""
        return sorted(PurePosixPath(entry).name for entry in self.store.ls(self.path)) if self.is_folder() else []

    def open(self) -> BinaryIO:
        return cast(BinaryIO, self.store.open(self.path))

    def read_bytes(self) -> bytes:
        return bytes(self.store.cat_file(self.path))

    def write_bytes(self, content: bytes) -> None:
        """Whole or not at all. An object store shows a file only once it is closed."""
        self.store.makedirs(self.parent.path, exist_ok=True)
        if self.local:
            with atomic_file(self.local) as temporary:
                temporary.write_bytes(content)
        else:
            self.store.pipe_file(self.path, content)

    def remove(self) -> None:
        if self._kind():
            self.store.rm(self.path, recursive=True)
