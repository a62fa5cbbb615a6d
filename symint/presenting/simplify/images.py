"""Writes an inverse Laplace transform as a sum over its steps and its functions of time, as tables do."""

from contextlib import suppress

from symint.budget import at_most
from symint.core.expression import (
    ROOT,
    Expression,
    Sum,
    Symbol,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    rebuild,
    terms_of,
)
from symint.core.expression.collecting import collect, expand, split_constant
from symint.core.expression.tidy import with_common_factor
from symint.presenting.simplify.spelling import shortest, simplest
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.calculus.cases import FAILS, PointCase
from symint.reasoning.calculus.constants import simplify


def tidy_original(original: Expression, time: Symbol, known: Assumptions) -> Expression:
    """Returns a shorter form, which may be right only for most parameters. The verifier judges it afterwards."""
    original = refine(collect(original), known)
    with at_most(0.3), suppress(*FAILS):
        original = fold(expand(original, time.label, powers=False), _with_plain_parts)
        steps: dict[Expression, list[Expression]] = {}
        for term in terms_of(expand(original, time.label, powers=False)):
            step = multiply(*(each for each in factors_of(term) if each.label == "Heaviside"))
            steps.setdefault(step, []).append(collect(term / step))
        return collect(add(*(step * _grouped(terms, time) for step, terms in steps.items())))
    return original


def _with_plain_parts(node: Expression, arguments: list[Expression]) -> Expression:
    node = rebuild(node, arguments)
    if node.label == "exp" and arguments and (exponent := expand(arguments[0])).size < arguments[0].size:
        node = call("exp", exponent)
    if (
        node.label in ("besselj", "besseli")
        and arguments
        and isinstance(order := arguments[0].label, int)
        and order < 0
    ):
        mirrored = call(node.label, -arguments[0], arguments[1])
        return -mirrored if node.label == "besselj" and order % 2 else mirrored
    return node if node.symbols or not arguments or ROOT in nodes(node) else simplify(node, PointCase({}))


def _grouped(terms: list[Expression], time: Symbol) -> Expression:
    """Adds up the constants of like terms, and takes out a common factor if that is shorter."""
    constants: dict[Expression, list[Expression]] = {}
    for constant, shape in (split_constant(term, time) for term in terms):
        constants.setdefault(shape, []).append(constant)
    total = collect(add(*(simplest(collect(add(*each))) * shape for shape, each in constants.items())))
    return shortest([total, with_common_factor(total)]) if isinstance(total, Sum) else total
