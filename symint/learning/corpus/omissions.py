"""Counts the rows and the reference answers of a file that a command leaves out, by cause."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

LISTED = 10  # omissions or causes, where a message cannot name them all


class Omission(NamedTuple):
    kind: Literal["row", "answer"]
    place: str
    cause: str
    integrand: str


@dataclass
class Omissions:
    """`faults` holds what could not be used. What the user's options leave out is only counted."""

    rows: Counter[str] = field(default_factory=Counter)
    answers: Counter[str] = field(default_factory=Counter)
    faults: list[Omission] = field(default_factory=list)

    def add(self, omission: Omission) -> None:
        (self.rows if omission.kind == "row" else self.answers)[omission.cause] += 1
        self.faults.append(omission)

    def examples(self) -> list[str]:
        """Returns a sentence on each of the first few faults. Rows go before answers."""
        first = sorted(self.faults, key=lambda fault: fault.kind != "row")[:LISTED]
        return [f"{place}: {cause}; the {kind} was left out: {text[:60]}" for kind, place, cause, text in first]


def place_of_row(source: str, file: str | None, line: int) -> str:
    """Names a row for a message. `file` is its file's name within the folder `source`."""
    return f"{source.rstrip('/')}/{file}, line {line}" if file else f"{source}, line {line}"


def commonest(counts: dict[str, int]) -> list[tuple[str, int]]:
    """Returns the commonest causes with their counts, and then one count for all the other causes."""
    ranked = Counter(counts).most_common()
    listed, others = ranked[:LISTED], ranked[LISTED:]
    if len(others) < 2:
        return ranked
    return [*listed, (f"{len(others):,} other causes", sum(count for _, count in others))]
