"""The eight models: two networks, two units, two orders."""

from itertools import product
from typing import NamedTuple

from symint.errors import InputError


class Variant(NamedTuple):
    network: str  # "lstm" or "transformer"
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


def find_variant(name: str) -> Variant:
    if not isinstance(name, str) or name not in VARIANTS:
        raise InputError("unknown_model", f"there is no model {name!r}; the names are {', '.join(VARIANTS)}")
    return VARIANTS[name]
