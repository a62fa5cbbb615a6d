"""How many digits it takes to see every part of an expression.

`1 + exp(-1000)` and `erf(40)` agree with 1 to hundreds of digits. So two values must be compared with enough digits
to see the smallest term of either.
"""

from collections.abc import Sequence

from flint import acb

from symint.core.expression import Call, Expression, Number, nodes
from symint.core.numerics.balls import Evaluator, Point, is_nonzero, magnitude, operation
from symint.core.numerics.precision import precision

MAX_BITS = 16_384
ORDER = 4  # a small part may act only through its fourth power, as u does in cos(u) + cosh(u)

_NUDGE = acb(1 + 2**-8)


def revealing_bits(primitive: Expression, point: Point, bits: int) -> int:
    """Returns the precision at which every part affects the value, judged from an evaluation at `bits`.

    If the result exceeds `bits`, the precision that is really needed may be higher still.
    """
    parts = list(nodes(primitive))
    balls = dict(zip(parts, Evaluator(*parts)(point, bits), strict=True))
    depths = [abs(magnitude(ball)) for ball in balls.values()]
    depths += [
        _flatness(part, [balls[each] for each in part.arguments], balls[part], bits)
        for part in parts
        if isinstance(part, Call) and not part.function.is_step
    ]
    return ORDER * max(fineness(primitive), *depths)


def fineness(*expressions: Expression) -> int:
    """Returns the bits in the longest number, which suggest how narrow a feature the expressions can describe."""
    numbers = (node.label for node in nodes(*expressions) if isinstance(node, Number))
    return max((abs(value.numerator) | value.denominator for value in numbers), default=0).bit_length()


def affordable_bits(primitive: Expression) -> int:
    """Returns the highest precision at which all of its functions can be computed quickly."""
    limits = (node.function.max_bits for node in nodes(primitive) if isinstance(node, Call))
    return min(filter(None, limits), default=MAX_BITS)


def _flatness(node: Call, arguments: Sequence[acb], value: acb, bits: int) -> int:
    """Returns how many leading bits of the value stay the same when the last argument moves a little."""
    if not (is_nonzero(value) and is_nonzero(arguments[-1])):
        return 0
    with precision(bits):
        change = operation(node)([*arguments[:-1], arguments[-1] * _NUDGE]) - value
    if change.is_zero() or not change.is_finite():
        return 0
    return magnitude(value) - magnitude(acb(change.abs_upper()))
