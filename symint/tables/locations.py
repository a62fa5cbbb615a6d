"""A file or folder on this machine, or at any URI that pyarrow opens. Only the latter needs pyarrow."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self, cast

from symint.errors import InputError
from symint.files import atomic_file


class Stamp(NamedTuple):
    """Changes when a file does."""

    size: int
    modified: int


@dataclass(frozen=True)
class Location:
    """It can be sent to another process. A local path is made absolute for that."""

    path: str
    filesystem: Any = None  # pyarrow's, for a remote one

    @staticmethod
    def of(where: "str | Path | Location") -> "Location":
        if isinstance(where, Location):
            return where
        if "://" not in str(where):
            return Location(Path(where).expanduser().resolve().as_posix())
        scheme = str(where).partition(":")[0]
        try:
            from pyarrow import ArrowException, fs
        except ImportError:
            raise InputError("missing_extra", f"a {scheme} URI needs pyarrow: pip install '.[batch]'") from None
        try:
            filesystem, path = fs.FileSystem.from_uri(str(where))
        except (ArrowException, OSError, ImportError) as error:
            raise InputError("bad_location", f"cannot open a {scheme} URI: {error}") from None
        return (
            Location.of(path) if isinstance(filesystem, fs.LocalFileSystem) else _Remote(path.rstrip("/"), filesystem)
        )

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
        return self.path

    def holds(self, other: "Location") -> bool:
        """Whether `other` is this, or lies somewhere inside it."""
        return f"{other}/".startswith(f"{str(self).rstrip('/')}/")

    def is_file(self) -> bool:
        return Path(self.path).is_file()

    def is_folder(self) -> bool:
        return Path(self.path).is_dir()

    def stamp(self) -> Stamp:
        status = Path(self.path).stat()
        return Stamp(status.st_size, status.st_mtime_ns)

    def names(self) -> list[str]:
        """What the folder holds; nothing if it does not exist."""
        return sorted(entry.name for entry in Path(self.path).glob("*"))

    def open(self) -> BinaryIO:
        return Path(self.path).open("rb")

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return bytes(stream.read())

    def write_bytes(self, content: bytes) -> None:
        """Whole or not at all."""
        Path(self.path).parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(Path(self.path)) as temporary:
            temporary.write_bytes(content)

    def replace_with(self, draft: Path) -> None:
        """Moves a finished file or folder here, from the same file system."""
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        if self.is_folder():
            Path(self.path).rename(draft.with_name("replaced"))
        draft.replace(self.path)

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.path) if self.is_folder() else Path(self.path).unlink()


class _Remote(Location):
    def __str__(self) -> str:
        """Without the URI's query or user, which may hold a secret."""
        return f"{self.filesystem.type_name}://{self.path}"

    def is_file(self) -> bool:
        return bool(self.filesystem.get_file_info(self.path).is_file)

    def is_folder(self) -> bool:
        return bool(self.filesystem.get_file_info(self.path).type.name == "Directory")

    def stamp(self) -> Stamp:
        status = self.filesystem.get_file_info(self.path)
        return Stamp(status.size, status.mtime_ns)

    def names(self) -> list[str]:
        from pyarrow.fs import FileSelector

        found = self.filesystem.get_file_info(FileSelector(self.path, allow_not_found=True))
        return sorted(entry.base_name for entry in found)

    def open(self) -> BinaryIO:
        return cast(BinaryIO, self.filesystem.open_input_file(self.path))

    def write_bytes(self, content: bytes) -> None:
        with self._create() as stream:
            stream.write(content)

    def replace_with(self, draft: Path) -> None:
        """A store cannot move a folder, so there the files appear one by one."""
        if draft.is_dir():
            self.remove()
            for file in sorted(draft.iterdir()):
                (self / file.name).replace_with(file)
            return
        partial = self.parent / f".{self.name}.partial"  # a stream that is cut short still closes
        with draft.open("rb") as source, partial._create() as stream:
            shutil.copyfileobj(source, stream)
        self.filesystem.move(partial.path, self.path)

    def _create(self) -> Any:
        """An object store shows a file only once it is closed."""
        self.filesystem.create_dir(self.parent.path)
        return self.filesystem.open_output_stream(self.path, compression=None)

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            (self.filesystem.delete_file if self.is_file() else self.filesystem.delete_dir)(self.path)
