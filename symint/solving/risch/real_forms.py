"""Brings a tower's exp(I*u) back to sines and cosines, by way of tan(u/2)."""

from symint.core.algebra.differential import DifferentialField, Level
from symint.core.algebra.polynomials import Polynomial, Ratio
from symint.core.algebra.quotients import together
from symint.core.algebra.scalars import Element
from symint.core.expression import IMAGINARY_UNIT, Expression, add, call, multiply, number
from symint.core.expression.collecting import collect, replaced
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.towers import Tower


class RealForms:
    """Rewrites the parts of an answer without I, for a real integrand.

    Each of its other monomials and constants counts as real.
    """

    def __init__(self, tower: Tower, field: DifferentialField) -> None:
        self._tower, self._field, self._i = tower, field, field.of(IMAGINARY_UNIT)
        self.circular = [level for level in field.levels if level.monomial.symbol in tower.circular]

    def parts(self, element: Element) -> tuple[Element, Element]:
        """Returns the real and the imaginary part of an element, with tan(u/2) in place of each exp(I*u)."""
        for level in (each for each in self.circular if each.occurs_in(element)):
            turn = (self._i * level.t + 1) / (-self._i * level.t + 1)
            above, below = (level.dense(self._field.lift(side))(turn)[0] for side in element.ratio)
            element = above / below
        field, (numerator, denominator) = element.field, element.ratio
        real = Element(field, Ratio(numerator.subs({field.index["imaginary", IMAGINARY_UNIT]: 0}), denominator))
        return real, (element - real) / self._i

    def angle(self, level: Level) -> Expression:
        return collect(self._tower.exponent(level.monomial.symbol) * level.unit / IMAGINARY_UNIT)

    def express(self, part: Element, angle: Expression | None = None) -> Expression:
        """Writes a real or an imaginary part as an expression. `angle`, if given, stands for each u."""
        degrees = {level: max(int(side.degrees()[level.index]) for side in part.ratio) for level in self.circular}
        halves = {level: (degree + 1) // 2 for level, degree in degrees.items() if degree > 0}
        above, below = (self._homogeneous(side, halves) for side in part.ratio)
        whole = together(above / below)
        sinusoids: dict[Expression, Expression] = {
            call(name, level.monomial.symbol): call(name, angle or self.angle(level))
            for level in halves
            for name in ("sin", "cos")
        }
        return self._tower.written(replaced(whole, sinusoids))

    def _homogeneous(self, polynomial: Polynomial, halves: dict[Level, int]) -> Expression:
        """Times (2*cos(u/2)**2)**half for each u. The monomial's symbol stands for u."""
        field, places, terms = self._field.field, {level.index: level for level in halves}, []
        for exponents, coefficient in polynomial.terms():
            factors: list[Expression] = [number(int(coefficient))]
            for index, exponent in enumerate(map(int, exponents)):
                if level := places.get(index):
                    pairs, odd = divmod(exponent, 2)
                    text = f"sin(u)**{odd}*(1 - cos(u))**{pairs}*(1 + cos(u))**{halves[level] - pairs - odd}"
                    factors.append(formula(text, u=level.monomial.symbol))
                elif exponent:
                    factors.append(field.value(index, exponent))
            terms.append(multiply(*factors))
        return add(*terms)
