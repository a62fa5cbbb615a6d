"""Shows that a rewritten expression is defined wherever the original was.

An identity holds only where both of its sides are defined. So `gamma(a + 1)` may become `a*gamma(a)` for a > 0, but
not in a region that holds a = 0.
"""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from symint.core.algebra.quotients import factored_in_kernels
from symint.core.expression import (
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    factors_of,
    fold,
    rebuild,
    split_exponent,
)
from symint.core.expression.collecting import collect, distribute, expand, looks_negative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import definition_of, gamma_argument, own_poles, to_primitives
from symint.core.expression.sharing import lasting, table
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.rewriting.region import Region

MAX_FACTORED = 120  # nodes


class _Hazards(NamedTuple):
    """Where an expression may be undefined."""

    zeros: frozenset[Expression] = frozenset()  # it is undefined where one of these is zero
    rows: frozenset[Expression] = frozenset()  # and where one of these is a whole number that is not positive
    doubts: frozenset[Expression] = frozenset()  # parts that may be undefined, such as powers with symbolic exponents
    limits: frozenset[Expression] = frozenset()  # rows of a gamma function below the line, where some programs give 0


def is_defined_wherever(new: Expression, old: Expression, region: Region) -> bool:
    """Whether `new` is shown to be defined at each point of the region at which `old` is. Both are collected."""
    own, known = _hazards(new), _hazards(old)
    either = known._replace(rows=known.rows | known.limits)
    return (
        all(_is_nonzero(each, known, region) for each in _in_order(own.zeros - known.zeros))
        and all(_avoids_row(each, known, region) for each in _in_order(own.rows - known.rows))
        and all(_avoids_row(each, either, region) for each in _in_order(own.limits - either.rows))
        and all(_is_harmless(each, known, region) for each in _in_order(own.doubts - known.doubts))
    )


def _in_order(parts: frozenset[Expression]) -> list[Expression]:
    return sorted(parts, key=lambda each: (each.size, each.digest))


def _hazards(expression: Expression) -> _Hazards:
    known: dict[Expression, _Hazards] = table("hazards")
    return fold(expression, _gathered, known)


def _gathered(node: Expression, inner: list[_Hazards]) -> _Hazards:
    if isinstance(node, Call) and node.label == "Piecewise":
        return _Hazards(doubts=frozenset([node]))  # a pole in one branch says nothing about the whole
    if isinstance(node, Power) and isinstance(node.exponent, Number) and node.exponent.label < 0:
        if node.base.label in ("gamma", "factorial") and node.base.arguments:
            own = _hazards(argument := node.base.arguments[0])
            return own._replace(limits=own.limits | {distribute(argument + int(node.base.label == "factorial"))})
        inner = [*inner, _of_divisor(node.base)]
    elif isinstance(node, Power) and not isinstance(node.exponent, Number):
        inner = [*inner, _Hazards(doubts=frozenset([node]))]
    elif isinstance(node, Call):
        inner = [*inner, *_of_call(node)]
    found = [each for each in inner if any(each)]
    return found[0] if len(found) == 1 else _Hazards(*(frozenset().union(*parts) for parts in zip(*found, strict=True)))


def _of_call(node: Call) -> list[_Hazards]:
    if node.function.at_zero or node.label in ("sinc", "atan2", "sinh", "cosh"):
        return []
    if (definition := definition_of(node)) is not None:
        return [_hazards(fold(definition, _as_it_is_defined, {each: each for each in node.arguments}))]
    found = [
        _of_divisor(each) if (row := gamma_argument(each)) is None else _Hazards(rows=frozenset([distribute(row)]))
        for each in own_poles(node)
    ]
    is_branched = node.function.real_on == (0, None) and len(node.arguments) > 1
    return [*found, _Hazards(doubts=frozenset([node]))] if is_branched else found


def _as_it_is_defined(node: Expression, arguments: list[Expression]) -> Expression:
    node = rebuild(node, arguments)
    return node if isinstance(node, Product) or node.label in ("sign", "Abs") else collect(node)


def _of_divisor(divisor: Expression) -> _Hazards:
    return _Hazards(zeros=frozenset(_plain_factors(divisor)))


def _plain_factors(product: Expression) -> list[Expression]:
    """Returns what must be zero if the product is, each with a plus sign in front."""
    found = []
    for base, count in map(split_exponent, factors_of(product)):
        is_constant = not base.symbols and base is not ZERO
        if count < 0 or is_constant or (isinstance(base, Call) and not base.function.has_zeros):
            continue
        if isinstance(base, Call) and base.label in ("Abs", "exact_sign"):
            found += _plain_factors(base.argument)
        else:
            found.append(distribute(-base) if looks_negative(base) else base)
    return found


@lasting
def _irreducible_factors(zero: Expression) -> frozenset[Expression]:
    with suppress(*GIVES_UP):
        if 1 < zero.size < MAX_FACTORED:
            return frozenset(_plain_factors(factored_in_kernels(zero)))
    return frozenset([zero])


def _is_nonzero(zero: Expression, known: _Hazards, region: Region) -> bool:
    if zero in known.zeros or _is_plainly_nonzero(zero, region):
        return True
    excluded = frozenset[Expression]().union(*map(_irreducible_factors, known.zeros))
    narrower = region.given(*(Relation(each, "!=") for each in _in_order(excluded) if each.size < 12))
    return all(
        _lies_in_rows(each, known, region) or narrower.holds(each, "!=")
        for each in _in_order(_irreducible_factors(zero) - excluded)
    )


def _is_plainly_nonzero(zero: Expression, region: Region) -> bool:
    return bool((interval := region.assumptions.bounds(to_primitives(zero))) and interval.is_nonzero)


def _lies_in_rows(zero: Expression, known: _Hazards, region: Region) -> bool:
    """Whether it is zero only where the old expression had a pole of a gamma function, or else outside the region."""
    if isinstance(zero, Call) and zero.label == "sinc":
        return all(_avoids_row(expand(1 + side * zero.argument / PI), known, region) for side in (1, -1))
    if isinstance(zero, Call) and zero.label in ("sin", "cos"):
        turns = expand(zero.argument / PI + Fraction(zero.label == "cos", 2))
        halves = (
            (_avoids_row(distribute(each), known, region) for each in (u, 1 - u)) for u in (turns, turns + 1, turns - 1)
        )
        return any(map(all, halves))
    return any(_steps(side * zero, row) in range(100) for row in known.rows for side in (1, -1))


def _steps(first: Expression, second: Expression) -> int | None:
    return label if isinstance(label := distribute(first - second).label, int) else None


def _avoids_row(row: Expression, known: _Hazards, region: Region) -> bool:
    """Whether it is never a whole number that is not positive, except where the old expression was undefined too."""
    if not row.symbols and isinstance(row, Number):
        return not isinstance(row.label, int) or row.label > 0
    if any(_steps(row, each) in range(100) for each in known.rows) or region.holds(row, ">"):
        return True
    halves = (any(_steps((row + shift) / 2, each) in range(100) for each in known.rows) for shift in (0, 1))
    if all(halves):
        return True
    for count in (1, 2):
        if region.holds(row + count, ">"):
            return all(_is_nonzero(distribute(row + step), known, region) for step in range(count))
    return False


def _is_harmless(part: Expression, known: _Hazards, region: Region) -> bool:
    """Whether a power with a symbolic exponent, or a function that has a branch point at zero, is defined."""
    if isinstance(part, Power):
        bases = _plain_factors(part.base)
        return all(_is_nonzero(each, known, region) for each in bases) or region.holds(part.exponent, ">")
    if part.label == "Piecewise":
        return False
    if part.label in ("besselj", "besseli") and region.assumptions.is_integer(part.arguments[0]):
        return True
    return all(_is_nonzero(each, known, region) for each in _plain_factors(part.arguments[-1]))
