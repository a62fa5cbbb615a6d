"""Geometric series, integrated term by term from 0 to 1: x**a*(-log(x))**k gives gamma(k + 1)/(a + 1)**(k + 1).

The denominator's roots must be roots of unity. The sums are then values of Hurwitz's zeta function.
"""

import math
from collections.abc import Iterator

from flint import fmpq_poly

from symint.core.algebra.shapes import factored, is_rational
from symint.core.expression import ONE, ZERO, Expression, X, add, call, factors_of, multiply, number, terms_of
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import EPSILON, UndecidedError
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.mellin.terms import LOGARITHM, Term
from symint.reasoning.calculus.moves import Move
from symint.solving.definite.moves import Context, Moves
from symint.solving.definite.regularisation import without_epsilon

MAX_PERIOD, MAX_TERMS = 24, 200


def by_series(integral: Integral, context: Context) -> Moves:
    if integral.ends == (ZERO, ONE):
        terms = terms_of(expand(context.simplified(integral), "x"))
        sums = [each for term in terms for each in _sums(Term.of(term))]
        if len(sums) <= MAX_TERMS:
            yield Move("series, term by term", without_epsilon(add(*sums), context.case))


def _sums(term: Term) -> Iterator[Expression]:
    constant, order, rational = term.constant * (-1) ** term.logarithms, add(number(term.logarithms + 1)), []
    for factor in factors_of(term.rest):
        base, exponent = base_and_exponent(factor)
        if base is -LOGARITHM or (base is LOGARITHM and isinstance(exponent.label, int)):
            constant, order = constant * (-1) ** (exponent.label % 2 if base is LOGARITHM else 0), order + exponent
        else:
            rational.append(factor)
    order = distribute(order)
    if "x" in order.symbols or not is_rational(multiply(*rational)):
        raise UndecidedError
    numerator, period, count = _over_a_binomial(multiply(*rational))
    weight = constant * formula("gamma(s)*p**-s", s=order + EPSILON, p=number(period))
    for degree, coefficient in numerator:
        start = distribute((term.power + degree + 1) / period)
        if not count:
            yield weight * coefficient * start ** -(order + EPSILON)
            continue
        # The coefficients of (1 - x)**-count are a polynomial in their index, and so in `start` plus the index.
        polynomial = multiply(*((X - start + step) / step for step in range(1, count)))
        for part in map(Term.of, terms_of(expand(polynomial, "x"))):
            yield weight * coefficient * part.constant * _zeta(distribute(order - part.power), start, order)


def _over_a_binomial(rational: Expression) -> tuple[list[tuple[int, Expression]], int, int]:
    """The numerator's terms, when the denominator is (1 - x**period)**count."""
    ring, numerator, factors = factored(collect(rational))
    if not ring.constants.are_rational:
        raise UndecidedError
    polynomials = [fmpq_poly(list(factor)) for factor, _ in factors]
    orders = [int((each / each[each.degree()]).numer().is_cyclotomic()) for each in polynomials]
    if not 0 < (period := math.lcm(*orders)) <= MAX_PERIOD:
        raise UndecidedError
    count = max((count for _, count in factors), default=0)
    numerator *= (ring.one - ring.x**period) ** count
    for factor, power in factors:
        numerator //= factor**power
    return [(degree, ring.constants.express(each)) for degree, each in numerator.terms()], period, count


def _zeta(order: Expression, start: Expression, order_of_gamma: Expression) -> Expression:
    """Returns Hurwitz's zeta function at order + EPSILON, as far as the limit needs it."""
    if order is ONE:
        return formula("1/e - polygamma(0, u)", e=EPSILON, u=start)
    if order_of_gamma.label in range(-MAX_TERMS, 1):  # its pole needs a further term
        if order is not ZERO:
            raise UndecidedError
        return formula("1/2 - u + e*(loggamma(u) - log(2*pi)/2)", e=EPSILON, u=start)
    return call("hurwitz_zeta", order, start)
