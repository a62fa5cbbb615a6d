"""Constants that are no real parameters: symbols that may be complex, as SymPy's plain ones are, and unknown values."""

from collections.abc import Sequence
from dataclasses import replace

from symint.core.expression import (
    ONE,
    Call,
    Expression,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    rebuild,
    substitute,
    symbol,
)
from symint.core.expression.primitives import cuts, has_unknown_function, to_primitives
from symint.core.syntax.printing import to_text
from symint.reasoning.assumptions.relations import Relation
from symint.verification.problem import Problem


def loose_symbols(relations: Sequence[Relation]) -> set[Expression]:
    """Returns the symbols that may be complex. A bound on one makes it real."""
    loose = {each.expression for each in relations if each.operator in ("complex", "nonreal")}
    return loose - {each.solved()[0] for each in relations if each.side or each.operator in ("real", "integer")}


def with_named_constants(problem: Problem) -> tuple[Problem, dict[str, Expression]]:
    """Returns the problem with a real symbol for each constant such as Abs(c) or f(0), and what those stand for."""
    loose = {each.label for each in loose_symbols(problem.assumptions)}
    variables = {each.variable for each in problem.limits}
    if not (loose or has_unknown_function(problem.integrand, *(end for _, *ends in problem.limits for end in ends))):
        return problem, {}
    constants: dict[str, Expression] = {}

    def named(constant: Expression) -> Expression:
        constant = substitute(constant, constants)
        constants[to_text(constant)] = constant
        return symbol(to_text(constant))

    def modulus(factor: Expression) -> Expression:
        is_complex_constant = factor.symbols & loose and factor.symbols.isdisjoint(variables)
        return named(call("Abs", factor)) if is_complex_constant else call("Abs", factor)

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Call) and node.function.is_unknown and node.symbols.isdisjoint(variables):
            return named(node)
        if isinstance(node, Call) and node.label == "Abs":
            return (
                multiply(*map(modulus, factors_of(arguments[0]))) if node.symbols & loose else rebuild(node, arguments)
            )
        return rebuild(node, arguments)

    integrand = fold(problem.integrand, visit)
    limits = tuple(each._replace(low=fold(each.low, visit), high=fold(each.high, visit)) for each in problem.limits)
    given = [each.mapped(lambda side: fold(side, visit)) for each in problem.assumptions]
    used = integrand.symbols.union(*(each.symbols for each in limits))
    kept = (each for each in given if each.is_comparison or each.expression.label in used or not constants)
    moduli = (Relation(symbol(name), ">=") for name, each in constants.items() if each.label == "Abs")
    return replace(problem, integrand=integrand, limits=limits, assumptions=(*kept, *moduli)), constants


def realness(problem: Problem, conditions: Sequence[Relation], is_entire: bool, *values: Expression) -> list[Relation]:
    """Returns that the symbols which may be complex are real, unless the integral and its values are entire in them.

    The integral is taken as it was given, since collecting it uses that its symbols are real.
    """
    ends = (end for _, *both in problem.limits for end in both)
    parts = [to_primitives(each) for each in (problem.integrand, *ends, *map(_without_equalities, values))]
    bends = any(cut.symbols for cut in cuts(*parts)) or any(node.label == "conjugate" for node in nodes(*parts))
    loose = loose_symbols([*problem.assumptions, *conditions]) if bends or not is_entire else set()
    return [Relation(each, "real") for each in sorted(loose, key=str)]


def _without_equalities(value: Expression) -> Expression:
    """A branch for an equality, such as a = 0, is right for complex parameters too. So only its formula counts."""
    if value.label == "Piecewise" and all(each is ONE or each.label == "Eq" for each in value.arguments[1::2]):
        return add(*value.arguments[::2])
    return value
