"""The parametric Risch differential equation: all y in a field, and constants c, with Dy + f*y = Σ c[i]*g[i].

Bronstein, chapters 6 and 7. With one g this is the Risch differential equation, and with f = 0 it is limited
integration. The denominator and the degrees of y are bounded as in the book. Its coefficients are then found from the
top down, each by the same problem one level lower. That is Singer's way (J. Symbolic Computation 11, 1991), and it
takes the place of the book's SPDE and its cases of cancellation.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symint.core.algebra.differential import Level, Prime, product_of
from symint.core.algebra.polynomials import MAX_DEGREE
from symint.core.algebra.scalars import Element, Scalar, common_denominator, rational_combination
from symint.core.expression.limits import TooLargeError


class Solution(NamedTuple):
    weights: dict[int, Scalar]  # c, by the index of each g that takes part
    y: Element


def solve_parametric(f: Element, sides: Sequence[Element], level: Level) -> list[Solution]:
    """A basis of the solutions in the field up to that level."""
    field = level.field
    poles = _normal_denominator(f, sides, level)
    below = product_of(poles, field.one)
    b = f - sum((prime.growth * order for prime, order in poles.items()), field.zero)
    lifted = [side * below for side in sides]
    a = field.lift(common_denominator(each.ratio for each in (b, *lifted)))
    solutions = _Equation(a, a * b, level).solve([a * each for each in lifted])
    return [Solution(weights, numerator / below) for weights, numerator in solutions]


def solve_with(f: Element, g: Element, extras: Sequence[Element], level: Level) -> Solution | None:
    """One solution of Dy + f*y + Σ c[i]*extras[i] = g."""
    for weights, y in solve_parametric(f, [*extras, g], level):
        if own := weights.pop(len(extras), None):
            return Solution({index: -weight / own for index, weight in weights.items()}, y / own)
    return None


def _normal_denominator(f: Element, sides: Sequence[Element], level: Level) -> dict[Prime, int]:
    """Section 6.1. A pole of y shows in a g, unless f has a simple pole there whose residue is its order."""
    own, orders = level.poles(f), dict[Prime, int]()
    for side in sides:
        for prime, order in level.poles(side).items():
            orders[prime] = max(orders.get(prime, 0), order - own.get(prime, 1))
    if choices := level.field.choices:
        choices.poles.extend((prime, order, f) for prime, order in own.items())
    for prime in (prime for prime, order in own.items() if order == 1):
        if (residue := prime.residue(f)).degree == 0:
            orders[prime] = max(orders.get(prime, 0), _whole(residue[0], level) or 0)
    return {prime: order for prime, order in orders.items() if order > 0}


def _whole(element: Element, level: Level) -> int | None:
    if (number := element.as_rational()) is None and level.field.choices:
        level.field.choices.not_whole.append(element)
    return int(number) if number is not None and number.denominator == 1 else None


def logarithmic_multiple(f: Element, level: Level) -> int | None:
    """Section 7.3: the only whole n for which f - n*Dt/t might be Dz/z, with z below the exponential t.

    Such a z is a product of exponentials and of primes from the denominators, so linear algebra over Q decides.
    """
    if not f:
        return 0
    growths, primes, lower = [level.growth], list[Prime](), level.below
    while lower:
        own = dict.fromkeys(prime for each in (f, *growths) for prime in lower.poles(each))
        primes += own
        growths += [prime.growth for prime in own]
        if lower.is_exponential:
            growths.append(lower.growth)
        lower = lower.below
    weights = rational_combination(f, growths)
    if weights is None and level.field.choices:
        level.field.choices.growths.append((f, growths, primes))
    return int(weights.get(0, 0)) if weights and weights.get(0, 0).denominator == 1 else None


class _Partial(NamedTuple):
    """A solution but for the lower terms of q, which must give `rest`."""

    weights: dict[int, Scalar]
    q: Element
    rest: Element


class _Equation:
    """a*Dq + b*q = Σ c[i]*g[i], for polynomials in t. If t is an exponential, q may hold its negative powers."""

    def __init__(self, a: Element, b: Element, level: Level) -> None:
        self._a, self._b, self._level, self._field = a, b, level, level.field
        drop = level.below is None  # differentiating lowers a degree in x
        self._shift = max(level.degree(a) - drop, level.degree(b))  # from a term of q to the highest that it gives
        self._top_a, self._top_b = level.coefficient(a, self._shift + drop), level.coefficient(b, self._shift)

    def solve(self, sides: Sequence[Element]) -> list[Solution]:
        level, field = self._level, self._field
        partials = [_Partial({index: field.constants.one}, field.zero, side) for index, side in enumerate(sides)]
        free = self._free_degrees(degrees := [level.degree(side) - self._shift for side in sides if side])
        high, low = max([*degrees, *free[-1:]], default=-1), self._lowest_degree(sides)
        if high - low > MAX_DEGREE:
            raise TooLargeError
        for degree in range(high, low - 1, -1):
            tops = [level.coefficient(each.rest, degree + self._shift) for each in partials]
            if degree in free or any(tops):
                partials = [self._extended(partials, *each, degree) for each in self._coefficients(tops, degree)]
        complete = (self._extended(partials, each, field.zero, 0) for each in field.relations(p.rest for p in partials))
        return [Solution(each.weights, each.q) for each in complete]

    def _free_degrees(self, degrees: list[int]) -> Sequence[int]:
        """Section 6.3: those at which the highest terms of a*Dq and b*q can cancel, in rising order."""
        level = self._level
        if not self._top_a and self._top_b:
            return []
        ratio = self._top_b / self._top_a
        if level.below is None or level.is_exponential:
            degree = logarithmic_multiple(-ratio, level) if level.below else _whole(-ratio, level)
            return [] if degree is None else [degree]
        if not (kernel := [Solution({}, self._field.one)] if not ratio else solve_parametric(ratio, [], level.below)):
            return []
        # Over a primitive they cancel at every degree n. So do the next highest, if this is Dw + n*Dt.
        next_a, next_b = (level.coefficient(each, self._shift - 1) for each in (self._a, self._b))
        second = (next_a * ratio - next_b) / self._top_a
        found = solve_with(self._field.zero, second, [level.rate], level.below) if second and kernel else None
        cancelling = _whole(self._field.one * found.weights.get(0, 0), level) if found else None
        return range(max(max(degrees, default=-1) + 1, cancelling or 0) + 1)

    def _lowest_degree(self, sides: Sequence[Element]) -> int:
        """Section 6.2, on the special part of the denominator."""
        level = self._level
        if not level.is_exponential:
            return 0
        shift = min(level.order(each) for each in (self._a, self._b) if each)
        a, b = (level.coefficient(each, shift) for each in (self._a, self._b))
        cancelling = logarithmic_multiple(-b / a, level) if a or not b else None
        orders = [level.order(side) - shift for side in sides if side]
        return min(orders if cancelling is None else [*orders, cancelling], default=0)

    def _coefficients(self, tops: list[Element], degree: int) -> Iterable[Solution]:
        """Of t**degree in q, for each combination of the partial solutions that has one."""
        level, field, a, b = self._level, self._field, self._top_a, self._top_b
        if level.below and a:
            f = b / a + level.growth * degree if level.is_exponential else b / a
            return solve_parametric(f, [top / a for top in tops], level.below)
        if leading := a * degree + b:
            return (Solution({index: field.constants.one}, top / leading) for index, top in enumerate(tops))
        return [*(Solution(each, field.zero) for each in field.relations(tops)), Solution({}, field.one)]

    def _extended(self, partials: list[_Partial], weights: dict[int, Scalar], top: Element, degree: int) -> _Partial:
        field, totals = self._field, dict[int, Scalar]()
        for index, weight in weights.items():
            for side, own in partials[index].weights.items():
                totals[side] = own * weight + totals.get(side, 0)
        q = field.combine(weights, [each.q for each in partials])
        rest = field.combine(weights, [each.rest for each in partials])
        if top:
            term = top * self._level.t**degree
            q, rest = q + term, rest - (self._a * field.derive(term) + self._b * term)
        return _Partial({side: total for side, total in totals.items() if total}, q, rest)
