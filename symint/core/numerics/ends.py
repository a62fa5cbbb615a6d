"""The ends of an interval, and enclosures of the part of an integral that lies next to one.

Distance towards an end is measured by a depth k. The cut at depth k lies 2**-k from a finite end, and at 2**k on the
way to an infinite one.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from flint import acb, arb, ctx

from symint.core.expression import INFINITIES, Expression, nodes, substitute, symbol
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import UNDEFINED, magnitude, value_at
from symint.core.numerics.effort import EXPANSION_COST, Effort, NoEstimateError
from symint.core.numerics.tails.arithmetic import Expansion
from symint.core.numerics.tails.coefficients import UnboundedError
from symint.core.numerics.tails.expander import Expander
from symint.core.numerics.tails.monomials import Region

MIN_DEPTH = 2  # from which the logarithm of the large variable, and the logarithm of that, are positive
MAX_SEARCH = 400  # depths beyond the first, among which a bound is sought
RESOLVING_BITS = (64, 512, 4_096)  # that are tried in turn to tell two limits apart

# These grow exponentially, so ball arithmetic is loose on them where another factor cancels that.
_SLOW_FAR_OUT = ("besseli", "erfi", "Ei", "hyper1f1")


class End(NamedTuple):
    """A constant limit. `side` is 1 if the interval lies to its right, and -1 if it lies to its left."""

    place: Expression
    side: int

    @property
    def is_finite(self) -> bool:
        return self.place not in INFINITIES

    def ball(self) -> acb:
        """Returns the place of a finite end, at the precision in force."""
        return acb(value_at(to_primitives(self.place), {}, ctx.prec).real)

    def distance(self, depth: float) -> arb:
        """Returns how far the cut lies from a finite end, or from zero for an infinite one."""
        return (arb(2) ** (-depth if self.is_finite else depth)).mid()

    def cut(self, depth: float) -> acb:
        step = self.side * self.distance(depth)
        return self.ball() + step if self.is_finite else acb(-step)

    def sent_to_infinity(self, integrand: Expression, variable: str) -> Expression:
        """Changes the variable so that the cut at depth k is at 2**k, and this end at infinity."""
        large = symbol(variable)
        if self.is_finite:
            return substitute(integrand, {variable: self.place + self.side / large}) / large**2
        return substitute(integrand, {variable: -self.side * large})


class Interval(NamedTuple):
    low: End
    high: End

    @staticmethod
    def between(low: Expression, high: Expression) -> "Interval":
        return Interval(End(low, 1), End(high, -1))

    def first_depth(self, end: End) -> int:
        """Returns the least depth that is used at this end. Its cut is well short of the other end's."""
        if not end.is_finite:
            return max([MIN_DEPTH, *(_size(other.place) + 1 for other in self if other.is_finite)])
        return max(MIN_DEPTH, 3 - self._width()) if self.low.is_finite and self.high.is_finite else MIN_DEPTH

    def resolving_bits(self) -> int:
        """Returns the bits that are used up in telling the places of the interval apart."""
        size = max([0, *(_size(end.place) for end in self if end.is_finite)])
        return max(0, size - min(0, self._width())) if self.low.is_finite and self.high.is_finite else size

    def _width(self) -> int:
        """Returns about the binary logarithm of the width."""
        for bits in RESOLVING_BITS:
            width = value_at(to_primitives(self.high.place - self.low.place), {}, bits)
            if width.real > 0 and width.rel_accuracy_bits() > 8:
                return magnitude(width)
        raise NoEstimateError


def _size(place: Expression) -> int:
    """Returns a power of two that exceeds the modulus of the place."""
    return magnitude(acb(abs(value_at(to_primitives(place), {}, RESOLVING_BITS[1])).upper()))


def depths_from(first: int) -> Iterator[int]:
    """Yields the depths at which a bound is sought, in growing steps."""
    extra = 0
    while extra < MAX_SEARCH:
        yield first + extra
        extra += max(2, extra // 2)


def region_beyond(depths: Mapping[str, int]) -> Region:
    return Region({variable: arb(2) ** depth for variable, depth in depths.items()})


def integral_over(region: Region, expansion: Expansion) -> acb:
    """Returns a ball that holds the integral. If it is finite, the integral converges absolutely."""
    total = acb(0)
    for monomial, coefficient in expansion.items():
        if (area := region.integral(monomial)) is None:
            return UNDEFINED
        total += coefficient.ball * area
    return total


class Remainder:
    """Encloses the integral of a function from 2**depth to infinity, for depths that rise from call to call."""

    def __init__(self, integrand: Expression, variable: str, balls: Mapping[str, acb], effort: Effort) -> None:
        self._integrand, self._variable, self._balls, self._effort = integrand, variable, balls, effort
        self._expansion: Expansion | None = None  # it stays valid at every greater depth
        self._attempts = 0
        self._lengthen_at: float = math.inf  # the depth at which a longer expansion is tried, once

    def __call__(self, depth: int) -> acb:
        region = region_beyond({self._variable: depth})
        if self._expansion is not None:
            if depth >= self._lengthen_at:
                self._lengthen(region, self._expansion)
            return integral_over(region, self._expansion)
        self._attempts += 1
        # More terms leave less to be integrated numerically. Deep cancellation needs many, so we try that sometimes.
        length = 12 if self._attempts in (3, 6) else 4 if ctx.prec < 160 else 7
        self._effort.spend(EXPANSION_COST)
        with suppress(UnboundedError):
            expansion = Expander(region, self._balls, length)(self._integrand)
            if (value := integral_over(region, expansion)).is_finite():
                self._expansion = expansion
                if any(node.label in _SLOW_FAR_OUT for node in nodes(self._integrand)):
                    self._lengthen_at = depth + 3
                return value
        return UNDEFINED

    def _lengthen(self, region: Region, known: Expansion) -> None:
        """Takes a longer expansion if it is sharper, so that less is left for the integrator."""
        self._lengthen_at = math.inf
        self._effort.spend(4 * EXPANSION_COST)
        with suppress(UnboundedError):
            longer = Expander(region, self._balls, 12)(self._integrand)
            if (value := integral_over(region, longer)).is_finite() and value.rad() < integral_over(
                region, known
            ).rad():
                self._expansion = longer
