"""Integrates what the Risch algorithm leaves, by exponential integrals, incomplete gamma functions and dilogarithms.

The arguments that such a function could have are read from the poles and the exponentials of the remainder, after
Cherry (J. Symbolic Computation 1, 1985; SIAM J. Computing 15, 1986). One limited integration then finds the
coefficients. Not every argument is found, so a failure proves nothing.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from symint.core.algebra.differential import DifferentialField, Prime
from symint.core.algebra.risch_equation import solve_with
from symint.core.algebra.scalars import Element, rational_combination
from symint.reasoning.calculus.towers import Tower
from symint.solving.risch.risch import Obstruction, Reduction
from symint.solving.rules.moves import Part, filled, parts_of

MAX_EXPONENTIALS, MAX_POWER, MAX_CANDIDATES = 8, 8, 60
SHIFTS = (1, -1, 2, -2, 3)  # multiples of a logarithm that may complete a square


class Pair(NamedTuple):
    """`power` is the exponential of `exponent`."""

    exponent: Element
    power: Element

    def times(self, other: "Pair", count: int) -> "Pair":
        return Pair(self.exponent + other.exponent * count, self.power * other.power**count)


class Candidate(NamedTuple):
    """`rate` is the derivative of ∫g(x) dx at x = `at`. g is a formula in x and the constants."""

    rate: Element
    at: Element
    g: str
    constants: dict[str, Element]


def in_special_functions(
    found: Reduction, tower: Tower, field: DifferentialField
) -> tuple[Reduction, tuple[Part, ...]] | None:
    """Returns a reduction without obstructions, and the integrals that define the special functions."""
    finder, candidates = _Finder(tower, field), list[Candidate]()
    for obstruction in found.obstructions:
        own = list(islice(finder.candidates(obstruction), MAX_CANDIDATES))
        if not own and obstruction is found.obstructions[0]:
            return None
        candidates += own
    remainder = sum((each.term for each in found.obstructions), field.zero)
    rates = [each.rate for each in candidates]
    primes = finder.primes(remainder, *rates, *(level.rate for level in field.levels))
    solution = solve_with(field.zero, remainder, [*(prime.growth for prime in primes), *rates], field.levels[-1])
    if solution is None:
        return None
    whole = Reduction([*found.terms, solution.y], list(found.logarithms), found.conjugates)
    parts: list[Part] = []
    for index, weight in solution.weights.items():
        if index < len(primes):
            whole.logarithms.append((field.one * weight, primes[index]))
        else:
            _, at, g, constants = candidates[index - len(primes)]
            integrand = filled(g, **{name: tower.constant(each) for name, each in constants.items()})
            parts += parts_of(integrand, coefficient=tower.express(field.one * weight), at=tower.express(at))
    return whole, tuple(parts)


class _Finder:
    def __init__(self, tower: Tower, field: DifferentialField) -> None:
        self._field = field
        self._exponentials = {
            level: Pair(field.of(level.monomial.argument) * level.unit, level.t)
            for level in field.levels
            if level.is_exponential
        }
        symbols = {level.monomial.symbol for level in self._exponentials}
        self._logarithms = [
            Pair(*map(field.of, each)) for each in tower.logarithms if each.argument not in symbols and each.is_real
        ]

    def primes(self, *elements: Element) -> list[Prime]:
        found = (prime for each in elements for level in self._field.levels for prime in level.poles(each))
        return list(dict.fromkeys(found))

    def candidates(self, obstruction: Obstruction) -> Iterator[Candidate]:
        term, primes = obstruction.term, self.primes(obstruction.term)
        if obstruction.kind == "residue":  # its own pole must be accounted for
            primes = [prime for prime in primes if not prime.element - obstruction.place]
        for pair in self._exponentials_in(term):
            for prime in primes:
                yield from self._vanishing_at(prime, pair, term)
            if pair.exponent and obstruction.kind != "residue":
                yield from self._gammas(pair)
                yield from self._gammas_of_an_exponential(pair)
        for prime in primes:
            yield from self._dilogarithms(prime)
        if obstruction.kind == "primitive":
            for logarithm in self._logarithms:
                yield from self._multiples(Pair(self._field.zero, self._field.one), logarithm, self._field.zero, term)

    def _exponentials_in(self, term: Element) -> Iterator[Pair]:
        """Yields each product of exponentials that the term's numerator has."""
        above, below = term.ratio
        shifts = below.term_content().degrees()
        degrees = (
            tuple(each[level.index] - shifts[level.index] for level in self._exponentials) for each in above.monoms()
        )
        for counts in islice(dict.fromkeys(degrees), MAX_EXPONENTIALS):
            product = Pair(self._field.zero, self._field.one)
            for pair, count in zip(self._exponentials.values(), counts, strict=True):
                product = product.times(pair, int(count))
            yield product

    def _inside(self, pair: Pair) -> list[Pair]:
        """Returns the exponentials in a pair's exponent, some of which it may have taken in as factors."""
        return [each for level, each in self._exponentials.items() if level.occurs_in(pair.exponent)]

    def _value(self, element: Element, prime: Prime) -> Element | None:
        """Returns an element's value modulo the prime, or None at a pole."""
        return None if prime in prime.level.poles(element) else prime.level.sparse(prime.value(element))

    def _vanishing_at(self, prime: Prime, pair: Pair, term: Element) -> Iterator[Candidate]:
        """Yields Ei(u), for each u that is the exponent plus logarithms and a constant, and that the prime divides."""
        field, terms = self._field, (*self._logarithms, *self._inside(pair))
        values = ((each, self._value(each.exponent, prime)) for each in terms)
        finite = [(each, value) for each, value in values if value is not None]
        if (own := self._value(pair.exponent, prime)) is None:
            return
        weights = rational_combination(field.derive(own), [field.derive(value) for _, value in finite])
        if weights is None or any(each.denominator > 1 for each in weights.values()):
            return
        for index, weight in weights.items():
            pair, own = pair.times(finite[index][0], -int(weight)), own - finite[index][1] * int(weight)
        steady = [(each, value) for each, value in finite if field.is_constant(value)]
        for logarithm, value in steady:
            yield from self._multiples(pair, logarithm, own, term, value)
        if not steady:
            yield from self._exponential_integral(pair, own)

    def _multiples(
        self, pair: Pair, logarithm: Pair, constant: Element, term: Element, step: Element | None = None
    ) -> Iterator[Candidate]:
        """Yields candidates in Ei for each small multiple of a logarithm, whose value at the zero is `step`."""
        levels = [level for level in self._field.levels if level.occurs_in(logarithm.power)]
        above, below = (int(side.degrees()[levels[-1].index]) for side in term.ratio)
        reach = min(max(above, below) + 1, MAX_POWER)
        for count in sorted(range(-reach, reach + 1), key=abs):
            yield from self._exponential_integral(pair.times(logarithm, count), constant + (step or 0) * count)

    def _exponential_integral(self, pair: Pair, constant: Element) -> Iterator[Candidate]:
        if not self._field.is_constant(u := pair.exponent - constant):
            yield Candidate(pair.power * self._field.derive(u) / u, u, "exp(c)*exp(x)/x", {"c": constant})

    def _gammas(self, pair: Pair) -> Iterator[Candidate]:
        """∫v**j*exp(k*v**n + c) dv, wherever the exponent less a constant is a power. That is erf if n is 2."""
        yield from self._exponential_integral(pair, self._field.zero)
        squared = [level for level in self._field.levels[1:] if level.degree(pair.exponent) == 2]
        logarithms = [each for each in self._logarithms if any(level.occurs_in(each.exponent) for level in squared)]
        completed = (pair.times(each, count) for each in (*logarithms, *self._inside(pair)) for count in SHIFTS)
        for exponent, power in (pair, *completed):
            for c in self._critical_values(exponent):
                v, n = self._root(exponent - c)
                if 1 < n <= MAX_POWER and self._field.is_constant(k := (exponent - c) / v**n):
                    for j in range(n - 1):
                        g = f"exp(c)*x**{j}*exp(k*x**{n})"
                        yield Candidate(power * v**j * self._field.derive(v), v, g, {"c": c, "k": k})

    def _gammas_of_an_exponential(self, pair: Pair) -> Iterator[Candidate]:
        """∫exp(k*exp(s) + a*s + c) ds, for a rational a. The tower need not hold exp(a*s)."""
        field, top = self._field, next(each for each in reversed(self._field.levels) if each.occurs_in(pair.exponent))
        if top not in self._exponentials or top.poles(pair.exponent):
            return
        s = self._exponentials[top].exponent * (degree := top.degree(pair.exponent) or top.order(pair.exponent))
        if not field.is_constant(k := top.coefficient(pair.exponent, degree)):
            return
        rest, known = pair.exponent - k * top.t**degree, list(self._exponentials.values())
        weights = rational_combination(field.derive(rest), [field.derive(each.exponent) for each in known]) or {}
        for index, weight in weights.items():
            if known[index] is not self._exponentials[top] and weight.denominator == 1:
                pair, rest = pair.times(known[index], -int(weight)), rest - known[index].exponent * int(weight)
        if field.is_constant(a := field.derive(rest) / field.derive(s)):
            constants = {"k": k, "a": a, "c": rest - a * s}
            yield Candidate(pair.power * field.derive(s), s, "exp(c)*exp(k*exp(x) + a*x)", constants)

    def _root(self, element: Element) -> tuple[Element, int]:
        """Returns v and the greatest n for which the element is a constant times v**n."""
        sides, levels = ((-1, element), (1, element**-1)), self._field.levels
        orders = {p.element: side * n for side, each in sides for level in levels for p, n in level.poles(each).items()}
        orders |= {level.t: level.order(element) for level in self._exponentials}
        n = math.gcd(*orders.values()) or 1
        return math.prod((base ** (order // n) for base, order in orders.items()), start=self._field.one), n

    def _critical_values(self, element: Element) -> list[Element]:
        """Returns 0, and the constant values that an element takes where it is stationary in its highest generator."""
        field, found = self._field, [self._field.zero]
        level = next(each for each in reversed(field.levels) if each.occurs_in(element))
        above, below = (level.dense(field.lift(side)) for side in element.ratio)
        for prime in level.poles(level.sparse(above.derivative() * below - above * below.derivative()) ** -1):
            value = self._value(element, prime)
            if value is not None and field.is_constant(value) and all(value - each for each in found):
                found.append(value)
        return found

    def _dilogarithms(self, prime: Prime) -> Iterator[Candidate]:
        """∫log(v)/(v - c) dv, for each v whose logarithm the tower has, and whose value at the prime is constant."""
        for pair in (*self._logarithms, *self._exponentials.values()):
            if (c := self._value(pair.power, prime)) and self._field.is_constant(c):
                rate = pair.exponent * self._field.derive(pair.power) / (pair.power - c)
                if any(pair is each for each in self._logarithms):
                    yield Candidate(rate, pair.power, "log(x)/(x - c)", {"c": c})
                else:
                    yield Candidate(rate, pair.exponent, "x*exp(x)/(exp(x) - c)", {"c": c})
