"""Sums of a function over whole values of x."""

import math

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import is_rational
from symint.core.expression import INFINITY, MINUS_ONE, ONE, ZERO, Expression, X, add, call, number
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.primitives import to_primitives
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.convergence import converges_at
from symint.reasoning.calculus.flats import signs_in
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.calculus.hypergeometric import hypergeometric
from symint.reasoning.calculus.integrals import at
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.poles import differentiated, poles_of
from symint.reasoning.calculus.sums import antidifference


def infinite_sum(term: Expression, case: Case) -> Expression:
    """Returns the sum from x = 0 on. Raises `UndecidedError` unless it converges, and a closed form is found."""
    _require_no_sign(term)
    if partial := antidifference(term, X):
        if (found := limit(partial, INFINITY, -1, case)).kind != "finite":
            raise UndecidedError
        return found.value - at(partial, MINUS_ONE)
    if not is_rational(term):
        return _of_hypergeometric(collect(to_primitives(term)), case)
    if converges_at(term, INFINITY, -1, case) is not Truth.TRUE:
        raise UndecidedError
    return -at(partial_sum(term, case), MINUS_ONE)  # the polygamma functions then vanish at infinity, or cancel there


def partial_sum(term: Expression, case: Case) -> Expression:
    """S with S(x) - S(x - 1) = term. A rational function is summed by its partial fractions."""
    _require_no_sign(term)
    sums, rest = list[Expression](), term
    for root, order, cofactor in poles_of(term, case) if is_rational(term) else ():
        for rank in range(order):
            coefficient = at(differentiated(cofactor, order - rank - 1, X), root) / math.factorial(order - rank - 1)
            sums.append(
                coefficient * (-1) ** rank * call("polygamma", number(rank), X + 1 - root) / math.factorial(rank)
            )
            rest -= coefficient / (X - root) ** (rank + 1)
    if (polynomial := antidifference(together(rest) if sums else rest, X)) is None:
        raise UndecidedError
    return collect(add(polynomial, *sums))


def _require_no_sign(term: Expression) -> None:
    """Algebra ignores the isolated zeros of a sign's argument, but in a sum each of them is a whole term."""
    if any("x" in sign.symbols for sign in signs_in(term)):
        raise UndecidedError


def _of_hypergeometric(term: Expression, case: Case) -> Expression:
    """The ratio of neighbouring terms is rational, and tends to less than 1 in modulus."""
    ratio = together(with_fewer_gammas(at(term, X + 1) / term, case))
    if not is_rational(ratio) or (far := limit(ratio, INFINITY, -1, case)).kind != "finite":
        raise UndecidedError
    if case.compare(simplify(call("Abs", far.value), case), ONE) >= 0:
        raise UndecidedError
    above, below = (
        [distribute(-root) for root, order, _ in poles_of(collect(side), case) for _ in range(order)]
        for side in (1 / ratio, ratio)
    )
    z = limit(collect(ratio * X ** (len(below) - len(above))), INFINITY, -1, case).value
    if (series := hypergeometric([*above, ONE], below, z, case)) is None or (first := at(term, ZERO)) is ZERO:
        raise UndecidedError
    return first * series
