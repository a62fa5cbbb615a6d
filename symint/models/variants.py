"""The eight models: two networks, two units, two orders."""

import re
from itertools import product
from typing import NamedTuple

from symint.errors import InputError

POLICY = "policy"  # the name of the ninth model
NETWORK_NAME = "[a-z][a-z0-9_]*"


class Variant(NamedTuple):
    network: str  # "lstm", "transformer", or a researcher's own
    unit: str  # "string": one token a step; "subtree": a node with its two children
    order: str  # "polish"; or "irpp": the integrand in reverse Polish, and the antiderivative in Polish

    @property
    def name(self) -> str:
        return "-".join(self)

    @property
    def slots(self) -> int:
        """Tokens in one unit."""
        return 3 if self.unit == "subtree" else 1


# Cheapest first.
VARIANTS = {
    variant.name: variant
    for variant in map(Variant._make, product(("lstm", "transformer"), ("string", "subtree"), ("polish", "irpp")))
}


def is_variant(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(f"{NETWORK_NAME}-(string|subtree)-(polish|irpp)", name))


def find_variant(name: str) -> Variant:
    if not is_variant(name):
        raise InputError("unknown_model", f"there is no model {name!r}; the names are {', '.join(VARIANTS)}")
    return Variant(*name.split("-"))
