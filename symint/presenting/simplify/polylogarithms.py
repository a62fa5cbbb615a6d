"""Moves the argument of a polylogarithm off its cut, by inversion or by reflection.

Each identity is used up to its constants. That is allowed because the new functions obey the old ones' equations.
"""

from math import factorial

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import ZERO, Call, Expression, Number, call
from symint.core.expression.collecting import collect, replaced
from symint.core.expression.functions import MAX_ORDER
from symint.presenting.simplify.phases import Phases
from symint.presenting.simplify.spelling import shortest

ORDERS = {f"polylog{order}": order for order in range(2, MAX_ORDER + 1)}


def inverted(answer: Expression, integrand: Expression, phases: Phases) -> Expression:
    """For z > 1, puts -(-1)**n*polylog(n, 1/z) - log(z)**n/n! for polylog(n, z), and changes log(1 - z) with it."""
    images: dict[Expression, Expression] = {}
    for node in _on_the_cut(answer, integrand, phases):
        z, order = node.argument, ORDERS[node.label]
        if phases.side(z - 1) > 0:
            logarithm = _logarithm(z, answer)
            images[node] = -((-1) ** order) * call(node.label, 1 / z) - logarithm**order / factorial(order)
            images |= dict.fromkeys(_partners(z, answer), call("log", _plainest(1 - 1 / z)) + logarithm)
    return replaced(answer, images)


def reflected(answer: Expression, integrand: Expression, phases: Phases) -> Expression:
    """For z > 0, puts -polylog(2, 1 - z) - log(z)*log(1 - z) for polylog(2, z), unless higher orders stand with it."""
    images: dict[Expression, Expression] = {}
    found = _on_the_cut(answer, integrand, phases)
    for node in found:
        z = node.argument
        if all(each.label == "polylog2" for each in found if each.argument is z) and phases.side(z) > 0:
            partner = next(iter(_partners(z, answer)), call("log", _plainest(1 - z)))
            images[node] = -call("polylog2", _plainest(1 - z)) - _logarithm(z, answer) * partner
    return replaced(answer, images)


def _on_the_cut(answer: Expression, integrand: Expression, phases: Phases) -> list[Call]:
    own = calls(integrand, *ORDERS)
    return [node for node in calls(answer, *ORDERS) if node not in own and not phases.is_real(node)]


def _partners(z: Expression, answer: Expression) -> list[Expression]:
    """Returns the answer's spellings of log(1 - z)."""
    return [each for each in calls(answer, "log") if together(each.argument + z - 1) is ZERO]


def _logarithm(z: Expression, answer: Expression) -> Expression:
    """Returns log(z), if possible as one of the answer's own logarithms plus that of a number."""
    if z.label == "exp":
        return z.arguments[0]
    for each in calls(answer, "log"):
        if not varies(ratio := together(each.argument / z)) and isinstance(ratio, Number) and ratio.label > 0:
            return each - collect(call("log", ratio))
    return call("log", z)


def _plainest(expression: Expression) -> Expression:
    return shortest([collect(expression), together(expression)])
