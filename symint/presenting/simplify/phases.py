"""Looks at the parts of an answer on the integrand's domain. That only suggests a form, which the verifier judges."""

from enum import Enum, auto

import numpy as np

from symint.caching import cached_property
from symint.core.expression import Call, Expression, Power, Product, RootSum, Sum, X, call, multiply, nodes
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.numerics.floats import Values, evaluate
from symint.reasoning.assumptions.questions import Assumptions
from symint.solving.rules.samples import Samples, is_real

MAX_POINTS, WITH_SPECIAL_FUNCTIONS = 1_500, 150
NOISE, EXTREME = 1e-7, 1e5
SETTINGS = 48
_SIZES = np.exp(np.linspace(-9, 9, 60))


class Phase(Enum):
    REAL = auto()
    IMAGINARY = auto()
    MIXED = auto()


class Phases:
    """Holds points at which the integrand is real, with every sign of the parameters that the assumptions allow."""

    def __init__(self, integrand: Expression, assumptions: Assumptions) -> None:
        self._integrand, self._relations = integrand, assumptions.relations
        self._known: dict[Expression, Values] = {}
        self._phases: dict[Expression, Phase] = {}

    @cached_property
    def _scattered(self) -> dict[str, Values]:
        point = Samples(self._integrand, self._relations).scattered(reach=3)
        count = None if _is_elementary(self._integrand) else WITH_SPECIAL_FUNCTIONS
        return {name: values[:count] for name, values in point.items()}

    @cached_property
    def _point(self) -> dict[str, Values]:
        parts: dict[Expression, Values] = {}
        is_usable = is_real(evaluate(self._integrand, self._scattered, parts))
        for part in (values for node, values in parts.items() if isinstance(node, Power | Call) and node.symbols):
            is_usable &= (abs(part) > 1 / EXTREME) & (abs(part) < EXTREME)  # else it may hide an imaginary part
        kept = np.flatnonzero(is_usable)[:MAX_POINTS]
        return {name: values[kept] for name, values in self._scattered.items()}

    @cached_property
    def _where_never_real(self) -> dict[str, Values]:
        """Returns a grid of those settings of the parameters for which the integrand seems to be real nowhere."""
        settings = {name: values[:SETTINGS, None] for name, values in self._scattered.items() if name != "x"}
        if not (settings and _is_elementary(self._integrand)):
            return {}
        places = {"x": np.r_[_SIZES, -_SIZES][None, :].astype(complex)}
        heights = evaluate(self._integrand, settings | places, {})
        is_never_real = ~(is_real(heights) & (abs(heights) > 0)).any(axis=-1)
        return (
            {name: values[is_never_real] for name, values in settings.items()} | places if is_never_real.any() else {}
        )

    @property
    def is_empty(self) -> bool:
        return not len(self._point["x"])

    def stays_real(self, expression: Expression) -> bool:
        """Whether it is also real if the integrand never is. An antiderivative must then hold on the whole line."""
        if not (self._where_never_real and _is_elementary(expression)):
            return True
        values = evaluate(expression, self._where_never_real, {})
        return not (abs(values.imag) > NOISE * abs(values)).any()

    def are_proportional(self, first: Expression, second: Expression) -> bool:
        """Whether the quotient of two expressions seems not to depend on x."""
        if not _is_elementary(first / second):
            return True
        return bool(np.median(abs(self.values(X * derivative(call("log", first / second), "x")))) < NOISE)

    def values(self, expression: Expression) -> Values:
        """Returns the finite values of an elementary expression."""
        values = np.atleast_1d(evaluate(expression, self._point, self._known))
        return values[np.isfinite(values)]

    def is_real(self, expression: Expression) -> bool:
        return self.of(expression) is Phase.REAL

    def of(self, expression: Expression) -> Phase:
        if expression not in self._phases:
            self._phases[expression] = (self._by_values if _is_elementary(expression) else self._by_shape)(expression)
        return self._phases[expression]

    def side(self, expression: Expression) -> int:
        """Returns 1 or -1 if it is real and has that sign at every point, and else 0."""
        if not (_is_elementary(expression) and self.is_real(expression)):
            return 0
        signs = set(np.sign(self.values(expression).real)) - {0}
        return int(signs.pop()) if len(signs) == 1 else 0

    def _by_values(self, expression: Expression) -> Phase:
        values = self.values(expression)
        if (abs(values.imag) <= NOISE * abs(values)).all():
            return Phase.REAL
        return Phase.IMAGINARY if (abs(values.real) <= NOISE * abs(values)).all() else Phase.MIXED

    def _by_shape(self, expression: Expression) -> Phase:
        """Special functions are too slow to evaluate at every point, so their arguments decide."""
        if isinstance(expression, Product):
            plain = [each for each in expression.arguments if _is_elementary(each)]
            others = [self.of(each) for each in expression.arguments if each not in plain]
            phases = [self.of(multiply(*plain)), *others]
            if Phase.MIXED in phases:
                return Phase.MIXED
            return Phase.IMAGINARY if phases.count(Phase.IMAGINARY) % 2 else Phase.REAL
        if expression.label in ("re", "im", "Abs"):
            return Phase.REAL
        if isinstance(expression, RootSum):
            return Phase.MIXED
        inner = set(map(self.of, expression.arguments))
        if isinstance(expression, Sum):
            return inner.pop() if len(inner) == 1 else Phase.MIXED
        return Phase.REAL if inner == {Phase.REAL} and self._keeps_real(expression) else Phase.MIXED

    def _keeps_real(self, node: Expression) -> bool:
        if isinstance(node, Power):
            return isinstance(node.exponent.label, int)
        least, greatest = (node.function.real_on if isinstance(node, Call) else None) or (None, None)
        last = node.arguments[-1]
        return (least is None or self.side(last - least) > 0) and (greatest is None or self.side(last - greatest) < 0)


def _is_elementary(expression: Expression) -> bool:
    parts = (node for node in nodes(expression) if isinstance(node, Call | RootSum))
    return all(isinstance(node, Call) and node.label in ELEMENTARY_NAMES for node in parts)
