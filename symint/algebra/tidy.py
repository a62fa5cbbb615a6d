"""Respellings that make a product read as it would in a textbook. They never change a value."""

from symint.algebra.expression import (
    Call,
    Expression,
    Product,
    Rational,
    Sum,
    call,
    factors_of,
    fold,
    multiply,
    power,
    rebuild,
    split_exponent,
)
from symint.algebra.operators import FUNCTIONS
from symint.algebra.sharing import memo

_RANKS = {name: rank for rank, name in enumerate(FUNCTIONS)}


def order_factors(expression: Expression, variable: str) -> Expression:
    """Constants, then powers of the variable, then sums, then functions in the table's order."""

    def rank(factor: Expression) -> tuple[int, int]:
        base, _ = split_exponent(factor)
        if variable not in base.symbols:
            return 0, 0
        return (2, _RANKS[base.label]) if isinstance(base, Call) else (1, isinstance(base, Sum))

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        return rebuild(node, sorted(arguments, key=rank) if isinstance(node, Product) else arguments)

    known: dict[Expression, Expression] = memo(("ordered", variable))
    return fold(expression, visit, known)


def shorten(expression: Expression, variable: str) -> Expression:
    """Writes a product's quotients of sines and cosines as `tan`, `cot`, `sec` and `csc`."""
    others = []
    angles: dict[Expression, dict[str, Rational]] = {}
    for factor in factors_of(expression):
        base, exponent = split_exponent(factor)
        is_circular = isinstance(base, Call) and base.label in ("sin", "cos") and isinstance(exponent, int)
        if is_circular and base.label not in (exponents := angles.setdefault(base.arguments[0], {})):
            exponents[base.label] = exponent
        else:
            others.append(factor)
    for angle, exponents in angles.items():
        sines, cosines = exponents.get("sin", 0), exponents.get("cos", 0)
        tangents = max(0, min(sines, -cosines)) - max(0, min(-sines, cosines))
        counts = {("sin", "csc"): sines - tangents, ("cos", "sec"): cosines + tangents, ("tan", "cot"): tangents}
        others += [power(call(pair[count < 0], angle), max(count, -count)) for pair, count in counts.items() if count]
    return order_factors(multiply(*others), variable)
