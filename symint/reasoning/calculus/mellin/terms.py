"""Splits a product into its constant, its powers of x and of log(x), and the rest."""

from typing import NamedTuple

from symint.core.expression import (
    Expression,
    X,
    add,
    call,
    factors_of,
    multiply,
)
from symint.core.expression.collecting import base_and_exponent, distribute, split_constant

LOGARITHM = call("log", X)
MAX_LOGARITHMS = 8


class Term(NamedTuple):
    """constant * x**power * log(x)**logarithms * rest."""

    constant: Expression
    power: Expression
    logarithms: int
    rest: Expression

    @classmethod
    def of(cls, term: Expression) -> "Term":
        constant, varying = split_constant(term, X)
        powers, logarithms, rest = list[Expression](), 0, []
        for factor in factors_of(varying):
            base, exponent = base_and_exponent(factor)
            if base is X and "x" not in exponent.symbols:
                powers.append(exponent)
            elif base is LOGARITHM and exponent.label in range(MAX_LOGARITHMS):
                logarithms = exponent.label
            else:
                rest.append(factor)
        return cls(constant, distribute(add(*powers)), logarithms, multiply(*rest))
