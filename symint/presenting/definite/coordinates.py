"""Writes a region, and the step that takes a multiple integral to another order or to other variables."""

from collections.abc import Iterator, Sequence

from symint.core.expression import ONE, PI, ZERO, Expression, call, symbol
from symint.core.expression.collecting import distribute
from symint.core.syntax.bounds import Bounds
from symint.presenting.definite.edges import explain_limits
from symint.presenting.limit_notation import as_term
from symint.presenting.narration import shown
from symint.presenting.steps import Written, integral, joined
from symint.verification.problem import Problem
from symint.verification.values.evaluations import Iterated, Rewriting
from symint.verification.values.multiple.plans import Polar, Stretch

_SIGNS = {1: r"\int", 2: r"\iint", 3: r"\iiint"}
_SYSTEMS = {(2, 1): "polar", (3, 1): "cylindrical", (3, 2): "spherical"}  # by the numbers of variables and of angles


def write_problem(problem: Problem) -> Written:
    """Writes the whole integral. In LaTeX, a region's inequalities stand below the sign."""
    whole, integrand = integral(problem.integrand, *problem.limits), problem.integrand
    if not (problem.is_over_region and integrand.label == "Piecewise" and len(problem.limits) in _SIGNS):
        return whole
    inside, region, *_ = integrand.arguments
    tests = r", \; ".join(Written.of(each).latex for each in (region.arguments if region.label == "And" else [region]))
    differentials = _differentials(*(each.variable for each in problem.limits)).latex
    body = as_term(Written.of(inside)).latex
    return whole._replace(latex=rf"{_SIGNS[len(problem.limits)]}_{{{tests}}} {body} \, {differentials}")


def describe(rewriting: Rewriting, problem: Problem) -> tuple[str, list[Written], list[Iterated]]:
    """Returns the step's rule, its working, and the integrals that it leaves."""
    changes = rewriting.changes
    angles = [each.angle for each in changes if isinstance(each, Polar)]
    parts = [
        Iterated(shown(integrand, {}), tuple(_in_a_books_range(each, angles) for each in limits))
        for integrand, limits in _joined(rewriting.integrals)
    ]
    if not changes:
        rule = "describe the region by limits" if problem.is_over_region else "change the order of integration"
        return rule, [], parts
    known = [each for each in changes if isinstance(each, Polar | Stretch)]
    if len(known) < len(changes):
        return rewriting.rule, [], parts
    system = _SYSTEMS.get((len(problem.limits), len(angles)))
    rule = f"change to {system} coordinates" if system else "change the variables"
    turns = [each for each in known if isinstance(each, Polar)]
    if system == "spherical" and turns == known[-2:]:
        working = [*(line for each in known[:-2] for line in _working(each)), *_spherical(*turns)]
    else:
        working = [line for each in known for line in _working(each)]
    return rule, [*working, *explain_limits(problem, known, parts)], parts


def _joined(parts: Sequence[Iterated]) -> list[Iterated]:
    """Joins integrals that differ only in their outermost ranges, where one starts at the end of the other."""
    found: list[Iterated] = []
    for integrand, (*inner, outer) in parts:
        last = found[-1] if found else None
        if last and last == (integrand, (*inner, Bounds(outer.variable, last.limits[-1].low, outer.low))):
            outer = outer._replace(low=found.pop().limits[-1].low)
        found.append(Iterated(integrand, (*inner, outer)))
    return found


def _in_a_books_range(bounds: Bounds, angles: list[str]) -> Bounds:
    """An angle enters only through its sine and its cosine, so a full turn may start at 0."""
    name, low, high = bounds
    if name in angles and (distribute(-low), high) == (PI, PI):
        return Bounds(name, ZERO, 2 * PI)
    return Bounds(name, shown(low, {}), shown(high, {}))


def _working(change: Polar | Stretch) -> Iterator[Written]:
    if isinstance(change, Stretch):
        yield _equation(change.old, distribute(change.scale * symbol(change.new) + change.shift))
        if change.scale is not ONE:
            yield _jacobian([change.old], change.scale, [change.new])
        return
    radius = symbol(change.radius)
    for old, name in zip(change.olds, ("cos", "sin"), strict=True):
        yield _equation(old, radius * call(name, symbol(change.angle)))
    yield _jacobian(change.olds, radius, [change.radius, change.angle])


def _spherical(first: Polar, second: Polar) -> Iterator[Written]:
    """Writes polar coordinates that are taken twice as the one change that a book gives."""
    radius, tilt, height = symbol(second.radius), symbol(second.angle), second.olds[0]
    for old, name in zip(first.olds, ("cos", "sin"), strict=True):
        yield _equation(old, radius * call("sin", tilt) * call(name, symbol(first.angle)))
    yield _equation(height, radius * call("cos", tilt))
    yield _jacobian([*first.olds, height], radius**2 * call("sin", tilt), [second.radius, second.angle, first.angle])


def _jacobian(olds: Sequence[str], factor: Expression, news: Sequence[str]) -> Written:
    (text, latex), new = as_term(Written.of(shown(factor, {}))), _differentials(*news)
    return joined("=", [_differentials(*olds), Written(f"{text}*{new.text}", rf"{latex} \, {new.latex}")])


def _equation(name: str, value: Expression) -> Written:
    return joined("=", [Written.of(symbol(name)), Written.of(shown(value, {}))])


def _differentials(*names: str) -> Written:
    written = [Written.of(symbol(name)) for name in names]
    return Written("*".join(f"d{each.text}" for each in written), r" \, ".join(f"d{each.latex}" for each in written))
