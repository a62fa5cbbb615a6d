"""The algebra that prepares an integrand: long division, partial fractions, completing the square."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import (
    RATIONAL,
    coefficients,
    degree,
    factored,
    is_polynomial,
    is_rational,
    radicals,
    varies,
    varying_nodes,
)
from symint.core.algebra.univariate import Poly, Ring, partial_fractions
from symint.core.expression import (
    HALF,
    ONE,
    ZERO,
    Expression,
    Power,
    X,
    add,
    factors_of,
    multiply,
    replace,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, looks_negative, replaced
from symint.core.expression.monomials import coefficients_by_degree
from symint.presenting.classroom.answers import certain_side
from symint.presenting.classroom.substitutions import differential, solved_for_the_rest
from symint.presenting.classroom.writer import StepWriter, in_reading_order, labelled, side_by_side, with_working
from symint.presenting.steps import Written
from symint.solving.rules.general import linearity
from symint.solving.rules.moves import Context, Move, Moves, U, filled, parts_of, rewritten

_CAPITALS = "ABCDFGHJKLMNPQRS"  # E and I would be read as constants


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
            yield rewritten(*terms_of(quotient), remainder / divisor)


def _factored(integrand: Expression) -> tuple[Ring, Poly, list[tuple[Poly, int]]]:
    """Returns the ring, the numerator and the denominator's factors, which are such as x - a and never a - x."""
    ring, numerator, factors = factored(integrand)
    turned = [looks_negative(ring.constants.express(factor.leading)) for factor, _ in factors]
    changes = sum(count for (_, count), is_turned in zip(factors, turned, strict=True) if is_turned)
    factors = [
        (-factor if is_turned else factor, count) for (factor, count), is_turned in zip(factors, turned, strict=True)
    ]
    factors.sort(key=lambda each: (each[0].degree, bool(each[0][0])))
    return ring, -numerator if changes % 2 else numerator, factors


def fractions_of(integrand: Expression) -> Iterator[PartialFraction]:
    """Yields the partial fractions of a proper fraction, including those whose numerator is zero."""
    _, numerator, factors = _factored(integrand)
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


def cancel(integrand: Expression, _: Context) -> Moves:
    """Cancels a factor that a numerator shares with its denominator."""
    if is_rational(integrand) and not is_polynomial(integrand):
        written = sum(-count * degree(base) for base, count in map(split_exponent, factors_of(integrand)) if count < 0)
        if sum(factor.degree * count for factor, count in factored(integrand)[2]) < written < RATIONAL:
            yield rewritten(together(integrand))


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


def split_the_numerator(integrand: Expression, _: Context) -> Moves:
    """Splits (a*x + b)/q**n in two, for a quadratic q with no middle term. The first part then yields to u = q."""
    lines = [each for each in factors_of(integrand) if coefficients(each, 1) and each is not X]
    if len(lines) == 1 and coefficients(split_exponent(rest := collect(integrand / lines[0]))[0], 2):
        yield from () if square_in(rest) else [rewritten(*(term * rest for term in terms_of(lines[0])))]


def multiply_out_brackets(integrand: Expression, context: Context) -> Moves:
    """Multiplies out brackets that hold only powers of x, and are not raised to any power themselves."""
    powers = (
        base_and_exponent(each)
        for factor in factors_of(integrand)
        for term in terms_of(factor)
        for each in factors_of(term)
    )
    if all((base is X or not varies(base)) and not varies(exponent) for base, exponent in powers):
        yield from linearity.multiply_out(integrand, context)


def root_of_a_quotient(integrand: Expression, context: Context) -> Moves:
    """√(p/q) = p/√(p*q), for two lines p and q that are positive wherever the integrand is real."""
    for factor in factors_of(integrand):
        base, count = split_exponent(factor)
        lines = dict(split_exponent(each)[::-1] for each in factors_of(base))
        if abs(count) == HALF.label and len(factors_of(base)) == 2 and lines.keys() == {1, -1}:
            above, below = (lines[1], lines[-1])[:: 1 if count > 0 else -1]
            if not (coefficients(above, 1) and coefficients(below, 1)):
                continue
            if side := certain_side(below, integrand, context.samples):
                above, below = (distribute(side * each) for each in (above, below))
                yield _with_one_root(integrand / factor, factor, above, below)


def _with_one_root(rest: Expression, root: Expression, above: Expression, below: Expression) -> Move:
    result = above / expand(above * below) ** HALF

    def write(writer: StepWriter) -> Iterator[Written]:
        yield writer.equation(root, writer.verbatim(above / (above * below) ** HALF), result)

    return with_working(rewritten(rest * result), write)


def of_a_rewriting(writer: StepWriter) -> Iterator[Written]:
    terms = (collect(part.coefficient * part.integrand) for part in in_reading_order(writer.move))
    if len(writer.move.parts) > 1:
        yield writer.equation(writer.integrand, writer.sum(*terms))


def of_rationalising(writer: StepWriter) -> Iterator[Written]:
    """Writes the integrand with its conjugate above and below, if its denominator has two terms and a square root."""
    for base, count in map(split_exponent, factors_of(writer.integrand)):
        if count == -1 and len(terms := terms_of(base)) == 2 and set(radicals(base).values()) == {2}:
            above = collect(writer.integrand * base) * (conjugate := terms[0] - terms[1])
            widened = writer.verbatim(above / (base * conjugate))
            yield writer.equation(writer.integrand, widened, above / expand(base * conjugate))
    yield from of_a_rewriting(writer)


def of_long_division(writer: StepWriter) -> Iterator[Written]:
    quotient, remainder, divisor = divided(writer.integrand)
    yield labelled("quotient", writer.write(quotient))
    yield labelled("remainder", writer.write(remainder))
    if quotient is not ONE:
        yield writer.equation(expand(quotient * divisor + remainder), writer.sum(quotient * divisor, remainder))
    yield writer.equation(writer.integrand, writer.sum(quotient, remainder / divisor))


def of_a_completed_square(writer: StepWriter) -> Iterator[Written]:
    if found := square_in(writer.integrand):
        quadratic, line, completed = found
        yield writer.equation(quadratic, replace(completed, {U: line}))
        yield from differential(writer, line)
        yield from solved_for_the_rest(writer._replace(integrand=replace(writer.integrand, {quadratic: U})), line)


def of_partial_fractions(writer: StepWriter) -> Iterator[Written]:
    """Writes the factors, the form with A and B, the equations for those, their values, and the result."""
    ring, numerator, factors = _factored(writer.integrand)
    powers = {ring.express(factor): power for factor, power in factors}
    top, product = ring.express(numerator), multiply(*(factor**power for factor, power in powers.items()))
    if not set(factors_of(collect(1 / product))) <= set(factors_of(writer.integrand)):
        yield writer.equation(writer.integrand, top / product)
    letters, names = writer.free(*_CAPITALS), dict(writer.names)
    fractions, cleared, values = list[Expression](), list[Expression](), dict[Expression, Expression]()
    for above, factor, power in fractions_of(writer.integrand):
        terms, below = [], ring.express(factor)
        for order in reversed(range(factor.degree)):
            names[(letter := symbol(f"unknown{len(values):03}")).label] = next(letters)
            terms.append(letter * X**order if order else letter)
            values[letter] = ring.constants.express(above[order])
        fractions.append(add(*terms) / below**power)
        others = powers | {below: powers[below] - power}
        cleared.append(multiply(add(*terms), *(each**count for each, count in others.items() if count)))
    writer = writer._replace(names=names)
    yield writer.equation(top / product, writer.verbatim(add(*fractions)))
    yield writer.equation(top, writer.verbatim(add(*cleared)))
    yield from _equations(writer, top, add(*cleared), powers)
    yield side_by_side(*(writer.equation(*each) for each in values.items()))
    yield from of_a_rewriting(writer)


def _equations(
    writer: StepWriter, left: Expression, right: Expression, powers: dict[Expression, int]
) -> Iterator[Written]:
    """Puts in the root of each factor if all are linear and simple, and otherwise compares coefficients."""
    lines = [found for factor, power in powers.items() if power == 1 and (found := coefficients(factor, 1))]
    if len(lines) == len(powers):
        for root in (together(-constant / slope) for slope, constant in lines):
            sides = (together(replace(side, {X: root})) for side in (left, right))
            yield labelled("at", writer.equation(*sides), writer.equation(X, root))
        return
    known, unknown = (coefficients_by_degree(expand(side), X) for side in (left, right))
    for order in sorted(unknown, reverse=True):
        line = writer.equation(unknown[order], known.get(order, ZERO))
        yield labelled("terms in", line, writer.write(X**order)) if order else labelled("constant terms", line)
