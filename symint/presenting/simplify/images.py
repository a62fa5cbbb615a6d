"""Readable forms of a transform, and of an inverse transform."""

from collections.abc import Collection
from contextlib import suppress

from symint.budget import at_most
from symint.core.algebra.exact_zeros import is_exactly_zero
from symint.core.algebra.quotients import together
from symint.core.expression import (
    ONE,
    ROOT,
    ZERO,
    Call,
    Expression,
    Rational,
    Sum,
    Symbol,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    rebuild,
    replace,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.signs import Signs
from symint.core.expression.tidy import with_common_factor
from symint.presenting.simplify.spelling import length, shortest, simplest
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, PointCase
from symint.reasoning.calculus.constants import simplify, without_roots_below
from symint.verification.values.complexes.plane import in_plane, is_rational_in

MAX_SIZE = 400  # nodes


def readable(value: Expression, conditions: Collection[Relation], loose: Collection[str]) -> Expression:
    """Returns the shortest form that is equal to the value wherever the conditions hold, for complex symbols too."""
    forms = [value := _with_step(collect(value), conditions)]
    with at_most(0.5), suppress(*GIVES_UP):
        if value.size < MAX_SIZE and value.label != "Piecewise":
            signs = {
                node: 2 * call("Heaviside", *node.arguments) - 1 for node in nodes(value) if _is_real_sign(node, loose)
            }
            forms += [expand(each, powers=False) for each in (value, replace(value, signs))]
            forms += [with_common_factor(each) for each in forms]
            if is_rational_in(value, value.symbols):
                forms += [joined := together(value), _with_expanded_denominator(joined)]
            elif not any(isinstance(node, Call) and node.symbols for node in nodes(value)):
                for form in (together(value), without_roots_below(value)):
                    if length(form) < length(value) and is_exactly_zero(in_plane(form - value, loose)):
                        forms.append(form)
    return shortest(forms)


def _with_expanded_denominator(fraction: Expression) -> Expression:
    """Multiplies out the sums below that have the same power, so that (s - a)*(s + a) becomes s**2 - a**2."""
    groups: dict[Rational, list[Expression]] = {}
    for base, count in map(split_exponent, factors_of(fraction)):
        if count < 0 and isinstance(base, Sum):
            groups.setdefault(count, []).append(base)
    apart = multiply(*(base**count for count, bases in groups.items() for base in bases))
    return collect(fraction / apart) * multiply(*(expand(multiply(*bases)) ** count for count, bases in groups.items()))


def _is_real_sign(node: Expression, loose: Collection[str]) -> bool:
    return isinstance(node, Call) and node.label == "sign" and node.symbols.isdisjoint(loose) and Signs().is_real(node)


def _with_step(value: Expression, conditions: Collection[Relation]) -> Expression:
    """Writes a value that is zero on one side of a point with `Heaviside`, if the conditions leave out that point."""
    if value.label != "Piecewise" or len(value.arguments) != 4 or value.arguments[1].label not in ("Gt", "Lt"):
        return value
    first, test, second, otherwise = value.arguments
    edge = distribute(test.arguments[0] - test.arguments[1])
    if Relation(edge, "!=") not in conditions or ZERO not in (first, second) or otherwise is not ONE:
        return value
    side = 1 if (test.label == "Gt") == (second is ZERO) else -1
    return (first + second) * call("Heaviside", distribute(side * edge))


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
