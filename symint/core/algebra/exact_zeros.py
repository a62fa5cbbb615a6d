"""Shows by algebra that an expression is zero, which no ball of positive radius can do."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from symint.budget import check_time
from symint.core.algebra.field import Field
from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.polynomials import MAX_DEGREE
from symint.core.expression import (
    ZERO,
    Expression,
    Number,
    fold,
    nodes,
    rebuild,
    replace,
    split_coefficient,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.arcs import without_arcs
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.sharing import lasting
from symint.core.expression.signs import Signs


@lasting
def is_exactly_zero(expression: Expression) -> bool:
    """Whether algebra shows that it is zero for all real values of its symbols, apart from isolated values of x.

    False means that it is not known.
    """
    with suppress(*GIVES_UP):
        if isinstance(plain := collect(expression), Number):
            return plain is ZERO
        return all(is_zero_in_kernels(without_arcs(each), Signs()) for each in _with_vanishing_signs(plain))
    return False


def _with_vanishing_signs(expression: Expression) -> Iterator[Expression]:
    """Yields the expression, and then its form for each set of its signs that the parameters may make zero.

    Algebra takes the square of a sign for 1, and so would overlook such a term as KroneckerDelta(m, n).
    """
    yield expression
    primitive = to_primitives(expression)
    signs = [node for node in nodes(primitive) if node.label == "sign" and node.arguments and _may_stay_zero(node)]
    for count in range(1, len(signs) + 1):
        for chosen in combinations(signs, count):
            check_time()
            yield collect(replace(primitive, dict.fromkeys(chosen, ZERO)))


def _may_stay_zero(sign: Expression) -> bool:
    """Whether some setting of the parameters may make its argument zero for all x."""
    (argument,) = sign.arguments
    moving = [term for term in terms_of(argument) if "x" in term.symbols]
    return bool(argument.symbols - {"x"}) and not (moving and all(term.symbols == {"x"} for term in moving))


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
