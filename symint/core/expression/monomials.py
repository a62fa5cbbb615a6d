"""Reads the coefficients of a polynomial off its terms."""

from collections import defaultdict

from symint.core.expression import ONE, Expression, Symbol, add, split_exponent, terms_of
from symint.core.expression.collecting import distribute, expand, split_constant
from symint.core.expression.limits import TooLargeError


def coefficients_by_degree(polynomial: Expression, variable: Symbol) -> dict[int, Expression]:
    """Multiplies a polynomial out, and returns the coefficient of each power that it has.

    Raises `TooLargeError` if that is too much work, or leaves a term that is not a monomial. Nothing is cancelled:
    `core.algebra.univariate.coefficients_in` does that.
    """
    terms: dict[int, list[Expression]] = defaultdict(list)
    for term in terms_of(expand(polynomial, variable.label)):
        constant, monomial = split_constant(term, variable)
        base, degree = (variable, 0) if monomial is ONE else split_exponent(monomial)
        if base is not variable or not isinstance(degree, int) or degree < 0:
            raise TooLargeError
        terms[degree].append(constant)
    return {degree: distribute(add(*constants)) for degree, constants in terms.items()}
