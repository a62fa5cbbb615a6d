"""Differentiation with respect to a real variable."""

from functools import cache

from symint.core.expression import (
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Product,
    Root,
    RootSum,
    Sum,
    add,
    call,
    fold,
    multiply,
    power,
    rebuild,
)
from symint.core.expression.formulas import fill, formula, paired
from symint.core.expression.functions.unknown import Unknown
from symint.core.expression.primitives import to_primitives
from symint.core.expression.sharing import lasting, table
from symint.core.expression.signs import Signs
from symint.errors import InputError


@lasting
def derivative(expression: Expression, variable: str, in_primitives: bool = False) -> Expression:
    """The derivative, unsimplified. It is right wherever the expression is smooth and the result is defined."""
    signs = Signs()

    def visit(node: Expression, rates: list[Expression]) -> Expression:
        if variable not in node.symbols or (rates and all(rate is ZERO for rate in rates)):
            return ZERO
        match node:
            case Sum():
                return add(*rates)
            case Product(factors):
                if factors[0] is ZERO:
                    return ZERO
                moving = [index for index, rate in enumerate(rates) if rate is not ZERO]
                return add(*(multiply(*factors[:index], rates[index], *factors[index + 1 :]) for index in moving))
            case Power(base, exponent):
                terms = []
                if rates[0] is not ZERO:
                    lowered = add(exponent, MINUS_ONE)
                    terms.append(multiply(exponent, ONE if lowered is ZERO else power(base, lowered), rates[0]))
                if rates[1] is not ZERO:
                    terms.append(multiply(node, call("log", base), rates[1]))
                return add(*terms)
            case Call("Piecewise"):
                rates[1::2] = node.arguments[1::2]
                return rebuild(node, rates)
            case Call("log", Call("Abs", inner)) if not signs.is_real(inner):
                return formula("(u + conjugate(u))/2", u=known[inner] / inner)  # the real part of log(inner)'s
            case Call("re" | "im"):
                return rebuild(node, rates)
            case Call("Ci" | "Chi" as name, Call("Abs", inner)) if signs.is_real(inner):
                return _chain_rule(call(name, inner), [known[inner]], signs, in_primitives)  # Ci' is odd
            case Call() if (pair := paired(node)) is not node:
                return fold(pair, visit, known)
            case Call():
                return _chain_rule(node, rates, signs, in_primitives)
            case RootSum() | Root():
                if isinstance(node, Root) or any(rate is not ZERO for rate in rates[1:]):
                    raise InputError("unsupported", "the polynomial of a RootSum must not hold the variable")
                return rebuild(node, [rates[0], *node.arguments[1:]])
        return ONE

    known: dict[Expression, Expression] = table("derivative", variable, in_primitives)
    return fold(expression, visit, known)


def primitive_derivative(expression: Expression, variable: str) -> Expression:
    """Of an expression of primitives, in primitives. A spec's formula may hold others, as Shi's holds sinh."""
    return derivative(expression, variable, in_primitives=True)


def _chain_rule(node: Call, rates: list[Expression], signs: Signs, in_primitives: bool) -> Expression:
    function = node.function
    if function.complex_derivative and not signs.is_real(node.argument):
        return formula(function.complex_derivative, u=node.argument, du=rates[0])
    moving = [index for index, rate in enumerate(rates) if rate is not ZERO]
    partials = {index: _partial(node, index) for index in moving}
    if in_primitives and not all(map(_is_in_primitives, function.partials)):
        partials = {index: to_primitives(partial) for index, partial in partials.items()}
    return add(*(rates[index] * partial for index, partial in partials.items() if partial is not ZERO))


@cache
def _is_in_primitives(text: str) -> bool:
    return not text or to_primitives(template := formula(text)) is template


def _partial(node: Call, index: int) -> Expression:
    if unknown := Unknown.of(node.label):
        return call(unknown.differentiated(index).label, *node.arguments)
    if not (text := node.function.partials[index]):
        raise InputError("unsupported", f"argument {index + 1} of {node.label} must not hold the variable")
    return fill(text, node)
