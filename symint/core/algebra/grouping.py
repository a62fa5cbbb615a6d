"""Tests a long sum of kernels for zero, in parts.

Terms with the same roots and functions as factors mostly cancel among themselves, and their coefficients need a far
smaller field than the whole sum does.
"""

from collections import Counter, defaultdict
from functools import reduce
from itertools import product
from typing import TypeAlias

from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.algebra.polynomials import Polynomial
from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Product,
    Rational,
    Sum,
    add,
    factors_of,
    fold,
    multiply,
    nodes,
    power,
    split_exponent,
)
from symint.core.expression.limits import TooLargeError, UndefinedError
from symint.core.expression.sharing import shared

MAX_GROUPS, MAX_POWER = 400, 6
MANY_TERMS = 60
MAX_FACTORS = 2_000  # by which one term is multiplied, counted with their multiplicities

Monomial: TypeAlias = frozenset[tuple[Expression, Rational]]  # bases, with their exponents
Groups: TypeAlias = dict[Monomial, list[Expression]]


def is_zero(kernels: Expression) -> bool:
    """Wherever no denominator vanishes."""
    left = []
    for monomial, terms in fold(kernels, _groups).items():
        if (total := _total(_less_cancelling(terms) if len(terms) > MANY_TERMS else terms)) is not ZERO:
            left.append(multiply(total, *(power(base, exponent) for base, exponent in monomial)))
    return not left or _total(left) is ZERO


def _less_cancelling(terms: list[Expression]) -> list[Expression]:
    """Adds up first those that have the same functions, and sums, as factors. It keeps the common denominator small."""
    alike: dict[frozenset[Expression], list[Expression]] = defaultdict(list)
    for term in terms:
        alike[frozenset(node for node in nodes(term) if isinstance(node, Call | Sum))].append(term)
    return [total for total in map(_total, alike.values()) if total is not ZERO] or [ZERO]


def _total(terms: list[Expression]) -> Expression:
    """Denominators stay as lists of factors. That needs no gcd, which relations among the generators would defeat."""
    field = Field.of(*terms)
    known: dict[str, Polynomial] = {}

    def counted(term: Expression) -> Counter[str]:
        counts = Counter[str]()
        for base, exponent in map(split_exponent, factors_of(term)):
            base, exponent = (base, exponent) if isinstance(exponent, int) else (power(base, exponent), 1)
            for key, part, count in _factored(field, base):
                if exponent < 0 and key == "0":
                    raise UndefinedError
                counts[key] += exponent * count
                known[key] = part
        return counts

    def multiplied(polynomial: Polynomial, counts: Counter[str]) -> Polynomial:
        if counts.total() > MAX_FACTORS:
            raise TooLargeError
        for key in sorted(counts.elements(), key=lambda key: len(known[key])):
            polynomial = field.reduce(polynomials.long_product(polynomial, known[key]))
        return polynomial

    # What all the terms so far have in common, with negative counts for the denominator, and the sum of the rest.
    common, *others = sorted(map(counted, terms), key=lambda counts: sorted(-counts))
    total = field.one
    for counts in others:
        least = (
            counts
            if total.is_zero()
            else Counter({key: min(common[key], counts[key]) for key in common.keys() | counts.keys()})
        )
        total, common = multiplied(total, common - least) + multiplied(field.one, counts - least), least
    if multiplied(total, Counter(dict.fromkeys(+common, 1))).is_zero():
        return ZERO
    return multiply(
        field.express(total), *(power(field.express(known[key]), count) for key, count in common.items() if count)
    )


@shared
def _factored(field: Field, base: Expression) -> list[tuple[str, Polynomial, int]]:
    """Returns each factor's text, the factor, and its count, which is negative in the denominator."""
    sides = zip((1, -1), field.convert(base), strict=True)
    return [(str(part), part, side * count) for side, each in sides for part, count in polynomials.all_factors(each)]


def _groups(node: Expression, parts: list[Groups]) -> Groups:
    base, exponent = split_exponent(node)
    if isinstance(node, Sum) and any(monomial for part in parts for monomial in part):
        found: Groups = defaultdict(list)
        for part in parts:
            for monomial, terms in part.items():
                found[monomial] += terms
        return found
    if isinstance(node, Product):
        return reduce(_times, parts)
    if isinstance(node, Power) and isinstance(exponent, int) and 1 < exponent <= MAX_POWER and any(parts[0]):
        return reduce(_times, [parts[0]] * exponent)
    if isinstance(node, Power) and isinstance(exponent, int) and len(parts[0]) == 1:
        ((monomial, terms),) = parts[0].items()
        return _reduced([(each, count * exponent) for each, count in monomial], [power(add(*terms), exponent)])
    is_function = isinstance(node, Call) and node.label not in ("exp", "sin", "cos", "sign")
    if is_function or (not isinstance(exponent, int) and base.arguments):
        return _reduced([(base, exponent)], [ONE])
    return {frozenset(): [node]}


def _times(first: Groups, second: Groups) -> Groups:
    if len(first) * len(second) > MAX_GROUPS:
        raise TooLargeError
    found: Groups = defaultdict(list)
    for (mine, my_terms), (theirs, their_terms) in product(first.items(), second.items()):
        fewer, more = sorted((my_terms, their_terms), key=len)
        for monomial, terms in _reduced([*mine, *theirs], [multiply(add(*fewer), term) for term in more]).items():
            found[monomial] += terms
    return found


def _reduced(powers: list[tuple[Expression, Rational]], terms: list[Expression]) -> Groups:
    """The whole powers of a root's base go to the coefficient."""
    totals: dict[Expression, Rational] = defaultdict(int)
    roots = {base for base, exponent in powers if not isinstance(exponent, int)}
    for base, exponent in powers:
        totals[base] += exponent
    wholes = [power(base, totals[base] // 1) for base in roots if totals[base] // 1]
    monomial = ((base, count % 1 if base in roots else count) for base, count in totals.items())
    return {frozenset(each for each in monomial if each[1]): [multiply(term, *wholes) for term in terms]}
