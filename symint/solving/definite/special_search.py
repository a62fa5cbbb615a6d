"""The search for values in special functions: a few changes of variable, and then a method that may give `hyper`.

It is apart from the main search, whose plainer values it would otherwise hide.
"""

from contextlib import suppress

from symint.core.algebra.shapes import calls, coefficients, linear_coefficient, varies, varying_nodes
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Power,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    symbol,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, family_of
from symint.core.expression.collecting import collect, distribute, expand, looks_negative, recollect, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.mellin.kernels import powers_apart
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.substitution import common_unit, moved
from symint.solving.definite import (
    elliptic,
    mellin,
    moments,
    poisson_kernels,
    reductions,
    representations,
    substitutions,
    symmetry,
)
from symint.solving.definite.moves import Context, Moves
from symint.solving.definite.search import Entry, Search, by_id
from symint.verification.values.theorems.chains import FORMULAS

ALLOWANCE = 3

_MARK = symbol("angle'")
_WAVES = ("sin", "cos", "sinh", "cosh", "exp")


def looks_special(integral: Integral) -> bool:
    """Whether its value is likely to be a special function, so that this search should come early."""
    for node in varying_nodes(integral.integrand):
        if isinstance(node, Call) and node.label not in ELEMENTARY_NAMES:
            return True
        if isinstance(node, Power) and not varies(node.exponent) and node.exponent.symbols:
            return True
        if node.label in _WAVES and integral.symbols and calls(node.arguments[0], *_WAVES):
            return True
    return False


def _substitution(function: Expression, old: Expression, slope: Expression, low: Expression, high: Expression) -> Move:
    return Move("substitution", parts=((slope, Integral(moved(function, old), low, high)),), substitution=old)


def by_folding(integral: Integral, context: Context) -> Moves:
    """Adds the two halves of an interval around zero, or of half a turn or a whole one."""
    function, (low, high) = integral.integrand, integral.ends
    if low is MINUS_INFINITY if high is INFINITY else distribute(low + high) is ZERO:
        mirror, half = -X, integral._replace(low=ZERO)
    elif low is ZERO and high in (PI, collect(2 * PI)):
        mirror, half = high - X, integral._replace(high=collect(high / 2))
    else:
        return
    image = moved(function, mirror)
    if not image.symbols.isdisjoint(context.case.assumptions.integers):
        image = _without_whole_turns(image, context.case.assumptions)
    yield Move("reflection", parts=((ONE, half.of(function + image)),))
    # An exponential that turns into its reciprocal leaves a cosine or a sine, which has a series of every other power.
    odd = (node for node in calls(function, "exp") if expand(node.argument + moved(node.argument, mirror)) is ZERO)
    waves: dict[Expression, Expression] = {node: _as_waves(node.argument) for node in odd if calls(node, "sin", "cos")}
    if waves:
        function = replaced(function, waves)
        yield Move("reflection", parts=((ONE, half.of(expand(function + moved(function, mirror), "x"))),))


def _as_waves(exponent: Expression) -> Expression:
    if IMAGINARY_UNIT in factors_of(exponent):
        return formula("cos(u) + I*sin(u)", u=collect(exponent / IMAGINARY_UNIT))
    return formula("cosh(u) + sinh(u)", u=exponent)


def _without_whole_turns(function: Expression, known: Assumptions) -> Expression:
    """Takes whole multiples of pi out of the sines and cosines of x, and signs out of whole powers."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if isinstance(node, Call) and node.label in ("sin", "cos") and varies(node):
            turns = expand(add(*(term for term in terms_of(expand(node.argument)) if not varies(term))) / PI)
            if known.is_integer(turns):
                return MINUS_ONE**turns * call(node.label, expand(node.argument - turns * PI))
        if isinstance(node, Power) and looks_negative(node.base) and varies(node) and known.is_integer(node.exponent):
            return MINUS_ONE**node.exponent * distribute(-node.base) ** node.exponent
        return node

    return refine(collect(fold(function, visit)), known)


def to_unit_limits(integral: Integral, context: Context) -> Moves:
    """Puts 0 at either limit of a finite interval, or 0 or 1 at the limit of a half line."""
    function, (low, high) = integral.integrand, integral.ends
    if integral.is_finite and any(family_of(node) is CIRCULAR for node in varying_nodes(function)):
        angles = (node.arguments[0] for node in varying_nodes(function) if family_of(node) is CIRCULAR)
        for rate in dict.fromkeys(filter(None, map(linear_coefficient, angles))):
            if rate is not ONE and low is ZERO and collect(2 * rate * high / PI).label in (1, 2, 4):
                yield _substitution(function, X / rate, 1 / rate, ZERO, collect(rate * high))
    if integral.is_finite:
        width = distribute(high - low)
        if integral.ends != (ZERO, ONE):
            yield _substitution(function, low + width * X, width, ZERO, ONE)
        yield _substitution(function, high - width * X, width, ZERO, ONE)
    elif low is MINUS_INFINITY:
        if high is not INFINITY:
            yield _substitution(function, -X, ONE, distribute(-high), INFINITY)
    elif low is not ZERO:
        if low is not ONE and context.case.sign(low) > 0:
            yield _substitution(function, low * X, low, ONE, INFINITY)
        yield _substitution(function, low + X, ONE, ZERO, INFINITY)
    elif rates := [linear_coefficient(node.argument) for node in calls(function, "sinh", "cosh", "tanh", "sech")]:
        for unit in dict.fromkeys(common_unit([each], context.case) for each in rates if each):
            if unit and unit is not ONE:
                yield _substitution(function, X / unit, 1 / unit, ZERO, INFINITY)


def to_a_hyperbolic_angle(integral: Integral, context: Context) -> Moves:
    """Substitutes k*sinh(x) where the integrand has the root of x**2 + k**2, and k*cosh(x) for that of x**2 - k**2."""
    powers = (node for node in varying_nodes(integral.integrand) if isinstance(node, Power))
    for base in dict.fromkeys(node.base for node in powers if not isinstance(node.exponent.label, int)):
        if integral.high is INFINITY and (found := coefficients(base, 2)) and found[1] is ZERO:
            a, _, c = found
            if integral.low is ZERO and context.case.sign(collect(c / a)) > 0:
                k, name, other = collect(collect(c / a) ** HALF), "sinh", "cosh"
            elif expand(at(base, integral.low)) is ZERO:
                k, name, other = integral.low, "cosh", "sinh"
            else:
                continue
            # The other function is positive, so it may be taken out of roots as a power of x is.
            apart = powers_apart(replaced(integral.integrand, {base: a * k**2 * X**2, X: call(name, _MARK) * k}))
            function = replaced(at(apart * X * k, call(other, X)), {_MARK: X})
            yield Move(
                "substitution", parts=((ONE, Integral(function, ZERO, INFINITY)),), substitution=k * call(name, X)
            )


def by_parts_of_a_complement(integral: Integral, context: Context) -> Moves:
    """Differentiates a complementary error function, and integrates the exponential beside it."""
    for factor in (each for each in factors_of(integral.integrand) if isinstance(each, Sum) and calls(each, "erf")):
        rest = collect(integral.integrand / factor)
        if not varies(rate := collect(derivative(rest, "x") / rest)) and rate is not ZERO:
            sides = zip(integral.ends, (1, -1), strict=True)
            with suppress(*FAILS):
                low, high = (limit(integral.integrand, end, side, context.case) for end, side in sides)
                if low.kind == high.kind == "finite":
                    left = integral.of(expand(powers_apart(collect(rest * derivative(factor, "x"))), "x"))
                    yield Move("parts", (high.value - low.value) / rate, ((-1 / rate, left),))


def by_formulas(integral: Integral, context: Context) -> Moves:
    """Tries the verifier's theorems that give a value at once."""
    for rule, theorem in FORMULAS.items():
        with suppress(*FAILS):
            with context.case.attempt() as findings:
                value = next(theorem(integral, context.case), None)
            if value is not None:
                context.case.adopt(findings)
                yield Move(rule, value)


class SpecialSearch(Search):
    catalogue = by_id(
        Entry(moments.by_moments),
        Entry(mellin.by_g_functions),
        Entry(by_formulas),
        Entry(elliptic.by_weierstrass),
        Entry(representations.along_a_vertical_line),
        Entry(representations.by_mehler),
        Entry(poisson_kernels.by_poisson_kernel),
        Entry(representations.by_gegenbauer, 1),
        Entry(by_folding, 1),
        Entry(to_a_hyperbolic_angle, 2),
        Entry(to_unit_limits, 2),
        Entry(symmetry.by_doubling, 3),
        Entry(reductions.piece_by_piece, 1),
        Entry(substitutions.of_an_exponential, 2),
        Entry(substitutions.of_an_angle, 3),
        Entry(by_parts_of_a_complement, 3),
    )
