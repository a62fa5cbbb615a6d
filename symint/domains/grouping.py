"""Tests a long sum of kernels for zero, in parts.

Terms with the same roots and functions as factors mostly cancel among themselves, and their coefficients need a far
smaller field than the whole sum does.
"""

from collections import defaultdict
from functools import reduce
from itertools import product
from typing import TypeAlias

from symint.domains.field import Field
from symint.domains.polynomials import Ratio
from symint.expression import (
    ONE,
    Call,
    Expression,
    Power,
    Product,
    Rational,
    Sum,
    add,
    divide,
    fold,
    multiply,
    power,
    split_exponent,
)
from symint.expression.limits import TooLargeError

MAX_GROUPS, MAX_POWER = 400, 6

Monomial: TypeAlias = frozenset[tuple[Expression, Rational]]  # bases, with their exponents
Groups: TypeAlias = dict[Monomial, list[Expression]]


def is_zero(kernels: Expression) -> bool:
    """Wherever no denominator vanishes."""
    left = []
    for monomial, terms in fold(kernels, _groups).items():
        field = Field.of(*terms)
        numerator, denominator = _total(field, [field.convert(term) for term in terms])
        if not numerator.is_zero():
            factors = (power(base, exponent) for base, exponent in monomial)
            left.append(multiply(divide(field.express(numerator), field.express(denominator)), *factors))
    field = Field.of(*left)
    return not left or _total(field, [field.convert(term) for term in left]).numerator.is_zero()


def _total(field: Field, ratios: list[Ratio]) -> Ratio:
    """Conjugate terms have denominators of one size, and their sum is the smaller."""

    def plus(first: Ratio, second: Ratio) -> Ratio:
        return Ratio(*map(field.reduce, first.plus(second))).cancelled()

    by_generators = defaultdict(list)
    for ratio in sorted(ratios, key=lambda ratio: len(ratio.denominator)):
        by_generators[tuple(ratio.denominator.degrees())].append(ratio)
    return reduce(plus, (reduce(plus, each) for each in by_generators.values()))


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
