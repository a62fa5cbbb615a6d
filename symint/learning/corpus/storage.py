"""A corpus in storage: Parquet shards for each split, and a manifest that lists them."""

import hashlib
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from symint.errors import InputError, StoreError
from symint.files import atomic_folder, read_document, write_document
from symint.jobs.spreadsheets.locations import Location
from symint.learning.corpus.pairs import SPLITS, Pair

FORMAT_VERSION = 1
MANIFEST = "corpus.json"
REJECTED = "rejected.jsonl"
UNFINISHED = ".symint-unfinished"  # marks a folder in an object store until its corpus is whole
OPTIONAL = ("kind", "skeleton", "question", "sketch")  # the last columns
SHARD_ROWS = 10_000
SCHEMA = pa.schema(
    [(item.name, pa.int8() if item.name == "fold" else pa.string()) for item in fields(Pair)],
    metadata={"format": "symint-corpus", "version": str(FORMAT_VERSION)},
)
_OWN_FILE = re.compile(rf"({'|'.join(SPLITS)})-[0-9]+\.parquet|{re.escape(REJECTED)}|{re.escape(UNFINISHED)}")


@dataclass(frozen=True)
class Manifest:
    recipe: dict[str, Any]  # how the pairs were made
    dropped: dict[str, int]  # by reason
    overlap: dict[str, int]  # by the two splits that an integrand was given in
    shards: dict[str, dict[str, int]]  # for each split, the rows in each file
    digest: str  # of the rows, so that a checkpoint can tell whether its data has changed
    kinds: dict[str, int] = field(default_factory=dict)  # the pairs of each, in the `general` corpus

    def count(self, split: str) -> int:
        return sum(self.shards[split].values())


@contextmanager
def new_corpus(location: Location) -> Iterator[Path]:
    """Yields a local folder to fill, which becomes the corpus if the block succeeds. An earlier local corpus is
    replaced, and other files never are."""
    if location.is_file():
        raise InputError("output_exists", f"{location} is a file: name a folder")
    names = set(location.names())
    if location.local and MANIFEST in names:
        names -= {MANIFEST, REJECTED}.union(*read_manifest(location).shards.values())
    leftovers = set(filter(_OWN_FILE.fullmatch, names)) if UNFINISHED in names and MANIFEST not in names else set()
    if names := names - leftovers:
        raise InputError("output_exists", f"{location} holds other files, such as {min(names)}: name a new folder")
    with atomic_folder(location.local) if location.local else _uploaded(location, leftovers) as folder:
        yield folder


@contextmanager
def _uploaded(location: Location, leftovers: Iterable[str]) -> Iterator[Path]:
    """Yields a temporary folder, which is then copied to an object store. If that fails, the folder is kept."""
    (marker := location / UNFINISHED).write_bytes(b"")  # A store that cannot be written is an error before any work.
    for name in set(leftovers) - {UNFINISHED}:
        (location / name).remove()
    folder, is_kept = Path(tempfile.mkdtemp(prefix="corpus-")), False
    try:
        yield folder
        try:
            # No folder can be renamed in an object store, so the manifest goes last.
            for path in sorted(folder.iterdir(), key=lambda path: path.name == MANIFEST):
                (location / path.name).write_bytes(path.read_bytes())
        except OSError as error:
            is_kept = True
            raise StoreError(f"cannot write {location}: {error}; the whole corpus is kept in {folder}") from None
    finally:
        if not is_kept:
            shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        marker.remove()


def write_pairs(
    folder: Path, pairs: Iterable[Pair], recipe: dict[str, Any], dropped: dict[str, int], overlap: dict[str, int]
) -> Manifest:
    shards: dict[str, dict[str, int]] = {split: {} for split in SPLITS}
    waiting: dict[str, list[dict[str, Any]]] = {split: [] for split in SPLITS}
    digest, kinds = hashlib.blake2b(digest_size=8), Counter[str | None]()

    def flush(split: str) -> None:
        name = f"{split}-{len(shards[split]):05}.parquet"
        pq.write_table(pa.Table.from_pylist(waiting[split], SCHEMA), folder / name, write_page_checksum=True)
        shards[split][name], waiting[split] = len(waiting[split]), []

    for pair in pairs:
        waiting[pair.split].append(row := vars(pair))
        digest.update(repr(row if pair.kind else dict(list(row.items())[: -len(OPTIONAL)])).encode())
        kinds[pair.kind] += 1
        if len(waiting[pair.split]) == SHARD_ROWS:
            flush(pair.split)
    for split in filter(waiting.get, SPLITS):
        flush(split)
    manifest = Manifest(
        recipe, dropped, overlap, shards, digest.hexdigest(), {kind: n for kind, n in kinds.items() if kind}
    )
    write_document(folder / MANIFEST, "corpus", FORMAT_VERSION, asdict(manifest))
    return manifest


def read_manifest(where: str | Path | Location) -> Manifest:
    file = Location.of(where) / MANIFEST
    try:
        manifest = Manifest(**read_document(file, "corpus", FORMAT_VERSION))
        for split in SPLITS:
            manifest.count(split)
    except (TypeError, KeyError, AttributeError) as error:
        raise InputError("damaged_file", f"{file} is damaged: {error!r}") from None
    return manifest


def read_shards(where: str | Path | Location, *splits: str) -> Iterator[tuple[Location, pa.Table]]:
    """Each shard of the splits with its rows, checked against its checksums and the manifest."""
    location, manifest = Location.of(where), read_manifest(where)
    for name, rows in (shard for split in splits for shard in manifest.shards[split].items()):
        shard = location / name
        try:
            file = pq.ParquetFile(pa.BufferReader(shard.read_bytes()), page_checksum_verification=True)
            names = [name for name in SCHEMA.names if name not in OPTIONAL or name in file.schema_arrow.names]
            table = file.read(use_threads=False).select(names)
        except (OSError, KeyError, pa.ArrowException) as error:
            raise InputError("damaged_file", f"{shard} is missing or damaged: {error}") from None
        if len(table) != rows:
            raise InputError("damaged_file", f"{shard} has {len(table)} rows, but the manifest lists {rows}")
        yield shard, table


def read_pairs(where: str | Path | Location, *splits: str) -> list[Pair]:
    return [Pair(**row) for _, table in read_shards(where, *splits) for row in table.to_pylist()]
