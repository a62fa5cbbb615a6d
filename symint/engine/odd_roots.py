"""Warnings about powers such as x^(1/3), which one convention reads as real and the other as principal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symint.core.expression import IMAGINARY_UNIT, Expression, factors_of, nodes, subtract, symbol
from symint.core.expression.collecting import distribute
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.piecewise import branches
from symint.core.expression.real_roots import principal_odd_roots, real_radicands, symbolic_roots
from symint.core.syntax.printing import to_text
from symint.errors import Notice
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import COMPARISONS, Relation
from symint.verification.problem import Problem
from symint.verification.ranges import with_ranges
from symint.verification.textbook_roots import is_complex_somewhere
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
    if problem.convention != "textbook":
        return []
    if (root := next(_doubtful_roots(answer, Assumptions.of([*problem.assumptions, *conditions])), None)) is None:
        return _notices_of_other_roots(problem, conditions) if problem.limits and problem.parameters else []
    message = f"in this answer, {to_text(root)} is the principal root, which is complex for a negative radicand"
    return [Notice(code=CODE, message=message)]


def _doubtful_roots(part: Expression, known: Assumptions) -> Iterator[Expression]:
    """Yields the principal odd roots whose radicands may be negative where their branch, or their step, is on."""
    if not (roots := principal_odd_roots(part)):
        return
    if not any(node.label in ("Piecewise", "Heaviside") for node in nodes(part)):
        yield from (root for root in roots if known.ask(Relation(root.arguments[0], ">=")) is not Truth.TRUE)
    elif part.label == "Piecewise":
        for value, condition in branches(part.arguments):
            parts = condition.arguments if condition.label == "And" else [condition]
            comparisons = (each for each in parts if each.label in COMPARISONS)
            own = [Relation(distribute(subtract(*each.arguments)), COMPARISONS[each.label]) for each in comparisons]
            yield from _doubtful_roots(value, known.given(*own))
            if len(parts) == 1 and own and own[0].side:
                known = known.given(own[0].negated())
    else:
        steps = (each for each in factors_of(part) if each.label == "Heaviside" and each.arguments)
        known = known.given(*(Relation(each.arguments[0], ">=") for each in steps))
        yield from [part] * (part in roots and known.ask(Relation(part.arguments[0], ">=")) is not Truth.TRUE)
        yield from (root for each in part.arguments for root in _doubtful_roots(each, known))


def _notices_of_other_roots(problem: Problem, conditions: Sequence[Relation]) -> list[Notice]:
    """Says so if some values of the parameters make a real root's radicand complex, or x**(1/n) is left principal."""
    radicands, roots = real_radicands(problem.integrand), symbolic_roots(problem.integrand)
    if not (radicands or roots):
        return []
    with suppress(*GIVES_UP):
        known = Assumptions.of(with_ranges([*problem.assumptions, *conditions], problem.limits))
        for radicand in (each for each in radicands if is_complex_somewhere(each, known)):
            message = f"the value holds only if {to_text(problem.in_callers_terms(radicand))} is real throughout"
            return [Notice(code="not_real", message=message)]
        for root in (each for each in roots if _is_negative_somewhere(each.arguments[0], known, problem)):
            reason = "its exponent is not known to have an odd denominator, as that of x^(1/n) has if n is odd"
            return [Notice(code=CODE, message=f"{to_text(problem.in_callers_terms(root))} is principal: {reason}")]
    return []
