"""Writes one of a problem's integrals in the standard names, with x for its variable."""

from symint.core.expression import (
    Expression,
    Power,
    Product,
    factors_of,
    fold,
    nodes,
    rebuild,
    rename,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import cuts, to_primitives
from symint.core.expression.signs import Signs
from symint.core.syntax.bounds import Bounds
from symint.core.syntax.names import standard_names
from symint.reasoning.assumptions.relations import is_linear
from symint.reasoning.calculus.integrals import Integral


def standardised(
    integrand: Expression, bounds: Bounds, others: frozenset[str] = frozenset()
) -> tuple[Integral, dict[str, str]]:
    """Returns the integral in standard names, and those names.

    In a limit, a symbol is a parameter even if it has the variable's name.
    """
    parameters = (integrand.symbols - {bounds.variable}) | bounds.symbols | others
    names = {name: new for name, new in standard_names(parameters, "").items() if name}
    low, high = (distribute(rename(with_true_signs(end), names)) for end in (bounds.low, bounds.high))
    integrand = rename(with_true_signs(integrand, bounds.variable), {**names, bounds.variable: "x"})
    return Integral(collect(integrand), low, high), names


def with_true_signs(integrand: Expression, variable: str = "") -> Expression:
    """Writes as comparisons those signs that `collect` could take for 1, at once or after a substitution.

    It takes sign(u)**2 and sign(u**2) for 1, unless u plainly holds a step. But u may be zero on a whole piece in
    other ways, as `sqrt(x**2) - x` is, or for special parameters.
    """
    signs = [node for node in nodes(integrand) if node.label == "sign" and node.arguments]
    signs = [node for node in signs if Signs().is_real(node) or Signs().is_real(to_primitives(node))]
    powers = (node for node in nodes(integrand) if isinstance(node, Power | Product))
    if not any(sum(part in signs for part in node.arguments) > isinstance(node, Product) for node in powers if signs):
        signs = [node for node in signs if _may_lose_its_zeros(to_primitives(node.arguments[0]), variable)]
    if not signs:
        return integrand

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        return formula("Gt(u, 0) - Lt(u, 0)", u=arguments[0]) if node in signs else rebuild(node, arguments)

    return fold(integrand, visit)


def _may_lose_its_zeros(argument: Expression, variable: str) -> bool:
    """Whether it may become an expression that is never negative, and whose zeros in x are not isolated."""
    parameters = argument.symbols - {variable}
    if any(cut.symbols for cut in cuts(argument)) or (len(parameters) > 1 and not is_linear(argument)):
        return True
    return any(factor.symbols & parameters and Signs().of(factor).value for factor in factors_of(collect(argument)))
