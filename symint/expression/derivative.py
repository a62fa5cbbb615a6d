"""Differentiation with respect to a real variable."""

from symint.expression import (
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Product,
    RootSum,
    Sum,
    add,
    call,
    fold,
    multiply,
    power,
    rebuild,
)
from symint.expression.formulas import fill, formula, paired
from symint.expression.sharing import memo
from symint.expression.signs import Signs


def derivative(expression: Expression, variable: str) -> Expression:
    """The derivative, unsimplified. It is right wherever the expression is smooth and the result is defined."""
    signs = Signs()

    def visit(node: Expression, slopes: list[Expression]) -> Expression:
        if variable not in node.symbols or (slopes and all(slope is ZERO for slope in slopes)):
            return ZERO
        match node:
            case Sum():
                return add(*slopes)
            case Product(factors):
                if factors[0] is ZERO:
                    return ZERO
                moving = [index for index, slope in enumerate(slopes) if slope is not ZERO]
                return add(*(multiply(*factors[:index], slopes[index], *factors[index + 1 :]) for index in moving))
            case Power(base, exponent):
                terms = []
                if slopes[0] is not ZERO:
                    lowered = add(exponent, MINUS_ONE)
                    terms.append(multiply(exponent, ONE if lowered is ZERO else power(base, lowered), slopes[0]))
                if slopes[1] is not ZERO:
                    terms.append(multiply(node, call("log", base), slopes[1]))
                return add(*terms)
            case Call("Piecewise"):
                slopes[1::2] = node.arguments[1::2]
                return rebuild(node, slopes)
            case Call() if (pair := paired(node)) is not node:
                return fold(pair, visit, known)
            case Call():
                return _chain_rule(node, slopes, signs)
            case RootSum():
                return rebuild(node, slopes)
        return ONE

    known: dict[Expression, Expression] = memo(("derivative", variable))
    return fold(expression, visit, known)


def _chain_rule(node: Call, slopes: list[Expression], signs: Signs) -> Expression:
    function = node.function
    if function.complex_derivative and not signs.is_real(node.argument):
        return formula(function.complex_derivative, u=node.argument, du=slopes[0])
    moving = [index for index, slope in enumerate(slopes) if slope is not ZERO]
    partials = {index: fill(function.partials[index], node) for index in moving}
    return add(*(slopes[index] * partial for index, partial in partials.items() if partial is not ZERO))
