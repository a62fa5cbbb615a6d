"""A definite integral in x, and the order of places on the extended real line."""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from symint.core.algebra.shapes import is_polynomial
from symint.core.expression import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Expression,
    Number,
    X,
    number,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.primitives import to_primitives
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.limits import dominant_coefficient, is_continuous_at

APPROXIMATE = 2**200  # a place that has no closed form is known to within one over this

_PLACE = symbol("x'")
_NARROW = 2**64  # a place this many times as large as its distance from an end needs more than the usual digits
_MARK = 2**400 + 181  # a prime, which is in the denominator of an approximate place and of no caller's number
_SPREAD = [Fraction(count, 97) for count in (1, 11, 43, 86, 96)]


class Integral(NamedTuple):
    """The integrand is collected. In the case at hand, `low` is below `high`."""

    integrand: Expression
    low: Expression
    high: Expression

    @property
    def ends(self) -> tuple[Expression, Expression]:
        return self.low, self.high

    @property
    def is_finite(self) -> bool:
        return self.low is not MINUS_INFINITY and self.high is not INFINITY

    @property
    def symbols(self) -> frozenset[str]:
        """The parameters."""
        return (self.integrand.symbols - {"x"}) | self.low.symbols | self.high.symbols

    def of(self, integrand: Expression) -> "Integral":
        return Integral(collect(integrand), self.low, self.high)

    def inside(self, share: Fraction = Fraction(27, 61)) -> Expression:
        """A place between the limits, which rises with the share."""
        if self.is_finite:
            return distribute(self.low * (1 - share) + self.high * share)
        above = ZERO if self.low is MINUS_INFINITY else self.low
        below = ZERO if self.high is INFINITY else self.high
        rising, falling = (
            share / (1 - share) * (self.high is INFINITY),
            (1 - share) / share * (self.low is MINUS_INFINITY),
        )
        return distribute(above + below + number(rising - falling))

    def sample(self, case: Case, share: Fraction = Fraction(27_361, 61_543)) -> Case:
        """The case, with a value for x that is special in no way."""
        place = case.approximately(inside := self.inside(share))
        ends = () if isinstance(inside, Number) else (end for end in self.ends if end not in INFINITIES)
        if any(abs(place - case.approximately(end)) * _NARROW < abs(place) for end in ends):
            place = case.finely(inside)
        return case.extended(x=place)

    def within(self) -> list[Relation]:
        """Returns the relations that put x between the limits, as far as those lack parameters."""
        sides = zip(self.ends, "><", strict=True)
        return [Relation(X - end, side) for end, side in sides if end not in INFINITIES and not end.symbols]

    def interior(self, case: Case) -> Case:
        """Returns the case between the limits. Ask it only about functions that have no zero and no break there."""
        return case.along(lambda function: self._sign_of(function, case))

    def plain_sign(self, function: Expression, case: Case) -> int:
        """Returns the sign that interval arithmetic shows a function to keep between the limits, or else 0."""
        for relations in ([], self.within()):
            bounds = case.assumptions.given(*relations).bounds
            if bounds.keeps_one_sign(primitive := to_primitives(function)) and (interval := bounds(primitive)):
                if relations:
                    order(self.high, self.low, case)  # the relations hold only while the limits keep their order
                return 1 if interval.low >= 0 else -1
        return 0

    def _sign_of(self, function: Expression, case: Case) -> int:
        if side := self.plain_sign(function, case):
            return side
        if not case.is_concrete(function, *self.ends):
            with suppress(*FAILS):
                return self._sign_beside_a_limit(function, case)
        height = at(function, self.inside())
        return case.sign(simplify(height, case) if height.symbols else height)

    def _sign_beside_a_limit(self, function: Expression, case: Case) -> int:
        """Returns the sign next to a limit, which needs a plainer condition than that at a place inside."""
        sides = sorted(zip(self.ends, (1, -1), strict=True), key=lambda each: (each[0] in INFINITIES, each[0].size))
        for end, _ in sides:
            is_regular = not (end in INFINITIES or is_approximate(end)) and is_continuous_at(function, end, case)
            is_plainer = is_polynomial(function) or not end.symbols
            if is_regular and is_plainer and (sign := case.sign(simplify(at(function, end), case))):
                return sign
        end, side = sides[0]
        if is_approximate(end):
            raise UndecidedError
        order(self.high, self.low, case)  # the side depends on this
        return case.sign(dominant_coefficient(function, end, side, case))

    def revealing_bits(self, case: Case) -> int:
        """Returns the bits that quadrature needs to feel every part of the integrand and of the limits."""
        samples = (self.sample(case, share) for share in _SPREAD)
        at_ends = [case.revealing_bits(end) for end in self.ends if end not in INFINITIES]
        return max([min(sample.revealing_bits(self.integrand) for sample in samples), *at_ends])

    def simplified(self, case: Case) -> "Integral":
        """Simplifies by the signs that the integrand's parts have at one place, so it must have no break inside."""
        sample = case.extended(**{_PLACE.label: self.sample(case).setting["x"]})
        return self.of(substitute(simplify(substitute(self.integrand, {"x": _PLACE}), sample), {_PLACE.label: X}))


def is_approximate(place: Expression) -> bool:
    return isinstance(place, Number) and place.label.denominator % _MARK == 0


def approximate(place: Fraction) -> Expression:
    """Returns a number that stands for a place that has no closed form, and that lies this close to it."""
    above = round(place * _MARK)
    return number(Fraction(above + (above % _MARK == 0), _MARK))


def at(expression: Expression, place: Expression) -> Expression:
    return collect(substitute(expression, {"x": place}))


def order(first: Expression, second: Expression, case: Case) -> int:
    """The sign of their difference."""
    if first in INFINITIES or second in INFINITIES:
        ranks = [(each is INFINITY) - (each is MINUS_INFINITY) for each in (first, second)]
        return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1])
    return case.compare(first, second)


def is_between(place: Expression, integral: Integral, case: Case) -> bool:
    """Strictly. Both comparisons are noted, since the order of the limits may not have been."""
    return order(place, integral.low, case) * order(integral.high, place, case) > 0
