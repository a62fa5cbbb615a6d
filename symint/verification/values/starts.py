"""Chooses the setting at which the search for cases starts. This only steers the search, and decides nothing."""

from fractions import Fraction
from itertools import product

from symint.core.algebra.shapes import varies
from symint.core.expression import IMAGINARY_UNIT, nodes
from symint.core.expression.primitives import cuts, has_unknown_function, to_primitives
from symint.core.numerics.balls import Point, midpoint, value_at
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.integrals import Integral
from symint.verification.values.regions import holds

BITS = 64
SHARES = [Fraction(count, 97) for count in (3, 43, 94)]  # of the interval, at which the integrand is looked at
FACTORS = [Fraction(3, 8), Fraction(11, 4), Fraction(1, 8), Fraction(8)]  # by which one parameter is moved


def with_real_integrand(setting: Point, integral: Integral, known: Assumptions) -> Point:
    """Returns the setting, or one near it if the integrand is real only there, as `sqrt(1 - k*x)` is for a small k.

    That is the case that is most likely to be meant, and the easiest one.
    """
    roots = [each for each in cuts(to_primitives(integral.integrand)) if varies(each)]
    names = integral.low.symbols.union(integral.high.symbols, *(each.symbols for each in roots))
    names = (names & setting.keys()) - known.integers
    if not (roots and names) or IMAGINARY_UNIT in nodes(integral.integrand) or has_unknown_function(*integral):
        return setting
    if _looks_real(integral, setting):
        return setting
    others = ({**setting, name: setting[name] * factor} for factor, name in product(FACTORS, sorted(names)))
    return next((each for each in others if holds(known.comparisons, each) and _looks_real(integral, each)), setting)


def _looks_real(integral: Integral, setting: Point) -> bool:
    places = (value_at(to_primitives(integral.inside(share)), setting, BITS) for share in SHARES)
    points = ({**setting, "x": midpoint(each.real)} for each in places if each.is_finite())
    return all(value_at(to_primitives(integral.integrand), each, BITS).imag.contains(0) for each in points)
