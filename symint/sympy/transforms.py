"""Stand-ins for SymPy's integral transforms, with its conventions and the shapes of its results."""

from typing import Any, NamedTuple

import sympy
from sympy.core.function import AppliedUndef

import symint
from symint.engine.options import DEFAULT_TIMEOUT, checked_timeout
from symint.errors import InputError
from symint.sympy.conversion import condition_of, read_argument

_HINTS = {"noconds", "simplify", "needeval", "doit", "deep", "as_meijerg"}


class _Found(NamedTuple):
    value: Any
    conditions: list[Any]

    def bare(self, unevaluated: Any, was_asked: bool) -> Any:
        """Leaves out the conditions, as SymPy does. Unless that was asked for, those that need a plain symbol to be
        real stay, in a `Piecewise`."""
        is_narrow = any(map(_needs_real_symbols, self.conditions))
        if was_asked or not is_narrow:
            return self.value
        return sympy.Piecewise((self.value, sympy.And(*self.conditions)), (unevaluated, True))


def laplace_transform(
    f: Any, t: Any, s: Any, legacy_matrix: bool = True, *, timeout: float = DEFAULT_TIMEOUT, **hints: Any
) -> Any:
    """Returns (F, a, condition), where F holds for re(s) > a. With `noconds=True`, returns F alone.

    A term that symint does not settle stays a `LaplaceTransform`.
    """
    f, t, s = _arguments(hints, f, t, s)
    if isinstance(f, sympy.MatrixBase):
        entries = [laplace_transform(each, t, s, timeout=timeout, **hints) for each in f]
        if hints.get("noconds") or legacy_matrix:
            return type(f)(*f.shape, [sympy.Tuple(*each) if isinstance(each, tuple) else each for each in entries])
        values, planes, each_condition = zip(*entries, strict=True)
        return type(f)(*f.shape, values), sympy.Max(*planes), sympy.And(*each_condition)
    new = sympy.Dummy("s")
    unknown = [term for term in sympy.Add.make_args(f) if any(each.has(t) for each in term.atoms(AppliedUndef))]
    if any(map(_is_switched, unknown)) and (found := _transformed("laplace", f, t, new, timeout)):
        unknown = []
    elif (found := _transformed("laplace", known := f - sympy.Add(*unknown), t, new, timeout)) is None:
        found = _Found(sympy.LaplaceTransform(known, t, new), [])
    value = _at(found.value + sympy.Add(*(_of_unknown(term, t, new) for term in unknown)), new, s)
    if hints.get("noconds"):
        return value
    plane, end, conditions = _strip(found.conditions, new)
    for point in [each for each in conditions if isinstance(each, sympy.Ne) and each.lhs == new and end is sympy.oo]:
        plane = sympy.Max(plane, sympy.re(point.rhs))
        conditions.remove(point)
    return value, plane, _at(sympy.And(sympy.re(new) < end if end is not sympy.oo else True, *conditions), new, s)


def inverse_laplace_transform(
    F: Any,  # noqa: N803
    s: Any,
    t: Any,
    plane: Any = None,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    **hints: Any,
) -> Any:
    """Returns the function that is zero for negative t and has the transform F. `noconds=False` adds its condition.

    What symint does not settle stays an `InverseLaplaceTransform`, as it does if `plane` may be left of a singularity.
    """
    image, s, t = _arguments(hints, F, s, t)
    if isinstance(image, sympy.MatrixBase):
        return image.applyfunc(lambda each: inverse_laplace_transform(each, s, t, plane, timeout=timeout, **hints))
    new, unevaluated = sympy.Dummy("t", real=True), sympy.InverseLaplaceTransform(image, s, t, plane)
    if found := _transformed("inverse_laplace", image, s, new, timeout):
        terms = sympy.Add.make_args(
            sympy.expand_mul(found.value, deep=False) if _is_switched(found.value) else found.value
        )
        switched = sympy.Add(*filter(_is_switched, terms))
        value = switched + sympy.Add(*(each for each in terms if not _is_switched(each))) * sympy.Heaviside(new)
        if plane is None or _lies_right(read_argument(plane), found.value, new, timeout):
            return _with_condition(found._replace(value=value), new, t, unevaluated, hints)
    return unevaluated if hints.get("noconds", True) else (unevaluated, sympy.true)


def fourier_transform(f: Any, x: Any, k: Any, *, timeout: float = DEFAULT_TIMEOUT, **hints: Any) -> Any:
    """Returns the integral of f*exp(-2*pi*I*k*x), for real k. With `noconds=False`, its condition too."""
    return _fourier(sympy.FourierTransform, 1, _arguments(hints, f, x, k), timeout, hints)


def inverse_fourier_transform(F: Any, k: Any, x: Any, *, timeout: float = DEFAULT_TIMEOUT, **hints: Any) -> Any:  # noqa: N803
    """Returns the integral of F*exp(2*pi*I*k*x), for real x. With `noconds=False`, its condition too."""
    return _fourier(sympy.InverseFourierTransform, -1, _arguments(hints, F, k, x), timeout, hints)


def mellin_transform(f: Any, x: Any, s: Any, *, timeout: float = DEFAULT_TIMEOUT, **hints: Any) -> Any:
    """Returns (F, (a, b), condition), where F holds for a < re(s) < b. With `noconds=True`, returns F alone."""
    f, x, s = _arguments(hints, f, x, s)
    if (found := _transformed("mellin", f, x, new := sympy.Dummy("s"), timeout)) is None:
        return sympy.MellinTransform(f, x, s)
    if hints.get("noconds"):
        return _at(found.value, new, s)
    low, high, conditions = _strip(found.conditions, new)
    return _at(found.value, new, s), (low, high), _at(sympy.And(*conditions), new, s)


def _arguments(hints: dict[str, Any], *given: Any) -> tuple[Any, ...]:
    if unknown := hints.keys() - _HINTS:
        raise TypeError(f"a transform got an unexpected keyword argument {min(unknown)!r}")
    function, variable, new = map(read_argument, given)
    if not getattr(variable, "is_Symbol", False):
        raise InputError("bad_variable", f"the variable of a transform must be a symbol, not {variable}")
    return function.as_expr() if isinstance(function, sympy.Poly) else function, variable, new


def _transformed(kind: str, function: Any, variable: Any, new: Any, timeout: float) -> _Found | None:
    timeout = checked_timeout(timeout)
    try:
        result = symint.transform(kind, function, variable, new, timeout=timeout)
    except InputError:  # SymPy leaves what it cannot read unevaluated too
        return None
    if result.status != "solved":
        return None
    value = sympy.nfloat(result.to_sympy()) if function.has(sympy.Float) else result.to_sympy()
    return _Found(value, [condition_of(each, result._sympy_symbols) for each in result._relations])


def _at(expression: Any, new: Any, place: Any) -> Any:
    return expression.xreplace({new: place})


def _with_condition(found: _Found, new: Any, place: Any, unevaluated: Any, hints: dict[str, Any]) -> Any:
    found = _Found(_at(found.value, new, place), [_at(each, new, place) for each in found.conditions])
    if sympy.false in found.conditions or found.value.has(sympy.nan, sympy.zoo):  # The place is an exceptional one.
        return unevaluated if hints.get("noconds", True) else (unevaluated, sympy.true)
    if not hints.get("noconds", True):
        return found.value, sympy.And(*found.conditions)
    return found.bare(unevaluated, "noconds" in hints)


def _needs_real_symbols(condition: Any) -> bool:
    """Whether it says that a plain symbol is real, or bounds the symbol itself."""
    if isinstance(condition, sympy.Ne) or not condition.is_Relational:
        return False
    masked = condition.xreplace({part: sympy.Dummy(real=True) for part in condition.atoms(sympy.re, sympy.im)})
    return isinstance(condition, sympy.Eq) or not all(each.is_real for each in masked.free_symbols)


def _strip(conditions: list[Any], new: Any) -> tuple[Any, Any, list[Any]]:
    """Returns the bounds that the conditions put on the real part of the new variable, and the other conditions."""
    lows, highs, others, part = [-sympy.oo], [sympy.oo], [], sympy.Dummy(real=True)
    for condition in conditions:
        if isinstance(condition, sympy.StrictGreaterThan | sympy.StrictLessThan):
            excess = (condition.gts - condition.lts).xreplace({sympy.re(new): part})
            if excess.has(new) and not excess.has(sympy.im(new)) and not excess.has(part):
                excess = excess.xreplace({new: part})  # A bound on the variable itself says that it is real.
                others.append(sympy.Eq(sympy.im(new), 0))
            slope = excess.diff(part)
            if not excess.has(new) and not slope.has(part) and (slope.is_positive or slope.is_negative):
                (lows if slope.is_positive else highs).append(-excess.xreplace({part: sympy.S.Zero}) / slope)
                continue
        others.append(condition)
    return sympy.Max(*lows), sympy.Min(*highs), others


def _of_unknown(term: Any, t: Any, s: Any) -> Any:
    """Returns the transform of a term with an unknown function, in which a derivative becomes a power of s."""
    constant, rest = term.as_independent(t, as_Add=False)
    if isinstance(rest, sympy.Add):
        return constant * sympy.Add(*(_of_unknown(each, t, s) for each in rest.args))
    is_derivative = isinstance(rest, sympy.Derivative) and isinstance(rest.expr, AppliedUndef)
    if not (is_derivative and all(name == t and count.is_Integer for name, count in rest.variable_count)):
        return constant * sympy.LaplaceTransform(rest, t, s)
    order = len(rest.variables)
    starts = (s ** (order - 1 - count) * rest.expr.diff(t, count).subs(t, 0) for count in range(order))
    return constant * (s**order * sympy.LaplaceTransform(rest.expr, t, s) - sympy.Add(*starts))


def _is_switched(term: Any) -> bool:
    return bool(term.has(sympy.Heaviside, sympy.DiracDelta))


def _lies_right(plane: Any, original: Any, t: Any, timeout: float) -> bool:
    """Whether the original's Laplace integral is known to converge on the line re(s) = plane."""
    found = _transformed("laplace", original, t, new := sympy.Dummy("s"), timeout)
    return found is not None and bool((plane - _strip(found.conditions, new)[0]).is_extended_positive)


def _fourier(kind: Any, side: int, arguments: tuple[Any, ...], timeout: float, hints: dict[str, Any]) -> Any:
    function, variable, to = arguments
    if isinstance(function, sympy.MatrixBase):
        return function.applyfunc(lambda each: _fourier(kind, side, (each, variable, to), timeout, hints))
    if to.is_extended_real is False or (to.has(sympy.I) and not to.is_extended_real):
        return kind(function, variable, to)  # The value is found for real frequencies only.
    new = sympy.Dummy("k", real=True, **({"positive": True} if to.is_positive else {}))
    mirrored = function.xreplace({variable: side * (plain := sympy.Dummy("x", real=True))})
    if (found := _transformed("fourier", mirrored, plain, new, timeout)) is None:
        return kind(function, variable, to)
    value, *conditions = (each.xreplace({new: 2 * sympy.pi * new}) for each in (found.value, *found.conditions))
    value = value.replace(lambda part: isinstance(part, sympy.DiracDelta), lambda part: _monic_impulse(part, new))
    return _with_condition(_Found(value, conditions), new, to, kind(function, variable, to), hints)


def _monic_impulse(impulse: Any, variable: Any) -> Any:
    argument, order = impulse.args[0], sum(impulse.args[1:])
    if not ((slope := argument.diff(variable)).is_number and slope.is_nonzero):
        return impulse
    return sympy.DiracDelta(sympy.expand_mul(argument / slope), order) / (abs(slope) * slope**order)
