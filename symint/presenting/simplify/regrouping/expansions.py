"""The ways to write a rational function of one variable: as one fraction, or in powers of given polynomials."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

from symint.core.algebra.polynomials import Ratio
from symint.core.algebra.quotients import express
from symint.core.algebra.scalars import Element, Scalar
from symint.core.algebra.univariate import Poly, Ring, partial_fractions
from symint.core.expression import ZERO, Expression, X, add, multiply
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.limits import TooLargeError
from symint.solving.rules.formal import composed

MAX_DEGREE = 120
MAX_POLES = 14  # with their multiplicities, for partial fractions
MAX_TERMS = 400  # in a numerator, with those of its coefficients


class _Base(NamedTuple):
    polynomial: Poly
    written: Expression  # the same polynomial, as the answer is to show it


class Quotient:
    """A rational function of x, in which x stands for `variable`.

    `bases` maps polynomials in x to their spelling in the answer. They are those of the integrand, so powers of them
    are likely to give a short form.
    """

    def __init__(self, function: Expression, variable: Expression, bases: Mapping[Expression, Expression]) -> None:
        self._variable = variable
        self._ring = ring = Ring(X, function, *(collect(1 / base) for base in bases))
        if len(ring.constants.varying) > 1 or len(ring.field.convert(function).numerator) > MAX_TERMS:
            raise TooLargeError
        self._bases = [_Base(ring.polynomial(base), written) for base, written in bases.items()]
        self._above, factors = ring.factored(function)
        if self._above.degree > MAX_DEGREE:
            raise TooLargeError
        if ring.field.relations:  # Factors with roots or I in their coefficients have not been cancelled yet.
            factors = [(factor, count) for factor, count in map(self._cancel, factors) if count]
        self._below = self._over_bases(factors)

    def _cancel(self, power: tuple[Poly, int]) -> tuple[Poly, int]:
        factor, count = power
        while count and not (division := divmod(self._above, factor))[1]:
            self._above, count = division[0], count - 1
        return factor, count

    def _over_bases(self, factors: list[tuple[Poly, int]]) -> list[tuple[_Base, int]]:
        """Returns the denominator's factors, with a base in place of those that it is the product of."""
        found = []
        for base in self._bases:
            parts = [each for each in factors if not base.polynomial % each[0]]
            if sum(part.degree for part, _ in parts) == base.polynomial.degree and len({n for _, n in parts}) == 1:
                count = parts[0][1]
                scale = base.polynomial.leading / prod(part.leading for part, _ in parts)
                self._above, factors = self._above * scale**count, [each for each in factors if each not in parts]
                found.append((base, count))
        return [*found, *((_Base(factor, self._written(factor)), count) for factor, count in factors)]

    def has_poles_only_at(self, zeros: Sequence[Expression]) -> bool:
        """Whether each factor of the denominator divides the product of these functions' numerators."""
        if not (factors := [self._ring.express(base.polynomial) for base, _ in self._below]):
            return True
        whole = Ring(X, *zeros, *factors)
        for rest in map(whole.polynomial, factors):
            for zero, _ in map(whole.fraction, zeros):
                rest = rest // rest.extended_gcd(zero)[0] if rest.degree else rest
            if rest.degree:
                return False
        return True

    def forms(self, drops_constant: bool) -> Iterator[Expression]:
        """Yields spellings of the function. With `drops_constant`, they may differ from it by a constant."""
        denominator = prod((base.polynomial**count for base, count in self._below), start=self._ring.one)
        if self._below or not drops_constant or not self._above[0]:
            yield self._one_fraction(self._above)
        if denominator.degree > MAX_POLES and len(self._below) > 1:
            return
        whole, numerators = partial_fractions(self._above, [(base.polynomial, count) for base, count in self._below])
        fractions = [
            self._in_powers(numerator, base, -count)
            for numerator, (base, count) in zip(numerators, self._below, strict=True)
        ]
        bases = [_Base(self._ring.x, self._variable), *self._bases]
        for base in bases:
            if base is bases[0] or base.polynomial.degree < whole.degree + (not drops_constant):
                constant = (whole % base.polynomial)[0] if drops_constant else whole.zero
                yield distribute(add(self._in_powers(whole - constant, base, 0), *fractions))
        for base in bases if drops_constant and self._above.degree + denominator.degree > 1 else ():
            # Less its value at a zero of the integrand, an antiderivative has that zero once more than it.
            constant = _value_at(self._above, denominator, base.polynomial)
            if constant and not (numerator := self._above - denominator * constant) % base.polynomial**2:
                yield self._one_fraction(numerator)

    def _written(self, polynomial: Poly) -> Expression:
        return composed(self._ring.express(polynomial), self._variable)

    def _in_powers(self, polynomial: Poly, base: _Base, lowest: int) -> Expression:
        """Returns a polynomial times base**lowest, as a sum of powers of the base."""
        terms: list[Expression] = []
        while polynomial:
            polynomial, digit = divmod(polynomial, base.polynomial)
            terms.append(self._factored(digit) * base.written ** (lowest + len(terms)))
        return add(*terms)

    def _one_fraction(self, numerator: Poly) -> Expression:
        powers = [base.written**-count for base, count in self._below]
        for base in self._bases:
            while numerator.degree >= base.polynomial.degree and not (split := divmod(numerator, base.polynomial))[1]:
                numerator = split[0]
                powers.append(base.written)
        return collect(multiply(self._factored(numerator), *powers))

    def _factored(self, polynomial: Poly) -> Expression:
        if not polynomial:
            return ZERO
        field, x = self._ring.field, self._ring.field.convert(X)
        one = Element(field, Ratio(field.one, field.one))
        ratios = ((one * each).ratio.times(x.to_power(degree)) for degree, each in polynomial.terms())
        return composed(express(field, reduce(Ratio.plus, ratios).cancelled()), self._variable)


def _value_at(above: Poly, below: Poly, base: Poly) -> Scalar | None:
    """Returns the value of a quotient at the zeros of a polynomial, if it is finite and the same at all of them."""
    above, below = above % base, below % base
    return above.leading / below.leading if below and above and above.is_multiple_of(below) else None
