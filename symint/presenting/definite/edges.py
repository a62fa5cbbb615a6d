"""Explains the limits after a change of coordinates: what each edge of the region becomes, and the new ranges."""

from collections.abc import Iterator, Sequence
from functools import partial

from symint.core.expression import (
    INFINITIES,
    Expression,
    Sum,
    add,
    call,
    fold,
    nodes,
    rebuild,
    split_exponent,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced
from symint.core.syntax.bounds import Bounds
from symint.presenting.narration import shown
from symint.presenting.steps import Written, joined, sentence
from symint.verification.problem import Problem
from symint.verification.values.evaluations import Iterated
from symint.verification.values.multiple.plans import Polar, Stretch

Changes = Sequence[Polar | Stretch]


def explain_limits(problem: Problem, changes: Changes, parts: Sequence[Iterated]) -> Iterator[Written]:
    if problem.is_over_region and problem.integrand.label == "Piecewise":
        region = problem.integrand.arguments[1]
        for test in region.arguments if region.label == "And" else [region]:
            if (new := _in_new_variables(test, changes)) is not test:
                yield sentence(Written.of(test), " becomes ", Written.of(shown(_without_like_terms(new), {})))
    else:
        yield sentence("in the region, ", *_ranges(problem.limits))
        for bounds in problem.limits:
            yield from _edges(bounds, changes, is_outermost=bounds is problem.limits[-1])
    for index, part in enumerate(parts):
        lead = "so " if len(parts) == 1 else "in another part, " if index else "so in one part, "
        yield sentence(lead, *_ranges(part.limits))


def _without_like_terms(test: Expression) -> Expression:
    """Takes from both sides of an inequality the terms that they share."""
    if len(test.arguments) != 2 or test.label == "Or":
        return test
    left, right = (terms_of(distribute(each)) for each in test.arguments)
    shared = add(*(each for each in left if each in right))
    return rebuild(test, [distribute(each - shared) for each in test.arguments])


def _ranges(limits: Sequence[Bounds]) -> Iterator[str | Written]:
    for index, (name, low, high) in enumerate(limits):
        yield from [", and "] if index else []
        yield from (Written.of(symbol(name)), " runs from ", Written.of(low), " to ", Written.of(high))


def _edges(bounds: Bounds, changes: Changes, is_outermost: bool) -> Iterator[Written]:
    """A root is squared, which shows a circle. The outermost limits may only touch the region, unless they are 0."""
    old = symbol(bounds.variable)
    for end in (bounds.low, bounds.high):
        if end in INFINITIES or (is_outermost and end.label != 0):
            continue
        sides: Sequence[Expression] = old, end
        if any(split_exponent(each)[1].denominator == 2 for each in nodes(end) if each.symbols):
            constant, varying = _apart(expand(collect(old**2) - collect(end**2)), changes)
            sides = (varying, distribute(-constant)) if varying.size < 4 * end.size else sides
        if (new := [_in_new_variables(each, changes) for each in sides]) != list(sides):
            given, found = (joined("=", list(map(Written.of, each))) for each in ((old, end), new))
            yield sentence("the edge ", given, " lies on ", found)


def _apart(total: Expression, changes: Changes) -> tuple[Expression, Expression]:
    """Returns the terms of a sum that hold none of the old variables, and the others."""
    olds = {name for each in changes for name in (each.olds if isinstance(each, Polar) else [each.old])}
    constant = add(*(term for term in terms_of(total) if term.symbols.isdisjoint(olds)))
    return constant, distribute(total - constant)


def _in_new_variables(expression: Expression, changes: Changes) -> Expression:
    """Makes each change in turn, and uses sin² + cos² = 1 in each sum that this shortens."""
    given = expression
    for change in changes:
        if isinstance(change, Stretch):
            expression = substitute(expression, {change.old: change.scale * symbol(change.new) + change.shift})
            continue
        radius, cosine, sine = symbol(change.radius), *(call(name, symbol(change.angle)) for name in ("cos", "sin"))
        expression = substitute(expression, dict(zip(change.olds, (radius * cosine, radius * sine), strict=True)))
        expression = fold(expression, partial(_by_pythagoras, {sine**2: 1 - cosine**2}))
    return given if expression is given else shown(collect(expression), {})


def _by_pythagoras(identity: dict[Expression, Expression], node: Expression, arguments: list[Expression]) -> Expression:
    node = recollect(node, arguments)
    if not isinstance(node, Sum):
        return node
    return min(collect(node), expand(replaced(expand(node), identity)), key=lambda each: each.size)
