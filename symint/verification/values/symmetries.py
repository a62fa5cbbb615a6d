"""Finds that an integral is even or odd in a parameter, and extends its value from one sign to both.

Only algebra shows a symmetry. The changes of variable are reflections, and shifts within a period, so they leave any
integral as it is, whether or not it converges absolutely.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symint.budget import at_most
from symint.core.algebra.exact_zeros import is_exactly_zero
from symint.core.algebra.shapes import calls
from symint.core.expression import (
    INFINITIES,
    ONE,
    ZERO,
    Call,
    Expression,
    X,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    rebuild,
    split_exponent,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, looks_negative, recollect
from symint.core.expression.functions import IMPULSE_NAMES, QUOTIENTS
from symint.core.expression.piecewise import branches
from symint.core.expression.primitives import has_unknown_function, to_primitives
from symint.core.numerics.balls import Point, value_at
from symint.core.numerics.points import PROBES, generic_setting
from symint.reasoning.assumptions.implication import implies
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.integrals import Integral, at
from symint.verification.conditions import without_implied
from symint.verification.exact import is_undefined
from symint.verification.values.comparison import value_with
from symint.verification.values.gaps import is_defined_on_edge
from symint.verification.values.outcomes import Outcome, Question
from symint.verification.values.regions import on_edge

BITS = 96
MAX_SIZE = 400  # nodes of an integrand


class Mirror(NamedTuple):
    """The integral is multiplied by `parity`, which is 1 or -1, when the parameter changes its sign."""

    name: str
    parity: int


def mirrors_of(question: Question, case: Outcome) -> list[Mirror]:
    """Returns the symmetries in those parameters that the case bounds, and that are positive at its setting."""
    names = (name for name in _bounded(question, case.conditions) if case.setting[name] > 0)
    return [Mirror(name, parity) for name in names if (parity := _parity(question, name))]


def unfolded(outcome: Outcome, mirrors: Sequence[Mirror], known: Assumptions) -> Outcome:
    """Returns the outcome for either sign, from that for parameters which `known` says are not negative."""
    if (value := outcome.value) is None or not mirrors:
        return outcome
    conditions = list(outcome.conditions)
    with at_most(0.5), suppress(*FAILS):
        conditions = needed if (needed := without_implied(conditions, known.relations)) is not None else conditions
    for mirror in mirrors:
        value = _unfolded_value(value, mirror, known.given(*outcome.conditions))
        conditions = [_unfolded_condition(each, mirror.name) for each in conditions]
    return replace(outcome, value=value, conditions=conditions, antiderivative=None)


def spans_a_period(integral: Integral) -> bool:
    """Whether the integrand is shown to repeat after the width of the interval."""
    function = integral.integrand
    if not set(integral.ends).isdisjoint(INFINITIES) or not calls(function, *QUOTIENTS):
        return False
    return _ratio(at(function, X + integral.high - integral.low), function) > 0


def _bounded(question: Question, conditions: Iterable[Relation]) -> list[str]:
    """Returns the real parameters of no known sign that the inequalities hold, unless one holds them in a function."""
    function, known = question.integral.integrand, question.assumptions
    if not question.wants_all_signs or question.principal_value or function.size > MAX_SIZE:
        return []
    sides = [each.expression for each in conditions if each.side]
    names = frozenset[str]().union(*(each.symbols for each in sides)) & question.integral.symbols
    names = names.difference(*(node.symbols for node in nodes(*sides) if isinstance(node, Call)))
    if not names or has_unknown_function(*question.integral) or any(u.label in IMPULSE_NAMES for u in nodes(function)):
        return []
    return [name for name in sorted(names) if not known.signs.of(symbol(name)).value]


def _parity(question: Question, name: str) -> int:
    """Returns the factor by which the integral changes with the sign of the parameter, or 0 if none is shown."""
    known, integral = question.assumptions, question.integral
    with suppress(*FAILS):
        own = (each for each in known.comparisons if name in each.expression.symbols)
        if all(implies(known, each.mapped(lambda side: distribute(_flipped(side, name)))) for each in own):
            function = _flipped(integral.integrand, name)
            for place, orientation in _changes(integral, [distribute(_flipped(end, name)) for end in integral.ends]):
                if ratio := _ratio(at(function, place), integral.integrand):
                    return ratio * orientation
    return 0


def _changes(integral: Integral, ends: Sequence[Expression]) -> Iterator[tuple[Expression, int]]:
    """Yields substitutions that take the integral over `ends` to that over the given limits, times a sign."""
    low, high = integral.ends
    is_finite = {low, high}.isdisjoint(INFINITIES)
    if (orientation := {(low, high): 1, (high, low): -1}.get((ends[0], ends[1]))) is not None:
        yield X, orientation
        if is_finite or {low, high} == set(INFINITIES):
            yield distribute(low + high - X) if is_finite else -X, orientation
        if spans_a_period(integral):
            for shift in ((high - low) / 2, (high - low) / 4):
                yield from ((distribute(shift + side * X), orientation) for side in (1, -1))
    elif is_finite and ends == [distribute(-low), distribute(-high)]:
        yield -X, -1


def _ratio(first: Expression, second: Expression) -> int:
    """Returns 1 or -1 if algebra shows that to be their ratio, and else 0. One value rules out most pairs at once."""
    if first is second:
        return 1
    point: Point = {**generic_setting(first.symbols | second.symbols), "x": PROBES[0]}
    for ratio in (1, -1):
        difference = first - ratio * second
        if value_at(to_primitives(difference), point, BITS).contains(0) and is_exactly_zero(difference):
            return ratio
    return 0


def _flipped(expression: Expression, name: str) -> Expression:
    """Returns it at the opposite value of the parameter. A Bessel function of a whole order has that order's parity."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if node.label in ("besselj", "besseli") and arguments and isinstance(order := arguments[0].label, int):
            side = -1 if looks_negative(place := distribute(arguments[1])) else 1
            return collect(side ** abs(order) * call(node.label, arguments[0], side * place))
        return node

    return collect(fold(collect(expression), visit, {symbol(name): collect(-symbol(name))}))


def _own_parity(expression: Expression, name: str) -> int:
    """Returns 1 or -1 if its shape shows it to be even or odd, and else 0."""
    flipped = distribute(_flipped(expression, name))
    return 1 if flipped is distribute(expression) else -1 if flipped is distribute(-expression) else 0


def _with_modulus(expression: Expression, name: str) -> Expression:
    """Puts the parameter's modulus for it, except in the parts that are even in it."""
    even = {node: node for node in nodes(expression) if name not in node.symbols or _own_parity(node, name) > 0}
    return collect(fold(expression, rebuild, even | {symbol(name): call("Abs", symbol(name))}))


def _unfolded_condition(condition: Relation, name: str) -> Relation:
    if condition == Relation(symbol(name), ">"):
        return condition._replace(operator="!=")
    if not condition.side and _own_parity(condition.expression, name):
        return condition
    return condition.mapped(lambda side: distribute(_with_modulus(side, name)))


def _unfolded_value(value: Expression, mirror: Mirror, region: Assumptions) -> Expression:
    name, parameter = mirror.name, symbol(mirror.name)
    if value.label != "Piecewise":
        return _unfolded_formula(value, mirror)
    at_zero = collect(call("Eq", parameter, ZERO))
    pairs = [
        (_unfolded_value(formula, mirror, region), test if collect(test) is at_zero else _with_modulus(test, name))
        for formula, test in branches(value.arguments)
    ]
    general = [(formula, test) for formula, test in pairs if collect(test) is not at_zero]
    # An odd integral is zero where the parameter is, so that needs no branch if each other formula says so too.
    if mirror.parity < 0 and all(_is_zero_at_zero(formula, name, region) for formula, _ in general):
        pairs = general
    return collect(call("Piecewise", *(part for pair in pairs for part in pair)))


def _is_zero_at_zero(formula: Expression, name: str, region: Assumptions) -> bool:
    values = {name: ZERO}
    with suppress(*FAILS):
        there = on_edge(region, values)
        if there is not None and not is_undefined(substitute(to_primitives(formula), values)):
            return is_defined_on_edge(formula, values, there) and value_with(formula, values) is ZERO
    return False


def _unfolded_formula(value: Expression, mirror: Mirror) -> Expression:
    """Each odd factor stays as it is, and gives the sign that is needed if it is a power of the parameter itself."""
    name, parameter = mirror.name, symbol(mirror.name)
    if _ratio(_flipped(value, name), value) == mirror.parity:
        return value
    odd = [each for each in factors_of(value) if _own_parity(each, name) < 0]
    rest = _with_modulus(multiply(*(each for each in factors_of(value) if each not in odd)), name)
    sign: Expression = ONE
    if (-1) ** len(odd) != mirror.parity:
        count = next((count for base, count in map(split_exponent, odd) if base is parameter), 0)
        sign = (call("Abs", parameter) / parameter) ** (1 if count > 0 else -1) if count else call("sign", parameter)
    return collect(multiply(sign, *odd, rest))
