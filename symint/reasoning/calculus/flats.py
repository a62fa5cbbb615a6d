"""Finds signs whose arguments may be zero on a whole stretch, as that of `sign(floor(x))` is.

Algebra takes sign(u)**2 to be 1, and sign(u) to be 1 if u is never negative. Both are false on such a stretch.
"""

from symint.core.expression import ZERO, Call, Expression, Number, call, nodes
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.primitives import cuts, to_primitives


def signs_in(*expressions: Expression) -> list[Call]:
    """Returns the signs that have symbols, those within comparisons and other steps included.

    A function such as `acot` has a value at zero that its definition lacks, so the sign of its argument counts too.
    """
    special = (node.argument for node in nodes(*expressions) if isinstance(node, Call) and node.function.at_zero)
    found = nodes(*map(to_primitives, (*expressions, *(call("sign", each) for each in special))))
    return [node for node in found if isinstance(node, Call) and node.label == "sign" and node.symbols]


def has_flat_sign(*expressions: Expression) -> bool:
    return any(_may_be_flat(sign.argument) for sign in signs_in(*expressions))


def _may_be_flat(argument: Expression) -> bool:
    """An analytic function has no stretch of zeros, and nor has one with a constant slope."""
    slopes = (collect(primitive_derivative(argument, name)) for name in sorted(argument.symbols))
    is_analytic = not any(cut.symbols for cut in cuts(argument))
    return not (is_analytic or any(isinstance(slope, Number) and slope is not ZERO for slope in slopes))
