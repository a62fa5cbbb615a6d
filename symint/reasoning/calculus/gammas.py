"""Shortens products of gamma functions, by the recurrence, the reflection formula and the duplication formula."""

from itertools import permutations

from symint.core.expression import (
    HALF,
    ZERO,
    Call,
    Expression,
    Number,
    Product,
    Sum,
    factors_of,
    fold,
    multiply,
    number,
    split_exponent,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, recollect
from symint.core.expression.formulas import formula
from symint.core.expression.values import primes
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.hypergeometric import whole_difference

MAX_STEPS = 4


def with_fewer_gammas(expression: Expression, case: Case) -> Expression:
    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        while isinstance(node, Product) and (shorter := _shortened(node, case)):
            node = collect(shorter)
        node = _in_prime_powers(node) if isinstance(node, Product) else node
        while isinstance(node, Sum) and (shorter := _reflected(node)):
            node = distribute(shorter)
        return node

    return fold(collect(expression), visit)


def _in_prime_powers(product: Expression) -> Expression:
    """Joins powers such as 2**a and (1/4)**b, if that shortens the product."""
    factors = []
    for factor in factors_of(product):
        base, exponent = base_and_exponent(factor)
        if isinstance(base, Number) and base.label > 0 and exponent.symbols:
            factors += [prime ** distribute(count * exponent) for prime, count in primes(base.label)]
        else:
            factors.append(factor)
    return min(product, collect(multiply(*factors)), key=lambda each: each.size)


def _shortened(product: Expression, case: Case) -> Expression | None:
    powers = map(split_exponent, factors_of(product))
    gammas = [(base, count) for base, count in powers if isinstance(base, Call) and base.label == "gamma"]
    for (first, count), (second, other_count) in permutations(gammas, 2):
        u, v = first.argument, second.argument
        if (steps := whole_difference(u, v)) is not None and 0 < steps <= MAX_STEPS:
            return product * (second * multiply(*(v + step for step in range(steps))) / first) ** count
        if count * other_count <= 0 or count**2 > other_count**2:
            continue
        if (total := whole_difference(u + v, ZERO)) is not None and abs(total) <= MAX_STEPS:
            if total == 1 and not case.assumptions.is_integer(u):
                return product * (formula("pi/sin(pi*u)", u=u) / (first * second)) ** count
            if total != 1 and not case.assumptions.is_integer(u):
                text = "(u - 1)*gamma(u - 1)" if total > 1 else "gamma(u + 1)/u"
                return product * (formula(text, u=u) / first) ** count
        if distribute(v - u) is HALF and u.symbols:
            return product * (formula("2**(1 - 2*u)*sqrt(pi)*gamma(2*u)", u=u) / (first * second)) ** count
    return None


def _reflected(total: Sum) -> Expression | None:
    """Writes polygamma(0, 1 - u) - polygamma(0, u) as a cotangent, if the sum holds that."""
    weights = {
        factor: collect(term / factor)
        for term in total.arguments
        for factor in factors_of(term)
        if isinstance(factor, Call) and factor.label == "polygamma" and factor.argument is ZERO and factor.symbols
    }
    for first, second in permutations(weights, 2):
        u, v = first.arguments[1], second.arguments[1]
        if (whole := expand(u + v).label) in (1, 2) and distribute(weights[first] + weights[second]) is ZERO:
            difference = formula("pi*cot(pi*v) + (k - 1)/(u - 1)", u=u, v=v, k=number(whole))
            return total + weights[first] * difference - weights[first] * first - weights[second] * second
    return None
