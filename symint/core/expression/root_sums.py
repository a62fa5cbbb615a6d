"""Sums over the roots of a polynomial, between the tree's form and the written one: `RootSum(p, Lambda(z, body))`."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, count
from operator import add as plus
from operator import mul

from flint import fmpq, fmpq_poly

from symint.core.expression import (
    ROOT,
    ZERO,
    Expression,
    Number,
    Power,
    Product,
    RootSum,
    Sum,
    Symbol,
    add,
    fold,
    multiply,
    nodes,
    power,
    replace,
    root,
    root_sum,
    symbol,
)
from symint.core.expression.limits import TooLargeError
from symint.core.expression.monomials import coefficients_by_degree
from symint.errors import InputError

MAX_DEGREE, MAX_BITS = 48, 256


def bind(polynomial: Expression, name: str, body: Expression) -> Expression:
    """`name` stands for the polynomial's roots in the body. It is the polynomial's variable too, if that has several
    symbols."""
    if any(isinstance(node, RootSum) for node in nodes(polynomial, body)):
        raise _unsupported("a body with no RootSum in it")
    body = replace(body, {symbol(name): ROOT})
    if len(polynomial.symbols) > 1 or any(
        not node.symbols and not isinstance(node, Number) for node in nodes(polynomial)
    ):
        return root_sum((), body, *_symbolic_coefficients(polynomial, symbol(name)))
    return root_sum(_whole_coefficients(polynomial), body)


def _symbolic_coefficients(polynomial: Expression, variable: Symbol) -> list[Expression]:
    with suppress(TooLargeError):
        by_degree = coefficients_by_degree(polynomial, variable)
        if 0 < max(by_degree) <= MAX_DEGREE:
            return [by_degree.get(degree, ZERO) for degree in range(max(by_degree) + 1)]
    raise _unsupported(f"a polynomial of degree {MAX_DEGREE} at most, in the variable of its Lambda")


def _whole_coefficients(polynomial: Expression) -> tuple[int, ...]:
    def visit(node: Expression, parts: list[fmpq_poly]) -> fmpq_poly:
        match node:
            case Number(value):
                result = fmpq_poly([fmpq(*value.as_integer_ratio())])
            case Sum() | Product() if sum(part.degree() for part in parts) <= MAX_DEGREE**2:
                result = reduce(plus if isinstance(node, Sum) else mul, parts)
            case Power(_, Number(int(exponent))) if 0 <= exponent <= MAX_DEGREE:
                result = parts[0] ** exponent
            case _ if node.symbols and node.size == len(polynomial.symbols) == 1:
                result = fmpq_poly([0, 1])
            case _:
                raise _unsupported("a polynomial")
        if result.degree() > MAX_DEGREE or result.numer().height_bits() + result.denom().bit_length() > MAX_BITS:
            raise _unsupported(f"a polynomial of degree {MAX_DEGREE} at most, with short coefficients")
        return result

    whole = fold(polynomial, visit).numer()
    if whole.degree() < 1 or not whole[0] or whole.gcd(whole.derivative()).degree():
        raise _unsupported("a polynomial whose roots are distinct, and not 0")
    return tuple(map(int, whole.coeffs()))


def over(coefficients: Sequence[Expression], body: Expression) -> RootSum:
    """For an irreducible polynomial that is not linear."""
    if not all(isinstance(each, Number) for each in coefficients):
        return root_sum((), body, *coefficients)
    scale = math.lcm(*(each.label.denominator for each in coefficients))
    return root_sum(tuple(int(each.label * scale) for each in coefficients), body)


def free_name(taken: frozenset[str]) -> str:
    return next(name for name in chain("zw", (f"z{index}" for index in count(1))) if name not in taken)


def polynomial_with(coefficients: Sequence[Expression], variable: Expression) -> Expression:
    first, *others = coefficients
    terms = [multiply(each, power(variable, degree)) for degree, each in enumerate(others, 1) if each is not ZERO]
    return add(*terms[::-1], first)


def written_out(node: RootSum) -> Expression:
    roots = (root(node.label, index, *node.arguments[1:]) for index in range(len(node.coefficients) - 1))
    return add(*(replace(node.body, {ROOT: each}) for each in roots))


def _unsupported(needs: str) -> InputError:
    return InputError("unsupported", f"RootSum needs {needs}")
