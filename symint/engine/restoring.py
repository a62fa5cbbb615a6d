"""Writes a result in the caller's own parameters, where it was worked out in the halves of even or odd ones."""

from dataclasses import replace
from fractions import Fraction
from math import lcm

from symint.core.expression import (
    Expression,
    Product,
    fold,
    multiply,
    number,
    rebuild,
    split_coefficient,
    split_exponent,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute
from symint.presenting.result import Result
from symint.presenting.steps import Written
from symint.verification.problem import Problem
from symint.verification.verdict import Verification


def restored_result(result: Result, problem: Problem) -> Result:
    if not problem.halves:
        return result
    relations = tuple(each.mapped(lambda side: _restored(side, problem)) for each in result._relations)
    result = replace(result, conditions=list(map(str, relations)), _relations=relations)
    if result._expression is None:
        return result
    written = Written.of(expression := _restored(result._expression, problem))
    texts = {"value" if result.limits else "antiderivative": written.text}
    return replace(result, latex=written.latex, _expression=expression, **texts)  # type: ignore[arg-type]


def restored_verdict(verification: Verification, problem: Problem) -> Verification:
    if not problem.halves:
        return verification
    relations = tuple(each.mapped(lambda side: _restored(side, problem)) for each in verification.relations)
    witness: dict[str, float | Fraction] = {}
    for name, value in (verification.witness or {}).items():
        if half := problem.halves.get(name):
            (name,) = half.symbols
            value = 2 * value + (half is not symbol(name) / 2)
        witness[name] = value
    conditions = list(map(str, relations)) or verification.conditions
    return replace(verification, witness=witness or None, conditions=conditions, relations=relations)


def _restored(expression: Expression, problem: Problem) -> Expression:
    """Multiplies out each sum that holds a half, so that `(n - 1)/2 + 1` becomes `n/2 + 1/2`."""
    halves = {name: distribute(half) for name, half in problem.halves.items()}
    return fold(substitute(expression, halves), _tidied)


def _tidied(node: Expression, arguments: list[Expression]) -> Expression:
    node = rebuild(node, arguments)
    flat = collect(distribute(node)) if node.size < 12 else node
    node = flat if flat.size < node.size else node
    return collect(multiply(*map(_without_halves, node.arguments))) if _has_halved_factor(node) else node


def _has_halved_factor(node: Expression) -> bool:
    return isinstance(node, Product) and any(_without_halves(each) is not each for each in node.arguments)


def _without_halves(factor: Expression) -> Expression:
    """Writes a whole power of `n/2 + 1/2` as a number times that power of `n + 1`."""
    base, exponent = split_exponent(factor)
    scale = lcm(*(split_coefficient(each)[0].denominator for each in terms_of(base)))
    if len(terms_of(base)) == 1 or exponent.denominator != 1 or scale.bit_count() != 1 or scale == 1:
        return factor
    return distribute(scale * base) ** exponent / number(scale) ** exponent
