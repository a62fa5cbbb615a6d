"""Compares F' with f in every cell on which their difference is analytic."""

from itertools import islice
from typing import NamedTuple

from symint.core.expression import Call, Expression, Power, nodes
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import bases, branch_boundaries, poles
from symint.core.numerics.balls import Evaluator, Point, is_nonzero
from symint.core.numerics.points import Piece
from symint.reasoning.assumptions.cells import Cells
from symint.verification.claim import Claim
from symint.verification.exact import Reduction
from symint.verification.numeric import Comparison, Finding, Sample, Value
from symint.verification.scales import Scales

SAMPLES = 2  # that must agree, in one cell
MAX_SCANS = 24
MAX_INEXACT_SETTINGS = 24  # these can only refute, or suggest a condition


class Survey(NamedTuple):
    """The comparison along the line, for one setting of the parameters."""

    setting: Point
    finding: Finding
    is_real: bool  # whether the integrand is real somewhere
    witness: Sample | None = None
    skipped_nonreal_cells: bool = False  # whether the two may differ, but only where the integrand is not real


class CellSampler:
    def __init__(self, claim: Claim, reduction: Reduction, by_residual: bool = False) -> None:
        """`by_residual` cuts where the residual and its guards branch. That leaves out whatever algebra cancelled."""
        self._claim, self._comparison = claim, Comparison(claim, reduction)
        # The residual is the difference only where no guard is zero.
        self._guards = Evaluator(*reduction.guards if by_residual else ())
        self._scales = Scales(claim.derivative - claim.integrand, claim.variable)
        # The cuts of `floor` mark the steps of a real argument only.
        self._floored = Evaluator(*(node.argument for node in claim.calls if node.label == "floor" and node.symbols))
        difference = [claim.derivative]
        if by_residual and reduction.residual:
            difference = [reduction.residual, *reduction.guards]
        # A pole of the candidate must be analytic on a piece too. Then one finite value shows that it is defined there.
        branches = branch_boundaries(claim.integrand, *difference, *poles(claim.candidate))
        within = claim.integrand, claim.candidate
        compared = claim.integrand, claim.derivative, *difference, *poles(claim.candidate)
        self.cells = Cells(branches, claim.assumptions, claim.variable, within, scans=MAX_SCANS, compared=compared)

    def surveys(self) -> list[Survey]:
        """One for each setting at which the integrand is defined."""
        found = []
        for count, setting in enumerate(self.cells.settings):
            if count >= MAX_INEXACT_SETTINGS and not self.cells.is_exact:
                break
            survey = self._survey(setting, closely=False)
            if survey and survey.finding is Finding.UNKNOWN:
                survey = self._survey(setting, closely=True)
            if survey:
                found.append(survey)
        return found

    def plainest(self, survey: Survey) -> Sample | None:
        """A witness that shows in floating point, if there is one."""
        if survey.witness and not survey.witness.is_plain and (again := self._survey(survey.setting, closely=True)):
            return again.witness or survey.witness
        return survey.witness

    def real_witness(self, survey: Survey) -> Sample | None:
        """Returns a sample at the survey's setting that differs, and at which the candidate is real and defined."""
        setting, cells = survey.setting, self.cells
        pieces = cells.pieces(cells.line(setting, poles(self._claim.candidate)), setting)
        points = [survey.witness.point] if survey.witness else []
        points += [{**setting, self._claim.variable: piece.inside(cells.random)} for piece in pieces]
        for point in filter(self._comparison.is_candidate_real, points):
            sample = self._comparison.at(point, use_max_precision=True)
            if sample.value is Value.REAL and sample.finding is Finding.DIFFERS:
                return sample
        return None

    def _survey(self, setting: Point, closely: bool) -> Survey | None:
        line = self.cells.line(setting, self._inner_arguments() if closely else poles(self._claim.candidate))
        pieces = []
        for piece in self.cells.pieces(line, setting):
            pieces.append(samples := self._samples(piece, setting, everywhere=closely or bool(line.unlocated)))
            if _is_conclusive(samples[-1]):
                return Survey(setting, Finding.DIFFERS, True, samples[-1])
        everything = [sample for samples in pieces for sample in samples]
        if all(sample.value is Value.INFINITE for sample in everything):
            return None
        is_real = any(sample.value is Value.REAL for sample in everything)
        domain = Value.REAL if is_real else Value.COMPLEX
        if differing := [each for each in everything if each.value is domain and each.finding is Finding.DIFFERS]:
            return Survey(setting, Finding.DIFFERS, is_real, max(differing, key=lambda sample: sample.gap))
        is_settled = all(self._is_settled(samples, domain) for samples in pieces)
        skipped_nonreal_cells = not all(any(each.finding is Finding.AGREES for each in samples) for samples in pieces)
        return Survey(
            setting,
            Finding.AGREES if is_settled else Finding.UNKNOWN,
            is_real,
            skipped_nonreal_cells=skipped_nonreal_cells,
        )

    def _samples(self, piece: Piece, setting: Point, everywhere: bool) -> list[Sample]:
        samples: list[Sample] = []
        for place in piece.across(self.cells.random):
            samples.append(self._comparison.at({**setting, self._claim.variable: place}, use_max_precision=not samples))
            if _is_conclusive(samples[-1]) or (sum(map(_is_clear, samples)) == SAMPLES and not everywhere):
                break
        if samples[-1].value is not Value.INFINITE and not _is_conclusive(samples[-1]):
            places = filter(piece.holds, dict.fromkeys(self._scales.unit_places(samples[0].point)))
            scaled = (self._comparison.at({**setting, self._claim.variable: place}) for place in places)
            samples += islice((each for each in scaled if each.finding is Finding.DIFFERS), 1)
        return samples

    def _is_settled(self, samples: list[Sample], domain: Value) -> bool:
        """Whether the piece agrees, or lies outside the domain."""
        if agreeing := [each for each in samples if each.value is domain and each.finding is Finding.AGREES]:
            point = agreeing[0].point
            if not all(ball.imag.contains(0) for ball in self._floored(point, self.cells.bits)):
                return False
            return self.cells.are_valid_at(point) and all(map(is_nonzero, self._guards(point, self.cells.bits)))
        values = {sample.value for sample in samples}
        return domain not in values and (Value.COMPLEX in values or values == {Value.INFINITE})

    def _inner_arguments(self) -> list[Expression]:
        """A narrow feature, such as the peak of exp(-10**6*(x - 3)**2), lies at a zero or a turning point of one."""
        both = self._claim.integrand, self._claim.candidate
        arguments = bases(node.arguments[-1] for node in nodes(*both) if isinstance(node, Call | Power))
        return [*poles(*both), *arguments, *(derivative(each, self._claim.variable) for each in arguments)]


def _is_conclusive(sample: Sample) -> bool:
    return sample.value is Value.REAL and sample.finding is Finding.DIFFERS and sample.is_plain


def _is_clear(sample: Sample) -> bool:
    return sample.finding is Finding.AGREES or sample.value in (Value.COMPLEX, Value.INFINITE)
