"""A polynomial times a Gaussian over all of space, in any dimension. Each step is exact."""

import math
from collections.abc import Sequence

from symint.core.algebra.quotients import together
from symint.core.expression import (
    HALF,
    PI,
    ZERO,
    Call,
    Expression,
    add,
    call,
    factors_of,
    multiply,
    symbol,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, in_exponentials
from symint.core.expression.collecting import collect, expand
from symint.core.expression.monomials import coefficients_by_degree
from symint.reasoning.calculus.cases import UndecidedError
from symint.verification.values.multiple.inequalities import shortest

MAX_DEGREE, MAX_TERMS = 24, 16


def gaussian_integral(integrand: Expression, variables: Sequence[str]) -> tuple[Expression, list[Expression]]:
    """Returns the integral, and the pivots that must be positive for that. Raises one of `FAILS` for any other kind.

    Completing the square in one variable after another is Gaussian elimination on the quadratic form. The variables
    are taken in the order given, and each integral converges if its pivot is positive, whatever its linear term.
    """
    polynomials: dict[Expression, list[Expression]] = {}
    for term in terms_of(expand(in_exponentials(in_exponentials(integrand), CIRCULAR))):
        exponentials = [each for each in factors_of(term) if isinstance(each, Call) and each.label == "exp"]
        rest = multiply(*(each for each in factors_of(term) if each not in exponentials))
        polynomials.setdefault(expand(add(*(each.argument for each in exponentials))), []).append(rest)
    if len(polynomials) > MAX_TERMS:
        raise UndecidedError
    values, pivots = [], []
    for exponent, terms in polynomials.items():
        polynomial, own = add(*terms), []
        for name in variables:
            polynomial, exponent, pivot = _over_one(polynomial, exponent, name, frozenset(variables))
            own.append(pivot)
        scale = PI ** (len(own) * HALF) / shortest(multiply(*own)) ** HALF
        values.append(scale * shortest(polynomial) * call("exp", shortest(exponent)))
        pivots += own
    return collect(add(*values)), list(dict.fromkeys(pivots))


def _over_one(
    polynomial: Expression, exponent: Expression, name: str, variables: frozenset[str]
) -> tuple[Expression, Expression, Expression]:
    """Returns p, q and a, where p*exp(q)*sqrt(pi/a) is the integral over one variable."""
    form = coefficients_by_degree(exponent, symbol(name))
    weights = coefficients_by_degree(polynomial, symbol(name))
    if max(form) != 2 or max(weights) > MAX_DEGREE or not form[2].symbols.isdisjoint(variables):
        raise UndecidedError
    if (pivot := together(-form[2])) is ZERO:
        raise UndecidedError
    mean, variance = form.get(1, ZERO) / (2 * pivot), 1 / (2 * pivot)
    moments = (
        weight * math.comb(degree, even) * math.prod(range(1, even, 2)) * variance ** (even // 2) * mean**odd
        if (odd := degree - even)
        else weight * math.prod(range(1, even, 2)) * variance ** (even // 2)
        for degree, weight in weights.items()
        for even in range(0, degree + 1, 2)
    )
    return collect(add(*moments)), collect(form.get(0, ZERO) + pivot * mean**2), pivot
