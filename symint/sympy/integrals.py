"""A stand-in for `sympy.integrate`."""

import math
import warnings
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import sympy

import symint
from symint.engine.options import DEFAULT_DIGITS, DEFAULT_TIMEOUT, MAX_DIGITS, checked_timeout
from symint.errors import InputError
from symint.sympy.conversion import condition_of, read_argument

_HINTS = {"meijerg", "risch", "heurisch", "manual"}  # they choose among SymPy's own methods


class DiscontinuityWarning(UserWarning):
    """An antiderivative jumps, or may be wrong at a single point, so a difference of its values may be wrong."""


def integrate(
    function: Any, *symbols: Any, conds: str = "piecewise", timeout: float = DEFAULT_TIMEOUT, **hints: Any
) -> Any:
    """Takes what `sympy.integrate` takes. What symint does not settle, or finds to diverge, stays an `Integral`.

    Args:
        function: An expression, a matrix, an equation, a `Poly` or text.
        symbols: Each is x, (x, a) or (x, a, b), from the innermost integral outwards.
        conds: What becomes of the conditions of an answer. "piecewise" puts them in a `Piecewise`, "separate" returns
            them beside the answer, and "none" leaves them out.
        timeout: Seconds for each integral.
        hints: SymPy's `meijerg`, `risch`, `heurisch` and `manual`, which have no effect.

    Warns:
        DiscontinuityWarning: If an antiderivative is not continuous, or time ran out before that was checked.
    """
    if unknown := hints.keys() - _HINTS:
        raise TypeError(f"integrate() got an unexpected keyword argument {min(unknown)!r}")
    if conds not in ("piecewise", "separate", "none"):
        raise InputError("bad_option", f"conds must be 'piecewise', 'separate' or 'none', not {conds!r}")
    integrator, symbols = _Integrator(conds, checked_timeout(timeout)), tuple(map(read_argument, symbols))
    value = integrator.of(read_argument(function), symbols)
    for message in dict.fromkeys(integrator.discontinuities):
        warnings.warn(message, DiscontinuityWarning, stacklevel=2)
    return (value, sympy.And(*integrator.conditions)) if integrator.conditions else value


class _Integrator:
    def __init__(self, conds: str, timeout: float) -> None:
        self._conds, self._timeout = conds, timeout
        self.conditions: list[Any] = []  # those that are returned separately
        self.discontinuities: list[str] = []  # the messages of the warnings that are due

    def of(self, function: Any, symbols: Sequence[Any]) -> Any:
        if isinstance(function, sympy.MatrixBase | sympy.NDimArray):
            symbols = symbols or _only_symbol(function)
            return function.applyfunc(lambda entry: self.of(entry, symbols))
        if isinstance(function, sympy.Equality):
            symbols = symbols or _only_symbol(function)
            return sympy.Eq(*(self.of(side, symbols) for side in function.args))
        if isinstance(function, sympy.Poly):
            value = self.of(function.as_expr(), symbols or function.gens[:1])
            return value.as_poly(*function.gens) if value.free_symbols & set(function.gens) else value
        whole = sympy.Integral(function, *symbols)
        value = whole.function.replace(
            lambda part: isinstance(part, sympy.Integral), lambda part: self.of(part.function, part.limits)
        )
        for is_definite, run in groupby(whole.limits, key=lambda limit: len(limit) == 3):
            for limits in [list(run)] if is_definite else [[limit] for limit in run]:
                value = self._integral(value, limits)
        return value

    def _integral(self, function: Any, limits: Sequence[Any]) -> Any:
        """Returns one indefinite integral, or several definite ones, which are solved together."""
        unevaluated = sympy.Integral(function, *limits)
        floats = unevaluated.atoms(sympy.Float)
        digits = min(MAX_DIGITS, max([DEFAULT_DIGITS, *(int(each._prec * math.log10(2)) for each in floats)]))
        variables = [tuple(limit) if len(limit) == 3 else limit[0] for limit in limits]
        (result,) = symint.integrate_many([function], *variables, timeout=self._timeout, digits=digits)
        if result.status != "solved" and not (floats and result.status == "approximate"):
            return self._in_turn(function, limits) if len(limits) > 1 and result.status != "diverges" else unevaluated
        value = result.to_sympy()
        if len(limits[0]) == 2:
            value = value.subs(*limits[0])
            if value.has(sympy.nan, sympy.zoo, sympy.AccumBounds):
                return unevaluated
        if len(limits[0]) < 3:
            self.discontinuities += [
                f"in the integral of {function}, {each['message']}. Give both limits, and do not subtract its values"
                for each in result.warnings
                if each["code"] in ("discontinuous", "timeout")
            ]
        if floats:
            value = value.evalf(digits) if value.is_number else sympy.nfloat(value, digits)
        condition = sympy.And(*(condition_of(each, result._sympy_symbols) for each in result._relations))
        if self._conds == "separate" and condition is not sympy.true:
            self.conditions.append(condition)
        if self._conds != "piecewise":
            return value
        return sympy.Piecewise((value, condition), (self._otherwise(unevaluated, condition), True))

    def _in_turn(self, function: Any, limits: Sequence[Any]) -> Any:
        """Evaluates only the innermost integral, which may have a value though the whole has none."""
        inner = self._integral(function, limits[:1])
        return sympy.Integral(inner, *limits[1:])

    def _otherwise(self, unevaluated: Any, condition: Any) -> Any:
        """Returns the result for where the condition fails. If that is at one value of a symbol, it is solved there."""
        if isinstance(condition, sympy.Ne) and condition.lhs.is_Symbol and not condition.rhs.free_symbols:
            special = unevaluated.subs(*condition.args)
            if isinstance(special, sympy.Integral) and not special.function.has(sympy.zoo, sympy.nan):
                return self._integral(special.function, special.limits)
        return unevaluated


def _only_symbol(function: Any) -> list[Any]:
    """Returns the function's one free symbol in a list. If it has none or several, SymPy raises its own error."""
    return list(sympy.Integral(sympy.Add(*function.free_symbols)).variables)
