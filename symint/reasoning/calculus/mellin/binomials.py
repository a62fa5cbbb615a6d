"""Products of binomials, whose integrals are the series of Gauss and of Appell. The caller checks the hypotheses."""

from collections.abc import Sequence
from contextlib import suppress

from symint.core.algebra.quotients import together
from symint.core.expression import Expression, add, call
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import EPSILON, FAILS, Case
from symint.reasoning.calculus.hypergeometric import series_sum
from symint.reasoning.calculus.mellin.kernels import DELTA, Kernel
from symint.reasoning.calculus.mellin.table import BINOMIAL, UP_TO_ONE


def by_euler(first: Kernel, second: Kernel, s: Expression, case: Case) -> Expression | None:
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


def is_appell(kernels: Sequence[Kernel]) -> bool:
    names = sorted(each.name for each in kernels)
    return names in ([BINOMIAL, BINOMIAL, UP_TO_ONE], [BINOMIAL] * 3) and len({each.power for each in kernels}) == 1


def by_picard(kernels: Sequence[Kernel], s: Expression, case: Case) -> Expression:
    """Three binomials give Appell's function (DLMF 16.15.1)."""
    *others, last = sorted(kernels, key=lambda each: (each.name, case.approximately(each.scale)))
    a, exponents = distribute(s / last.power), [distribute(-each.orders[0]) for each in others]
    if last.name == UP_TO_ONE:
        c, arguments = a + last.orders[0] + 1, [-each.scale for each in others]
    else:
        c, arguments = add(*exponents) - last.orders[0], [together(1 - each.scale / last.scale) for each in others]
    beta = formula("gamma(a)*gamma(c - a)/gamma(c)", a=a, c=c)
    series = call("appellf1", a, *exponents, c, *arguments)
    return collect(case.sign(last.power) * last.scale**-a * beta * series / last.power)
