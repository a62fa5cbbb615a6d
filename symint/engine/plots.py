"""Reads a request for a plot, and puts together what it shows."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from symint.budget import Budget
from symint.core.expression import INFINITIES, INFINITY, Expression, Number
from symint.core.expression.binders import has_sums
from symint.core.expression.collecting import collect
from symint.core.expression.primitives import has_unknown_function, to_primitives
from symint.core.expression.sharing import sharing
from symint.core.numerics.balls import Point, value_at
from symint.core.numerics.decimals import to_decimal
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.engine.options import (
    DEFAULT_TIMEOUT,
    checked_assume,
    checked_timeout,
    checked_variables,
    checked_vocabulary,
)
from symint.errors import InputError
from symint.presenting.plots import regions
from symint.presenting.plots.curves import PRECISIONS, Curve, real_part
from symint.presenting.plots.landmarks import Span, find_landmarks
from symint.presenting.plots.outlines import Tracer
from symint.presenting.plots.settings import Parameters
from symint.presenting.plots.windows import choose_window
from symint.reasoning.assumptions.facts import Facts
from symint.reasoning.assumptions.relations import COMPARISONS, Relation
from symint.verification.problem import Problem, read_claim

POINTS = 401
FARTHEST = 1e100
VALUE_DIGITS = 6

NO_CURVES: dict[str, Any] = {
    "points": [],
    "integrand": [],
    "antiderivative": [],
    "area": None,
    "range": None,
    "outlines": {},
    "reversed": False,
    "continues": [False, False],
    "not_real": False,
    "region": None,
}


def plot(
    integrand: str,
    variable: Any = None,
    *,
    antiderivative: str | None = None,
    value: str | None = None,
    over: Any = None,
    assume: Any = None,
    parameters: Mapping[str, float | str] | None = None,
    start: float | None = None,
    end: float | None = None,
    symbols: Any = None,
    convention: str = "principal",
    timeout: float = DEFAULT_TIMEOUT,
) -> dict[str, Any]:
    """Returns f and F, or f and the area between its limits, or the region of a double integral.

    `assume` holds the assumptions and the answer's conditions. `value` is the answer to an integral with limits.
    Raises `OutOfTimeError` after `timeout`, which is no fault of the input's.
    """
    if antiderivative and value:
        raise InputError("bad_option", "give a plot an antiderivative or a value, and not both")
    with sharing(), Budget(checked_timeout(timeout)):
        vocabulary, variables = checked_vocabulary(symbols, None), checked_variables(variable, (), over)
        facts = checked_assume(assume, vocabulary)
        problem, answer = read_claim(
            integrand, antiderivative or value or "0", variables, facts, vocabulary, convention
        )
        answer = problem.in_callers_terms(answer)
        if len(problem.limits) > 2 or problem.has_impulses or has_sums(problem.integrand, answer):
            raise InputError("unsupported", "a triple integral, or one with DiracDelta or Sum, has no plot")
        if has_unknown_function(problem.integrand, answer):
            raise InputError("unsupported", "an unknown function has no plot")
        free = Parameters(problem, problem.parameters | answer.symbols)
        setting = free.setting({name: _number(name, given) for name, given in (parameters or {}).items()})
        if len(problem.limits) == 2:
            drawn = {"region": _region(problem, setting)}
        else:
            drawn = _curves(problem, answer if antiderivative else None, setting, free.facts, (start, end))
        is_a_number = value and answer.symbols <= setting.keys()
        ball = value_at(to_primitives(answer), setting, PRECISIONS[-1]) if is_a_number else None
    numbers = {name: int(each) if each.denominator == 1 else float(each) for name, each in setting.items()}
    decimal = None if ball is None else "0" if ball.is_zero() else to_decimal(ball, VALUE_DIGITS)
    return NO_CURVES | drawn | {"parameters": numbers, "value": decimal}


def _number(name: str, given: float | str) -> Fraction:
    try:
        found = collect(parse(str(given)))
    except InputError:
        found = INFINITY
    value: Fraction | float | None = found.label if isinstance(found, Number) else None
    if value is None and not (found.symbols or found in INFINITIES):
        ball = value_at(to_primitives(found), {}, PRECISIONS[-1])
        value = real_part(ball) if ball.imag.contains(0) else None
    if value is None or not -FARTHEST < value < FARTHEST:
        raise InputError("bad_parameters", f"the value of {name} must be a number such as 2, -0.5, 1/3 or pi")
    return Fraction(value)


def _region(problem: Problem, setting: Point) -> regions.Drawing | None:
    if not problem.is_over_region:
        inner, outer = (
            each._replace(low=problem.in_callers_terms(each.low), high=problem.in_callers_terms(each.high))
            for each in problem.limits
        )
        return regions.draw_limits(inner, outer, setting)
    if (confined := problem.in_callers_terms(problem.integrand)).label != "Piecewise":
        return None
    test = confined.arguments[1]
    tests = test.arguments if test.label == "And" else [test]
    relations = [Relation(each.arguments[0] - each.arguments[1], COMPARISONS[each.label]) for each in tests]
    return regions.draw_inequalities(relations, [bounds.variable for bounds in problem.limits], setting)


def _curves(
    problem: Problem, antiderivative: Expression | None, setting: Point, facts: Facts, ends: Sequence[float | None]
) -> dict[str, Any]:
    integrand = problem.in_callers_terms(problem.integrand)
    facts = Facts(()) if problem.limits else facts  # With limits, no assumption is about the variable.
    curves = {"integrand": Curve(integrand, problem.variable, setting, facts)}
    if antiderivative:
        curves["antiderivative"] = Curve(antiderivative, problem.variable, setting, facts, gate=integrand)
    limits = [_place(problem.in_callers_terms(each), setting) for _, *pair in problem.limits for each in pair]
    span = Span.around(limits or (-math.inf, math.inf))
    if math.isinf(span.low) and span.low == span.high:
        raise InputError("unsupported", "there is nothing to plot between two equal infinite limits")
    landmarks = find_landmarks(curves["integrand"], span)
    window = choose_window(curves["integrand"], span, landmarks)
    window = _with_given_ends(window, *ends)
    shaded, points = span.within(window), window.evenly(POINTS)
    focus = shaded if shaded.width else window
    tracers = {name: Tracer(curve, window, focus, points, landmarks) for name, curve in curves.items()}
    heights = [height for tracer in tracers.values() for height in tracer.heights()]
    frame = _frame(heights, has_area=bool(limits)) if heights else None
    return {
        "points": points,
        "antiderivative": [None] * POINTS,
        **{name: list(map(curve, points)) for name, curve in curves.items()},
        "area": shaded if limits else None,
        "range": frame,
        "outlines": {name: tracer.outline(frame) for name, tracer in tracers.items()} if frame else {},
        "reversed": bool(limits) and limits[0] > limits[1],
        "continues": [bool(limits) and span.low < window.low, bool(limits) and span.high > window.high],
        # A limit was rounded to a float, which may lie just outside the domain.
        "not_real": any(map(span.widened(-1e-12 * window.width).holds, curves["integrand"].not_real)),
    }


def _with_given_ends(window: Span, start: float | None, end: float | None) -> Span:
    """An end that is not given stays where it is, unless the other has passed it."""
    if start is None:
        start = window.low if end is None or window.low < end else end - window.width
    if end is None:
        end = window.high if start < window.high else start + window.width
    if not end - start > 1e-12 * max(abs(start), 1e-200):
        raise InputError("bad_option", "a plot's start must be below its end")
    return Span(start, end)


def _frame(heights: Sequence[float], has_area: bool) -> Span:
    """Returns the vertical range. An area is measured from the axis, so the axis is then in sight."""
    frame = Span.around([*heights, *[0.0] * has_area])
    if frame.width <= 1e-5 * abs(frame.high) or frame.width < 1e-290:
        return frame.widened(abs(frame.high) if abs(frame.high) > 1e-290 else 1)
    return frame.widened(frame.width / 20)


def _place(limit: Expression, setting: Point) -> float:
    if limit in INFINITIES:
        return math.inf if limit is INFINITY else -math.inf
    ball = value_at(to_primitives(limit), setting, PRECISIONS[-1])
    if not ball.imag.contains(0) or (place := real_part(ball)) is None or abs(place) > FARTHEST:
        raise InputError("unsupported", f"the limit {to_text(limit)} cannot be shown in a plot")
    return place
