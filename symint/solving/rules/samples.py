"""Floating-point values at a few dozen places. They steer the search, and decide nothing: the verifier does."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symint.caching import cached_property
from symint.core.expression import Expression, Number, symbol
from symint.core.numerics.floats import NOISE, Values, evaluate
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.domain import exponent_symbols

_MAGNITUDES = np.r_[0.0137 + 0.1093 * np.r_[5:14, 4:-1:-1], 1.571 * 1.1371 ** np.arange(0.4, 22)]
PLACES = np.r_[_MAGNITUDES, -0.9931 * _MAGNITUDES].astype(complex)  # the most ordinary first
SETTINGS, SCATTERED = 40, 4_000


class Samples:
    """Parameters are positive where the assumptions allow, and such that the integrand is real somewhere."""

    def __init__(self, integrand: Expression, relations: Sequence[Relation], is_generic: bool = False) -> None:
        """`is_generic` says that one setting of the parameters tells too little of the others to choose a sign by."""
        self.is_generic = is_generic
        self.integrand, self.assumptions = integrand, Assumptions.of(relations)
        names = sorted(integrand.symbols.union(*(each.expression.symbols for each in relations)) - {"x"})
        self._settings = self._allowed(names) if names else {}
        self._known: dict[Expression, Values] = {}
        for index in range(min(8, len(self._settings[names[0]])) if names else 1):
            self._parameters, self._known = {name: each[index] for name, each in self._settings.items()}, {}
            if not names or is_real(self.values(integrand)).any():
                break

    def _allowed(self, names: Sequence[str]) -> dict[str, Values]:
        for drawn in _draws(len(names)):
            settings = dict(zip(names, drawn, strict=True))
            if (kept := self._holds(settings, SETTINGS)).any():
                return {name: values[kept] for name, values in settings.items()}
        return dict(zip(names, _draws(len(names))[0], strict=True))

    def _holds(self, point: dict[str, Any], count: int) -> NDArray[np.bool_]:
        bounds = [
            each for each in self.assumptions.comparisons if each.side and each.expression.symbols <= point.keys()
        ]
        holding = [np.sign(evaluate(each.expression, point, {}).real) == each.side for each in bounds]
        return reduce(np.logical_and, holding, np.ones(count, dtype=bool))

    def values(self, expression: Expression, places: Values | None = None) -> Values:
        point = self._parameters | {"x": PLACES if places is None else places}
        values = evaluate(expression, point, self._known if places is None else {})
        return values if values.ndim else np.broadcast_to(values, point["x"].shape)

    @property
    def setting(self) -> dict[str, Fraction]:
        return {name: Fraction(value.real) for name, value in self._parameters.items()}

    def real_place(self, integrand: Expression) -> Fraction | None:
        """Returns the most ordinary place of an integrand's domain at which it is real, if there is one."""
        places = PLACES[self.domain(integrand, whole_exponents=False) & is_real(self.values(integrand))]
        return Fraction(places[0].real) if len(places) else None

    def scattered(self, reach: float = 2) -> dict[str, Values]:
        """Returns many points that meet the assumptions, with parameters of both signs and sizes up to exp(reach)."""
        random = np.random.default_rng(0)
        shape = len(names := ["x", *self._settings]), SCATTERED
        drawn = np.exp(random.uniform(-reach, reach, shape)) * random.choice([-1, 1], shape, p=[0.3, 0.7])
        kept = self._holds(point := dict(zip(names, drawn.astype(complex), strict=True)), SCATTERED)
        return {name: values[kept] for name, values in point.items()}

    def meets(self, relations: Sequence[Relation], point: dict[str, Values]) -> NDArray[np.bool_]:
        """Marks those of the scattered points at which all the inequalities among the relations hold."""
        sides = ((evaluate(each.expression, point, {}), each.side) for each in relations if each.side)
        holding = [is_real(values) & (np.sign(values.real) == side) for values, side in sides]
        return reduce(np.logical_and, holding, np.ones(len(point["x"]), dtype=bool))

    def settings(self, usual: int, others: int) -> tuple[dict[str, Values], NDArray[np.bool_]]:
        """Returns up to so many of the usual settings, then so many of any sign, and a mark on the usual ones."""
        if not self._settings:
            return {}, np.ones(1, dtype=bool)
        scattered = self.scattered()
        joined = {name: np.r_[each[:usual], scattered[name][:others]] for name, each in self._settings.items()}
        name = min(joined)
        return joined, np.arange(len(joined[name])) < len(self._settings[name][:usual])

    def domain(self, integrand: Expression, whole_exponents: bool = True) -> NDArray[np.bool_]:
        """Marks the places at which an antiderivative must hold.

        The assumptions on x are about the whole problem alone. With `whole_exponents`, that includes the places where
        it is real only if the exponents are whole.
        """
        real = is_real(values := self.values(integrand))
        if whole_exponents and (whole := dict.fromkeys(exponent_symbols(integrand, "x"), np.complex128(12))):
            real = real | is_real(evaluate(integrand, self._parameters | whole | {"x": PLACES}, {}))
        domain = real if real.any() else np.isfinite(values)
        if integrand is self.integrand and self.assumptions.comparisons:
            allowed = domain & self._holds(self._parameters | {"x": PLACES}, len(PLACES))
            return allowed if allowed.any() else domain
        return domain

    def usual_sign(self, constant: Expression, unknown: int = 0) -> int:
        """Returns the sign of a constant for positive parameters, where the assumptions allow those.

        If that does not decide it, the result is `unknown`: the case that the rule takes, and that the answer's
        conditions then name.
        """
        if isinstance(constant, Number):
            return unknown if constant.label == 0 else 1 if constant.label > 0 else -1
        return self._usual.sign(constant).value or unknown

    @cached_property
    def _usual(self) -> Assumptions:
        positive = [name for name, values in self._settings.items() if (values.real > 0).all()]
        return self.assumptions.given(*(Relation(symbol(name), ">") for name in positive))


@cache
def _draws(count: int) -> tuple[Values, ...]:
    """Settings of so many parameters: positive ones, then ones of either sign, and then larger ones."""
    random = np.random.default_rng(0)
    drawn = np.exp(random.uniform(-1.5, 1.5, (count, SETTINGS))).astype(complex)
    drawn[:, 0].sort()  # people mostly mean a < b
    return drawn, drawn * random.choice([-1, 1], drawn.shape), drawn * random.uniform(-30, 30, drawn.shape)


def is_real(values: Values) -> NDArray[np.bool_]:
    with np.errstate(all="ignore"):
        return np.asarray(np.isfinite(values) & (abs(values.imag) <= NOISE * abs(values)))


def are_close(first: Any, second: Any) -> NDArray[np.bool_]:
    with np.errstate(all="ignore"):
        return np.asarray(abs(first - second) <= 1e-6 * abs(second))
