"""How a policy reads features, and what its scores mean."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self
from zlib import crc32

import numpy as np

from symint.errors import InputError
from symint.models.variants import POLICY
from symint.models.vocabulary import Indices

FEATURES_VERSION = 1
# The network's scores have these rows, and a column for each rule and one more.
CHOICE = 0  # log-probability that this rule solves the goal; in the last column, that none does
APPLIES = 1  # log-odds that the rule has a move at all; in the last column, that a proposal is of use
COST = 2  # logarithm of the square root of the rule's milliseconds
ROWS = 3


@dataclass(frozen=True)
class PolicyCodec:
    TASK: ClassVar[str] = "policy"
    GRAPHS: ClassVar[tuple[str, ...]] = ("encoder.onnx",)

    rules: tuple[str, ...]  # their ids. A rule that came after the training keeps its fixed place.
    buckets: int

    @property
    def name(self) -> str:
        return POLICY

    @classmethod
    def restore(cls, document: Mapping[str, Any]) -> Self:
        if (version := document["features"]) != FEATURES_VERSION:
            message = f"it was trained on features {version}, and this symint has {FEATURES_VERSION}"
            raise InputError("newer_format", f"{message}: upgrade symint")
        return cls(tuple(map(str, document["rules"])), int(document["buckets"]))

    def describe(self) -> dict[str, Any]:
        return {"features": FEATURES_VERSION, "buckets": self.buckets, "rules": self.rules}

    def read(self, features: Iterable[str]) -> Indices:
        """Each feature is hashed, so there is no vocabulary to outgrow. Index 0 is padding."""
        hashed = [1 + crc32(feature.encode()) % (self.buckets - 1) for feature in features]
        return np.array(hashed, dtype=np.int64)[:, None]
