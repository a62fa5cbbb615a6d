"""Floating-point values at a few dozen places. They steer the search, and decide nothing: the verifier does."""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import Any, TypeAlias

import numpy as np
from flint import acb
from numpy.typing import NDArray

from symint.assumptions.relations import Relation
from symint.expression import PI, Call, Expression, Number, Power, Product, Sum, Symbol, fold
from symint.expression.functions import FUNCTIONS
from symint.expression.primitives import to_primitives
from symint.numerics.balls import ball_function, precision

Values: TypeAlias = NDArray[np.complex128]

_MAGNITUDES = np.r_[0.0137 + 0.1093 * np.r_[5:14, 4:-1:-1], 1.571 * 1.1371 ** np.arange(0.4, 22)]
PLACES = np.r_[_MAGNITUDES, -0.9931 * _MAGNITUDES].astype(complex)  # the most ordinary first
SETTINGS = 40
NOISE = 1e-11


class Samples:
    """Parameters are positive where the assumptions allow, and such that the integrand is real somewhere."""

    def __init__(self, integrand: Expression, assumptions: Sequence[Relation]) -> None:
        self._integrand, self._assumptions = integrand, assumptions
        names = sorted(integrand.symbols.union(*(each.expression.symbols for each in assumptions)) - {"x"})
        self._settings = self._allowed(names) if names else {}
        self._known: dict[Expression, Values] = {}
        for index in range(min(8, len(self._settings[names[0]])) if names else 1):
            self._parameters, self._known = {name: each[index] for name, each in self._settings.items()}, {}
            if not names or is_real(self.values(integrand)).any():
                break

    def _allowed(self, names: Sequence[str]) -> dict[str, Values]:
        random = np.random.default_rng(0)
        drawn = np.exp(random.uniform(-1.5, 1.5, (len(names), SETTINGS))).astype(complex)
        drawn[:, 0].sort()  # people mostly mean a < b
        for signs in (1, random.choice([-1, 1], drawn.shape), random.uniform(-30, 30, drawn.shape)):
            settings = dict(zip(names, drawn * signs, strict=True))
            if (kept := self._holds(settings, SETTINGS)).any():
                return {name: values[kept] for name, values in settings.items()}
        return dict(zip(names, drawn, strict=True))

    def _holds(self, point: dict[str, Any], count: int) -> NDArray[np.bool_]:
        bounds = [each for each in self._assumptions if each.side and each.expression.symbols <= point.keys()]
        holding = [np.sign(_evaluate(each.expression, point, {}).real) == each.side for each in bounds]
        return reduce(np.logical_and, holding, np.ones(count, dtype=bool))

    def values(self, expression: Expression, places: Values | None = None) -> Values:
        point = self._parameters | {"x": PLACES if places is None else places}
        values = _evaluate(expression, point, self._known if places is None else {})
        return np.broadcast_to(values, point["x"].shape)

    def domain(self, integrand: Expression) -> NDArray[np.bool_]:
        """Where an antiderivative must hold. The assumptions on x are about the whole problem alone."""
        values = self.values(integrand)
        domain = real if (real := is_real(values)).any() else np.isfinite(values)
        if integrand is self._integrand and self._assumptions:
            allowed = domain & self._holds(self._parameters | {"x": PLACES}, len(PLACES))
            return allowed if allowed.any() else domain
        return domain

    def leaning(self, constant: Expression) -> int:
        """The sign that a constant has for all the parameters tried, or else 0."""
        if isinstance(constant, Number):
            return (constant.label > 0) - (constant.label < 0)
        signs = set(np.sign(_evaluate(constant, self._settings, {}).real).flat)
        return int(signs.pop()) if signs in ({1}, {-1}) else 0


def is_real(values: Values) -> NDArray[np.bool_]:
    with np.errstate(all="ignore"):
        return np.asarray(np.isfinite(values) & (abs(values.imag) <= NOISE * abs(values)))


def are_close(first: Any, second: Any) -> NDArray[np.bool_]:
    with np.errstate(all="ignore"):
        return np.asarray(abs(first - second) <= 1e-6 * abs(second))


def _evaluate(expression: Expression, point: dict[str, Any], known: dict[Expression, Values]) -> Values:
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
                return _function(name)(_on_the_cut(parts[0])) + 0j
        return np.complex128(np.pi if node is PI else 1j if node.label == "I" else np.nan)

    with np.errstate(all="ignore"):
        return np.asarray(fold(to_primitives(expression), visit, known))


def _on_the_cut(values: Values) -> Values:
    """Rounding, or a negative zero, must not put a real number on the far side of a branch cut."""
    return np.where(abs(values.imag) <= NOISE * abs(values), values.real + 0j, values)


@cache
def _function(name: str) -> Callable[[Values], Any]:
    def by_flint(value: complex) -> complex:
        with precision(53):
            return complex(ball_function(name)(acb(value))) if abs(value) < 500 else np.nan

    if name == "floor":
        return lambda values: np.floor(values.real)
    spellings = (getattr(np, spelling, None) for spelling in (name.lower(), *FUNCTIONS[name].aliases))
    return next(filter(None, spellings), np.vectorize(by_flint, otypes=[complex]))
