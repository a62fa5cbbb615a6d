"""Bounds on the terms of a series, and tests of its absolute convergence. Nothing here rests on samples."""

from contextlib import suppress

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import varies, varying_nodes
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    X,
    call,
    factors_of,
    multiply,
    nodes,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, split_constant
from symint.core.expression.primitives import to_primitives
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.convergence import converges_at
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.calculus.integrals import at
from symint.reasoning.calculus.limits import limit

_MONOTONE = ("exp", "log", "gamma", "atan")


def majorant(product: Expression, known: Assumptions, by_angles: bool = False) -> Expression:
    """Returns a product whose modulus is at least that of this one, and whose factors are not negative.

    A sine or a cosine of a real angle is at most 1. With `by_angles`, a sine is bounded by its angle instead.
    """
    return collect(multiply(*(_bound(each, known, by_angles) for each in factors_of(collect(product)))))


def _bound(factor: Expression, known: Assumptions, by_angles: bool) -> Expression:
    def is_real(part: Expression) -> bool:
        return known.signs.is_real(to_primitives(part))

    base, exponent = base_and_exponent(factor)
    is_wave = isinstance(base, Call) and base.label in ("sin", "cos") and is_real(base.argument)
    if is_wave and isinstance(exponent, Number) and exponent.label > 0:
        return majorant(base.arguments[0], known) ** exponent if by_angles and base.label == "sin" else ONE
    if factor.label == "exp" and is_real(collect(exponent * IMAGINARY_UNIT)):
        return ONE
    if not is_real(exponent):
        return call("Abs", factor)
    if isinstance(base, Number):
        return (base if base.label >= 0 else -base) ** exponent if base is not MINUS_ONE else ONE
    for side in (ONE, MINUS_ONE) if is_real(base) else ():
        if known.ask(Relation(signed := distribute(side * base), ">=")) is Truth.TRUE:
            return signed**exponent
    return call("Abs", base) ** exponent


def by_ratio(term: Expression, case: Case) -> int | None:
    """Compares with 1 the limit of the ratio of neighbouring terms in x, in modulus. Returns None if there is none."""
    with suppress(*FAILS):
        ratio = together(with_fewer_gammas(collect(to_primitives(at(term, X + 1) / term)), case))
        constant, varying = split_constant(ratio, X)
        if (far := limit(varying, INFINITY, -1, case)).kind == "finite":
            return case.compare(collect(call("Abs", constant * far.value)), ONE)
    return None


def passes_the_integral_test(term: Expression, case: Case) -> bool:
    """A real function that is built from these functions alone is monotone for large x, as Hardy showed."""
    primitive = to_primitives(term)
    functions = {node.label for node in varying_nodes(primitive) if isinstance(node, Call)}
    may_turn = any(isinstance(node, Power) and varies(node.exponent) for node in nodes(primitive))  # as (-1)**x does
    if not functions <= {*_MONOTONE, *["Abs"] * (not may_turn)} or IMAGINARY_UNIT in nodes(primitive):
        return False
    return converges_at(term, INFINITY, -1, case) is Truth.TRUE


def varying_part(term: Expression) -> Expression:
    return multiply(*filter(varies, factors_of(term)))


def tends_to_zero(term: Expression, case: Case) -> bool:
    with suppress(*FAILS):
        return (found := limit(term, INFINITY, -1, case)).kind == "finite" and found.value is ZERO
    return False
