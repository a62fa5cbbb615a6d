"""A job's finished work, kept beside its output until that is whole. docs/formats.md describes the files."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from symint.engine.options import SOURCES
from symint.errors import InputError
from symint.files import document_bytes, read_document
from symint.jobs.batch.chunks import Solved
from symint.jobs.spreadsheets.locations import Location

FORMAT_VERSION = 2  # The chunks of format 1 always hold the rows in the order in which they were read.


class Journal:
    """Stores a job's record and its finished chunks. It is also the `Ledger` of a job that runs in one process."""

    def __init__(self, output: Location) -> None:
        self._output = output
        self._folder = output.parent / f".{output.name}.symint"
        self._record = self._folder / "job.json"
        self.scratch = self._folder / "writing"
        self._results, self._attempts = self._folder / "results", self._folder / "attempts"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps a second job off the same output, where the file system can."""
        if not (folder := self._folder.local) or sys.platform == "win32":
            yield
            return
        import fcntl

        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            with suppress(OSError):  # some network file systems have no locks
                try:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise InputError("in_use", f"another symint batch is writing {self._output}") from None
            yield
        finally:
            os.close(descriptor)
            with suppress(OSError):
                folder.rmdir()  # empty if the job was refused

    def read(self) -> dict[str, Any] | None:
        if not self._record.is_file():
            return None
        try:
            record = read_document(self._record, "batch", FORMAT_VERSION)
        except InputError as error:
            raise InputError(error.code, f"{error.message}; or pass --overwrite to start again") from None
        # A record without `digits` was stored when these four were all the sources that there were.
        options = record.get("options", {})
        if "digits" not in options and options.get("using") == ["models", "fit", "rules", "sympy"]:
            options["using"] = list(SOURCES)
        return record

    def write(self, record: Mapping[str, Any]) -> None:
        self._record.write_bytes(document_bytes("batch", FORMAT_VERSION, record))

    def clear(self) -> None:
        """All but the record."""
        for part in (self._results, self._attempts, self.scratch):
            part.remove()

    def save(self, solved: Solved) -> None:
        self._chunk(solved.number).write_bytes(solved.lines)

    def finished(self, rows: int, size: int) -> dict[int, Counter[str]]:
        """The statuses in each saved chunk. A damaged one does not count, and so is done again."""
        found = {}
        for number in (int(name[:-6]) for name in self._results.names() if name[:-6].isdecimal()):
            with suppress(ValueError, KeyError, TypeError):
                statuses = Counter(result["status"] for result in self.results(number))
                if statuses.total() == min(size, rows - number * size):
                    found[number] = statuses
        return found

    def results(self, number: int) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self._chunk(number).read_bytes().splitlines()]

    def _chunk(self, number: int) -> Location:
        return self._results / f"{number:08}.jsonl"

    def begin(self, work: str) -> int:
        """A mark for each attempt."""
        marks = self._attempts / work
        earlier = marks.read_bytes() if marks.is_file() else b""
        marks.write_bytes(earlier + b"|")
        return len(earlier)

    def end(self, work: str) -> None:
        (self._attempts / work).remove()

    def forgive(self) -> None:
        """An interrupt or a full disk is no row's fault."""
        with suppress(OSError):
            self._attempts.remove()
