"""Turns an answer that points at parts into terms in the parts themselves."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from symint.core.expression import (
    Call,
    Expression,
    Sum,
    Symbol,
    X,
    add,
    call,
    factors_of,
    multiply,
    power,
    rebuild,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, split_constant
from symint.core.expression.derivative import derivative
from symint.models.pointers.parts import LEAF_TOKENS, UNARY_TOKENS, NamedParts
from symint.models.sketches import UNARY_TOKENS as SKETCH_CALLS
from symint.models.sketches import UnsketchableError

MAX_TERMS = 40  # that one term of an answer may stand for


def fill(named: NamedParts, answer: Expression) -> list[Expression]:
    """Returns the terms that an answer stands for, each with the coefficient 1. One that makes no sense is left out."""
    terms: list[Expression] = []
    for term in terms_of(answer):
        try:
            terms += map(collect, readings(named, term))
        except UnsketchableError:
            continue
    return [term for term in dict.fromkeys(terms) if "x" in term.symbols]


def readings(named: NamedParts, node: Expression) -> list[Expression]:
    """Returns each expression that a product of placeholders may stand for."""
    match node:
        case Symbol(name) if name in LEAF_TOKENS[: len(named.parts)]:
            return [named.parts[int(name[1:]) - 1]]
        case Call("D", part):
            return [derivative(each, "x") for each in readings(named, part)]
        case Call("atan" | "asin" as name, Call("Z", part)):
            return [arc for each in readings(named, part) for arc in _arcs(named, name, each)]
        case Call("acosh", Sum((first, second))):
            pairs = product(readings(named, first), readings(named, second))
            return [arc for pair in pairs for arc in _between(named, *pair)]
        case Call(name, variable) if name in SKETCH_CALLS and name[0] == "p" and variable is X:
            return [power(X, degree) for degree in range(int(name[1:]) + 1)]
    if node is not X and (isinstance(node, Symbol) or node.label in UNARY_TOKENS or node.label in SKETCH_CALLS):
        raise UnsketchableError
    choices = [readings(named, each) for each in node.arguments]
    if math.prod(map(len, choices)) > MAX_TERMS:
        raise UnsketchableError
    return [rebuild(node, list(arguments)) for arguments in product(*choices)]


def _arcs(named: NamedParts, name: str, part: Expression) -> Iterator[Expression]:
    """Yields the inverse functions whose derivatives have this part as their denominator, or under their root."""
    varying = [term for term in terms_of(part) if "x" in term.symbols]
    if constants := [term for term in terms_of(part) if "x" not in term.symbols]:
        pairs = [(add(*varying), add(*constants))]
    else:
        pairs = [(varying[0], varying[1]), (varying[1], varying[0])] if len(varying) == 2 else []
    for above, below in pairs:
        ratio = collect(above / below)
        is_difference = _is_negative(named, ratio if isinstance(ratio, Sum) else split_constant(ratio, X)[0])
        root = _square_root(collect(-ratio) if is_difference else ratio)
        if name == "atan":
            yield call("atanh" if is_difference else "atan", root)
        elif is_difference:
            yield call("asin" if not _is_negative(named, split_constant(below, X)[0]) else "acosh", root)
        else:
            yield call("asinh", root)


def _between(named: NamedParts, first: Expression, second: Expression) -> Iterator[Expression]:
    if "x" not in (gap := collect(first - second)).symbols and named.values(gap).all():
        yield call("acosh", (first + second) / (-gap if _is_negative(named, gap) else gap))


def _is_negative(named: NamedParts, expression: Expression) -> bool:
    return bool(named.values(expression)[0].real < 0)


def _square_root(square: Expression) -> Expression:
    """Halves each exponent, as if every factor were positive."""
    powers = map(base_and_exponent, factors_of(square))
    return collect(multiply(*(power(base, exponent * Fraction(1, 2)) for base, exponent in powers)))
