"""A stand-in for `sympy.integrate`."""

import warnings
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import sympy

from symint.engine.options import DEFAULT_TIMEOUT, checked_timeout
from symint.errors import InputError
from symint.sympy.conversion import read_argument
from symint.sympy.solving import antiderivative, definite

_HINTS = {"meijerg", "risch", "heurisch", "manual"}  # they choose among SymPy's own methods
MAX_CASES = 3  # values of symbols that are solved by themselves


class DiscontinuityWarning(UserWarning):
    """An antiderivative jumps, or may be wrong at a single point, so a difference of its values may be wrong."""


def integrate(
    function: Any, *symbols: Any, conds: str = "piecewise", timeout: float = DEFAULT_TIMEOUT, **hints: Any
) -> Any:
    """Takes what `sympy.integrate` takes. What symint does not settle stays an `Integral`.

    Args:
        function: An expression, a matrix, an equation, a `Poly` or text.
        symbols: Each is x, (x, a) or (x, a, b), from the innermost integral outwards.
        conds: What becomes of the conditions of an answer. "piecewise" puts them in a `Piecewise`, "none" leaves them
            out. "separate" returns them beside the value, as SymPy does, for one integral with an infinite limit or
            with `meijerg=True`.
        timeout: Seconds for each integral.
        hints: SymPy's `meijerg`, `risch`, `heurisch` and `manual`, which choose no method here.

    Warns:
        DiscontinuityWarning: If an antiderivative is not continuous, or time ran out before that was checked.
    """
    if unknown := hints.keys() - _HINTS:
        raise TypeError(f"integrate() got an unexpected keyword argument {min(unknown)!r}")
    if conds not in ("piecewise", "separate", "none"):
        raise InputError("bad_option", f"conds must be 'piecewise', 'separate' or 'none', not {conds!r}")
    symbols = tuple(map(read_argument, symbols))
    if conds == "separate" and not _is_by_meijer_g(symbols, hints.get("meijerg")):
        conds = "piecewise"
    integrator = _Integrator(conds, checked_timeout(timeout))
    value = integrator.of(read_argument(function), symbols)
    for message in dict.fromkeys(integrator.discontinuities):
        warnings.warn(message, DiscontinuityWarning, stacklevel=2)
    return (value, sympy.And(*integrator.conditions)) if integrator.conditions else value


def _is_by_meijer_g(symbols: Sequence[Any], hint: bool | None) -> bool:
    """Whether SymPy would begin with its Meijer G method, which alone returns conditions separately."""
    if len(symbols) != 1 or not isinstance(symbols[0], tuple | sympy.Tuple) or len(symbols[0]) != 3:
        return False
    return hint if hint is not None else any(end.has(sympy.oo, -sympy.oo) for end in symbols[0][1:])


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
            left = [each for each in function.gens if value.has(each)]
            return (value.as_poly(*left) or value) if left else value
        if not isinstance(whole := sympy.Integral(function, *symbols), sympy.Integral):
            return whole  # as for nan
        value = whole.function.replace(
            lambda part: isinstance(part, sympy.Integral), lambda part: self.of(part.function, part.limits)
        )
        for is_definite, run in groupby(whole.limits, key=lambda limit: len(limit) == 3):
            for limits in [list(run)] if is_definite else [[limit] for limit in run]:
                value = self._integral(value, limits)
        return value

    def _integral(self, function: Any, limits: Sequence[Any]) -> Any:
        """Returns one indefinite integral, or several definite ones, which are solved together."""
        if (plain := self._without_solving(function, limits)) is not None:
            return plain
        unevaluated, (variable, *ends) = sympy.Integral(function, *limits), limits[0]
        if len(ends) == 2:
            solution = definite(function, list(map(tuple, limits)), self._timeout)
        else:
            solution = antiderivative(function, variable, self._timeout)
        if solution is None:
            return self._in_parts(function, limits)
        value, condition, jumps = solution
        if len(ends) == 1 and (value := value.subs(variable, ends[0])).has(sympy.nan, sympy.zoo, sympy.AccumBounds):
            return unevaluated
        advice = "Give both limits, and do not subtract its values"
        self.discontinuities += [f"in the integral of {function}, {each}. {advice}" for each in jumps]
        if self._conds == "separate" and len(ends) == 2:
            self.conditions.append(condition)
        if self._conds == "none" or (self._conds == "separate" and len(ends) == 2):
            return value
        condition = condition.subs(variable, ends[0]) if len(ends) == 1 else condition
        return self._with_cases(value, condition, unevaluated)

    def _without_solving(self, function: Any, limits: Sequence[Any]) -> Any:
        """Returns the integral of what is no finite function of symbols, or else None."""
        variable, *ends = limits[0]
        if not variable.is_Symbol or isinstance(variable, sympy.Indexed):
            names = {variable: sympy.Dummy(**{"real": True} if variable.is_real else {})}
            value = self._integral(function.xreplace(names), sympy.Tuple(*limits).xreplace(names))
            return value.xreplace({names[variable]: variable})
        if function is sympy.nan or (len(limits) == 1 and len(ends) == 2 and ends[0] == ends[1] and ends[0].is_finite):
            return function if function is sympy.nan else sympy.S.Zero
        if function.has(sympy.oo, -sympy.oo, sympy.zoo) and not function.has(variable) and len(limits) == 1:
            return function * (ends[1] - ends[0] if len(ends) == 2 else ends[0] if ends else variable)
        if (order := function.getO()) and len(limits) == 1 and not ends and set(order.point) in ({0}, {sympy.oo}):
            remainder = self._integral(order.expr, limits)
            if not remainder.has(sympy.Integral, sympy.Piecewise):
                return self._integral(function.removeO(), limits) + sympy.Order(remainder, *order.args[1:])
        return None

    def _in_parts(self, function: Any, limits: Sequence[Any]) -> Any:
        """Works out what it can of an integral that has no value as a whole.

        That is the innermost of several integrals, or each branch of a `Piecewise` whose conditions are constants.
        """
        if len(limits) > 1:
            inner = self._integral(function, limits[:1])
            return sympy.Integral(function, *limits) if inner.has(sympy.oo) else sympy.Integral(inner, *limits[1:])
        folded = sympy.piecewise_fold(function) if function.has(sympy.Piecewise) else function
        if isinstance(folded, sympy.Piecewise) and not any(pair.cond.has(limits[0][0]) for pair in folded.args):
            return sympy.Piecewise(*((self._integral(piece, limits), condition) for piece, condition in folded.args))
        return sympy.Integral(function, *limits)

    def _with_cases(self, value: Any, condition: Any, unevaluated: Any) -> Any:
        """Returns the value under its condition. A value of a symbol that this leaves out is solved by itself, unless
        the integrand is undefined there."""
        kept, cases = list[Any](), list[Any]()
        for part in sympy.And.make_args(condition):
            is_value = isinstance(part, sympy.Ne) and part.lhs.is_Symbol and not part.rhs.has(part.lhs)
            special = unevaluated.subs(*part.args) if is_value and part.lhs in unevaluated.free_symbols else None
            if special is not None and special.has(sympy.zoo, sympy.nan):
                continue
            kept.append(part)
            if isinstance(special, sympy.Integral) and len(cases) < MAX_CASES:
                cases.append((self._integral(special.function, special.limits), sympy.Eq(*part.args)))
        if cases and len(cases) == len(kept):
            cases[-1] = cases[-1][0], True
        return sympy.Piecewise((value, sympy.And(*kept)), *cases, (unevaluated, True))


def _only_symbol(function: Any) -> list[Any]:
    """Returns the function's one free symbol in a list. If it has none or several, SymPy raises its own error."""
    return list(sympy.Integral(sympy.Add(*function.free_symbols)).variables)
