"""Sums over a whole index, and integrals that are left as they are. Both are calls that no solver ever sees.

A sum's arguments are its term, its index and the two bounds. The index is a constant, so it is none of the symbols.
"""

import re
from dataclasses import dataclass
from itertools import count

from symint.core.expression import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    Call,
    Constant,
    Expression,
    add,
    call,
    nodes,
    number,
    replace,
    substitute,
    symbol,
)
from symint.core.expression.functions.unknown import Unknown
from symint.core.expression.tree import INDEX_MARK, index_named
from symint.errors import InputError

MAX_WRITTEN_TERMS, MAX_WRITTEN_SIZE = 100, 4_000


@dataclass(frozen=True)
class Summation:
    """A sum whose index is an ordinary symbol."""

    term: Expression
    index: str
    low: Expression
    high: Expression

    @classmethod
    def of(cls, node: Expression, taken: frozenset[str]) -> "Summation":
        """Opens a call of `Sum`. The index keeps its name unless that is taken."""
        term, index, low, high = node.arguments
        name = _unused(name_of_index(index) or "n", taken | node.symbols)
        return cls(replace(term, {index: symbol(name)}), name, low, high)

    def at(self, value: Expression) -> Expression:
        return substitute(self.term, {self.index: value})

    def closed(self) -> Expression:
        """Returns the call of `Sum`."""
        inner = {name for node in nodes(self.term) if (name := name_of_index(node))}
        index = index_named(_unused(self.index, frozenset(inner | (self.term.symbols - {self.index}))))
        return call("Sum", self.at(index), index, self.low, self.high)


def _unused(name: str, taken: frozenset[str]) -> str:
    stem = name.partition("_")[0]
    return name if name not in taken else next(new for rank in count(1) if (new := f"{stem}_{rank}") not in taken)


def name_of_index(node: Expression) -> str | None:
    """Returns the name of a sum's index, or None for any other node."""
    return node.label[:-1] if isinstance(node, Constant) and node.label.endswith(INDEX_MARK) else None


def is_sum(node: Expression) -> bool:
    return isinstance(node, Call) and node.label == "Sum"


def has_sums(*expressions: Expression) -> bool:
    return any(map(is_sum, nodes(*expressions)))


def summed(term: Expression, index: str, low: Expression, high: Expression) -> Expression:
    """Returns a sum as a caller wrote it. A short one is written out, and `a_n` is the unknown function a at n."""
    if index in low.symbols | high.symbols:
        raise InputError("syntax", f"the bounds of a sum over {index} must not hold {index}")
    if low is INFINITY or high is MINUS_INFINITY:
        raise InputError("unsupported", "a sum must run from its lower bound to its upper one")
    if not all(each.symbols or each in INFINITIES or _is_whole(each) for each in (low, high)):
        raise InputError("unsupported", "the bounds of a sum must be whole numbers, or oo")
    whole = Summation(substitute(term, _coefficients(term, index)), index, low, high)
    if isinstance(low.label, int):
        whole.at(low)  # This refuses a first term that divides by zero.
    if not (isinstance(low.label, int) and isinstance(high.label, int)):
        return whole.closed()
    if (length := high.label - low.label + 1) < 0:
        raise InputError("unsupported", "a sum must run from its lower bound to its upper one")
    if length > MAX_WRITTEN_TERMS or length * term.size > MAX_WRITTEN_SIZE:
        return whole.closed()
    return add(*(whole.at(number(low.label + step)) for step in range(length)))


def _is_whole(bound: Expression) -> bool:
    return isinstance(bound.label, int) or any(map(name_of_index, nodes(bound)))


def _coefficients(term: Expression, index: str) -> dict[str, Expression]:
    """Returns a call for each symbol that has the index as its subscript."""
    found: dict[str, Expression] = {}
    for name in term.symbols - {index}:
        stem, _, subscript = name.partition("_")
        if subscript == index:
            found[name] = call(Unknown(stem, (0,)).label, symbol(index))
        elif index in subscript and len(re.sub(r"\d", "", subscript)) <= 2:
            message = f"{name} seems to depend on {index}: write it as {stem}(...), and name {stem} in functions="
            raise InputError("ambiguous", message)
    return found
