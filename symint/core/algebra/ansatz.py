"""Creative telescoping by an ansatz, as Koutschan does it (A Fast Approach to Creative Telescoping, 2010).

The certificate is a combination of products of kernels, each with a polynomial over one known denominator. For a
hyperexponential integrand there is one product, and this is the equation of Almkvist and Zeilberger. The linear system
is first solved modulo a prime. That tells whether there is a solution, and which few unknowns it needs.
"""

from collections.abc import Sequence
from functools import reduce
from random import Random
from typing import TypeAlias

from flint import nmod_mat, nmod_poly

from symint.budget import check_time
from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.algebra.holonomic import Kernels
from symint.core.algebra.polynomials import Polynomial, Ratio
from symint.core.algebra.quotients import express, rationalised
from symint.core.expression import Expression, X, add, symbol
from symint.core.expression.limits import TooLargeError

MAX_PRODUCTS, MAX_DEGREE, MAX_UNKNOWNS, MAX_EQUATIONS = 24, 24, 260, 700
EXTRA_DEGREE = 2  # of the certificate's numerator, over those of the terms
PRIME = 998_244_353
MAX_DRAWS = 64  # of a point at which each root among the parameters has a value

Exponents: TypeAlias = tuple[int, ...]
Column: TypeAlias = dict[Exponents, Polynomial]  # the coefficient of each monomial that holds x


def telescoped(
    kernels: Kernels, terms: Sequence[Expression], remainders: Sequence[Expression] = ()
) -> tuple[list[Expression], Expression] | None:
    """Returns factors that lack x, and a function whose derivative is the sum of the terms times those factors.

    The last term has a factor that is not zero. `remainders` may take part too, and their factors come first.
    """
    return _Ansatz(kernels, [*remainders, *terms]).solution()


class _Ansatz:
    def __init__(self, kernels: Kernels, terms: Sequence[Expression]) -> None:
        self._kernels = kernels
        rates = {name: kernels.derivative(symbol(name), "x") for name in list(kernels.named)}
        slopes = [kernels.derivative(term, "x") for term in terms]
        self._field = field = Field.of(*terms, *slopes, *rates.values(), *map(symbol, rates))
        self._moving = [index for index, each in enumerate(field.generators) if self._varies(each.core)]
        self._rates = {index: self._ratio(kernels.derivative(field.value(index), "x")) for index in self._moving}
        self._terms = list(map(self._ratio, terms))
        below = {index for each in (*self._terms, *self._rates.values()) for index in self._in(each.denominator)}
        choices = [field.index[key] for key in (("cos", X), ("symbol", X)) if key in field.index]
        choices = [index for index in choices if below <= {index}]
        if below and not choices:
            raise TooLargeError
        self._variable = choices[0] if choices else None  # the generator in which coefficients are polynomials

    def _varies(self, core: Expression) -> bool:
        named = self._kernels.named
        return any(name == "x" or (name in named and "x" in named[name].node.symbols) for name in core.symbols)

    def _in(self, polynomial: Polynomial) -> list[int]:
        return [index for index in polynomials.generators_in(polynomial) if index in self._moving]

    def _ratio(self, expression: Expression) -> Ratio:
        return rationalised(self._field, self._field.absorb(expression))

    def _derivative(self, ratio: Ratio) -> Ratio:
        above, below = ratio
        total = Ratio(above * 0, self._field.one)
        for index in {*self._in(above), *self._in(below)}:
            partial = Ratio(above.derivative(index) * below - above * below.derivative(index), below**2).cancelled()
            total = total.plus(partial.times(self._rates[index]))
        return self._field.lowest_terms(*total)

    def _column(self, polynomial: Polynomial) -> Column:
        split: dict[Exponents, dict[Exponents, int]] = {}
        for exponents, coefficient in self._field.reduce(polynomial).to_dict().items():
            rest = list(exponents)
            for index in self._moving:
                rest[index] = 0
            split.setdefault(tuple(int(exponents[index]) for index in self._moving), {})[tuple(rest)] = int(coefficient)
        return {key: self._field.context.from_dict(each) for key, each in split.items()}

    def _products_in(self, polynomial: Polynomial) -> list[Polynomial]:
        field, found = self._field, []
        for key in self._column(polynomial):
            pairs = zip(self._moving, key, strict=True)
            powers = [field.variables[index] ** count for index, count in pairs if index != self._variable]
            found.append(polynomials.product_of([field.one, *powers]))
        return found

    def _products(self) -> list[Polynomial]:
        """Returns the products of kernels in the terms, and in all of their derivatives."""
        found: list[Polynomial] = []
        waiting = [term.numerator for term in self._terms]
        while waiting:
            for each in self._products_in(waiting.pop()):
                if each not in found:
                    found.append(each)
                    waiting.append(self._derivative(Ratio(each, self._field.one)).numerator)
            if len(found) > MAX_PRODUCTS:
                raise TooLargeError
        return found

    def solution(self) -> tuple[list[Expression], Expression] | None:
        field, index = self._field, self._variable
        below = reduce(_lcm, (term.denominator for term in self._terms))
        below = below / reduce(polynomials.gcd, self._column(below).values())
        variable, degree = field.one, 0
        if index is not None:
            heights = (each.numerator.degrees()[index] - each.denominator.degrees()[index] for each in self._terms)
            variable, degree = field.variables[index], int(max(0, *heights) + below.degrees()[index]) + EXTRA_DEGREE
        bases = [Ratio(each, below) for each in self._products()]
        if degree > MAX_DEGREE or len(bases) * (degree + 1) > MAX_UNKNOWNS:
            raise TooLargeError
        rate = self._derivative(Ratio(variable, field.one))
        pairs = [(self._derivative(base), base.times(rate).cancelled()) for base in bases]
        common = reduce(_lcm, (each.denominator for each in (*self._terms, *(each for pair in pairs for each in pair))))

        def cleared(ratio: Ratio) -> Polynomial:
            return polynomials.product(ratio.numerator, common / ratio.denominator)

        slopes = [(cleared(own), cleared(chained)) for own, chained in pairs]
        columns = [
            self._column(variable**count * own + count * variable ** max(count - 1, 0) * chained)
            for count in range(degree + 1)
            for own, chained in slopes
        ]
        if (weights := self._dependence([*columns, *(self._column(cleared(each)) for each in self._terms)])) is None:
            return None
        parts = []
        for place, base in enumerate(bases):
            own = weights[place : len(columns) : len(bases)]
            if not (above := sum((each * variable**count for count, each in enumerate(own)), field.one * 0)).is_zero():
                parts.append(express(field, Ratio(-above * base.numerator, below).cancelled()))
        return [express(field, Ratio(each, field.one)) for each in weights[len(columns) :]], add(*parts)

    def _point(self) -> list[int]:
        """Returns values modulo the prime, which meet the relations between the generators that lack x."""
        field, random = self._field, Random(0)
        related = sorted(field.relations.keys() - self._moving, reverse=True)
        for _ in range(MAX_DRAWS):
            point = [random.randrange(PRIME) for _ in field.variables]
            for index in related:
                coefficients = polynomials.coefficients(field.relations[index], index)
                if not (roots := nmod_poly([int(each(*point)) % PRIME for each in coefficients], PRIME).roots()):
                    break
                point[index] = int(roots[0][0])
            else:
                return point
        raise TooLargeError

    def _dependence(self, columns: Sequence[Column]) -> list[Polynomial] | None:
        """Returns a combination of the columns that is zero and holds the last of them, if there is one."""
        field, point = self._field, self._point()
        keys = list(dict.fromkeys(key for column in columns for key in column))
        if len(keys) > MAX_EQUATIONS:
            raise TooLargeError
        entries = [int(column[key](*point)) % PRIME if key in column else 0 for key in keys for column in columns]
        echelon, rank = nmod_mat(len(keys), len(columns), entries, PRIME).rref()
        rows = echelon.tolist()[:rank]
        needed = [next(place for place, each in enumerate(row) if each) for row in rows if row[-1]]
        if (last := len(columns) - 1) in needed:
            return None
        equations = [{place: columns[place][key] for place in (*needed, last) if key in columns[place]} for key in keys]
        found = _null_vector([each for each in equations if each], last, field)
        return (found and [found.get(place, field.one * 0) for place in range(len(columns))]) or None


def _lcm(left: Polynomial, right: Polynomial) -> Polynomial:
    return polynomials.product(left, right / polynomials.gcd(left, right))


def _primitive(row: dict[int, Polynomial]) -> dict[int, Polynomial]:
    row = {place: each for place, each in row.items() if not each.is_zero()}
    if not row:
        return row
    common = reduce(polynomials.gcd, sorted(row.values(), key=len))
    return {place: each / common for place, each in row.items()}


def _null_vector(rows: list[dict[int, Polynomial]], last: int, field: Field) -> dict[int, Polynomial] | None:
    """Solves a sparse homogeneous system in which only the last unknown is free, by elimination without fractions."""

    def times(left: Polynomial, right: Polynomial) -> Polynomial:
        return field.reduce(polynomials.product(left, right))

    zero, pivots = field.one * 0, []
    while rows:
        check_time()
        choices = [(len(row), len(each), at, place) for at, row in enumerate(rows) for place, each in row.items()]
        if not (choices := [each for each in choices if each[3] != last]):
            return None
        *_, at, place = min(choices)
        pivots.append((place, pivot := rows.pop(at)))
        for at, row in enumerate(rows):
            if place in row:
                mine, theirs = Ratio(pivot[place], row[place]).cancelled()
                combined = {k: times(mine, row.get(k, zero)) - times(theirs, pivot.get(k, zero)) for k in row | pivot}
                rows[at] = _primitive(combined)
        rows = [row for row in rows if row]
    found = {last: field.one}
    for place, row in reversed(pivots):
        total = sum((times(each, found[other]) for other, each in row.items() if other in found), zero)
        above, below = Ratio(-total, row[place]).cancelled()
        found = {other: times(each, below) for other, each in found.items()} | {place: above}
    return _primitive(found)
