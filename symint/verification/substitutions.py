"""Turns the assumptions that fix a parameter, or its parity, into substitutions.

`n = 2` puts 2 for n. `n even` puts 2*(n/2) for n, where `(n/2)` is the name of a new whole parameter.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from symint.core.expression import (
    IMAGINARY_UNIT,
    ZERO,
    Expression,
    Number,
    call,
    fold,
    nodes,
    rebuild,
    replace,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.errors import InputError, Notice
from symint.reasoning.assumptions.relations import Relation, is_linear


class Substitutions(NamedTuple):
    values: dict[str, Expression]  # by the names of the caller's parameters
    halves: dict[str, Expression]  # what each new parameter is in the caller's terms
    relations: list[Relation]  # the assumptions that remain


def substitutions_for(relations: Sequence[Relation], variables: Collection[str]) -> Substitutions:
    values: dict[str, Expression] = {}
    halves: dict[str, Expression] = {}
    remaining = sorted(relations, key=lambda each: each.operator in ("even", "odd"))  # equalities come first
    while relation := next((each for each in remaining if each.operator in ("=", "even", "odd")), None):
        remaining.remove(relation)
        if fixed := sorted(relation.expression.symbols.intersection(variables)):
            raise InputError("bad_assumption", f"the variable {fixed[0]} runs over the real numbers")
        if relation.operator == "=":
            found = _solution_of(relation)
        elif not (parity := _parity_of_a_symbol(relation)) or parity[0] in halves:
            found = _require_parity(relation)
        else:
            name, odd = parity
            halves[half := f"(({name} - 1)/2)" if odd else f"({name}/2)"] = (symbol(name) - odd) / 2
            found = {name: 2 * symbol(half) + odd}
            remaining.append(Relation(symbol(half), "integer"))
        values = {name: substitute(value, found) for name, value in values.items()} | found
        remaining = [new for each in remaining for new in _with_values(each, found)]
    return Substitutions(values, halves, remaining)


def _solution_of(equality: Relation) -> dict[str, Expression]:
    """Solves for the first symbol that has a number as its coefficient."""
    if (difference := collect(expand(equality.expression))) is ZERO:
        return {}
    first_term = (equality.expression.arguments or [equality.expression])[0]
    for name in sorted(difference.symbols, key=lambda name: (name not in first_term.symbols, name)):
        slope = collect(derivative(difference, name))
        if isinstance(slope, Number) and slope is not ZERO:
            value = collect(expand(symbol(name) - difference / slope))
            if name not in value.symbols:
                return {name: value}
    if not difference.symbols:
        raise InputError("bad_assumption", "the assumptions contradict one another")
    raise InputError("bad_assumption", f"write the assumption {equality} with one symbol alone on its left")


def _parity_of_a_symbol(relation: Relation) -> tuple[str, int] | None:
    """Returns the symbol whose parity follows, as that of m does from `m + 1 even`, and 1 if it is odd."""
    for name, sign in product(relation.expression.symbols, (1, -1)):
        if isinstance(shift := collect(expand(relation.expression - sign * symbol(name))).label, int):
            return name, (shift + (relation.operator == "odd")) % 2
    return None


def _require_parity(relation: Relation) -> dict[str, Expression]:
    """Checks a parity whose symbol has been replaced already."""
    half = collect(expand((relation.expression - int(relation.operator == "odd")) / 2))
    if not _is_whole(half):
        raise InputError("bad_assumption", f"the other assumptions do not make {relation}")
    return {}


def _is_whole(expression: Expression) -> bool:
    is_half = isinstance(expression.label, str) and expression.label.endswith("/2)")
    return isinstance(expression.label, int) or is_half


def _with_values(relation: Relation, values: dict[str, Expression]) -> Iterator[Relation]:
    """Yields the relation with the values put in, unless it then says nothing."""
    if relation.expression.symbols.isdisjoint(values):
        yield relation
        return
    new = relation.mapped(lambda side: collect(substitute(side, values)))
    if relation.operator == "real" and IMAGINARY_UNIT in nodes(new.expression):
        raise InputError("bad_assumption", "the assumptions contradict one another")
    if relation.operator in ("=", "even", "odd") or relation.is_comparison or not new.expression.arguments:
        if relation.operator == "integer" and not (new.expression.symbols or isinstance(new.expression.label, int)):
            raise InputError("bad_assumption", "the assumptions contradict one another")
        if new.expression.symbols or relation.operator not in ("integer", "real", "complex"):
            yield new
    elif relation.operator == "integer" and not all(name.endswith("/2)") for name in new.expression.symbols):
        raise InputError("bad_assumption", f"put the value of {relation.expression.label} into the integral itself")


def split_off_parts(relations: Sequence[Relation], warnings: list[Notice]) -> tuple[list[Relation], list[Relation]]:
    """Returns the relations on the symbols themselves, and those on their real and imaginary parts.

    `im(s) = 0` says that s is real. Any other equality of parts is left out, with a warning.
    """
    plain, parts = [], []
    for relation in relations:
        side = fold(relation.expression, _unconjugated)
        if side is relation.expression:
            plain.append(relation)
        elif relation.operator != "=":
            parts.append(relation)
        elif len(side.symbols) == 1 and relation.expression is formula("im(u)", u=symbol(min(side.symbols))):
            plain.append(Relation(symbol(min(side.symbols)), "real"))
        else:
            message = "an equality of real or imaginary parts was not used: write the parameter as in 'a + I*b'"
            warnings.append(Notice(code="unused_assumption", message=message))
    return plain, parts


def nonzero_by_parts(parts: Sequence[Relation]) -> Iterator[Relation]:
    """Yields that a linear expression is not zero, wherever a relation keeps its real part from zero."""
    for relation in (each for each in parts if each.excludes_zero):
        side = collect(expand(fold(relation.expression, _unconjugated)))
        if side.symbols and is_linear(side) and _is_real_part(relation.expression, side):
            yield Relation(side, "!=")


def _is_real_part(expression: Expression, line: Expression) -> bool:
    """Whether the expression is the line with re(s) for each s that it conjugates, and the line's numbers are real."""
    conjugated = [node.arguments[0] for node in nodes(expression) if node.label == "conjugate" and node.arguments]
    if any(each.arguments for each in conjugated) or IMAGINARY_UNIT in nodes(expression):
        return False
    names = {each.label: symbol(f"{each.label}'") for each in conjugated}
    means = {name: (symbol(name) + other) / 2 for name, other in names.items()}
    apart = replace(expression, {call("conjugate", symbol(name)): other for name, other in names.items()})
    return collect(expand(apart - substitute(line, means))) is ZERO


def _unconjugated(node: Expression, arguments: list[Expression]) -> Expression:
    return arguments[0] if node.label == "conjugate" and arguments else rebuild(node, arguments)
