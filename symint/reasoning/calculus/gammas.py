"""Shortens products of gamma functions, by the recurrence, the reflection formula and the duplication formula."""

from itertools import permutations

from symint.core.expression import (
    HALF,
    ZERO,
    Call,
    Expression,
    Product,
    Sum,
    factors_of,
    fold,
    multiply,
    nodes,
    split_exponent,
)
from symint.core.expression.collecting import collect, distribute, recollect
from symint.core.expression.formulas import formula
from symint.core.expression.tidy import in_prime_powers
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.hypergeometric import whole_difference
from symint.reasoning.identities.matching import matches
from symint.reasoning.identities.rows import filled
from symint.reasoning.identities.special import DIGAMMA_REFLECTIONS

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
    return min(product, collect(next(in_prime_powers(product), product)), key=lambda each: each.size)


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
    for row in DIGAMMA_REFLECTIONS if any(node.label == "polygamma" for node in nodes(total)) else ():
        for match in matches(row.pattern, total):
            if any(each.symbols for each in match.values.values()):
                return match.with_image(filled(row.template, match.values))
    return None
