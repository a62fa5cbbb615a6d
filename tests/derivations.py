"""Checks a derivation's steps with SymPy and mpmath, and nothing of symint's."""

import re
from fractions import Fraction
from random import Random

import sympy

from tests import oracle


def _slope(text, variable, symbols):
    """As text. `Subs(Integral(g, u), u, h)` has the derivative g(h)*h', and its coefficient has none."""
    names = {name: sympy.Symbol(name) for name in symbols}
    expression = sympy.parse_expr(text, names | {"Subs": sympy.Function("At"), "Integral": sympy.Function("Of")})
    x, known, slopes = sympy.Symbol(variable), [], []
    for term in sympy.Add.make_args(sympy.expand_mul(expression, deep=False)):
        integrals = [each for each in sympy.Mul.make_args(term) if each.func.__name__ in ("At", "Of")]
        if not integrals:
            known.append(term)
            continue
        (integral,) = integrals
        (integrand, bound), at = (
            (integral.args, x) if len(integral.args) == 2 else (integral.args[0].args, integral.args[2])
        )
        slopes.append((str(term / integral), str(integrand), str(bound), str(at)))
    return str(sympy.Add(*known)), slopes


def parameters_for(result):
    """Positive values that meet the result's conditions, and if possible make the integrand real somewhere."""
    names = sorted(set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", result.integrand)) - {result.variable, "pi", "E", "I"})
    random, fallback = Random(0), None
    for attempt in range(300):
        signs = (1,) if attempt < 200 else (1, -1)
        values = {name: Fraction(random.randrange(20, 400), 97) * random.choice(signs) for name in names}
        symbols = {name: sympy.Rational(value) for name, value in values.items()}
        if all(sympy.parse_expr(condition, symbols) for condition in result.conditions):
            fallback = fallback or values
            if not names or any(oracle.is_real(result.integrand, values | {result.variable: x}) for x in oracle.PLACES):
                return values
    return fallback


def step_holds(step, parameters):
    """Whether the two sides have one derivative at each of the oracle's places where the integrand is real."""
    integrand, _, variable = step["before"].removeprefix("Integral(").removesuffix(")").rpartition(", ")
    known, parts = _slope(step["after"], variable, [*parameters, variable])
    points = [parameters | {variable: place} for place in oracle.PLACES]
    defined = [point for point in points if oracle.value(integrand, point) is not None]

    def differs(point, digits):
        with oracle.mpmath.workdps(digits):
            terms = [oracle.slope(known, point, variable, digits), -oracle.value(integrand, point, digits)]
            for coefficient, inner, bound, at in parts:
                value = oracle.value(inner, parameters | {bound: oracle.value(at, point, digits)}, digits)
                terms.append(
                    oracle.value(coefficient, point, digits) * value * oracle.slope(at, point, variable, digits)
                )
            return abs(sum(terms)) > 1e-30 * (1 + sum(map(abs, terms)))

    # A function that grows very fast needs a second look, with a far smaller step.
    real = [point for point in defined if oracle.is_real(integrand, point)]
    return not any(differs(point, oracle.DIGITS) and differs(point, 8 * oracle.DIGITS) for point in real or defined)
