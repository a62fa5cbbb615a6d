"""Changes of variable that bring an integral to the limits and the forms that the other methods know."""

from collections.abc import Sequence
from contextlib import suppress

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, coefficients, is_exponential, linear_coefficient, varies, varying_nodes
from symint.core.expression import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Expression,
    Sum,
    X,
    add,
    call,
    factors_of,
    nodes,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, family_of, in_exponentials, in_single_angles
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, replaced, split_constant
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.substitution import common_unit, substituted
from symint.solving.definite.moves import Context, Moves

_STANDARD = ((ZERO, ONE), (ZERO, INFINITY), (ONE, INFINITY), (MINUS_INFINITY, INFINITY))
_KERNEL = symbol("kernel'")


def _changed(integral: Integral, old: Expression, new: Expression, context: Context) -> Move:
    changed = substituted(integral, old, new, context.case)
    if linear_coefficient(old) is None:
        if context.pieces(integral) != [integral]:
            raise UndecidedError
        changed = changed.simplified(context.case)
    return Move("substitution", parts=((ONE, changed),), substitution=old)


def _angle_unit(integrand: Expression, case: Case) -> Expression | None:
    rates = [linear_coefficient(node.arguments[0]) for node in varying_nodes(integrand) if family_of(node) is CIRCULAR]
    return common_unit([rate for rate in rates if rate], case)


def to_standard_limits(integral: Integral, context: Context) -> Moves:
    """Substitutes a linear function. Sines and cosines get the angle x instead."""
    low, high = integral.ends
    if integral.is_finite and (unit := _angle_unit(integral.integrand, context.case)) and unit is not ONE:
        yield _changed(integral, X / unit, X * unit, context)
    if integral.ends == (ONE, INFINITY):
        yield _changed(integral, X + 1, X - 1, context)
    elif integral.ends in _STANDARD:
        return
    elif integral.is_finite:
        width = distribute(high - low)
        yield _changed(integral, low + width * X, (X - low) / width, context)
    elif low is MINUS_INFINITY:
        yield _changed(integral, -X, -X, context)
    else:
        if context.case.sign(low) > 0:
            yield _changed(integral, low * X, X / low, context)
        yield _changed(integral, X + low, X - low, context)


def from_the_other_end(integral: Integral, context: Context) -> Moves:
    if integral.ends == (ZERO, ONE) and any(
        at(node.argument, ONE) is ZERO for node in calls(integral.integrand, "log")
    ):
        yield _changed(integral, 1 - X, 1 - X, context)
    if integral.ends == (ONE, INFINITY):
        yield _changed(integral, 1 / X, 1 / X, context)


def to_the_centre(integral: Integral, context: Context) -> Moves:
    """The whole line is moved, to complete a square or to make a line x."""
    if integral.ends != (MINUS_INFINITY, INFINITY):
        return
    polynomials = (coefficients(node, 2) or coefficients(node, 1) for node in varying_nodes(integral.integrand))
    centres = dict.fromkeys(together(-each[1] / ((len(each) - 1) * each[0])) for each in polynomials if each)
    for centre in [each for each in centres if each is not ZERO and context.case.shows_real(each)][:2]:
        move = _changed(integral, X + centre, X - centre, context)
        moved = move.parts[0][1]
        sums = {node: expand(node, "x") for node in varying_nodes(moved.integrand) if coefficients(node, 2)}
        yield move._replace(parts=((ONE, moved.of(replaced(moved.integrand, sums))),))
    yield Move("split at 0", parts=((ONE, integral._replace(high=ZERO)), (ONE, integral._replace(low=ZERO))))


def of_an_exponential(integral: Integral, context: Context) -> Moves:
    """Substitutes for the exponential that the sums hold. Any other exponential becomes a power of x."""
    integrand = in_exponentials(integral.integrand)
    sums = [node for node in varying_nodes(integrand) if isinstance(node, Sum)]
    unit = _exponential_unit(sums, context.case)
    if not unit or calls(integrand, "sin", "cos"):
        powers = map(split_exponent, (part for term in terms_of(integrand) for part in factors_of(term)))
        above = [integrand, *(base for base, count in powers if isinstance(count, int) and count > 0)]
        unit = _exponential_unit([each for each in sums if each not in above], context.case)
        integrand = in_exponentials(integrand, CIRCULAR)
    if unit and not integral.is_finite:
        unit = unit if integral.low is MINUS_INFINITY else distribute(-unit)
        apart: dict[Expression, Expression] = {
            node: collect(call("exp", expand(node.argument, "x"))) for node in calls(integrand, "exp")
        }
        yield _changed(integral.of(replaced(integrand, apart)), call("log", X) / unit, call("exp", unit * X), context)


def _exponential_unit(sums: Sequence[Expression], case: Case) -> Expression | None:
    exponents = (base_and_exponent(node) for node in nodes(*sums) if is_exponential(node))
    rates = [linear_coefficient(collect(exponent * call("log", base))) for base, exponent in exponents]
    return common_unit([rate for rate in rates if rate], case) if all(rates) else None


def of_a_logarithm(integral: Integral, context: Context) -> Moves:
    if integral.ends in _STANDARD[:3] and any(node.argument in (X, 1 / X) for node in calls(integral.integrand, "log")):
        side = -1 if integral.high is ONE else 1
        yield _changed(integral, call("exp", side * X), side * call("log", X), context)


def of_a_power(integral: Integral, context: Context) -> Moves:
    """Substitutes for the power of x that the sums and the arguments hold."""
    if integral.ends not in _STANDARD[:3]:
        return
    holders = (
        node
        for node in varying_nodes(integral.integrand)
        if isinstance(node, Sum) or family_of(node) or node.label == "exp"
    )
    parts = (
        split_constant(part, X)[1] for node in holders if node is not integral.integrand for part in node.arguments
    )
    exponents = [exponent for base, exponent in map(base_and_exponent, parts) if base is X and not varies(exponent)]
    for unit in dict.fromkeys(
        [common_unit(exponents, context.case), *(common_unit([each], context.case) for each in exponents[-1:])]
    ):
        if unit and unit is not ONE:
            yield _changed(integral, X ** (1 / unit), X**unit, context)


def of_an_angle(integral: Integral, context: Context) -> Moves:
    """Changes the variable from an angle to its sine, its tangent or its cosine."""
    if integral.low is not ZERO or not any(family_of(node) is CIRCULAR for node in varying_nodes(integral.integrand)):
        return
    choices = {"pi/4": ["tan"], "pi/2": ["sin", "tan", "cos"], "pi": ["cos"]}
    names = next((names for end, names in choices.items() if collect(formula(end)) is integral.high), [])
    for name in names:
        with suppress(*FAILS):
            yield _changed(
                integral.of(in_single_angles(integral.integrand)), call(f"a{name}", X), call(name, X), context
            )


def to_an_angle(integral: Integral, context: Context) -> Moves:
    parts = varying_nodes(integral.integrand)
    for name, text, ends in (("sin", "1 - x**2", _STANDARD[:1]), ("tan", "1 + x**2", _STANDARD[:3])):
        if integral.ends in ends and (collect(formula(text)) in parts or call(f"a{name}", X) in parts):
            yield _changed(integral, call(name, X), call(f"a{name}", X), context)


def by_glasser(integral: Integral, context: Context) -> Moves:
    """Over the whole line, x less terms c/(x - b) with c > 0 may be replaced by x (Glasser, 1983)."""
    case = context.case
    sums = [node for node in varying_nodes(integral.integrand) if isinstance(node, Sum)]
    for inner in sums if integral.ends == (MINUS_INFINITY, INFINITY) else ():
        fractions = [term for term in inner.arguments if varies(term) and linear_coefficient(term) is None]
        line = distribute(inner - add(*fractions))
        slopes = [linear_coefficient(each) for each in (line, *(collect(-1 / term) for term in fractions))]
        outer = replaced(integral.integrand, {inner: _KERNEL})
        if fractions and all(slopes) and not varies(outer) and len({case.sign(each) for each in slopes if each}) == 1:
            yield Move("Glasser's master theorem", parts=((ONE, integral.of(replaced(outer, {_KERNEL: line}))),))
