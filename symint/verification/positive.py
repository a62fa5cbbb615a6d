"""A textbook's leniency towards an antiderivative that is right only where its variable is positive."""

from dataclasses import replace

from symint.core.expression import Expression, symbol
from symint.errors import InputError, Notice
from symint.reasoning.assumptions.relations import Relation
from symint.verification.claim import Claim
from symint.verification.exact import reduce_difference
from symint.verification.problem import Problem
from symint.verification.surveys import CellSampler
from symint.verification.verdict import Verification
from symint.verification.verifier import judge

POSITIVE_ONLY = "positive_only"


def where_positive(problem: Problem, answer: Expression, failed: Verification) -> Verification | None:
    """Returns a verdict that accepts the answer on that part of the domain, or None. `failed` is that on all of it."""
    variable, witness = problem.variable, failed.witness or {}
    if not problem.parameters and witness.get(variable, 0) > 0:
        return None
    try:
        found = judge(problem.integrand, answer, variable, problem.assumptions, [Relation(symbol(variable), ">")])
    except InputError:  # The assumptions leave the variable no positive value.
        return None
    if not (found and _has_a_domain(problem, answer, found)):
        return None
    elsewhere = "but not on all of the domain" if failed.verdict == "refuted" else "and was not confirmed elsewhere"
    remark = Notice(code=POSITIVE_ONLY, message=f"it is right where {variable} > 0, {elsewhere}")
    return replace(found, warnings=[remark, *found.warnings])


def _has_a_domain(problem: Problem, answer: Expression, accepted: Verification) -> bool:
    """Whether the integrand is real somewhere under the verdict's conditions. `sqrt(-x)` is not, for x > 0."""
    known = (*problem.assumptions, *accepted.relations, Relation(symbol(problem.variable), ">"))
    claim = Claim.of(problem.integrand, answer, problem.variable, known)
    return any(survey.is_real for survey in CellSampler(claim, reduce_difference(claim)).surveys())
