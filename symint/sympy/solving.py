"""Solves one integral of SymPy's objects, and returns its value and conditions as SymPy's objects."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import sympy

import symint
from symint.budget import Budget, OutOfTimeError
from symint.core.numerics.decimals import decimal_of
from symint.core.syntax.sympy_bridge import decimal_to_sympy, to_sympy
from symint.engine.options import DEFAULT_DIGITS, MAX_DIGITS
from symint.errors import InputError
from symint.presenting.result import Result
from symint.sympy.conversion import condition_of
from symint.verification.complex_antiderivatives import Extension, extended, is_analytic
from symint.verification.problem import Problem, read_problem

_DISCONTINUOUS = ("discontinuous", "timeout")  # the second says that time ran out before the check for jumps


class Solution(NamedTuple):
    value: Any
    condition: Any = sympy.true
    discontinuities: tuple[str, ...] = ()  # the messages of the warnings that are due


def antiderivative(function: Any, variable: Any, timeout: float) -> Solution | None:
    """Returns an antiderivative that holds for the complex values of each symbol that may have them.

    If the integrand has a modulus or a step of the variable, that is taken to be real.
    """
    try:
        with Budget(timeout):
            problem = read_problem(function, variable, ())
    except (InputError, OutOfTimeError):
        return None
    if (result := _result_of(problem, timeout)).status != "solved":
        return None
    if any(each["code"] == "unevaluated" for each in result.warnings):
        # Only the rest needs to hold for complex values.
        left = sympy.Add(*(term for term in sympy.Add.make_args(result.to_sympy()) if term.has(sympy.Integral)))
        rest = sympy.expand_mul(function - left.diff(variable))
        if len(sympy.Add.make_args(rest)) < len(sympy.Add.make_args(sympy.expand_mul(function))):
            solution = antiderivative(rest, variable, timeout)
            return solution and solution._replace(value=solution.value + left)
    symbols = problem.sympy_symbols
    loose = {name for name in problem.integrand.symbols | {problem.variable} if not symbols[name].is_extended_real}
    names = frozenset(name for name in loose if is_analytic(problem.integrand, frozenset([name])))
    if not names or problem.variable in loose - names:
        return _solution(result, function)
    found = _extension(result, problem, names, timeout)
    if not found and (other := _result_of(replace(problem, complex_symbols=names), timeout)).status == "solved":
        result, found = (other, again) if (again := _extension(other, problem, names, timeout)) else (result, None)
    if found:
        return _solution(replace(result, _expression=found.antiderivative, _relations=found.conditions), function)
    real = [sympy.Eq(sympy.im(each), 0) for each in (variable, function)] if problem.variable in names else []
    solution = _solution(result, function)
    return solution._replace(condition=sympy.And(solution.condition, *real))


def _result_of(problem: Problem, timeout: float) -> Result:
    return symint.integrate_many([problem], timeout=timeout)[0]


def _extension(result: Result, problem: Problem, names: frozenset[str], timeout: float) -> Extension | None:
    assert result._expression is not None
    try:
        with Budget(timeout):
            return extended(problem, Extension(result._expression, result._relations), names)
    except (InputError, OutOfTimeError):
        return None


def definite(function: Any, limits: list[tuple[Any, ...]], timeout: float) -> Solution | None:
    """Returns the value, or an infinity if the integral diverges in one direction only."""
    whole = sympy.Tuple(function, *limits)
    (result,) = symint.integrate_many([function], *limits, timeout=timeout, digits=_digits_for(whole))
    if result.status == "diverges" and len(limits) == 1:
        return _infinity(function, limits[0], _condition(result), timeout)
    is_answered = result.status == "solved" or (result.status == "approximate" and whole.has(sympy.Float))
    return _solution(result, whole) if is_answered else None


def _infinity(function: Any, limit: tuple[Any, ...], condition: Any, timeout: float) -> Solution | None:
    """A divergent integral of a real function is infinite if the integral of its part of one sign converges.

    Between finite limits it is nan, as in SymPy, if both parts diverge.
    """
    variable, low, high = limit
    real = sympy.Dummy(real=True)
    direction, divergences = sympy.sign(high - low), []
    for side in (1, -1) if direction in (1, -1) else ():
        other_part = sympy.Min(side * function.subs(variable, real), 0, evaluate=False)
        (result,) = symint.integrate_many([other_part], (real, low, high), timeout=timeout / 2)
        if result.status in ("solved", "approximate") and "I" not in (result.decimal or result.value or ""):
            return Solution(side * direction * sympy.oo, sympy.And(condition, _condition(result)))
        divergences += [_condition(result)] * (result.status == "diverges")
    is_undefined = len(divergences) == 2 and (high - low).is_finite
    return Solution(sympy.nan, sympy.And(condition, *divergences)) if is_undefined else None


def _digits_for(given: Any) -> int:
    floats = given.atoms(sympy.Float)
    return min(MAX_DIGITS, max([DEFAULT_DIGITS, *(int(each._prec * math.log10(2)) for each in floats)]))


def _condition(result: Result) -> Any:
    return sympy.And(*(condition_of(each, result._sympy_symbols) for each in result._relations))


def _solution(result: Result, given: Any) -> Solution:
    """Floats in what was given make floats of the result."""
    exact, digits = result._expression, _digits_for(given)
    if not given.has(sympy.Float):
        value = result.to_sympy()
    elif decimal := result.decimal if exact is None else not exact.symbols and decimal_of(exact, digits):
        value = decimal_to_sympy(decimal)
    else:
        value = _in_floats(to_sympy(exact, result._sympy_symbols), digits) if exact else result.to_sympy()
    messages = (each["message"] for each in result.warnings if each["code"] in _DISCONTINUOUS and not result.limits)
    return Solution(value, _condition(result), tuple(messages))


def _in_floats(value: Any, digits: int) -> Any:
    """Leaves pi exact, as SymPy does, and also the conditions of a `Piecewise`, on which `nfloat` fails."""
    if not value.has(sympy.Piecewise):
        exact = sympy.Dummy(positive=True)  # Rounding pi would spoil a large phase.
        return sympy.nfloat(value.xreplace({sympy.pi: exact}), digits).xreplace({exact: sympy.pi})
    if isinstance(value, sympy.Piecewise):
        return sympy.Piecewise(*((_in_floats(piece, digits), condition) for piece, condition in value.args))
    return value.func(*(_in_floats(each, digits) for each in value.args))
