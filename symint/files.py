"""Writing files and folders so that they appear whole or not at all, and reading versioned JSON back."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from symint.errors import InputError


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yields a temporary path, which becomes `path` if the block succeeds."""
    temporary = _beside(path)
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yields a temporary folder, which replaces `path` if the block succeeds."""
    path = path.resolve()
    temporary, previous = _beside(path), _beside(path)
    temporary.mkdir(parents=True)
    try:
        yield temporary
        if path.exists():
            path.rename(previous)
        temporary.rename(path)
        shutil.rmtree(previous, ignore_errors=True)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def document_bytes(kind: str, version: int, content: Mapping[str, Any], indent: int | None = 1) -> bytes:
    """JSON that says which format it is in."""
    return f"{json.dumps({'format': f'symint-{kind}', 'version': version, **content}, indent=indent)}\n".encode()


def write_document(path: Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    with atomic_file(path) as temporary:
        temporary.write_bytes(document_bytes(kind, version, content))


class Readable(Protocol):
    def read_bytes(self) -> bytes: ...


def read_document(path: Readable, kind: str, version: int) -> dict[str, Any]:
    """Reads what `write_document` wrote, in format `version` or an earlier one."""
    try:
        document = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise InputError("not_found", f"{path} is missing, so its folder is not a {kind}") from None
    except ValueError as error:
        raise InputError("damaged_file", f"{path} is damaged: {error}") from None
    if not isinstance(document, dict) or document.pop("format", None) != f"symint-{kind}":
        raise InputError("damaged_file", f"{path} does not describe a symint {kind}")
    check_version(path, document.pop("version", None), version)
    return document


def check_version(path: Readable, found: object, supported: int) -> None:
    if not isinstance(found, int):
        raise InputError("damaged_file", f"{path} is damaged: it has no format version")
    if found > supported:
        message = f"{path} is in format {found}, and this symint reads up to {supported}: upgrade symint"
        raise InputError("newer_format", message)
