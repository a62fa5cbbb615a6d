"""The cases in which a field's generators are known to be algebraically independent."""

from collections.abc import Iterable

from symint.core.algebra.field import Generator
from symint.core.expression import (
    PI,
    Call,
    Constant,
    Expression,
    Number,
    Power,
    Root,
    Sum,
    Symbol,
    factors_of,
    multiply,
    nodes,
)


def are_independent(generators: Iterable[Generator]) -> bool:
    """Knows three cases, each over the symbols and some transcendental numbers: exponentials and cosines
    of distinct monomials with logarithms of symbols (Ax's theorem), one function of a rational function, or none."""
    transcendental = [generator for generator in generators if generator.kind != "symbol"]
    constants = [generator for generator in transcendental if not generator.core.symbols]
    if not _are_independent_numbers(constants):
        return False
    functions = [generator for generator in transcendental if generator.core.symbols]
    if len(functions) == 1:
        kind, core, _ = functions[0]
        if kind == "other" and core.label in ("Abs", "conjugate", "floor"):
            return False
        if kind == "other" and len(core.arguments) > 1 and core.label != "polygamma":
            return False  # some orders make it elementary
        return _is_rational_function(core.arguments[0] if kind == "other" else core) or (
            kind == "exp" and _is_symbolic_logarithm(core)
        )
    return all(
        isinstance(core.arguments[0], Symbol) and core.label == "log" if kind == "other" else _is_monomial(core)
        for kind, core, _ in functions
    )


def _is_symbolic_logarithm(exponent: Expression) -> bool:
    """That of u**p, for a p that is not constant, and a u that is rational or itself such a power."""
    *others, last = sorted(factors_of(exponent), key=lambda part: part.label == "log")
    weight = multiply(*others)
    if not (isinstance(last, Call) and last.label == "log" and weight.symbols and _is_rational_function(weight)):
        return False
    return _is_rational_function(last.argument) or all(
        _is_symbolic_logarithm(each.argument) if isinstance(each, Call) and each.label == "exp" else not each.arguments
        for each in factors_of(last.argument)
    )


def _are_independent_numbers(numbers: list[Generator]) -> bool:
    """By the Lindemann-Weierstrass theorem: exp and cos of rational numbers, or else one logarithm of such, or pi."""
    match numbers:
        case [Generator("other", core)]:
            return core is PI or (core.label == "log" and isinstance(core.arguments[0], Number))
    return all(kind in ("exp", "cos") and isinstance(core, Number) for kind, core, _ in numbers)


def _is_rational_function(expression: Expression) -> bool:
    """The rewriter has cancelled it, so if it holds a symbol it is not constant."""
    return not any(
        isinstance(node, Call | Constant | Root)
        or (isinstance(node, Power) and not isinstance(node.exponent.label, int))
        for node in nodes(expression)
    )


def _is_monomial(expression: Expression) -> bool:
    return _is_rational_function(expression) and not any(isinstance(node, Sum) for node in nodes(expression))
