"""Expressions made ready to show: typeset as they were read, and sampled for a plot."""

import math
from fractions import Fraction
from typing import Any

from flint import acb

from symint.budget import Budget, OutOfTimeError
from symint.errors import InputError
from symint.expression import symbol
from symint.expression.primitives import to_primitives
from symint.integration.options import checked_vocabulary
from symint.integration.problem import read_claim, read_problem
from symint.numerics.balls import Evaluator
from symint.syntax.printing import to_latex, to_text

POINTS = 401
BITS = 128
SECONDS = 2.0


def typeset(expression: str, variable: str | None = None, symbols: Any = None, functions: Any = None) -> dict[str, Any]:
    try:
        with Budget(SECONDS):
            problem = read_problem(expression, variable, (), checked_vocabulary(symbols, functions))
            return {
                "expression": to_text(problem.integrand),
                "latex": to_latex(problem.integrand),
                "variable_latex": to_latex(symbol(problem.variable)),
                "warnings": problem.warnings,
            }
    except OutOfTimeError:
        raise _too_large() from None


def plot(
    integrand: str, antiderivative: str, variable: str | None, start: float, end: float, symbols: Any = None
) -> dict[str, Any]:
    """f and F at evenly spaced points, and None where f is not real. Any other symbols are set to 2, 3, 4..."""
    if start >= end:
        raise InputError("bad_option", "a plot's start must be below its end")
    points = [Fraction(start) + Fraction(end - start) * index / (POINTS - 1) for index in range(POINTS)]
    try:
        with Budget(SECONDS):
            problem, answer = read_claim(integrand, antiderivative, variable, (), checked_vocabulary(symbols, None))
            others = sorted((problem.integrand.symbols | answer.symbols) - {problem.variable})
            parameters = {name: value for value, name in enumerate(others, 2)}
            fixed = {name: Fraction(value) for name, value in parameters.items()}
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
        "antiderivative": heights,
        "parameters": parameters,
    }


def _real_part(ball: acb) -> float | None:
    middle, radius = float(ball.real.mid()), float(ball.real.rad())
    return middle if math.isfinite(middle) and radius <= 1e-6 * (1 + abs(middle)) else None


def _too_large() -> InputError:
    return InputError("too_large", f"the expression is too large to show within {SECONDS:g} s")
