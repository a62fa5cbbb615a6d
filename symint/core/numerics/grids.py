"""Encloses a product rule's sum in floating point, for a whole grid of nodes at once.

Each value is a midpoint with a radius that bounds its error. The bounds take NumPy's elementary functions to be right
to within 16 units in the last place.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
from flint import acb, arb

from symint.budget import check_time
from symint.core.expression import Call, Expression, Number, Power, Product, Sum, fold, symbol
from symint.core.numerics.balls import UNDEFINED, value_at
from symint.core.numerics.precision import precision

MAX_BITS = 40  # that a sum in floating point can be asked for
MAX_MULTIPLIED = 16  # a higher whole power is taken as any other

_ROUNDING, _ELEMENTARY, _UNDERFLOW = 2.0**-52, 2.0**-48, 1e-300
_SMALL = 2.0**-12  # below this, a relative change is within one part in 1,000 of its linear estimate
_OF_SLOPE_ONE = {"sin": np.sin, "cos": np.cos, "atan": np.arctan, "tanh": np.tanh}  # their slopes are at most 1


class _Balls(NamedTuple):
    """Two arrays, or two numbers. Where there is no bound, one of them is not finite."""

    middle: Any
    radius: Any


_NO_BOUND = _Balls(np.nan, np.nan)


def product_rule(
    primitive: Expression, names: Sequence[str], ranges: Sequence[tuple[float, float]], counts: Sequence[int]
) -> acb:
    """Returns a ball around Gauss's sum. It is not finite unless the function is elementary, and real at each node.

    The end of a range may have been rounded once.
    """
    check_time()
    known: dict[Expression, _Balls] = {}
    weights = []
    with np.errstate(all="ignore"):
        for axis, (name, ends, count) in enumerate(zip(names, ranges, counts, strict=True)):
            low, high = (_rounded(end, 0.0) for end in ends)
            half = _product(_sum(high, _Balls(-low.middle, low.radius)), _Balls(0.5, 0.0))
            offsets, own = (_rounded(each.reshape(-1, *[1] * axis), 0.0) for each in _rule(count))
            known[symbol(name)] = _sum(low, _product(half, offsets))
            weights.append(_product(half, own))
        middle, radius = reduce(_product, weights, fold(primitive, _visit, known))
        # Each term passes through fewer than sum(counts) additions, since one axis is added up at a time.
        error = (radius + abs(middle) * sum(counts) * _ROUNDING).sum() * 1.001
        for _ in counts:
            middle = middle.sum(axis=0)
    return acb(arb(float(middle), float(error))) if np.isfinite(middle + error) else UNDEFINED


@lru_cache(maxsize=64)
def _rule(count: int) -> tuple[Any, Any]:
    """Returns the nodes and weights for the range from 0 to 2, each of them rounded once."""
    with precision(128):
        pairs = [arb.legendre_p_root(count, index, weight=True) for index in range(count)]
        return np.array([float(1 + node) for node, _ in pairs]), np.array([float(weight) for _, weight in pairs])


def _rounded(middle: Any, radius: Any, error: float = _ROUNDING) -> _Balls:
    """Adds the relative error of the last operation. The first factor covers the rounding of the radius itself."""
    return _Balls(middle, radius * 1.001 + abs(middle) * error + _UNDERFLOW)


def _sum(first: _Balls, second: _Balls) -> _Balls:
    return _rounded(first.middle + second.middle, first.radius + second.radius)


def _product(first: _Balls, second: _Balls) -> _Balls:
    radius = abs(first.middle) * second.radius + first.radius * (abs(second.middle) + second.radius)
    return _rounded(first.middle * second.middle, radius)


def _scaled(middle: Any, change: Any) -> _Balls:
    """Returns the values of an elementary function whose logarithm is uncertain by so much."""
    return _rounded(middle, np.where(change < _SMALL, abs(middle) * change * 1.001, np.nan), _ELEMENTARY)


def _visit(node: Expression, arguments: list[_Balls]) -> _Balls:
    if not node.symbols:
        ball = value_at(node, {}, 128)
        is_real = ball.is_finite() and ball.imag.is_zero()
        return _rounded(np.float64(float(ball.real)), float(ball.real.rad())) if is_real else _NO_BOUND
    match node:
        case Sum():
            return reduce(_sum, arguments)
        case Product():
            return reduce(_product, arguments)
        case Power(_, Number(int(count))) if 0 < count <= MAX_MULTIPLIED:
            return reduce(_product, [arguments[0]] * count)
        case Power(_, Number(int(count))) if abs(count) <= MAX_MULTIPLIED:
            middle, radius = arguments[0]
            return _scaled(middle**count, (1 + abs(count)) * radius / abs(middle))
        case Power():
            return _exp(_product(_log(arguments[0]), arguments[1]))
        case Call("exp"):
            return _exp(arguments[0])
        case Call("log"):
            return _log(arguments[0])
        case Call(name) if name in _OF_SLOPE_ONE:
            return _rounded(_OF_SLOPE_ONE[name](arguments[0].middle), arguments[0].radius + _ELEMENTARY)
    return _NO_BOUND


def _exp(argument: _Balls) -> _Balls:
    return _scaled(np.exp(argument.middle), argument.radius)


def _log(argument: _Balls) -> _Balls:
    middle, radius = argument
    return _rounded(np.log(middle), np.where(middle > 2 * radius, radius / (middle - radius), np.nan), _ELEMENTARY)
