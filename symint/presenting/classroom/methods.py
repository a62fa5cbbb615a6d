"""The moves that a course makes, where the engine's own rules would take a short cut."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import (
    ALGEBRAIC,
    calls,
    coefficients,
    degree,
    factored,
    is_polynomial,
    is_rational,
    radicals,
    varying_nodes,
)
from symint.core.algebra.univariate import Poly, partial_fractions
from symint.core.expression import HALF, ONE, ZERO, Expression, Power, X, factors_of, split_exponent, terms_of
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import collect, distribute, expand, replaced
from symint.solving.rules.algebraic import quadratic_roots
from symint.solving.rules.formal import change_variable, constant_root
from symint.solving.rules.general import parts, substitution
from symint.solving.rules.moves import Context, Move, Moves, U, filled, parts_of, rewritten
from symint.solving.rules.rational import rational

# For each function, its square by Pythagoras's theorem.
SQUARES = {"tan": "sec(u)**2 - 1", "cot": "csc(u)**2 - 1", "tanh": "1 - sech(u)**2", "coth": "1 + csch(u)**2"}


class PartialFraction(NamedTuple):
    """above/factor**power, where `above` has a lower degree than the factor."""

    above: Poly
    factor: Poly
    power: int


def divided(integrand: Expression) -> tuple[Expression, Expression, Expression]:
    """Divides a rational function out, and returns the quotient, the remainder and the divisor."""
    ring, numerator, factors = factored(integrand)
    divisor = math.prod((factor**count for factor, count in factors), start=ring.one)
    quotient, remainder = divmod(numerator, divisor)
    return ring.express(quotient), ring.express(remainder), ring.express(divisor)


def long_division(integrand: Expression, _: Context) -> Moves:
    if is_rational(integrand) and not is_polynomial(integrand):
        quotient, remainder, divisor = divided(integrand)
        if quotient is not ZERO:
            yield rewritten(quotient, remainder / divisor)


def fractions_of(integrand: Expression) -> Iterator[PartialFraction]:
    """Yields the partial fractions of a proper fraction, including those whose numerator is zero."""
    _, numerator, factors = factored(integrand)
    for above, (factor, count) in zip(partial_fractions(numerator, factors)[1], factors, strict=True):
        digits = []
        for power in range(count, 0, -1):
            above, digit = divmod(above, factor)
            digits.append(PartialFraction(digit, factor, power))
        yield from reversed(digits)


def into_partial_fractions(integrand: Expression, _: Context) -> Moves:
    if is_rational(integrand) and not is_polynomial(integrand) and divided(integrand)[0] is ZERO:
        ring = factored(integrand)[0]
        move = rewritten(*(ring.express_over(*each) for each in fractions_of(integrand)))
        if len(move.parts) > 1:
            yield move


def square_in(integrand: Expression) -> tuple[Expression, Expression, Expression] | None:
    """Finds a quadratic with a middle term, under a root or in a denominator.

    Returns it, the line x + b/(2*a), and the quadratic in terms of that line.
    """
    powers = (split_exponent(node) for node in varying_nodes(integrand) if isinstance(node, Power))
    for base, count in powers:
        if (count < 0 or count.denominator == 2) and (found := coefficients(base, 2)) and found[1] is not ZERO:
            values = dict(zip("abc", found, strict=True))
            rest = together(filled("c - b**2/(4*a)", **values))
            return base, distribute(filled("x + b/(2*a)", **values)), distribute(found[0] * U**2 + rest)
    return None


def complete_the_square(integrand: Expression, _: Context) -> Moves:
    if found := square_in(integrand):
        quadratic, line, completed = found
        shifted = replaced(integrand, {quadratic: completed, X: distribute(U + X - line)})
        factors = (expand(each) if is_polynomial(each) else each for each in factors_of(replaced(shifted, {U: X})))
        yield Move(ZERO, parts_of(math.prod(factors, start=ONE), at=line))


def inverse_functions(integrand: Expression, context: Context) -> Moves:
    """∫1/(a + b*x²), and ∫1/√(a + b*x²) where a or b is negative."""
    base, count = split_exponent(integrand)
    if (found := coefficients(base, 2)) and found[1] is ZERO:
        if count == -1:
            yield from rational.quadratic_denominator(integrand, context)
        elif count == -HALF.label and min(map(context.samples.usual_sign, found)) < 0:
            yield from quadratic_roots.standard_form(integrand, context)


def trigonometric_substitution(integrand: Expression, context: Context) -> Moves:
    """Substitutes for the root of a quadratic with no middle term, or for a power of one in a denominator."""
    if square_in(integrand):
        return
    if radicals(integrand):
        yield from quadratic_roots.trigonometric(integrand, context)
    for base, count in map(split_exponent, factors_of(integrand)) if is_rational(integrand) else ():
        if count < -1 and (found := coefficients(base, 2)):
            square = together(found[2] / found[0])
            if context.samples.usual_sign(square) > 0:
                width = constant_root(square, 2, context.samples)
                images = {base: filled("c/cos(u)**2", c=found[2]), X: filled("w*sin(u)/cos(u)", w=width)}
                at, dx_du = filled("atan(x/w)", w=width), filled("w/cos(u)**2", w=width)
                yield from change_variable(integrand, context.samples, at, images, dx_du)


def tangent_in(integrand: Expression) -> Expression | None:
    """Finds a tangent or cotangent whose square is to go: one that stands alone, or beside odd powers of its secant."""
    powers = dict(map(split_exponent, factors_of(in_sines(integrand))))
    for tangent in calls(integrand, *SQUARES):
        sides = dict(map(split_exponent, factors_of(in_sines(tangent))))
        if powers.keys() == sides.keys():
            above, below = (powers[each] for each in sorted(sides, key=sides.__getitem__, reverse=True))
            if above > 1 and (above == -below or (above % 2 == 0 and below % 2 and below < -above)):
                return tangent
    return None


def pythagorean_identity(integrand: Expression, _: Context) -> Moves:
    if tangent := tangent_in(integrand):
        square = filled(SQUARES[tangent.label], u=tangent.arguments[0])
        yield rewritten(*(term * integrand / tangent**2 for term in terms_of(square)))


def by_parts_on_a_pole(integrand: Expression, context: Context) -> Moves:
    """Integrates by parts with 1/(a*x + b)**n for dv, as in ∫x*exp(x)/(1 + x)**2."""
    for factor in factors_of(integrand) if degree(integrand) > ALGEBRAIC else ():
        base, count = split_exponent(factor)
        is_pole = count < -1 and coefficients(base, 1)
        if is_pole and (move := parts.with_u(integrand, collect(integrand / factor), context)):
            yield move._replace(parts=parts_of(*(together(each.coefficient * each.integrand) for each in move.parts)))


def by_parts_anyhow(integrand: Expression, context: Context) -> Moves:
    """Integrates by parts with each factor for u in turn, for a caller who insists on parts."""
    for factor in factors_of(integrand):
        if move := parts.with_u(integrand, collect(factor), context):
            yield move


def split_the_numerator(integrand: Expression, _: Context) -> Moves:
    """Splits (a*x + b)/q**n in two, for a quadratic q with no middle term. The first part then yields to u = q."""
    lines = [each for each in factors_of(integrand) if coefficients(each, 1) and each is not X]
    if len(lines) == 1 and coefficients(split_exponent(rest := collect(integrand / lines[0]))[0], 2):
        yield from () if square_in(rest) else [rewritten(*(term * rest for term in terms_of(lines[0])))]


def by_inspection(integrand: Expression, context: Context) -> Moves:
    """Substitutes a u whose derivative is a factor.

    In a rational function u must be a polynomial, since the rest is for partial fractions. A u that is the whole answer
    comes last.
    """
    moves = sorted(substitution.by_inspection(integrand, context), key=lambda move: move.parts[0].integrand is ONE)
    return islice((move for move in moves if not is_rational(integrand) or is_polynomial(move.parts[0].at)), 1)
