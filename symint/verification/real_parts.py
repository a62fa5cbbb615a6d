"""Proves an antiderivative that holds real and imaginary parts, or the modulus of something complex.

Such an answer is right only where the integrand's roots and inverse functions are real, or have some other fixed phase.
So the domain is cut into cells on which their arguments keep their signs, and algebra proves each pattern of signs.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import TypeAlias

from flint import acb

from symint.core.expression import Expression
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import branch_boundaries
from symint.core.numerics.balls import Evaluator, Point, is_nonzero, sign_of
from symint.reasoning.assumptions.cells import Cells
from symint.verification.claim import Claim
from symint.verification.conjugates import Conjugator
from symint.verification.exact import reduce_difference

MAX_PATTERNS = 8
CERTAIN_BITS = 128  # by which an imaginary part must lie below the value, for the value to count as real

_Sides: TypeAlias = dict[Expression, int]


class Reach(Enum):
    """Says where a proof holds."""

    EVERYWHERE = auto()
    DOMAIN = auto()  # wherever an antiderivative must hold


def proof_with_parts(claim: Claim) -> Reach | None:
    """Returns the reach of the proof, or None if there is none."""
    with suppress(*GIVES_UP):
        known = {each: _assumed_side(each, claim) for each in _deciding(claim)}
        if not (watched := [each for each, side in known.items() if not side]):
            return Reach.EVERYWHERE if _is_proved(claim, known) else None
        # A few whole numbers need not meet every cell, so the numbers between them count too.
        scopes = (claim, claim.over_the_reals()) if claim.assumptions.integers else (claim,)
        found = [_patterns(scope, watched) for scope in scopes]
        if all(found) and all(_is_proved(claim, known | each) for patterns in found for each in patterns):
            return Reach.DOMAIN
    return None


def _deciding(claim: Claim) -> list[Expression]:
    """Returns the expressions whose signs decide the phases of the parts that are conjugated."""
    asked: _Sides = {}
    for usual in (1, -1):
        conjugator = Conjugator(claim.assumptions.signs, partial(_noted, asked, usual))
        _written_out(claim, conjugator, claim.derivative - claim.integrand)
    return list(asked)


def _noted(asked: _Sides, side: int, expression: Expression) -> int:
    asked[expression] = side
    return side


def _assumed_side(expression: Expression, claim: Claim) -> int:
    return claim.assumptions.sign(expression).value or 0


def _is_proved(claim: Claim, sides: _Sides) -> bool:
    """A conjugate vanishes only where its argument does, so the guards of the claim still serve."""
    conjugator = Conjugator(claim.assumptions.signs, lambda expression: sides.get(expression, 0))
    return reduce_difference(replace(claim, write_out=partial(_written_out, claim, conjugator))).proved


def _written_out(claim: Claim, conjugator: Conjugator, difference: Expression) -> Expression:
    return conjugator.written_out(claim.write_out(difference) if claim.write_out else difference)


def _patterns(claim: Claim, watched: list[Expression]) -> list[_Sides]:
    """Returns each combination of signs that the expressions have on the domain, or none if the cells are not exact.

    A sign is used only where algebra has shown the expression to be real. It has no zero in a cell, so one point tells.
    """
    cells = Cells([*branch_boundaries(claim.integrand), *watched], claim.assumptions, claim.variable, [claim.integrand])
    evaluate, found = Evaluator(*watched), set()
    for point in _domain(claim, cells) if cells.settings and cells.is_exact else ():
        if not (cells.is_exact and cells.are_valid_at(point)):
            return []
        found.add(tuple(sign_of(ball.real) if ball.imag.contains(0) else 0 for ball in evaluate(point, cells.bits)))
    is_usable = cells.is_exact and len(found) <= MAX_PATTERNS
    return [dict(zip(watched, pattern, strict=True)) for pattern in sorted(found)] if is_usable else []


def _domain(claim: Claim, cells: Cells) -> Iterator[Point]:
    """Yields a point of each cell in which the integrand may be real, or of every cell if it is not seen to be."""
    integrand = Evaluator(claim.integrand)
    for setting in cells.settings:
        pieces = cells.pieces(cells.line(setting), setting)
        points = [{**setting, claim.variable: piece.inside(cells.random)} for piece in pieces]
        values = [integrand(point, 2 * cells.bits)[0] for point in points]
        is_real_somewhere = any(map(_is_real, values))
        for point, value in zip(points, values, strict=True):
            if not is_real_somewhere or not value.is_finite() or value.imag.contains(0):
                yield point


def _is_real(ball: acb) -> bool:
    is_negligible = ball.imag.contains(0) and ball.imag.abs_upper() * 2**CERTAIN_BITS < ball.abs_lower()
    return is_nonzero(ball) and bool(is_negligible)
