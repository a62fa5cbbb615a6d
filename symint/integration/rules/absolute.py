"""Absolute values, and other steps."""

from symint.algebra.collecting import applied, negated, replaced, times, total
from symint.algebra.expression import HALF, MINUS_ONE, ONE, ZERO, Expression, factors_of, multiply
from symint.algebra.quotients import together
from symint.integration.rules.moves import Context, Move, Moves, parts_of
from symint.integration.rules.samples import is_real
from symint.integration.rules.shapes import calls


def by_sign(integrand: Expression, context: Context) -> Moves:
    """Abs(g) = s*g for s = sign(g), and f(s) = (f(1) + f(-1))/2 + s*(f(1) - f(-1))/2, where s is constant on intervals."""
    if not (found := calls(integrand, "Abs", "sign")):
        return
    argument = found[0].argument
    if not is_real(context.samples.values(argument))[context.samples.domain(integrand)].all():
        return
    sign, modulus = applied("sign", argument), applied("Abs", argument)
    above, below = (
        replaced(integrand, {sign: side, modulus: total(times(side, argument))}) for side in (ONE, MINUS_ONE)
    )
    if together(total(above, below)) is ZERO:
        yield Move(ZERO, parts_of(above, coefficient=sign))
    else:
        halves = [times(HALF, total(ONE, each)) for each in (sign, negated(sign))]
        yield Move(ZERO, parts_of(above, coefficient=halves[0]) + parts_of(below, coefficient=halves[1]))


def floor_factor(integrand: Expression, _: Context) -> Moves:
    """∫floor(g)*f = floor(g)*∫f, between the steps."""
    steps = [factor for factor in factors_of(integrand) if factor in calls(factor, "floor")]
    if steps:
        rest = multiply(*(factor for factor in factors_of(integrand) if factor not in steps))
        yield Move(ZERO, parts_of(rest, coefficient=multiply(*steps)))
