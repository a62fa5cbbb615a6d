"""Diagnoses that name a place: where an answer is right, and where it jumps.

Such a place is found by its digits. It is told only if it has a closed form, such as π/2 or a.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from symint.core.algebra.shapes import calls
from symint.core.expression import PI, Expression, X, number, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.core.numerics.balls import Point, midpoint
from symint.core.numerics.points import Piece
from symint.presenting.hints.exercise import BITS, Attempt, Exercise, ball_at, is_real
from symint.presenting.hints.notation import is_quotable, listed
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.zeros import real_zeros
from symint.verification.claim import Claim
from symint.verification.jumps import JumpFinder, cells_for_jumps
from symint.verification.step_jumps import step_jump

MAX_DENOMINATOR = 1_000
CLOSE = Fraction(1, 10**20)

_STEPS = ("floor", "ceiling", "frac", "sign", "Heaviside", "Piecewise")
_SIMPLE_PLACES = [Fraction(each) for each in (1, 2, "1/2", 3, 0, -1, "1/4", 5, 6, 10, -2, "-1/2", 100)]
_STARTS = ((1, 1), (2, 1), (9, -1), (-1, -1))  # the first parameter's value, and the step to each next one


def interval(attempt: Attempt) -> Iterator[str]:
    """Finds a run of pieces on which the derivative agrees with the integrand, beside one on which it does not."""
    exercise = attempt.exercise
    claim = Claim.of(attempt.integrand, attempt.without_constant, "x", exercise.relations)
    if not claim.parameters.isdisjoint(attempt.strangers):
        return
    cells = Cells(edges := [*claim.cuts, *poles(claim.integrand)], claim.assumptions, "x")
    runs: list[list[Piece]] = [[]]
    for piece in sorted(cells.line(exercise.setting).pieces(), key=lambda each: each.inside(cells.random)):
        if exercise.is_real_at(place := piece.inside(cells.random)):
            agrees = exercise.value(attempt.slope - attempt.integrand, place).contains(0)
            runs[-1].append(piece) if agrees else runs.append([])
    if len(runs) == 1 or not (runs := list(filter(None, runs))):
        return
    run = min(runs, key=lambda each: (each[-1].high is not None and each[-1].high <= 0, abs(each[0].low or 0)))
    ends = {side: end for side, end in ((">", run[0].low), ("<", run[-1].high)) if end is not None}
    named = {side: found for side, end in ends.items() if (found := _named(end, edges, exercise.setting, exercise))}
    if not ends or len(named) < len(ends):
        return
    names = sorted({name for end in named.values() for name in end.symbols})
    positive = _positivity(exercise, names)
    inside = [Relation(distribute(X - end), side) for side, end in named.items()]
    if not exercise.integrates(attempt.integrand, attempt.answer, *inside, *positive):
        return
    first, last = (named.get(side) and exercise.text(named[side]) for side in "><")
    variable = exercise.variable
    where = (
        f"{first} < {variable} < {last}" if first and last else f"{variable} {'>' if first else '<'} {first or last}"
    )
    provided = f" when {listed([exercise.condition(each) for each in positive])}" if positive else ""
    words = f"for {where}{provided}, but not for all {variable}" if names or len(runs) > 1 else f"only for {where}"
    is_negated = ends.get("<", 1) <= 0 and attempt.scope_of(-attempt.answer)
    yield f"it is right {words}" + (f"; for {variable} > 0, its sign is wrong" if is_negated else "")


def some_parameters(attempt: Attempt) -> Iterator[str]:
    """The answer bends or branches in a parameter, as |a| and max(a, 1) do, and is right on one side of that."""
    exercise = attempt.exercise
    edges = cuts(to_primitives(attempt.answer), to_primitives(attempt.integrand))
    for edge in (each for each in edges if each.symbols and each.symbols <= set(exercise.parameters)):
        for side in (Relation(distribute(edge), operator) for operator in "><"):
            with suppress(*GIVES_UP):
                if exercise.integrates(attempt.integrand, attempt.answer, side):
                    failure = f": it fails at {text}" if (text := failing_point(attempt, is_brief=True)) else ""
                    yield f"it is right when {exercise.condition(side)}, but not always{failure}"


def failing_point(attempt: Attempt, is_brief: bool = False) -> str | None:
    """Returns simple values at which the answer's derivative is not the integrand. A brief text leaves out x."""
    exercise = attempt.exercise
    names = sorted((attempt.slope.symbols | attempt.integrand.symbols) - {"x"})
    bends = [each for each in cuts(to_primitives(attempt.answer)) if {"x"} <= each.symbols <= {*names, "x"}]
    settings = ({name: Fraction(start + step * rank) for rank, name in enumerate(names)} for start, step in _STARTS)
    for point in ({"x": place} | setting for setting in settings for place in _SIMPLE_PLACES):
        slope, height = (ball_at(each, point) for each in (attempt.slope, attempt.integrand))
        differs = is_real(slope) and is_real(height) and not slope.overlaps(height)
        is_smooth = not any(ball_at(each, point).contains(0) for each in bends)
        if differs and is_smooth and exercise.assumptions.allow(point, BITS):
            return listed([f"{attempt.text(symbol(name))} = {point[name]}" for name in (names if is_brief else point)])
    return None


def own_jump(attempt: Attempt) -> Iterator[str]:
    claim = Claim.of(attempt.integrand, attempt.answer, "x", attempt.exercise.relations)
    if attempt.scope_of(attempt.answer) == "" and (point := step_jump(claim)):
        where = _at(point, claim, attempt.exercise)
        steps = [attempt.text(each) for each in calls(attempt.answer, *_STEPS)]
        cause = f", because of its step {steps[0]}" if len(steps) == 1 and is_quotable(steps[0]) else ""
        yield f"it jumps{where}{cause}, but an antiderivative must not jump"


def place_of_a_jump(exercise: Exercise, answer: Expression) -> str:
    """Returns words such as " at x = π" for a right answer that jumps, or nothing if the place has no closed form."""
    claim = Claim.of(exercise.integrand, answer, "x", exercise.relations)
    cells = cells_for_jumps(claim)
    for setting in cells.settings[:1]:
        if nearest := list(islice(JumpFinder(claim, cells).jumps(cells.line(setting), setting), 2)):
            return _at({**setting, "x": min(nearest, key=lambda jump: jump.place < 0).place}, claim, exercise)
    return ""


def _at(point: Point, claim: Claim, exercise: Exercise) -> str:
    """The point's parameters are generic, so the place is told only if none of them can decide whether it jumps."""
    if not all(point.get(name, 0) > 0 for name in claim.branching):
        return ""
    place = _named(point["x"], [*claim.cuts, *poles(claim.candidate)], point, exercise)
    if place is None or claim.branching - place.symbols or not place.symbols <= set(exercise.parameters):
        return ""
    return f" at {exercise.variable} = {exercise.text(place)}"


def _positivity(exercise: Exercise, names: Iterable[str]) -> list[Relation]:
    relations = (Relation(symbol(name), ">") for name in names)
    return [each for each in relations if exercise.assumptions.ask(each) is not Truth.TRUE]


def _named(place: Fraction, edges: list[Expression], setting: Point, exercise: Exercise) -> Expression | None:
    """Returns a closed form for a place at which one of the edges vanishes, for positive parameters."""
    for guess in _guesses(place, edges, setting, exercise):
        is_near = is_real(ball := ball_at(guess, setting)) and abs(midpoint(ball.real) - place) < CLOSE
        if is_near and is_quotable(exercise.text(guess)):
            return guess
    return None


def _guesses(place: Fraction, edges: list[Expression], setting: Point, exercise: Exercise) -> Iterator[Expression]:
    yield number(place.limit_denominator(MAX_DENOMINATOR))
    yield collect((place / midpoint(ball_at(PI, {}).real)).limit_denominator(MAX_DENOMINATOR) * PI)
    known = exercise.assumptions.given(*_positivity(exercise, exercise.parameters))
    for edge in (each for each in edges if "x" in each.symbols):
        with suppress(*GIVES_UP):
            for zero in real_zeros(collect(edge), X, known) or ():
                turns = 0
                if zero.period is not None:
                    turns = round(midpoint(ball_at((place - zero.place) / zero.period, setting).real))
                yield distribute(zero.place + turns * zero.period) if zero.period and turns else zero.place
