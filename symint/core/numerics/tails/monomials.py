"""Monomials are products of powers of large variables, of their logarithms, and of exponentials. Each is positive."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias

from flint import arb

from symint.budget import check_time
from symint.core.expression import Rational
from symint.core.expression.functions.costs import MAX_ORDER
from symint.core.numerics.balls import to_ball

_MARGINS = (1, Fraction(1, 4), Fraction(1, 32), Fraction(1, 1024))  # by which a decay may be faster than 1/X


class Logarithm(NamedTuple):
    """A large variable, with the logarithm applied `depth` times."""

    variable: str
    depth: int


@dataclass(frozen=True, eq=False)
class Exponential:
    """exp(r*argument), where r is a real function with values in `rate`. `serial` counts them as they are made."""

    serial: int
    rate: arb
    argument: "Monomial"


Atom: TypeAlias = Logarithm | Exponential
Monomial: TypeAlias = frozenset[tuple[Atom, Rational]]

UNIT: Monomial = frozenset()


def monomial_of(atom: Atom, exponent: Rational = 1) -> Monomial:
    return frozenset([(atom, exponent)])


def times(first: Monomial, second: Monomial) -> Monomial:
    if not (first and second):
        return first or second
    powers = dict(first)
    for atom, exponent in second:
        if total := powers.pop(atom, 0) + exponent:
            powers[atom] = total
    return frozenset(powers.items())


def raised(monomial: Monomial, exponent: Rational) -> Monomial:
    return frozenset((atom, own * exponent) for atom, own in monomial) if exponent else UNIT


def ratio(first: Monomial, second: Monomial) -> Monomial:
    return times(first, raised(second, -1))


def logarithm_of(atom: Atom) -> tuple[arb, Monomial]:
    """Returns the atom's logarithm, as a ball times a monomial."""
    if isinstance(atom, Exponential):
        return atom.rate, atom.argument
    return arb(1), monomial_of(Logarithm(atom.variable, atom.depth + 1))


class Region:
    """The points at which each large variable is at least its start, which must exceed 1.

    A bound of None means that none was found.
    """

    def __init__(self, starts: Mapping[str, arb]) -> None:
        self.starts = starts
        self._suprema: dict[Monomial, arb | None] = {UNIT: arb(1)}
        self._ranks: dict[Monomial, tuple[arb, Rational, Rational, Rational]] = {}

    def supremum(self, monomial: Monomial) -> arb | None:
        if monomial not in self._suprema:
            check_time()
            is_plain = all(isinstance(atom, Logarithm) for atom, _ in monomial)
            bound = self._supremum_of_powers(monomial) if is_plain else self._supremum_by_logarithm(monomial)
            self._suprema[monomial] = bound.upper() if bound is not None and bound.is_finite() else None
        return self._suprema[monomial]

    def infimum(self, monomial: Monomial) -> arb:
        inverse = self.supremum(raised(monomial, -1))
        return arb(0) if inverse is None else (1 / inverse).lower()

    def values(self, monomial: Monomial) -> arb | None:
        """Returns a ball that holds all values of the monomial."""
        greatest = self.supremum(monomial)
        return None if greatest is None else greatest.union(self.infimum(monomial))

    def rank(self, monomial: Monomial) -> tuple[arb, Rational, Rational, Rational]:
        """Returns a key that sorts monomials roughly by their growth. No bound depends on its being right."""
        if monomial not in self._ranks:
            exponent, degrees = arb(0), list[Rational]((0, 0, 0))
            for atom, power in _in_order(monomial):
                if isinstance(atom, Exponential):
                    exponent += _real(power) * atom.rate.mid() * self.infimum(atom.argument)
                else:
                    degrees[min(atom.depth, 2)] += power
            first, second, third = degrees
            self._ranks[monomial] = arb(0) if exponent.contains(0) else exponent.mid(), first, second, third
        return self._ranks[monomial]

    def integral(self, monomial: Monomial) -> arb | None:
        """Returns a ball that holds the integral of the monomial over the region."""
        if all(isinstance(atom, Logarithm) and atom.depth < 2 for atom, _ in monomial):
            return self._integral_of_powers(dict(monomial))
        bounds = []
        for margin in _MARGINS:
            inverse = frozenset((Logarithm(name, 0), 1 + margin) for name in self.starts)
            if (bound := self.supremum(times(monomial, inverse))) is not None:
                areas = (start ** -_real(margin) / _real(margin) for start in self.starts.values())
                bounds.append(math.prod(areas, start=bound).upper())
        return min(bounds).union(arb(0)) if bounds else None

    def _integral_of_powers(self, powers: Mapping[Atom, Rational]) -> arb | None:
        """With X = exp(t), the integral of X**a * log(X)**k is an incomplete gamma function."""
        product = arb(1)
        for name, start in self.starts.items():
            decay = -1 - Fraction(powers.get(Logarithm(name, 0), 0))
            count = 1 + Fraction(powers.get(Logarithm(name, 1), 0))
            if decay > 0 and count == 1:
                product *= start ** -_real(decay) / _real(decay)
            elif decay > 0 and abs(count) < MAX_ORDER:
                product *= (_real(decay) * start.log()).gamma_upper(_real(count)) / _real(decay) ** _real(count)
            elif decay == 0 and count < 0:
                product *= start.log() ** _real(count) / _real(-count)
            else:
                return None
        return product if product.is_finite() else None

    def _supremum_of_powers(self, monomial: Monomial) -> arb | None:
        product = arb(1)
        for name, start in self.starts.items():
            own: dict[int, Rational] = {
                atom.depth: power for atom, power in monomial if isinstance(atom, Logarithm) and atom.variable == name
            }
            if not own:
                continue
            leasts = [start]
            for _ in range(max(own)):
                leasts.append(leasts[-1].log())
            first = min(own)
            if own[first] > 0 or not leasts[-1] > 0:
                return None
            # Each deeper logarithm is at most t, the logarithm of the leading one. So the rising factors are at most
            # t**rise, and exp(-decay*t) * t**rise is greatest at t = rise/decay.
            decay, rise = -own.pop(first), Fraction(sum(max(power, 0) for power in own.values()))
            t = leasts[first].log()
            if rise:
                t = t.max(_real(rise / decay))
                product *= t ** _real(rise)
            product *= (-_real(decay) * t).exp()
            for depth, power in own.items():
                product *= leasts[depth] ** _real(min(power, 0))
        return product

    def _supremum_by_logarithm(self, monomial: Monomial) -> arb | None:
        """The logarithm is a sum of terms. Each positive one that grows must be outweighed by a negative one."""
        rates: dict[Monomial, arb] = {}
        for atom, power in _in_order(monomial):
            rate, argument = logarithm_of(atom)
            rates[argument] = rates.get(argument, arb(0)) + _real(power) * rate
        if not all(self.is_positive(atom) for argument in rates for atom, _ in argument):
            return None
        falling = {argument: rate.upper() for argument, rate in rates.items() if rate < 0}
        total = arb(0)
        for argument, rate in rates.items():
            if argument in falling or rate.is_zero():
                continue
            if (greatest := self.supremum(argument)) is not None:
                total += rate.upper() * greatest
                continue
            shares = ((other, self.supremum(ratio(argument, other))) for other in falling)
            reduced = {
                other: (falling[other] + rate.upper() * share).upper() for other, share in shares if share is not None
            }
            if (other := next((each for each in reduced if reduced[each] <= 0), None)) is not None:
                falling[other] = reduced[other]
            elif jointly := self._outweighed_jointly(argument, rate.upper(), falling):
                falling |= jointly
            else:
                return None
        return sum((rate * self.infimum(argument) for argument, rate in falling.items()), total).exp()

    def _outweighed_jointly(
        self, argument: Monomial, rate: arb, falling: Mapping[Monomial, arb]
    ) -> dict[Monomial, arb] | None:
        """Returns the rates that are left if powers of single variables outweigh a product, as x**2 + y**2 does x*y.

        A weighted geometric mean of those powers is at most their weighted arithmetic mean.
        """
        powers = sorted((each for each in falling if len(each) == 1), key=self.rank)
        steepest = {atom: (each, power) for each in powers for atom, power in each if power > 0}
        rising = [(atom, power) for atom, power in _in_order(argument) if power > 0]
        if len(rising) < 2 or not all(atom in steepest for atom, _ in rising):
            return None
        weights = {steepest[atom][0]: Fraction(power) / steepest[atom][1] for atom, power in rising}
        weights = {each: weight / sum(weights.values()) for each, weight in weights.items()}
        mean = reduce(times, (raised(each, weight) for each, weight in weights.items()))
        if (share := self.supremum(ratio(argument, mean))) is None:
            return None
        left = {each: (falling[each] + rate * share * _real(weight)).upper() for each, weight in weights.items()}
        return left if all(each <= 0 for each in left.values()) else None

    def is_positive(self, atom: Atom) -> bool:
        """An iterated logarithm is positive only if the start is large enough."""
        if isinstance(atom, Exponential):
            return True
        least = self.starts[atom.variable]
        for _ in range(atom.depth):
            least = least.log()
        return bool(least > 0)


def _in_order(monomial: Monomial) -> list[tuple[Atom, Rational]]:
    """A set's own order differs from process to process, and the bounds must not."""
    return sorted(
        monomial, key=lambda each: (each[0].serial, "", 0) if isinstance(each[0], Exponential) else (-1, *each[0])
    )


def _real(value: Rational) -> arb:
    return to_ball(value).real
