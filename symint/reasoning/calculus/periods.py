"""An integral with too many breaks to list, if they recur evenly: the periods are summed under one integral sign."""

from collections.abc import Iterator
from fractions import Fraction

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, linear_coefficient, varies
from symint.core.expression import (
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
    nodes,
    number,
    substitute,
    symbol,
)
from symint.core.expression.angles import CIRCULAR, family_of
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.convergence import DivergesError, require_convergence_at_poles
from symint.reasoning.calculus.integrals import Integral, at, is_approximate
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.pieces import pieces_of
from symint.reasoning.calculus.places import zeros_between
from symint.reasoning.calculus.substitution import common_unit, substituted
from symint.reasoning.calculus.summation import infinite_sum, partial_sum

_COUNT, _PLACE = symbol("count'"), symbol("place'")  # of whole periods, and within one


def onto_one_period(integral: Integral, case: Case) -> Iterator[Move]:
    """Each move leaves one integral, on which the next one works. Raises `UndecidedError` if there is no way."""
    steps = calls(integral.integrand, "floor", "ceiling")
    if steps and linear_coefficient(steps[0].argument) is None:
        yield (move := _straightened(integral, steps[0].argument, case))
        integral = move.parts[0][1]
    guards = nodes(*cuts(primitive := to_primitives(integral.integrand)), *poles(primitive))
    rates = [linear_coefficient(collect(each.arguments[0])) for each in guards if family_of(each) and varies(each)]
    if (unit := common_unit([rate for rate in rates if rate], case)) is None:
        raise UndecidedError
    period = collect(PI / unit)
    moved = to_primitives(_in_period(integral.integrand, ZERO, period, case))
    parts = nodes(*cuts(moved), *poles(moved)) if integral.is_finite else nodes(moved)
    if any(isinstance(each, Power) and each.base is MINUS_ONE and _COUNT.label in each.symbols for each in parts):
        period = collect(2 * period)
    yield Move("sum over the periods", parts=((ONE, Integral(collect(_summed(integral, period, case)), ZERO, period)),))


def _in_period(function: Expression, start: Expression, period: Expression, case: Case) -> Expression:
    moved = at(function, start + _COUNT * period + X)
    moved = replaced(
        moved, {step: call(step.label, expand(step.argument)) for step in calls(moved, "floor", "ceiling")}
    )
    known = [*case.assumptions.memberships, Relation(_COUNT, "integer"), Relation(_COUNT, ">="), Relation(X, ">")]
    return refine(moved, Assumptions.of(known))


def _summed(integral: Integral, period: Expression, case: Case) -> Expression:
    function, low, high = integral
    if not integral.is_finite:
        start = ZERO if integral.ends == (MINUS_INFINITY, INFINITY) else low if high is INFINITY else high
        tails = [(function, start)] * (high is INFINITY) + [(at(function, -X), -start)] * (low is MINUS_INFINITY)
        return add(*(_endless_sum(_in_period(*tail, period, case), period, case) for tail in tails))
    term, periods = _in_period(function, low, period, case), together((high - low) / period)
    _require_convergent_periods(term, period, case)
    inner = _at_a_place(Integral(term, ZERO, period), case)
    partial = replaced(partial_sum(replaced(term, {X: _PLACE, _COUNT: X}), inner), {_PLACE: X, X: _COUNT})
    count = periods if case.assumptions.is_integer(periods) else number(case.floor(periods))
    last, first, further = (
        substitute(each, {_COUNT.label: index})
        for each, index in ((partial, count - 1), (partial, MINUS_ONE), (term, count))
    )
    rest = ZERO if count is periods else further * call("Heaviside", distribute((periods - count) * period - X))
    return refine(collect(last - first + rest), case.assumptions)


def _in_any_period(case: Case) -> Case:
    return case.extended(Relation(_COUNT, "integer"), Relation(_COUNT, ">="), **{_COUNT.label: Fraction(1_009)})


def _at_a_place(piece: Integral, case: Case) -> Case:
    within = (each.mapped(lambda side: replaced(side, {X: _PLACE})) for each in piece.within())
    return case.extended(*within, **{_PLACE.label: piece.sample(case).setting["x"]})


def _require_convergent_periods(term: Expression, period: Expression, case: Case) -> None:
    """Poles in different periods could cancel in the sum, so each period must converge by itself."""
    try:
        require_convergence_at_poles(Integral(term, ZERO, period), _in_any_period(case))
    except DivergesError:
        raise UndecidedError from None


def _endless_sum(term: Expression, period: Expression, case: Case) -> Expression:
    """Returns the sum over all periods. The rate at which its terms decay must be the same throughout the period."""
    for node in (node for node in nodes(term) if _COUNT.label in node.symbols):
        base, exponent = base_and_exponent(node)
        phase = node.arguments[0] if family_of(node) is CIRCULAR else exponent * call("log", base)
        if (family_of(node) or _COUNT.label in exponent.symbols) and varies(collect(derivative(phase, _COUNT.label))):
            raise UndecidedError
    if any(_COUNT.label in cut.symbols for cut in cuts(to_primitives(term))):
        raise UndecidedError
    _require_convergent_periods(term, period, case)
    pieces = pieces_of(Integral(term, ZERO, period), _in_any_period(case))
    if any(is_approximate(piece.high) or _COUNT.label in piece.high.symbols for piece in pieces):
        raise UndecidedError
    branches = []
    for piece in pieces:
        total = infinite_sum(replaced(piece.integrand, {X: _PLACE, _COUNT: X}), _at_a_place(piece, case))
        branches += [replaced(total, {_PLACE: X}), call("Lt", X, piece.high)]
    return call("Piecewise", *branches[:-1], ONE) if pieces[1:] else branches[0]


def _straightened(integral: Integral, argument: Expression, case: Case) -> Move:
    """The argument of a step becomes the variable. It must be monotonic."""
    rate, inverse, sample = collect(derivative(argument, "x")), _inverse(argument, _PLACE), integral.sample(case)
    is_smooth = len(pieces_of(integral.of(argument), case)) == 1 and integral.interior(case).shows_real(argument)
    # The inverse has separate branches, so one place tells which of them this is.
    is_inverse = sample.ball(substitute(inverse, {_PLACE.label: argument}) - X).contains(0)
    if not (is_smooth and is_inverse and case.is_concrete(argument)) or zeros_between(
        to_primitives(rate), integral, case
    ):
        raise UndecidedError
    old = collect(replaced(inverse, {_PLACE: X}))
    marked = integral.of(replaced(integral.integrand, {argument: _PLACE}))
    changed = substituted(marked, old, argument, case)
    return Move("substitution", parts=((ONE, changed.of(replaced(changed.integrand, {_PLACE: X}))),), substitution=old)


def _inverse(function: Expression, value: Expression) -> Expression:
    """Returns one solution for x of function = value, if x occurs once."""
    if function is X:
        return value
    if len(inner := list(filter(varies, function.arguments))) != 1:
        raise UndecidedError
    if isinstance(function, Call):
        if not function.function.inverse:
            raise UndecidedError
        value = formula(function.function.inverse, u=value)
    elif isinstance(function, Power):
        is_root = varies(function.base)
        value = value ** (1 / function.exponent) if is_root else call("log", value) / call("log", function.base)
    else:
        value = value - (function - inner[0]) if isinstance(function, Sum) else value * inner[0] / function
    return _inverse(inner[0], distribute(value))
