"""Integrals of a power of x times one or two functions whose Mellin transforms are known.

With one function the integral is its transform, and with two it is their convolution. An integral from 0 to 1, or from
1 on, has a function that is zero elsewhere: that makes the beta function. Some products count as one function.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls
from symint.core.expression import INFINITY, ZERO, Expression, add, call, substitute, terms_of
from symint.core.expression.angles import CIRCULAR, in_exponentials, products_to_sums
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.barnes import S, barnes_integral
from symint.reasoning.calculus.cases import EPSILON, FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.calculus.hypergeometric import has_series, series_sum
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.poles import differentiated
from symint.solving.definite.forms import regrouped, with_lowest_powers
from symint.solving.definite.kernels import CUTOFFS, DELTA, MAX_TERMS, Factors, Kernel, groupings, spellings
from symint.solving.definite.mellin_table import BINOMIAL, EXPONENTIAL, UP_TO_ONE
from symint.solving.definite.moves import Context, Moves
from symint.solving.definite.regularisation import without_epsilon


def by_transforms(integral: Integral, context: Context) -> Moves:
    """Takes the functions as they are written, and yields only values in named functions."""
    for move in _moves(integral, _forms(integral, context), context.case):
        if has_series(integral.integrand) or not has_series(move.known):
            yield move


def by_g_functions(integral: Integral, context: Context) -> Moves:
    """Also tries other spellings of the functions, and a value may hold `hyper`."""
    yield from _moves(integral, _more_forms(integral, context), context.case)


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


def _forms(integral: Integral, context: Context) -> Iterator[Expression]:
    for is_simplified in (False, True):
        with suppress(*FAILS):
            yield (form := context.simplified(integral) if is_simplified else integral.integrand)
            yield expand(form, "x")
            yield expand(with_lowest_powers(form), "x")
            yield products_to_sums(expand(in_exponentials(form), "x"), "x")


def _more_forms(integral: Integral, context: Context) -> Iterator[Expression]:
    yield integral.integrand
    with suppress(*FAILS):
        yield expand(integral.integrand, "x")
        yield from (expand(form, "x") for form in spellings(integral.integrand, context.case))
    yield from _forms(integral, context)
    if calls(integral.integrand, "sin", "cos"):
        with suppress(*FAILS):
            yield (waves := expand(in_exponentials(in_exponentials(integral.integrand), CIRCULAR), "x"))
            yield from (expand(form, "x") for form in spellings(waves, context.case))


def _total(products: list[Factors], case: Case) -> Expression:
    if not all(next(groupings(each.kernels, 2), None) is not None or _is_appell(each.kernels) for each in products):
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
    if _is_appell(term.kernels):
        return term.constant * _by_picard(term.kernels, s, case)
    raise UndecidedError


def integral_of(kernels: Sequence[Kernel], s: Expression, case: Case) -> Expression:
    """Returns the integral of x**(s - 1) times at most two kernels over the half line, or raises `UndecidedError`."""
    if len(kernels) < 2:  # a power alone adds nothing, since its two halves cancel
        return collect(kernels[0].transform(s, case)) if kernels else ZERO
    first, second = sorted(kernels, key=lambda each: not each.grows(case))
    value = _by_euler(first, second, s, case) or _by_euler(second, first, s, case)
    if value is None or has_series(value):
        with suppress(*(FAILS if value else ())):
            inner = S * case.sign(first.power)  # the series of the first kernel then lies on the left
            found = barnes_integral(
                first.transform(inner, case) * second.transform(s - inner, case), case, first.grows(case)
            )
            value = value if value and has_series(found) else found
    return simplify(value or ZERO, case)


def _by_euler(first: Kernel, second: Kernel, s: Expression, case: Case) -> Expression | None:
    """Two binomials in one power of x give one hypergeometric series (DLMF 15.6.1). Slater's theorem needs two."""
    if first.name not in (UP_TO_ONE, BINOMIAL) or second.name != BINOMIAL or first.power is not second.power:
        return None
    b, ratio = distribute(s / first.power), collect(second.scale / first.scale)
    if first.name == UP_TO_ONE:
        c, z = distribute(b + first.orders[0] + 1), distribute(-ratio)
    else:
        c, z = distribute(-first.orders[0] - second.orders[0]), together(1 - ratio)
    if EPSILON.label in b.symbols or DELTA.label in c.symbols | second.orders[0].symbols:
        return None
    with suppress(*FAILS):  # a pole
        series = series_sum([-second.orders[0], b], [c], z, case)
        beta = formula("gamma(b)*gamma(c - b)/gamma(c)", b=b, c=c)
        return case.sign(first.power) * first.scale**-b * beta * series / first.power
    return None


def _is_appell(kernels: Sequence[Kernel]) -> bool:
    names = sorted(each.name for each in kernels)
    return names in ([BINOMIAL, BINOMIAL, UP_TO_ONE], [BINOMIAL] * 3) and len({each.power for each in kernels}) == 1


def _by_picard(kernels: Sequence[Kernel], s: Expression, case: Case) -> Expression:
    """Three binomials give Appell's function (DLMF 16.15.1)."""
    *others, last = sorted(kernels, key=lambda each: (each.name, case.approximately(each.scale)))
    a, exponents = distribute(s / last.power), [distribute(-each.orders[0]) for each in others]
    if last.name == UP_TO_ONE:
        c, arguments = a + last.orders[0] + 1, [-each.scale for each in others]
    else:
        c, arguments = add(*exponents) - last.orders[0], [together(1 - each.scale / last.scale) for each in others]
    beta = formula("gamma(a)*gamma(c - a)/gamma(c)", a=a, c=c)
    return collect(last.scale**-a * beta * call("appellf1", a, *exponents, c, *arguments) / last.power)
