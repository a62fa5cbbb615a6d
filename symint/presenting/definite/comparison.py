"""Shows that an integral diverges, by comparing its integrand with a power."""

import math
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from symint.core.expression import INFINITIES, ONE, ZERO, Expression, X, number
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.primitives import to_primitives
from symint.presenting.definite.breaks import Gap
from symint.presenting.definite.limits import LimitTaker
from symint.presenting.definite.scope import Scope
from symint.presenting.limit_notation import quotient
from symint.presenting.steps import Written, sentence
from symint.reasoning.calculus.cases import UndecidedError
from symint.reasoning.calculus.integrals import Integral

# The exponents p for which the integral of 1/x**p diverges, at infinity and at zero.
_FAR = tuple(map(Fraction, ("1", "1/2", "0", "1/3", "2/3", "1/4", "3/4", "-1/2", "-1", "-2")))
_NEAR = tuple(map(Fraction, ("1", "2", "3/2", "3", "4/3", "5/2", "4")))


class Comparison(NamedTuple):
    rule: str
    working: list[Written]
    integral: Integral  # the simpler one, which diverges


def comparison_for(piece: Integral, gap: Gap, scope: Scope) -> Comparison:
    """Returns a comparison that shows divergence at one end, or raises `UndecidedError`."""
    is_far = gap.place in INFINITIES
    distance = distribute(-gap.side * X if is_far else gap.side * (X - gap.place))
    whole = piece
    if is_far:  # The power must be finite at the other end.
        start = piece.ends[gap.side > 0]
        if scope.sign(distribute(-gap.side * start)) != 1:
            piece = piece._replace(**{"high" if gap.side > 0 else "low": number(-gap.side)})
    powers = [collect(distance**-exponent) if exponent else ONE for exponent in (_FAR if is_far else _NEAR)]
    taker = LimitTaker(scope, gap.place, gap.side)
    ratios = {each: scope.surely(partial(taker.of, piece.integrand / each)) for each in powers}
    alike = [each for each, found in ratios.items() if found and found.kind == "finite" and found.value is not ZERO]
    # A tail that grows is compared with a constant, and one that does not with the power that is most like it.
    grows = is_far and (found := ratios[ONE]) and found.kind == "infinite"
    trials = [(whole, ONE), (piece, ONE)] if grows else [(piece, power) for power in alike or powers[:3]]
    if direct := next(filter(None, (_direct(*each, scope) for each in trials)), None):
        return direct
    for power in alike or powers[:1]:
        if (found := ratios[power]) and (found.kind == "infinite" or power in alike):
            ratio = quotient(scope.write(piece.integrand), scope.write(power))
            simpler = taker.write(scope.write(collect(piece.integrand / power)))
            line = sentence(scope.equation(taker.write(ratio), simpler, taker.value(found)), ", which is not 0")
            return Comparison("limit comparison test", [line], piece.of(power))
    raise UndecidedError


def _direct(piece: Integral, power: Expression, scope: Scope) -> Comparison | None:
    """Returns a comparison with a multiple of the power, if interval arithmetic shows one."""
    known = scope.case.assumptions.given(*piece.within())
    ratio = known.bounds(to_primitives(collect(piece.integrand / power)))
    if not ratio or ratio.low <= 0 <= ratio.high:
        return None
    side = 1 if ratio.low > 0 else -1
    least = Fraction(ratio.modulus().low)
    if least.denominator > 12:
        least = Fraction(math.floor(least)) if least >= 1 else Fraction(1, math.ceil(1 / least))
    bound = collect(side * least * power)
    given, simple = scope.write(piece.integrand), scope.write(bound)
    weak, command, strict = (">=", r"\ge", ">") if side > 0 else ("<=", r"\le", "<")
    text, latex = f"{given.text} {weak} {simple.text}", f"{given.latex} {command} {simple.latex}"
    line = Written(f"{text} {strict} 0", f"{latex} {strict} 0")
    return Comparison("comparison test", [sentence(line, " for ", scope.stretch(piece))], piece.of(bound))
