"""A power of x, times exponentials over cosh(k*x) - cos(t), from 0 to infinity.

With y = exp(-k*x), the reciprocal of 1 - 2*y*cos(t) + y**2 is the sum of y**n*sin((n + 1)*t)/sin(t). Term by term, that
gives polylogarithms on the unit circle.
"""

from fractions import Fraction

from symint.core.algebra.shapes import calls, exponent_of, linear_coefficient, varies
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Expression,
    Sum,
    X,
    add,
    call,
    factors_of,
    terms_of,
)
from symint.core.expression.angles import in_exponentials
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, split_constant
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import UndecidedError
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.mellin.terms import Term
from symint.reasoning.calculus.moves import Move
from symint.solving.definite.moves import Context, Moves

# The sum of z**(n + 1)/(n + a)**s from n = 0, by a, where `r` is a root of z.
_SUMS = {1: "polylogarithm(s, z)", HALF.label: "2**(s - 1)*r*(polylogarithm(s, r) - polylogarithm(s, -r))"}


def by_poisson_kernel(integral: Integral, context: Context) -> Moves:
    for factor in factors_of(integral.integrand) if integral.ends == (ZERO, INFINITY) else ():
        base, exponent = base_and_exponent(factor)
        if exponent.label != -1 or not isinstance(base, Sum) or len(waves := calls(base, "cosh")) != 1:
            continue
        scale, wave = split_constant(add(*filter(varies, base.arguments)), X)
        rate = linear_coefficient(waves[0].argument)
        if wave is not waves[0] or rate is None or at(waves[0].argument, ZERO) is not ZERO:
            continue
        angle = _angle_of(collect(-add(*(each for each in base.arguments if not varies(each))) / scale))
        rate = distribute(context.case.sign(rate) * rate)
        terms = terms_of(expand(in_exponentials(collect(integral.integrand / factor)), "x"))
        total = add(*(_of_term(Term.of(term), rate, angle) for term in terms))
        yield Move("series, term by term", expand(total / scale))


def _angle_of(cosine: Expression) -> Expression:
    for shift, side in ((ZERO, 1), (PI, -1)):
        if (node := distribute(side * cosine)).label == "cos" and node.arguments:
            return distribute(node.arguments[0] + shift)
    raise UndecidedError


def _of_term(term: Term, rate: Expression, angle: Expression) -> Expression:
    """The kernel 1/(cosh(k*x) - cos(t)) is 2*y times that series. Each side of the unit circle gives one sum."""
    exponent = exponent_of(term.rest) if varies(term.rest) else ZERO
    if term.logarithms or exponent is None or at(exponent, ZERO) is not ZERO:
        raise UndecidedError
    start, order = distribute(1 - at(exponent, ONE) / rate), distribute(term.power + 1)
    if varies(exponent) and linear_coefficient(exponent) is None:
        raise UndecidedError
    sums = []
    for side in (1, -1):
        z, root = (call("exp", side * IMAGINARY_UNIT * share * angle) for share in (ONE, HALF))
        if start.label in _SUMS:
            sums.append(side * formula(_SUMS[start.label], s=order, z=z, r=root))
        elif start.label == Fraction(3, 2):
            sums.append(side * (formula(_SUMS[HALF.label], s=order, z=z, r=root) / z - HALF**-order))
        else:
            sums.append(side * z * call("lerchphi", z, order, start))
    return term.constant * formula("gamma(s)*k**-s/(I*sin(t))", s=order, k=rate, t=angle) * add(*sums)
