"""Helps to find the zeros in the parameters at which an answer may degenerate, and to put the parameters there."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from symint.core.expression import ZERO, Expression, Root, Sum, nodes, substitute
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import has_step
from symint.reasoning.assumptions.boundaries import boundaries, univariate
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.assumptions.relations import Relation
from symint.verification.claim import Claim
from symint.verification.special_cases import Values


def edges(expressions: Iterable[Expression], claim: Claim) -> list[Expression]:
    """Returns the boundaries of those expressions for which they can be found."""
    found: list[Expression] = []
    for expression in expressions:
        with suppress(*GIVES_UP):
            found += boundaries(expression, claim.assumptions.signs, crossings=False) if expression.symbols else ()
    return list(dict.fromkeys(found))


def writable(parts: Iterable[Expression]) -> Iterator[Expression]:
    """No condition can name the root of a polynomial, and the zeros of a step fill whole cells."""
    plain = (part for part in dict.fromkeys(parts) if not has_step(part))
    return (part for part in plain if not any(isinstance(node, Root) for node in nodes(part)))


def not_excluded(parts: Iterable[Expression], claim: Claim) -> Iterator[Expression]:
    return (part for part in writable(parts) if claim.assumptions.ask(Relation(part, "!=")) is not Truth.TRUE)


def onto(part: Expression) -> Values | None:
    """Returns a value of one parameter that makes the expression zero for generic values of the others."""
    solutions: list[Values] = []
    for name in sorted(part.symbols):
        with suppress(*GIVES_UP):
            if (form := univariate(part, name)).is_line:
                solutions.append({name: collect(-form.coefficients[0] / form.coefficients[1])})
            elif not isinstance(part, Sum) and collect(substitute(part, {name: ZERO})) is ZERO:
                solutions.append({name: ZERO})
    return min(solutions, key=lambda each: sum(value.size for value in each.values()), default=None)
