"""The roots of polynomials, in radicals that may be complex, and partial fractions over them."""

import math
from fractions import Fraction
from typing import NamedTuple

from symint.domains.quotients import together
from symint.domains.univariate import Ring, partial_fractions
from symint.expression import ONE, ZERO, Expression, X, factors_of, multiply, number, split_coefficient, split_exponent
from symint.expression.collecting import collect, distribute
from symint.expression.limits import TooLargeError
from symint.integration.rules.formal import composed, constant_root
from symint.integration.rules.moves import Context, Moves, filled, rewritten
from symint.integration.rules.samples import Samples
from symint.integration.rules.shapes import ALGEBRAIC, degree, factored, is_rational, split_rational

MAX_DEGREE = 8


def roots_of(polynomial: Expression, samples: Samples) -> list[Expression]:
    """Of an irreducible one: a line, a binomial, or a quadratic in a power of x. Else it raises `TooLargeError`."""
    ring = Ring(X, polynomial)
    dense = ring.polynomial(polynomial)
    step = math.gcd(*(power for power, _ in dense.terms()))
    c, b, a = (ring.constants.express(dense[step * index] / dense.leading) for index in range(3))
    if dense.degree > min(MAX_DEGREE, 2 * step):
        raise TooLargeError
    if a is ZERO:
        return _of_a_constant(distribute(-c), step, samples)
    root = any_root(filled("b**2 - 4*c", b=b, c=c), 2, samples)
    return [each for side in (1, -1) for each in _of_a_constant(together((side * root - b) / 2), step, samples)]


def any_root(constant: Expression, order: int, samples: Samples) -> Expression:
    """For uses in which each root serves as well as another. So it is taken factor by factor, with no minus sign."""
    coefficient, core = split_coefficient(together(constant))
    if coefficient < 0 and samples.usual_sign(constant) >= 0:
        return constant_root(constant, order, samples)
    unit = filled("I" if order == 2 else "-1") if coefficient < 0 else ONE
    powers = (split_exponent(factor) for factor in factors_of(core))
    roots = (base ** Fraction(count, order) for base, count in powers)
    return collect(multiply(unit, number(abs(coefficient)) ** Fraction(1, order), *roots))


def _of_a_constant(constant: Expression, order: int, samples: Samples) -> list[Expression]:
    if order == 1:
        return [constant]
    if order % 2 == 0:
        root = any_root(constant, 2, samples)
        return [each for side in (1, -1) for each in _of_a_constant(distribute(side * root), order // 2, samples)]
    if order != 3:
        raise TooLargeError
    root = any_root(constant, 3, samples)
    return [filled(text, r=root) for text in ("r", "r*(-1 + I*sqrt(3))/2", "r*(-1 - I*sqrt(3))/2")]


class Fractions(NamedTuple):
    """A rational function with simple poles: a polynomial, plus residue/(x - pole) for each pole."""

    polynomial: Expression
    residues: dict[Expression, Expression]


def simple_fractions(rational: Expression, samples: Samples) -> Fractions | None:
    """None if a pole is multiple."""
    ring, numerator, factors = factored(rational)
    if any(count > 1 for _, count in factors):
        return None
    whole, numerators = partial_fractions(numerator, factors)
    residues = {}
    for above, (below, _) in zip(numerators, factors, strict=True):
        weight = ring.express(above.over(below.derivative(), below))
        residues |= {root: together(composed(weight, root)) for root in roots_of(ring.express(below), samples)}
    return Fractions(ring.express(whole), residues)


def over_complex_poles(integrand: Expression, context: Context) -> Moves:
    """∫(p/q)*g, term by term over the roots of q, for a function g that is not algebraic."""
    rational, rest = split_rational(integrand)
    if is_rational(integrand) or degree(rest) <= ALGEBRAIC:
        return
    _, numerator, factors = factored(rational)
    if (
        len(factors) == 1
        and 1 < factors[0][0].degree > numerator.degree
        and (found := simple_fractions(rational, context.samples))
    ):
        yield rewritten(*(residue * rest / distribute(X - pole) for pole, residue in found.residues.items()))
