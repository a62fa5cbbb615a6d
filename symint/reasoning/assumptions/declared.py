"""The assumptions that SymPy's symbols carry."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from symint.core.expression import symbol
from symint.errors import Notice
from symint.reasoning.assumptions.relations import Relation

_BOUNDS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
# The most specific come first. An answer holds for more values than these allow, and so might have been simpler.
_UNUSED = (
    "zero",
    "prime",
    "composite",
    "even",
    "odd",
    "transcendental",
    "irrational",
    "noninteger",
    "imaginary",
    "polar",
)
_UNUSED_UNLESS_WHOLE = ("rational", "algebraic")
_DIGITS = 30


def declared_relations(symbols: Mapping[str, Any], variable: str) -> Iterator[Relation]:
    """`positive=True` is `> 0`. In SymPy a plain symbol may be complex, but the variable runs over the reals."""
    for name, given in symbols.items():
        if (
            given.is_number
            and (given.is_NumberSymbol or given.is_Function)
            and (value := given.evalf(_DIGITS)).is_Float
        ):
            middle = Fraction(str(value))
            margin = abs(middle) / 10 ** (_DIGITS - 5)
            yield from (Relation(symbol(name) - middle + margin, ">"), Relation(symbol(name) - middle - margin, "<"))
            continue
        if operators := [operator for fact, operator in _BOUNDS.items() if getattr(given, f"is_{fact}")]:
            yield Relation(symbol(name), operators[0])
        if name != variable and given.is_integer:
            yield Relation(symbol(name), "integer")
        elif name != variable and not given.is_real:
            yield Relation(symbol(name), "complex" if given.is_real is None else "nonreal")


def unused_facts(symbols: Mapping[str, Any], variable: str) -> Iterator[Notice]:
    for name, given in ((name, given) for name, given in symbols.items() if given.is_Symbol):
        whole = ("integer",) if name == variable else ()
        facts = (*_UNUSED, *(whole if given.is_integer else _UNUSED_UNLESS_WHOLE))
        if fact := next((fact for fact in facts if getattr(given, f"is_{fact}")), None):
            yield Notice(code="unused_assumption", message=f"the assumption that {name} is {fact} was not used")
