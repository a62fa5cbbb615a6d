"""Series in a small positive quantity, with any real exponents.

The small quantity is exp(h), for some h(x) that tends to minus infinity as x grows. A coefficient may hold x, but only
through functions that vary more slowly than any power of exp(h), such as h itself. That allows logarithms.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias

from symint.core.expression import (
    IMAGINARY_UNIT,
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    add,
    call,
    fold,
    multiply,
    number,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import definition_of
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import avoids_cut, real_and_imaginary, simplify

Asked: TypeAlias = Callable[[Expression], Expression]

_SLOT = symbol("slot'")


class TooFewTermsError(Exception):
    """All the terms that were computed have cancelled."""


class Series(NamedTuple):
    terms: dict[Expression, Expression]  # coefficients by exponent, the smallest exponent first
    errors: tuple[Expression, ...] = ()  # what was left out is of the order of these exponents


class Expander:
    """Call it on a collected expression whose functions are all analytic, or `exp`, `log` and powers."""

    def __init__(self, case: Case, h: Expression, count: int, ratio: Asked, direction: Asked) -> None:
        """Keeps `count` terms of each series. The case knows the signs that functions have for large x.

        `ratio` gives the limit of a function over `h`, and `direction` the constant in a function's dominant term.
        """
        self._case, self._h, self._count, self._ratio, self._direction = case, h, count, ratio, direction
        self._known: dict[Expression, Series] = {}

    def __call__(self, expression: Expression) -> Series:
        return fold(expression, self._visit, self._known)

    def leading(self, series: Series) -> tuple[Expression, Expression] | None:
        """The exponent and the coefficient of the term that outweighs the rest. None if the series is zero."""
        terms = list(series.terms.items())
        while terms and self._cancels(*terms[0]):
            terms.pop(0)
        if not terms and not series.errors:
            return None
        if not terms or any(self._size(each) <= self._size(terms[0][0]) for each in series.errors):
            raise TooFewTermsError
        for other in _least([*(exponent for exponent, _ in terms[1:]), *series.errors]):
            self._case.compare(other, terms[0][0])
        return terms[0]

    def vanishes(self, series: Series) -> bool:
        """Whether all its exponents are positive."""
        exponents = [
            each for each, value in series.terms.items() if self._size(each) > 0 or not self._cancels(each, value)
        ]
        if any(self._size(each) <= 0 for each in (*exponents, *series.errors)):
            return False
        return all(self._case.sign(each) > 0 for each in _least([*exponents, *series.errors]))

    def _visit(self, node: Expression, parts: list[Series]) -> Series:
        if "x" not in node.symbols or not parts:
            return _constant(node)
        match node:
            case Sum():
                return self._sum(parts)
            case Product():
                return reduce(self._product, parts)
            case Power(_, exponent) if "x" in exponent.symbols:
                return self._exponential(self._product(parts[1], self._logarithm(node.base, parts[0])))
            case Power():
                return self._power(node, parts[0])
            case Call("exp"):
                return self._exponential(parts[0])
            case Call("log"):
                return self._logarithm(node.argument, parts[0])
            case Call() if definition := definition_of(node):
                return self(definition)
            case Call() if not any("x" in each.symbols for each in node.arguments[:-1]):
                return self._taylor(node, parts[-1])
        raise UndecidedError

    def _cancels(self, exponent: Expression, coefficient: Expression) -> bool:
        return self._case.cancels(coefficient, is_singular=self._size(exponent) < 0)

    def _size(self, exponent: Expression) -> Fraction:
        return self._case.approximately(exponent)

    def _made_of(self, terms: Iterable[tuple[Expression, Expression]], errors: Iterable[Expression]) -> Series:
        alike = defaultdict(list)
        for exponent, coefficient in terms:
            alike[exponent].append(coefficient)
        errors = _least(errors)
        kept: dict[Expression, Expression] = {}
        for exponent in sorted(alike, key=self._size):
            if any(_is_at_least(exponent, error) for error in errors):
                continue
            if len(kept) == self._count:
                errors = _least([*errors, exponent])
            elif (coefficient := distribute(add(*alike[exponent]))) is not ZERO:
                kept[exponent] = coefficient
        return Series(kept, tuple(errors))

    def _sum(self, parts: Iterable[Series]) -> Series:
        parts = list(parts)
        terms = [term for part in parts for term in part.terms.items()]
        return self._made_of(terms, [error for part in parts for error in part.errors])

    def _product(self, first: Series, second: Series) -> Series:
        terms = [(_plus(a, b), c * d) for a, c in first.terms.items() for b, d in second.terms.items()]
        pairs = ((first, second), (second, first))
        errors = [_plus(a, b) for one, other in pairs for a in one.errors for b in (*other.terms, *other.errors)]
        return self._made_of(terms, errors)

    def _power_series(self, coefficient: Callable[[int], Expression], small: Series) -> Series:
        parts, power = [_constant(coefficient(0))], small
        if not (small.terms or small.errors):
            return parts[0]
        for degree in range(1, self._count + 1):
            parts.append(self._product(_constant(coefficient(degree)), power))
            power = self._product(power, small)
        return self._sum([*parts, Series({}, (*power.terms, *power.errors))])

    def _normalised(self, series: Series) -> tuple[Expression, Expression, Series]:
        """The leading exponent and coefficient, and s, where the series is its leading term times 1 + s."""
        if (leading := self.leading(series)) is None:
            raise UndecidedError
        exponent, coefficient = leading
        if self._case.is_zero(coefficient):  # This raises if it may be a zero that algebra cannot show.
            raise UndecidedError
        later = {each: value for each, value in series.terms.items() if self._size(each) > self._size(exponent)}
        return exponent, coefficient, self._product(Series(later, series.errors), Series({-exponent: 1 / coefficient}))

    def _split(self, series: Series) -> tuple[Expression, Series]:
        """The constant term, and the rest, which must vanish."""
        rest = Series({each: value for each, value in series.terms.items() if each is not ZERO}, series.errors)
        if any(self._size(each) <= 0 for each in series.errors):
            raise TooFewTermsError
        if not self.vanishes(rest):
            raise UndecidedError
        small = {each: value for each, value in rest.terms.items() if self._size(each) > 0}
        return series.terms.get(ZERO, ZERO), Series(small, series.errors)

    def _power(self, node: Power, base: Series) -> Series:
        if (exponent := node.exponent).label in (2, 3):
            return reduce(self._product, [base] * exponent.label)
        if not (base.terms or base.errors) and self._case.sign(exponent) > 0:
            return base
        order, coefficient, small = self._normalised(base)
        scale = coefficient**exponent
        if not (isinstance(exponent.label, int) and exponent.label > 0):
            self._case.exclude(self._direction(coefficient))
        if not isinstance(exponent.label, int):
            scale = simplify(scale * call("exp", exponent * self._winding(node.base, coefficient, small)), self._case)

        def binomial(degree: int) -> Expression:
            return multiply(*((exponent - step) / (step + 1) for step in range(degree)))

        return self._product(Series({distribute(order * exponent): scale}), self._power_series(binomial, small))

    def _logarithm(self, argument: Expression, series: Series) -> Series:
        order, coefficient, small = self._normalised(series)
        self._case.exclude(self._direction(coefficient))
        winding = self._winding(argument, coefficient, small)
        first = simplify(call("log", coefficient) + order * self._h + winding, self._case)
        return self._power_series(
            lambda degree: number(Fraction(-((-1) ** degree), degree)) if degree else first, small
        )

    def _winding(self, argument: Expression, coefficient: Expression, small: Series) -> Expression:
        """Returns what the logarithm's series lacks, which is -2*pi*I if its argument nears the cut from below."""
        case = self._case
        if case.shows_real(argument) or avoids_cut(self._direction(coefficient), 1, case):
            return ZERO
        if not case.shows_real(coefficient):
            if case.sign(real_and_imaginary(coefficient, case)[1]):
                return ZERO  # the later terms are too small to carry it across the cut
            raise UndecidedError
        if case.sign(coefficient) >= 0:
            raise UndecidedError
        for term in small.terms.values():
            if not case.shows_real(term) and (side := case.sign(real_and_imaginary(term, case)[1])):
                return -2 * PI * IMAGINARY_UNIT if side > 0 else ZERO
        if small.errors:
            raise TooFewTermsError
        return ZERO

    def _exponential(self, argument: Series) -> Series:
        constant, small = self._split(argument)
        order = self._ratio(constant) if "x" in constant.symbols else ZERO
        scale = Series({order: simplify(call("exp", distribute(constant - order * self._h)), self._case)})
        return self._product(
            scale, self._power_series(lambda degree: number(Fraction(1, math.factorial(degree))), small)
        )

    def _taylor(self, node: Call, argument: Series) -> Series:
        centre, small = self._split(argument)
        derivatives: list[Expression] = [call(node.label, *node.arguments[:-1], _SLOT)]

        def coefficient(degree: int) -> Expression:
            if degree == len(derivatives):
                derivatives.append(collect(derivative(derivatives[-1], _SLOT.label) / degree))
            return simplify(substitute(derivatives[degree], {_SLOT.label: centre}), self._case)

        return self._power_series(coefficient, small)


def _constant(value: Expression) -> Series:
    return Series({} if value is ZERO else {ZERO: value})


def _plus(first: Expression, second: Expression) -> Expression:
    return first + second if isinstance(first, Number) and isinstance(second, Number) else distribute(first + second)


def _is_at_least(first: Expression, second: Expression) -> bool:
    """Whatever the parameters are."""
    difference = _plus(first, -second)
    return isinstance(difference, Number) and difference.label >= 0


def _least(exponents: Iterable[Expression]) -> list[Expression]:
    """Returns the exponents that do not plainly exceed another."""
    kept: list[Expression] = []
    for exponent in dict.fromkeys(exponents):
        if not any(_is_at_least(exponent, other) for other in kept):
            kept = [*(other for other in kept if not _is_at_least(other, exponent)), exponent]
    return kept
