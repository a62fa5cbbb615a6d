"""Products of Bessel's functions over a power of x**2 + k**2, by Hankel's contour (Watson, section 13.53).

The function with the highest frequency is the mean of two Hankel functions. If the rest is even, the path closes in
the upper half plane, and leaves the residue at I*k. There that function becomes K, and each of the others becomes I.
"""

import math
from collections.abc import Iterator

from symint.core.algebra.shapes import calls
from symint.core.expression import (
    HALF,
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Expression,
    add,
    call,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.mellin.kernels import Factors
from symint.reasoning.calculus.mellin.table import BINOMIAL
from symint.reasoning.calculus.poles import MAX_ORDER, differentiated
from symint.verification.values.theorems.sonine import as_bessel
from symint.verification.values.theorems.strips import are_positive, is_positive

_SQUARE = symbol("square'")  # of k


def by_hankels_contour(integral: Integral, case: Case) -> Iterator[Expression]:
    """Yields the value of a convergent integral, if the arcs at 0 and at infinity vanish."""
    if integral.ends == (ZERO, INFINITY) and calls(integral.integrand, "besselj"):
        yield simplify(_residue(Factors(integral.integrand, integral.ends, case), case), case)


def _residue(product: Factors, case: Case) -> Expression:
    poles = [each for each in product.kernels if each.name == BINOMIAL]
    waves = sorted((each for each in product.kernels if each not in poles), key=lambda w: -case.approximately(w.scale))
    if len(poles) != 1 or poles[0].power.label != 2 or product.logarithms or product.own_logarithms:
        raise UndecidedError
    if (order := distribute(-poles[0].orders[0]).label) not in range(1, MAX_ORDER) or not waves:
        raise UndecidedError
    if not all(is_positive(each.scale, case) for each in product.kernels):
        raise UndecidedError
    if any(each.power is not ONE or each.name == "besselk" for each in waves):
        raise UndecidedError
    if (lead := case.compare(waves[0].scale, add(*(each.scale for each in waves[1:])))) < 0:
        raise UndecidedError
    orders, shifts, _ = zip(*(as_bessel(each, each.scale) for each in waves), strict=True)
    # Without a lead in frequency, nothing falls exponentially on the far arc. The power must then be below -1, since
    # a tail like 1/x can cancel on the real axis and still leave its share on the arc.
    tail = product.power - 2 * order + add(*(each - HALF for each in shifts))
    if not (lead or are_positive([-1 - tail], case)):
        raise UndecidedError
    k, power, value = _SQUARE**HALF, product.power - 1, product.constant
    for wave, side in zip(waves, (-1, *[1] * len(waves)), strict=False):
        own, shift, factor = as_bessel(wave, wave.scale)
        power += shift + side * own
        value *= factor * call("besselk" if side < 0 else "besseli", own, wave.scale * k) * k ** (-side * own)
    # What is left is a whole power of x**2. Near zero, Hankel's function has both x**order and x**-order, even if the
    # order is whole and Bessel's has only the higher one. Neither may make a pole.
    count = distribute(power / 2)
    if not (case.assumptions.is_integer(count) and are_positive([count + 1, count + 1 + orders[0]], case)):
        raise UndecidedError
    slope = differentiated(collect(value * MINUS_ONE**count * _SQUARE**count), order - 1, _SQUARE)
    square: Expression = 1 / poles[0].scale
    residue = substitute(slope, {_SQUARE.label: square}) / math.factorial(order - 1)
    return collect(MINUS_ONE ** (order - 1) * square**order * residue)
