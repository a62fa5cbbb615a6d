"""How many digits it takes to see every part of an expression.

`1 + exp(-1000)` and `erf(40)` agree with 1 to hundreds of digits. So two values must be compared with enough digits
to see the smallest term of either.
"""

from collections.abc import Sequence

from flint import acb

from symint.core.expression import Call, Expression, Number, fold, nodes
from symint.core.numerics.balls import Point, is_nonzero, magnitude, memo_at, operation, values_at
from symint.core.numerics.precision import precision

MAX_BITS = 16_384
ORDER = 4  # a small part may act only through its fourth power, as u does in cos(u) + cosh(u)

_NUDGE = acb(1 + 2**-8)


def revealing_bits(primitive: Expression, point: Point, bits: int) -> int:
    """Returns the precision at which every part affects the value, judged from an evaluation at `bits`.

    If the result exceeds `bits`, the precision that is really needed may be higher still.
    """
    balls = values_at(primitive, point, bits)

    def depth(node: Expression, inner: list[int]) -> int:
        is_smooth = isinstance(node, Call) and not node.function.is_step
        flatness = _flatness(node, [balls[each] for each in node.arguments], balls[node], bits) if is_smooth else 0
        return max(abs(magnitude(balls[node])), flatness, *inner)

    return ORDER * max(fineness(primitive), fold(primitive, depth, memo_at("depths", point, bits)))


def fineness(*expressions: Expression) -> int:
    """Returns the bits in the longest number, which suggest how narrow a feature the expressions can describe."""
    numbers = (node.label for node in nodes(*expressions) if isinstance(node, Number))
    return max((abs(value.numerator) | value.denominator for value in numbers), default=0).bit_length()


def affordable_bits(primitive: Expression) -> int:
    """Returns the highest precision at which all of its functions can be computed quickly."""
    limits = (node.function.max_bits for node in nodes(primitive) if isinstance(node, Call))
    return min(filter(None, limits), default=MAX_BITS)


def _flatness(node: Expression, arguments: Sequence[acb], value: acb, bits: int) -> int:
    """Returns how many leading bits of the value stay the same when the last argument moves a little."""
    if not (is_nonzero(value) and is_nonzero(arguments[-1])):
        return 0
    with precision(bits):
        change = operation(node)([*arguments[:-1], arguments[-1] * _NUDGE]) - value
    if change.is_zero() or not change.is_finite():
        return 0
    return magnitude(value) - magnitude(acb(change.abs_upper()))
