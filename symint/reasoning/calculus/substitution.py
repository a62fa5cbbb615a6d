"""Changes the variable of a definite integral."""

from symint.core.algebra.shapes import calls, varies
from symint.core.expression import INFINITIES, Expression, Number, Sum, fold
from symint.core.expression.angles import shifted_plainly
from symint.core.expression.collecting import collect, distribute, expand, recollect
from symint.core.expression.derivative import derivative
from symint.core.expression.values import common_measure
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.limits import limit

_WAVES = ("sin", "cos", "sinh", "cosh", "exp")


def substituted(integral: Integral, old: Expression, new: Expression, case: Case) -> Integral:
    """`old` is x in terms of the new variable, and `new` is its inverse, which is monotonic between the limits."""
    ends = []
    for end, side in zip(integral.ends, (1, -1), strict=True):
        found = limit(new, end, side, case)
        ends.append(found.value if found.kind == "finite" else INFINITIES[case.sign(found.value) > 0])
    side = 1 if integral.sample(case).approximately(derivative(new, "x")) > 0 else -1
    return Integral(collect(side * at(integral.integrand, old) * derivative(old, "x")), *ends[::side])


def moved(function: Expression, old: Expression) -> Expression:
    """Returns the function at a new variable, with its inner sums multiplied out."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        return expand(node) if isinstance(node, Sum) and varies(node) and not calls(node, *_WAVES) else node

    return shifted_plainly(fold(at(function, old), visit))


def common_unit(rates: list[Expression], case: Case) -> Expression | None:
    """Returns the greatest positive number of which each rate is a whole multiple."""
    ratios = [collect(rate / rates[0]) for rate in rates]
    if not rates or not all(isinstance(ratio, Number) for ratio in ratios) or not case.shows_real(rates[0]):
        return None
    return distribute(case.sign(rates[0]) * common_measure(ratio.label for ratio in ratios) * rates[0])
