"""Sums and products of a rational function over the roots of a polynomial, without the roots."""

import math
from collections.abc import Sequence
from contextlib import suppress

from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.algebra.univariate import Ring
from symint.core.expression import (
    ROOT,
    Expression,
    Power,
    Product,
    Root,
    RootSum,
    Sum,
    add,
    factors_of,
    fold,
    multiply,
    nodes,
    rebuild,
    replace,
    symbol,
    terms_of,
)
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import GIVES_UP, TooLargeError
from symint.core.expression.root_sums import polynomial_with
from symint.core.expression.sharing import lasting

_Z = symbol("z#")


def with_traces(expression: Expression) -> Expression:
    """Each `RootSum` whose body is rational in the root is summed."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = rebuild(node, arguments)
        if isinstance(node, RootSum):
            with suppress(*GIVES_UP):
                return add(*(_trace(term, node.coefficients) for term in terms_of(node.body)))
        return node

    return fold(expression, visit)


def _trace(body: Expression, coefficients: Sequence[Expression]) -> Expression:
    """The sum of g over the roots of p is the coefficient of 1/z in g*p'/p, with g*p' taken modulo p."""
    outside = [each for each in factors_of(body) if ROOT not in nodes(each)]
    inner, parts = _in_symbols(multiply(*(each for each in factors_of(body) if each not in outside)), ROOT)
    p = polynomial_with(coefficients, _Z)
    ring = Ring(_Z, inner := inner * derivative(p, _Z.label), p)
    (above, below), modulus = ring.fraction(inner), ring.polynomial(p)
    total = above.over(below, modulus)[modulus.degree - 1] / modulus.leading
    return multiply(*outside, replace(ring.constants.express(total), parts))


@lasting
def norm(expression: Expression) -> Expression:
    """If it holds a `Root`, something without one that is zero wherever it is."""
    roots = [node for node in nodes(expression) if isinstance(node, Root)]
    if len(roots) == 1:
        with suppress(*GIVES_UP):
            inner, parts = _in_symbols(expression, roots[0])
            field = Field.of(inner, p := polynomial_with(roots[0].coefficients, _Z))
            sides, index = [field.convert(each).numerator for each in (inner, p)], field.index["symbol", _Z]
            monomials = [each for side in sides for each in side.monoms()]
            steps = [math.gcd(*map(int, exponents)) or 1 for exponents in zip(*monomials, strict=True)]
            left, right = (each.deflate(steps) for each in sides)  # in powers of the generators, it is far smaller
            return replace(field.express(polynomials.resultant(left, right, index).inflate(steps)), parts)
    return expression


def _in_symbols(expression: Expression, root: Expression) -> tuple[Expression, dict[Expression, Expression]]:
    """With a symbol for the root, and one for each compound part beside it in a sum. The second leads back."""
    holders: dict[Expression, bool] = {root: True}
    fold(expression, lambda _, inner: any(inner), holders)
    symbols: dict[Expression, Expression] = {root: _Z}
    for node in (node for node, holds in holders.items() if holds and node is not root):
        if not (isinstance(node, Sum | Product) or (isinstance(node, Power) and isinstance(node.exponent.label, int))):
            raise TooLargeError
        for part in node.arguments:
            if not holders[part] and not _is_polynomial(part):
                symbols.setdefault(part, symbol(f"u#{len(symbols)}"))
    return replace(expression, symbols), {name: part for part, name in symbols.items()}


def _is_polynomial(expression: Expression) -> bool:
    return all(
        not node.arguments
        or isinstance(node, Sum | Product)
        or (isinstance(node, Power) and node.exponent.label in range(100))
        for node in nodes(expression)
    )
