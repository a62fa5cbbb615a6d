"""Takes the largest exponential out of each sum, so that exp(x)/(exp(x) + 1) becomes 1/(1 + exp(-x)).

On a wide ball exp(x) has an enclosure that holds zero, so only the second form shows that the quotient is bounded.
"""

from collections.abc import Mapping

from flint import acb

from symint.core.expression import ZERO, Call, Expression, Sum, add, call, factors_of, fold, nodes
from symint.core.expression.collecting import collect, recollect
from symint.core.expression.signs import Signs
from symint.core.numerics.curves import Curve


def exponent_of(term: Expression, variable: str) -> Expression:
    """Returns the sum of the exponents of the term's exponential factors that hold the variable."""
    factors = (each for each in factors_of(term) if isinstance(each, Call) and variable in each.symbols)
    return add(*(each.argument for each in factors if each.label == "exp"))


class Balancer:
    """Gives forms of an expression of primitives that are equal to it for real values of its symbols."""

    def __init__(self, primitive: Expression, variable: str, balls: Mapping[str, acb]) -> None:
        self._expression, self._variable = collect(primitive), variable
        sums = (node for node in nodes(self._expression) if isinstance(node, Sum))
        exponents = dict.fromkeys(exponent_of(term, variable) for node in sums for term in node.arguments)
        self._curves = {each: Curve(each, {}, variable).given(balls) for each in exponents if each is not ZERO}
        self._forms: dict[tuple[Expression, ...], Expression] = {}

    def near(self, place: acb) -> Expression:
        """Returns the form that suits this place."""
        heights = {exponent: curve(place.mid()).real.mid() for exponent, curve in self._curves.items()}
        large = tuple(sorted((each for each in heights if heights[each] > 1), key=heights.__getitem__, reverse=True))
        if large not in self._forms:
            self._forms[large] = self._balanced(large)
        return self._forms[large]

    def _balanced(self, large: tuple[Expression, ...]) -> Expression:
        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            if isinstance(node, Call) and node.label == "log":
                exponent = exponent_of(arguments[0], self._variable)
                if exponent is not ZERO and Signs().is_real(exponent):
                    return collect(exponent + call("log", arguments[0] * call("exp", -exponent)))
            present = [exponent_of(term, self._variable) for term in arguments] if isinstance(node, Sum) else []
            if (top := next((each for each in large if each in present), None)) is None:
                return recollect(node, arguments)
            return collect(call("exp", top) * collect(add(*(term * call("exp", -top) for term in arguments))))

        return fold(self._expression, visit)
