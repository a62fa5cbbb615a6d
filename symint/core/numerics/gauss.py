"""Gauss and Legendre's rule, for the cycles of a special function's tail. Its error is only estimated."""

from functools import lru_cache

from flint import acb, arb

from symint.core.expression import Call, Expression, nodes
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.expression.primitives import has_step
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import GUARD_BITS, Estimate, Function, with_error

UNCHECKED = 3  # the cycles between two checks of the degree


def is_slow_and_smooth(integrand: Expression) -> bool:
    """Whether it has no step, and has a special function, which is slow on the wide balls of Arb's integrator."""
    calls = (node for node in nodes(integrand) if isinstance(node, Call) and "x" in node.symbols)
    return not has_step(integrand) and any(node.label not in ELEMENTARY_NAMES for node in calls)


class GaussRule:
    """Integrates over one cycle after another. Its degree rises until two rules agree to most of the bits.

    The error of these rules falls geometrically for an analytic function, so a rule of twice the degree has twice the
    bits. Later cycles lie farther from any singularity, so a degree that served is checked only now and then.
    """

    def __init__(self, function: Function, bits: int) -> None:
        self._function, self._bits = function, bits
        self._working = bits + GUARD_BITS
        self._count, self._unchecked = bits // 16 + 4, 0

    def __call__(self, low: acb, high: acb) -> Estimate | None:
        self._working = self._bits + GUARD_BITS
        with precision(self._working):
            rough = None if self._unchecked else self._sum(low, high, self._count)[0]
            for count in (self._count * factor for factor in (2, 4, 8)):
                value, size = self._sum(low, high, count)
                if not value.rad() < (error := size * arb(2) ** -self._bits):
                    break
                if rough is None or abs(value - rough) < size * arb(2) ** -(self._bits // 2 + 4):
                    if count == 2 * self._count:
                        self._unchecked = UNCHECKED if rough is not None else self._unchecked - 1
                    return Estimate(with_error(value, error), size, "oscillatory")
                rough = value
        return None

    def _sum(self, low: acb, high: acb, count: int) -> tuple[acb, arb]:
        centre, radius = (low.mid() + high.mid()) / 2, (high.mid() - low.mid()) / 2
        terms = [self._at((centre + radius * node).mid()) * weight for node, weight in _nodes(count, self._bits)]
        return radius * sum(terms, acb(0)), abs(radius) * sum((abs(each.mid()) for each in terms), arb(0))

    def _at(self, place: acb) -> acb:
        """Raises the precision for the rest of the cycle where a power series cancels, as Bessel's do."""
        while True:
            with precision(self._working):
                value = self._function(place)
            if value.rel_accuracy_bits() > self._bits + 4 or self._working > 4 * (self._bits + GUARD_BITS):
                return value
            self._working += self._working // 2


@lru_cache(maxsize=64)
def _nodes(count: int, bits: int) -> list[tuple[arb, arb]]:
    with precision(bits + 2 * GUARD_BITS):
        return [arb.legendre_p_root(count, index, weight=True) for index in range(count)]
