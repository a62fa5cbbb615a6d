"""Conditions that keep an answer's gamma functions off their poles, which are at 0, -1, -2 and so on."""

from collections.abc import Iterator

from symint.core.expression import Call, Expression, Power, nodes
from symint.core.expression.collecting import distribute
from symint.core.expression.primitives import gamma_argument, own_poles
from symint.reasoning.assumptions.relations import Relation
from symint.verification.claim import Claim


def off_the_poles(claim: Claim) -> list[Relation]:
    """Returns `u > 0` for each argument u that holds a parameter. A pole that the integrand shares needs no condition.

    A lower parameter of a series has the same poles. It gets a condition only if it is whole.
    """
    integrand, candidate = claim.written
    whole = filter(claim.assumptions.is_integer, _of_series(candidate))
    constants = (each for each in (*_of_gammas(candidate), *whole) if claim.variable not in each.symbols)
    if not (own := [each for each in dict.fromkeys(constants) if each.symbols]):
        return []
    shared = [*_of_gammas(claim.integrand), *_of_series(integrand)]
    needed = (each for each in own if not any(_is_above(each, other) for other in shared))
    return list(map(_is_positive, needed))


def _is_positive(argument: Expression) -> Relation:
    if isinstance(argument, Call) and argument.label == "Abs":
        return Relation(distribute(argument.argument), "!=")
    return Relation(distribute(argument), ">")


def _is_above(argument: Expression, other: Expression) -> bool:
    """Whether it exceeds the other by a whole number or by zero, so that it has no pole of its own."""
    return isinstance(shift := distribute(argument - other).label, int) and shift >= 0


def _of_gammas(expression: Expression) -> Iterator[Expression]:
    """Yields the arguments of its gamma and beta functions. One that only divides has no pole."""
    parents = (node for node in nodes(expression) if not _divides(node))
    for node in (expression, *(each for parent in parents for each in parent.arguments)):
        if isinstance(node, Call) and node.label in ("gamma", "lowergamma"):
            yield node.arguments[0]
        elif isinstance(node, Call) and node.label == "beta":
            yield from node.arguments


def _divides(node: Expression) -> bool:
    return isinstance(node, Power) and isinstance(count := node.exponent.label, int) and count < 0


def _of_series(expression: Expression) -> Iterator[Expression]:
    """Yields the lower parameters of its hypergeometric series."""
    for node in nodes(expression):
        if isinstance(node, Call) and (node.function.shares_name == "hyper" or node.label == "appellf1"):
            yield from filter(None, map(gamma_argument, own_poles(node)))
