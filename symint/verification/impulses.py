"""Antiderivatives of integrands that hold `DiracDelta`, as distributions.

The impulses are brought to the form c*DiracDelta(x - a, k), with a constant c. Each has a known antiderivative,
and what is left is an ordinary claim.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from symint.core.algebra.shapes import calls, linear_coefficient
from symint.core.expression import (
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    nodes,
    number,
    rename,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import to_primitives
from symint.core.syntax.names import standard_names
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.impulses import MAX_ORDER, strengths
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.limits import is_continuous_at, limit
from symint.reasoning.calculus.poles import differentiated
from symint.verification.exchange import in_some_case
from symint.verification.verdict import Verification
from symint.verification.verifier import judge


class Separated(NamedTuple):
    """An expression is the sum of `impulses` and `rest`, under the conditions."""

    impulses: Expression
    antiderivative: Expression  # of the impulses
    rest: Expression
    conditions: list[Relation]


def separated(expression: Expression, variable: str, known: Sequence[Relation]) -> Separated | None:
    """Returns None if an impulse cannot be sifted, as where its weight jumps."""

    def holds_one(term: Expression) -> bool:
        return any(node.label in IMPULSE_NAMES and variable in node.symbols for node in nodes(term) if node.arguments)

    terms = terms_of(expand(add(*filter(holds_one, terms_of(expression))), variable, powers=False))
    singular, rest = add(*filter(holds_one, terms)), add(*filterfalse(holds_one, (*terms_of(expression), *terms)))
    if singular is ZERO:
        return Separated(ZERO, ZERO, rest, [])
    parameters = [each for each in known if variable not in each.expression.symbols]
    names = standard_names(singular.symbols.union(*(each.expression.symbols for each in parameters)), variable)
    found: list[tuple[Expression, Expression, int]] = []

    def sift(own: Expression, case: Case) -> bool:
        found[:] = [each for term in terms_of(expand(own, "x", powers=False)) for each in _plain(term, case)]
        return True

    if (conditions := in_some_case(singular, variable, parameters, sift)) is None:
        return None
    sums = (add(*(weight * _impulse(place, order - less) for weight, place, order in found)) for less in (0, 1))
    impulses, antiderivative = (collect(rename(each, {new: name for name, new in names.items()})) for each in sums)
    return Separated(impulses, antiderivative, rest, conditions)


def _impulse(place: Expression, order: int) -> Expression:
    offset = distribute(X - place)
    if order < 1:
        return call("Heaviside" if order else "DiracDelta", offset)
    return call("delta_derivative", offset, number(order))


def _plain(term: Expression, case: Case) -> Iterator[tuple[Expression, Expression, int]]:
    """Yields c, a and k for each part of a term. A derivative needs a linear argument, and then Leibniz's rule."""
    impulse: Call = calls(term, *IMPULSE_NAMES)[0]
    weight, order = collect(term / impulse), impulse.arguments[1].label if impulse.arguments[1:] else 0
    if calls(weight, *IMPULSE_NAMES) or order not in range(MAX_ORDER) or not case.shows_real(impulse.argument - X):
        raise UndecidedError
    if (slope := linear_coefficient(impulse.argument)) is None:
        if order:
            raise UndecidedError
        everywhere = Integral(term, MINUS_INFINITY, INFINITY)
        yield from ((simplify(each, case), place, 0) for each, place in strengths(weight, impulse, everywhere, case))
        return
    case.exclude(slope)
    place, scale = (
        collect(-at(impulse.argument, ZERO) / slope),
        slope**order * call("Abs", slope) if order else call("Abs", slope),
    )
    for count in range(order + 1):
        if not is_continuous_at(rate := differentiated(weight, count, X), place, case):
            raise UndecidedError
        yield (-1) ** count * math.comb(order, count) * at(rate, place) / scale, place, order - count


def judge_with_impulses(
    integrand: Expression, candidate: Expression, variable: str, known: Sequence[Relation]
) -> Verification:
    """Takes the impulses' own antiderivative from the candidate, and judges what is left."""
    if (given := separated(integrand, variable, known)) is None:
        return Verification("undecided")
    left = separated(candidate - given.antiderivative, variable, [*known, *given.conditions])
    if left is None or expand(left.impulses) is not ZERO:
        return Verification("undecided")
    verification = judge(given.rest, left.rest, variable, known, [*given.conditions, *left.conditions])
    if verification and _may_jump(left.rest, given.impulses, variable, [*known, *given.conditions]):
        return Verification("undecided")
    return verification


def _may_jump(rest: Expression, impulses: Expression, variable: str, known: Sequence[Relation]) -> bool:
    """Whether its steps may jump at an impulse. An ordinary claim allows that at a pole or a branch point."""

    def has_a_step(term: Expression) -> bool:
        return any(node.label in ("sign", "floor") and variable in node.symbols for node in nodes(to_primitives(term)))

    steps = add(*filter(has_a_step, terms_of(expand(rest))))
    offsets = {
        node.arguments[0] for node in nodes(impulses) if node.label in IMPULSE_NAMES and variable in node.symbols
    }
    shifted = (substitute(steps, {variable: distribute(2 * symbol(variable) - each)}) for each in offsets)
    return any(in_some_case(each, variable, known, _meets_at_zero) is None for each in shifted)


def _meets_at_zero(function: Expression, case: Case) -> bool:
    left, right = (limit(function, ZERO, side, case) for side in (-1, 1))
    return left.kind == right.kind == "finite" and case.is_zero(left.value - right.value)
