"""Runs a table of diagnoses, and joins what they find into one hint."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

from symint.budget import OutOfTimeError, at_most
from symint.reasoning.calculus.cases import FAILS

Subject = TypeVar("Subject")

SHARE = 0.7  # of the time that is left, for each diagnosis
MAX_CAUSES = 2  # a longer list of guesses would help nobody

_LIKELY = "it looks as if ", "; or as if "
_DOUBTFUL = "one possible cause is that ", "; another is that "


class Role(Enum):
    WHOLE = auto()  # It explains everything, so it is told alone.
    FAULT = auto()  # It says what is wrong with the answer. Only the first that holds is told.
    CAUSE = auto()  # It names a mistake that leads to exactly this answer, which the student may have made.
    LAST = auto()  # It is told if nothing else is.


@dataclass(frozen=True)
class Diagnosis(Generic[Subject]):
    """`find` yields the words for each case that it has confirmed. A cause's words follow "it looks as if"."""

    role: Role
    find: Callable[[Subject], Iterable[str]]


def diagnose(table: Sequence[Diagnosis[Subject]], subject: Subject, is_doubtful: bool = False) -> str | None:
    """Returns a hint without a capital or a full stop. If time runs out, it holds what was confirmed by then.

    The causes of an answer that `is_doubtful` may match by chance, and the hint says so.
    """
    faults, causes = list[str](), list[str]()
    with suppress(OutOfTimeError):
        for row in table:
            found, room = (causes, MAX_CAUSES) if row.role is Role.CAUSE else (faults, 1)
            if len(found) >= room or (row.role in (Role.WHOLE, Role.LAST) and (faults or causes)):
                continue
            with at_most(SHARE), suppress(*FAILS, OverflowError):  # A probe may be too large for a float.
                for words in row.find(subject):
                    found += [] if words in found else [words]
                    if len(found) == room:
                        break
            if row.role is Role.WHOLE and faults:
                break
    lead, link = _DOUBTFUL if is_doubtful else _LIKELY
    guesses = [lead + link.join(_without_repeats(causes))] if causes else []
    return "; ".join([*faults, *guesses]) or None


def _without_repeats(causes: list[str]) -> list[str]:
    """Where causes end in the same advice after a colon, only the last keeps it."""
    parts = [cause.partition(": ") for cause in causes]
    is_repeated = (any(later[2] == advice for later in parts[index + 1 :]) for index, (*_, advice) in enumerate(parts))
    return [part[0] if repeats else cause for cause, part, repeats in zip(causes, parts, is_repeated, strict=True)]
