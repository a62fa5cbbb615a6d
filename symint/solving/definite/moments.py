"""Integrals against a weight whose moments are products of gamma functions.

One function beside the weight gives a Mellin-Barnes integral of its transform times the moments, and several give the
product of their series.
"""

from contextlib import suppress

from symint.core.expression import (
    ZERO,
    Expression,
    add,
)
from symint.core.expression.collecting import expand
from symint.reasoning.calculus.barnes import S, barnes_integral
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.mellin.kernels import groupings
from symint.reasoning.calculus.mellin.weights import Moment, powers_of_bases, readings
from symint.reasoning.calculus.moves import Move
from symint.solving.definite.cauchy_products import sum_of_products
from symint.solving.definite.moves import Context, Moves
from symint.solving.definite.regularisation import slope_at_zero


def by_moments(integral: Integral, context: Context) -> Moves:
    case = context.case
    for moments in readings(integral, case):
        with suppress(*FAILS):
            value = _total(moments, case)
            yield Move("moments of the weight, term by term", with_fewer_gammas(simplify(value, case), case))


def _total(moments: list[Moment], case: Case) -> Expression:
    plain, logarithmic = list[Expression](), list[Expression]()
    for moment in moments:
        (logarithmic if moment.core.logarithm else plain).append(moment.factor * _integral(moment, case))
    slope = slope_at_zero(expand(simplify(add(*logarithmic), case)), case) if logarithmic else ZERO
    return expand(add(*plain, slope), powers=False)


def _integral(moment: Moment, case: Case) -> Expression:
    if not (kernels := moment.core.kernels):
        return moment.beside(None)
    for (kernel,) in groupings(kernels, 1):
        return barnes_integral(kernel.of_u(S) * moment.beside(kernel), case, kernel.grows(case))
    if not moment.is_beta:
        raise UndecidedError
    (a, b), (degree, other) = moment.exponents, moment.weight.degrees
    steps = [(p / degree, q / other) for p, q in map(powers_of_bases, kernels)]
    return sum_of_products(kernels, steps, ((a + 1) / degree, (b + 1) / other), case) / degree
