"""Sums over the roots of a polynomial, between the tree's form and the written one: `RootSum(p, Lambda(z, body))`."""

from functools import reduce
from itertools import chain, count
from operator import add as plus
from operator import mul

from flint import fmpq, fmpq_poly

from symint.errors import InputError
from symint.expression import (
    ROOT,
    Expression,
    Number,
    Power,
    Product,
    RootSum,
    Sum,
    add,
    fold,
    multiply,
    nodes,
    number,
    power,
    replace,
    root,
    root_sum,
    symbol,
)

MAX_DEGREE, MAX_BITS = 24, 256


def bind(polynomial: Expression, name: str, body: Expression) -> Expression:
    """The polynomial is in its own one symbol, and `name` stands for its roots in the body."""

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
                raise _unsupported("a polynomial in one symbol, with rational coefficients")
        if result.degree() > MAX_DEGREE or result.numer().height_bits() + result.denom().bit_length() > MAX_BITS:
            raise _unsupported(f"a polynomial of degree {MAX_DEGREE} at most, with short coefficients")
        return result

    whole = fold(polynomial, visit).numer()
    if whole.degree() < 1 or not whole[0] or whole.gcd(whole.derivative()).degree():
        raise _unsupported("a polynomial whose roots are distinct, and not 0")
    if any(isinstance(node, RootSum) for node in nodes(body)):
        raise _unsupported("a body with no RootSum in it")
    return root_sum(tuple(map(int, whole.coeffs())), replace(body, {symbol(name): ROOT}))


def free_name(taken: frozenset[str]) -> str:
    return next(name for name in chain("zw", (f"z{index}" for index in count(1))) if name not in taken)


def polynomial_of(node: RootSum, variable: Expression) -> Expression:
    first, *others = map(number, node.label)
    terms = [multiply(each, power(variable, degree)) for degree, each in enumerate(others, 1) if each.label]
    return add(*terms[::-1], first)


def written_out(coefficients: tuple[int, ...], body: Expression) -> Expression:
    return add(*(replace(body, {ROOT: root(coefficients, index)}) for index in range(len(coefficients) - 1)))


def _unsupported(needs: str) -> InputError:
    return InputError("unsupported", f"RootSum needs {needs}")
