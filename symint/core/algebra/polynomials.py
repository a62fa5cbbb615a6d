"""Fractions of integer polynomials, on python-flint.

A native call cannot be interrupted, so each operation here first bounds its cost, and raises `TooLargeError`
instead of starting something that could outlast a deadline.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import compress
from operator import lt, mul
from typing import NamedTuple

from flint import fmpz
from flint import fmpz_mpoly as Polynomial  # noqa: N812

from symint.budget import check_time
from symint.core.expression.limits import TooLargeError
from symint.core.expression.sharing import shared

__all__ = ["Polynomial", "Ratio"]

MAX_PRODUCT_TERMS = 100_000
MAX_COEFFICIENT_BITS = 12_000
MAX_DEGREE = 240
MAX_UNCHECKED = 12
MAX_UNTESTED_DEGREE = 12  # of a polynomial that is divided without a test first
MAX_GCD_TERMS = 2_000
MAX_RESULTANT_TERMS = 20_000
MAX_FACTOR_TERMS, MAX_FACTOR_DEGREE = 600, 30


class Key:
    """Lets a polynomial be the key of a dictionary. FLINT's have no hash, and listing their monomials is slow."""

    __slots__ = ("_hash", "polynomial")

    def __init__(self, polynomial: Polynomial) -> None:
        self.polynomial, self._hash = polynomial, hash((polynomial.degrees(), *polynomial.coeffs()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        mine = self.polynomial
        return isinstance(other, Key) and mine.context() is other.polynomial.context() and mine == other.polynomial


def _require(affordable: bool) -> None:
    check_time()
    if not affordable:
        raise TooLargeError


def _bits(polynomial: Polynomial) -> int:
    return max(map(fmpz.bit_length, polynomial.coeffs()), default=0)


def _terms_in_power(polynomial: Polynomial, exponent: int) -> int:
    _require(len(polynomial) == 1 or exponent <= MAX_DEGREE)
    return math.comb(len(polynomial) + exponent - 1, exponent)


def product(left: Polynomial, right: Polynomial) -> Polynomial:
    if left.is_one():
        return right
    if right.is_one():
        return left
    _require(len(left) * len(right) <= MAX_PRODUCT_TERMS)
    result = left * right
    bits = _bits(result) if len(result) > 8 else result.leading_coefficient().bit_length()
    if len(result) > 5 * MAX_GCD_TERMS or bits > MAX_COEFFICIENT_BITS:
        raise TooLargeError
    return result


def long_product(left: Polynomial, right: Polynomial) -> Polynomial:
    """For a result that will be neither factored nor cancelled, and so may be longer."""
    _require(len(left) * len(right) <= 20 * MAX_PRODUCT_TERMS and len(left) <= MAX_PRODUCT_TERMS)
    _require(left.leading_coefficient().bit_length() <= MAX_COEFFICIENT_BITS)
    return left * right


def product_of(factors: Sequence[Polynomial]) -> Polynomial:
    """A few monomials are cheap to multiply whatever they hold, so they share one check."""
    if len(factors) > MAX_UNCHECKED or max(map(len, factors)) > 1:
        return reduce(product, sorted(factors, key=len))
    result = reduce(mul, factors)
    _require(result.leading_coefficient().bit_length() <= MAX_COEFFICIENT_BITS)
    return result


def power(base: Polynomial, exponent: int) -> Polynomial:
    if exponent == 1 or base.is_one():
        return base
    _require(exponent < 2**30 and (_bits(base) - 1) * exponent <= MAX_COEFFICIENT_BITS)
    if len(base) <= 1:
        return base**exponent
    _require(base.total_degree() * exponent <= 2 * MAX_DEGREE)
    root = power(base, exponent // 2) if exponent else base**0
    square = product(root, root)
    return product(square, base) if exponent % 2 else square


def _is_small(polynomial: Polynomial, terms: int, degree: int) -> bool:
    """The cost of a gcd or a factorisation grows with the terms, the degree and the coefficients alike."""
    length, own = len(polynomial), int(polynomial.total_degree())
    return length <= terms and own <= degree and length * own * (1 + _bits(polynomial) // 200) <= terms * degree // 4


def gcd(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) > 1 and len(right) > 1:
        _require(_is_small(left, MAX_GCD_TERMS, MAX_DEGREE) and _is_small(right, MAX_GCD_TERMS, MAX_DEGREE))
    return left.gcd(right)


def exact_quotient(polynomial: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """Returns None if the division leaves a remainder.

    Dividing even one term of a high degree can give more terms than memory holds. So the degree is bounded, and the
    values at one point, which must divide too, rule out nearly every such division before it starts.
    """
    if len(divisor) > 1 and (degree := polynomial.total_degree()) > MAX_UNTESTED_DEGREE:
        if any(map(lt, polynomial.degrees(), divisor.degrees())):
            return None
        own = [int(each) for each in compress(polynomial.degrees(), divisor.degrees())]
        _require(max(own) <= 2 * MAX_DEGREE)
        is_low = degree <= 2 * MAX_DEGREE
        point = [101 + 2 * index**2 if is_low or each else 1 for index, each in enumerate(divisor.degrees())]
        if (value := divisor(*point)) and polynomial(*point) % value:
            return None
    quotient, rest = divmod(polynomial, divisor)
    return quotient if rest.is_zero() else None


def remainder(polynomial: Polynomial, relation: Polynomial, generator: int) -> Polynomial:
    """Reduces by a relation whose leading term is a power of one generator."""
    steps = int(polynomial.degrees()[generator] // relation.degrees()[generator])
    if steps <= 0:
        return polynomial
    _require(steps <= MAX_DEGREE and _bits(relation) * steps <= MAX_COEFFICIENT_BITS)
    _require(len(polynomial) * math.comb(len(relation) + steps - 2, steps) <= 10 * MAX_PRODUCT_TERMS)
    return polynomial % relation


def norm(polynomial: Polynomial, relation: Polynomial, generator: int) -> Polynomial:
    """Eliminates a generator. The result vanishes wherever the polynomial does."""
    degree, order = int(polynomial.degrees()[generator]), int(relation.degrees()[generator])
    if degree <= 0:
        return polynomial
    _require(
        order <= 6 and _terms_in_power(polynomial, order) * _terms_in_power(relation, degree) <= MAX_RESULTANT_TERMS
    )
    _require((_bits(polynomial) + _bits(relation)) * order <= MAX_COEFFICIENT_BITS)
    return polynomial.resultant(relation, generator)


def coefficients(polynomial: Polynomial, generator: int) -> list[Polynomial]:
    """Of each power of one generator, from the constant one up."""
    _require((degree := int(polynomial.degrees()[generator])) <= MAX_DEGREE)
    variable, found = polynomial.context().gen(generator), []
    for _ in range(degree + 1):
        polynomial, constant = divmod(polynomial, variable)
        found.append(constant)
    return found


def resultant(left: Polynomial, right: Polynomial, generator: int) -> Polynomial:
    """It vanishes where the two have a common root in that generator."""
    degrees = int(left.degrees()[generator]), int(right.degrees()[generator])
    dense = math.prod(
        1 + int(mine) * degrees[1] + int(theirs) * degrees[0]
        for index, (mine, theirs) in enumerate(zip(left.degrees(), right.degrees(), strict=True))
        if index != generator
    )
    sparse = _terms_in_power(left, degrees[1]) * _terms_in_power(right, degrees[0])
    _require(sum(degrees) <= 2 * MAX_FACTOR_DEGREE and min(dense, sparse) <= MAX_RESULTANT_TERMS)
    _require(_bits(left) * degrees[1] + _bits(right) * degrees[0] <= MAX_COEFFICIENT_BITS)
    return left.resultant(right, generator)


def discriminant(polynomial: Polynomial, generator: int) -> Polynomial:
    """Times the leading coefficient. It vanishes where two roots in that generator meet."""
    return resultant(polynomial, polynomial.derivative(generator), generator)


def generators_in(polynomial: Polynomial) -> list[int]:
    return [index for index, degree in enumerate(polynomial.degrees()) if degree > 0]


def content_of(polynomial: Polynomial) -> Polynomial:
    """The monomial that leaves it primitive, with a positive leading term."""
    return polynomial.term_content() if polynomial.leading_coefficient() > 0 else -polynomial.term_content()


def distinct_factors(polynomial: Polynomial) -> list[Polynomial]:
    """Without numbers or multiplicities. They are irreducible, unless the polynomial is large."""
    if polynomial.is_zero():
        return []
    return list(_distinct_factors(Key(polynomial)))


@shared
def _distinct_factors(key: Key) -> list[Polynomial]:
    content = content_of(polynomial := key.polynomial)
    generators = [polynomial.context().gen(index) for index in generators_in(content)]
    parts = [polynomial / content]
    if not _is_small(parts[0], MAX_FACTOR_TERMS, MAX_FACTOR_DEGREE) and _is_small(parts[0], MAX_GCD_TERMS, MAX_DEGREE):
        parts = [part for part, _ in parts[0].factor_squarefree()[1]]
    return generators + [factor for part in parts for factor, _ in factorise(part, fully=True)]


def all_factors(polynomial: Polynomial) -> Iterator[tuple[Polynomial, int]]:
    """With their multiplicities. The first is a number."""
    content = content_of(polynomial)
    yield polynomial.context().constant(content.leading_coefficient()), 1
    if not polynomial.is_zero():
        yield from (
            (polynomial.context().gen(index), int(content.degrees()[index])) for index in generators_in(content)
        )
        yield from factorise(polynomial / content, fully=True)


def irreducible_factors(polynomial: Polynomial) -> list[Polynomial]:
    """Like `distinct_factors`, for uses in which a factor that might be reducible will not do."""
    content = polynomial.term_content()
    factors = [polynomial.context().gen(index) for index in generators_in(content)]
    _require(_is_small(rest := polynomial / content, MAX_GCD_TERMS, MAX_DEGREE))
    try:
        for part, _ in rest.factor_squarefree()[1]:
            _require(_is_small(part, MAX_FACTOR_TERMS, 2 * MAX_FACTOR_DEGREE))
            factors += [factor for factor, _ in part.factor()[1]]
    except OverflowError:
        raise TooLargeError from None
    return factors


def factorise(polynomial: Polynomial, fully: bool) -> Sequence[tuple[Polynomial, int]]:
    """Factors of a primitive polynomial with a positive leading term: irreducible ones, or one for each
    multiplicity. A large polynomial comes back whole."""
    return () if polynomial.is_one() else _factorise(Key(polynomial), fully)


@shared
def _factorise(key: Key, fully: bool) -> Sequence[tuple[Polynomial, int]]:
    polynomial = key.polynomial
    if not _is_small(polynomial, MAX_FACTOR_TERMS, MAX_FACTOR_DEGREE) or _is_plainly_irreducible(polynomial):
        return [(polynomial, 1)]
    if fully:
        try:
            return [(factor, int(count)) for factor, count in polynomial.factor()[1]]
        except OverflowError:  # python-flint sorts the factors by a comparison that long coefficients break
            return [(polynomial, 1)]
    merged: dict[int, Polynomial] = {}
    for factor, count in polynomial.factor_squarefree()[1]:
        merged[int(count)] = factor * merged.get(int(count), 1)
    return [(factor, count) for count, factor in sorted(merged.items())]


def _is_plainly_irreducible(polynomial: Polynomial) -> bool:
    """Whether it is p*g + q, for a generator g that neither p nor q holds, and those two have no common factor."""
    slopes = [polynomial.derivative(index) for index, degree in enumerate(polynomial.degrees()) if degree == 1]
    return bool(slopes) and min(slopes, key=len).gcd(polynomial).is_one()


class Ratio(NamedTuple):
    """A fraction that is brought to lowest terms only on request."""

    numerator: Polynomial
    denominator: Polynomial

    def plus(self, other: "Ratio") -> "Ratio":
        (a, b), (c, d) = self, other
        if b == d:
            return Ratio(a + c, b)
        mine, theirs = (b, d) if (common := gcd(b, d)).is_one() else (b / common, d / common)
        return Ratio(product(a, theirs) + product(c, mine), product(b, theirs))

    def times(self, other: "Ratio") -> "Ratio":
        return Ratio(product(self.numerator, other.numerator), product(self.denominator, other.denominator))

    def to_power(self, exponent: int) -> "Ratio":
        numerator, denominator = self if exponent >= 0 else reversed(self)
        return Ratio(power(numerator, abs(exponent)), power(denominator, abs(exponent)))

    def cancelled(self) -> "Ratio":
        if self.denominator.is_one():
            return self
        numerator, denominator = self
        common = gcd(numerator, denominator)
        if denominator.leading_coefficient() < 0:
            common = -common
        return self if common.is_one() else Ratio(numerator / common, denominator / common)
