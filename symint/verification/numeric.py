"""Compares F' with f at one point, in ball arithmetic."""

import math
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from flint import acb, arb

from symint.caching import cached_property
from symint.core.expression import ZERO, Call, nodes
from symint.core.expression.formulas import fill
from symint.core.expression.primitives import poles, to_primitives
from symint.core.numerics.balls import Evaluator, Point, extreme_magnitudes, is_nonzero
from symint.verification.claim import Claim
from symint.verification.exact import Reduction, is_undefined
from symint.verification.scales import inner_terms

AGREEMENT = 200  # bits, which are 60 digits
BASE_BITS, MAX_BITS = 448, 16_384
PLAIN = 1e-6
MAX_CANCELLED = 24  # terms of a function's series that the rest of a claim is taken to be able to cancel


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


class Sample(NamedTuple):
    point: Point
    value: Value
    finding: Finding
    gap: float = 0  # where it differs: by how much, in relation to 1 + |f|

    @property
    def is_plain(self) -> bool:
        """Whether anyone could confirm the difference in floating point."""
        return self.gap > PLAIN


class Comparison:
    def __init__(self, claim: Claim, reduction: Reduction | None = None) -> None:
        self._claim, self._reduction = claim, reduction
        self._bits = BASE_BITS + 2 * claim.fineness
        difference = claim.derivative - claim.integrand
        # Where a function is very flat, as erf is at 100, only its derivative shows how near it is to its limit.
        calls = [node for node in nodes(difference) if isinstance(node, Call) and all(node.function.bounds)]
        partials = [to_primitives(fill(text, node)) for node in calls for text in node.function.partials]
        never_zero = [
            node for node in nodes(difference, *partials) if isinstance(node, Call) and not node.function.has_zeros
        ]
        self._terms = Evaluator(claim.integrand, difference, *never_zero, *partials, *inner_terms(difference))
        self._never_zero = slice(2, 2 + len(never_zero))
        self._inner = slice(2 + len(never_zero) + len(partials), None)
        self._order = min(difference.size, MAX_CANCELLED)
        self._candidate = Evaluator(claim.candidate)

    def at(self, point: Point, use_max_precision: bool = False) -> Sample:
        """Compares at one point. The highest precision is skipped if it cannot show agreement, unless asked for."""
        sample = self._at(point, use_max_precision)
        if sample.finding is not Finding.DIFFERS:
            return sample
        # Isolated points are excused, so a difference counts only if it is also there right beside the point.
        variable, nudge = self._claim.variable, 1 + Fraction(1, 2 ** (80 + 2 * self._claim.fineness))
        return sample._replace(
            finding=self._at({**point, variable: point[variable] * nudge}, use_max_precision).finding
        )

    def _at(self, point: Point, use_max_precision: bool) -> Sample:
        parts = self._terms.parts(point, self._bits)
        least, greatest = extreme_magnitudes(parts)
        # The tolerance is far below the smallest part, since an error could be as small as its square or cube.
        # Where a function's argument is tiny or huge, it could be as small as a far higher power of that.
        results = self._terms.results(parts)
        depth = max(AGREEMENT - 3 * least, self._order * max(map(abs, extreme_magnitudes(results[self._inner]))))
        tolerance, needed = arb((1, -depth)), depth + greatest + 64
        if not all(map(is_nonzero, results[self._never_zero])):
            tolerance = arb(0)  # a part is too small even to have a size
        ladder = [self._bits]
        if use_max_precision or needed <= MAX_BITS:
            ladder += [min(bits, MAX_BITS) for bits in (needed, 2 * needed + 1_000) if bits > self._bits]
        for bits in dict.fromkeys(ladder):
            integrand, difference, *_ = results if bits == self._bits else self._terms(point, bits)
            value = _value(integrand, tolerance)
            if value is not Value.UNKNOWN and (is_nonzero(difference) or _is_within(difference, tolerance)):
                break
        if not integrand.is_finite():
            at_pole = any(ball.is_finite() and ball.contains(0) for ball in self._integrand_poles(point, bits))
            return Sample(point, Value.INFINITE if at_pole else Value.UNKNOWN, Finding.UNKNOWN)
        if is_nonzero(difference):
            return Sample(point, value, Finding.DIFFERS, float(difference.abs_lower() / (1 + integrand.abs_upper())))
        if not any(self._candidate(point, each)[0].is_finite() for each in (self._bits, self._bits + 2_000)):
            return self._without_candidate(point, value, bits)
        # Algebra has cancelled the large terms, so the residual shows errors far below the working precision.
        if self._residual and all(map(is_nonzero, self._residual(point, bits))):
            return Sample(point, value, Finding.DIFFERS)
        return Sample(point, value, Finding.AGREES if _is_within(difference, tolerance) else Finding.UNKNOWN)

    def is_candidate_real(self, point: Point) -> bool:
        """Whether it is real and finite at the point, as is each of its parts."""
        return all(ball.is_finite() and ball.imag.contains(0) for ball in self._candidate.parts(point, self._bits))

    def _without_candidate(self, point: Point, value: Value, bits: int) -> Sample:
        """The candidate is not finite here. That is excused only at a whole value that a condition will leave out."""
        balls = zip(poles(self._claim.candidate), self._candidate_poles(point, bits), strict=True)
        met = [pole.symbols for pole, ball in balls if ball.is_zero()]
        integers, variable = self._claim.assumptions.integers, self._claim.variable
        if not self._is_undefined and any(symbols & integers and variable not in symbols for symbols in met):
            return Sample(point, Value.INFINITE, Finding.UNKNOWN)
        return Sample(point, value, Finding.DIFFERS if met or self._is_undefined else Finding.UNKNOWN, math.inf)

    @cached_property
    def _is_undefined(self) -> bool:
        return is_undefined(self._claim.candidate)

    @cached_property
    def _integrand_poles(self) -> Evaluator:
        return Evaluator(*poles(self._claim.integrand))

    @cached_property
    def _candidate_poles(self) -> Evaluator:
        return Evaluator(*poles(self._claim.candidate))

    @cached_property
    def _residual(self) -> Evaluator | None:
        if self._reduction is None or self._reduction.residual in (None, ZERO):
            return None
        return Evaluator(self._reduction.residual, *self._reduction.guards)


def _value(integrand: acb, tolerance: arb) -> Value:
    if not integrand.is_finite():
        return Value.UNKNOWN
    if not integrand.imag.contains(0):
        return Value.COMPLEX
    return Value.REAL if integrand.imag.rad() <= tolerance else Value.UNKNOWN


def _is_within(ball: acb, tolerance: arb) -> bool:
    return ball.is_finite() and bool(ball.rad() <= tolerance)
