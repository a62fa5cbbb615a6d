"""Integral representations of special functions: those of Barnes, of Mehler and Dirichlet, and of Gegenbauer."""

from fractions import Fraction
from itertools import combinations

from symint.core.algebra.shapes import calls, exponent_of, linear_coefficient, varies
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Sum,
    X,
    add,
    call,
    factors_of,
    multiply,
    symbol,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, HYPERBOLIC, family_of, in_exponentials, in_sines
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, replaced, split_constant
from symint.core.expression.formulas import formula
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.barnes import S, barnes_integral
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.hypergeometric import series_sum
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.mellin.kernels import MAX_TERMS, Factors, groupings
from symint.reasoning.calculus.moves import Move
from symint.solving.definite.mellin import integral_of
from symint.solving.definite.moves import Context, Moves

_DISTANCE = symbol("distance'")
_AS_GAMMAS = {
    "cosh": "pi/(gamma(1/2 + I*u/pi)*gamma(1/2 - I*u/pi))",
    "sinh": "u/(gamma(1 + I*u/pi)*gamma(1 - I*u/pi))",
}


def along_a_vertical_line(integral: Integral, context: Context) -> Moves:
    """A product of functions gamma(a + I*x) and gamma(a - I*x) over the whole line is a Mellin-Barnes integral."""
    if integral.ends != (MINUS_INFINITY, INFINITY) or not calls(integral.integrand, "gamma"):
        return
    waves: dict[Expression, Expression] = {
        node: in_exponentials(node, CIRCULAR) for node in calls(integral.integrand, "sin", "cos")
    }
    for node in (each for each in calls(integral.integrand, "Abs") if each.argument.label == "gamma"):
        waves[node] = (node.argument * at(node.argument, -X)) ** Fraction(1, 2)
    function = in_sines(replaced(integral.integrand, waves))
    gammas: dict[Expression, Expression] = {
        node: formula(_AS_GAMMAS[node.label], u=node.argument) for node in calls(function, *_AS_GAMMAS)
    }
    values = []
    for term in terms_of(expand(replaced(function, gammas), "x", powers=False)):
        factors = map(_in_gammas, factors_of(at(term, -IMAGINARY_UNIT * S)))
        values.append(2 * PI * barnes_integral(multiply(*factors), context.case))
    yield Move("Mellin-Barnes integral", simplify(add(*values), context.case))


def _in_gammas(factor: Expression) -> Expression:
    base, exponent = base_and_exponent(factor)
    if S.label in base.symbols and not isinstance(base, Call):
        return formula("(gamma(u + 1)/gamma(u))**e", u=expand(base), e=exponent)
    return (
        call("gamma", expand(base.argument)) ** exponent if isinstance(base, Call) and base.label == "gamma" else factor
    )


def by_mehler(integral: Integral, context: Context) -> Moves:
    """A power of cos(x) - cos(h), or of cosh(x) - cosh(h), times a wave, has Legendre's functions for its integrals
    from 0 to h and from h on (DLMF 14.12.1, 14.12.4 and 14.12.6)."""
    edge = integral.high if integral.low is ZERO else integral.low
    if edge in (INFINITY, MINUS_INFINITY) or not (integral.low is ZERO or integral.high is INFINITY):
        return
    for factor in factors_of(integral.integrand):
        base, exponent = base_and_exponent(factor)
        kernel = next((each for each in calls(base, "cos", "cosh") if each.argument is X), None)
        if kernel is None or varies(exponent) or not isinstance(base := expand(base), Sum):
            continue
        slope = expand(replaced(base, {kernel: ONE}) - replaced(base, {kernel: ZERO}))
        if not varies(slope) and expand(base - slope * (kernel - at(kernel, edge))) is ZERO:
            rates = _rates(collect(integral.integrand / factor))
            if integral.low is ZERO:
                value = _up_to_the_edge(rates, kernel, edge, slope, exponent, context.case)
            else:
                value = _from_the_edge(rates, kernel, edge, slope, exponent, context.case)
            yield Move("Mehler-Dirichlet integral", simplify(value, context.case))


def _rates(function: Expression) -> dict[Expression, Expression]:
    """Returns the coefficient of each exp(rate*x) in a sum of waves."""
    found: dict[Expression, Expression] = {}
    for term in terms_of(expand(in_exponentials(in_exponentials(function), CIRCULAR), "x")):
        constant, wave = split_constant(term, X)
        exponent = exponent_of(wave) if varies(wave) else ZERO
        if exponent is None or (rate := linear_coefficient(exponent) if varies(wave) else ZERO) is None:
            raise UndecidedError
        rate = expand(rate)
        found[rate] = expand(found.get(rate, ZERO) + constant * call("exp", at(exponent, ZERO)))
    if len(found) > MAX_TERMS:
        raise UndecidedError
    return found


def _up_to_the_edge(
    rates: dict[Expression, Expression], kernel: Call, edge: Expression, slope: Expression, e: Expression, case: Case
) -> Expression:
    """With sin(x/2) = k*t, the base is 2*k**2*(1 - t**2), and the wave has a series in t."""
    family = family_of(kernel) or CIRCULAR
    if any(rates.get(expand(-rate)) is not weight for rate, weight in rates.items()):
        raise UndecidedError
    k, total = call(family.sine, edge / 2), []
    for rate, weight in rates.items():
        b = expand(rate if family is HYPERBOLIC else rate * IMAGINARY_UNIT)
        above = sorted((distribute(Fraction(1, 2) + side * b) for side in (1, -1)), key=lambda each: each.digest)
        total.append(weight * series_sum(above, [e + Fraction(3, 2)], collect(-family.sign * k**2), case))
    text = "k**(2*e + 1)*c**e*sqrt(pi)*gamma(e + 1)/gamma(e + 3/2)"
    return formula(text, k=k, e=e, c=-2 * family.sign * slope) * distribute(add(*total))


def _from_the_edge(
    rates: dict[Expression, Expression], kernel: Call, edge: Expression, slope: Expression, e: Expression, case: Case
) -> Expression:
    """With t = exp(h - x), the base is a product of two binomials in t."""
    if kernel.label != "cosh":
        raise UndecidedError
    text = "(c/2)**e*exp((r + e)*h)*gamma(-r - e)*gamma(e + 1)/gamma(1 - r)"
    z = collect(call("exp", -2 * edge))
    return add(
        *(
            weight * formula(text, c=slope, e=e, r=rate, h=edge) * series_sum([-e, -rate - e], [1 - rate], z, case)
            for rate, weight in rates.items()
        )
    )


def by_gegenbauer(integral: Integral, context: Context) -> Moves:
    """Two Bessel functions of one order, at a*x and b*x, are a mean of one at w*x, where w is the third side of a
    triangle with the sides a and b (DLMF 10.23.8). The integral over that triangle's angle is left."""
    if integral.ends != (ZERO, INFINITY) or len(calls(integral.integrand, "besselj", "besseli")) < 2:
        return
    case = context.case.extended(Relation(_DISTANCE, ">"), **{_DISTANCE.label: Fraction(1_237, 2**13)})
    term = Factors(integral.integrand, integral.ends, case)
    for first, second in combinations(term.kernels, 2) if not (term.logarithms or term.own_logarithms) else ():
        if first.name in ("besselj", "besseli") and first._replace(scale=second.scale) == second:
            (order,), a, b = first.orders, first.scale, second.scale
            others = [each for each in term.kernels if each is not first and each is not second]
            for kernels in groupings([first._replace(scale=_DISTANCE), *others], 2):
                inner = integral_of(kernels, distribute(term.power + 1 + order * first.power), case)
                square = a**2 + b**2 - 2 * a * b * call("cos", X)
                mean = replaced(collect(inner / _DISTANCE**order), {_DISTANCE: formula("sqrt(u)", u=square)})
                constant, rest = split_constant(collect(mean * call("sin", X) ** (2 * order)), X)
                weight = formula("(a*b/2)**n/(sqrt(pi)*gamma(n + 1/2))", a=a, b=b, n=order)
                part = (collect(term.constant * constant * weight), Integral(rest, ZERO, PI))
                yield Move("Gegenbauer's product formula", parts=(part,))
