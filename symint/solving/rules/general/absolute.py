"""Absolute values, and other steps."""

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, coefficients, is_polynomial, varies
from symint.core.expression import (
    HALF,
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Sum,
    X,
    call,
    factors_of,
    multiply,
    nodes,
    replace,
)
from symint.core.expression.collecting import collect, distribute, replaced
from symint.core.expression.piecewise import branches
from symint.core.expression.primitives import definition_of
from symint.solving.rules.moves import Context, Move, Moves, U, filled, parts_of, rewritten
from symint.solving.rules.samples import is_real


def by_sign(integrand: Expression, context: Context) -> Moves:
    """Abs(g) = s*g, where s = sign(g) is constant on intervals, and f(s) = f(1)*(1 + s)/2 + f(-1)*(1 - s)/2.
    For a line g, an integrand that is even in g is one of u = Abs(g)."""
    if not (found := calls(integrand, "Abs", "sign")):
        return
    argument = found[0].argument
    if not is_real(context.samples.values(argument))[context.samples.domain(integrand)].all():
        return
    sign, modulus = collect(call("sign", argument)), collect(call("Abs", argument))
    sides = ONE, MINUS_ONE
    above, below = (replaced(integrand, {sign: side, modulus: distribute(side * argument)}) for side in sides)
    if together(distribute(above + below)) is ZERO:
        yield Move(ZERO, parts_of(above, coefficient=sign))
        return
    if line := coefficients(argument, 1):
        places = (filled("(s*x - b)/a", s=side, a=line[0], b=line[1]) for side in sides)
        right, left = (
            replaced(each, {X: distribute(place)}) for each, place in zip((above, below), places, strict=True)
        )
        if right is left:
            yield Move(ZERO, parts_of(right, coefficient=collect(sign / line[0]), at=modulus))
            return
    halves = [collect(HALF * distribute(ONE + each)) for each in (sign, distribute(-sign))]
    yield Move(ZERO, parts_of(above, coefficient=halves[0]) + parts_of(below, coefficient=halves[1]))


def floor_factor(integrand: Expression, _: Context) -> Moves:
    """∫g(floor(h))*f = g(floor(h))*∫f, between the steps."""
    frozen: dict[Expression, Expression] = dict.fromkeys(calls(integrand, "floor"), U)
    steps = [factor for factor in factors_of(integrand) if varies(factor) and not varies(replace(factor, frozen))]
    if steps:
        rest = multiply(*(factor for factor in factors_of(integrand) if factor not in steps))
        yield Move(ZERO, parts_of(rest, coefficient=multiply(*steps)))


def by_definition(integrand: Expression, _: Context) -> Moves:
    """Writes `Heaviside`, `Max`, `Min` and `ceiling` in `sign`, `Abs` and `floor`, and sinc(u) as sin(u)/u."""
    found = calls(integrand, "Heaviside", "Max", "Min", "ceiling", "sinc")
    ramps = calls(integrand, "SingularityFunction")
    if ramps and not found and not _has_a_rule(integrand, ramps[0]):
        yield rewritten(
            replaced(
                integrand,
                {ramps[0]: filled("Heaviside(u - v)*(u - v)**w", **dict(zip("uvw", ramps[0].arguments, strict=True)))},
            )
        )
    if not found:
        return
    inner = found[0]
    image = filled("sin(u)/u", u=inner.argument) if inner.label == "sinc" else definition_of(inner)
    yield rewritten(replaced(integrand, {inner: image or inner}))


def _has_a_rule(integrand: Expression, ramp: Call) -> bool:
    """A polynomial times a `SingularityFunction` of x is integrated in such functions."""
    return ramp.argument is X and (isinstance(integrand, Sum) or is_polynomial(collect(integrand / ramp)))


def branch_by_branch(integrand: Expression, context: Context) -> Moves:
    """∫f(Piecewise((g, c), (h, d))) = Piecewise((∫f(g), c), (∫f(h), d)), between the breaks."""
    found = (node for node in nodes(integrand) if isinstance(node, Call) and node.label == "Piecewise" and varies(node))
    if (outer := max(found, key=lambda node: node.size, default=None)) is None:
        return
    values, conditions = zip(*branches(outer.arguments), strict=True)
    integrands = [replaced(integrand, {outer: value}) for value in values]
    answers = []
    for each, condition in zip(integrands, conditions, strict=True):
        if (answer := context.solve(each)) is None:
            return
        answers += [answer, condition]
    yield Move(collect(call("Piecewise", *answers)), (), tuple(integrands))
