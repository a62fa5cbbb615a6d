"""Solves a linear recurrence of the first or second order, from its values at 0 and 1. Nothing here is checked.

Solutions are hypergeometric terms, found as Petkovsek does, or such terms times a classical function.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from symint.core.algebra.holonomic import Kernels, cancels
from symint.core.algebra.quotients import together
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    HALF,
    MINUS_ONE,
    ONE,
    ZERO,
    Expression,
    add,
    call,
    factors_of,
    multiply,
    number,
    split_coefficient,
    split_exponent,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand, looks_negative
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import FAILS, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.verification.values.induction import Family

MAX_DIVISORS = 16
MAX_RIGHT_SIDE = 80  # nodes
MAX_STEPS = 6  # between two factors that telescope

# Each function of the degree n and the argument z has a recurrence with these factors, lowest first.
_CLASSICAL = {
    "legendre": ("n + 1", "-(2*n + 3)*z", "n + 2"),
    "hermite": ("2*(n + 1)", "-2*z", "1"),
    "besselj": ("1", "-2*(n + 1)/z", "1"),
    "besseli": ("-1", "2*(n + 1)/z", "1"),
    "besselk": ("-1", "-2*(n + 1)/z", "1"),
}
_WITH_A_PARAMETER = {
    "assoc_laguerre": ("n + 1 + a", "z - 2*n - 3 - a", "n + 2"),
    "gegenbauer": ("n + 2*a", "-2*(n + 1 + a)*z", "n + 2"),
}


class _Factored(NamedTuple):
    """A rational function of n, as a constant times monic factors. One that is repeated is listed again."""

    constant: Expression
    above: list[Expression]
    below: list[Expression]


class Recurrence:
    def __init__(self, family: Family, coefficients: Sequence[Expression], right_side: Expression) -> None:
        self._family, self._case, self._n = family, family.case, symbol(family.name)
        self._coefficients, self._right_side = coefficients, right_side

    def solutions(self, initial: Sequence[Expression]) -> Iterator[Expression]:
        particular = self._particular()
        initial = [self._plain(each - self._family.at(particular, index)) for index, each in enumerate(initial)]
        if all(each is ZERO for each in initial):
            yield particular
            return
        plain = (self._first_order, self._interlaced, self._chebyshev, self._hypergeometric)
        for way in (*plain, self._classical, self._with_a_parameter):
            with suppress(*FAILS):
                for found in way(initial):
                    yield collect(particular + found)

    def _plain(self, constant: Expression) -> Expression:
        return together(simplify(with_fewer_gammas(simplify(constant, self._case), self._case), self._case))

    def _applied(self, function: Expression) -> Expression:
        return add(*(each * self._family.shifted(function, steps) for steps, each in enumerate(self._coefficients)))

    def _quotient(self, above: Expression, below: Expression) -> Expression | None:
        """Returns the quotient if it lacks n."""
        kernels = Kernels([above, below], [self._family.name])
        if cancels(kernels(below)):
            return None
        found = together(kernels.restored(together(kernels(above) / kernels(below))))
        return None if self._family.name in found.symbols else found

    def _particular(self) -> Expression:
        """Returns a solution of the inhomogeneous equation that is a plain multiple of its right side."""
        if (right := self._right_side) is ZERO:
            return ZERO
        if right.size > MAX_RIGHT_SIDE:
            raise UndecidedError
        n, first, last = self._n, self._coefficients[0], self._coefficients[-1]
        lowered = substitute(last, {self._family.name: n - len(self._coefficients) + 1})
        divisors = dict.fromkeys(chain(*(self._divisors(each) for each in (lowered, first))))
        cores = dict.fromkeys([right, together(right / last), together(right / first), ONE, MINUS_ONE**n])
        for core, divisor, extra in product(cores, divisors, (ONE, n)):
            guess = together(core * extra / divisor)
            if (weight := self._quotient(right, self._applied(guess))) is not None:
                return collect(weight * guess)
        raise UndecidedError

    def _factored(self, rational: Expression) -> _Factored:
        constant: Expression = ONE
        sides: tuple[list[Expression], list[Expression]] = [], []
        for base, count in map(split_exponent, factors_of(together(rational))):
            if self._family.name not in base.symbols:
                constant *= base**count
                continue
            if not (isinstance(count, int) and (found := coefficients_in(base, self._n))):
                raise UndecidedError
            constant *= found[-1] ** count
            sides[count < 0].extend([expand(base / found[-1])] * abs(count))
        return _Factored(collect(constant), *sides)

    def _divisors(self, polynomial: Expression) -> list[Expression]:
        factors = self._factored(polynomial).above
        chosen = (each for count in range(len(factors) + 1) for each in combinations(factors, count))
        return list(dict.fromkeys(multiply(*each) for each in islice(chosen, MAX_DIVISORS)))

    def _term(self, ratio: Expression) -> Expression:
        """Returns the sequence that starts with 1, and whose terms are in this ratio."""
        constant, above, below = self._factored(ratio)
        parts, shifted = [self._power(constant)], self._family.shifted
        for steps, top in product(range(1, MAX_STEPS + 1), list(above)):
            for bottom in below if top in above else ():
                low, side = (bottom, 1) if expand(shifted(bottom, steps) - top) is ZERO else (top, -1)
                if side > 0 or expand(shifted(top, steps) - bottom) is ZERO:
                    run = multiply(*(shifted(low, each) for each in range(steps)))
                    parts.append((run / self._family.at(run, 0)) ** side)
                    above.remove(top)
                    below.remove(bottom)
                    break
        for factor, side in chain(product(above, [1]), product(below, [-1])):
            if self._family.name in (start := distribute(factor - self._n)).symbols:
                raise UndecidedError
            parts.append((call("gamma", factor) / call("gamma", start)) ** side)
        return collect(multiply(*parts))

    def _power(self, base: Expression) -> Expression:
        if base is ZERO:
            raise UndecidedError
        return ONE if base is ONE else base**self._n

    def _first_order(self, initial: Sequence[Expression]) -> Iterator[Expression]:
        if len(initial) == 1:
            yield initial[0] * self._term(-self._coefficients[0] / self._coefficients[1])

    def _interlaced(self, initial: Sequence[Expression]) -> Iterator[Expression]:
        """Solves a recurrence with no middle term, in which the even and the odd members go their own ways."""
        if len(initial) != 2 or self._coefficients[1] is not ZERO:
            return
        n, name, halves = self._n, self._family.name, []
        for parity, first in enumerate(initial):
            ratio = substitute(-self._coefficients[0] / self._coefficients[2], {name: 2 * n + parity})
            term = ZERO if first is ZERO else self._term(ratio)
            halves.append(self._plain(first * substitute(term, {name: (n - parity) / 2})))
        yield halves[0]
        yield ((1 + MINUS_ONE**n) * halves[0] + (1 - MINUS_ONE**n) * halves[1]) / 2

    def _hypergeometric(self, initial: Sequence[Expression]) -> Iterator[Expression]:
        if len(initial) != 2:
            return
        found: list[tuple[Expression, Expression]] = []  # terms, each with its value at 1 over that at 0
        for term in self._terms():
            start, second = (self._plain(self._family.at(term, index)) for index in range(2))
            if start is ZERO or any(self._case.ball(second / start - rate).contains(0) for _, rate in found):
                continue
            term, rate = term / start, self._plain(second / start)
            if self._case.ball(initial[1] - rate * initial[0]).contains(0):
                yield initial[0] * term
            found.append((term, rate))
            if len(found) == 2:
                break
        for (first, rate), (second, other) in combinations(found, 2):
            weight = self._plain((initial[1] - other * initial[0]) / (rate - other))
            yield weight * first + self._plain(initial[0] - weight) * second

    def _terms(self) -> Iterator[Expression]:
        """Yields hypergeometric solutions. Petkovsek's polynomial factor is 1, or else linear."""
        first, middle, last = self._coefficients
        shifted, n = self._family.shifted, self._n
        for top, bottom in product(self._divisors(first), self._divisors(shifted(last, -1))):
            factors = [
                first * bottom * shifted(bottom, 1),
                middle * top * shifted(bottom, 1),
                last * top * shifted(top, 1),
            ]
            rows = [coefficients_in(each, n) or [] for each in factors]
            height = max(map(len, rows))
            for root in self._roots(*(row[-1] if len(row) == height else ZERO for row in rows)):
                weights = [each * root**count for count, each in enumerate(factors)]
                total, moment = add(*weights), add(*(each * (n + count) for count, each in enumerate(weights)))
                if cancels(Kernels([], [])(total)):
                    yield (term := self._term(top / bottom) * self._power(root))
                    if cancels(Kernels([], [])(moment)):
                        yield term * (n + 1)
                elif (offset := self._quotient(moment, total)) is not None:
                    yield self._term(top / bottom) * self._power(root) * (n - offset)

    def _roots(self, constant: Expression, linear: Expression, square: Expression) -> list[Expression]:
        """Returns the roots of a quadratic that are not zero."""
        if linear is ZERO and ZERO in (constant, square):
            return []
        if ZERO in (constant, square):
            return [together(-constant / linear if square is ZERO else -linear / square)]
        radical = _square_root(linear**2 - 4 * constant * square)
        return list(dict.fromkeys(together((side * radical - linear) / (2 * square)) for side in (1, -1)))

    def _classical(self, initial: Sequence[Expression]) -> Iterator[Expression]:
        """Matches the one function of n that a hypergeometric factor leaves as it is, which tells the argument."""
        if len(initial) != 2 or ZERO in self._coefficients:
            return
        own = self._invariant(self._coefficients)
        offsets = dict.fromkeys(distribute(each - self._n - 1) for each in self._factored(own).below)
        for name, texts in _CLASSICAL.items():
            for offset in offsets if name.startswith("bessel") else (ZERO, ONE):
                degree = distribute(self._n + offset)
                unit = self._invariant([formula(text, n=degree, z=ONE) for text in texts])
                square = self._quotient(*((own, unit) if name.startswith("bessel") else (unit, own)))
                if square is None or not self._case.ball(square).real > 0:
                    continue
                argument = _square_root(square)
                is_negative = self._case.ball(argument).real < 0 and name.startswith("bessel")
                argument = distribute(-argument) if is_negative else argument
                factors = [formula(text, n=degree, z=argument) for text in texts]
                yield from self._multiples(call(name, degree, argument), factors, initial)

    def _with_a_parameter(self, initial: Sequence[Expression]) -> Iterator[Expression]:
        """Matches Laguerre's and Gegenbauer's polynomials, whose parameter shows in the invariant's own factors."""
        if len(initial) != 2 or ZERO in self._coefficients:
            return
        own, n = self._invariant(self._coefficients), self._n
        _, above, below = self._factored(own)
        for degree, top, bottom in product((n, distribute(n + 1)), dict.fromkeys(above), dict.fromkeys(below)):
            a = distribute(top - degree - 2)
            for name, parameter, z in (
                ("assoc_laguerre", a, distribute(2 * degree + 3 + a - 2 * bottom)),
                ("gegenbauer", distribute((a + 1) / 2), ONE),
            ):
                factors = [formula(text, n=degree, a=parameter, z=z) for text in _WITH_A_PARAMETER[name]]
                if (square := self._quotient(self._invariant(factors), own)) is None or z is ZERO:
                    continue
                if name == "gegenbauer":
                    factors[1] *= (z := _square_root(square))
                elif square is not ONE:
                    continue
                member = call("laguerre", degree, z) if parameter is ZERO else call(name, degree, parameter, z)
                yield from self._multiples(member, factors, initial)

    def _multiples(
        self, member: Expression, factors: Sequence[Expression], initial: Sequence[Expression]
    ) -> Iterator[Expression]:
        """Yields the hypergeometric multiple of a function with these factors in its recurrence, if it starts right."""
        ratio = factors[2] * self._coefficients[1] / (factors[1] * self._coefficients[2])
        guess = self._term(self._family.shifted(ratio, -1)) * member
        start, second = (self._family.at(guess, index) for index in range(2))
        if self._case.ball(initial[0] * second - initial[1] * start).contains(0):
            yield self._plain(initial[0] / start) * guess

    def _chebyshev(self, initial: Sequence[Expression]) -> Iterator[Expression]:
        """Writes a solution that oscillates in Chebyshev's polynomials, and not in powers of complex numbers."""
        if len(initial) != 2 or ZERO in self._coefficients:
            return
        square = self._quotient(ONE, 4 * self._invariant(self._coefficients))
        if square is None or not square.symbols or not 0 < self._case.ball(square).real < 1:
            return
        z, n, at = _square_root(square), self._n, self._family.at
        z = distribute(-z) if self._case.ball(z).real < 0 and looks_negative(z) else z
        scale = self._term(self._family.shifted(-self._coefficients[1] / (2 * z * self._coefficients[2]), -1))
        wanted, forms = [each / at(scale, index) for index, each in enumerate(initial)], []
        members = [call(name, degree, z) for name in ("chebyshevt", "chebyshevu") for degree in (n, n + 1)]
        for first, second in combinations(members, 2):
            (a, c), (b, d) = ((at(each, 0), at(each, 1)) for each in (first, second))
            weights = (wanted[0] * d - wanted[1] * b, wanted[1] * a - wanted[0] * c)
            own, other = (self._plain(each / (a * d - b * c)) for each in weights)
            forms.append(together(scale * (own * first + other * second)))
        yield min(forms, key=lambda form: form.size)

    def _invariant(self, coefficients: Sequence[Expression]) -> Expression:
        first, middle, last = coefficients
        return together(self._family.shifted(first, 1) * last / (middle * self._family.shifted(middle, 1)))


def _square_root(square: Expression) -> Expression:
    """Returns one of its square roots, with the square factors taken out."""
    coefficient, core = split_coefficient(together(square))
    powers = list(map(split_exponent, factors_of(core)))
    outside = multiply(
        number(max(coefficient, -coefficient)) ** HALF, *(base ** (count // 2) for base, count in powers)
    )
    inside = multiply(number(-1 if coefficient < 0 else 1), *(base ** (count % 2) for base, count in powers))
    return collect(outside * expand(inside) ** HALF)
