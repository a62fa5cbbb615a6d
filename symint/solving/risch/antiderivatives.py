"""Writes what the Risch algorithm found as a move. Logarithms with algebraic coefficients are left as integrals of
rational functions, since the rules for those give real and continuous answers."""

from symint.core.algebra.differential import DifferentialField, Prime
from symint.core.algebra.scalars import Element, solve
from symint.core.algebra.univariate import Poly
from symint.core.expression import IMAGINARY_UNIT, ROOT, Expression, X, add, call, root_sums
from symint.core.expression.collecting import collect, distribute, split_constant
from symint.core.expression.limits import TooLargeError
from symint.core.expression.signs import Sign, Signs
from symint.reasoning.calculus.towers import Tower
from symint.solving.risch.real_forms import RealForms
from symint.solving.risch.risch import Conjugates, Reduction, trace
from symint.solving.rules.moves import Move, Part, filled, parts_of


def as_move(found: Reduction, tower: Tower, field: DifferentialField, is_real: bool) -> Move:
    """Writes a reduction as a move, leaving out its obstructions."""
    writer = _Writer(tower, field)
    if is_real and tower.circular:
        found = writer.take_real_parts(found, RealForms(tower, field))
    writer.known.append(writer.rational_part(found.terms))
    writer.known += [tower.express(weight) * writer.logarithm(prime.element) for weight, prime in found.logarithms]
    for conjugates in found.conjugates:
        writer.add_conjugates(conjugates)
    return Move(distribute(add(*writer.known)), tuple(writer.parts))


class _Writer:
    def __init__(self, tower: Tower, field: DifferentialField) -> None:
        self._tower, self._field = tower, field
        self.known: list[Expression] = []
        self.parts: list[Part] = []

    def rational_part(self, terms: list[Element]) -> Expression:
        """Writes a sum of terms as one fraction or as several, whichever has fewer terms."""
        whole = sum(terms, self._field.zero)
        chosen = min(terms, [whole], key=lambda parts: sum(len(side) for each in parts for side in each.ratio))
        return add(*map(self._tower.express, chosen))

    def logarithm(self, element: Element) -> Expression:
        return call("log", split_constant(self._tower.express(element), X)[1])

    def add_conjugates(self, conjugates: Conjugates) -> None:
        prime, residue, _ = conjugates
        level, mean = prime.level, trace(residue, prime) / prime.degree
        if self._has_constant_coefficients(prime):
            monic = prime.dense / prime.dense.leading
            fraction = self._in_x(residue * monic.derivative() % monic) / self._in_x(monic)
            self.parts += parts_of(fraction, at=self._tower.express(level.t))
        elif (spread := (residue - mean) ** 2 % prime.dense).degree == 0:
            self.known.append(self._tower.express(mean) * self.logarithm(prime.element / prime.dense.leading))
            self._add_pair(prime, residue - mean, self._tower.constant(spread[0]))
        else:
            self.known.append(self._root_sum(prime, residue))

    def _has_constant_coefficients(self, prime: Prime) -> bool:
        return all(self._field.is_constant(each / prime.dense.leading) for each in prime.dense)

    def _in_x(self, polynomial: Poly) -> Expression:
        return distribute(add(*(self._tower.constant(each) * X**degree for degree, each in polynomial.terms())))

    def _add_pair(self, prime: Prime, residue: Poly, spread: Expression) -> None:
        """Adds the logarithms for a pair of residues.

        The residues ±√d are the values of a quotient v of half the degree. Their logarithms are ∫2*d/(v² - d) dv.
        """
        halves = next(each for each in residue.quotients(prime.dense) if 2 * each[0].degree <= prime.degree)
        above, below = map(prime.level.sparse, halves)
        v = above / below
        numerator, denominator = (self._tower.express(self._field.lift(side)) for side in v.ratio)
        if _has_no_zeros(numerator) and not _has_no_zeros(denominator):  # an arctangent of 1/v is then continuous
            self.parts += parts_of(filled("2*d/(d*x**2 - 1)", d=spread), at=self._tower.express(v**-1))
        else:
            self.parts += parts_of(filled("2*d/(x**2 - d)", d=spread), at=self._tower.express(v))

    def _root_sum(self, prime: Prime, residue: Poly) -> Expression:
        """Returns Σ r*log(gcd(p, residue - r)), over the roots r of the residue's minimal polynomial."""
        level, p, one = prime.level, prime.dense, self._field.one
        powers = [residue**0]
        while len(powers) <= p.degree:
            powers.append(powers[-1] * residue % p)
        relation = self._field.relations(map(level.sparse, powers))[0]
        if (order := max(relation)) > root_sums.MAX_DEGREE:
            raise TooLargeError
        minimal = [self._tower.constant(one * relation.get(degree, 0)) for degree in range(order + 1)]
        places = [(degree, power) for degree in range(p.degree // order) for power in range(order)]
        t = level.dense(level.t)
        columns = (dict((t**degree * powers[power] % p).terms()) for degree, power in places)
        weights = solve(dict((t ** (p.degree // order)).terms()), columns, one) or {}
        lower = (
            self._tower.express(weight * level.t ** places[index][0]) * ROOT ** places[index][1]
            for index, weight in weights.items()
        )
        factor = distribute(self._tower.express(level.t ** (p.degree // order)) - add(*lower))
        return root_sums.over(minimal, collect(ROOT * call("log", factor)))

    def take_real_parts(self, found: Reduction, forms: RealForms) -> Reduction:
        """Returns what has no real form here. Logarithms of polynomials in one exp(I*u) become an integral in u."""
        periodic = dict.fromkeys(forms.circular, self._field.zero)
        rest = Reduction()
        for conjugates in found.conjugates:
            if (prime := conjugates.prime).level in periodic and self._has_constant_coefficients(prime):
                periodic[prime.level] += conjugates.rate
            else:
                rest.conjugates.append(conjugates)
        for weight, prime in found.logarithms:
            if prime.level in periodic and self._has_constant_coefficients(prime):
                periodic[prime.level] += (
                    self._field.derive(monic := prime.element / prime.dense.leading) / monic * weight
                )
                self._add_real_logarithm(weight, prime.dense.leading, forms)
            else:
                self._add_real_logarithm(weight, prime.element, forms)
        for level, rate in periodic.items():
            in_the_angle = forms.parts(rate / level.growth * self._field.of(IMAGINARY_UNIT))[0]
            self.parts += parts_of(forms.express(in_the_angle, X), at=forms.angle(level))
        self.known.append(forms.express(forms.parts(sum(found.terms, self._field.zero))[0]))
        return rest

    def _add_real_logarithm(self, weight: Element, argument: Element, forms: RealForms) -> None:
        if self._field.is_constant(argument):
            return
        (a, b), (real, imaginary) = forms.parts(weight), forms.parts(argument)
        if a:
            modulus = forms.express(real**2 + imaginary**2 if imaginary else real)
            self.known.append(forms.express(a / 2 if imaginary else a) * call("log", modulus))
        if b and real and imaginary:
            self.known.append(-forms.express(b) * call("atan", forms.express(imaginary / real)))


def _has_no_zeros(expression: Expression) -> bool:
    return Signs().of(expression) in (Sign.POSITIVE, Sign.NEGATIVE)
