"""What follows from a classical function being a polynomial, as it is when its degree is whole and not negative."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from symint.core.algebra.holonomic import POLYNOMIAL_LADDERS, Kernel, at_call, companion_of
from symint.core.algebra.shapes import varies
from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    replace,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.limits import limit


def polynomials_in(expression: Expression, case: Case) -> list[Call]:
    """Returns the calls of a symbolic whole degree that are polynomials in this case, and records why they are."""
    if not case.assumptions.integers:
        return []
    named = (node for node in nodes(expression) if isinstance(node, Call) and node.label in POLYNOMIAL_LADDERS)
    return [node for node in named if not isinstance(node.arguments[0], Number) and is_polynomial_call(node, case)]


def is_polynomial_call(node: Expression, case: Case) -> bool:
    degree = node.arguments[0]
    if any(map(varies, node.arguments[:-1])) or not case.assumptions.is_integer(degree):
        return False
    return case.approximately(degree) >= 0 and case.sign(distribute(degree + 1)) > 0


def masked(expression: Expression, case: Case) -> tuple[Expression, dict[str, Kernel]]:
    """Returns the expression with a symbol for each polynomial of a symbolic degree, and what each stands for."""
    named = {f"polynomial{index}'": Kernel(node) for index, node in enumerate(polynomials_in(expression, case))}
    if not named:
        return expression, named
    return replace(expression, {kernel.node: symbol(name) for name, kernel in named.items()}), named


def by_monomial(expression: Expression, names: Collection[str]) -> dict[Expression, Expression]:
    """Returns the coefficient of each product of these symbols. Raises `UndecidedError` unless it is a polynomial."""
    for name in names:
        expression = expand(expression, name)
    found: dict[Expression, list[Expression]] = {}
    for term in terms_of(expression):
        own = [each for each in factors_of(term) if not each.symbols.isdisjoint(names)]
        if not all(base.label in names and isinstance(k, int) and k > 0 for base, k in map(split_exponent, own)):
            raise UndecidedError
        found.setdefault(multiply(*own), []).append(multiply(*(each for each in factors_of(term) if each not in own)))
    return {monomial: collect(add(*parts)) for monomial, parts in found.items()}


def smooth_parts(expression: Expression, case: Case) -> list[Expression]:
    """Returns functions without such polynomials. The expression is analytic wherever all of them are."""
    plain, named = masked(expression, case)
    if named:
        arguments = (part for kernel in named.values() for part in kernel.node.arguments)
        with suppress(UndecidedError):
            return [*by_monomial(plain, named).values(), *arguments]
    return [expression]


def growth(monomial: Expression, named: Mapping[str, Kernel], end: Expression, side: int, case: Case) -> Expression:
    """Returns a function of which the product of polynomials is a bounded multiple near the end.

    A polynomial is bounded where its argument is, and else grows no faster than the power of its degree.
    """
    bounds = []
    for base, count in map(split_exponent, factors_of(monomial) if monomial is not ONE else ()):
        degree, *_, argument = named[str(base.label)].node.arguments
        if (found := limit(argument, end, side, case)).kind == "oscillating":
            raise UndecidedError
        if found.kind == "infinite":
            bounds.append(distribute(case.sign(found.value) * argument) ** (count * degree))
    return collect(multiply(*bounds))


def value_at_argument(kernel: Kernel, argument: Expression, case: Case) -> Expression:
    """Returns a polynomial or its companion at another argument, in closed form at a singular point of its equation."""
    ladder = POLYNOMIAL_LADDERS[name := str(kernel.node.label)]
    node = call(name, *kernel.node.arguments[:-1], argument)
    if not (isinstance(argument.label, int) and (text := ladder.values.get(argument.label))):
        return companion_of(node) if kernel.is_companion else node
    value = at_call(text, node)
    if not kernel.is_companion:
        return value
    _, of_y, of_w = (collect(at_call(each, node)) for each in ladder.equation)
    case.exclude(of_w)
    return ZERO - of_y * value / of_w
