"""Evaluates on wide real balls by their ends, where a midpoint and a radius would let x**4 seem negative."""

from collections.abc import Callable, Sequence
from functools import reduce

from flint import acb, arb

from symint.core.expression import Call, Expression, Power, Product
from symint.core.numerics.balls import operation
from symint.core.numerics.curves import Curve


class TightCurve(Curve):
    """A curve that is slower, and gives narrower balls for real products, whole powers and exponentials."""

    @staticmethod
    def step_of(node: Expression) -> Callable[[Sequence[acb]], acb]:
        plain = operation(node)
        if isinstance(node, Product):
            return lambda balls: reduce(_product, balls)
        is_whole_power = isinstance(node, Power) and isinstance(node.exponent.label, int)
        if not (is_whole_power or (isinstance(node, Call) and node.label == "exp")):
            return plain

        def by_ends(balls: Sequence[acb]) -> acb:
            """Each of these functions is monotonic on either side of zero."""
            if not _is_wide_and_real(ball := balls[0]):
                return plain(balls)
            places = [ball.real.lower(), ball.real.upper(), *[arb(0)] * ball.contains(0)]
            values = [plain([acb(place), *balls[1:]]) for place in places]
            return reduce(acb.union, values) if all(each.is_finite() for each in values) else plain(balls)

        return by_ends


def _is_wide_and_real(ball: acb) -> bool:
    return ball.imag.is_zero() and ball.is_finite() and ball.rel_accuracy_bits() < 5


def _product(first: acb, second: acb) -> acb:
    other, real = (first, second) if _is_wide_and_real(second) else (second, first)
    if other.rel_accuracy_bits() >= 5 or not (_is_wide_and_real(real) and other.is_finite()):
        return first * second
    low, high, ends = real.real.lower(), real.real.upper(), (other.real.lower(), other.real.upper())
    product = (low * ends[0]).union(low * ends[1]).union(high * ends[0]).union(high * ends[1])
    return acb(product, other.imag * real.real)
