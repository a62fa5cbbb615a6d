"""Decides whether a candidate is an antiderivative. docs/verification.md says what each verdict means."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from symint.budget import OutOfTimeError, at_most
from symint.core.expression import Expression, Root, nodes
from symint.core.expression.primitives import to_primitives
from symint.core.expression.sharing import sharing
from symint.errors import InputError, Notice
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.facts import Facts
from symint.reasoning.assumptions.relations import Relation
from symint.verification import special_cases
from symint.verification.cautions import cautions
from symint.verification.claim import Claim
from symint.verification.conditions import exclusions, realness, without_implied
from symint.verification.exact import is_undefined, reduce_difference
from symint.verification.examination import Outcome, examine
from symint.verification.surveys import MAX_SCANS
from symint.verification.verdict import Verification

CAUTIONS_SHARE = 0.5  # of the time that is left
MAX_RESTRICTIONS = 3  # rounds of narrowing the parameters and checking afresh


@sharing()
def judge(
    integrand: Expression,
    candidate: Expression,
    variable: str,
    assumptions: Sequence[Relation] = (),
    provided: Sequence[Relation] = (),
) -> Verification:
    """The verdict, with its conditions, `provided` among them, and warnings. Raises `OutOfTimeError` if the budget
    ends before a verdict."""
    if provided:
        require_satisfiable((*assumptions, *provided))
    outcome, claim = _decide(Claim.of(integrand, candidate, variable, (*assumptions, *provided)))
    if not outcome.is_accepted:
        witness = {name: _plain(value) for name, value in (outcome.witness or {}).items()}
        return Verification(outcome.verdict, witness or None)
    needed = [
        *claim.assumptions.relations[len(assumptions) :],
        *exclusions(claim, integrand, candidate),
        *realness(claim, not outcome.has_excuse),
    ]
    if any(isinstance(node, Root) for each in needed for node in nodes(each.expression)):
        return Verification("undecided")  # such a condition cannot be written
    if (conditions := without_implied(needed, assumptions)) is None:
        return Verification("undecided")
    texts = list(map(str, conditions))
    warnings = [Notice(code="timeout", message="time ran out before the answer was checked for jumps")]
    with suppress(OutOfTimeError), at_most(CAUTIONS_SHARE):
        warnings = cautions(claim)
    return Verification(outcome.verdict, None, texts, warnings, tuple(conditions))


@sharing()
def accepts(integrand: Expression, candidate: Expression) -> bool:
    """Whether `judge` accepts a candidate in `x`, without the cost of describing it."""
    return _decide(Claim.of(integrand, candidate, "x", ()))[0].is_accepted


def proves(integrand: Expression, candidate: Expression) -> bool:
    """Whether exact algebra alone accepts a candidate in `x`, for generic parameters."""
    return reduce_difference(Claim.of(integrand, candidate, "x", ())).proved


def require_defined(integrand: Expression) -> None:
    if is_undefined(to_primitives(integrand)):
        raise InputError("undefined", "the integrand is undefined: it divides by zero, or takes its logarithm")


@lru_cache(maxsize=64)  # a batch repeats its assumptions on every row
def require_satisfiable(assumptions: tuple[Relation, ...]) -> None:
    if not _has_solutions(Facts(assumptions)):
        stated = ", ".join(map(str, assumptions))
        raise InputError("bad_assumption", f"found no interval on which the assumptions all hold: {stated}")


def _has_solutions(facts: Facts) -> bool:
    return facts.allow({}, 256) and bool(Cells((), facts, variable="", scans=MAX_SCANS).settings)


def _decide(claim: Claim) -> tuple[Outcome, Claim]:
    """The outcome, and the claim with whatever restrictions it turned out to need."""
    first = outcome = examine(claim)
    for _ in range(MAX_RESTRICTIONS):
        if not outcome.restriction:
            break
        outcome = examine(claim := claim.given(*outcome.restriction))
    if not outcome.is_accepted:
        return (first if first.witness else outcome), claim
    return _with_special_cases(outcome, claim) if outcome.has_excuse or claim.branching else (outcome, claim)


def _with_special_cases(outcome: Outcome, claim: Claim) -> tuple[Outcome, Claim]:
    """Checks the values between the cells. A condition can leave out a zero, but not all whole numbers."""
    for values in special_cases.whole_exponents(claim) if outcome.has_excuse else ():
        if (failure := _failure_at(claim, values)) is not None:
            numbers = {name: Fraction(value.label) for name, value in values.items() if not value.arguments}
            return Outcome(failure.verdict, failure.witness and {**failure.witness, **numbers}), claim
    loci = _vanishing_steps(claim, is_proved=outcome.verdict == "proved")
    loci += special_cases.vanishing_poles(claim)
    if outcome.has_excuse:
        loci += special_cases.vanishing_coefficients(claim)
    failing = [locus for locus in loci if locus.values is None or _failure_at(claim, locus.values)]
    return outcome, claim.given(*dict.fromkeys(locus.exclusion for locus in failing))


def _vanishing_steps(claim: Claim, is_proved: bool) -> list[special_cases.Locus]:
    """A proof takes sign(u)**2 to be 1, but assumes nothing of `floor`. It may not need the signs of constants."""
    if not is_proved:
        return special_cases.vanishing_steps(claim, ["sign", "floor"])
    if loci := special_cases.vanishing_steps(claim, ["sign"]):
        freed = special_cases.with_free_signs(claim)
        return special_cases.vanishing_steps(freed, ["sign"]) if reduce_difference(freed).proved else loci
    return []


def _failure_at(claim: Claim, values: special_cases.Values) -> Outcome | None:
    if (case := special_cases.case_of(claim, values)) is None or (outcome := examine(case)).is_accepted:
        return None
    return outcome if outcome.witness or _has_solutions(case.assumptions) else None


def _plain(value: Fraction) -> float | Fraction:
    return float(value) if abs(value) < 2**1000 and float(value) == value else value
