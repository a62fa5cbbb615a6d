"""Extends a verified antiderivative from real values of some symbols to all of their complex values."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

from symint.core.algebra.kernels import Rewriter
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    Call,
    Expression,
    Number,
    add,
    call,
    fold,
    nodes,
    rebuild,
    replace,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.functions import IMPULSE_NAMES, PIECEWISE_NAMES
from symint.core.expression.primitives import cuts, to_primitives
from symint.core.expression.signs import Sign, Signs
from symint.core.numerics.balls import Evaluator, Point, is_nonzero
from symint.reasoning.assumptions.facts import Facts
from symint.reasoning.assumptions.relations import Relation, symbol_signs
from symint.verification.claim import Claim
from symint.verification.exact import reduce_with
from symint.verification.problem import Problem

BITS, POINTS, FEWEST_POINTS = 192, 96, 24
FAR_POINTS = 8  # of each size that is very large or very small
_NOT_ANALYTIC = frozenset({"Abs", "sign", "conjugate", "re", "im", *PIECEWISE_NAMES, *IMPULSE_NAMES} - {"sinc"})
_BY_A_ROOT = {"Abs": "sqrt(u**2)", "sign": "Piecewise(sqrt(u**2)/u, Ne(u, 0), 0, 1)"}


class Extension(NamedTuple):
    antiderivative: Expression
    conditions: tuple[Relation, ...]


def is_analytic(expression: Expression, names: frozenset[str]) -> bool:
    """Whether none of these symbols stands in a modulus, a step or the like."""
    calls = (node for node in nodes(expression) if isinstance(node, Call) and node.symbols & names)
    return not any(node.label in _NOT_ANALYTIC or node.label == "floor" for node in calls)


def analytic_form(expression: Expression, names: frozenset[str]) -> Expression:
    """Writes each modulus and sign of these symbols by a root, and drops the bars from logarithms."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if not (isinstance(node, Call) and node.symbols & names):
            return rebuild(node, arguments)
        if node.label in ("log", "Ci", "Chi") and node.argument.label == "Abs":
            return call(node.label, known[node.argument.arguments[0]])
        if node.label in ("Abs", "sign"):
            return formula(_BY_A_ROOT[node.label], u=arguments[0])
        return rebuild(node, arguments)

    known: dict[Expression, Expression] = {}
    return fold(expression, visit, known)


def extended(problem: Problem, answer: Extension, names: frozenset[str]) -> Extension | None:
    """Returns a form of an accepted answer that holds for all complex values of the named symbols, if it finds one.

    A condition on the sign of such a symbol then only says that it is not zero.
    """
    integrand, candidate = problem.integrand, analytic_form(answer.antiderivative, names)
    generic = _for_generic_values(candidate)
    steps = [node for node in nodes(generic) if isinstance(node, Call) and node.label == "floor"]
    if not is_analytic(replace(generic, dict.fromkeys(steps, HALF)), names):  # A floor is constant between its jumps.
        return None
    conditions = tuple(dict.fromkeys(_without_signs(answer.conditions, names)))
    known = [each for each in (*problem.assumptions, *conditions) if not each.expression.symbols & names]
    symbols = sorted(integrand.symbols | candidate.symbols | names)
    points = list(_points(symbols, names, Facts(tuple(known)), _far_scales(integrand)))
    difference = derivative(generic, problem.variable) - integrand
    agreeing = _count_of_agreements(difference, names, points)
    if agreeing is None:
        return None
    signs = Signs(symbol_signs(known) | dict.fromkeys(names, Sign.UNKNOWN))
    whole = Claim.of(integrand, generic, problem.variable, known)
    is_shown = agreeing >= FEWEST_POINTS or reduce_with(Rewriter(signs), whole).proved
    return Extension(candidate, conditions) if is_shown else None


def vanishes_off_the_axis(
    difference: Expression, names: frozenset[str], real: Sequence[Relation], whole: Sequence[Relation]
) -> bool:
    """Whether what is zero for real values of these symbols stays zero at complex ones that meet the relations.

    `real` is what the relations in `whole` say of real values. Without branch cuts, the identity theorem settles it.
    """

    def without_cases(node: Expression, arguments: list[Expression]) -> Expression:
        is_by_others = node.label == "Piecewise" and not any(each.symbols & names for each in arguments[1::2])
        return add(*arguments[::2]) if is_by_others and arguments else rebuild(node, arguments)

    if not is_analytic(fold(difference, without_cases), names):
        return False
    if not (far := _far_scales(difference)):
        return True
    parts = {name: symbol(name) + IMAGINARY_UNIT * symbol(_imaginary_part(name)) for name in names}
    bounds = [(Evaluator(to_primitives(substitute(each.expression, parts))), each.side) for each in whole if each.side]
    symbols = sorted(names.union(difference.symbols, *(each.expression.symbols for each in whole)))
    points = [
        point
        for point in _points(symbols, names, Facts(tuple(real)), far)
        if all(evaluate(point, BITS)[0].real * side > 0 for evaluate, side in bounds)
    ]
    return (_count_of_agreements(difference, names, points) or 0) >= FEWEST_POINTS


def _for_generic_values(expression: Expression) -> Expression:
    """Takes the first branch of each `Piecewise` that only sets a zero apart."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        is_generic = node.label == "Piecewise" and len(arguments) == 4 and arguments[1].label == "Ne"
        return arguments[0] if is_generic else rebuild(node, arguments)

    return fold(expression, visit)


def _without_signs(conditions: Sequence[Relation], names: frozenset[str]) -> Iterator[Relation]:
    for condition in conditions:
        if not condition.expression.symbols & names or condition.operator == "!=":
            yield condition
        elif condition.excludes_zero:
            yield Relation(collect(condition.expression), "!=")


def _far_scales(integrand: Expression) -> list[Fraction]:
    """Returns sizes beyond the integrand's numbers. A branch of sqrt(exp(x/100)) ends only where im(x) is 100*pi."""
    sizes = [abs(Fraction(node.label)) for node in nodes(integrand) if isinstance(node, Number) and node.label]
    reach = max([Fraction(10), *sizes, *(1 / each for each in sizes)])
    return [10 * reach, 100 * reach**2, 1 / (10 * reach)] if cuts(to_primitives(integrand)) else []


def _points(symbols: list[str], names: frozenset[str], facts: Facts, far: list[Fraction]) -> Iterator[Point]:
    """Yields points of several sizes in every quadrant. One in four is real, since branch cuts lie there."""
    draws = Random(0)
    near = product(range(POINTS // 4), map(Fraction, ("1/5", "1", "3", "11")))
    for index, scale in (*near, *product(range(FAR_POINTS), far)):
        point = {}
        for name in symbols:
            value = scale * Fraction(draws.randint(-1_500, 1_500) or 1, 1_009)
            point[name] = Fraction(draws.randint(-6, 6)) if name in facts.integers else value
            if (facts.signs.of(symbol(name)).value or 0) * point[name] < 0:
                point[name] *= -1
            point[_imaginary_part(name)] = scale * Fraction(draws.randint(-1_500, 1_500), 1_013) * bool(index % 4)
        if facts.allow(point, BITS):
            yield point


def _imaginary_part(name: str) -> str:
    return f"im({name})"


def _count_of_agreements(difference: Expression, names: frozenset[str], points: list[Point]) -> int | None:
    """Returns at how many points the difference is zero to many digits, or None if it is not zero at one."""
    parts = {name: symbol(name) + IMAGINARY_UNIT * symbol(_imaginary_part(name)) for name in names}
    evaluate, count = Evaluator(to_primitives(substitute(difference, parts))), 0
    for point in points:
        (ball,) = evaluate(point, BITS)
        if ball.is_finite() and is_nonzero(ball):
            return None
        count += bool(abs(ball) < 2.0 ** (-BITS // 2))
    return count
