"""Warnings about powers such as x^(1/3), which one convention reads as real and the other as principal."""

from collections.abc import Sequence
from contextlib import suppress

from symint.core.expression import IMAGINARY_UNIT, Expression, nodes, symbol
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.real_roots import principal_odd_roots
from symint.core.syntax.printing import to_text
from symint.errors import Notice
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.verification.problem import Problem
from symint.verification.ranges import with_ranges
from symint.verification.values.regions import settings_of

CODE = "principal_root"


def notices_of_complex_roots(problem: Problem, conditions: Sequence[Relation] = ()) -> list[Notice]:
    """Says so if an odd root in a definite integral has a negative radicand, and so is complex."""
    ends = [end for bounds in problem.limits for end in bounds[1:]]
    roots = [root for each in (problem.integrand, *ends) for root in principal_odd_roots(each)]
    if not roots or problem.convention == "textbook" or IMAGINARY_UNIT in nodes(problem.integrand, *ends):
        return []
    with suppress(*GIVES_UP):
        known = Assumptions.of(with_ranges([*problem.assumptions, *conditions], problem.limits))
        if any(_is_negative_somewhere(root.arguments[0], known, problem) for root in roots):
            advice = 'for the real root, write cbrt(x) or real_root(x, n), or pass convention="textbook"'
            return [Notice(code=CODE, message=f"a power such as x^(1/3) is complex for x < 0; {advice}")]
    return []


def _is_negative_somewhere(radicand: Expression, known: Assumptions, problem: Problem) -> bool:
    """Parameters are taken to be positive where they can be, since they are usually meant so."""
    if known.ask(Relation(radicand, ">=")) is Truth.TRUE:
        return False
    signs = (Relation(symbol(name), ">") for name in sorted(problem.parameters))
    known = known.given(*(each for each in signs if known.ask(each) is Truth.UNKNOWN))
    if not radicand.symbols:
        return known.ask(Relation(radicand, "<")) is Truth.TRUE
    return bool(settings_of(known.given(Relation(radicand, "<")), radicand.symbols, ())[0])


def notices_of_principal_answer(problem: Problem, answer: Expression, conditions: Sequence[Relation]) -> list[Notice]:
    """Under the textbook convention, says so if a power in the answer would be read as real, and is not."""
    if problem.convention != "textbook" or not (roots := principal_odd_roots(answer)):
        return []
    known = Assumptions.of([*problem.assumptions, *conditions])
    doubtful = (root for root in roots if known.ask(Relation(root.arguments[0], ">=")) is not Truth.TRUE)
    if (root := next(doubtful, None)) is None:
        return []
    message = f"in this answer, {to_text(root)} is the principal root, which is complex for a negative radicand"
    return [Notice(code=CODE, message=message)]
