"""Decides whether a candidate is an antiderivative. docs/verification.md says what each verdict means."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from symint.assumptions.cells import Cells
from symint.assumptions.facts import Facts
from symint.assumptions.relations import Relation
from symint.budget import OutOfTimeError
from symint.errors import InputError, Notice
from symint.expression import Expression
from symint.expression.primitives import to_primitives
from symint.expression.sharing import sharing
from symint.numerics.balls import Point
from symint.numerics.points import generic_setting
from symint.verification import special_cases
from symint.verification.cautions import cautions
from symint.verification.claim import Claim
from symint.verification.conditions import exclusions, narrowing, realness, without_implied
from symint.verification.exact import is_undefined, reduce_difference
from symint.verification.numeric import Comparison, Finding, Value
from symint.verification.surveys import MAX_SCANS, Surveyor
from symint.verification.verdict import ACCEPTED, Verdict, Verification

MAX_RESTRICTIONS = 3  # rounds of narrowing the parameters and checking afresh
SMALL = 250  # nodes
_PROBES = [Fraction(numerator, 2**12) for numerator in (2987, 9571, -1789)]


class _Outcome(NamedTuple):
    verdict: Verdict
    witness: Point | None = None
    restriction: Sequence[Relation] = ()  # under which a claim that is not accepted might be
    has_excuse: bool = False  # whether it rests on the integrand's not being real somewhere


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
    if outcome.verdict not in ACCEPTED:
        witness = {name: _plain(value) for name, value in (outcome.witness or {}).items()}
        return Verification(outcome.verdict, witness or None)
    needed = [
        *claim.assumptions.relations[len(assumptions) :],
        *exclusions(claim),
        *realness(claim, not outcome.has_excuse),
    ]
    if (conditions := without_implied(needed, assumptions)) is None:
        return Verification("undecided")
    try:
        warnings = cautions(claim)
    except OutOfTimeError:
        warnings = [Notice(code="timeout", message="time ran out before the answer was checked for jumps")]
    return Verification(outcome.verdict, None, list(map(str, conditions)), warnings, tuple(conditions))


@sharing()
def accepts(integrand: Expression, candidate: Expression) -> bool:
    """Whether `judge` accepts a candidate in `x`, without the cost of describing it."""
    return _decide(Claim.of(integrand, candidate, "x", ()))[0].verdict in ACCEPTED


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


def _decide(claim: Claim) -> tuple[_Outcome, Claim]:
    """The outcome, and the claim with whatever restrictions it turned out to need."""
    first = outcome = _examine(claim)
    for _ in range(MAX_RESTRICTIONS):
        if not outcome.restriction:
            break
        outcome = _examine(claim := claim.given(*outcome.restriction))
    if outcome.verdict not in ACCEPTED:
        return (first if first.witness else outcome), claim
    return _with_special_cases(outcome, claim) if outcome.has_excuse or claim.branching else (outcome, claim)


def _examine(claim: Claim) -> _Outcome:
    """For the parameters in open cells."""
    # The cheaper test goes first: algebra on a small claim, and a probe on a large one.
    reduction = reduce_difference(claim) if claim.derivative.size + claim.integrand.size <= SMALL else None
    if not (reduction and reduction.proved) and (witness := _probe(claim)):
        return _Outcome("refuted", witness)
    reduction = reduction or reduce_difference(claim)
    if reduction.proved:
        return _Outcome("proved")
    surveyor = Surveyor(claim, reduction)
    surveys = surveyor.surveys()
    # Samples of an unknown function are those of one example, so they can refute and no more.
    is_complete = surveyor.cells.is_exact and not any(node.function.is_unknown for node in claim.calls)
    if is_complete and {survey.finding for survey in surveys} == {Finding.AGREES}:
        if claim.assumptions.integers:  # agreement at a few whole numbers is no evidence for all of them
            reals = Claim.of(claim.integrand, claim.candidate, claim.variable, claim.assumptions.comparisons)
            if _examine(reals).verdict not in ACCEPTED:
                return _Outcome("undecided")
        return _Outcome("numeric", has_excuse=any(survey.has_excuse for survey in surveys))
    restriction = narrowing(claim, surveyor.cells, surveys)
    if (
        not is_complete
        and not any(survey.witness for survey in surveys)
        and reduce_difference(claim, deeply=True).proved
    ):
        return _Outcome("proved")
    # Where the integrand is real for some settings, only those make a convincing witness.
    any_real = any(survey.is_real for survey in surveys)
    failing = next((survey for survey in surveys if survey.witness and survey.is_real == any_real), None)
    if failing and (sample := surveyor.plainest(failing)):
        return _Outcome("refuted", sample.point, restriction)
    return _Outcome("undecided", None, restriction)


def _probe(claim: Claim) -> Point | None:
    """Most wrong candidates fail at the first point tried."""
    if claim.branching or claim.assumptions.integers:  # a restriction could save it, or the point be ruled out
        return None
    comparison, setting = Comparison(claim), generic_setting(claim.parameters)
    for place in _PROBES:
        point = {**setting, claim.variable: place}
        if claim.assumptions.allow(point, 128) and (sample := comparison.at(point)).value is Value.REAL:
            return point if sample.finding is Finding.DIFFERS and sample.is_plain else None
    return None


def _with_special_cases(outcome: _Outcome, claim: Claim) -> tuple[_Outcome, Claim]:
    """Checks the values between the cells. A condition can leave out a zero, but not all whole numbers."""
    for values in special_cases.whole_exponents(claim) if outcome.has_excuse else ():
        if (failure := _failure_at(claim, values)) is not None:
            numbers = {name: Fraction(value.label) for name, value in values.items() if not value.arguments}
            return _Outcome(failure.verdict, failure.witness and {**failure.witness, **numbers}), claim
    # A proof takes sign(u)**2 to be 1, but assumes nothing of `floor`. It may not need the signs of constants at all.
    if outcome.verdict != "proved":
        loci = special_cases.vanishing_steps(claim, ["sign", "floor"])
    elif (loci := special_cases.vanishing_steps(claim, ["sign"])) and reduce_difference(
        freed := special_cases.with_free_signs(claim)
    ).proved:
        loci = special_cases.vanishing_steps(freed, ["sign"])
    if outcome.has_excuse:
        loci += special_cases.vanishing_coefficients(claim)
    failing = [locus for locus in loci if locus.values is None or _failure_at(claim, locus.values)]
    return outcome, claim.given(*dict.fromkeys(locus.exclusion for locus in failing))


def _failure_at(claim: Claim, values: special_cases.Values) -> _Outcome | None:
    if (case := special_cases.case_of(claim, values)) is None or (outcome := _examine(case)).verdict in ACCEPTED:
        return None
    return outcome if outcome.witness or _has_solutions(case.assumptions) else None


def _plain(value: Fraction) -> float | Fraction:
    return float(value) if abs(value) < 2**1000 and float(value) == value else value
