"""Absolute values, and other steps."""

from symint.domains.quotients import together
from symint.expression import HALF, MINUS_ONE, ONE, ZERO, Expression, factors_of, multiply
from symint.expression.collecting import applied, negated, quotient, replaced, times, total
from symint.integration.rules.moves import Context, Move, Moves, X, filled, parts_of
from symint.integration.rules.samples import is_real
from symint.integration.rules.shapes import calls, coefficients


def by_sign(integrand: Expression, context: Context) -> Moves:
    """Abs(g) = s*g, where s = sign(g) is constant on intervals, and f(s) = f(1)*(1 + s)/2 + f(-1)*(1 - s)/2.
    For a line g, an integrand that is even in g is one of u = Abs(g)."""
    if not (found := calls(integrand, "Abs", "sign")):
        return
    argument = found[0].argument
    if not is_real(context.samples.values(argument))[context.samples.domain(integrand)].all():
        return
    sign, modulus = applied("sign", argument), applied("Abs", argument)
    sides = ONE, MINUS_ONE
    above, below = (replaced(integrand, {sign: side, modulus: total(times(side, argument))}) for side in sides)
    if together(total(above, below)) is ZERO:
        yield Move(ZERO, parts_of(above, coefficient=sign))
        return
    if line := coefficients(argument, 1):
        places = (filled("(s*x - b)/a", s=side, a=line[0], b=line[1]) for side in sides)
        right, left = (replaced(each, {X: total(place)}) for each, place in zip((above, below), places, strict=True))
        if right is left:
            yield Move(ZERO, parts_of(right, coefficient=quotient(sign, line[0]), at=modulus))
            return
    halves = [times(HALF, total(ONE, each)) for each in (sign, negated(sign))]
    yield Move(ZERO, parts_of(above, coefficient=halves[0]) + parts_of(below, coefficient=halves[1]))


def floor_factor(integrand: Expression, _: Context) -> Moves:
    """∫floor(g)*f = floor(g)*∫f, between the steps."""
    steps = [factor for factor in factors_of(integrand) if factor in calls(factor, "floor")]
    if steps:
        rest = multiply(*(factor for factor in factors_of(integrand) if factor not in steps))
        yield Move(ZERO, parts_of(rest, coefficient=multiply(*steps)))
