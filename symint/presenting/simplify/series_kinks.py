"""Makes a hypergeometric series in a sine or a cosine continuous where its argument turns back at 1.

The integral of (a + a*cos(t))**m is sin(t)/sqrt(1 + cos(t)) times such a series, and that quotient changes its sign
where cos(t) is -1. The jump is twice the value of the series at 1, which is a beta function.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Expression,
    Number,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, replaced
from symint.core.expression.limits import UndefinedError
from symint.core.expression.primitives import to_primitives
from symint.core.expression.tidy import with_common_factor
from symint.presenting.simplify.factoring import slowest_angle
from symint.presenting.simplify.kinks import KINKS, SINE, Kink, continued, in_levels, is_in_levels, order_at_the_zero
from symint.presenting.simplify.spelling import shortest
from symint.reasoning.assumptions.questions import Assumptions
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import U, filled
from symint.verification.alternation import SERIES


def with_continuous_series(answer: Expression, assumptions: Assumptions) -> Iterator[Expression]:
    """Yields a continuous form of a collected answer, if its series have the argument 1 at just one kink.

    If the answer holds real parts, the jump is a real part too. That changes nothing where the integrand is real.
    """
    if not calls(answer, *SERIES) or not (line := slowest_angle(answer)):
        return
    angle, inverse = line
    terms = {term: composed(term, inverse) for term in _by_series(answer)}
    splits = [split for kink in KINKS if any(map(_series_in, (split := _split(terms, kink)).jumping))]
    if len(splits) == 1:
        ((kink, others, regular, jumping),) = splits
        heights = [_at_the_zero(each, assumptions) for each in jumping]
        if calls(answer, "re"):
            heights = [_real_part(each, assumptions) for each in heights]
        total, height = (with_common_factor(distribute(add(*each))) for each in (regular, heights))
        yield distribute(add(*others, continued(total, height, kink, angle)))


class _Split(NamedTuple):
    kink: Kink
    others: list[Expression]  # the terms that stay as they are
    regular: list[Expression]  # the rest, divided by the sign of cos(h)
    jumping: list[Expression]  # those of the regular ones that are not zero at the kink


def _split(terms: Mapping[Expression, Expression], kink: Kink) -> _Split:
    """`terms` maps each term to the same as a function of its angle."""
    split = _Split(kink, [], [], [])
    for term, in_x in terms.items():
        image, order = _regular(in_x, kink) or (None, ONE)
        if image is None or order.symbols or not (order is ZERO or _has_divisor(in_x, kink)):
            split.others.append(term)
            continue
        split.regular.append(collect(image * (1 + U) ** order))
        if order is ZERO:
            split.jumping.append(image)
    return split


def _by_series(answer: Expression) -> Iterator[Expression]:
    """Yields the terms of the answer, with those sums multiplied out that hold a series."""
    for term in terms_of(answer):
        total = next((each for each in factors_of(term) if len(terms_of(each)) > 1 and calls(each, *SERIES)), None)
        yield from _by_series(distribute(add(*(term / total * each for each in total.arguments)))) if total else [term]


def _series_in(product: Expression) -> list[Expression]:
    return [each for each in nodes(product) if each.label in SERIES]


def _has_divisor(term: Expression, kink: Kink) -> bool:
    """Whether the term divides by something that is zero at the kink, and so is undefined there as it stands."""
    divisors = (base for base, count in map(split_exponent, factors_of(term)) if count < 0)
    return any(order_at_the_zero(together(in_levels(each, kink))) > 0 for each in divisors)


def _regular(term: Expression, kink: Kink) -> tuple[Expression, Expression] | None:
    """Returns g and n, if the term is g*(1 + u)**n times the sign of cos(h). Here g is sin(h) times a function of u."""
    if not (found := _in_levels(collect(term / filled(kink.companion)), kink)):
        return None
    return collect(filled("sqrt(2)") * SINE * found[0]), expand(found[1] + HALF)


def _in_levels(product: Expression, kink: Kink) -> tuple[Expression, Expression] | None:
    """Returns g and n, if the product is g*(1 + u)**n for a function g of u."""
    rational: list[Expression] = []
    others: list[Expression] = []
    order: Expression = ZERO
    for factor in factors_of(product):
        base, exponent = base_and_exponent(factor)
        if factor.label == "re" and (inner := _in_levels(factor.arguments[0], kink)):
            others.append(call("re", inner[0]))
            order += inner[1]
        elif factor.label in SERIES:
            others.append(call(factor.label, *(distribute(in_levels(each, kink)) for each in factor.arguments)))
        elif isinstance(exponent.label, int) or not varies(factor):
            (rational if varies(factor) else others).append(factor)
        elif is_in_levels(radicand := together(in_levels(base, kink))) and not varies(exponent):
            count = order_at_the_zero(radicand)
            others.append((together(radicand / (1 + U) ** count) if count else in_levels(base, kink)) ** exponent)
            order += count * exponent
        else:
            return None
    quotient = together(in_levels(collect(multiply(*rational)), kink))
    if not is_in_levels(quotient) or any(map(varies, others)):
        return None
    count = order_at_the_zero(quotient)
    return collect(multiply(quotient / (1 + U) ** count, *others)), order + count


def _at_the_zero(image: Expression, assumptions: Assumptions) -> Expression:
    values: dict[Expression, Expression] = {U: MINUS_ONE, SINE: ONE}
    for series in _series_in(image):
        values[series] = _value(series.label, [replaced(each, values) for each in series.arguments], assumptions)
    value = replaced(image, values)
    return shortest([value, together(value)])


def _real_part(height: Expression, assumptions: Assumptions) -> Expression:
    """Returns the real part of a product, with one `re` around all the factors that need it."""
    factors = factors_of(replaced(height, {each: each.arguments[0] for each in nodes(height) if each.label == "re"}))
    real = [each for each in factors if each.label == "beta" or assumptions.signs.is_real(to_primitives(each))]
    return collect(multiply(*real, call("re", multiply(*(each for each in factors if each not in real)))))


def _value(name: str, arguments: list[Expression], assumptions: Assumptions) -> Expression:
    """Returns the value of a series. At 1 it must be an incomplete beta integral (DLMF 15.4.20 and 16.15.1)."""
    arguments = [shortest([each, together(each)]) for each in arguments]
    if name == "hyper2f1":
        a, b, c, z = arguments
        a, b = (a, b) if distribute(c - a) is ONE else (b, a)
        pairs = [(b, z)]
    else:
        a, first, second, c, x, y = arguments
        pairs = [(first, x), (second, y)]
    if all(z is not ONE for _, z in pairs):
        return call(name, *arguments)
    order = distribute(1 - add(*(b for b, z in pairs if z is ONE)))
    if distribute(c - a) is not ONE or (isinstance(order, Number) and order.label <= 0):
        raise UndefinedError
    if a.symbols and assumptions.sign(a).value != 1:
        raise UndefinedError  # The beta function would bring in a condition that the answer does without.
    # For a negative order the integrand has a pole, and any height serves. The bars keep the answer defined there.
    order = order if assumptions.sign(order).value == 1 else collect(call("Abs", order))
    rest = (call("hyper2f1", a, b, a + order, z) for b, z in pairs if z is not ONE)
    return collect(multiply(a, PI if a is order is HALF else call("beta", a, order), *rest))
