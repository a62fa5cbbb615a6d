"""Opens a user's file or folder, as people and spreadsheets save them."""

import gzip
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import BinaryIO, cast

from symint.errors import InputError
from symint.jobs.spreadsheets import research, suites
from symint.jobs.spreadsheets.documents import read_json, read_json_lines
from symint.jobs.spreadsheets.locations import Location
from symint.jobs.spreadsheets.prefix import with_prefix_cells
from symint.jobs.spreadsheets.table import Table, Wanted, unreadable
from symint.jobs.spreadsheets.text import decode, is_unicode, read_text, remarks_on_encoding

STANDARD_INPUT = "-"
_DELIMITED = (".csv", ".tsv", ".tab")
_JSON_LINES = (".jsonl", ".ndjson")
ENDINGS = (".txt", *_DELIMITED, ".xlsx", ".xlsm", ".json", *_JSON_LINES, ".parquet", ".pq", *research.ENDINGS)


def ending_of(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def list_folder(folder: Location) -> Iterator[Location]:
    """Yields a folder's files at any depth, with `2` before `10`.

    Hidden files, markers and Office's locks are left out.
    """

    def naturally(name: str) -> list[int | str]:
        return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", name.casefold()))]

    for name in sorted(folder.names(), key=naturally):
        if not name.startswith((".", "~$", "_SUCCESS", "_metadata", "_common_metadata", "__MACOSX")):
            entry = folder / name
            yield from list_folder(entry) if entry.is_folder() else [entry]


@contextmanager
def open_table(where: str | Path | Location, wanted: Wanted) -> Iterator[Table]:
    """One file, or `-`. Its content decides its format, and its name only settles doubts."""
    name = "standard input" if where == STANDARD_INPUT else str(Location.of(where) if "://" in str(where) else where)
    with ExitStack() as stack:
        try:
            if where == STANDARD_INPUT:
                file = _copied(sys.stdin.buffer, stack)
            elif isinstance(where, str | Path) and Path(where).is_fifo():
                file = _copied(stack.enter_context(Path(where).open("rb")), stack)
            else:
                file = stack.enter_context(Location.of(where).open())
            if _start_of(file).startswith(b"\x1f\x8b"):
                file = _copied(cast(BinaryIO, gzip.open(file)), stack)  # noqa: SIM115
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
            raise unreadable(f"cannot read {name}: {error.strerror}") from None
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise unreadable(f"{name} is damaged: {error}") from None
        yield with_prefix_cells(_read(name, file, wanted))


def _copied(stream: BinaryIO, stack: ExitStack) -> BinaryIO:
    """Telling a format means going back to the start."""
    file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, file)
    file.seek(0)
    return file


def _start_of(file: BinaryIO) -> bytes:
    start = bytes(file.read(4096))
    file.seek(0)
    return start


def _read(name: str, file: BinaryIO, wanted: Wanted) -> Table:
    start, ending = _start_of(file), ending_of(name)
    if start.startswith(b"PAR1") or ending in (".parquet", ".pq"):
        if not find_spec("pyarrow"):
            raise InputError("missing_extra", "Parquet needs pyarrow: in symint's folder, run pip install '.[batch]'")
        from symint.jobs.spreadsheets.parquet import read_parquet

        return read_parquet(name, file, wanted)
    if start.startswith(b"PK\3\4"):
        from symint.jobs.spreadsheets.workbooks import read_workbook

        return read_workbook(name, file, wanted)
    if start.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")):
        raise unreadable(f"{name} is an old or locked workbook, or a document: save it as xlsx or CSV")
    if wanted.encoding and wanted.shares_encoding and is_unicode(file):
        wanted = wanted._replace(encoding=None)
    text = decode(name, file, wanted.encoding)
    opening = text.read(4096).lstrip()
    text.seek(0)
    # An integrand may start with a bracket, but not with a bracket and a quotation mark.
    is_json = re.match(r'[\[{][\s\[{]*"', opening)
    has_lines = ending in _JSON_LINES and not (is_json and opening.startswith(("[\n", "[\r", "[{", "{\n", "{\r")))
    if has_lines or re.match(r'\{\s*".*\}\s*\n\{', opening):
        return read_json_lines(name, text, wanted)
    if is_json or ending == ".json":
        return read_json(name, text.read(), wanted)
    if table := research.read_research_file(name, ending, text, wanted):
        return table
    remarks = remarks_on_encoding(name, text, wanted)
    table = read_text(name, text, wanted, has_cells=ending in _DELIMITED)
    return replace(table, remarks=[*remarks, *table.remarks])


def holds_suite(file: Location, wanted: Wanted) -> bool:
    """Whether a file is a suite such as Rubi's. One whose name says so counts even if it is damaged."""
    if (ending := ending_of(file.name)) != ".txt":
        return ending in suites.ENDINGS
    with suppress(InputError), open_table(file, wanted) as table:
        return isinstance(table, suites.Suite)
    return False
