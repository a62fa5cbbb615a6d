"""Polynomials, sines, cosines and error functions times a Gaussian, over the whole line, by completing the square."""

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, coefficients, exponent_of
from symint.core.expression import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Expression,
    add,
    call,
    factors_of,
    multiply,
    split_exponent,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, in_exponentials
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case, UndecidedError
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


def with_error_functions(integral: Integral, context: Context) -> Moves:
    """The mean of erf(k*x + d) under a Gaussian is an error function, and that of two is Owen's T or an arcsine."""
    if integral.ends != (MINUS_INFINITY, INFINITY) or not calls(integral.integrand, "erf"):
        return
    total = []
    integrand = expand(in_exponentials(in_exponentials(integral.integrand), CIRCULAR), "x")
    for constant, power, logarithms, rest in map(Term.of, terms_of(integrand)):
        powers = [split_exponent(factor) for factor in factors_of(rest)]
        steps = [(base, count) for base, count in powers if base.label == "erf" and count in (1, 2)]
        exponent = exponent_of(collect(rest / multiply(*(base**count for base, count in steps))))
        if logarithms or power.label not in range(MAX_DEGREE) or not (found := exponent and coefficients(exponent, 2)):
            return
        a, b, c = distribute(-found[0]), found[1] if power is ZERO else _RATE, found[2]
        mean = _mean([base.arguments[0] for base, count in steps for _ in range(int(count))], a, b, context.case)
        whole = formula("sqrt(pi/a)*exp(c + b**2/(4*a))", a=a, b=b, c=c) * mean
        total.append(constant * substitute(differentiated(whole, power.label, _RATE), {_RATE.label: found[1]}))
    yield Move("Gaussian integral", in_real_form(simplify(add(*total), context.case), context.case))


def _mean(arguments: list[Expression], a: Expression, b: Expression, case: Case) -> Expression:
    """Returns the mean of the product of their error functions, under the density exp(b*x - a*x**2)."""
    slopes, heights = [], []
    for argument in arguments:
        if (line := coefficients(argument, 1)) is None:
            raise UndecidedError
        width = together(1 + line[0] ** 2 / a) ** HALF
        slopes.append(line[0] / width)
        heights.append(together(line[0] * b / (2 * a) + line[1]) / width)
    if len(arguments) < 2:
        return call("erf", heights[0]) if arguments else ONE
    if len(arguments) > 2:
        raise UndecidedError
    # This is the bivariate normal distribution, in Owen's form. `r` is its correlation.
    (h, k), r = map(collect, heights), collect(slopes[0] * slopes[1] / a)
    if h is k is ZERO:
        return 2 * call("asin", r) / PI
    if arguments[0] is arguments[1]:
        return formula("1 - 8*owens_t(sqrt(2)*h, sqrt(w))", h=h, w=together((1 - r) / (1 + r)))
    if _RATE.label in b.symbols:
        raise UndecidedError
    text = "owens_t(sqrt(2)*h, (k - r*h)/(h*sqrt(1 - r**2)))"
    parts = (formula(text, h=own, k=other, r=r) for own, other in ((h, k), (k, h)) if own is not ZERO)
    if ZERO in (h, k):
        return -4 * add(*parts)
    return case.sign(h) * case.sign(k) - 4 * add(*parts)
