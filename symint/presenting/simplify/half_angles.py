"""Makes the integral of a square root such as sqrt(a + a*cos(t)) continuous where that root is zero.

The root is |cos(t/2)| times another, and the answer jumps because it holds sin(t) over the root. That quotient is
(-1)**n*sin(t/2) over the other root, where n counts the zeros. So one `floor` gives the signs, and cancels the jumps.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import radicals, varies
from symint.core.expression import (
    HALF,
    MINUS_ONE,
    ONE,
    Call,
    Expression,
    Power,
    Symbol,
    add,
    call,
    factors_of,
    fold,
    multiply,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.angles import family_of
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced
from symint.core.expression.primitives import to_primitives
from symint.core.expression.tidy import with_common_factor
from symint.core.numerics.floats import evaluate
from symint.presenting.simplify.factoring import slowest_angle
from symint.presenting.simplify.kinks import KINKS, SINE, Kink, continued, in_levels, is_in_levels, order_at_the_zero
from symint.presenting.simplify.phases import Phases
from symint.presenting.simplify.polish import with_real_argument
from symint.presenting.simplify.spelling import shortest
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import U, filled
from symint.solving.rules.samples import is_real
from symint.verification.exact import is_undefined

_SCALE = symbol("scale'")  # the logarithm of a parameter's size


def with_half_angles(answer: Expression, integrand: Expression, phases: Phases) -> Expression | None:
    """Returns a continuous antiderivative, which may be complex, or None if the answer is not of this kind."""
    if 2 not in radicals(integrand).values() or not (found := slowest_angle(integrand)):
        return None
    given = composed(integrand, found[1])
    kinks = ((kink, rest) for kink in KINKS for rest in _cofactors(given, kink).values())
    return next(filter(None, (_for_one_kink(answer, given, found, *each, phases) for each in kinks)), None)


def _for_one_kink(
    answer: Expression,
    given: Expression,
    line: tuple[Expression, Expression],
    kink: Kink,
    cofactor: Expression,
    phases: Phases,
) -> Expression | None:
    """`given` is the integrand as a function of its angle, and `line` is that angle with its inverse."""
    angle, inverse = line
    odd, others = [], []
    for term in terms_of(expand(answer, "x", powers=False)):
        if not _cofactors(in_x := composed(term, inverse), kink):
            others.append(term)
        elif image := _regular_term(in_x, kink):
            odd.append(image)
        else:
            return None
    total = distribute(add(*odd))
    if is_undefined(to_primitives(height := _at_the_zero(total, given, kink, cofactor, phases))):
        return None  # The integrand is not bounded there.
    return distribute(add(*others, continued(_grouped(total), height, kink, angle)))


def _cofactors(function: Expression, kink: Kink) -> dict[Expression, Expression]:
    """Returns each radicand of a square root that is 1 + u times a function of u, with that function."""
    found = {}
    for radicand, order in radicals(function).items():
        if order == 2 and is_in_levels(rest := together(in_levels(radicand, kink))) and order_at_the_zero(rest) == 1:
            found[radicand] = together(rest / (1 + U))
    return found


def _regular_term(term: Expression, kink: Kink) -> Expression | None:
    """Returns the term divided by the sign of cos(h), in u and sin(h). It is None unless that is odd in sin(h)."""
    kernels = [each for each in factors_of(term) if isinstance(each, Call) and varies(each) and not family_of(each)]
    if all(is_in_levels(in_levels(each.arguments[-1], kink)) for each in kernels):
        regular = _regular_product(collect(term / multiply(*kernels)), kink)
        return regular and collect(regular * in_levels(multiply(*kernels), kink))
    if len(kernels) > 1 or kernels[0].function.parity != "odd" or varies(weight := collect(term / kernels[0])):
        return None
    argument = _regular_product(kernels[0].argument, kink)
    return argument and collect(weight * call(kernels[0].label, argument))


def _regular_product(product: Expression, kink: Kink) -> Expression | None:
    """Writes the product as q*w/sqrt(r*(1 + u)), and returns q*sqrt(2)*sin(h)/sqrt(r) if q has no pole at the zero."""
    cofactors, roots, plain = _cofactors(product, kink), list[Expression](), list[Expression]()
    for base, count in map(split_exponent, factors_of(product)):
        if isinstance(base, Power) and varies(base) and not varies(base.exponent):  # its exponent is a symbol
            if not is_in_levels(radicand := in_levels(base.base, kink)) or order_at_the_zero(together(radicand)):
                return None
            roots.append((radicand**base.exponent) ** count)
        elif isinstance(count, int) or not varies(base):
            plain.append(base**count)
        elif base in cofactors:
            plain.append(base ** int(count + HALF.label))
            roots.append(cofactors.pop(base) ** -HALF)
        elif is_in_levels(radicand := in_levels(base, kink)):
            plain.append(base ** (count // 1))
            roots.append(radicand ** (count % 1))
        else:
            return None
    quotient = together(in_levels(collect(multiply(*plain) / filled(kink.companion)), kink))
    if (
        len(_cofactors(product, kink)) != 1
        or cofactors
        or not is_in_levels(quotient)
        or order_at_the_zero(quotient) < 0
    ):
        return None
    whole = collect(multiply(filled("sqrt(2)"), SINE, *roots))
    (rest,) = _cofactors(product, kink).values()
    return shortest(
        [collect(quotient * whole), collect(together(quotient / rest) * collect(whole / rest**-HALF) * rest**HALF)]
    )


def _grouped(total: Expression) -> Expression:
    """Adds up the terms that have no inverse function, if that is shorter."""
    plain = [term for term in terms_of(total) if SINE in factors_of(term)]
    joined = shortest([with_common_factor(distribute(add(*plain))), together(distribute(add(*plain)))])
    return with_common_factor(distribute(total - add(*plain) + joined)) if plain else total


def _at_the_zero(
    total: Expression, integrand: Expression, kink: Kink, cofactor: Expression, phases: Phases
) -> Expression:
    """Returns the value there. A parameter under the root gets the sign for which the integrand is real nearby."""
    parameters = [each for each in factors_of(cofactor) if isinstance(each, Symbol) and each is not U]
    sides = {each: side for each in parameters[:1] for side in _real_sides(integrand, kink, each)}
    if len(frozenset[str]().union(*(each.symbols for each in radicals(integrand))) - {"x"}) > 1:
        sides = {each: side for each, side in sides.items() if phases.side(each) == side}  # Other roots have a say.
    images: dict[Expression, Expression] = {each: side * call("exp", _SCALE) for each, side in sides.items()}
    value = fold(replaced(total, {U: MINUS_ONE, SINE: ONE, **images}), _with_real_arguments)
    for parameter, side in sides.items():
        size = side * parameter if phases.side(parameter) == side else call("Abs", parameter)
        value = replaced(value, {_SCALE: call("log", size)})
    return shortest([value, with_common_factor(value)])


def _real_sides(integrand: Expression, kink: Kink, parameter: Symbol) -> Iterator[int]:
    point: dict[str, Any] = {name: np.complex128(0.7) for name in integrand.symbols}
    point["x"] = evaluate(filled(kink.zero), {}, {}) - 0.1
    for side in (-1, 1):
        if is_real(evaluate(integrand, point | {parameter.label: np.complex128(side)}, {})):
            yield side


def _with_real_arguments(node: Expression, arguments: list[Expression]) -> Expression:
    node = recollect(node, arguments)
    return with_real_argument(node.label, node.arguments[0]) or node if isinstance(node, Call) else node
