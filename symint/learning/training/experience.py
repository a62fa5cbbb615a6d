"""What searches found on practice problems, stored in shards. docs/formats.md describes the files."""

import gzip
import hashlib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from symint.errors import InputError
from symint.files import atomic_file, document_bytes, read_document
from symint.solving.policy.visits import Visit

FORMAT_VERSION = 1
SHARDS = "experience-*.json.gz"


class Episode(TypedDict):
    integrand: str
    variable: str
    antiderivative: str | None  # verified
    is_given: bool  # by the user, and not generated
    visits: list[Visit]


def write_shard(path: Path, episodes: Sequence[Episode]) -> None:
    with atomic_file(path) as temporary:
        temporary.write_bytes(
            gzip.compress(document_bytes("experience", FORMAT_VERSION, {"episodes": episodes}, indent=None))
        )


@dataclass(frozen=True)
class Shard:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    def read_bytes(self) -> bytes:
        try:
            return gzip.decompress(self.path.read_bytes())
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError("damaged_file", f"{self} is damaged ({error}): delete it") from None

    def episodes(self) -> list[Episode]:
        return list(read_document(self, "experience", FORMAT_VERSION)["episodes"])


@dataclass(frozen=True)
class Experience:
    """Every shard under a folder."""

    shards: Sequence[Shard]
    digest: str

    @classmethod
    def under(cls, *folders: str | Path) -> "Experience":
        paths = [path for folder in folders for path in sorted(Path(folder).rglob(SHARDS))]
        if not paths:
            raise InputError("not_found", f"{folders[0]} holds no experience: name a folder that `symint learn` wrote")
        digest = hashlib.blake2b(digest_size=8)
        for path in paths:
            digest.update(path.read_bytes())
        return cls(list(map(Shard, paths)), digest.hexdigest())

    def count(self, split: str) -> int:
        """Returns the number of shards. Each gives problems to both splits."""
        return len(self.shards)

    def __iter__(self) -> Iterator[Episode]:
        return (episode for shard in self.shards for episode in shard.episodes())
