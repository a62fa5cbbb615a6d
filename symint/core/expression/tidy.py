"""Respellings that make a product or a sum read as it would in a textbook. They change no value that was defined."""

from collections.abc import Iterator

from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Rational,
    Sum,
    add,
    call,
    factors_of,
    fold,
    multiply,
    number,
    power,
    rebuild,
    split_coefficient,
    split_exponent,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute
from symint.core.expression.functions import FUNCTIONS, QUOTIENTS
from symint.core.expression.sharing import table
from symint.core.expression.values import common_measure, primes

_RANKS = {name: rank for rank, name in enumerate(FUNCTIONS)}


def order_factors(expression: Expression, variable: str) -> Expression:
    """Constants, then powers of the variable, then sums, then functions in the table's order."""

    def rank(factor: Expression) -> tuple[int, int]:
        base, _ = split_exponent(factor)
        if variable not in base.symbols:
            return 0, 0
        return (2, _RANKS.get(base.label, len(_RANKS))) if isinstance(base, Call) else (1, isinstance(base, Sum))

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        return rebuild(node, sorted(arguments, key=rank) if isinstance(node, Product) else arguments)

    known: dict[Expression, Expression] = table("ordered", variable)
    return fold(expression, visit, known)


def in_reading_order(value: Expression) -> Expression:
    """Returns a value with the factors of each product in a table's order: constants, symbols, sums, then functions."""

    def rank(factor: Expression) -> tuple[int, int]:
        base, _ = split_exponent(factor)
        if isinstance(base, Call) and base.symbols:
            return 4, _RANKS.get(base.label, len(_RANKS))
        if isinstance(base, Power):
            return 2 if base.base.symbols else 0, 1
        return (3 if isinstance(base, Sum | Call) else 1 if base.symbols else 0), 0

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        return rebuild(node, sorted(arguments, key=rank) if isinstance(node, Product) else arguments)

    return fold(value, visit)


def shorten(expression: Expression, variable: str) -> Expression:
    """Writes a product's sines and cosines of one angle, and their quotients, with no negative power."""
    others = []
    angles: dict[tuple[Expression, str], list[int]] = {}
    for factor in factors_of(expression):
        base, exponent = split_exponent(factor)
        if isinstance(base, Call) and isinstance(exponent, int) and (name := base.label.removesuffix("h")) in QUOTIENTS:
            counts = angles.setdefault((base.argument, base.label[len(name) :]), [0, 0])
            counts[:] = (count + exponent * each for count, each in zip(counts, QUOTIENTS[name], strict=True))
        else:
            others.append(factor)
    for (angle, kind), (sines, cosines) in angles.items():
        tangents = max(0, min(sines, -cosines)) - max(0, min(-sines, cosines))
        powers = {("sin", "csc"): sines - tangents, ("cos", "sec"): cosines + tangents, ("tan", "cot"): tangents}
        others += [power(call(pair[count < 0] + kind, angle), abs(count)) for pair, count in powers.items() if count]
    return order_factors(multiply(*others), variable)


def with_common_factor(expression: Expression) -> Expression:
    """Returns a sum with the factor that its terms share in front of it. Anything else stays as it is."""
    if not isinstance(expression, Sum):
        return expression
    coefficients, cores = zip(*map(split_coefficient, expression.arguments), strict=True)
    first, *others = (dict(map(split_exponent, factors_of(core))) for core in cores)
    bases = [base for base in first if all(base in other for other in others)]
    if not bases:
        return expression
    lowest = (collect(base ** min(each[base] for each in (first, *others))) for base in bases)
    common = collect(multiply(number(common_measure(coefficients)), *lowest))
    return collect(common * distribute(add(*(collect(term / common) for term in expression.arguments))))


def in_prime_powers(product: Expression) -> Iterator[Expression]:
    """Yields the product with powers such as 2**a and (1/4)**b joined, and then with its number taken in too."""
    exponents: dict[Expression, Expression] = {}
    constant, others = dict[Expression, Rational](), []
    for factor in factors_of(product):
        base, exponent = base_and_exponent(factor)
        if isinstance(base, Number) and base.label > 0 and exponent.symbols:
            for prime, count in primes(base.label):
                exponents[prime] = exponents.get(prime, ZERO) + count * exponent
        else:
            others.append(factor)
            if isinstance(base, Number) and isinstance(exponent, Number) and (base.label > 0 or exponent is ONE):
                for prime, count in primes(max(base.label, -base.label)):
                    constant[prime] = constant.get(prime, 0) + count * exponent.label
    if exponents:
        yield multiply(*others, *(prime ** distribute(exponent) for prime, exponent in exponents.items()))
        taken = {prime: constant.get(prime, 0) for prime in exponents}
        yield multiply(*others, *(prime ** distribute(exponents[prime] + k) / prime**k for prime, k in taken.items()))
