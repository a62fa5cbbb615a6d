"""Parameters that may be complex, as plain SymPy symbols are. Every case takes its parameters to be real."""

from collections.abc import Sequence
from dataclasses import replace

from symint.core.expression import ONE, Call, Expression, add, call, factors_of, fold, multiply, nodes, rebuild, symbol
from symint.core.expression.primitives import cuts, to_primitives
from symint.core.syntax.printing import to_text
from symint.reasoning.assumptions.relations import Relation
from symint.verification.problem import Problem


def loose_symbols(relations: Sequence[Relation]) -> set[Expression]:
    """Returns the symbols that may be complex. A bound on one makes it real."""
    loose = {each.expression for each in relations if each.operator in ("complex", "nonreal")}
    return loose - {each.solved()[0] for each in relations if each.side or each.operator in ("real", "integer")}


def with_named_moduli(problem: Problem) -> tuple[Problem, dict[str, Expression]]:
    """Returns the problem with a real symbol for the modulus of each complex constant, and what those stand for."""
    loose = {each.label for each in loose_symbols(problem.assumptions)}
    variables = {each.variable for each in problem.limits}
    moduli: dict[str, Expression] = {}

    def named(factor: Expression) -> Expression:
        if factor.symbols.isdisjoint(loose) or factor.symbols & variables:
            return call("Abs", factor)
        name = to_text(modulus := call("Abs", factor))
        moduli[name] = modulus
        return symbol(name)

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Call) and node.label == "Abs" and node.symbols & loose and arguments[0] is node.argument:
            return multiply(*map(named, factors_of(node.argument)))
        return rebuild(node, arguments)

    integrand = fold(problem.integrand, visit) if loose else problem.integrand
    used = integrand.symbols.union(*(each.symbols for each in problem.limits))
    kept = (each for each in problem.assumptions if each.is_comparison or each.expression.label in used or not moduli)
    assumptions = (*kept, *(Relation(symbol(name), ">=") for name in moduli))
    return replace(problem, integrand=integrand, assumptions=assumptions), moduli


def realness(problem: Problem, conditions: Sequence[Relation], is_entire: bool, *values: Expression) -> list[Relation]:
    """Returns that the symbols which may be complex are real, unless the integral and its values are entire in them.

    The integrand is taken as it was given, since collecting it uses that its symbols are real.
    """
    parts = [to_primitives(each) for each in (problem.integrand, *map(_without_equalities, values))]
    bends = any(cut.symbols for cut in cuts(*parts)) or any(node.label == "conjugate" for node in nodes(*parts))
    loose = loose_symbols([*problem.assumptions, *conditions]) if bends or not is_entire else set()
    return [Relation(each, "real") for each in sorted(loose, key=str)]


def _without_equalities(value: Expression) -> Expression:
    """A branch for an equality, such as a = 0, is right for complex parameters too. So only its formula counts."""
    if value.label == "Piecewise" and all(each is ONE or each.label == "Eq" for each in value.arguments[1::2]):
        return add(*value.arguments[::2])
    return value
