"""Equal spellings of an expression, and which of them reads best."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import is_polynomial
from symint.core.expression import (
    HALF,
    ONE,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    power,
    rebuild,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import expand
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.sharing import lasting, table
from symint.core.expression.tidy import shorten, with_common_factor

PLAINNESS = 1.15  # a sum of terms reads better than a product that is only a little shorter


def length(expression: Expression) -> float:
    """Returns an estimate of how much there is to read, in units of about one symbol."""
    known: dict[Expression, float] = table("lengths")
    return known.get(expression) or fold(expression, _length, known)


def _length(node: Expression, inner: list[float]) -> float:
    if isinstance(node, Number):
        return 0.3 if node.label == -1 else 0.6 + 0.4 * len(str(abs(node.label)))
    if isinstance(node, Sum) and isinstance(node.arguments[-1].label, Fraction):
        return sum(inner) + len(inner) + 1  # (2*x + 1)/2 reads better than x + 1/2
    if isinstance(node, Power) and node.exponent is HALF:
        return inner[0] + 1.5
    return sum(inner) + (2 if isinstance(node, Call) else 0.5 * (len(inner) - 1) if inner else 1)


def shortest(choices: Iterable[Expression]) -> Expression:
    return min(choices, key=length)


@lasting
def simplest(expression: Expression) -> Expression:
    if not any(isinstance(split_exponent(factor)[0], Sum) for factor in factors_of(expression)):
        return expression
    monomials = (split_exponent(split_coefficient(term)[1]) for term in terms_of(expression))
    if all(not base.arguments and count > 0 for base, count in monomials):
        return expression
    return min(spellings(expression), key=lambda each: length(each) * (1 if isinstance(each, Sum) else PLAINNESS))


def spellings(expression: Expression) -> Iterator[Expression]:
    yield expression
    with suppress(*GIVES_UP):
        is_high = any(split_exponent(node)[1] > 4 and node.size > 3 for node in nodes(expression))
        yield expand(expression, powers=not is_high)
    with suppress(*GIVES_UP):
        yield (joined := together(expression))
        if not is_polynomial(joined) and joined.size > 24:
            yield expand(joined, powers=False)
    yield with_common_factor(expression)


def spelled(expression: Expression) -> Expression:
    """Returns the expression as it is printed, which is no longer collected.

    It has `tan` for sin/cos, `Abs(u)` for u*sign(u), `1/sqrt(2)` for sqrt(2)/2, and its factors in a textbook's order.
    """
    known: dict[Expression, Expression] = table("spelled")
    return fold(expression, _spelled, known)


def _spelled(node: Expression, arguments: list[Expression]) -> Expression:
    node = rebuild(node, arguments)
    if not isinstance(node, Product | Power):
        return node
    factors, denominator = list(factors_of(node)), split_coefficient(node)[0].denominator
    for factor in factors_of(node):
        base, exponent = split_exponent(factor)
        if isinstance(factor, Call) and factor.label == "sign" and call("Abs", factor.argument) in factors:
            factors.remove(factor)
            factors[factors.index(call("Abs", factor.argument))] = factor.argument
        elif isinstance(factor, Call) and factor.label == "sign":
            for other in factors_of(node):
                if (found := split_exponent(other))[0] is factor.argument and found[1] in range(1, 100):
                    factors.remove(factor)
                    rest = power(factor.argument, found[1] - 1) if found[1] > 1 else ONE
                    factors[factors.index(other)] = rest * call("Abs", factor.argument)
                    break
        elif isinstance(base, Number) and exponent == Fraction(1, 2) and denominator % base.label == 0:
            factors[factors.index(factor)] = multiply(base, power(base, -exponent))
    return shorten(multiply(*factors), "x")
