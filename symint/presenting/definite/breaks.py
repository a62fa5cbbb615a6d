"""Where an integral must be split, and why a limit is needed at one of its ends."""

from itertools import pairwise
from typing import NamedTuple

from symint.core.algebra.shapes import calls
from symint.core.expression import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Expression,
    Sum,
    X,
    fold,
    split_coefficient,
)
from symint.core.expression.collecting import distribute, recollect
from symint.core.expression.primitives import has_step
from symint.core.expression.real_roots import with_plain_powers
from symint.presenting.definite.scope import Scope
from symint.reasoning.calculus.cases import UndecidedError
from symint.reasoning.calculus.fundamental import continuous_parts
from symint.reasoning.calculus.integrals import Integral, is_approximate
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.pieces import pieces_of

MAX_PIECES = 8


class Gap(NamedTuple):
    """An end that cannot simply be put in. The side is 1 for a lower limit, and -1 for an upper one."""

    place: Expression
    side: int
    reason: str
    is_improper: bool = True  # False if only the antiderivative is at fault, or only for some parameters


def continuous_pieces(integral: Integral, scope: Scope) -> list[Integral]:
    """Returns the longest pieces inside which the integrand is continuous, and has one formula with no step.

    Raises `UndecidedError` if there are many, or if the integrand is not real.
    """
    found = pieces_of(integral, scope.case)
    if len(found) > MAX_PIECES or any(is_approximate(each.low) for each in found):
        raise UndecidedError
    pieces: list[Integral] = []
    for piece in found:
        if not piece.interior(scope.case).shows_real(piece.integrand):
            raise UndecidedError
        if piece.integrand is not integral.integrand:
            piece = piece.of(fold(piece.integrand, _without_minus_brackets))
        is_same = pieces and pieces[-1].integrand is piece.integrand
        if is_same and is_continuous_across(piece.integrand, piece.low, scope):
            piece = piece._replace(low=pieces.pop().low)
        pieces.append(piece)
    return pieces


def _without_minus_brackets(node: Expression, arguments: list[Expression]) -> Expression:
    """Writes 1 - x for -(x - 1), which is what a modulus leaves."""
    node = recollect(node, arguments)
    sign, core = split_coefficient(node)
    return distribute(node) if sign == -1 and isinstance(core, Sum) else node


def is_continuous_across(function: Expression, place: Expression, scope: Scope) -> bool:
    return all(scope.is_continuous_at(function, place, side) for side in (1, -1))


def gaps_of(piece: Integral, scope: Scope) -> list[Gap]:
    """Returns the ends at which the integral is improper."""
    gaps = []
    for end, side in zip(piece.ends, (1, -1), strict=True):
        if end in INFINITIES:
            gaps.append(Gap(end, side, f"the {'lower' if side > 0 else 'upper'} limit is infinite"))
        elif not scope.is_continuous_at(piece.integrand, end, side):
            fault = _fault(piece.integrand, end, side, scope)
            reason = f"the integrand {fault or 'may not be continuous'} at {scope.equation(X, end).text}"
            gaps.append(Gap(end, side, reason, is_improper=bool(fault)))
    return gaps


def is_removable(gap: Gap, piece: Integral, scope: Scope) -> bool:
    """Whether the integrand has a finite limit at a finite end, so that the integral plainly converges there."""
    if gap.place in INFINITIES:
        return False
    found = scope.surely(lambda: limit(piece.integrand, gap.place, gap.side, scope.case))
    return found is not None and found.kind == "finite"


def breaks_only_at_roots(integrand: Expression) -> bool:
    """Whether its only steps and moduli are those of real odd roots, which a student sees as one formula."""
    plain = with_plain_powers(integrand)
    return plain is not integrand and not (has_step(plain) or calls(plain, "Abs", "Max", "Min", "Piecewise"))


def _fault(function: Expression, place: Expression, side: int, scope: Scope) -> str | None:
    """Says what is surely wrong with a function at a place."""
    found = scope.surely(lambda: limit(function, place, side, scope.case))
    if found and found.kind == "infinite":
        return "is unbounded"
    if (found or not (function.symbols | place.symbols) - {"x"}) and scope.is_undefined_at(function, place):
        return "is not defined"
    return "is not continuous" if scope.limit_is_value(function, place, side) is False else None


def gaps_of_antiderivative(antiderivative: Expression, piece: Integral, scope: Scope) -> list[Gap]:
    """Returns the finite ends at which the antiderivative's value is not its limit."""
    gaps = []
    for end, side in zip(piece.ends, (1, -1), strict=True):
        if end not in INFINITIES and not scope.is_continuous_at(antiderivative, end, side):
            fault = _fault(antiderivative, end, side, scope) or "may not be continuous"
            gaps.append(Gap(end, side, f"the antiderivative {fault} at {scope.equation(X, end).text}", False))
    return gaps


def jumps_of(function: Expression, piece: Integral, scope: Scope) -> list[Expression]:
    """Returns the places between the limits at which a function is not continuous."""
    places = (each.low for each in continuous_parts(piece.of(function), scope.case)[1:])
    return [each for each in places if not is_continuous_across(function, each, scope)]


def does_jump(function: Expression, place: Expression, scope: Scope) -> bool:
    """Whether its limits from the two sides differ."""
    left, right = (limit(function, place, side, scope.case) for side in (-1, 1))
    return left.kind == right.kind == "finite" and not scope.are_equal(left.value, right.value)


def cut(piece: Integral, places: list[Expression]) -> list[Integral]:
    return [Integral(piece.integrand, *ends) for ends in pairwise([piece.low, *places, piece.high])]


def middle_of(piece: Integral) -> Expression:
    """Returns a plain place between the limits."""
    if piece.is_finite:
        return distribute((piece.low + piece.high) / 2)
    if piece.low is MINUS_INFINITY:
        return ZERO if piece.high is INFINITY else distribute(piece.high - 1)
    return distribute(piece.low + 1)
