"""A differential field C(x, t1, ..., tn), in which each t is an exponential or a primitive over what comes before it.

Bronstein, *Symbolic Integration I*, chapter 3. An element is one fraction of FLINT's polynomials in all the generators.
Square roots in C, such as I, stay out of its denominator.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import reduce
from itertools import count
from typing import NamedTuple

from symint.caching import cached_property
from symint.core.algebra import polynomials
from symint.core.algebra.derivation import Derivation
from symint.core.algebra.field import Field
from symint.core.algebra.independence import are_independent
from symint.core.algebra.polynomials import Polynomial, Ratio, generators_in
from symint.core.algebra.quotients import rationalised
from symint.core.algebra.scalars import Constants, Element, Scalar
from symint.core.algebra.univariate import Poly
from symint.core.expression import HALF, ONE, Expression, Number, Symbol, X
from symint.core.expression.limits import TooLargeError

MAX_MULTIPLICITY = 2_000  # of a pole
MAX_SHIFTS = 8


class Monomial(NamedTuple):
    """A generator t, with Dt = slope*D(argument). Both are rational in the generators up to it."""

    symbol: Symbol
    argument: Expression
    slope: Expression

    @property
    def is_exponential(self) -> bool:
        return self.slope is self.symbol


class Choices(NamedTuple):
    """What the work in a field has taken for granted, where its constants may have unknown relations."""

    nonzero: list[Polynomial]
    not_whole: list[Element]
    poles: list[tuple["Prime", int, Element]]  # the element has a pole of just that order there
    growths: list[tuple[Element, list[Element], list["Prime"]]]  # the first is no whole combination of the second


class DifferentialField:
    """It holds the given expressions. Where they have a root of x or of an exponential, that root is the generator,
    and D differentiates by the first generator."""

    def __init__(self, monomials: Sequence[Monomial], *expressions: Expression) -> None:
        monomials = [Monomial(X, X, ONE), *monomials]
        self.field = copy(Field.of(*(part for each in monomials for part in each), *expressions))
        self.constants = Constants(self.field, *(each.symbol.label for each in monomials))
        self.choices = None if self._are_decided(range(len(self.field.generators))) else Choices([], [], [], [])
        self.field.nonzero = self.choices.nonzero if self.choices else None
        self.one, self.zero = self.lift(self.field.one), self.lift(self.field.one * 0)
        self.levels: list[Level] = []
        self._derivation = Derivation(self.field, {})
        self._irreducibles: list[tuple[Polynomial, list[Prime]]] = []
        for monomial in monomials:
            self.levels.append(Level(self, monomial))
            self._derivation = Derivation(self.field, {level.index: level.rate.ratio for level in self.levels})

    def lift(self, polynomial: Polynomial) -> Element:
        return Element(self.field, Ratio(polynomial, self.field.one))

    def of(self, expression: Expression) -> Element:
        return Element(self.field, rationalised(self.field, self.field.convert(expression)))

    def derive(self, element: Element) -> Element:
        (above, below), scaled = element.ratio, self._derivation.scaled
        repeated = polynomials.gcd(below, falling := scaled(below))
        distinct = below / repeated
        numerator = polynomials.product(scaled(above), distinct) - polynomials.product(above, falling / repeated)
        return Element(self.field, Ratio(numerator, polynomials.product_of([below, distinct, self._derivation.scale])))

    def is_constant(self, element: Element) -> bool:
        return not any(level.occurs_in(element) for level in self.levels)

    def combine(self, weights: dict[int, Scalar], elements: Sequence[Element]) -> Element:
        return sum((elements[index] * weight for index, weight in weights.items()), self.zero)

    def relations(self, elements: Iterable[Element]) -> list[dict[int, Scalar]]:
        return self.constants.relations([each.ratio for each in elements])

    @property
    def has_decided_constants(self) -> bool:
        return self.choices is None

    def are_decided(self, *elements: Element) -> bool:
        """Whether the constants that they hold are known to have no relations but the field's."""
        return self._are_decided({index for each in elements for side in each.ratio for index in generators_in(side)})

    def _are_decided(self, indices: Iterable[int]) -> bool:
        constants = [self.field.generators[index] for index in indices if index not in self.constants.varying]
        roots = [each for each in constants if each.kind == "root"]  # a root of a number is taken prime by prime
        others = {
            each._replace(kind="cos") if each.kind == "sin" else each
            for each in constants
            if each.kind not in ("root", "imaginary")
        }
        return all(isinstance(each.core, Number) and each.unit == HALF.label for each in roots) and are_independent(
            others
        )

    @property
    def known_primes(self) -> list["Prime"]:
        return [prime for _, primes in self._irreducibles for prime in primes]

    def primes(self, polynomial: Polynomial) -> Iterator[tuple["Prime", int]]:
        """Of a denominator, with their multiplicities. The same few recur, so those are tried before factoring."""
        for place in count():
            if polynomial.is_constant():
                return
            if place == len(self._irreducibles):
                self._irreducibles += [
                    (each, self._split(each)) for each in polynomials.irreducible_factors(polynomial)
                ]
            (factor, primes), multiplicity = self._irreducibles[place], 0
            while (quotient := polynomials.exact_quotient(polynomial, factor)) is not None:
                polynomial, multiplicity = quotient, multiplicity + 1
                if multiplicity > MAX_MULTIPLICITY:
                    raise TooLargeError
            yield from ((prime, multiplicity) for prime in primes if multiplicity)

    def _split(self, irreducible: Polynomial) -> list["Prime"]:
        element = self.lift(irreducible)
        level = next((each for each in reversed(self.levels) if each.occurs_in(element)), None)
        if level is None:
            return []
        surds = [index for index, relation in self.field.relations.items() if relation.degrees()[index] == 2]
        factors = self._over_the_surds(element, level, surds) if surds and level.degree(element) > 1 else [element]
        return [Prime(level, each) for each in factors]

    def _over_the_surds(self, element: Element, level: "Level", surds: list[int]) -> list[Element]:
        """Trager's factorisation: once a shift makes the norm square-free, each of its factors holds one of ours."""
        polynomial, shift = (
            level.dense(element),
            reduce(Element.__add__, (self.lift(self.field.variables[each]) for each in surds)),
        )
        for multiple in range(1, MAX_SHIFTS):
            forth, back = (level.dense(level.t + shift * side) for side in (multiple, -multiple))
            norm = (self.one / level.sparse(polynomial(forth))).ratio.denominator
            factors = [each for each in map(self.lift, polynomials.irreducible_factors(norm)) if level.occurs_in(each)]
            if sum(map(level.degree, factors)) == polynomial.degree << len(surds):
                if len(factors) == 1:
                    return [element]
                return [level.sparse(polynomial.extended_gcd(level.dense(each)(back))[0]) for each in factors]
        raise TooLargeError


class Level:
    """One generator t, and the elements of k(t) as functions of it. k is the field of the levels below."""

    def __init__(self, field: DifferentialField, monomial: Monomial) -> None:
        self.field, self.monomial, self.is_exponential = field, monomial, monomial.is_exponential
        self.below = field.levels[-1] if field.levels else None
        self.index = field.field.index["symbol", monomial.symbol]
        self.unit = field.field.generators[self.index].unit
        self._variable = field.field.variables[self.index]
        self.t = field.lift(self._variable)
        slope = self.t * self.unit if self.is_exponential else field.of(monomial.slope)
        self.rate = slope * field.derive(field.of(monomial.argument)) if self.below else field.one  # Dt

    @cached_property
    def growth(self) -> Element:
        """Dt/t."""
        return self.rate / self.t

    def occurs_in(self, element: Element) -> bool:
        return any(side.degrees()[self.index] > 0 for side in element.ratio)

    def degree(self, element: Element) -> int:
        above, below = element.ratio
        return int(above.degrees()[self.index] - below.degrees()[self.index])

    def order(self, element: Element) -> int:
        """At t = 0."""
        above, below = (side.term_content().degrees()[self.index] for side in element.ratio)
        return int(above - below)

    def is_polynomial(self, element: Element) -> bool:
        """In t, and for an exponential in 1/t too."""
        below = element.ratio.denominator
        return bool(below.degrees()[self.index] == self.is_exponential * below.term_content().degrees()[self.index])

    def coefficient(self, element: Element, degree: int) -> Element:
        """Of a polynomial in t and 1/t."""
        above, below = element.ratio
        if (shift := int(below.degrees()[self.index])) and not self.is_polynomial(element):
            raise TooLargeError  # a denominator whose roots of constants could not be cleared hides a common factor
        if not 0 <= degree + shift <= above.degrees()[self.index]:
            return self.field.zero
        part = (above // self._variable ** (degree + shift)).subs({self.index: 0})
        return Element(element.field, Ratio(part, below / self._variable**shift if shift else below))

    def dense(self, element: Element) -> Poly:
        """Of a polynomial in t."""
        above, below = element.ratio
        parts = polynomials.coefficients(above, self.index)
        return Poly((Element(element.field, Ratio(each, below)) for each in parts), self.field.zero)

    def sparse(self, polynomial: Poly) -> Element:
        return reduce(lambda total, each: total * self.t + each, reversed(polynomial.coefficients), self.field.zero)

    def poles(self, element: Element) -> dict["Prime", int]:
        """The normal ones, with their orders. An exponential t is the only special prime (Bronstein, 5.1)."""
        if element.ratio.denominator.degrees()[self.index] <= 0:
            return {}
        orders = {
            prime: order
            for prime, order in self.field.primes(element.ratio.denominator)
            if prime.level is self and not prime.is_special
        }
        for prime in orders if element.field.relations else ():  # clearing a root brought the prime's conjugates
            above = self.field.lift(element.ratio.numerator)
            while orders[prime] and not prime.remainder(above):
                above, orders[prime] = above / prime.element, orders[prime] - 1
        return {prime: order for prime, order in orders.items() if order}


class Prime:
    """An irreducible polynomial in a level's generator."""

    def __init__(self, level: Level, element: Element) -> None:
        self.level, self.element, self.degree = level, element, level.degree(element)
        self.is_special = level.is_exponential and level.order(element) > 0

    @cached_property
    def dense(self) -> Poly:
        return self.level.dense(self.element)

    @cached_property
    def rate(self) -> Element:
        return self.level.field.derive(self.element)

    @cached_property
    def growth(self) -> Element:
        """Its logarithmic derivative."""
        return self.rate / self.element

    def remainder(self, polynomial: Element) -> Poly:
        """By pseudo-division, so that nothing is cancelled until the end."""
        index, field = self.level.index, polynomial.field
        *lower, leading = polynomials.coefficients(self.element.ratio.numerator, index)
        digits, scale = polynomials.coefficients(polynomial.ratio.numerator, index), field.one
        rest = digits[-self.degree :]
        for digit in reversed(digits[: -self.degree]):
            top, scale = rest.pop(), field.reduce(polynomials.product(scale, leading))
            shifted = [polynomials.product(digit, scale), *(polynomials.product(each, leading) for each in rest)]
            rest = [
                field.reduce(each - polynomials.product(top, own)) for each, own in zip(shifted, lower, strict=True)
            ]
        below = self.level.field.lift(polynomials.product(scale, polynomial.ratio.denominator))
        return Poly((self.level.field.lift(each) / below for each in rest), self.level.field.zero)

    def value(self, element: Element) -> Poly:
        """Modulo this prime, of an element that has no pole there."""
        above, below = map(self.level.field.lift, element.ratio)
        while not (divisor := self.remainder(below)):
            above, below = above / self.element, below / self.element
        dividend = self.remainder(above)
        return dividend.over(divisor, self.dense) if divisor.degree else dividend / divisor[0]

    def residue(self, element: Element) -> Poly:
        """At a simple pole (Bronstein, 4.4)."""
        return self.value(element * self.element) * self._inverse_rate % self.dense

    @cached_property
    def _inverse_rate(self) -> Poly:
        return self.inverse(self.rate)

    def inverse(self, polynomial: Element) -> Poly:
        return (self.dense**0).over(self.remainder(polynomial), self.dense)


def product_of(powers: dict[Prime, int], one: Element) -> Element:
    return math.prod((prime.element**power for prime, power in powers.items()), start=one)
