"""A request's work as plain data, so that it can go to a worker of this process or of another deployment alike."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from symint.core.expression import Expression
    from symint.models.folders import ModelSet
    from symint.models.model import Codec

# The library may read for a second however short the timeout, and may take another over remarks or a derivation.
GRACE_SECONDS = 2.5
SHARED_SECONDS, SHARED_SECONDS_EACH = 0.25, 0.02  # for a batch of several requests, and for each of them
MOMENT_SECONDS = 1.0  # is the longest that the engine gives a first round
COPY_VARIABLE = "SYMINT_SET_{}"  # with a set's digest, it names the copy of the set that was brought to this node

Document: TypeAlias = dict[str, Any]


class UnavailableError(Exception):
    """The part of the service that was needed is down."""


class Kind(StrEnum):
    CHEAPEST_MODEL = "asking the cheapest model"
    FIRST_ROUND = "a first round"
    INTEGRATE = "integrating"
    VERIFY = "verifying"
    VERIFY_BATCH = "verifying a batch"
    TRANSFORM = "transforming"
    VERIFY_TRANSFORM = "verifying a transform"
    READ = "reading"
    PLOT = "plotting"
    CALCULATE = "calculating"
    SYMPY = "asking SymPy"


class Setback(Enum):
    """Why an item got no outcome of its own. The value is the code of the warning."""

    TIMEOUT = "timeout"
    OVERRAN = "overran"
    OUT_OF_MEMORY = "out_of_memory"
    WORKER_LOST = "worker_lost"
    OVER_THE_CAP = "max_batch_seconds"
    FAULT = "internal"


class SetKey(NamedTuple):
    """Names a model set to another process or node."""

    name: str
    place: str
    digest: str

    @classmethod
    def of(cls, model_set: "ModelSet[Codec]") -> "SetKey":
        return cls(model_set.name, model_set.place, model_set.digest)

    def open(self) -> "ModelSet[Codec]":
        from symint.models.folders import ModelSet

        place = os.environ.get(COPY_VARIABLE.format(self.digest), self.place)
        if (model_set := ModelSet.open(place)).digest != self.digest:
            raise RuntimeError(f"{self.place} has changed since the service was started: start it again")
        return model_set


@dataclass(frozen=True)
class Job:
    kind: Kind
    items: Sequence[Any]  # such as integrands or answers, each of which gets an outcome
    arguments: Mapping[str, Any]  # as the caller gave them, since even to check them may take long
    timeout: float  # for each item
    sets: tuple[SetKey, ...] = ()  # the set to ask, and then any specialist
    age: float = 0.0  # in seconds, from the request's earlier jobs

    @property
    def allowance(self) -> float:
        """Returns the seconds after which a worker that has given no further outcome is ended."""
        together = SHARED_SECONDS_EACH * len(self.items)
        if self.kind is Kind.CHEAPEST_MODEL:  # Other requests wait for this, and can still be answered one by one.
            return (SHARED_SECONDS + together) * (10 if self.arguments["strategy"] == "all" else 1)
        if self.kind is Kind.FIRST_ROUND:
            return min(self.timeout, MOMENT_SECONDS) + MOMENT_SECONDS + together
        return self.timeout + GRACE_SECONDS


class ModelQuestion(NamedTuple):
    model: str
    model_set: SetKey
    integrands: "list[Expression]"
    beam: int
    seconds: float
    is_quick: bool = False  # whether it comes from the quick lane


class SympyQuestion(NamedTuple):
    request: Document
    seconds: float
