"""Judges a claim as it stands, for the parameters in open cells: by algebra, or else in ball arithmetic."""

from collections.abc import Sequence
from typing import NamedTuple

from symint.core.numerics.balls import Point
from symint.core.numerics.points import PROBES, generic_setting
from symint.reasoning.assumptions.relations import Relation
from symint.verification.claim import Claim
from symint.verification.conditions import narrowing
from symint.verification.conjugates import has_conjugate
from symint.verification.exact import Reduction, reduce_difference
from symint.verification.numeric import Comparison, Finding, Sample, Value
from symint.verification.real_equations import without_real_parts
from symint.verification.real_parts import Reach, proof_with_parts
from symint.verification.surveys import CellSampler, Survey
from symint.verification.verdict import ACCEPTED, Verdict

SMALL = 250  # nodes


class Outcome(NamedTuple):
    verdict: Verdict
    witness: Point | None = None
    restriction: Sequence[Relation] = ()  # under which a claim that is not accepted might be
    skipped_nonreal_cells: bool = False  # whether it ignores places where the integrand is not real

    @property
    def is_accepted(self) -> bool:
        return self.verdict in ACCEPTED


def examine(claim: Claim, seeks_a_reason: bool = True) -> Outcome:
    """Unless it `seeks_a_reason`, which is a witness or a restriction, it takes no samples that cannot accept."""
    if (
        not claim.roots
        and (whole := without_real_parts(claim))
        and (outcome := examine(whole, seeks_a_reason)).is_accepted
    ):
        return outcome
    if has_conjugate(claim.derivative) and (reach := proof_with_parts(claim)):
        return Outcome("proved", skipped_nonreal_cells=reach is Reach.DOMAIN)
    # The cheaper test goes first: algebra on a small claim, and a probe on a large one.
    reduction = reduce_difference(claim) if claim.derivative.size + claim.integrand.size <= SMALL else None
    if not (reduction and reduction.proved) and (witness := _probe(claim)):
        return Outcome("refuted", witness)
    reduction = reduction or reduce_difference(claim)
    if reduction.proved:
        return Outcome("proved")
    if not (seeks_a_reason or _may_be_accepted(claim, reduction)):
        return Outcome("undecided")
    outcome = _survey(claim, sampler := CellSampler(claim, reduction))
    if outcome.verdict == "undecided" and reduction.residual and not sampler.cells.is_exact:
        again = CellSampler(claim, reduction, by_residual=True)
        if again.cells.settings and again.cells.is_exact and (second := _survey(claim, again)).is_accepted:
            return second
    return outcome


def _may_be_accepted(claim: Claim, reduction: Reduction) -> bool:
    """Samples accept a claim only in exact cells. Without those, only the deeper proof can."""
    for by_residual in (False, True) if reduction.residual else (False,):
        cells = CellSampler(claim, reduction, by_residual).cells
        if cells.settings and cells.is_exact:
            return True
    return reduce_difference(claim, deeply=True).proved


def _probe(claim: Claim) -> Point | None:
    """Most wrong candidates fail at the first point tried."""
    if claim.branching or claim.assumptions.integers:  # a restriction could save it, or the point be ruled out
        return None
    comparison, setting = Comparison(claim), generic_setting(claim.parameters)
    for place in PROBES:
        point = {**setting, claim.variable: place}
        if claim.assumptions.allow(point, 128) and (sample := comparison.at(point)).value is Value.REAL:
            return point if sample.finding is Finding.DIFFERS and sample.is_plain else None
    return None


def _survey(claim: Claim, sampler: CellSampler) -> Outcome:
    surveys = sampler.surveys()
    # Samples of an unknown function are those of one example, so they can refute and no more.
    is_complete = sampler.cells.is_exact and not any(node.function.is_unknown for node in claim.calls)
    if is_complete and {survey.finding for survey in surveys} == {Finding.AGREES}:
        # Agreement at a few whole numbers is no evidence for all of them, so it must hold between them too.
        if claim.assumptions.integers and not examine(claim.over_the_reals()).is_accepted:
            return Outcome("undecided")
        return Outcome("numeric", skipped_nonreal_cells=any(survey.skipped_nonreal_cells for survey in surveys))
    has_witness = any(survey.witness for survey in surveys)
    if not is_complete and not has_witness and reduce_difference(claim, deeply=True).proved:
        return Outcome("proved")
    # Where the integrand is real for some settings, only those make a convincing witness.
    any_real = any(survey.is_real for survey in surveys)
    failing = next((survey for survey in surveys if survey.witness and survey.is_real == any_real), None)
    restriction = narrowing(claim, sampler.cells, surveys)
    if restriction and (sample := _inexcusable(sampler, surveys)):
        return Outcome("refuted", sample.point)
    if failing and (sample := sampler.plainest(failing)):
        return Outcome("refuted", sample.point, restriction)
    return Outcome("undecided", None, restriction)


def _inexcusable(sampler: CellSampler, surveys: Sequence[Survey]) -> Sample | None:
    """Returns a failure that no condition may leave out: the candidate is real and defined there, and each parameter
    is positive if the assumptions let it be."""
    may_be_positive = {name for survey in surveys for name, value in survey.setting.items() if value > 0}
    for survey in surveys:
        is_positive = all(survey.setting[name] > 0 for name in may_be_positive)
        if survey.witness and survey.is_real and is_positive and (sample := sampler.real_witness(survey)):
            return sampler.plainest(survey._replace(witness=sample))
    return None
