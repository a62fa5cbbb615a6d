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
from symint.verification.conditions import complex_exclusions
from symint.verification.gamma_poles import without_rows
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
            left = _in_floats(left, _digits_for(function)) if function.has(sympy.Float) else left
            return solution and solution._replace(value=solution.value + left)
    symbols = problem.sympy_symbols
    loose = {name for name in problem.integrand.symbols | {problem.variable} if not symbols[name].is_extended_real}
    names = frozenset(name for name in loose if is_analytic(problem.integrand, frozenset([name])))
    if not names or problem.variable in loose - names:
        return _solution(_without_complex_poles(result, problem, loose), function)
    found = _extension(result, problem, names, timeout)
    if not found and (other := _result_of(replace(problem, complex_symbols=names), timeout / 2)).status == "solved":
        result, found = (other, again) if (again := _extension(other, problem, names, timeout)) else (result, None)
    if found:
        result = replace(result, _expression=found.antiderivative, _relations=found.conditions)
        return _solution(_without_complex_poles(result, problem, loose), function)
    real = [sympy.Eq(sympy.im(each), 0) for each in (variable, function)] if problem.variable in names else []
    solution = _solution(_without_complex_poles(result, problem, loose), function)
    return solution._replace(condition=sympy.And(solution.condition, *real))


def _without_complex_poles(result: Result, problem: Problem, loose: set[str]) -> Result:
    """Adds the conditions that only a complex parameter can break, such as a**2 != -1."""
    assert result._expression is not None
    relations = result._relations
    real = (each.expression for each in relations if each.operator in ("real", "integer") or each.side)
    names = frozenset(loose - {problem.variable}).difference(*(each.symbols for each in real))
    if not names:
        return result
    further = complex_exclusions(problem.integrand, result._expression, problem.variable, relations, names)
    return replace(result, _relations=(*relations, *further))


def _result_of(problem: Problem, timeout: float) -> Result:
    """As in SymPy, a series gets no branch for its own poles. That would leave an `Integral` in the answer."""
    (result,) = symint.integrate_many([problem], timeout=timeout)
    return replace(result, _relations=without_rows(result._relations))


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

    Between finite limits it is nan, as in SymPy, if both parts diverge. A complex number may multiply the function.
    """
    variable, low, high = limit
    scale, rest = function.as_independent(*function.free_symbols, as_Add=False)
    if scale.is_extended_real is False:
        found = _infinity(rest, limit, condition, timeout)
        return found and found._replace(value=scale * found.value)
    real = sympy.Dummy(real=True)
    direction, divergences = sympy.sign(high - low), []
    for side in (1, -1) if direction in (1, -1) else ():
        other_part = sympy.Min(side * function.subs(variable, real), 0, evaluate=False)
        (result,) = symint.integrate_many([other_part], (real, low, high), timeout=timeout / 2)
        if result.status in ("solved", "approximate") and "I" not in (result.decimal or result.value or ""):
            return Solution(side * direction * sympy.oo, sympy.And(condition, _condition(result)))
        divergences += [_condition(result)] * (result.status == "diverges")
    if len(divergences) < 2 or not (high - low).is_finite:
        return None
    # Both parts diverge also if the function is not real, though it may then run off in one direction.
    on_the_line = function.subs(variable, real)
    imaginary = sympy.Abs(on_the_line - sympy.conjugate(on_the_line, evaluate=False), evaluate=False)
    (result,) = symint.integrate_many([imaginary], (real, low, high), timeout=timeout / 2)
    is_real = result.status == "solved" and result.value == "0"
    return Solution(sympy.nan, sympy.And(condition, *divergences, _condition(result))) if is_real else None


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
    """Leaves pi exact, as SymPy does, since rounding it would spoil a large phase.

    It also leaves whole orders, a `RootSum` and the conditions of a `Piecewise`, on which `nfloat` fails.
    """
    kept = {sympy.pi: sympy.pi}
    walk = sympy.preorder_traversal(value)
    for node in walk:
        if isinstance(node, sympy.Piecewise):
            kept[node] = sympy.Piecewise(*((_in_floats(piece, digits), condition) for piece, condition in node.args))
        elif isinstance(node, sympy.RootSum | sympy.Integral):
            kept[node] = node
        elif node.is_Function and node.free_symbols and any(each.is_Integer for each in node.args):
            kept[node] = node.func(*(each if each.is_Integer else _in_floats(each, digits) for each in node.args))
        if node in kept:
            walk.skip()
    masks = {node: sympy.Dummy(positive=True) if node is sympy.pi else sympy.Dummy() for node in kept}
    return sympy.nfloat(value.xreplace(masks), digits).xreplace({masks[node]: kept[node] for node in kept})
