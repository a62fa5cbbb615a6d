"""A rule's row in a catalogue: its id, the name that a step shows, and its priority."""

from dataclasses import dataclass, field, replace
from enum import Flag, auto

from symint.solving.rules.moves import Procedure


class Trait(Flag):
    """What the search and the policy need to know about a rule."""

    FINAL = auto()  # Once it applies, no other rule could do better.
    FINAL_IF_GENERIC = auto()  # It is final in a search that puts the general methods first.
    SUBSTITUTES = auto()  # It changes the variable.
    LINEAR = auto()  # The new variable is linear in the old one.
    HIGHER = auto()  # Its answer is in elliptic or hypergeometric functions.
    LAST_RESORT = auto()  # It nearly always succeeds, but with a longer answer, a jump or higher functions.
    VERBOSE = auto()  # Its answer can be far longer than that of a later rule.


@dataclass(frozen=True)
class Entry:
    """A rule with its priority. Stored policies know a rule by its `id`, so that must not change.

    The id is the procedure's module and name, such as `parts.usual_choice`, unless the procedure has an `id` itself.
    """

    name: str  # Steps show it. Several rules may share one, so nothing is looked up by it.
    rule: Procedure
    delay: float  # How long the search puts it off. Slow rules wait, and so do those that give long answers.
    rank: int = 0  # Among rules of equal delay, a lower rank goes first.
    risk: float = 0  # How much further from the front it puts the integrals that it leaves.
    traits: Trait = field(default=Trait(0))
    if_generic: tuple[float, int] | None = None  # Its delay and rank where the general methods go first.
    source: str = "rules"
    id: str = field(init=False)

    def __post_init__(self) -> None:
        derived = f"{self.rule.__module__.rpartition('.')[2]}.{getattr(self.rule, '__name__', '')}"
        object.__setattr__(self, "id", getattr(self.rule, "id", derived))

    @property
    def is_final(self) -> bool:
        return Trait.FINAL in self.traits

    def as_generic(self) -> "Entry":
        """Returns the entry as it stands in a search that puts the general methods first."""
        delay, rank = self.if_generic or (self.delay, self.rank)
        traits = self.traits | Trait.FINAL if Trait.FINAL_IF_GENERIC in self.traits else self.traits
        return replace(self, delay=delay, rank=rank, traits=traits)
