"""Finds the left side of an identity in a collected expression. `rows.py` says what a pattern means."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations
from typing import NamedTuple, TypeAlias

from symint.core.algebra.quotients import together
from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Rational,
    Sum,
    Symbol,
    add,
    factors_of,
    multiply,
    nodes,
    split_coefficient,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.sharing import lasting
from symint.reasoning.identities.rows import filled

MAX_MATCHES = 12  # of one pattern at one node
MAX_COMPARED = 80  # nodes, in two expressions that are compared as fractions

Values: TypeAlias = dict[Expression, Expression]  # of a pattern's symbols
IsOne: TypeAlias = Callable[[Expression], bool]


class Match(NamedTuple):
    """The subject is `rest + cofactor*left**times`, where `left` is the pattern with these values."""

    values: Values
    cofactor: Expression = ONE
    times: int = 1
    rest: Expression = ZERO

    def with_image(self, right: Expression) -> Expression:
        return collect(self.rest + self.cofactor * right**self.times)


def matches(pattern: Expression, subject: Expression, is_one: IsOne = lambda _: False) -> Iterator[Match]:
    """`is_one` may show that the cofactors of two terms are equal, although they are spelled differently."""
    if isinstance(pattern, Product):
        found = _in_product(_in_order(pattern), list(map(split_exponent, factors_of(subject))), {}, [], subject)
    elif isinstance(pattern, Sum):
        found = _in_sum(pattern.arguments, list(terms_of(subject)), {}, [], is_one)
    else:
        found = map(Match, _whole(pattern, subject, {}))
    return islice(found, MAX_MATCHES)


def _is_open(pattern: Expression, values: Values) -> bool:
    return not pattern.symbols <= {each.label for each in values}


def _is_shaped(part: Expression) -> bool:
    """Whether a part of a pattern is found by its shape. The others are solved for."""
    return any(isinstance(each, Call | Power) and each.symbols for each in factors_of(part))


@lasting
def _are_equal(first: Expression, second: Expression) -> bool:
    if (difference := distribute(first - second)) is ZERO:
        return True
    if not difference.symbols or first.symbols != second.symbols or first.size + second.size > MAX_COMPARED:
        return False
    with suppress(*GIVES_UP):
        has_fractions = any(split_exponent(node)[1] < 0 and node.size > 3 for node in nodes(difference))
        return (together if has_fractions else expand)(difference) is ZERO
    return False


def _whole(pattern: Expression, subject: Expression, values: Values) -> Iterator[Values]:
    """Yields the ways to extend the values so that the pattern equals the whole subject."""
    if isinstance(pattern, Call):
        if isinstance(subject, Call) and (subject.label, len(subject.arguments)) == (
            pattern.label,
            len(pattern.arguments),
        ):
            for arguments in _orders(subject):
                yield from _each(list(zip(pattern.arguments, arguments, strict=True)), values)
    elif not _is_open(pattern, values):
        with suppress(*GIVES_UP):
            if _are_equal(collect(filled(pattern, values)), subject):
                yield values
    elif isinstance(pattern, Symbol):
        yield values | {pattern: subject}
    elif isinstance(pattern, Power):
        if isinstance(subject, Power):
            yield from _each([(pattern.exponent, subject.exponent), (pattern.base, subject.base)], values)
    else:
        yield from _parts(pattern, subject, values)


def _orders(node: Call) -> list[tuple[Expression, ...]]:
    """Returns the arguments in each order that leaves the value as it is."""
    if node.function.is_associative:
        return [node.arguments, node.arguments[::-1]]
    if not node.function.tuples:
        return [node.arguments]
    *parameters, z = node.arguments
    above, below = parameters[: node.function.tuples[0]], parameters[node.function.tuples[0] :]
    return list(dict.fromkeys((*first, *second, z) for first in permutations(above) for second in permutations(below)))


def _each(pairs: list[tuple[Expression, Expression]], values: Values) -> Iterator[Values]:
    """Matches each pattern with its subject, and first that which has the fewest new symbols."""
    if not pairs:
        yield values
        return
    known = {each.label for each in values}
    first = min(pairs, key=lambda pair: (len(pair[0].symbols - known), pair[0].size))
    for more in _whole(*first, values):
        yield from _each([pair for pair in pairs if pair is not first], more)


def _parts(pattern: Expression, subject: Expression, values: Values) -> Iterator[Values]:
    """Matches a sum or a product that is the argument of something."""
    is_sum = isinstance(pattern, Sum)
    join = add if is_sum else multiply

    def without(part: Expression) -> Expression:
        return distribute(subject - part if is_sum else subject / part)

    open_parts = [part for part in pattern.arguments if _is_open(part, values)]
    if len(open_parts) < len(pattern.arguments):
        known = collect(filled(join(*(part for part in pattern.arguments if part not in open_parts)), values))
        if is_sum or (known is not ZERO and not known.symbols):
            yield from _whole(join(*open_parts), without(known), values)
        return
    chosen = next(filter(_is_shaped, open_parts), open_parts[-1])
    others = join(*(part for part in open_parts if part is not chosen))
    if is_sum and subject.size < MAX_COMPARED and not _is_shaped(chosen):
        subject = expand(subject, powers=False)
    for part in terms_of(subject) if is_sum else factors_of(subject):
        for more in _whole(chosen, part, values) if part is not ZERO else ():
            yield from _whole(others, without(part), more)


@lasting
def _in_order(pattern: Expression) -> list[tuple[Expression, Rational]]:
    """Returns the bases and the exponents of a pattern's factors, with the calls first, and the plainest of those."""
    return sorted(
        map(split_exponent, pattern.arguments), key=lambda pair: (not isinstance(pair[0], Call), len(pair[0].symbols))
    )


def _in_product(
    wanted: Sequence[tuple[Expression, Rational]],
    unused: Sequence[tuple[Expression, Rational]],
    values: Values,
    found: list[tuple[Expression, Fraction]],
    subject: Expression,
) -> Iterator[Match]:
    """`found` has each factor of the pattern so far, as the subject spells it, and how often the subject holds it."""
    if not wanted:
        count = int(min((times for _, times in found), key=abs))
        yield Match(values, collect(multiply(subject, *(factor**-count for factor, _ in found))), count)
        return
    base, exponent = wanted[0]
    for index, (own, own_exponent) in enumerate(unused):
        times = Fraction(own_exponent) / exponent
        if isinstance(base, Power) and isinstance(own, Power) and times != 1:
            continue
        if (
            times.denominator != 1
            or exponent.denominator != own_exponent.denominator
            or (found and times * found[0][1] < 0)
        ):
            continue
        others = [*unused[:index], *unused[index + 1 :]]
        for more, scale in _as_factor(base, own, values, isinstance(exponent, int)):
            factor = multiply(scale, own) ** exponent
            yield from _in_product(wanted[1:], others, more, [*found, (factor, times)], subject)


def _as_factor(
    base: Expression, own: Expression, values: Values, may_scale: bool
) -> Iterator[tuple[Values, Expression]]:
    """Yields the values with which a base of the pattern is a number times the subject's, and that number."""
    if isinstance(base, Call) or _is_open(base, values) or not may_scale:
        yield from ((more, ONE) for more in _whole(base, own, values))
    elif (
        own.symbols == frozenset[str]().union(*(values[symbol(name)].symbols for name in base.symbols))
        and own.symbols
        and not isinstance(own, Power)
    ):
        wanted = distribute(filled(base, values))
        scale = collect(terms_of(wanted)[0] / terms_of(own)[0])
        if isinstance(scale, Number) and distribute(scale * own) is wanted:
            yield values, scale


def _in_sum(
    wanted: Sequence[Expression],
    unused: list[Expression],
    values: Values,
    cofactors: list[Expression],
    is_one: IsOne,
) -> Iterator[Match]:
    """Each term of the pattern is found by its last call. The first one settles the common factor."""
    if not wanted:
        yield Match(values, cofactors[0], 1, add(*unused))
        return
    part = min(wanted, key=lambda each: len(kernel.symbols) if (kernel := _kernel(each)) else math.inf)
    later = [each for each in wanted if each is not part]
    for index, term in enumerate(unused):
        for more, own in _as_term(part, term, values, cofactors):
            with suppress(*GIVES_UP):
                cofactor = _quotient(term, own)
                ratio = _quotient(cofactor, cofactors[0]) if cofactors else ONE
                others = [*unused[:index], *unused[index + 1 :]]
                if isinstance(ratio, Number) and ratio is not ONE and not _kernel(part):
                    others.append(term - term / ratio)  # a plain term may be there only in part
                elif ratio is not ONE and not (_has_formula_for_weight(part) and is_one(ratio)):
                    continue
                yield from _in_sum(later, others, more, [*cofactors, cofactor], is_one)


@lasting
def _quotient(above: Expression, below: Expression) -> Expression:
    return collect(above / below)


def _has_formula_for_weight(term: Expression) -> bool:
    return len(factors_of(split_coefficient(term)[1])) > 2


@lasting
def _kernel(term: Expression) -> Expression | None:
    return next((each for each in factors_of(term)[::-1] if isinstance(split_exponent(each)[0], Call)), None)


def _as_term(
    part: Expression, term: Expression, values: Values, cofactors: list[Expression]
) -> Iterator[tuple[Values, Expression]]:
    """Yields the values with which a term of the subject holds one of the pattern, and how it spells that."""
    if (kernel := _kernel(part)) is None:
        if isinstance(part, Number):
            if split_coefficient(term)[1] is split_coefficient(cofactors[0])[1]:
                yield values, part
        elif (own := collect(filled(part, values))) is not ZERO and not _is_open(part, values):
            yield values, own
        return
    weight = multiply(*(each for each in factors_of(part) if each is not kernel))
    # Most weights are numbers. The rest of the term must then be just the common factor, which is quick to see.
    rest = multiply(weight, cofactors[0]) if cofactors and isinstance(weight, Number) else None
    for factor in (each for each in factors_of(term) if each.label == kernel.label):
        if rest and multiply(*(each for each in factors_of(term) if each is not factor)) is not rest:
            continue
        for more in _whole(kernel, factor, values):
            with suppress(*GIVES_UP):
                if not _is_open(weight, more):
                    yield more, filled(weight, more) * factor
                elif isinstance(weight, Call):
                    for other in (each for each in factors_of(term) if each is not factor):
                        yield from ((each, other * factor) for each in _whole(weight, other, more))
                elif cofactors:
                    own = collect(term / (cofactors[0] * factor))
                    yield from ((each, own * factor) for each in _whole(weight, own, more))
