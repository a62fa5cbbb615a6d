"""Slater's theorem with its hypotheses: a Mellin-Barnes integral is the sum of its residues on a side where that
converges (DLMF 16.17.2)."""

from collections.abc import Callable, Iterable
from functools import partial

from symint.core.expression import HALF, ONE, Expression, add
from symint.core.expression.collecting import collect, distribute
from symint.reasoning.calculus.barnes import (
    Argument,
    Gamma,
    both_sides,
    by_name,
    by_residues,
    left_poles,
    plainest,
    standard_form,
)
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.verification.values.theorems.strips import are_positive, is_positive

GAUSS = 4  # gamma functions in the integrand of Gauss's series


def along_the_path(integrand: Expression, case: Case) -> Expression:
    """Returns the integral over S, divided by 2*pi*I, along a path that separates the two sets of poles.

    The integrand must decay exponentially, or else not at all, and then the value is that of the convergent side.
    """
    scale, z, gammas = standard_form(integrand, case)
    if not _is_positive(z, case):
        raise UndecidedError
    decays, sides = sum(each.power for each in gammas) > 0, both_sides(z, gammas)
    # With exponential decay the integral is analytic for all z > 0. So a series of radius 1 may be continued along the
    # negative axis, which is not its cut.
    is_continued = decays and not _excess(gammas) and _sign(gammas) < 0
    if not is_continued:
        sides = [side for side in sides if _converges(*side, case)]
    named = [partial(by_name, *side, case) for side in (both_sides(z, gammas) if decays else sides)]
    if is_continued and len(gammas) > GAUSS:  # a longer series has digits only inside the unit circle
        sides = sides[:: -1 if abs(case.ball(z.raised(ONE))) > 1 else 1]
    sides.sort(key=lambda side: len(left_poles(side[1])))
    return _finite(scale, [*named, *(partial(by_residues, *side, False, case) for side in sides)], case)


def on_the_left(integrand: Expression, case: Case) -> Expression:
    """Returns the sum of the residues on the left, which must converge absolutely."""
    scale, z, gammas = standard_form(integrand, case)
    if not _converges(z, gammas, case):
        raise UndecidedError
    named = [partial(by_name, z, gammas, case)] * _is_positive(z, case)
    return _finite(scale, [*named, partial(by_residues, z, gammas, False, case)], case)


def _finite(scale: Expression, ways: Iterable[Callable[[], Expression | None]], case: Case) -> Expression:
    """Returns the plainest sum. A formula says nothing at a pole, which later algebra might cancel against a zero."""
    if not case.ball(value := scale * plainest(ways, case)).is_finite():
        raise UndecidedError
    return value


def _is_positive(z: Argument, case: Case) -> bool:
    """A named function has a cut, so each factor of its argument must be positive, and not only their product."""
    return all(is_positive(base, case) and case.shows_real(exponent) for base, exponent in z.factors)


def _excess(gammas: list[Gamma]) -> int:
    return sum(each.side * each.power for each in gammas)


def _sign(gammas: list[Gamma]) -> int:
    """Returns the factor that z has in the series on the left."""
    return -1 if sum(each.side > 0 for each in gammas) % 2 else 1


def _converges(z: Argument, gammas: list[Gamma], case: Case) -> bool:
    """Whether the series on the left converge absolutely. On the unit circle their terms are like k**order."""
    if excess := _excess(gammas):
        return excess > 0
    if not case.shows_real(argument := z.raised(ONE)):
        return False
    side = case.sign(distribute(collect(case.sign(argument) * argument) - 1))
    order = add(*(each.power * (each.offset - HALF) for each in gammas))
    return side < 0 or (side == 0 and are_positive([-1 - order], case))
