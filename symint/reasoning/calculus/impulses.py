"""The terms of an integrand that hold `DiracDelta`. An impulse at a limit counts half, as in SymPy."""

from collections.abc import Iterator
from contextlib import suppress

from symint.core.algebra.shapes import calls
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import HALF, INFINITIES, ONE, ZERO, Call, Expression, X, add, call, terms_of
from symint.core.expression.collecting import collect, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import IMPULSE_NAMES
from symint.errors import InputError
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral, at, is_approximate
from symint.reasoning.calculus.limits import is_continuous_at
from symint.reasoning.calculus.pieces import has_steps, pieces_of, zeros_of
from symint.reasoning.calculus.places import in_order

MAX_ORDER = 20  # of a derivative


def require_no_outer_impulse(integral: Integral, outer: frozenset[str], case: Case) -> None:
    """Raises `UndecidedError` if the integral may hold an impulse in a variable of an enclosing integral.

    Sifting would miss it, since it shows at single values of that variable. One arises where an argument is zero for
    every x, as that of `DiracDelta(x*y)` is, and where the derivative of an impulse meets a limit or another impulse.
    """
    ends = integral.low.symbols | integral.high.symbols
    for impulse in calls(integral.integrand, *IMPULSE_NAMES):
        slope = collect(derivative(argument := impulse.argument, "x"))
        if impulse.arguments[1:] not in ((), (ZERO,)):
            meets_nothing = not slope.symbols & {"x", *outer} and all(end in INFINITIES for end in integral.ends)
            if outer & (argument.symbols | ends) and not meets_nothing:
                raise UndecidedError
        elif outer & slope.symbols:
            fixed = (each for each in coefficients_in(argument, X) or () if outer.isdisjoint(each.symbols))
            case.exclude(next((each for each in fixed if each is not ZERO), ZERO))


def split_impulses(integral: Integral, case: Case) -> tuple[Expression, Integral]:
    """What they add up to, and the integral of the other terms."""
    values, others = list[Expression](), []
    for term in terms_of(expand(integral.integrand, "x", powers=False)):
        if impulses := calls(term, *IMPULSE_NAMES):
            values += (each for each, _ in strengths(collect(term / impulses[0]), impulses[0], integral, case))
        else:
            others.append(term)
    return simplify(add(*values), case), integral.of(add(*others))


def strengths(
    weight: Expression, impulse: Call, integral: Integral, case: Case
) -> Iterator[tuple[Expression, Expression]]:
    """Yields what the weighted impulse adds at each of its places, with the place."""
    argument, order = impulse.argument, impulse.arguments[1].label if impulse.arguments[1:] else 0
    if calls(weight, *IMPULSE_NAMES) or has_steps(argument) or order not in range(MAX_ORDER):
        raise UndecidedError
    pieces = pieces_of(integral.of(argument), case)
    if not all(piece.interior(case).shows_real(argument) for piece in pieces):
        raise UndecidedError
    rate = collect(derivative(argument, "x"))
    weights = [weight]
    for _ in range(order):  # by parts
        weights.append(weight := collect(-derivative(weight / rate, "x")))
    shares: dict[Expression, Expression] = dict.fromkeys(in_order(zeros_of(argument, integral, case), case), ONE)
    for end in integral.ends:
        with suppress(InputError):  # the argument has a pole there
            is_finite = end not in INFINITIES and case.ball(at(argument, end)).is_finite()
            if is_finite and not case.sign(simplify(at(argument, end), case)):
                shares[end] = HALF
    for place, share in shares.items():
        if is_approximate(place) or not case.is_zero(simplify(at(argument, place), case)):
            raise UndecidedError
        if order and share is HALF:  # the parts would leave an impulse at the limit
            raise UndecidedError
        if not all(is_continuous_at(each, place, case) for each in (rate, *weights)):
            raise UndecidedError
        case.exclude(slope := simplify(at(rate, place), case))
        yield share * at(weight, place) / call("Abs", slope), place
