"""Reduces an expression to the table's primitive functions, and says where those misbehave."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from symint.algebra.expression import (
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    RootSum,
    factors_of,
    fold,
    rebuild,
    split_exponent,
)
from symint.algebra.operators import FUNCTIONS
from symint.algebra.parser import formula
from symint.algebra.root_sums import written_out
from symint.algebra.sharing import memo


def to_primitives(expression: Expression) -> Expression:
    """Replaces each defined function by its definition: `tan(u)` becomes `sin(u)/cos(u)`."""
    known: dict[Expression, Expression] = memo("primitives")

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Call) and (row := FUNCTIONS[node.label]).definition:
            (argument,) = arguments
            known[argument] = argument
            definition = row.at_zero if row.at_zero and argument is ZERO else row.definition
            return fold(formula(definition, u=argument), visit, known)
        if isinstance(node, RootSum):
            return written_out(node.label, *arguments)
        return rebuild(node, arguments)

    return fold(expression, visit, known)


class _Trouble(NamedTuple):
    poles: tuple[Expression, ...]
    edges: tuple[Expression, ...]


def poles(*expressions: Expression) -> list[Expression]:
    """The factors at whose zeros expressions of primitives are undefined."""
    return list(dict.fromkeys([pole for each in _troubles(expressions) for pole in each.poles]))


def edges(*expressions: Expression) -> list[Expression]:
    """The factors at whose zeros and poles expressions of primitives may bend, jump or turn complex."""
    return list(dict.fromkeys([edge for each in _troubles(expressions) for edge in each.edges]))


def _troubles(expressions: Iterable[Expression]) -> list[_Trouble]:
    known = memo("troubles")
    return [known.get(expression) or fold(expression, _gather, known) for expression in expressions]


def _gather(node: Expression, inner: list[_Trouble]) -> _Trouble:
    found = [trouble for trouble in inner[::-1] if trouble is not _UNTROUBLED]
    if isinstance(node, Call):
        row = FUNCTIONS[node.label]
        own = [[formula(text, u=node.argument) for text in texts] for texts in (row.poles, row.edges)]
    elif isinstance(node, Power):
        is_regular = isinstance(node.exponent, Number) and node.exponent.label >= 0
        own = [[node.base] * (not is_regular), [node.base] * (not isinstance(node.exponent.label, int))]
    else:
        own = []
    if any(own):
        found.append(_Trouble(*(tuple(bases(each)) for each in own)))
    if len(found) < 2:
        return found[0] if found else _UNTROUBLED
    all_poles, all_edges = zip(*found, strict=True)
    return _Trouble(tuple(dict.fromkeys(chain(*all_poles))), tuple(dict.fromkeys(chain(*all_edges))))


_UNTROUBLED = _Trouble((), ())


def bases(products: Iterable[Expression]) -> list[Expression]:
    """The distinct factors, less their numeric exponents. A product vanishes only where one of them does."""
    return list(dict.fromkeys(split_exponent(factor)[0] for product in products for factor in factors_of(product)))
