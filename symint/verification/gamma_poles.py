"""Conditions that keep an answer's gamma functions off their poles, which are at 0, -1, -2 and so on."""

from collections.abc import Iterable, Iterator

from symint.core.expression import Call, Expression, Power, call, nodes
from symint.core.expression.binders import name_of_index
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.primitives import gamma_argument, own_poles
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.verification.claim import Claim


def off_the_poles(claim: Claim) -> list[Relation]:
    """Returns `u > 0` for each argument u that holds a parameter. A pole that the integrand shares needs no condition.

    A lower parameter of a series has the same poles. It gets this condition only if it is whole.
    """
    integrand, candidate = claim.written
    whole = filter(claim.assumptions.is_integer, _of_series(candidate))
    constants = (each for each in (*_of_gammas(candidate), *whole) if claim.variable not in each.symbols)
    if not (own := [each for each in dict.fromkeys(constants) if each.symbols]):
        return []
    shared = [*_of_gammas(claim.integrand), *_of_series(integrand)]
    needed = (each for each in own if not any(_is_above(each, other) for other in shared))
    return list(map(_is_positive, needed))


def off_the_series_poles(
    integrand: Expression, answer: Expression, variable: str, known: Assumptions
) -> list[Relation]:
    """Returns `1/gamma(u) != 0` for each lower parameter u of the answer's series that may be 0, -1, -2 and so on.

    These rows of poles bear on no verdict and on no choice of form, so they are listed only for the final answer.
    """
    lower = (distribute(each) for each in _of_series(answer) if each.symbols and variable not in each.symbols)
    free = (each for each in dict.fromkeys(lower) if not any(map(name_of_index, nodes(each))))
    own = [each for each in free if known.ask(Relation(each, ">")) is not Truth.TRUE]
    excluded = (gamma_argument(each.expression) for each in known.comparisons if each.excludes_zero)
    covered = [*_of_gammas(integrand), *_of_series(integrand), *filter(None, excluded)]
    needed = (u for u in own if not any(_is_above(u, other) for other in (*covered, *(set(own) - {u}))))
    return [Relation(collect(1 / call("gamma", each)), "!=") for each in needed]


def without_rows(conditions: Iterable[Relation]) -> tuple[Relation, ...]:
    """Returns the conditions less those that `off_the_series_poles` gives."""
    return tuple(each for each in conditions if each.side or gamma_argument(each.expression) is None)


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
