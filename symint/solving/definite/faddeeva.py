"""A Gaussian times a rational function, over the whole line, as in the Voigt profile."""

import math

from symint.core.algebra.shapes import calls, coefficients, exponent_of, factored, is_polynomial, split_rational
from symint.core.algebra.univariate import partial_fractions
from symint.core.expression import INFINITY, MINUS_INFINITY, ONE, Expression, X, add, number, terms_of
from symint.core.expression.angles import CIRCULAR, in_exponentials
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.constants import in_real_form, real_and_imaginary, simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.poles import differentiated, poles_of
from symint.solving.definite.moves import Context, Moves

MAX_TERMS = 4

# The integral of exp(c + b*t - a*t**2)/(t - x), where s is the sign of the imaginary part of x. As a function of x it
# solves y' = (b - 2*a*x)*y less a constant, which makes it Faddeeva's function (DLMF 7.7.2).
_CAUCHY_TRANSFORM = "s*I*pi*exp(c + b*x - a*x**2)*erfc(-s*I*(sqrt(a)*x - b/(2*sqrt(a))))"


def by_faddeevas_function(integral: Integral, context: Context) -> Moves:
    if integral.ends != (MINUS_INFINITY, INFINITY) or not calls(integral.integrand, "exp"):
        return
    case, (rational, other) = context.case, split_rational(integral.integrand)
    if is_polynomial(rational) or len(terms := terms_of(expand(in_exponentials(other, CIRCULAR), "x"))) > MAX_TERMS:
        return
    total: list[Expression] = []
    for weight, exponential in map(split_rational, terms):
        if (exponent := exponent_of(exponential)) is None or (quadratic := coefficients(exponent, 2)) is None:
            return
        a, b, c = quadratic
        for root, order, cofactor in poles_of(rational, case):
            if not (side := case.sign(simplify(real_and_imaginary(root, case)[1], case))):
                return
            kernel = formula(_CAUCHY_TRANSFORM, a=distribute(-a), b=b, c=c, s=number(side))
            total.append(weight * at(differentiated(cofactor * kernel, order - 1, X), root) / math.factorial(order - 1))
        if "x" in weight.symbols:
            return
    ring, numerator, factors = factored(rational)
    whole, _ = partial_fractions(numerator, factors)
    parts = ((ONE, integral.of(ring.express(whole) * other)),) if whole else ()
    yield Move("Faddeeva's function", in_real_form(simplify(collect(add(*total)), case), case), parts)
