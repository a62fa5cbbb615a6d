"""Over one period, a function whose Fourier coefficients are known, times a trigonometric polynomial.

With z = exp(I*w*x), the functions are the exponential and the logarithm of c + p*z + q/z. The first has Bessel
functions for coefficients (the Jacobi-Anger expansion), and the second those of two geometric series.
"""

from collections import defaultdict
from contextlib import suppress

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, exponent_of, linear_coefficient, varying_nodes
from symint.core.expression import HALF, IMAGINARY_UNIT, MINUS_ONE, ONE, PI, ZERO, Expression, X, add, call, terms_of
from symint.core.expression.angles import CIRCULAR, family_of, in_exponentials
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import in_real_form, simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.moves import Move
from symint.solving.definite.moves import Context, Moves

MAX_TERMS = 40


def by_coefficients(integral: Integral, context: Context) -> Moves:
    case, function = context.case, integral.integrand
    holders = calls(function, "exp", "log", "sin", "cos", "sinh", "cosh")
    holds_an_angle = (family_of(node) is CIRCULAR for each in holders for node in varying_nodes(each.argument))
    if not (integral.is_finite and any(holds_an_angle)):
        return
    period = distribute(integral.high - integral.low)
    terms = terms_of(expand(in_exponentials(in_exponentials(function), CIRCULAR), "x"))
    if len(terms) <= MAX_TERMS:
        total = period * add(*(_mean(term, collect(2 * PI * IMAGINARY_UNIT / period), case) for term in terms))
        yield Move("Fourier series", in_real_form(simplify(total, case), case))


def _mean(term: Expression, rate: Expression, case: Case) -> Expression:
    constant, varying = split_constant(term, X)
    if logarithms := calls(varying, "log"):
        index, weight = _monomial(collect(varying / logarithms[-1]), rate, case)
        for count in (1, 2):  # sin(x) has the period pi only once it is squared
            with suppress(UndecidedError):
                c, p, q = _three_terms(expand(logarithms[-1].argument ** count), rate, case)
                return constant * weight * _of_logarithm(c, p, q, index, case) / count
    if (exponent := ZERO if varying is ONE else exponent_of(varying)) is None:
        raise UndecidedError
    line = add(*filter(linear_coefficient, terms_of(exponent := expand(exponent, "x"))))
    index, weight = _monomial(collect(call("exp", line)), rate, case)
    c, p, q = _three_terms(distribute(exponent - line), rate, case)
    return constant * weight * call("exp", c) * _of_exponential(p, q, index, case)


def _laurent(function: Expression, rate: Expression, case: Case) -> dict[Expression, Expression]:
    """The coefficients of a sum of whole powers of z = exp(rate*x), by exponent."""
    found = defaultdict(list)
    for constant, wave in (split_constant(term, X) for term in terms_of(expand(function, "x"))):
        exponent = ZERO if wave is ONE else exponent_of(wave)
        if exponent is None or (own := ZERO if wave is ONE else linear_coefficient(exponent)) is None:
            raise UndecidedError
        if not case.assumptions.is_integer(index := expand(own / rate)):
            raise UndecidedError
        found[index].append(constant * call("exp", at(exponent, ZERO)))
    return {index: expand(add(*parts)) for index, parts in found.items()}


def _monomial(function: Expression, rate: Expression, case: Case) -> tuple[Expression, Expression]:
    if len(found := _laurent(function, rate, case)) != 1:
        raise UndecidedError
    return found.popitem()


def _three_terms(function: Expression, rate: Expression, case: Case) -> list[Expression]:
    found = _laurent(function, rate, case)
    if found.keys() - {ZERO, ONE, MINUS_ONE} or not found.keys() >= {ONE, MINUS_ONE}:
        raise UndecidedError
    return [found.get(index, ZERO) for index in (ZERO, ONE, MINUS_ONE)]


def _of_exponential(p: Expression, q: Expression, index: Expression, case: Case) -> Expression:
    """The mean of z**index*exp(p*z + q/z). Either root of p*q will do."""
    name, square = "besseli", expand(p * q)
    if not case.shows_real(square):
        raise UndecidedError
    if case.approximately(square) < 0:
        name, square = "besselj", distribute(-square)
    roots = (expand(factor * p) for factor in (ONE, MINUS_ONE, IMAGINARY_UNIT, -IMAGINARY_UNIT))
    exact = [root for root in roots if expand(root * root - square) is ZERO]
    root = max(exact, key=case.approximately, default=square**HALF)
    return together(q / root) ** index * call(name, index, 2 * root)


def _of_logarithm(c: Expression, p: Expression, q: Expression, index: Expression, case: Case) -> Expression:
    """The mean of z**index*log(c + p*z + q/z), where the argument is scale*(1 + p*z/scale)*(1 + q/(z*scale))."""
    square = together(expand(c * c - 4 * p * q))
    if not case.shows_real(square) or case.sign(square) < 0 or case.sign(c) < 0:
        raise UndecidedError
    scale = together(simplify((c + square**HALF) / 2, case))
    if not (side := case.sign(index)):
        return call("log", scale)
    return formula("-(-r)**k/k", r=together((q if side > 0 else p) / scale), k=side * index)
