"""The hints for answers that are more than one formula: a rounded decimal, a chain of steps, or "diverges"."""

from collections.abc import Sequence

from symint.core.expression import INFINITIES, Expression, substitute
from symint.core.expression.limits import GIVES_UP, is_too_large
from symint.core.expression.primitives import to_primitives
from symint.core.syntax.answers.decimals import Precision
from symint.presenting.hints.notation import is_quotable, listed, written_relation
from symint.reasoning.assumptions.relations import Relation
from symint.verification.exact import is_undefined
from symint.verification.problem import Problem

CUT_OFF = "its last digit is wrong; it looks as if the digits were cut off instead of rounded"
NOT_ROUNDED = "its digits are right, but they were cut off: the last one rounds up"
LAST_DIGIT = "it is close, but not right to its last digit: keep more digits while you work, and round at the end"
NO_LIMITS = "the integral has no limits, so its answer is a function, and it can neither converge nor diverge"


def not_exact(is_asked_for: bool) -> str:
    advice = ", and the question asks for the exact value" if is_asked_for else ": give the exact value"
    return f"it is only an approximation{advice}"


def too_few_digits(asked: Precision | None) -> str:
    advice = f"the question asks for {asked}" if asked else "give three significant figures, or the exact value"
    return f"it has too few digits: {advice}"


def two_answers(first: str, second: str) -> str:
    return f"it gives two different answers, {first} and {second}"


def false_step(first: str, second: str) -> str:
    return f"the step from {first} to {second} is false: the two sides do not agree"


def wrong_part(part: str, reason: str | None) -> str:
    return f"the part {part} is wrong" + (f"; {reason}" if reason else "")


def unchecked_step(step: str) -> str:
    return f"the step {step} could not be checked"


def missing_condition(needed: Relation) -> str:
    return f"it needs {written_relation(needed)}, which its own condition does not ensure"


def converges(problem: Problem, conditions: Sequence[Relation]) -> str:
    """Returns the hint for "diverges", if the verifier has a value under these conditions."""
    if problem.principal_value:
        return "the question asks for the principal value, and that is finite"
    if bounds := [each for each in conditions if each.side]:
        text = listed([written_relation(each.mapped(problem.in_callers_terms)) for each in bounds])
        return f"the integral converges {f'if {text}' if is_quotable(text) else 'for some values of its letters'}"
    if any(end in INFINITIES for each in problem.limits for end in (each.low, each.high)):
        return "the integral converges: it can do so over an infinite interval, so work it out as a limit"
    if any(_is_undefined_at(problem, end) for end in problem.limits[0][1:]):
        return "the integral converges: it can do so where the integrand is undefined, so work it out as a limit"
    return "the integral converges"


def _is_undefined_at(problem: Problem, end: Expression) -> bool:
    try:
        return is_undefined(to_primitives(substitute(problem.integrand, {problem.variable: end})))
    except GIVES_UP as error:
        return not is_too_large(error)


def wrong_infinity(true_sign: int | None) -> str:
    """`true_sign` is 0 for an integral that tends to neither infinity, and None if that is open."""
    if true_sign is None:
        return "the integral diverges, but it could not be shown in which way"
    if true_sign:
        return "the integral does diverge, but the infinity has the wrong sign"
    return 'the integral does diverge, but it tends to neither ∞ nor -∞: just write "diverges"'
