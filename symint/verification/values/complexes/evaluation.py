"""Settles an integral that has complex parameters or limits, through integrals whose symbols are all real.

The value is first found on a line through the parameters' region, which is the real axis or else the imaginary one, and
is then continued off that line. If neither serves, the real and the imaginary parts become parameters of their own.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

from symint.budget import at_most
from symint.core.algebra.exact_zeros import is_exactly_zero
from symint.core.expression import IMAGINARY_UNIT, INFINITIES, ZERO, Expression, call, fold, rebuild, substitute, symbol
from symint.core.expression import replace as replace_nodes
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.syntax.bounds import Bounds
from symint.errors import InputError
from symint.reasoning.calculus.cases import FAILS
from symint.verification.problem import Problem
from symint.verification.values.complexes.continuation import (
    Continued,
    complex_names,
    continued,
    shadows_of,
    with_real_parameters,
)
from symint.verification.values.complexes.paths import is_complex, on_segments, place_on_path
from symint.verification.values.complexes.plane import (
    confined_to_reals,
    from_plane,
    height,
    in_plane,
    is_rational_in,
    plane_relations,
)
from symint.verification.values.evaluations import Evaluation, Level
from symint.verification.verifier import require_satisfiable

Evaluate = Callable[[Problem], Evaluation]  # settles an integral whose limits are real, for real parameters


def evaluate_complex(given: Problem, evaluate: Evaluate) -> Evaluation:
    problem = on_segments(given)
    found = _with_complex_parameters(problem, evaluate) if complex_names(problem) else evaluate(problem)
    if problem is given:
        return found
    for name, low, high in (each for each in given.limits if is_complex(each.low) or is_complex(each.high)):
        if found.diverges_at and found.diverges_at[0] == name and found.diverges_at[1] not in INFINITIES:
            found.diverges_at = name, expand(place_on_path(low, high, found.diverges_at[1]))
    return _without_antiderivatives(found)


def real_slice(problem: Problem) -> Problem | None:
    """Returns the problem for real parameters, or None if the assumptions allow no interval of those."""
    if not problem.parts:
        return problem
    shadows = shadows_of(problem)
    try:
        require_satisfiable((*problem.assumptions, *shadows))
    except InputError:
        return None
    shadows = [each for each in shadows if each.expression.symbols]
    return replace(problem, assumptions=(*problem.assumptions, *shadows), parts=())


def in_cartesian_form(problem: Problem) -> Problem:
    """Returns the problem with two real symbols for each parameter whose parts are bounded."""
    names = bounded_in_parts(problem)
    kept = [each for each in problem.assumptions if each.expression.symbols.isdisjoint(names)]
    assumptions = (*kept, *plane_relations(problem.parts, names))
    require_satisfiable(assumptions)
    moved = _mapped(problem, names, lambda part, free: in_plane(part, free))
    return on_segments(replace(moved, assumptions=assumptions, parts=()))


def bounded_in_parts(problem: Problem) -> frozenset[str]:
    return complex_names(problem) & frozenset[str]().union(*(each.expression.symbols for each in problem.parts))


def _with_complex_parameters(problem: Problem, evaluate: Evaluate) -> Evaluation:
    nonreal = {each.expression.label for each in problem.assumptions if each.operator == "nonreal"}
    relaxed = (
        each._replace(operator="complex") if each.operator == "nonreal" else each for each in problem.assumptions
    )
    problem = replace(problem, assumptions=tuple(relaxed))
    if (found := _from_the_real_axis(problem, evaluate)) is None:
        plain = (each for each in plane_relations(problem.parts, complex_names(problem)) if each.excludes_zero)
        lifted = frozenset[str]().union(*(each.expression.symbols for each in plain))
        names = [name for name in complex_names(problem) if height(name).label in lifted]
        with at_most(0.6):
            found = _from_the_imaginary_axis(problem, names, evaluate)
        found = found or _by_parts(problem, evaluate)
    elif found.diverges_at and len(names := sorted(complex_names(problem))) == 1:
        with at_most(0.5):  # as that of exp(I*k*x) does, it may converge off the real axis only
            found = _from_the_imaginary_axis(problem, names, evaluate) or found
    return Evaluation() if confined_to_reals(found.conditions) & nonreal else found


def _from_the_real_axis(problem: Problem, evaluate: Evaluate) -> Evaluation | None:
    if (real := real_slice(problem)) is None:
        return None
    found = Evaluation()
    with at_most(0.85):
        found = evaluate(real)
    if found.value is not None:
        wider = continued(problem, plain := Continued(found.value, found.conditions))
        if wider != plain or problem.parts:
            return replace(_without_antiderivatives(found), value=wider.value, conditions=wider.conditions)
    if found.diverges_at:
        found.conditions = with_real_parameters(problem, Continued(ZERO, found.conditions)).conditions
    return found


def _from_the_imaginary_axis(problem: Problem, names: Collection[str], evaluate: Evaluate) -> Evaluation | None:
    """Puts I*k for each of the parameters k, and turns the result back."""
    if any(each.is_comparison and not each.expression.symbols.isdisjoint(names) for each in problem.assumptions):
        return None

    def turn(part: Expression, free: Collection[str]) -> Expression:
        return substitute(part, {name: IMAGINARY_UNIT * symbol(name) for name in free})

    parts = tuple(each.mapped(lambda side: turn(side, names)) for each in problem.parts)
    found = _from_the_real_axis(on_segments(replace(_mapped(problem, names, turn), parts=parts)), evaluate)
    if found is None or found.value is None or not confined_to_reals(found.conditions).isdisjoint(names):
        return None
    back: dict[Expression, Expression] = {}
    for each in map(symbol, names):
        back |= {call("re", each): call("im", each), call("im", each): -call("re", each), each: -IMAGINARY_UNIT * each}
    value = replace_nodes(found.value, back)
    conditions = [each.mapped(lambda side: distribute(replace_nodes(side, back))) for each in found.conditions]
    return Evaluation(_silent(found), _collected(value, names), None, conditions)


def _by_parts(problem: Problem, evaluate: Evaluate) -> Evaluation:
    """Works with the real and the imaginary parts, and joins them again if the value is analytic."""
    names, found = bounded_in_parts(problem), evaluate(in_cartesian_form(problem))
    conditions = [each.mapped(lambda side: from_plane(side, names)) for each in found.conditions]
    if found.value is None:
        place = found.diverges_at and (found.diverges_at[0], from_plane(found.diverges_at[1], names))
        return Evaluation(_silent(found), None, place, conditions)
    with suppress(*FAILS, InputError):
        whole = collect(substitute(found.value, {height(name).label: ZERO for name in names}))
        if is_exactly_zero(in_plane(whole, names) - found.value):
            return Evaluation(_silent(found), whole, None, conditions)
    return Evaluation(_silent(found), from_plane(found.value, names), None, conditions)


def _mapped(problem: Problem, names: Collection[str], change: Callable[[Expression, set[str]], Expression]) -> Problem:
    """Changes the integrand and the limits. `change` is told which of the names mean parameters there."""
    free, limits = set(names), []
    for variable, low, high in problem.limits[::-1]:
        limits.append(Bounds(variable, change(low, free), change(high, free)))
        free = free - {variable}
    return replace(problem, integrand=change(problem.integrand, free), limits=tuple(limits[::-1]))


def _collected(value: Expression, names: Collection[str]) -> Expression:
    """Collects only the parts that are rational in the complex symbols, since `collect` takes them to be real."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = rebuild(node, arguments)
        return collect(node) if is_rational_in(node, names) else node

    return fold(value, visit)


def _without_antiderivatives(found: Evaluation) -> Evaluation:
    """Returns it without antiderivatives, which were proved in another variable or for real parameters only."""
    levels = [level._replace(outcome=replace(level.outcome, antiderivative=None)) for level in found.levels]
    return replace(found, levels=levels)


def _silent(found: Evaluation) -> list[Level]:
    """Returns the levels without their steps, in which the parameters have another meaning."""
    return [level._replace(outcome=replace(level.outcome, antiderivative=None, moves=())) for level in found.levels]
