"""Writes I*sqrt(a) as sqrt(-a), where that takes I out of an answer.

The poles of 1/(a + x**2) are ±I*sqrt(a), and they are also ±sqrt(-a). The second spelling serves for either sign of a,
and it is real wherever the poles are.
"""

from collections.abc import Iterator
from fractions import Fraction

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import is_rational
from symint.core.expression import IMAGINARY_UNIT, Call, Expression, Power, fold, nodes, split_exponent
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced

MAX_RADICANDS = 3


def with_negated_radicands(answer: Expression, integrand: Expression) -> Iterator[Expression]:
    """Yields the forms without I in which one constant radicand has changed its sign."""
    own = set(nodes(integrand))
    powers = {node: split_exponent(node) for node in nodes(answer)}
    roots = {node: power for node, power in powers.items() if power[1].denominator > 1 and _is_constant(power[0])}
    for radicand in list(dict.fromkeys(base for base, _ in roots.values()))[:MAX_RADICANDS]:
        counts = {node: 2 * Fraction(count) for node, (base, count) in roots.items() if base is radicand}
        if own.isdisjoint(counts) and all(count.denominator == 1 for count in counts.values()):
            negated = distribute(-radicand)
            images = {node: collect((-IMAGINARY_UNIT) ** int(n) * negated ** (n / 2)) for node, n in counts.items()}
            if not _has_unit(form := _cancelled(fold(replaced(answer, images), _with_cancelled_arguments))):
                yield form


def _is_constant(radicand: Expression) -> bool:
    return bool(radicand.symbols) and "x" not in radicand.symbols


def _has_unit(expression: Expression) -> bool:
    return IMAGINARY_UNIT in nodes(expression)


def _with_cancelled_arguments(node: Expression, arguments: list[Expression]) -> Expression:
    is_function = isinstance(node, Call) or (isinstance(node, Power) and not isinstance(node.exponent.label, int))
    return recollect(node, list(map(_cancelled, arguments)) if is_function else arguments)


def _cancelled(expression: Expression) -> Expression:
    """Returns an expression without the factors I that cancel between its sums, if they all do."""
    if not _has_unit(expression) or any(isinstance(each, Call) and _has_unit(each) for each in nodes(expression)):
        return expression
    plain = together(expression) if is_rational(expression) else expand(expression, "x", powers=False)
    return expression if _has_unit(plain) else plain
