"""Whether expressions repeat along the variable's line, so that one period of it stands for all."""

from collections.abc import Iterable

from symint.core.expression import PI, Call, Expression, Symbol, fold, split_coefficient
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.primitives import cuts
from symint.core.expression.values import common_measure


def common_period(expressions: Iterable[Expression], variable: str) -> Expression | None:
    """Up to its sign. None unless the variable stands only in sines and cosines of lines with rational ratios."""
    slopes: list[Expression] = []

    def repeats(node: Expression, inner: list[bool]) -> bool:
        if all(inner):
            return not (isinstance(node, Symbol) and node.label == variable)
        if not (isinstance(node, Call) and node.label in ("sin", "cos")):
            return False
        slopes.append(slope := collect(primitive_derivative(node.argument, variable)))
        return variable not in slope.symbols and not any(variable in cut.symbols for cut in cuts(node.argument))

    known: dict[Expression, bool] = {}
    if not all(fold(each, repeats, known) for each in expressions) or not slopes:
        return None
    multiples, cores = zip(*map(split_coefficient, slopes), strict=True)
    if len(set(cores)) > 1 or not all(multiples):
        return None
    core: Expression = cores[0]
    return 2 * PI / (common_measure(multiples) * core)
