"""Values of the parameters that fill no open cell, and at which a claim can fail though it holds all around them.

That happens in three ways. The argument of a step is zero for every x, as in `sign(a*x)` at a = 0. A pole of the
candidate fills an interval. Or the integrand becomes real where it was excused for being complex, as `x**m` does at
whole m, and `a*sqrt(x)` at a = 0.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import compress, cycle
from typing import NamedTuple

from symint.core.algebra.field import Field
from symint.core.algebra.scalars import Constants
from symint.core.algebra.traces import norm
from symint.core.expression import (
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    factors_of,
    nodes,
    number,
    replace,
    split_exponent,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import has_step, own_cuts, poles
from symint.core.expression.signs import Sign
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.boundaries import boundaries, univariate
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.assumptions.relations import Relation
from symint.verification.claim import Claim
from symint.verification.exact import is_undefined

Values = dict[str, Expression]


class Locus(NamedTuple):
    """Where some expressions in the parameters all vanish."""

    exclusion: Relation  # a condition that leaves it out
    values: Values | None  # that put the parameters on it, if its equations could be solved


def case_of(claim: Claim, values: Values) -> Claim | None:
    """The claim at these values. None if they are not allowed, or either side is undefined at them."""
    integers = (value for name, value in values.items() if name in claim.assumptions.integers)
    if any(isinstance(value.label, Fraction) for value in integers):
        return None
    try:
        case = claim.at(values)
    except GIVES_UP:
        return None
    is_allowed = case.assumptions.allow({}, 192 + 4 * case.fineness)
    return case if is_allowed and not is_undefined(case.integrand) and not is_undefined(case.candidate) else None


def with_values(point: Point, values: Values) -> Point | None:
    """Adds to a point of a special case the values that made the case. Returns None if one of them is not rational."""
    known = {name: number(value) for name, value in point.items()}
    with suppress(*GIVES_UP):
        found = {name: collect(substitute(value, known)) for name, value in values.items()}
        if all(isinstance(value, Number) for value in found.values()):
            return {**point, **{name: Fraction(value.label) for name, value in found.items()}}
    return None


def vanishing_steps(claim: Claim, names: Sequence[str]) -> list[Locus]:
    """Of the step functions with these names."""
    arguments = [cut for node in claim.calls if node.label in names for cut in own_cuts(node)]
    return _loci(claim, _systems(claim, (each for each in arguments if each.symbols - {claim.variable})))


def vanishing_poles(claim: Claim) -> list[Locus]:
    """Where a pole of the candidate with roots in it may fill an interval, as x + sqrt(x**2 + a) does at a = 0."""
    sums = dict.fromkeys(norm(pole) for pole in poles(claim.candidate) if isinstance(pole, Sum))
    rooted = [pole for pole in sums if _has_root(pole, claim) and pole not in poles(claim.integrand)]
    return _loci(claim, (system for system in _systems(claim, rooted) if len(system) == 1))


def _has_root(expression: Expression, claim: Claim) -> bool:
    """Of something that holds both the variable and a parameter."""
    roots = (node for node in nodes(expression) if isinstance(split_exponent(node)[1], Fraction))
    return any(claim.variable in root.symbols and len(root.symbols) > 1 for root in roots)


def with_free_signs(claim: Claim) -> Claim:
    """The claim with a new parameter in place of each sign of a constant that is outside any root or modulus."""
    inside = set(nodes(*claim.cuts))
    signs = [node for node in claim.calls if node.label == "sign" and claim.variable not in node.symbols]
    free: list[Expression] = [node for node in signs if node not in inside]
    images = {node: symbol(f"sign'{index}") for index, node in enumerate(free)}
    both = replace(claim.integrand, images), replace(claim.candidate, images)
    return Claim.of(*both, claim.variable, claim.assumptions.relations)


def vanishing_coefficients(claim: Claim) -> list[Locus]:
    """Of each parameter of the integrand, of each sum or function of them in it, and of all its complex terms."""
    constants = (node for node in nodes(claim.integrand) if node.symbols and claim.variable not in node.symbols)
    factors = [factor for factor in factors_of(claim.integrand) if factor.arguments]  # with these, all of it vanishes
    coefficients = (node for node in constants if not isinstance(node, Product | Power) and node not in factors)
    systems = _systems(claim, coefficients)
    with suppress(*GIVES_UP):
        systems.append(_complex_terms(claim))
    # A step is constant in a cell, so its zeros are whole cells, which have been sampled.
    return _loci(claim, (system for system in systems if system and not any(map(has_step, system))))


def _complex_terms(claim: Claim) -> tuple[Expression, ...]:
    """The coefficients of those terms of the integrand's numerator that may not be real, if others are."""
    constants = Constants(field := Field.of(claim.integrand), claim.variable)
    may_be_complex = [not claim.assumptions.signs.is_real(field.value(index)) for index in constants.varying]
    terms = constants.coefficients(field.convert(claim.integrand).numerator)
    found = [each for powers, each in terms.items() if any(compress(powers, may_be_complex))]
    return tuple(map(constants.express, found)) if len(found) < len(terms) else ()


def _systems(claim: Claim, expressions: Iterable[Expression]) -> list[tuple[Expression, ...]]:
    """Sets of equations in the parameters. An expression is zero for every x only where one of those holds."""
    systems: list[tuple[Expression, ...]] = []
    for expression in expressions:
        is_constant = claim.variable not in expression.symbols
        if is_constant and any(isinstance(node, Call) and node.symbols for node in nodes(expression)):
            systems.append((expression,))
            continue
        try:
            factors = boundaries(expression, claim.assumptions.signs, crossings=False)
            systems += [_coefficients(factor, claim.variable) for factor in factors]
        except GIVES_UP:
            systems += [(expression,)] if is_constant else []
    return systems


def _loci(claim: Claim, systems: Iterable[tuple[Expression, ...]]) -> list[Locus]:
    return [
        Locus(Relation(system[0], "!="), _solved(system))
        for system in dict.fromkeys(systems)
        if not any(claim.assumptions.ask(Relation(each, "!=")) is Truth.TRUE for each in system)
    ]


def _coefficients(boundary: Expression, variable: str) -> tuple[Expression, ...]:
    """It is zero for every value of the variable only if these all are."""
    constants = Constants(field := Field.of(boundary), variable)
    return tuple(map(constants.express, constants.coefficients(field.convert(boundary).numerator).values()))


def _solved(equations: Sequence[Expression], right: Fraction | int = 0) -> Values | None:
    """One symbol for each equation, in which it is linear with a coefficient that has no symbols."""
    values: Values = {}
    for equation in equations:
        equation = collect(substitute(equation, values) - right)
        if not equation.symbols:
            continue
        for name in sorted(equation.symbols):
            with suppress(*GIVES_UP):
                if root := univariate(split_exponent(equation)[0], name).sole_root:
                    solution = {name: root}
                    values = {other: collect(substitute(value, solution)) for other, value in values.items()} | solution
                    break
        else:
            return None
    return values


def whole_exponents(claim: Claim) -> Iterator[Values]:
    """Numbers for the parameters in exponents, that make powers of negative numbers real: even and odd ones, and
    fractions that can cancel the integrand's own roots."""
    powers = [node for node in nodes(claim.integrand) if isinstance(node, Power)]
    free = (node for node in powers if node.exponent.symbols and claim.variable not in node.exponent.symbols)
    exponents = [node.exponent for node in free if claim.assumptions.signs.of(node.base) is not Sign.POSITIVE]
    if not (exponents := list(dict.fromkeys(exponents))):
        return
    orders = {node.exponent.label.denominator for node in powers if isinstance(node.exponent, Number)}
    fractions = [(Fraction(part, order),) for order in sorted(orders) if order <= 4 for part in range(1, order)]
    seen = []
    for offsets in ((0,), (1,), (0, 1), (1, 0), (-5,), (-4,), *fractions):
        values: Values = {}
        for exponent, offset in zip(exponents, cycle(offsets)):
            values |= _making(collect(substitute(exponent, values)), offset, claim)
        if values not in seen:
            seen.append(values)
            yield values


def _making(exponent: Expression, offset: Fraction | int, claim: Claim) -> Values:
    """Numbers for its symbols that make the exponent a small even number plus the offset, within its bounds."""
    if not exponent.symbols:
        return {}
    *others, last = sorted(exponent.symbols)
    values: Values = {name: number(_even_within(symbol(name), claim) + 1) for name in others}
    target = _even_within(exponent, claim) + offset
    with suppress(*GIVES_UP):
        if solution := _solved([substitute(exponent, values)], target):
            return values | solution
    return values | {last: number(target)}


def _even_within(expression: Expression, claim: Claim) -> int:
    low, high, _ = claim.assumptions.bounds(expression) or (0, math.inf, False)
    return 2 * math.floor(low / 2) + 2 if low >= 2 else 2 * math.ceil(high / 2) - 2 if high <= 3 else 2
