"""Gauss and Legendre's rule, for the cycles of a special function's tail. Its error is only estimated."""

from functools import lru_cache

from flint import acb, arb

from symint.core.expression import Call, Expression, nodes
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.expression.primitives import has_step
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import GUARD_BITS, Estimate, Function, with_error


def is_slow_and_smooth(integrand: Expression) -> bool:
    """Whether it has no step, and has a special function, which is slow on the wide balls of Arb's integrator."""
    calls = (node for node in nodes(integrand) if isinstance(node, Call) and "x" in node.symbols)
    return not has_step(integrand) and any(node.label not in ELEMENTARY_NAMES for node in calls)


class GaussRule:
    """Integrates over one cycle after another. The rules of two degrees must agree on each.

    The lower degree is chosen for half of the bits. The error of these rules falls geometrically for an analytic
    function, so the rule of twice the degree then has them all.
    """

    def __init__(self, function: Function, bits: int) -> None:
        self._function, self._bits = function, bits

    def __call__(self, low: acb, high: acb) -> Estimate | None:
        least = self._bits // 14 + 3
        with precision(self._bits + GUARD_BITS):
            rough, _ = self._sum(low, high, least)
            for count in (2 * least, 4 * least):
                value, size = self._sum(low, high, count)
                error = size * arb(2) ** -self._bits
                if abs(value - rough) < size * arb(2) ** -(self._bits // 2 + 4) and value.rad() < error:
                    return Estimate(with_error(value, error), size, "oscillatory")
                rough = value
        return None

    def _sum(self, low: acb, high: acb, count: int) -> tuple[acb, arb]:
        centre, radius = (low.mid() + high.mid()) / 2, (high.mid() - low.mid()) / 2
        terms = [self._function((centre + radius * node).mid()) * weight for node, weight in _nodes(count, self._bits)]
        return radius * sum(terms, acb(0)), abs(radius) * sum((abs(each.mid()) for each in terms), arb(0))


@lru_cache(maxsize=64)
def _nodes(count: int, bits: int) -> list[tuple[arb, arb]]:
    with precision(bits + 2 * GUARD_BITS):
        return [arb.legendre_p_root(count, index, weight=True) for index in range(count)]
