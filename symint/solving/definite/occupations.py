"""The integrals of Fermi and Dirac, and of Bose and Einstein, of any order and any chemical potential.

Each is a geometric series in z*exp(-k*x), times x**(s - 1)*exp(-a*x), from 0 to infinity. Term by term it gives Lerch's
function (DLMF 25.14.5), or a polylogarithm if a/k is whole. The value continues to every z that is off its cut.
"""

from symint.core.algebra.shapes import calls, exponent_of, is_exponential, linear_coefficient, varies
from symint.core.expression import (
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
    multiply,
    number,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import in_exponentials
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.mellin.terms import Term
from symint.reasoning.calculus.moves import Move
from symint.solving.definite.moves import Context, Moves

MAX_TERMS, MAX_POWER, MAX_START = 12, 8, 12


def by_lerchs_function(integral: Integral, context: Context) -> Moves:
    function = integral.integrand
    if integral.ends == (ZERO, ONE) and calls(function, "log"):
        function = simplify(at(function, call("exp", -X)) * call("exp", -X), context.case.along(lambda _: 1))
    elif integral.ends != (ZERO, INFINITY) or calls(function, "sin", "cos"):
        return
    if calls(function := in_exponentials(function), "exp"):
        terms = terms_of(expand(function, "x"))
        if len(terms) <= MAX_TERMS:
            yield Move("series, term by term", add(*(_of_term(Term.of(term), context.case) for term in terms)))


def _exponential(term: Expression) -> tuple[Expression, Expression]:
    """Returns c and r in c*exp(r*x)."""
    constant, varying = split_constant(term, X)
    if varying is ONE:
        return constant, ZERO
    if (exponent := exponent_of(varying)) is None or (rate := linear_coefficient(exponent)) is None:
        raise UndecidedError
    return collect(constant * call("exp", at(exponent, ZERO))), rate


def _binomial(base: Expression, case: Case) -> tuple[Expression, Expression, Expression, Expression]:
    """Returns c, r, z and a positive k in c*exp(r*x)*(1 - z*exp(-k*x))."""
    terms = terms_of(expand(base, "x"))
    fixed = add(*(each for each in terms if not varies(each)))
    parts = [*filter(varies, terms), *[fixed] * (fixed is not ZERO)]
    if len(parts) != 2:
        raise UndecidedError
    first, second = map(_exponential, parts)
    (scale, rate), (other, slower) = (first, second)[:: case.compare(first[1], second[1]) or 1]
    return scale, rate, collect(-other / scale), distribute(rate - slower)


def _on_the_circle(base: Expression, case: Case) -> tuple[Expression, Expression, Expression, Expression] | None:
    """Returns c, r, t and a positive k in c*exp(r*x)*(1 - 2*cos(t)*exp(-k*x) + exp(-2*k*x))."""
    parts = sorted(map(_exponential, terms_of(expand(base, "x"))), key=lambda each: case.approximately(each[1]))
    (last, slowest), (middle, between), (scale, rate) = parts
    side, cosine = split_coefficient(collect(-middle / (2 * scale)))
    is_even = last is scale and expand(rate + slowest - 2 * between) is ZERO
    if not (is_even and cosine.label == "cos" and abs(side) == 1 and case.sign(step := distribute(rate - between)) > 0):
        return None
    return scale, rate, cosine.arguments[0] if side > 0 else distribute(PI - cosine.arguments[0]), step


def _on_a_ray(angle: Expression, order: Expression, start: Expression) -> Expression:
    """Returns z times Lerch's function at z = exp(I*angle). A start that is half odd leaves polylogarithms too."""
    z, root = (call("exp", IMAGINARY_UNIT * angle / count) for count in (1, 2))
    if (doubled := distribute(2 * start)).label not in range(1, MAX_START, 2):
        return z * _lerch(z, order, start)
    return z * number(2) ** (order - 1) * (_lerch(root, order, doubled) + _lerch(-root, order, doubled))


def _of_term(term: Term, case: Case) -> Expression:
    others = [each for each in factors_of(term.rest) if not is_exponential(each)]
    if term.logarithms or len(others) != 1:
        raise UndecidedError
    weight, growth = _exponential(multiply(term.constant, *filter(is_exponential, factors_of(term.rest))))
    order, (base, power) = distribute(term.power + 1), split_exponent(others[0])
    if base.label == "log" and power == 1:
        scale, rate, z, step = _binomial(base.arguments[0], case)
        if (scale, rate, growth) != (ONE, ZERO, ZERO):
            raise UndecidedError
        return -weight * call("gamma", order) * step**-order * _lerch(z, order + 1, ONE) * z
    if not (isinstance(base, Sum) and -power in range(1, MAX_POWER)):
        raise UndecidedError
    if power == -1 and len(terms_of(expand(base, "x"))) == 3 and (circle := _on_the_circle(base, case)):
        scale, rate, angle, step = circle
        start = expand((rate - growth) / step)
        roots = (side * _on_a_ray(side * angle, order, start) for side in (1, -1))
        return (
            weight
            * call("gamma", order)
            * step**-order
            * add(*roots)
            / (2 * IMAGINARY_UNIT * scale * call("sin", angle))
        )
    scale, rate, z, step = _binomial(base, case)
    start = expand(-(growth + power * rate) / step)
    # The coefficients of (1 - z)**power are a polynomial in their index, and so in `start` plus the index.
    polynomial = multiply(*((X - start + count) / count for count in range(1, -int(power))))
    parts = map(Term.of, terms_of(expand(polynomial, "x")))
    series = add(*(part.constant * _lerch(z, distribute(order - part.power), start) for part in parts))
    return weight * scale**power * call("gamma", order) * step**-order * series


def _lerch(z: Expression, order: Expression, start: Expression) -> Expression:
    """Returns the sum of z**n/(start + n)**order from n = 0 on, as a polylogarithm where it is one."""
    if z.label in (1, -1):
        raise UndecidedError  # `termwise` has these in zeta functions, whose special values are known
    if start.label not in range(1, MAX_START):
        return call("lerchphi", z, order, start)
    first = int(start.label)
    return (call("polylogarithm", order, z) - add(*(z**n * number(n) ** -order for n in range(1, first)))) / z**first
