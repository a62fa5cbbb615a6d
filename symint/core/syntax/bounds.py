"""The limits of an integral."""

from collections.abc import Iterable
from typing import NamedTuple

from symint.core.expression import Expression

MAX_INTEGRALS = 6


class Bounds(NamedTuple):
    variable: str
    low: Expression
    high: Expression

    @property
    def symbols(self) -> frozenset[str]:
        return self.low.symbols | self.high.symbols


def free_symbols(integrand: Expression, limits: Iterable[Bounds]) -> frozenset[str]:
    free = integrand.symbols
    for bounds in limits:
        free = (free - {bounds.variable}) | bounds.symbols
    return free
