"""`Piecewise` as a sum of its values, each times a factor that is 1 where that value is chosen and 0 elsewhere."""

from collections.abc import Sequence

from symint.core.expression import (
    HALF,
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Sum,
    add,
    call,
    fold,
    nodes,
    number,
    rebuild,
)
from symint.core.expression.formulas import fill
from symint.core.expression.signs import Sign, Signs


def branches(arguments: Sequence[Expression]) -> list[tuple[Expression, Expression]]:
    """The arguments of `Piecewise` as pairs of a value and its condition."""
    return list(zip(arguments[::2], arguments[1::2], strict=True))


def without_constant_conditions(name: str, arguments: Sequence[Expression]) -> Expression:
    """A call of `Piecewise`, `And`, `Or` or `Not`, less what is plainly true or false in it."""
    if name == "Not":
        return 1 - arguments[0] if isinstance(arguments[0], Number) else call(name, *arguments)
    if name != "Piecewise":
        neutral, decisive = (ONE, ZERO) if name == "And" else (ZERO, ONE)
        kept = [each for each in arguments if each is not neutral] or [neutral]
        return decisive if decisive in kept else call(name, *kept) if len(kept) > 1 else kept[0]
    kept = []
    for value, condition in branches(arguments):
        if condition is not ZERO and ONE not in kept[1::2]:
            kept += [value, condition]
    return kept[0] if kept[1:2] == [ONE] else call(name, *(kept or arguments))


def as_sum(node: Call) -> Expression:
    """The first condition that holds chooses the value. Where none holds, the sum divides by zero."""
    terms = []
    reached: Expression = ONE  # 1 where no earlier condition holds
    for value, condition in branches(node.arguments):
        if condition is ZERO:
            continue
        holds = _confined(condition, reached)
        terms.append(ZERO if value is ZERO else reached * holds * _confined(value, reached * holds))
        if condition is ONE:
            return add(*terms)
        reached = reached * (1 - holds)
    return add(*terms) / (1 - reached)


def _confined(expression: Expression, indicator: Expression) -> Expression:
    """The same value where the indicator is 1, and a finite real one where it is 0.

    A branch that is not chosen must not make the sum undefined. So there, each part that could be undefined or
    complex is given a harmless argument.
    """

    def switched(argument: Expression, harmless: Expression) -> Expression:
        return indicator * argument + (1 - indicator) * harmless

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Power) and _is_partial_power(node):
            arguments[0] = switched(arguments[0], ONE)
        elif isinstance(node, Call) and _is_partial_call(node):
            least, _ = node.function.real_on or (None, None)
            arguments[-1] = switched(arguments[-1], number(least or 0) + HALF)
        return rebuild(node, arguments)

    return expression if indicator is ONE else fold(expression, visit)


def _is_partial_power(node: Power) -> bool:
    if isinstance(node.exponent, Number) and node.exponent.label > 0:
        return not isinstance(node.exponent.label, int) and Signs().of(node.base) is not Sign.POSITIVE
    return not _exceeds_zero(node.base)


def _is_partial_call(node: Call) -> bool:
    function = node.function
    return bool(function.real_on) or not all(_exceeds_zero(fill(pole, node)) for pole in function.poles)


def _exceeds_zero(expression: Expression) -> bool:
    constant = expression.arguments[-1] if isinstance(expression, Sum) else expression
    return isinstance(constant, Number) and constant.label > 0 and Signs().of(expression) is Sign.POSITIVE


def with_each_branch(expression: Expression) -> list[Expression]:
    """The expression, and the value of each branch of a `Piecewise` in it."""
    found = (node for node in nodes(expression) if isinstance(node, Call) and node.label == "Piecewise")
    return [expression, *(value for node in found for value in node.arguments[::2])]
