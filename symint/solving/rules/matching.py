"""Matches a pattern against an expression, knowing that sums and products commute.

Every symbol of a pattern but x stands for a constant. A constant term may be 0, a coefficient or an exponent may be 1,
and `x**m` may be absent. So `x**m*sin(a + b*x)` matches `sin(x)`.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple, TypeAlias

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, degree, exponent_of, is_exponential, is_polynomial, varies
from symint.core.expression import (
    EULER,
    ONE,
    ZERO,
    Call,
    Expression,
    Sum,
    Symbol,
    X,
    add,
    factors_of,
    multiply,
    terms_of,
)
from symint.core.expression.angles import family_of, in_sines
from symint.core.expression.collecting import base_and_exponent, replaced, split_constant
from symint.core.expression.sharing import lasting

# The subject's part for each of the pattern's. Whole parts are kept too, so that a result is spelled as the subject is.
Match: TypeAlias = dict[Expression, Expression]
Pair: TypeAlias = tuple[Expression, Expression]  # a pattern and a subject


class Factor(NamedTuple):
    whole: Expression
    base: Expression
    exponent: Expression


def matches(pattern: Expression, subject: Expression) -> Iterator[Match]:
    for match in _of_factors(pattern, subject, {}):
        symbols: Match = {part: value for part, value in match.items() if isinstance(part, Symbol)}
        formulas = (part for part in match if part.arguments and not varies(part))  # such as n + 1
        if all(together(replaced(part, symbols) - match[part]) is ZERO for part in formulas):
            yield match


@lasting
def shape_of(product: Expression) -> tuple[str, ...]:
    """Returns the functions among a product's factors. A pattern matches only what has its shape."""
    bases = (factor.base for factor in _factors(product))
    return tuple(
        sorted("exp" if base is EULER else base.label for base in bases if base is EULER or type(base) is Call)
    )


@lasting
def _factors(product: Expression) -> list[Factor]:
    """Returns the factors of a product that hold x.

    Quotients such as tan are written in sines and cosines, and all exponentials as one.
    """
    own = [factor for factor in factors_of(product) if varies(factor)]
    exponentials = multiply(*filter(is_exponential, own))
    waves = multiply(*(factor for factor in own if family_of(base_and_exponent(factor)[0])))
    others = [factor for factor in own if not is_exponential(factor) and factor not in factors_of(waves)]
    found = [Factor(each, *base_and_exponent(each)) for each in (*others, *factors_of(in_sines(waves))) if varies(each)]
    return [*found, Factor(exponentials, EULER, exponent_of(exponentials) or ZERO)] if varies(exponentials) else found


def _of_all(pairs: Sequence[Pair], match: Match) -> Iterator[Match]:
    if not pairs:
        yield match
        return
    for extended in _of_one(*pairs[0], match):
        yield from _of_all(pairs[1:], extended)


def _of_one(pattern: Expression, subject: Expression, match: Match) -> Iterator[Match]:
    if pattern in match or not pattern.symbols or pattern is X:
        if match.get(pattern, pattern) is subject:
            yield match
        return
    if varies(pattern) != varies(subject):
        return
    match = match | {pattern: subject}
    if not varies(pattern):
        yield match
    elif is_polynomial(pattern):
        own, found = (coefficients(each, int(degree(pattern))) for each in (pattern, subject))
        if own and found:
            yield from _of_all(list(zip(own, found, strict=True)), match)
    elif isinstance(pattern, Sum):
        yield from _of_terms(pattern, subject, match)
    elif not isinstance(pattern, Call) or pattern.label == "exp":
        yield from _of_factors(pattern, subject, match)
    elif isinstance(subject, Call) and subject.function is pattern.function:
        yield from _of_all(list(zip(pattern.arguments, subject.arguments, strict=True)), match)


def _of_terms(pattern: Expression, subject: Expression, match: Match) -> Iterator[Match]:
    own, found = (list(filter(varies, terms_of(each))) for each in (pattern, subject))
    first, second = (add(*(term for term in terms_of(each) if not varies(term))) for each in (pattern, subject))
    for order in permutations(found) if len(own) == len(found) else ():
        yield from _of_all([(first, second), *zip(own, order, strict=True)], match)


def _of_factors(pattern: Expression, subject: Expression, match: Match) -> Iterator[Match]:
    own, found = _factors(pattern), _factors(subject)
    if len(own) == len(found) + 1 and all(factor.base is not X for factor in found):
        found = [*found, Factor(ONE, X, ZERO)]
    for order in permutations(found) if len(own) == len(found) else ():
        pairs = [(split_constant(pattern, X)[0], split_constant(subject, X)[0])]
        for mine, theirs in zip(own, order, strict=True):
            pairs += [(mine.exponent, theirs.exponent), (mine.base, theirs.base)]
        wholes = {mine.whole: theirs.whole for mine, theirs in zip(own, order, strict=True) if mine.base is EULER}
        yield from (extended | wholes for extended in _of_all(pairs, match))
