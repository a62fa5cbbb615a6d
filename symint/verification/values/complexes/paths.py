"""Writes an integral between complex limits as one over a real variable, along the straight segment."""

from collections.abc import Collection
from dataclasses import replace

from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITIES,
    ONE,
    ZERO,
    Expression,
    nodes,
    substitute,
    symbol,
)
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import value_at
from symint.core.syntax.bounds import Bounds
from symint.errors import InputError
from symint.verification.problem import Problem


def on_segments(problem: Problem, loose: Collection[str] = ()) -> Problem:
    """Puts a + (b - a)*x for each variable x whose limits are complex, or hold one of the loose symbols.

    Where one limit is infinite, the path is the horizontal ray from the other. The outermost integral comes first,
    since its variable may make the inner limits complex.
    """
    integrand, limits = problem.integrand, list(problem.limits)
    for index in reversed(range(len(limits))):
        name, low, high = limits[index]
        if not any(is_complex(end) or not end.symbols.isdisjoint(loose) for end in (low, high)):
            continue
        if name in limits[index].symbols or any(node.label in IMPULSE_NAMES for node in nodes(integrand)):
            raise InputError("bad_limits", f"complex limits cannot hold {name} itself, nor go with DiracDelta")
        place = place_on_path(low, high, symbol(name))
        if low in INFINITIES or high in INFINITIES:
            slope: Expression = ONE
            limits[index] = Bounds(name, *(end if end in INFINITIES else ZERO for end in (low, high)))
        else:
            slope = high - low
            limits[index] = Bounds(name, ZERO, ONE)
        for inner in reversed(range(index)):
            own, *ends = limits[inner]
            limits[inner] = Bounds(own, *(substitute(end, {name: place}) for end in ends))
            if own == name:  # further in, the name means that integral's variable
                break
        else:
            integrand = substitute(integrand, {name: place})
        if not slope.symbols.isdisjoint(each.variable for each in limits[:index]):
            raise InputError("bad_limits", "complex limits cannot hold the name of an inner variable")
        integrand = slope * integrand
    return problem if tuple(limits) == problem.limits else replace(problem, integrand=integrand, limits=tuple(limits))


def place_on_path(low: Expression, high: Expression, position: Expression) -> Expression:
    """Returns the point of the path that a value of the real variable stands for."""
    if low in INFINITIES or high in INFINITIES:
        return (high if low in INFINITIES else low) + position
    return low + (high - low) * position


def is_complex(end: Expression) -> bool:
    if end in INFINITIES or not end.arguments:
        return end is IMAGINARY_UNIT
    if end.symbols:
        return IMAGINARY_UNIT in nodes(end)
    return not value_at(to_primitives(end), {}, 256).imag.contains(0)
