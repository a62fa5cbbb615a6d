"""Sums, products and polynomials of expansions, which are kept short by merging small terms into larger ones."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from flint import acb

from symint.budget import check_time
from symint.core.expression import Rational
from symint.core.numerics.balls import is_nonzero
from symint.core.numerics.tails.coefficients import Coefficient, UnboundedError
from symint.core.numerics.tails.monomials import UNIT, Logarithm, Monomial, Region, ratio, times

Expansion: TypeAlias = dict[Monomial, Coefficient]  # the sum of its terms, roughly from the largest to the smallest

MAX_TERMS = 40  # that cannot be merged, because none of them outgrows the others


def constant(value: Coefficient | acb | Rational) -> Expansion:
    if not isinstance(value, Coefficient):
        value = Coefficient(value) if isinstance(value, acb) else Coefficient.of(value)
    return {} if value.is_zero else {UNIT: value}


def shifted(expansion: Expansion, factor: Monomial) -> Expansion:
    """Multiplies by a monomial."""
    return {times(monomial, factor): coefficient for monomial, coefficient in expansion.items()}


def is_real(expansion: Expansion) -> bool:
    return all(coefficient.ball.imag.is_zero() for coefficient in expansion.values())


class Arithmetic:
    """Works on a region, and keeps about `length` terms of each result."""

    def __init__(self, region: Region, length: int) -> None:
        self.region, self.length = region, length

    def add(self, *expansions: Expansion) -> Expansion:
        return self.gathered(term for expansion in expansions for term in expansion.items())

    def multiply(self, first: Expansion, second: Expansion) -> Expansion:
        return self.gathered((times(m, n), c * d) for m, c in first.items() for n, d in second.items())

    def whole_power(self, base: Expansion, count: int) -> Expansion:
        result = constant(1)
        for digit in f"{count:b}":
            result = self.multiply(result, result)
            result = self.multiply(result, base) if digit == "1" else result
        return result

    def polynomial(self, coefficients: Sequence[Coefficient], argument: Expansion) -> Expansion:
        """The coefficients are given from the constant upwards."""
        result: Expansion = {}
        for coefficient in reversed(coefficients):
            result = self.add(self.multiply(result, argument), constant(coefficient))
        return result

    def values(self, expansion: Expansion) -> acb | None:
        """Returns a ball that holds all values, or None if they may be unbounded."""
        total = acb(0)
        for monomial, coefficient in expansion.items():
            if (values := self.region.values(monomial)) is None:
                return None
            total += coefficient.ball * values
        return total

    def tends_to_zero(self, expansion: Expansion) -> bool:
        """Whether it stays bounded even when it is multiplied by the logarithms of the variables."""
        logarithms = frozenset((Logarithm(variable, 1), 1) for variable in self.region.starts)
        return self.values(shifted(expansion, logarithms)) is not None

    def leading(self, expansion: Expansion) -> tuple[Monomial, acb] | None:
        """Returns a monomial and a ball without zero, which holds the expansion divided by that monomial."""
        for monomial in list(expansion)[:2]:
            values = self.values({ratio(each, monomial): coefficient for each, coefficient in expansion.items()})
            if values is not None and is_nonzero(values):
                return monomial, values
        return None

    def gathered(self, terms: Iterable[tuple[Monomial, Coefficient]]) -> Expansion:
        """Adds up like terms, drops those that cancel exactly, and merges each surplus term into a larger one."""
        check_time()
        sums: Expansion = {}
        for monomial, coefficient in terms:
            sums[monomial] = sums[monomial] + coefficient if monomial in sums else coefficient
        kept: Expansion = {}
        for monomial in sorted(sums, key=self.region.rank, reverse=True):
            coefficient = sums[monomial]
            is_merged = len(kept) >= self.length and self._merge(monomial, coefficient, kept)
            if not (is_merged or coefficient.is_zero):
                kept[monomial] = coefficient
        if len(kept) > MAX_TERMS:
            raise UnboundedError
        return kept

    def _merge(self, monomial: Monomial, coefficient: Coefficient, kept: Expansion) -> bool:
        for larger in reversed(kept):
            if (share := self.region.values(ratio(monomial, larger))) is not None:
                kept[larger] = Coefficient(kept[larger].ball + coefficient.ball * share)
                return True
        return False
