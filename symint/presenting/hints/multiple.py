"""The mistakes that belong to a multiple integral: its limits, its order, and the Jacobian."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import TypeAlias

from symint.core.expression import INFINITIES, ZERO, Expression, add, call, rename, substitute, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.sharing import shared
from symint.core.numerics.points import generic_setting
from symint.core.syntax.bounds import Bounds
from symint.core.syntax.names import standard_names
from symint.presenting.hints.calculation import Calculation, Value
from symint.presenting.hints.exercise import antiderivative
from symint.presenting.hints.notation import written
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.limits import limit
from symint.verification.values.multiple.plans import Polar
from symint.verification.verifier import accepts

MAX_LEVELS = 3

# Each mistake is the integrals that it leaves to be added up, with its words.
Mistakes: TypeAlias = Iterator[tuple[Sequence[tuple[Expression, Sequence[Bounds]]], str]]


def unfinished(value: Value) -> Iterator[str]:
    """Yields the mistakes that would leave an outer variable of integration in the student's value."""
    if not value.is_constant and "x" not in value.answer.symbols and not value.strangers:
        yield from (words for result, words in _results(value.calculation) if value.equals(result))


def miscalculated(value: Value) -> Iterator[str]:
    right = value.calculation.right_ball
    if value.is_constant and right is not None and not value.ball.contains(0) and not value.agrees_with(right):
        yield from (words for result, words in _results(value.calculation) if value.equals(result))


@shared
def _results(calculation: Calculation) -> list[tuple[Expression, str]]:
    """Returns what each mistake gives, in the exercise's names. All answers of one batch share it."""
    problem = calculation.exercise.problem
    if not 1 < len(problem.limits) <= MAX_LEVELS or len(calculation.bound) < len(problem.limits):
        return []
    found = []
    for integrals, words in (*_in_round_coordinates(calculation), *_in_the_limits(calculation)):
        with suppress(*FAILS):
            total = add(*(_iterated(*each) for each in integrals))
            if "x" not in (result := rename(total, calculation.exercise.names)).symbols:
                found.append((result, words))
    return found


def _in_round_coordinates(calculation: Calculation) -> Mistakes:
    rewriting = calculation.rewriting
    turns = [each for each in rewriting.changes if isinstance(each, Polar)] if rewriting else []
    if not (rewriting and turns) or len(turns) < len(rewriting.changes):
        return
    radius, sine = symbol(turns[-1].radius), call("sin", symbol(turns[-1].angle))
    lost: dict[Expression, str]
    if len(turns) == 1:
        lost = {radius: "the factor r was left out in polar coordinates: dA = r dr dθ"}
    else:
        formula = "in spherical coordinates: dV = r^2 sin(θ) dr dθ dφ, where θ is the angle from the axis"
        factors = {radius**2 * sine: "the factor r^2 sin(θ)", sine: "the sine", radius: "one r"}
        lost = {factor: f"{text} was left out {formula}" for factor, text in factors.items()}
    for factor, words in lost.items():
        yield [(integrand / factor, limits) for integrand, limits in rewriting.integrals], words


def _in_the_limits(calculation: Calculation) -> Mistakes:
    problem = calculation.exercise.problem
    if problem.is_over_region:
        return
    integrand, limits = problem.integrand, problem.limits
    letters = [written(symbol(each.variable)) for each in limits]
    for count in range(1, len(limits)):
        words = f"the work stopped too soon: the result must still be integrated over {letters[count]}"
        yield [(integrand, limits[:count])], words
    for index, (inner, outer) in enumerate(pairwise(limits)):
        before, after, own = limits[:index], limits[index + 2 :], letters[index]
        if outer.variable not in inner.symbols:
            crossed = inner._replace(variable=outer.variable), outer._replace(variable=inner.variable)
            words = f"the limits of {own} and of {letters[index + 1]} were mixed up: each variable keeps its own"
            yield [(integrand, (*before, *crossed[::-1], *after))], words
            continue
        words = "the order of integration was changed, but the limits were not worked out anew from the region"
        yield [(integrand, (*before, outer, inner, *after))], words
        words = f"the region was taken for a rectangle, but the limits of {own} depend on {letters[index + 1]}"
        if len(limits) == 2 and outer.low not in INFINITIES and outer.high not in INFINITIES:
            for sides in _rectangle(inner, outer, calculation):
                yield [(integrand, (sides, outer))], words
    for index, each in enumerate(limits):
        if each.low is not ZERO:
            words = f"the lower limit of {letters[index]} was left out, or taken for 0"
            yield [(integrand, (*limits[:index], each._replace(low=ZERO), *limits[index + 1 :]))], words


def _rectangle(inner: Bounds, outer: Bounds, calculation: Calculation) -> Iterator[Bounds]:
    """Yields the widest constant limits that the inner ones reach at the ends and in the middle of the outer range."""

    def size(end: Expression) -> float:
        return complex(calculation.ball(rename(end, calculation.exercise.names))).real

    places = (outer.low, (outer.low + outer.high) / 2, outer.high)
    with suppress(*FAILS):
        lows, highs = ([collect(substitute(end, {outer.variable: each})) for each in places] for end in inner[1:])
        yield Bounds(inner.variable, min(lows, key=size), max(highs, key=size))


def _iterated(integrand: Expression, limits: Sequence[Bounds]) -> Expression:
    """Takes F(b) - F(a) at each level in turn, as a student does."""
    for variable, low, high in limits:
        names = standard_names(integrand.symbols | low.symbols | high.symbols | {variable}, variable)
        standard = collect(rename(integrand, names))
        if (function := antiderivative(standard)) is None or not accepts(standard, function):
            raise UndecidedError
        first, last = (_at(function, rename(end, names)) for end in (low, high))
        integrand = distribute(rename(last - first, {new: own for own, new in names.items()}))
    return integrand


def _at(function: Expression, place: Expression) -> Expression:
    if place not in INFINITIES:
        return substitute(function, {"x": place})
    setting = generic_setting(function.symbols - {"x"})
    found = limit(collect(function), place, 1 - 2 * INFINITIES.index(place), Case(Assumptions.of(), setting))
    if found.kind != "finite":
        raise UndecidedError
    return found.value
