"""Recognises kinds of expression in x: polynomials, rational functions, radicals and exponentials."""

import math
from fractions import Fraction

from symint.core.algebra.univariate import Poly, Ring
from symint.core.expression import (
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, distribute, expand
from symint.core.expression.monomials import coefficients_by_degree
from symint.core.expression.primitives import to_primitives
from symint.core.expression.sharing import lasting, shared, table

RATIONAL, ALGEBRAIC, TRANSCENDENTAL = 10**9, 10**10, math.inf  # stand-ins for a degree


def varies(expression: Expression) -> bool:
    return "x" in expression.symbols


@lasting
def degree(expression: Expression) -> float:
    """Of a polynomial in x, as it is written; else one of the stand-ins."""
    known: dict[Expression, float] = table("degrees")
    return fold(expression, _degree, known)


def _degree(node: Expression, inner: list[float]) -> float:
    if not varies(node) or node is X:
        return int(node is X)
    highest = max(inner)
    if isinstance(node, Sum | Product):
        return highest if isinstance(node, Sum) or highest >= RATIONAL else min(sum(inner), RATIONAL)
    if not (isinstance(node, Power) and isinstance(node.exponent, Number)):
        return TRANSCENDENTAL
    if not isinstance(exponent := node.exponent.label, int):
        return max(highest, ALGEBRAIC)
    return max(highest, RATIONAL) if exponent < 0 or highest >= RATIONAL else min(highest * exponent, RATIONAL)


def is_polynomial(expression: Expression) -> bool:
    return degree(expression) < RATIONAL


def is_rational(expression: Expression) -> bool:
    return degree(expression) <= RATIONAL


@lasting
def coefficients(expression: Expression, order: int) -> list[Expression] | None:
    """Returns the coefficients of a polynomial in x of exactly that degree, highest first."""
    if degree(expression) != order:
        return None
    by_degree = coefficients_by_degree(expression, X)
    found = [by_degree.get(power, ZERO) for power in range(order, -1, -1)]
    return None if found[0] is ZERO else found


def linear_coefficient(expression: Expression) -> Expression | None:
    """Returns the slope of a linear expression, or None for any other."""
    return found[0] if (found := coefficients(expression, 1)) else None


@lasting
def varying_nodes(expression: Expression) -> list[Expression]:
    """Inner ones first."""
    return [node for node in nodes(expression) if varies(node)]


def calls(expression: Expression, *names: str) -> list[Call]:
    return [node for node in varying_nodes(expression) if isinstance(node, Call) and node.label in names]


def radicals(expression: Expression) -> dict[Expression, int]:
    """Each radicand that varies, with the least common denominator of its exponents."""
    found: dict[Expression, int] = {}
    for base, exponent in map(split_exponent, varying_nodes(expression)):
        if not isinstance(exponent, int):
            found[base] = math.lcm(found.get(base, 1), exponent.denominator)
    return found


def split_rational(expression: Expression) -> tuple[Expression, Expression]:
    """The factors that are rational in x, and the others."""
    factors = factors_of(expression)
    return multiply(*filter(is_rational, factors)), multiply(*(part for part in factors if not is_rational(part)))


@shared
def factored(rational: Expression) -> tuple[Ring, Poly, list[tuple[Poly, int]]]:
    """The numerator, and the denominator's factors with their powers."""
    ring = Ring(X, rational)
    return ring, *ring.factored(rational)


def is_exponential(factor: Expression) -> bool:
    base, exponent = base_and_exponent(factor)
    return varies(exponent) and not varies(base)


def exponent_of(product: Expression) -> Expression | None:
    """g, if the product is one of exponentials, and equal to exp(g)."""
    if not all(map(is_exponential, factors_of(product))):
        return None
    powers = map(base_and_exponent, factors_of(product))
    return distribute(add(*(exponent * call("log", base) for base, exponent in powers)))


def as_level_of_monotonic(factor: Expression) -> tuple[Call | Power, Expression] | None:
    """Returns g(u) and c, if the factor is a constant times g(u) - c for a root or a function g with an inverse."""
    terms = terms_of(distribute(to_primitives(factor)))
    if len(varying := [term for term in terms if term.symbols]) != 1:
        return None
    kernel = multiply(*(each for each in factors_of(varying[0]) if each.symbols))
    is_root = isinstance(kernel, Power) and isinstance(kernel.exponent.label, Fraction) and kernel.exponent.label > 0
    is_invertible = isinstance(kernel, Call) and kernel.function.inverse and not kernel.function.is_step
    if not (isinstance(kernel, Call | Power) and (is_root or is_invertible)):
        return None
    return kernel, expand((varying[0] - add(*terms)) * kernel / varying[0])
