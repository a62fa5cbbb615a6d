"""Gathers pairs, one for each integrand. They wait in SQLite on disk, so memory stays flat at any size."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

from symint.learning.corpus.pairs import SPLITS, Pair

_COLUMNS = ", ".join(item.name for item in fields(Pair))
_VALUES = ", ".join(f":{item.name}" for item in fields(Pair))


class Collection:
    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self._database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")  # it is scratch space
        self._database.execute(f"CREATE TABLE pairs ({_COLUMNS}, UNIQUE (fingerprint))")
        self.size = 0
        self.overlap = Counter[str]()  # repeats of an integrand in another split, such as "train/test"

    def add(self, pair: Pair) -> bool:
        """Whether the pair is new. Of two with one integrand the first stays, unless the second is held out more
        strictly: nothing that is to be tested stays in training."""
        known = self._database.execute("SELECT split FROM pairs WHERE fingerprint = ?", [pair.fingerprint]).fetchone()
        if known and known[0] != pair.split:
            self.overlap["/".join(sorted([known[0], pair.split], key=SPLITS.index))] += 1
        if not known or SPLITS.index(pair.split) > SPLITS.index(known[0]):
            self._database.execute(f"INSERT OR REPLACE INTO pairs VALUES ({_VALUES})", vars(pair))
        self.size += not known
        return not known

    def __iter__(self) -> Iterator[Pair]:
        return (Pair(*row) for row in self._database.execute(f"SELECT {_COLUMNS} FROM pairs ORDER BY rowid"))

    def close(self) -> None:
        self._database.close()
