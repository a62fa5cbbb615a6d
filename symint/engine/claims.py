"""Reads someone's answer to an integral, judges it, and says what is wrong with it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symint.budget import Budget, OutOfTimeError, at_most
from symint.core.expression import Expression
from symint.core.expression.binders import has_sums
from symint.core.syntax.vocabulary import Vocabulary
from symint.engine.restoring import restored_verdict
from symint.errors import InputError, Notice
from symint.presenting.hints import hint_for
from symint.verification.problem import Problem, has_impulses, read_claim
from symint.verification.verdict import Verification
from symint.verification.verifier import judge, require_defined

HINT_SHARE, HINT_SECONDS = 0.5, 1.0


def examine_claim(
    integrand: Any,
    candidate: Any,
    variable: Any,
    timeout: float,
    assume: Sequence[str],
    vocabulary: Vocabulary,
    principal_value: bool,
) -> tuple[Verification, tuple[Problem, Expression] | None]:
    """The verdict, and the problem and the answer as they were read, if there was time for that."""
    claim, budget = None, Budget(timeout)
    try:
        with budget:
            claim = read_claim(integrand, candidate, variable, assume, vocabulary)
            verification = restored_verdict(_judged(*claim, principal_value), claim[0])
    except OutOfTimeError:
        notice = Notice(code="timeout", message=f"no verdict in {timeout:g} s")
        verification = Verification("undecided", warnings=[notice], complete=False)
    warnings = [*(claim[0].warnings if claim else ()), *verification.warnings]
    return replace(verification, warnings=warnings, complete=verification.complete and not budget.was_cut_short), claim


def _judged(problem: Problem, answer: Expression, principal_value: bool) -> Verification:
    require_defined(problem.integrand)
    if has_sums(problem.integrand, answer):
        raise InputError("unsupported", "verify takes no Sum, unless it is short and has numbers for its bounds")
    if not problem.limits and has_impulses(problem.integrand, answer):
        from symint.verification.impulses import judge_with_impulses

        return judge_with_impulses(problem.integrand, answer, problem.variable, problem.assumptions)
    if problem.limits:
        from symint.engine.definite import SOLVER
        from symint.solving.definite.coordinates import plans
        from symint.verification.values.claims import judge_value

        verification = judge_value(problem, answer, SOLVER, principal_value or problem.principal_value, plans)
    else:
        verification = judge(problem.integrand, answer, problem.variable, problem.assumptions)
    if verification.verdict != "refuted":
        return verification
    if problem.has_opaque_constants:
        return Verification("undecided")  # the witness may give one a value that it cannot have
    if not (verification.hint or problem.limits or problem.has_unknown_functions):
        with suppress(OutOfTimeError), at_most(HINT_SHARE, HINT_SECONDS):
            return replace(verification, hint=hint_for(problem, answer))
    return verification
