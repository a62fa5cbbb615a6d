"""Integrals with an extra factor x**EPSILON. Its derivatives bring in powers of log(x), and it gives a finite value
to each term of a sum whose terms diverge on their own."""

from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    X,
    call,
    multiply,
    nodes,
    number,
    substitute,
)
from symint.core.expression.collecting import collect, distribute, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.functions import FUNCTIONS, hyper_name
from symint.reasoning.calculus.cases import EPSILON, Case, UndecidedError
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.calculus.limits import limit

# The derivatives of Bessel's functions by their order, at order 0 (DLMF 10.15.4 and 10.38.4).
_BY_ORDER = {
    "besselj": "pi*bessely(0, z)/2",
    "bessely": "-pi*besselj(0, z)/2",
    "besseli": "-besselk(0, z)",
    "besselk": "0",
}


def _with_first_terms(expression: Expression) -> Expression:
    """Takes the first term out of each series that has a multiple of EPSILON above the line.

    The rest is then a multiple of EPSILON, and its other factors are wanted only at 0 if the pole beside it is simple.
    """
    images: dict[Expression, Expression] = {}
    for node in (each for each in nodes(collect(expression)) if isinstance(each, Call) and each.function.tuples):
        *parameters, z = node.arguments
        count, limits = (
            node.function.tuples[0],
            [distribute(substitute(each, {EPSILON.label: ZERO})) for each in parameters],
        )
        name = hyper_name(count + 1, len(parameters) - count + 1)
        if EPSILON.label in node.symbols and ZERO in limits[:count] and name in FUNCTIONS:
            raised = [each + 1 for each in limits]
            rest = call(name, *raised[:count], ONE, *raised[count:], number(2), z)
            images[node] = 1 + z * multiply(*parameters[:count]) / multiply(*parameters[count:]) * rest
    return replaced(collect(expression), images) if images else expression


def without_epsilon(expression: Expression, case: Case) -> Expression:
    found = limit(collect(substitute(_with_first_terms(expression), {EPSILON.label: X})), ZERO, 1, case)
    if found.kind != "finite" or not case.ball(found.value).is_finite():
        raise UndecidedError
    return with_fewer_gammas(found.value, case)


def slope_at_zero(expression: Expression, case: Case) -> Expression:
    """Returns the derivative by EPSILON at 0. A Bessel function's order may be a multiple of EPSILON."""
    tangents: dict[Expression, Expression] = {}
    for node in nodes(expression := collect(expression)):
        if isinstance(node, Call) and node.label in _BY_ORDER and EPSILON.label in node.argument.symbols:
            order, z = node.arguments
            if EPSILON.label in collect(order / EPSILON).symbols:
                raise UndecidedError
            tangents[node] = call(node.label, ZERO, z) + order * formula(_BY_ORDER[node.label], z=z)
    return without_epsilon(derivative(replaced(expression, tangents), EPSILON.label), case)
