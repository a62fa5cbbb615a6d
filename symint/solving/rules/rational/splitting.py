"""The roots of polynomials, in radicals that may be complex, and partial fractions over them."""

import math
from fractions import Fraction
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import (
    ALGEBRAIC,
    degree,
    factored,
    is_rational,
    radicals,
    split_rational,
    varies,
    varying_nodes,
)
from symint.core.algebra.univariate import Ring, partial_fractions
from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    factors_of,
    multiply,
    number,
    split_coefficient,
    split_exponent,
)
from symint.core.expression.collecting import collect, distribute, expand, replaced
from symint.core.expression.limits import TooLargeError
from symint.solving.rules.formal import composed, constant_root
from symint.solving.rules.moves import Context, Move, Moves, U, filled, parts_of, rewritten
from symint.solving.rules.powers import Algebraic, constant_factor, product_of, with_conjugates_joined
from symint.solving.rules.rational import hermite
from symint.solving.rules.samples import Samples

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
    return collect(multiply(unit, number(max(coefficient, -coefficient)) ** Fraction(1, order), *roots))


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
    residues: dict[Expression, Expression] = {}
    for above, (below, _) in zip(numerators, factors, strict=True):
        weight = ring.express(above.over(below.derivative(), below))
        residues |= {root: together(composed(weight, root)) for root in roots_of(ring.express(below), samples)}
    return Fractions(ring.express(whole), residues)


def over_complex_roots(integrand: Expression, context: Context) -> Moves:
    """∫p/q is the sum of p(r)*log(x - r)/q'(r) over the roots r of q, where radicals give them."""
    if is_rational(integrand) and integrand.symbols != {"x"} and len(factored(integrand)[2]) == 1:
        found = simple_fractions(integrand, context.samples)
        if found and found.polynomial is ZERO:
            yield Move(distribute(add(*(each * call("log", X - pole) for pole, each in found.residues.items()))))


def under_roots(integrand: Expression, context: Context) -> Moves:
    """∫(p/q)*y, term by term over the roots of q, where y holds the square roots of lines. A real form would need
    nested radicals."""
    found = Algebraic.of(integrand)
    if (
        not found
        or found.difficulty
        or any(degree(line) > 1 for line in found.branches)
        or (X in found.branches and len(found.branches) == 1)
    ):
        return
    if not any(factor.degree == 2 for factor, _ in factored(found.rational)[2]):
        return
    joined = with_conjugates_joined(found.branches)
    if len(radicals(integrand)) == 2 and joined != found.branches:  # One root of an even quadratic has a real form.
        plain = collect(found.rational * product_of(joined))
        yield Move(ZERO, parts_of(plain, coefficient=constant_factor(collect(integrand / plain))))
    else:
        yield from (
            hermite.of_a_product(integrand, context)
            if hermite.applies(integrand)
            else _by_poles(found.rational, integrand, context)
        )


def _by_poles(rational: Expression, integrand: Expression, context: Context) -> Moves:
    if found := simple_fractions(rational, context.samples):
        terms = [found.polynomial, *(residue / distribute(X - pole) for pole, residue in found.residues.items())]
        yield rewritten(*(term * integrand / rational for term in terms))


def of_one_function(integrand: Expression, context: Context) -> Moves:
    """1/(a + b*sin(x)**n) is a sum of fractions over lines in the sine, or for an even n in its square."""
    for factor in factors_of(integrand):
        base, count = split_exponent(factor)
        inner = [node for node in varying_nodes(base) if isinstance(node, Call)]
        if count != -1 or len(inner) != 1 or varies(polynomial := replaced(base, {inner[0]: U})):
            continue
        polynomial = replaced(polynomial, {U: X})
        order = 2 if expand(composed(polynomial, distribute(-X)) - polynomial) is ZERO else 1
        polynomial = composed(polynomial, collect(X ** Fraction(1, order)))
        if 1 < degree(polynomial) <= MAX_DEGREE and (
            found := simple_fractions(collect(1 / polynomial), context.samples)
        ):
            terms = (each / (inner[0] ** order - pole) for pole, each in found.residues.items())
            yield rewritten(*(term * integrand * base for term in terms))


def over_complex_poles(integrand: Expression, context: Context) -> Moves:
    """∫(p/q)*g, term by term over the roots of q, for a function g that is not algebraic."""
    rational, rest = split_rational(integrand)
    if is_rational(integrand) or degree(rest) <= ALGEBRAIC:
        return
    if any(factor.degree > 1 for factor, _ in factored(rational)[2]):
        yield from _by_poles(rational, integrand, context)
