"""Writes an answer's steps as the integrand has them. The rules work with `sign` and `floor` alone."""

from collections.abc import Iterator
from itertools import product

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, varies, varying_nodes
from symint.core.expression import ZERO, Call, Expression, Number, X, add, call, number, split_exponent, terms_of
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.piecewise import branches
from symint.presenting.simplify.polish import Polisher
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import COMPARISONS, Relation
from symint.solving.rules.moves import filled

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def with_given_steps(answer: Expression, integrand: Expression, polisher: Polisher) -> Expression:
    """Returns the answer with the integrand's own `Heaviside` and `ceiling` in place of `sign` and `floor`."""
    images: dict[Expression, Expression] = {}
    for node in calls(integrand, "ceiling"):
        images[filled("floor(-u)", u=node.argument)] = collect(-node)
    for node, sign in product(calls(integrand, "Heaviside"), calls(answer, "sign")):
        if isinstance(ratio := together(sign.argument / node.argument), Number):
            images[sign] = filled("sign(r)*(2*v - 1)", r=ratio, v=node)
    changed = replaced(answer, images) if images else answer
    return answer if changed is answer else _with_given_bases(polisher.short(changed), integrand)


def _with_given_bases(answer: Expression, integrand: Expression) -> Expression:
    """Writes (a - x)**2 as (x - a)**2 beside Heaviside(x - a)."""
    images: dict[Expression, Expression] = {}
    for step, node in product(calls(integrand, "Heaviside"), varying_nodes(answer)):
        base, count = split_exponent(node)
        if isinstance(count, int) and count > 1 and distribute(base + step.argument) is ZERO:
            images[node] = (-1) ** count * step.argument**count
    return replaced(answer, images)


def into_branches(answer: Expression) -> Expression:
    """Joins a `Piecewise` and multiples of signs into one `Piecewise`, if no sign changes in a branch."""
    terms = [split_constant(term, X) for term in terms_of(expand(answer, "x", powers=False))]
    pieces = [(weight, core) for weight, core in terms if isinstance(core, Call) and core.label == "Piecewise"]
    if len(pieces) != 1:
        return answer
    ((weight, piecewise),) = pieces
    rest = collect(add(*(factor * core for factor, core in terms if core is not piecewise)))
    values = []
    for (value, _), known in zip(branches(piecewise.arguments), _known_in_branches(piecewise), strict=True):
        sides: dict[Expression, Expression] = {}
        for sign in calls(rest, "sign"):
            if not (side := known.sign(sign.argument).value):
                return answer
            sides[sign] = number(side)
        values.append(distribute(weight * value + replaced(rest, sides)))
    constant = add(*(term for term in terms_of(values[0]) if not varies(term)))
    pairs = zip(values, piecewise.arguments[1::2], strict=True)
    return collect(call("Piecewise", *(part for value, condition in pairs for part in (value - constant, condition))))


def _known_in_branches(piecewise: Expression) -> Iterator[Assumptions]:
    """Yields what is known in each branch: its own condition holds, and the earlier ones fail."""
    failed: list[Relation] = []
    for _, condition in branches(piecewise.arguments):
        parts = condition.arguments if condition.label == "And" else (condition,)
        own = [
            Relation(each.arguments[0] - each.arguments[1], COMPARISONS[each.label])
            for each in parts
            if COMPARISONS.get(each.label) in _OPPOSITES
        ]
        yield Assumptions.of([*failed, *own])
        if len(own) == len(parts) == 1:
            failed.append(Relation(own[0].expression, _OPPOSITES[own[0].operator]))
