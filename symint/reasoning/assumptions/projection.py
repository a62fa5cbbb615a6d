"""The projection step of a cylindrical decomposition into open cells (Strzeboński, *Solving systems of strict
polynomial inequalities*, 2000).

Where no projected expression changes sign, the boundaries' zeros in one symbol keep their number and their order.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import combinations

from symint.core.algebra import polynomials
from symint.core.expression import Call, Expression, Symbol, substitute
from symint.core.expression.formulas import formula
from symint.core.expression.limits import TooLargeError
from symint.core.expression.sharing import lasting
from symint.core.expression.signs import Signs
from symint.errors import InputError
from symint.reasoning.assumptions.boundaries import LEVEL, boundaries, field_of, sole_generator, univariate


def projection(edges: Sequence[Expression], name: str) -> Iterator[Expression | None]:
    """Expressions without the symbol. None stands for one that is needed and could not be worked out."""
    for group in (*combinations(edges, 1), *combinations(edges, 2)):
        if any(each.symbols != {name} for each in group):
            try:
                yield from _own(group[0], name) if len(group) == 1 else meeting(group[0], group[-1], name)
            except TooLargeError:
                yield None


@lasting
def _own(boundary: Expression, name: str) -> list[Expression]:
    """Where a zero escapes to infinity, meets another, or leaves the range of the kernel."""
    generator, coefficients = univariate(boundary, name)
    found = [coefficients[-1], discriminant(boundary, name)] if len(coefficients) > 2 else [coefficients[-1]]
    if isinstance(generator, Call):
        found += _linear_coefficients(generator, name)
        limits = [formula(text) for text in generator.function.bounds if text]
        found += [reduce(lambda value, each: value * limit + each, coefficients[::-1]) for limit in limits]
    return found


def discriminant(boundary: Expression, name: str) -> Expression:
    field = field_of(boundary)
    polynomial = field.convert(boundary).numerator
    return field.express(polynomials.discriminant(polynomial, sole_generator(field, polynomial, name)))


def _linear_coefficients(kernel: Call, name: str) -> list[Expression]:
    """Where none of these is zero, the kernel's argument runs once through all real values."""
    if not (kernel.function.inverse or kernel.label == "cos") or kernel.function.is_step:
        raise TooLargeError
    levels = [each for each in boundaries(kernel.argument - LEVEL, Signs(), crossings=False) if name in each.symbols]
    if len(levels) != 1:
        raise TooLargeError
    inner, coefficients = univariate(levels[0], name)
    if len(coefficients) != 2 or LEVEL.label in coefficients[1].symbols or inner.label not in (name, "log"):
        raise TooLargeError
    return [coefficients[1], *(_linear_coefficients(inner, name) if isinstance(inner, Call) else ())]


@lasting
def meeting(first: Expression, second: Expression, name: str) -> list[Expression]:
    """Where a zero of one passes a zero of the other."""
    for line, other in ((first, second), (second, first)):
        if (form := univariate(line, name)).is_line and not isinstance(univariate(other, name).generator, Symbol):
            with suppress(InputError):  # the other has a pole there, so its zeros stay clear
                return [substitute(other, {name: -form.coefficients[0] / form.coefficients[1]})]
            return []
    field = field_of(first, second)
    both = [field.convert(each).numerator for each in (first, second)]
    if (index := sole_generator(field, both[0], name)) != sole_generator(field, both[1], name):
        raise TooLargeError
    common = polynomials.gcd(*both)  # cos(2*t) + 1 and cos(t) are irreducible apart, and share a factor together
    return [field.express(polynomials.resultant(both[0] / common, both[1], index))]
