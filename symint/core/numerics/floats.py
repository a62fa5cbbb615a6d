"""Floating-point values at many places at once. They steer a search, and decide nothing."""

from collections.abc import Callable, Mapping
from functools import cache, reduce
from typing import Any, TypeAlias

import numpy as np
from flint import acb
from numpy.typing import NDArray

from symint.budget import check_time
from symint.core.expression import Call, Expression, Number, Power, Product, Sum, Symbol, fold
from symint.core.expression.functions import spec_of
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import ball_function
from symint.core.numerics.precision import precision

Values: TypeAlias = NDArray[np.complex128]

NOISE = 1e-11

_CONSTANTS = {"pi": np.pi, "I": 1j, "EulerGamma": np.euler_gamma, "Catalan": 0.915965594177219}


def evaluate(expression: Expression, point: Mapping[str, Any], known: dict[Expression, Values]) -> Values:
    """A symbol's value may be an array. `known` holds the values of nodes at the same point, and is added to."""

    def visit(node: Expression, parts: list[Values]) -> Any:
        match node:
            case Product():
                return reduce(np.multiply, parts)
            case Sum():
                return reduce(np.add, parts)
            case Number(value):
                return np.complex128(value if -1e300 < value < 1e300 else np.inf)
            case Symbol(name):
                return point[name]
            case Power(_, Number(int(exponent))) if abs(exponent) < 100:
                return parts[0] ** exponent
            case Power():
                return _on_the_cut(parts[0]) ** parts[1]
            case Call(name):
                return _function(name)(*map(_on_the_cut, parts)) + 0j
        return np.complex128(_CONSTANTS.get(node.label, np.nan))

    with np.errstate(all="ignore"):
        return np.asarray(fold(to_primitives(expression), visit, known))


def _on_the_cut(values: Values) -> Values:
    """Rounding, or a negative zero, must not put a real number on the far side of a branch cut."""
    return np.where(abs(values.imag) <= NOISE * abs(values), values.real + 0j, values)


@cache
def _function(name: str) -> Callable[..., Any]:
    """NumPy's function of that name, or else the spec's own."""

    def by_flint(*values: complex) -> complex:
        check_time()
        with precision(53):
            return complex(ball_function(name)(*map(acb, values))) if np.abs(values).max() < 500 else np.nan

    if name == "floor":
        return lambda values: np.floor(values.real)
    function = spec_of(name)
    spellings = (getattr(np, each, None) for each in (name.lower(), *function.aliases) if not function.is_unknown)
    return next(filter(None, spellings), np.vectorize(by_flint, otypes=[complex]))
