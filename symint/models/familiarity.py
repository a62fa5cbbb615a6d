"""Whether an integrand looks like those that a model was trained on. It only decides how early the model is asked."""

from symint.core.expression import Expression, Number, Power, Symbol, fold
from symint.core.expression.sharing import table

LASTING_LINKS = ("Reciprocal Sum", "Root Sum", "log Sum")  # a normal form seldom removes these


def links_in(expression: Expression) -> frozenset[str]:
    """Each kind of node with each kind of argument that it has, such as "sin Sum"."""
    known: dict[Expression, frozenset[str]] = table("links")
    return fold(expression, _gather, known)


def _gather(node: Expression, inner: list[frozenset[str]]) -> frozenset[str]:
    return frozenset(f"{_kind(node)} {_kind(argument)}" for argument in node.arguments).union(*inner)


def _kind(node: Expression) -> str:
    if isinstance(node, Power) and isinstance(node.exponent, Number):
        exponent = node.exponent.label
        return "Root" if not isinstance(exponent, int) else "Power" if exponent > 0 else "Reciprocal"
    if isinstance(node, Symbol):
        return "x" if node.label == "x" else "n"
    return str(node.label) if node.arguments and node.label else type(node).__name__
