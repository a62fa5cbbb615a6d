"""Polynomials, sines and cosines times a Gaussian, over the whole line, by completing the square."""

from symint.core.algebra.shapes import coefficients, exponent_of
from symint.core.expression import INFINITY, MINUS_INFINITY, add, substitute, symbol, terms_of
from symint.core.expression.angles import CIRCULAR, in_exponentials
from symint.core.expression.collecting import distribute, expand
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.constants import in_real_form, simplify
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.mellin.terms import Term
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.poles import differentiated
from symint.solving.definite.moves import Context, Moves

MAX_DEGREE = 24

_RATE = symbol("rate'")


def by_completing_the_square(integral: Integral, context: Context) -> Moves:
    if integral.ends != (MINUS_INFINITY, INFINITY):
        return
    total = []
    integrand = expand(in_exponentials(in_exponentials(integral.integrand), CIRCULAR), "x")
    for constant, power, logarithms, rest in map(Term.of, terms_of(integrand)):
        exponent = None if logarithms or power.label not in range(MAX_DEGREE) else exponent_of(rest)
        if exponent is None or (quadratic := coefficients(exponent, 2)) is None:
            return
        a, b, c = quadratic
        whole = formula("sqrt(pi/a)*exp(c + b**2/(4*a))", a=distribute(-a), b=_RATE, c=c)
        total.append(constant * substitute(differentiated(whole, power.label, _RATE), {_RATE.label: b}))
    yield Move("Gaussian integral", in_real_form(simplify(add(*total), context.case), context.case))
