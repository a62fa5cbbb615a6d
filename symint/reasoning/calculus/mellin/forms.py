"""Other spellings of an integrand, in which its terms may be products of rows of the table."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from symint.core.algebra.shapes import calls
from symint.core.expression import (
    Expression,
    Sum,
    X,
    add,
    factors_of,
    multiply,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, in_exponentials, products_to_sums
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, split_constant
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.mellin.kernels import spellings


def regrouped(product: Expression) -> Expression:
    """Multiplies equal powers of sums together where that gives a binomial, as in sqrt(1 - x)*sqrt(1 + x)."""
    alike, others = defaultdict(list), []
    for factor in factors_of(product):
        base, exponent = base_and_exponent(factor)
        if isinstance(base, Sum) and "x" in base.symbols:
            alike[exponent].append(base)
        else:
            others.append(factor)
    for exponent, bases in alike.items():
        joined = expand(multiply(*bases), "x")
        is_binomial = len(bases) > 1 and len({split_constant(term, X)[1] for term in terms_of(joined)}) == 2
        others += [base**exponent for base in ([joined] if is_binomial else bases)]
    return collect(multiply(*others))


def with_lowest_powers(product: Expression) -> Expression:
    """Powers of sums whose exponents differ by whole numbers get the lowest of them. The rest is multiplied out."""
    powers = [base_and_exponent(factor) for factor in factors_of(product)]
    sums = [(base, exponent) for base, exponent in powers if isinstance(base, Sum) and "x" in base.symbols]
    excess = []
    for base, exponent in sums:
        if not isinstance(exponent.label, int) or exponent.label < 0:
            gaps = (distribute(exponent - other).label for _, other in sums)
            excess.append(base ** max(gap for gap in gaps if isinstance(gap, int)))
    polynomial = collect(multiply(*excess))
    core = regrouped(collect(product / polynomial))
    return distribute(add(*(term * core for term in terms_of(expand(polynomial, "x")))))


def plain_forms(integrand: Expression, simplified: Callable[[], Expression]) -> Iterator[Expression]:
    """Yields forms with the functions as they are written. `simplified` returns one that uses the parts' signs."""
    for is_simplified in (False, True):
        with suppress(*FAILS):
            yield (form := simplified() if is_simplified else integrand)
            yield expand(form, "x")
            yield expand(with_lowest_powers(form), "x")
            yield products_to_sums(expand(in_exponentials(form), "x"), "x")


def more_forms(integrand: Expression, simplified: Callable[[], Expression], case: Case) -> Iterator[Expression]:
    """Yields those, and forms in which the functions that the table lacks are written in those that it has."""
    yield integrand
    with suppress(*FAILS):
        yield expand(integrand, "x")
        yield from (expand(form, "x") for form in spellings(integrand, case))
    yield from plain_forms(integrand, simplified)
    if calls(integrand, "sin", "cos"):
        with suppress(*FAILS):
            yield (waves := expand(in_exponentials(in_exponentials(integrand), CIRCULAR), "x"))
            yield from (expand(form, "x") for form in spellings(waves, case))
