"""Shows by algebra that an expression is zero, which no ball of positive radius can do."""

from contextlib import suppress

from symint.core.algebra.field import Field
from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.polynomials import MAX_DEGREE
from symint.core.expression import ZERO, Expression, Number, fold, rebuild, split_coefficient, split_exponent, symbol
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
        return is_zero_in_kernels(without_arcs(plain), Signs())
    return False


def is_zero_in_kernels(expression: Expression, signs: Signs) -> bool:
    """Whether it reduces to zero as a fraction of kernels, given these signs. Raises one of `GIVES_UP` if too large."""
    kernels = _with_high_powers_as_symbols(Rewriter(signs)(to_primitives(expression)))
    return Field.of(kernels).convert(kernels).numerator.is_zero()


def _with_high_powers_as_symbols(kernels: Expression) -> Expression:
    """Names each power that is too high to multiply out, since it may cancel as it is."""
    names: dict[Expression, Expression] = {}

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        base, count = split_exponent(node := rebuild(node, arguments))
        if not (isinstance(count, int) and abs(count) > MAX_DEGREE):
            return node
        coefficient, core = split_coefficient(collect(base ** abs(count)))
        return (coefficient * names.setdefault(core, symbol(f"power{len(names)}'"))) ** (count // abs(count))

    return fold(kernels, visit)
