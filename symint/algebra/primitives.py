"""Reduces an expression to the table's primitive functions, and says where those misbehave."""

from collections.abc import Iterable

from symint.algebra.expression import (
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    factors_of,
    fold,
    nodes,
    rebuild,
    split_exponent,
)
from symint.algebra.operators import FUNCTIONS
from symint.algebra.parser import formula


def to_primitives(expression: Expression) -> Expression:
    """Replaces each defined function by its definition: `tan(u)` becomes `sin(u)/cos(u)`."""
    known: dict[Expression, Expression] = {}

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Call) and (row := FUNCTIONS[node.label]).definition:
            (argument,) = arguments
            known[argument] = argument
            definition = row.at_zero if row.at_zero and argument is ZERO else row.definition
            return fold(formula(definition, u=argument), visit, known)
        return rebuild(node, arguments)

    return fold(expression, visit, known)


def poles(*expressions: Expression) -> list[Expression]:
    """The factors at whose zeros expressions of primitives are undefined."""
    found = []
    for node in nodes(*expressions):
        if isinstance(node, Call):
            found += [formula(pole, u=node.argument) for pole in FUNCTIONS[node.label].poles]
        elif isinstance(node, Power) and not (isinstance(node.exponent, Number) and node.exponent.label >= 0):
            found.append(node.base)
    return bases(found)


def edges(*expressions: Expression) -> list[Expression]:
    """The factors at whose zeros and poles expressions of primitives may bend, jump or turn complex."""
    found = []
    for node in nodes(*expressions):
        if isinstance(node, Call):
            found += [formula(edge, u=node.argument) for edge in FUNCTIONS[node.label].edges]
        elif isinstance(node, Power) and not isinstance(node.exponent.label, int):
            found.append(node.base)
    return bases(found)


def bases(products: Iterable[Expression]) -> list[Expression]:
    """The distinct factors, less their numeric exponents. A product vanishes only where one of them does."""
    return list(dict.fromkeys(split_exponent(factor)[0] for product in products for factor in factors_of(product)))
