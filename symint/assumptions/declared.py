"""The assumptions that SymPy's symbols carry."""

from collections.abc import Mapping
from typing import Any

from symint.assumptions.relations import Relation
from symint.expression import symbol

_BOUNDS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def declared_bounds(symbols: Mapping[str, Any]) -> list[Relation]:
    """What the symbols' own assumptions say: `positive=True` is `> 0`."""
    bounds = []
    for name, given in symbols.items():
        if operators := [operator for fact, operator in _BOUNDS.items() if getattr(given, f"is_{fact}")]:
            bounds.append(Relation(symbol(name), operators[0]))
    return bounds
