"""Compares F' with f in ball arithmetic, at one point and along the whole line."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from flint import acb, arb

from symint.expression import ZERO, Call, Expression, Power, nodes, subtract
from symint.expression.primitives import bases, cuts, poles
from symint.numerics.balls import Evaluator, Point, is_nonzero
from symint.verification.claim import Claim
from symint.verification.exact import Reduction, is_undefined
from symint.verification.sampling import Sampler

TIGHT = arb(10) ** -60
PLAIN = 1e-6


class Finding(Enum):
    AGREES = auto()
    DIFFERS = auto()  # or the candidate is undefined
    UNKNOWN = auto()


class Value(Enum):
    """What the integrand is at a point."""

    REAL = auto()
    COMPLEX = auto()
    INFINITE = auto()
    UNKNOWN = auto()


class Survey(NamedTuple):
    """The comparison along the line, for one setting of the parameters."""

    setting: Point
    finding: Finding
    real: bool  # whether the integrand is real somewhere
    witness: Point | None = None


class Comparison:
    def __init__(self, claim: Claim, reduction: Reduction | None = None) -> None:
        self._claim = claim
        self._reduction = reduction
        self._integrand = Evaluator(claim.integrand)
        self._difference = Evaluator(claim.integrand, claim.candidate, subtract(claim.slope, claim.integrand))
        bits = 320 + 2 * claim.fineness
        self._precisions = bits, bits + 1_000, bits + 5_000

    def value(self, point: Point) -> Value:
        for bits in self._precisions:
            (ball,) = self._integrand(point, bits)
            if ball.is_finite() and not ball.imag.contains(0):
                return Value.COMPLEX
            if ball.is_finite() and ball.imag.is_zero():
                return Value.REAL
        if not ball.is_finite():
            return Value.INFINITE
        return Value.REAL if ball.imag.rad() <= TIGHT * (1 + ball.abs_lower()) else Value.UNKNOWN

    def compare(self, point: Point) -> Finding:
        """A difference counts only if it is also there right beside the point, since isolated points are excused."""
        finding = self._compare(point)
        if finding is not Finding.DIFFERS:
            return finding
        variable = self._claim.variable
        nudge = 1 + Fraction(1, 2 ** (80 + 2 * self._claim.fineness))
        return self._compare({**point, variable: point[variable] * nudge})

    def _compare(self, point: Point) -> Finding:
        for bits in self._precisions:
            integrand, candidate, difference = self._difference(point, bits)
            if is_nonzero(difference):
                return Finding.DIFFERS
            if candidate.is_finite() and _is_tight(difference, integrand.abs_upper().min(arb(1))):
                break
        else:
            if not candidate.is_finite():
                at_pole = self._is_undefined or any(ball.is_zero() for ball in self._poles(point, bits))
                return Finding.DIFFERS if at_pole else Finding.UNKNOWN
            if not _is_tight(difference, integrand.abs_lower().max(arb(1))):
                return Finding.UNKNOWN
        # Algebra has cancelled the large terms, so the residual shows errors far below the working precision.
        if self._residual and all(map(is_nonzero, self._residual(point, bits))):
            return Finding.DIFFERS
        return Finding.AGREES

    def is_plain(self, witness: Point) -> bool:
        """Whether anyone could confirm the witness in floating point."""
        return self._gap(witness) > PLAIN

    def _gap(self, witness: Point) -> float:
        integrand, candidate, difference = self._difference(witness, self._precisions[1])
        return float(difference.abs_lower() / (1 + integrand.abs_upper())) if candidate.is_finite() else math.inf

    @cached_property
    def _is_undefined(self) -> bool:
        return is_undefined(self._claim.candidate)

    @cached_property
    def _poles(self) -> Evaluator:
        return Evaluator(*poles(self._claim.candidate))

    @cached_property
    def _residual(self) -> Evaluator | None:
        if self._reduction is None or self._reduction.residual in (None, ZERO):
            return None
        return Evaluator(self._reduction.residual, *self._reduction.guards)

    def survey(self, sampler: Sampler, watched: Sequence[Expression], setting: Point) -> Survey | None:
        """Everything is analytic within a piece, so each piece of the domain needs one point that agrees, and none
        that differs. None if this setting leaves no domain."""
        variable = self._claim.variable
        pieces = [
            [(point := {**setting, variable: place}, self.value(point)) for place in sampler.across(piece)]
            for piece in sampler.pieces(variable, watched, setting)
        ]
        values = {value for piece in pieces for _, value in piece}
        if values <= {Value.INFINITE}:
            return None
        domain = Value.REAL if Value.REAL in values else Value.COMPLEX
        settled = domain in values
        faint = []
        for piece in pieces:
            agreed = False
            for point in (point for point, value in piece if value is domain):
                if (finding := self.compare(point)) is Finding.DIFFERS:
                    if self.is_plain(point):
                        return Survey(setting, finding, domain is Value.REAL, point)
                    faint.append(point)
                agreed |= finding is Finding.AGREES
            kinds = {value for _, value in piece}
            if not agreed and (domain in kinds or (Value.UNKNOWN in kinds and Value.COMPLEX not in kinds)):
                settled = False
        if faint:
            return Survey(setting, Finding.DIFFERS, domain is Value.REAL, max(faint, key=self._gap))
        return Survey(setting, Finding.AGREES if settled else Finding.UNKNOWN, domain is Value.REAL)


def watched_arguments(claim: Claim) -> list[Expression]:
    """Everything whose zeros deserve a look: poles, edges, and each inner argument. Inner ones come first."""
    both = claim.integrand, claim.candidate
    arguments = bases(node.arguments[-1] for node in nodes(*both) if isinstance(node, Call | Power))
    watched = dict.fromkeys(poles(*both) + cuts(*both) + arguments)
    return sorted((expression for expression in watched if expression.symbols), key=lambda expression: expression.size)


def _is_tight(ball: acb, scale: arb) -> bool:
    return ball.is_finite() and bool(ball.rad() <= TIGHT * scale)
