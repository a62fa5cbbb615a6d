"""Integrals between the two zeros of a quadratic under a root."""

import math

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, factored, is_rational, varies
from symint.core.algebra.univariate import partial_fractions
from symint.core.expression import (
    HALF,
    PI,
    ZERO,
    Expression,
    Number,
    Power,
    X,
    add,
    factors_of,
)
from symint.core.expression.collecting import collect, expand
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.constants import in_real_form, simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.mellin.kernels import monomials
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.poles import differentiated, poles_of
from symint.solving.definite.moves import Context, Moves


def between_turning_points(integral: Integral, context: Context) -> Moves:
    """A rational function over the root of a quadratic, between the quadratic's zeros, is a sum of residues.

    The value holds the quadratic's coefficients, and not its zeros. Actions and periods of orbits are of this kind.
    """
    case = context.case
    for root in factors_of(integral.integrand) if integral.is_finite and integral.symbols else ():
        if not (isinstance(root, Power) and isinstance(root.exponent, Number) and varies(root)):
            continue
        if root.exponent.label.denominator != 2 or not is_rational(root.base):
            continue
        ring, numerator, _ = factored(root.base)
        if (found := coefficients(quadratic := ring.express(numerator), 2)) is None:
            continue
        if not all(case.ball(at(quadratic, end)).contains(0) for end in integral.ends):
            continue
        side = -case.sign(found[0])
        quadratic = expand(side * quadratic, "x")
        unit = integral.of(together(root.base / quadratic) ** root.exponent).simplified(case).integrand
        rational = collect(integral.integrand / root * unit * quadratic ** (root.exponent + HALF))
        if is_rational(rational):
            value = _around_the_cut(rational, quadratic, case)
            yield Move("residues around a cut", in_real_form(simplify(value, case), case))


def _around_the_cut(rational: Expression, quadratic: Expression, case: Case) -> Expression:
    a, b, c = coefficients(quadratic, 2) or [ZERO] * 3
    centre, square = together(-b / (2 * a)), together((b**2 - 4 * a * c) / (4 * a**2))
    ring, numerator, factors = factored(rational)
    whole = ring.express(partial_fractions(numerator, factors)[0])
    # The mean of cos(t)**k over half a turn is the middle binomial coefficient over 2**k, if k is even.
    total = [
        weight * math.comb(count, count // 2) * (square / 4) ** (count // 2) / (-a) ** HALF
        for degree, weight in monomials(at(whole, centre + X)).items()
        if (count := degree.label) % 2 == 0
    ]
    for pole, order, cofactor in poles_of(rational, case):
        if case.shows_real(pole):
            kernel = case.compare(centre, pole) * (-quadratic) ** -HALF
        else:
            kernel = formula("1/((m - x)*sqrt(-q/(x - m)**2))", m=centre, q=quadratic)
        total.append(at(differentiated(cofactor * kernel, order - 1, X), pole) / math.factorial(order - 1))
    return PI * add(*total)
