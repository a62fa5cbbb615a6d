"""A file or folder on this machine, or at any URI that pyarrow opens."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from symint.errors import InputError
from symint.files import atomic_file


@dataclass(frozen=True)
class Location:
    """It can be sent to another process. A local path is made absolute for that."""

    filesystem: fs.FileSystem
    path: str

    @classmethod
    def of(cls, where: "str | Path | Location") -> "Location":
        if isinstance(where, Location):
            return where
        if "://" not in str(where):
            return cls(fs.LocalFileSystem(), Path(where).expanduser().resolve().as_posix())
        try:
            filesystem, path = fs.FileSystem.from_uri(str(where))
        except (pa.ArrowException, OSError, ImportError) as error:
            raise InputError("bad_location", f"cannot open a {str(where).partition(':')[0]} URI: {error}") from None
        return cls(filesystem, path.rstrip("/"))

    @property
    def local(self) -> Path | None:
        return Path(self.path) if isinstance(self.filesystem, fs.LocalFileSystem) else None

    def __truediv__(self, name: str) -> "Location":
        return Location(self.filesystem, f"{self.path}/{name}")

    def __str__(self) -> str:
        """Without the URI's query or user, which may hold a secret."""
        return self.path if self.local else f"{self.filesystem.type_name}://{self.path}"

    def is_file(self) -> bool:
        return bool(self.filesystem.get_file_info(self.path).is_file)

    def names(self) -> list[str]:
        """What the folder holds; nothing if it does not exist."""
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True))
        return sorted(entry.base_name for entry in found)

    def read_bytes(self) -> bytes:
        with self.filesystem.open_input_stream(self.path, compression=None) as stream:
            return bytes(stream.read())

    def write_bytes(self, content: bytes) -> None:
        """Whole or not at all. An object store gives that by itself."""
        if self.local:
            self.local.parent.mkdir(parents=True, exist_ok=True)
            with atomic_file(self.local) as temporary:
                temporary.write_bytes(content)
            return
        self.filesystem.create_dir(self.path.rpartition("/")[0])
        with self.filesystem.open_output_stream(self.path, compression=None) as stream:
            stream.write(content)

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            (self.filesystem.delete_file if self.is_file() else self.filesystem.delete_dir)(self.path)
