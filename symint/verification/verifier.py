"""Decides whether a candidate is an antiderivative. docs/verification.md says what each verdict means."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from symint.assumptions.relations import Relation
from symint.budget import OutOfTimeError
from symint.errors import InputError, Notice
from symint.expression import Expression
from symint.expression.primitives import to_primitives
from symint.numerics.balls import Point
from symint.verification.cautions import cautions
from symint.verification.claim import Claim, fineness
from symint.verification.conditions import dividers, exclusions, separating
from symint.verification.exact import is_undefined, reduce_difference
from symint.verification.numeric import Comparison, Finding, Survey, Value, watched_arguments
from symint.verification.sampling import Sampler
from symint.verification.verdict import Verification

MAX_RESTRICTIONS = 3  # rounds of narrowing the parameters and checking afresh
SMALL = 250  # nodes
_PROBES = [Fraction(numerator, 2**12) for numerator in (2987, 9571, -1789)]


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
    verification, claim = _decide(Claim.of(integrand, candidate, variable, (*assumptions, *provided)))
    if not verification:
        return verification
    conditions = [*claim.assumptions[len(assumptions) :], *exclusions(claim)]
    try:
        warnings = cautions(claim)
    except OutOfTimeError:
        warnings = [Notice(code="timeout", message="time ran out before the answer was checked for jumps")]
    return Verification(verification.verdict, None, list(map(str, conditions)), warnings, tuple(conditions))


def accepts(integrand: Expression, candidate: Expression) -> bool:
    """Whether `judge` accepts a candidate in `x`, without the cost of describing it."""
    return _decide(Claim.of(integrand, candidate, "x", ()))[0].accepted


def proves(integrand: Expression, candidate: Expression) -> bool:
    """Whether exact algebra alone accepts a candidate in `x`."""
    return reduce_difference(Claim.of(integrand, candidate, "x", ())).proved


def require_defined(integrand: Expression) -> None:
    if is_undefined(to_primitives(integrand)):
        raise InputError("undefined", "the integrand is undefined: it divides by zero, or takes its logarithm")


@lru_cache(maxsize=64)  # a batch repeats its assumptions on every row
def require_satisfiable(assumptions: tuple[Relation, ...]) -> None:
    names = frozenset[str]().union(*(relation.expression.symbols for relation in assumptions))
    sampler = Sampler(assumptions, fineness(*(relation.expression for relation in assumptions)))
    if not any(map(sampler.allows, sampler.settings(names, [], spreads=[1, 3, 12]))):
        stated = ", ".join(map(str, assumptions))
        raise InputError("bad_assumption", f"found no interval on which the assumptions all hold: {stated}")


def _decide(claim: Claim) -> tuple[Verification, Claim]:
    """The verdict, and the claim with whatever restrictions it turned out to need."""
    # The cheaper test goes first: algebra on a small claim, and a probe on a large one.
    reduction = reduce_difference(claim) if claim.slope.size + claim.integrand.size <= SMALL else None
    if not (reduction and reduction.proved) and (witness := _probe(claim)):
        return _refuted(witness), claim
    first_witness = None
    for _ in range(MAX_RESTRICTIONS + 1):
        reduction = reduction or reduce_difference(claim)
        if reduction.proved:
            return Verification("proved"), claim
        sampler = Sampler(claim.assumptions, claim.fineness)
        surveys = _survey_all(claim, Comparison(claim, reduction), sampler)
        findings = {survey.finding for survey in surveys}
        if Finding.DIFFERS not in findings:
            return Verification("numeric" if findings == {Finding.AGREES} else "undecided"), claim
        # Where the integrand is real for some settings, only those make a convincing witness.
        any_real = any(survey.real for survey in surveys)
        first_witness = first_witness or next((s.witness for s in surveys if s.witness and s.real == any_real), None)
        if not (restriction := separating(surveys, dividers(claim), sampler.bits)):
            break
        claim, reduction = replace(claim, assumptions=(*claim.assumptions, *restriction)), None
    return (_refuted(first_witness) if first_witness else Verification("undecided")), claim


def _probe(claim: Claim) -> Point | None:
    """Most wrong candidates fail at the first point tried."""
    if claim.branching:  # a restriction on these could still save the candidate
        return None
    comparison = Comparison(claim)
    setting = {name: Fraction(5303 + 2222 * rank, 2**12) for rank, name in enumerate(sorted(claim.parameters))}
    for place in _PROBES:
        point = {**setting, claim.variable: place}
        if (not claim.assumptions or Sampler(claim.assumptions).allows(point)) and comparison.value(
            point
        ) is Value.REAL:
            return point if comparison.compare(point) is Finding.DIFFERS and comparison.is_plain(point) else None
    return None


def _survey_all(claim: Claim, comparison: Comparison, sampler: Sampler) -> list[Survey]:
    watched = watched_arguments(claim)
    settings = sampler.settings(claim.parameters, dividers(claim), spreads=[1, 6] if claim.parameters else [1])
    surveys = (comparison.survey(sampler, watched, setting) for setting in settings)
    return [survey for survey in surveys if survey is not None]


def _refuted(witness: Point) -> Verification:
    return Verification("refuted", witness={name: _plain(value) for name, value in witness.items()})


def _plain(value: Fraction) -> float | Fraction:
    return float(value) if abs(value) < 2**1000 and float(value) == value else value
