"""Expressions made ready to show: typeset as they were read, and sampled for a plot."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import acb

from symint.budget import Budget, OutOfTimeError
from symint.core.expression import INFINITIES, INFINITY, Expression, symbol
from symint.core.expression.binders import has_sums
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Evaluator, Point, value_at
from symint.core.syntax.printing import to_latex, to_text, under_convention
from symint.core.syntax.textbook import in_notation
from symint.engine.options import checked_convention, checked_vocabulary
from symint.errors import InputError
from symint.presenting.steps import integral
from symint.reasoning.assumptions.statements import parse_relations
from symint.verification.problem import read_claim, read_problem

POINTS = 401
REACH, FARTHEST = 5.0, 1e100
BITS = 128
SECONDS = 2.0


def typeset(
    expression: str,
    variable: Any = None,
    symbols: Any = None,
    functions: Any = None,
    relations: Sequence[str] = (),
    notation: str = "sympy",
    convention: str = "principal",
) -> dict[str, Any]:
    try:
        with Budget(SECONDS), in_notation(notation), under_convention(convention):
            vocabulary = checked_vocabulary(symbols, functions)
            problem = read_problem(expression, variable, (), vocabulary, checked_convention(convention))
            read = (each for text in relations for each in parse_relations(text, problem.integrand.symbols, vocabulary))
            return {
                "expression": to_text(problem.integrand),
                "latex": to_latex(problem.integrand),
                "variable_latex": to_latex(symbol(problem.variable)),
                "integral_latex": integral(problem.integrand, *problem.limits or [problem.variable]).latex,
                "relations_latex": [each.to_latex() for each in read],
                "limits": problem.limits_as_text,
                "warnings": problem.warnings,
            }
    except OutOfTimeError:
        raise _too_large() from None


def plot(
    integrand: str,
    antiderivative: str | None,
    variable: Any,
    start: float | None,
    end: float | None,
    symbols: Any = None,
    convention: str = "principal",
) -> dict[str, Any]:
    """Samples f and F at evenly spaced points, with None where f is not real.

    Any other symbols are set to 2, 3, 4...
    """
    try:
        with Budget(SECONDS):
            problem, answer = read_claim(
                integrand,
                antiderivative or "0",
                variable,
                (),
                checked_vocabulary(symbols, None),
                checked_convention(convention),
            )
            if len(problem.limits) > 1 or problem.has_impulses or has_sums(problem.integrand, answer):
                raise InputError("unsupported", "a multiple integral, or one with DiracDelta or Sum, has no plot")
            others = sorted(problem.parameters | (answer.symbols - {problem.variable}))
            parameters = {name: value for value, name in enumerate(others, 2)}
            fixed = {name: Fraction(value) for name, value in parameters.items()}
            area = sorted(_place(each, fixed) for bounds in problem.limits for each in (bounds.low, bounds.high))
            start, end = (
                own if given is None else given for own, given in zip(_window(area), (start, end), strict=True)
            )
            if start >= end:
                raise InputError("bad_option", "a plot's start must be below its end")
            points = [Fraction(start) + Fraction(end - start) * index / (POINTS - 1) for index in range(POINTS)]
            evaluate = Evaluator(to_primitives(problem.integrand), to_primitives(answer))
            balls = [evaluate(fixed | {problem.variable: point}, BITS) for point in points]
    except OutOfTimeError:
        raise _too_large() from None
    # Where f is real, F's imaginary part is only a constant of integration.
    rows = [map(_real_part, pair) if pair[0].imag.contains(0) else (None, None) for pair in balls]
    integrands, heights = map(list, zip(*rows, strict=True))
    return {
        "points": list(map(float, points)),
        "integrand": integrands,
        "antiderivative": heights if antiderivative else [None] * POINTS,
        "parameters": parameters,
        "area": [min(max(each, start), end) for each in area] or None,
    }


def _place(limit: Expression, setting: Point) -> float:
    if limit in INFINITIES:
        return math.inf if limit is INFINITY else -math.inf
    if (place := _real_part(value_at(to_primitives(limit), setting, BITS))) is None or abs(place) > FARTHEST:
        raise InputError("unsupported", f"the limit {to_text(limit)} cannot be shown in a plot")
    return place


def _window(area: list[float]) -> tuple[float, float]:
    """Returns the range to plot, which lies around the finite limits."""
    if not (finite := [each for each in area if math.isfinite(each)]):
        return -REACH, REACH
    width = finite[-1] - finite[0] or REACH + abs(finite[0])
    before, after = (width / 6 if math.isfinite(each) else width for each in area)
    return finite[0] - before, finite[-1] + after


def _real_part(ball: acb) -> float | None:
    middle, radius = float(ball.real.mid()), float(ball.real.rad())
    return middle if math.isfinite(middle) and radius <= 1e-6 * (1 + abs(middle)) else None


def _too_large() -> InputError:
    return InputError("too_large", f"the expression is too large to show within {SECONDS:g} s")
