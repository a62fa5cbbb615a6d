"""Decides whether a divergent integral tends to plus infinity, to minus infinity, or to neither."""

from contextlib import suppress

from symint.core.expression import INFINITY, Expression, X, call, rename
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import derivative
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.convergence import amplitudes_of, at_infinity, converges_at, growing_waves
from symint.reasoning.calculus.limits import limit
from symint.reasoning.oracle import Oracle
from symint.verification.problem import Problem
from symint.verification.ranges import orientation, with_ranges
from symint.verification.values.outcomes import Question
from symint.verification.values.preparation import Preparation
from symint.verification.values.regions import settings_of
from symint.verification.values.standard_forms import standardised

FAR = 2**20  # beyond this, a function must be shown to be real


def sign_of_infinity(problem: Problem) -> int | None:
    """Returns 1 or -1 for an integral that is known to diverge, 0 if it tends to neither, and None if that is open."""
    with suppress(*FAILS):
        if sign := _of_the_integrand(problem):
            return sign
    with suppress(*FAILS):
        if len(problem.limits) == 1 and not problem.principal_value:
            return _of_the_ends(problem)
    return None


def _of_the_integrand(problem: Problem) -> int:
    """An integrand that keeps one sign gives that sign to its integral."""
    sign = Assumptions.of(with_ranges(list(problem.assumptions), problem.limits)).sign(problem.integrand).value or 0
    for place, bounds in enumerate(problem.limits):
        sign *= orientation(bounds, with_ranges(list(problem.assumptions), problem.limits[place + 1 :]))
    return sign


def _of_the_ends(problem: Problem) -> int | None:
    """Each end of each piece that diverges must do so in the same direction."""
    assumed = frozenset[str]().union(*(each.expression.symbols for each in problem.assumptions))
    integral, names = standardised(problem.integrand, problem.limits[0], assumed)
    known = Assumptions.of(each.mapped(lambda side: rename(side, names)) for each in problem.assumptions)
    if not (settings := settings_of(known, integral.symbols, ())[0] if integral.symbols else [{}]):
        return None
    oracle = Oracle(known, settings[0])
    prepared = Preparation(Question(integral, known), oracle)
    if prepared.pieces is None or prepared.unsummed:
        return None
    signs = {
        _at_an_end(piece.integrand, end, side, oracle.case)
        for piece in prepared.pieces
        for end, side in zip(piece.ends, (1, -1), strict=True)
    } - {None}
    conditions: list[Relation] = [*oracle.case.findings.conditions, *prepared.order.conditions]
    if not signs or any(known.ask(each) is not Truth.TRUE for each in conditions):
        return None
    return prepared.side * (signs.pop() or 0) if len(signs) == 1 else 0


def _at_an_end(integrand: Expression, end: Expression, side: int, case: Case) -> int | None:
    """Returns None if the integral converges there."""
    if converges_at(integrand, end, side, case) is Truth.TRUE:
        return None
    far = at_infinity(integrand, end, side)
    if not growing_waves(far, case):
        return _direction(far, case)
    parts = amplitudes_of(far, case)
    steady = parts.pop(None, None)
    waves = {wave: size for wave, size in parts.items() if wave and not _converges(wave * size, case)}
    if steady is None or _converges(steady, case):
        truths = [converges_at(wave * size, INFINITY, -1, case) for wave, size in waves.items()]
        if truths == [Truth.FALSE]:
            return 0  # One wave swings for ever, and nothing outgrows it.
    elif not any("x" in collect(size / derivative(wave.arguments[0], "x")).symbols for wave, size in waves.items()):
        return _direction(steady, case)  # Each wave that is left has a bounded integral.
    raise UndecidedError


def _converges(far: Expression, case: Case) -> bool:
    return converges_at(far, INFINITY, -1, case) is Truth.TRUE


def _direction(far: Expression, case: Case) -> int:
    """Returns the sign of a real function that is no smaller than a multiple of 1/(x*log(x)) for large x."""
    found = limit(far * X * call("log", X), INFINITY, -1, case)
    if found.kind == "oscillating" or not (sign := case.sign(found.value)):
        raise UndecidedError
    if not case.extended(Relation(X - FAR, ">")).shows_real(far):
        raise UndecidedError
    return sign
