"""Writes a complex parameter s as two real symbols: `s` for its real part, and another for its imaginary part."""

from collections.abc import Collection, Iterable

from symint.core.expression import (
    IMAGINARY_UNIT,
    ZERO,
    Expression,
    Power,
    Product,
    Sum,
    Symbol,
    call,
    fold,
    nodes,
    rebuild,
    replace,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, expand
from symint.core.expression.primitives import own_cuts
from symint.reasoning.assumptions.relations import Relation


def height(name: str) -> Symbol:
    """Returns the symbol for the parameter's imaginary part. No caller's symbol has such a name."""
    return symbol(f"{name}_im'")


def in_plane(expression: Expression, loose: Collection[str]) -> Expression:
    """Returns the expression in the real and the imaginary parts of the loose symbols."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Symbol) and node.label in loose:
            return node + IMAGINARY_UNIT * height(node.label)
        if node.label == "conjugate" and arguments and not any(map(own_cuts, nodes(arguments[0]))):
            return mirrored(arguments[0])
        if node.label == "Abs" and arguments:
            return call("Abs", expand(arguments[0]))
        return rebuild(node, arguments)

    return fold(expression, visit)


def mirrored(expression: Expression) -> Expression:
    """Returns the conjugate of an expression in real symbols that has no branch cut."""
    return replace(expression, {IMAGINARY_UNIT: -IMAGINARY_UNIT})


def on_real_axis(expression: Expression, loose: Collection[str]) -> Expression:
    return expand(substitute(expression, {height(name).label: ZERO for name in loose}))


def from_plane(expression: Expression, loose: Collection[str]) -> Expression:
    """Returns an expression of the plane in the caller's terms, with `re` and `im`."""
    parts = {name: call("re", symbol(name)) for name in loose}
    return substitute(expression, parts | {height(name).label: call("im", symbol(name)) for name in loose})


def plane_relations(relations: Iterable[Relation], loose: Collection[str]) -> list[Relation]:
    """Returns the relations on `re` and `im` in the plane's symbols, less those that do not become real."""
    written = (each.mapped(lambda side: expand(collect(in_plane(side, loose)))) for each in relations)
    return [each for each in written if IMAGINARY_UNIT not in nodes(each.expression)]


def is_rational_in(expression: Expression, names: Collection[str]) -> bool:
    """Whether the symbols are only added, multiplied and divided. Algebra on them then holds for complex values."""
    return all(
        isinstance(node, Symbol | Sum | Product) or (isinstance(node, Power) and isinstance(node.exponent.label, int))
        for node in nodes(expression)
        if not node.symbols.isdisjoint(names)
    )


def confined_to_reals(conditions: Iterable[Relation]) -> frozenset[str]:
    """Returns the symbols that the conditions take to be real."""

    def bare(node: Expression, inner: list[frozenset[str]]) -> frozenset[str]:
        if not inner:
            return node.symbols
        return frozenset() if node.label in ("re", "im", "Abs") else frozenset().union(*inner)

    return frozenset[str]().union(*(fold(each.expression, bare) for each in conditions if each.operator != "!="))
