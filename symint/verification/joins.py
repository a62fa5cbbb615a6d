"""Checks an antiderivative at its joins, which are the single points where its pieces meet.

An antiderivative can have equal limits from both sides of a point and still be wrong at the point itself.
`2*floor(x/pi) - sign(sin(x))*cos(x)` is 0 at x = 0, where both limits are -1. In floating point each step is also
rounded on its own, so two steps can disagree about the side of a join on which x lies. A join is therefore sound only
if the value there is the same for every value that each of its steps can take.
"""

import dataclasses
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from flint import acb

from symint.budget import OutOfTimeError, at_most
from symint.core.expression import ZERO, Call, Expression, Power, nodes, replace, symbol
from symint.core.expression.collecting import collect, distribute, looks_negative
from symint.core.expression.primitives import bases, own_cuts, own_poles, poles
from symint.core.expression.sharing import sharing
from symint.core.numerics.balls import Evaluator, Point, midpoint
from symint.core.numerics.precision import precision
from symint.errors import Notice
from symint.reasoning.assumptions.cells import Cells
from symint.verification import special_cases
from symint.verification.claim import Claim
from symint.verification.problem import Problem
from symint.verification.tameness import is_tame
from symint.verification.verdict import Verification

SHARE = 0.5  # of the time that is left
MAX_SETTINGS = 12
MAX_COMBINATIONS = 81  # of the values of the steps that switch at one join
FAR_BITS, NEAR_BITS = 64, 96  # a quantity is compared at these two distances from a join, to see if it tends to zero


@sharing()
def with_joins_checked(verification: Verification, problem: Problem, answer: Expression) -> Verification:
    """Adds the warning `discontinuous` if an accepted answer with no jump is wrong or undefined at a join.

    Only joins where the integrand is real and bounded count. The answer may be undefined where the integrand is too.
    """
    if any(each["code"] == "timeout" for each in verification.warnings):
        return verification
    found = [Notice(code="timeout", message="time ran out before the answer was checked at its joins")]
    with suppress(OutOfTimeError), at_most(SHARE):
        claim = Claim.of(problem.integrand, answer, problem.variable, (*problem.assumptions, *verification.relations))
        faults = filter(None, map(_first_fault, _cases(claim)))
        found = [Notice(code="discontinuous", message=message) for message in islice(faults, 1)]
    return dataclasses.replace(verification, warnings=[*verification.warnings, *found])


def _cases(claim: Claim) -> Iterator[Claim]:
    """Yields the claim, and then its cases in which two joins coincide, as a factor `sign(a - b)` shows."""
    if any(root.symbols for root in claim.roots):
        return  # the roots of a polynomial with parameters cannot be put into cells
    yield claim
    if claim.parameters and _steps(claim.variable, claim.candidate):
        for locus in special_cases.vanishing_steps(claim, ["sign"]):
            if locus.values and (case := special_cases.case_of(claim, locus.values)):
                yield case


def _first_fault(claim: Claim) -> str | None:
    switches = [cut for step in _steps(claim.variable, claim.candidate) for cut in own_cuts(step)]
    if not (watched := [*switches, *_inner_poles(claim)]):
        return None
    both = claim.integrand, claim.candidate
    cells = Cells(watched, claim.assumptions, claim.variable, both, MAX_SETTINGS)
    inspector = _JoinInspector(claim, cells)
    for setting in cells.settings:
        for place in sorted(map(midpoint, cells.line(setting).breaks), key=lambda each: (abs(each), each < 0)):
            if fault := inspector.fault_at(setting, place):
                point = {claim.variable: place, **setting}
                where = ", ".join(f"{name} = {float(value):.6g}" for name, value in point.items())
                return f"the answer {fault} at {where}, where its pieces meet"
    return None


def _steps(variable: str, *expressions: Expression) -> list[Call]:
    found = (node for node in nodes(*expressions) if isinstance(node, Call) and node.function.is_step)
    return [node for node in found if variable in node.symbols]


def _inner_poles(claim: Claim) -> list[Expression]:
    """Returns the candidate's own poles at which it may be finite, as `atan(tan(x))` and `x**3/Abs(x)` are.

    These are the poles inside a function or a denominator, and the zeros of a denominator at which a root or a
    modulus changes its formula.
    """
    parts = list(nodes(claim.candidate))
    divisors = bases(base for node in parts if isinstance(node, Power) for base in own_poles(node))
    found = poles(*divisors, *(argument for node in parts if isinstance(node, Call) for argument in node.arguments))
    found += [divisor for divisor in divisors if divisor.label == "Abs" or divisor in claim.cuts]
    shared, bounds = poles(claim.integrand), claim.assumptions.bounds
    found = [pole for pole in found if claim.variable in pole.symbols and pole not in shared]
    if found and is_tame(claim):  # such an answer has one piece, unless it holds a tangent
        found = [pole for pole in found if pole.label in ("sin", "cos")]
    return [pole for pole in found if not bounds.keeps_one_sign(pole)]


def _up_to_sign(expression: Expression) -> Expression:
    """Returns one spelling for u and -u, which floating point always rounds alike."""
    expression = distribute(expression)
    return distribute(-expression) if looks_negative(expression) else expression


def _tends_to_zero(near: acb, far: acb) -> bool:
    return bool(2 * near.abs_upper() < far.abs_lower())


class _JoinInspector:
    """Evaluates a claim beside a join, with each step replaced by a symbol whose value can be chosen freely."""

    def __init__(self, claim: Claim, cells: Cells) -> None:
        self._claim, self._cells, self._bits = claim, cells, cells.bits + 4 * NEAR_BITS
        self._steps = _steps(claim.variable, claim.candidate, claim.integrand)
        self._names = [f"step'{index}" for index in range(len(self._steps))]
        symbols: dict[Expression, Expression] = dict(zip(self._steps, map(symbol, self._names), strict=True))
        integrand, candidate = replace(claim.integrand, symbols), replace(claim.candidate, symbols)
        self._integrand, self._candidate = Evaluator(claim.integrand), Evaluator(candidate)
        self._integrand_poles, self._candidate_poles = Evaluator(*poles(integrand)), Evaluator(*poles(candidate))
        self._step_values = Evaluator(*self._steps)
        self._switches = Evaluator(*(own_cuts(step)[0] for step in self._steps))
        self._free = _steps(claim.variable, claim.candidate)
        scales = [2 ** (bits + claim.fineness) for bits in (NEAR_BITS, FAR_BITS)]
        self._shifts = [[Fraction(side, scale) for scale in scales] for side in (-1, 1)]

    def fault_at(self, setting: Point, place: Fraction) -> str | None:
        """Returns the words for what is wrong with the candidate at this place, or None if nothing is."""
        left, right = ([{**setting, self._claim.variable: place + each} for each in side] for side in self._shifts)
        if not (self._is_real_and_bounded(left) and self._is_real_and_bounded(right)):
            return None
        before, after = (self._step_values(points[0], self._bits) for points in (left, right))
        if not all(value.is_exact() and value.imag.is_zero() for value in (*before, *after)):
            return None
        sides = [(midpoint(low.real), midpoint(high.real)) for low, high in zip(before, after, strict=True)]
        switches = zip(*(self._switches(point, self._bits) for point in right), strict=True)
        exact, choices = {}, {}
        for step, name, (low, high), switch in zip(self._steps, self._names, sides, switches, strict=True):
            exact[name] = high
            if low != high or _tends_to_zero(*switch):
                exact[name] = Fraction(0) if step.label == "sign" else self._nearest_whole(step, right[0])
                choices[step] = sorted({low, exact[name], high})
        if self._has_pole(self._candidate_poles, right, exact) and not self._has_pole(
            self._integrand_poles, right, exact
        ):
            return "is undefined"
        usual = {name: high for name, (_, high) in zip(self._names, sides, strict=True)}
        for values in islice(self._combinations(choices), MAX_COMBINATIONS):
            if self._differs(right, usual, usual | values):
                return "can have a wrong value"
        return None

    def _is_real_and_bounded(self, points: Sequence[Point]) -> bool:
        if not self._cells.facts.allow(points[0], self._bits):
            return False
        (near,) = self._integrand(points[0], self._bits)
        if not (near.is_finite() and near.imag.contains(0)):
            return False
        return not near.abs_lower() > 1.001 * self._integrand(points[1], self._bits)[0].abs_upper()

    def _nearest_whole(self, floor: Call, point: Point) -> Fraction:
        (argument,) = Evaluator(floor.argument)(point, self._bits)
        return Fraction(math.floor(midpoint(argument.real) + Fraction(1, 2)))

    def _has_pole(self, divisors: Evaluator, points: Sequence[Point], steps: Point) -> bool:
        pairs = zip(*(divisors({**point, **steps}, self._bits) for point in points), strict=True)
        return any(near.is_zero() or _tends_to_zero(near, far) for near, far in pairs)

    def _combinations(self, choices: dict[Call, list[Fraction]]) -> Iterator[dict[str, Fraction]]:
        """Yields each way in which rounding can set the steps. The signs of u and of -u are set together."""
        groups: dict[Expression, list[tuple[str, int]]] = {}
        values = {}
        for step, name in zip(self._steps, self._names, strict=True):
            if step in choices and step in self._free:
                key = _up_to_sign(step.argument) if step.label == "sign" else step
                is_mirrored = step.label == "sign" and collect(step.argument - key) is not ZERO
                groups.setdefault(key, []).append((name, side := -1 if is_mirrored else 1))
                values[key] = [side * each for each in choices[step]]
        for chosen in product(*values.values()) if values else ():
            yield {
                name: side * value for value, group in zip(chosen, groups.values(), strict=True) for name, side in group
            }

    def _differs(self, points: Sequence[Point], usual: Point, changed: Point) -> bool:
        """Returns whether changing the steps changes the candidate by an amount that does not vanish at the join."""
        gaps = []
        for point in points:
            (first,), (second,) = (self._candidate({**point, **steps}, self._bits) for steps in (usual, changed))
            with precision(self._bits):
                gaps.append(first - second)
        return gaps[0].is_finite() and not gaps[0].contains(0) and not _tends_to_zero(*gaps)
