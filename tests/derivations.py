"""Checks a derivation's steps with SymPy and mpmath, and nothing of symint's."""

from fractions import Fraction
from itertools import islice
from random import Random

import sympy

from tests import oracle
from tests.settings import draw_setting, meets, parameters_in


def _slope(text, variable, symbols):
    """As text. `Subs(Integral(g, u), u, h)` has the derivative g(h)*h', and its coefficient has none."""
    names = {name: sympy.Symbol(name) for name in symbols}
    names |= {name: sympy.Function(name) for name in ("hermite", "laguerre")}  # SymPy's own want whole degrees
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


def settings_for(integrand, variable, conditions, count=4):
    """Values of the parameters that meet the conditions: one of ordinary size, and then some of either sign
    and any size. If any of them makes the integrand real somewhere, all do."""
    names = parameters_in(integrand, variable)
    if not names:
        return [{}]

    def is_somewhere_real(setting):
        return any(oracle.is_real(integrand, setting | {variable: x}) for x in oracle.PLACES)

    random = Random(0)
    ordinary = ({name: Fraction(random.randrange(20, 400), 97) for name in names} for _ in range(20))
    ordinary = [each for each in ordinary if all(meets(each, condition) for condition in conditions)]
    wide = list(filter(None, (draw_setting(names, conditions, random) for _ in range(4 * count))))
    real = [*islice(filter(is_somewhere_real, ordinary), 1), *islice(filter(is_somewhere_real, wide), count - 1)]
    return real or [*ordinary, *wide][:1]


def is_right(integrand, answer, variable, setting):
    """An answer claims nothing for parameters that leave it undefined for every x."""
    is_undefined = all(oracle.value(answer, setting | {variable: x}) is None for x in oracle.PLACES)
    return is_undefined or oracle.is_antiderivative(integrand, answer, variable, **setting)


def step_holds(step, parameters, places=oracle.PLACES):
    """Whether the two sides have one derivative at each of the places where the integrand is real."""
    integrand, _, variable = step["before"].removeprefix("Integral(").removesuffix(")").rpartition(", ")
    known, parts = _slope(step["after"], variable, [*parameters, variable])
    points = [parameters | {variable: place} for place in places]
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
    return not any(differs(point, 60) and differs(point, 8 * oracle.DIGITS) for point in real or defined)
