"""What the verifier concludes."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from symint.errors import Failure, Notice
from symint.reasoning.assumptions.relations import Relation

Verdict: TypeAlias = Literal["proved", "numeric", "rounded", "refuted", "undecided"]
ACCEPTED: tuple[Verdict, ...] = ("proved", "numeric", "rounded")


@dataclass(frozen=True)
class Verification:
    """True if the candidate is accepted.

    `witness` gives each symbol's exact value at a point where F' and f differ, or where F is undefined. A value is a
    float, or a Fraction if no float is fine enough.
    """

    verdict: Verdict
    witness: dict[str, float | Fraction] | None = None
    conditions: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    relations: tuple[Relation, ...] = field(default=(), repr=False, compare=False)  # the conditions, as trees
    hint: str | None = None  # why a refuted answer is wrong, where that can be told
    complete: bool = True  # False if time ran out before the verdict, or before any check or the hint was done
    error: Failure | None = None  # why an answer that was given to `verify_many` could not be read

    @property
    def accepted(self) -> bool:
        return self.verdict in ACCEPTED

    def __bool__(self) -> bool:
        return self.accepted

    def to_dict(self) -> dict[str, Any]:
        exact = {
            name: value if isinstance(value, float) else str(value) for name, value in (self.witness or {}).items()
        }
        return {
            "verdict": self.verdict,
            "accepted": self.accepted,
            "witness": exact or None,
            "conditions": list(self.conditions),
            "warnings": [dict(warning) for warning in self.warnings],
            "hint": self.hint,
            "complete": self.complete,
            "error": self.error and dict(self.error),
        }
