"""Shows by algebra that an expression is zero, which no ball of positive radius can do."""

from contextlib import suppress

from symint.core.algebra.field import Field
from symint.core.algebra.kernels import Rewriter
from symint.core.expression import ZERO, Expression, Number
from symint.core.expression.arcs import without_arcs
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.sharing import lasting
from symint.core.expression.signs import Signs


@lasting
def is_exactly_zero(expression: Expression) -> bool:
    """Whether algebra shows that it is zero for all real values of its symbols. False means that it is not known."""
    with suppress(*GIVES_UP):
        if isinstance(plain := collect(expression), Number):
            return plain is ZERO
        kernels = Rewriter(Signs())(to_primitives(without_arcs(plain)))
        return Field.of(kernels).convert(kernels).numerator.is_zero()
    return False
