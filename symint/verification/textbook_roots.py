"""Reads a power as a textbook does: it is real if its exponent has an odd denominator."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from symint.core.algebra.quotients import as_fraction
from symint.core.expression import IMAGINARY_UNIT, ONE, Expression, call, fold, nodes, rebuild
from symint.core.expression.collecting import expand
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import cuts, to_primitives
from symint.core.expression.real_roots import principal_odd_roots, symbolic_roots, with_real_powers
from symint.core.numerics.balls import value_at
from symint.core.syntax.bounds import Bounds, free_symbols
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.verification.ranges import with_ranges

BITS = 128


def may_differ_in_a_book(expression: Expression) -> bool:
    return bool(principal_odd_roots(expression) or symbolic_roots(expression))


def as_in_a_book(
    expression: Expression, assumptions: Sequence[Relation], limits: Sequence[Bounds] = (), is_definite: bool = True
) -> Expression:
    """Makes the odd roots real, apart from those whose radicand is complex or is never negative.

    `limits` are those of an integrand. An indefinite integral keeps x**(1/n) as it is, since both kinds of root have
    the same antiderivative.
    """
    if not may_differ_in_a_book(expression):
        return expression
    variables = {each.variable for each in limits}
    nonreal = {each.expression.label for each in assumptions if each.operator in ("complex", "nonreal")}
    are_real = all(nonreal.isdisjoint(each.symbols) and IMAGINARY_UNIT not in nodes(*each[1:]) for each in limits)
    if not are_real:
        nonreal |= variables
    own = [each for each in assumptions if variables.isdisjoint(each.expression.symbols)]
    known = Assumptions.of(with_ranges(own, limits) if are_real else own)

    def stays_principal(base: Expression) -> bool:
        if not nonreal.isdisjoint(base.symbols) or known.ask(Relation(base, ">=")) is Truth.TRUE:
            return True
        # With parameters, the root must be real for those that make it so. The result has a warning about the others.
        return not (base.symbols and free_symbols(base, limits)) and is_complex_somewhere(base, known)

    if is_definite:
        expression = _with_symbolic_roots(expression, known, stays_principal)
    return with_real_powers(expression, stays_principal)


def is_complex_somewhere(radicand: Expression, known: Assumptions) -> bool:
    """Whether it is seen to leave the real axis, as 1 + sqrt(x) does for x < 0, where it has no real root."""
    if known.signs.is_real(primitive := to_primitives(radicand)):
        return False
    from symint.verification.values.regions import settings_of

    with suppress(*GIVES_UP):
        settings = settings_of(known, radicand.symbols, cuts(primitive))[0] if radicand.symbols else [{}]
        return any(not value_at(primitive, each, BITS).imag.contains(0) for each in settings)
    return False


def _with_symbolic_roots(
    expression: Expression, known: Assumptions, stays_principal: Callable[[Expression], bool]
) -> Expression:
    """Makes x**(1/n) real if n is odd, and x**(n/3) if n is whole."""
    if not (roots := {each for each in symbolic_roots(expression) if each.arguments[1].symbols <= known.integers}):
        return expression

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        numerator = _numerator_over_odd(arguments[1], known) if node in roots else None
        if numerator is None or stays_principal(base := arguments[0]):
            return rebuild(node, arguments)
        sign = call("sign", base) ** (ONE if _is_even(numerator - 1, known) else numerator)
        return (ONE if _is_even(numerator, known) else sign) * call("Abs", base) ** arguments[1]

    return fold(expression, visit)


def _numerator_over_odd(exponent: Expression, known: Assumptions) -> Expression | None:
    """Returns the numerator of a quotient of whole numbers, if its denominator is always odd and is not 1."""
    with suppress(*GIVES_UP):
        field, ratio = as_fraction(exponent)
        numerator, denominator = field.express(ratio.numerator), field.express(ratio.denominator)
        if denominator is not ONE and known.is_integer(numerator) and _is_even(denominator - 1, known):
            return numerator
    return None


def _is_even(whole: Expression, known: Assumptions) -> bool:
    return known.is_integer(expand(whole / 2))
