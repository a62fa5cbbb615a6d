"""Integrals of a power of x times one or two functions whose Mellin transforms are known.

With one function the integral is its transform, and with two it is their convolution. An integral from 0 to 1, or from
1 on, has a function that is zero elsewhere: that makes the beta function. Some products count as one function.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from symint.core.expression import INFINITY, ZERO, Expression, add, substitute, terms_of
from symint.core.expression.collecting import collect, distribute
from symint.reasoning.calculus.barnes import S, barnes_integral
from symint.reasoning.calculus.cases import EPSILON, FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.calculus.hypergeometric import has_series
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.mellin.binomials import by_euler, by_picard, is_appell
from symint.reasoning.calculus.mellin.forms import more_forms, plain_forms, regrouped
from symint.reasoning.calculus.mellin.kernels import CUTOFFS, DELTA, MAX_TERMS, Factors, Kernel, groupings
from symint.reasoning.calculus.mellin.table import EXPONENTIAL
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.poles import differentiated
from symint.solving.definite.moves import Context, Moves
from symint.solving.definite.regularisation import without_epsilon


def by_transforms(integral: Integral, context: Context) -> Moves:
    """Takes the functions as they are written, and yields only values in named functions."""
    for move in _moves(integral, plain_forms(integral.integrand, partial(context.simplified, integral)), context.case):
        if has_series(integral.integrand) or not has_series(move.known):
            yield move


def by_g_functions(integral: Integral, context: Context) -> Moves:
    """Also tries other spellings of the functions, and a value may hold `hyper`."""
    yield from _moves(
        integral, more_forms(integral.integrand, partial(context.simplified, integral), context.case), context.case
    )


def _moves(integral: Integral, forms: Iterator[Expression], case: Case) -> Moves:
    if integral.ends != (ZERO, INFINITY) and integral.ends not in CUTOFFS:
        return
    seen = set[Expression]()
    for form in forms:
        if form in seen or len(terms_of(form)) > MAX_TERMS:
            continue
        seen.add(form)
        with suppress(*FAILS):
            with case.attempt() as findings:
                products = [Factors(regrouped(term), integral.ends, case) for term in terms_of(form)]
                value = _total(products, case)
            case.adopt(findings)
            yield Move(_rule(products), value)


def _rule(products: Sequence[Factors]) -> str:
    names = [[kernel.name for kernel in each.kernels] for each in products]
    if all(each == [EXPONENTIAL] for each in names):
        return "gamma function"
    if all(len(each) == 1 and each[0].endswith("**a") for each in names):
        return "beta function"
    return "Mellin convolution" if any(len(each) > 1 for each in names) else "Mellin transform"


def _total(products: list[Factors], case: Case) -> Expression:
    if not all(next(groupings(each.kernels, 2), None) is not None or is_appell(each.kernels) for each in products):
        raise UndecidedError
    if not any(each.logarithms or each.own_logarithms for each in products):
        with suppress(*FAILS):
            value = with_fewer_gammas(add(*(_value(each, ZERO, case) for each in products)), case)
            if case.ball(value).is_finite():
                return value
    terms = (
        differentiated(differentiated(_value(each, EPSILON, case), each.logarithms), each.own_logarithms, DELTA)
        for each in products
    )
    return without_epsilon(substitute(add(*terms), {DELTA.label: EPSILON}), case)


def _value(term: Factors, shift: Expression, case: Case) -> Expression:
    s = distribute(term.power + 1 + shift)
    for kernels in groupings(term.kernels, 2):
        with suppress(*FAILS):
            return term.constant * integral_of(kernels, s, case)
    if is_appell(term.kernels):
        return term.constant * by_picard(term.kernels, s, case)
    raise UndecidedError


def integral_of(kernels: Sequence[Kernel], s: Expression, case: Case) -> Expression:
    """Returns the integral of x**(s - 1) times at most two kernels over the half line, or raises `UndecidedError`."""
    if len(kernels) < 2:  # a power alone adds nothing, since its two halves cancel
        return collect(kernels[0].transform(s, case)) if kernels else ZERO
    first, second = sorted(kernels, key=lambda each: not each.grows(case))
    value = by_euler(first, second, s, case) or by_euler(second, first, s, case)
    if value is None or has_series(value):
        with suppress(*(FAILS if value else ())):
            inner = S * case.sign(first.power)  # the series of the first kernel then lies on the left
            found = barnes_integral(
                first.transform(inner, case) * second.transform(s - inner, case), case, first.grows(case)
            )
            value = value if value and has_series(found) else found
    return simplify(value or ZERO, case)
