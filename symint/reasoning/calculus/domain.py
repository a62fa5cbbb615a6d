"""What holds on an integrand's domain: the places where it is real."""

from symint.core.expression import Expression, Power, fold
from symint.core.expression.primitives import branch_boundaries, to_primitives
from symint.core.expression.sharing import table
from symint.core.expression.signs import Sign
from symint.core.numerics.balls import Evaluator, sign_of
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.questions import Assumptions

MAX_SETTINGS = 32


def exponent_symbols(expression: Expression, variable: str) -> frozenset[str]:
    """The parameters in exponents. At whole values of them, powers of negative numbers are real."""

    def visit(node: Expression, inner: list[frozenset[str]]) -> frozenset[str]:
        is_constant_power = isinstance(node, Power) and variable not in node.exponent.symbols
        return (node.arguments[1].symbols if is_constant_power else frozenset[str]()).union(*inner)

    known: dict[Expression, frozenset[str]] = table("exponent symbols", variable)
    return fold(expression, visit, known)


def sign_on_domain(expression: Expression, integrand: Expression, variable: str, assumptions: Assumptions) -> Sign:
    """The sign that an expression has wherever the integrand is real, for all parameters that the assumptions allow."""
    sign = assumptions.sign(expression)
    if sign.value or exponent_symbols(integrand, variable):
        return sign
    both = to_primitives(expression), to_primitives(integrand)
    cells = Cells([both[0], *branch_boundaries(both[1])], assumptions, variable, both, MAX_SETTINGS)
    evaluate, sides = Evaluator(*both), set()
    for point in cells.points():
        value, height = evaluate(point, cells.bits)
        if height.imag.contains(0):
            sides.add(sign_of(value.real) if value.imag.contains(0) and cells.are_valid_at(point) else 0)
    return Sign(sides.pop()) if cells.is_exact and sides in ({1}, {-1}) else sign
