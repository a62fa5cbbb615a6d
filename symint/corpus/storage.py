"""A corpus on disk: Parquet shards, and a manifest that lists them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from symint.corpus.pairs import Pair
from symint.errors import InputError
from symint.files import atomic_folder, read_document, write_document

FORMAT_VERSION = 1
MANIFEST = "corpus.json"
SHARD_ROWS = 50_000
SCHEMA = pa.schema(
    [*((name, pa.string()) for name in ("integrand", "antiderivative", "fingerprint", "split")), ("fold", pa.int8())],
    metadata={"format": "symint-corpus", "version": str(FORMAT_VERSION)},
)


@dataclass(frozen=True)
class Manifest:
    recipe: dict[str, Any]  # how the pairs were made
    pairs: dict[str, int]  # by split
    dropped: dict[str, int]  # by reason
    shards: list[str]
    digest: str  # of the rows, so that a checkpoint can tell whether its data has changed


def write_corpus(
    folder: Path, pairs: Iterable[Pair], recipe: Mapping[str, Any], dropped: Mapping[str, int]
) -> Manifest:
    """Writes the whole corpus or nothing. It replaces an earlier corpus, but never a folder with other files."""
    _check_replaceable(folder)
    remaining, shards, counts, digest = iter(pairs), list[str](), Counter[str](), hashlib.blake2b(digest_size=8)
    with atomic_folder(folder) as temporary:
        while rows := [asdict(pair) for pair in islice(remaining, SHARD_ROWS)]:
            shards.append(f"pairs-{len(shards):05}.parquet")
            pq.write_table(pa.Table.from_pylist(rows, SCHEMA), temporary / shards[-1], write_page_checksum=True)
            counts.update(row["split"] for row in rows)
            for row in rows:
                digest.update(repr(row).encode())
        splits = {split: counts[split] for split in ("train", "test")}
        manifest = Manifest(dict(recipe), splits, dict(dropped), shards, digest.hexdigest())
        write_document(temporary / MANIFEST, "corpus", FORMAT_VERSION, asdict(manifest))
    return manifest


def _check_replaceable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError("output_exists", f"{folder} is a file: name a folder")
    ours = {MANIFEST, *read_manifest(folder).shards} if (folder / MANIFEST).exists() else set()
    if others := sorted(path.name for path in folder.glob("*") if path.name not in ours):
        raise InputError("output_exists", f"{folder} holds other files, such as {others[0]}: name a new folder")


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest(**read_document(folder / MANIFEST, "corpus", FORMAT_VERSION))
    except TypeError as error:
        raise InputError("damaged_file", f"{folder / MANIFEST} is damaged: {error}") from None


def read_pairs(folder: Path, split: str) -> list[Pair]:
    manifest = read_manifest(folder)
    pairs = []
    for shard in manifest.shards:
        try:
            table = pq.read_table(folder / shard, filters=[("split", "=", split)], page_checksum_verification=True)
            pairs += [Pair(**row) for row in table.select(SCHEMA.names).to_pylist()]
        except (OSError, KeyError, pa.ArrowException) as error:
            raise InputError("damaged_file", f"{folder / shard} is missing or damaged: {error}") from None
    if len(pairs) != manifest.pairs[split]:
        message = f"{folder} has {len(pairs)} {split} pairs, but its manifest lists {manifest.pairs[split]}"
        raise InputError("damaged_file", message)
    return pairs
