"""Finds where an antiderivative jumps though its integrand is real and bounded.

Across a short step h, a continuous F changes by at most h times the size of f. The step is far below every scale in
the problem, so the test does not depend on how large f is, or how small the jump.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import acb, arb

from symint.core.expression import Call, Expression, Power, Product, Root, Sum, nodes, replace
from symint.core.expression.primitives import bases, branch_boundaries, own_cuts, poles
from symint.core.expression.sharing import memo
from symint.core.numerics.balls import Evaluator, Point, is_nonzero, magnitude, midpoint, to_ball, value_at
from symint.core.numerics.precision import precision
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.lines import Line
from symint.reasoning.assumptions.periods import common_period
from symint.verification.alternation import alternating_powers, sine_of
from symint.verification.claim import Claim
from symint.verification.numeric import MAX_BITS
from symint.verification.stand_ins import StandIns

STEP_BITS = 64  # the step is this many bits below the nearest other break, and below the smallest term
MAX_SPREAD = 2_000
MAX_ENCLOSURES = 400
MAX_SETTINGS, MAX_SCANS = 32, 4
FURTHER = Fraction(37, 64)  # of the way to the nearest other break
APPROACH = 2**24  # the integrand is bounded if it does not grow while the step shrinks this many times


class Jump(NamedTuple):
    place: Fraction
    sides: list[Point]  # just before it and just after it
    size: arb  # it is not finite if only the stand-ins show the jump
    bits: int  # the precision at which it was seen


def cells_for_jumps(claim: Claim) -> Cells:
    """Returns cells within which the candidate is continuous, but for its poles."""
    both = claim.integrand, claim.candidate
    watched = [*branch_boundaries(*both), *_hidden_poles(claim.candidate)]
    sines: dict[Expression, Expression] = {node: sine_of(node) for node in alternating_powers(claim.candidate)}
    compared = [claim.integrand, *_without_drift(replace(claim.candidate, sines), claim)]  # with the same periods
    return Cells(watched, claim.assumptions, claim.variable, both, MAX_SETTINGS, MAX_SCANS, compared)


def _hidden_poles(candidate: Expression) -> list[Expression]:
    """Those inside a function or an exponent. Across any other pole, the candidate goes on analytically."""
    calls = [node for node in nodes(candidate) if isinstance(node, Call | Root)]
    return poles(*calls, *(node.exponent for node in nodes(candidate) if isinstance(node, Power)))


def _without_drift(part: Expression, claim: Claim) -> list[Expression]:
    """Its terms, less real multiples of x or of the floor of a line. Those add a real constant in each period."""
    varying = [each for each in part.arguments if claim.variable in each.symbols]
    constants = (each for each in part.arguments if each not in varying)
    if isinstance(part, Sum) or (
        isinstance(part, Product) and len(varying) == 1 and all(map(claim.assumptions.signs.is_real, constants))
    ):
        return [term for each in varying for term in _without_drift(each, claim)]
    if isinstance(part, Call) and part.label == "floor":
        return own_cuts(part)
    return [part] if part.arguments else []


def jump_sources(candidate: Expression, variable: str) -> list[Expression]:
    """The expressions at whose zeros the candidate jumps as a rule: those of steps, and poles in bounded functions."""
    found = []
    for node in nodes(candidate):
        if isinstance(node, Call) and node.function.is_step:
            found += bases(own_cuts(node))
        if isinstance(node, Call) and all(node.function.bounds) and node.label not in ("sin", "cos"):
            found += poles(*node.arguments)
    return [each for each in dict.fromkeys(found) if variable in each.symbols]


def may_vanish(function: Expression, variable: str, setting: Point) -> bool:
    """It is False only for a periodic function whose enclosures leave out zero over a whole period."""
    if (period := common_period([function], variable)) is None:
        return True
    if not ((length := value_at(period, setting, 64)).is_finite() and length.imag.is_zero()):
        return True
    evaluate, pieces = Evaluator(function), [(Fraction(0), midpoint(length.abs_upper()) / 2)]
    for _ in range(MAX_ENCLOSURES):
        middle, radius = pieces.pop()
        with precision(128):
            piece = to_ball(middle - radius).real.union(to_ball(middle + radius).real)
        if not is_nonzero(evaluate({**setting, variable: piece}, 128)[0]):
            pieces += [(middle + side * radius / 2, radius / 2) for side in (1, -1)]
        if not pieces:
            return False
    return True


class JumpFinder:
    def __init__(self, claim: Claim, cells: Cells, stand_ins: StandIns | None = None) -> None:
        """With `stand_ins`, it also finds the places at which the candidate has no value and may jump."""
        self._claim, self._cells, self._stand_ins = claim, cells, stand_ins
        self._integrand, self._candidate = Evaluator(claim.integrand), Evaluator(claim.candidate)
        self._sums = [node.arguments for node in nodes(claim.integrand, claim.candidate) if isinstance(node, Sum)]
        # The settings that were searched in vain, since both the verdict and the warnings ask about each.
        statement = claim.integrand, claim.candidate, claim.variable, claim.assumptions.relations, not stand_ins
        self._without_jumps: dict[tuple[tuple[str, Fraction], ...], bool] = memo(("without jumps", *statement))
        self._terms = Evaluator(*(term for terms in self._sums for term in terms))

    def jumps(self, line: Line, setting: Point) -> Iterator[Jump]:
        """Yields those nearest to zero first."""
        if (key := tuple(setting.items())) in self._without_jumps:
            return
        steps, has_jump = self._steps(line, setting), False
        # Each break must be known to 16 bits below its step.
        lacking = [16 + magnitude(acb(place.rad())) - magnitude(to_ball(step)) for place, step in steps if place.rad()]
        if max(lacking, default=0) > 0 and not line.unlocated:
            steps = self._steps(self._cells.line(setting, bits=2 * (self._cells.bits + max(lacking))), setting)
        for place, step in sorted(steps, key=lambda each: (abs(each[0].mid()), each[0] < 0)):
            # A radius may be too small to be written as a fraction.
            width = 256 * midpoint(place.rad()) if 256 * place.rad() > to_ball(step).real else step
            jump = self._jump_at(setting, midpoint(place), width)
            if jump and not self._is_complex_further_off(line, setting, jump.place, step):
                has_jump = True
                yield jump
        if not has_jump:
            self._without_jumps[key] = True

    def _is_complex_further_off(self, line: Line, setting: Point, place: Fraction, step: Fraction) -> bool:
        """The integrand is analytic up to the next break. So if it is complex further off, it is complex next to the
        place too, where its imaginary part may be too small to see."""
        distances = (abs(midpoint(other) - place) for other in line.breaks)
        room = min([Fraction(1), *(each for each in distances if each > step)])
        points = ({**setting, self._claim.variable: place + side * room * FURTHER} for side in (1, -1))
        return not (line.unlocated or all(map(self._may_be_real, points)))

    def _may_be_real(self, point: Point) -> bool:
        return bool(self._integrand(point, 128)[0].imag.contains(0))

    def _steps(self, line: Line, setting: Point) -> list[tuple[arb, Fraction]]:
        """Each break where the integrand may be real on both sides, with the step to take across it."""
        places, found = list(map(midpoint, line.breaks)), []
        for index, place in enumerate(places):
            if not (place or line.is_zero_a_break or line.unlocated):
                continue
            neighbours = places[max(0, index - 1) : index] + places[index + 1 : index + 2]
            room = min([Fraction(1), *(abs(place - other) for other in neighbours)])
            bits = STEP_BITS + self._claim.fineness + room.denominator.bit_length() - room.numerator.bit_length()
            shift = room / 2**16
            beside = [{**setting, self._claim.variable: each} for each in (place + shift, place - shift)]
            if line.unlocated or all(map(self._may_be_real, beside)):
                found.append((line.breaks[index], Fraction(1, 2 ** (bits + self._spread(beside[0])))))
        return found

    def _spread(self, point: Point) -> int:
        """The bits between the largest and the smallest term of any sum in the claim."""
        sizes = map(magnitude, self._terms(point, 128))
        groups = ([next(sizes) for _ in terms] for terms in self._sums)
        return min(MAX_SPREAD, max((max(group) - min(group) for group in groups), default=0))

    def _jump_at(self, setting: Point, place: Fraction, step: Fraction) -> Jump | None:
        def beside(distance: Fraction) -> list[Point]:
            return [{**setting, self._claim.variable: each} for each in (place - distance, place + distance)]

        bits, points = self._cells.bits + 3 * step.denominator.bit_length(), beside(step)
        bits += -bits % 64  # the constants keep their values from break to break, if the precision is the same
        if not all(self._cells.facts.allow(point, bits) for point in points):
            return None
        near = []
        for point in points:
            near += self._integrand(point, bits)
            if not (near[-1].is_finite() and near[-1].imag.contains(0)):
                return None
        far = [self._integrand(point, bits)[0] for point in beside(step * APPROACH)]
        if not all(mine.abs_lower() <= 1.001 * theirs.abs_upper() for mine, theirs in zip(near, far, strict=True)):
            return None
        for attempt in (bits, max(bits, min(4 * bits, MAX_BITS))):
            before, after = (self._candidate(point, attempt)[0] for point in points)
            with precision(attempt):
                gap, allowed = after - before, 8 * to_ball(step).real * (near[0].abs_upper() + near[1].abs_upper())
            if self._stand_ins and not gap.is_finite():
                may_jump = self._stand_ins.may_jump(points, beside(step * APPROACH), bits)
                return Jump(place, points, arb("nan"), bits) if may_jump else None
            if gap.abs_upper() <= allowed or gap.abs_lower() > allowed:
                break
        return Jump(place, points, gap.abs_lower(), attempt) if gap.abs_lower() > allowed else None
