"""Integrates a product of several power series against Euler's beta weight, where the result is one series again.

The terms of equal degree are gathered, as in Cauchy's product. Their ratio is then found as a rational function of the
degree, from the first terms in exact arithmetic, and is tested on further ones. That proves nothing about the rest, so
quadrature must confirm it.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_poly

from symint.budget import check_time
from symint.core.algebra.quotients import together
from symint.core.expression import ZERO, Expression, Number, add, multiply, number, substitute, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.formulas import formula
from symint.core.expression.functions import spec_of
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.hypergeometric import series_sum
from symint.reasoning.calculus.mellin.kernels import Kernel
from symint.reasoning.calculus.mellin.table import BINOMIAL, EXPONENTIAL

MAX_SERIES, MAX_STEP = 3, 4
MAX_DEGREE = 4  # of the ratio's numerator and denominator
TERMS = 2 * MAX_DEGREE + 5
TESTED = 32  # terms
UNIT = 12  # each parameter of the sum is a linear form whose coefficients are multiples of one over this

_PRIMES = (1_009, 1_013, 1_019, 1_021, 1_031, 1_033, 1_039, 1_049, 1_051, 1_061)
# A function is factor * u**exponent * hyper(above, below, scale * u**step). The items are in that order.
_SERIES = {
    EXPONENTIAL: ("1", "0", (), (), "-1", 1),
    BINOMIAL: ("1", "0", ("-a",), (), "-1", 1),
    "sin": ("1", "1", (), ("3/2",), "-1/4", 2),
    "cos": ("1", "0", (), ("1/2",), "-1/4", 2),
    "besselj": ("2**-a/gamma(a + 1)", "a", (), ("a + 1",), "-1/4", 2),
    "besseli": ("2**-a/gamma(a + 1)", "a", (), ("a + 1",), "1/4", 2),
}


class _Series(NamedTuple):
    above: list[Expression]
    below: list[Expression]
    z: Expression
    steps: tuple[int, ...]  # by which each term raises the two arguments of the beta function


def sum_of_products(
    kernels: Sequence[Kernel], powers: Sequence[Sequence[Expression]], start: Sequence[Expression], case: Case
) -> Expression:
    """Returns the integral from 0 to 1 of t**(start[0] - 1) * (1 - t)**(start[1] - 1) times the kernels.

    Each kernel's variable is a product of the given powers of t and of 1 - t. Raises `UndecidedError` if it fails.
    """
    if len(kernels) > MAX_SERIES:
        raise UndecidedError
    factors, series = [], []
    for kernel, own in zip(kernels, powers, strict=True):
        factor, exponent, each = _series_of(kernel, own)
        start = [distribute(first + exponent * power) for first, power in zip(start, own, strict=True)]
        factors.append(factor * kernel.scale**exponent)
        series.append(each)
    unit = series[0].z
    series = [each._replace(z=collect(each.z / unit)) for each in series]
    parts = [*start, *(part for each in series for part in (*each.above, *each.below, each.z))]
    if len(names := sorted(frozenset[str]().union(*(each.symbols for each in parts)))) > len(_PRIMES):
        raise UndecidedError
    primes = dict(zip(names, _PRIMES, strict=False))
    if len({sum(each.steps) for each in series}) > 1:
        raise UndecidedError
    # A series that ends before a pole of its terms obeys the usual identities only up to a term that may be faint.
    lower = (part for each in series for part in each.below)
    if any(case.assumptions.is_integer(part) and case.approximately(part) <= 0 for part in lower):
        raise UndecidedError
    top, bottom = _ratio(_terms(series, start, primes, TERMS))
    terms = _terms(series, start, primes, TESTED)
    if any(terms[n + 1] * bottom(n) != terms[n] * top(n) or not bottom(n) for n in range(TESTED - 1)):
        raise UndecidedError
    above, below = list(_parameters(top, primes)), list(_parameters(bottom, primes))
    second = add(*(_second_term(each, start) for each in series))
    z = together(unit * second * multiply(*below) / multiply(*above))
    beta = formula("gamma(a)*gamma(b)/gamma(a + b)", a=start[0], b=start[1])
    return multiply(*factors, beta, series_sum([*above, number(1)], below, z, case))


def _series_of(kernel: Kernel, powers: Sequence[Expression]) -> tuple[Expression, Expression, _Series]:
    factor: Expression
    exponent: Expression
    scale: Expression
    if kernel.is_series:
        count = spec_of(kernel.name).tuples[0]
        factor, exponent, scale, step = number(1), number(0), number(-1), 1
        above, below = list(kernel.orders[:count]), list(kernel.orders[count:])
    elif kernel.name in _SERIES:
        first, power, upper, lower, ratio, step = _SERIES[kernel.name]
        order = kernel.orders[0] if kernel.orders else ZERO
        factor, exponent, scale = (formula(text, a=order) for text in (first, power, ratio))
        above, below = ([formula(text, a=order) for text in row] for row in (upper, lower))
    else:
        raise UndecidedError
    steps = tuple(distribute(step * each).label for each in powers)
    if not all(each in range(MAX_STEP + 1) for each in steps):
        raise UndecidedError
    return factor, exponent, _Series(above, below, collect(scale * kernel.scale**step), steps)


def _second_term(series: _Series, start: Sequence[Expression]) -> Expression:
    rising = [first + index for first, count in zip(start, series.steps, strict=True) for index in range(count)]
    falling = [add(*start) + index for index in range(sum(series.steps))]
    return multiply(series.z, *series.above, *rising) / multiply(*series.below, *falling)


def _terms(
    series: Sequence[_Series], start: Sequence[Expression], primes: Mapping[str, int], length: int
) -> list[fmpq]:
    """Returns the first terms of the sum, less a common factor, where each parameter is one over its prime."""
    values = {name: number(Fraction(1, prime)) for name, prime in primes.items()}

    def exact(expression: Expression) -> fmpq:
        if not isinstance(value := distribute(substitute(expression, values)), Number):
            raise UndecidedError
        return fmpq(*value.label.as_integer_ratio())

    def rising(first: Expression, count: int) -> list[fmpq]:
        found, value = [fmpq(1)], exact(first)
        for index in range(count):
            found.append(found[-1] * (value + index))
        return found

    own = []
    for each in series:
        upper, lower = ([rising(part, length) for part in row] for row in (each.above, [*each.below, number(1)]))
        if not all(row[-1] for row in lower):
            raise UndecidedError
        z = exact(each.z)
        own.append(
            [z**k * math.prod(row[k] for row in upper) / math.prod(row[k] for row in lower) for k in range(length)]
        )
    first, second, both = (rising(each, 2 * MAX_STEP * length) for each in (*start, add(*start)))
    if not both[-1]:
        raise UndecidedError
    terms = [fmpq(0)] * length
    for indices in (each for each in product(range(length), repeat=len(series)) if sum(each) < length):
        check_time()
        i, j = (sum(k * each.steps[side] for k, each in zip(indices, series, strict=True)) for side in range(2))
        share = math.prod(row[k] for row, k in zip(own, indices, strict=True))
        terms[sum(indices)] += share * first[i] * second[j] / both[i + j]
    return terms


def _ratio(terms: Sequence[fmpq]) -> tuple[fmpq_poly, fmpq_poly]:
    """Returns the numerator and the denominator of terms[n + 1]/terms[n], as polynomials in n."""
    for size in range(1, MAX_DEGREE + 2) if all(terms) else ():
        check_time()
        rows = [
            [n**k * each for each in (terms[n + 1] / terms[n], fmpq(-1)) for k in range(size)] for n in range(TERMS - 1)
        ]
        reduced, rank = fmpq_mat(rows).rref()
        if rank < 2 * size:
            free = next(column for column in range(2 * size) if column == rank or not reduced[column, column])
            solution = [*(-reduced[row, free] for row in range(free)), fmpq(1), *[fmpq(0)] * (2 * size - free - 1)]
            return fmpq_poly(solution[size:]), fmpq_poly(solution[:size])
    raise UndecidedError


def _parameters(polynomial: fmpq_poly, primes: Mapping[str, int]) -> Iterator[Expression]:
    """Yields the negative of each root. A parameter's coefficient shows in the partial fraction of its prime."""
    for factor, count in polynomial.factor()[1]:
        if factor.degree() != 1:
            raise UndecidedError
        root = factor[0] / factor[1] * UNIT
        value, parts = Fraction(int(root.p), int(root.q)), []
        for name, prime in primes.items():
            if (scaled := value * prime).denominator % prime == 0:
                raise UndecidedError
            residue = (scaled.numerator * pow(scaled.denominator, -1, prime) + prime // 2) % prime - prime // 2
            value -= Fraction(residue, prime)
            parts.append(residue * symbol(name))
        yield from [distribute(add(number(value), *parts) / UNIT)] * count
