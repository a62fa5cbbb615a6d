"""Derivatives of a caller's own functions."""

from symint.core.algebra.shapes import varies, varying_nodes
from symint.core.expression import ZERO, Expression, add, call, factors_of, split_exponent, terms_of
from symint.core.expression.collecting import collect, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.functions.unknown import Unknown
from symint.solving.rules.moves import Context, Move, Moves, parts_of


def highest_derivative(integrand: Expression, _: Context) -> Moves:
    """If g' is the highest derivative, then c*g**m*g' = (c*g**(m + 1)/(m + 1))' - c'*g**(m + 1)/(m + 1).
    Repeating that finds the antiderivative of any polynomial in unknown functions that has one."""
    orders = {}
    for node in varying_nodes(integrand):
        moving = [index for index, argument in enumerate(node.arguments) if varies(argument)]
        if (unknown := Unknown.of(node.label)) and len(moving) == 1 and unknown.orders[moving[0]]:
            orders[node] = unknown.orders[moving[0]], call(unknown.differentiated(moving[0], -1).label, *node.arguments)
    if not orders:
        return
    highest = max(orders, key=lambda node: orders[node][0])
    lower, known = orders[highest][1], []
    for term in terms_of(expand(integrand, "x")):
        powers = dict(map(split_exponent, factors_of(term)))
        count = powers.get(lower, 0)
        coefficient = collect(term / derivative(lower, "x") / lower**count)
        if powers.get(highest) == 1 and {highest, lower}.isdisjoint(varying_nodes(coefficient)):
            known.append(coefficient * (call("log", lower) if count == -1 else lower ** (count + 1) / (count + 1)))
    if (answer := collect(add(*known))) is not ZERO:
        yield Move(answer, parts_of(expand(integrand - derivative(answer, "x"), "x")))
