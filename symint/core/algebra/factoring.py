"""Writes an element of a field as a number times powers of generators and of polynomials."""

from fractions import Fraction
from typing import NamedTuple

from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.algebra.polynomials import Polynomial, Ratio
from symint.core.expression import Expression, multiply, number, power


class Factored(NamedTuple):
    field: Field
    coefficient: Fraction
    monomial: dict[int, int]  # generator's index -> exponent
    polynomials: list[tuple[Polynomial, int]]

    def factors(self) -> list[tuple[Expression, int]]:
        """Everything but the coefficient, as (base, exponent)."""
        generators = [(self.field.value(index), exponent) for index, exponent in self.monomial.items()]
        return generators + [(self.field.express(factor), exponent) for factor, exponent in self.polynomials]

    def expression(self) -> Expression:
        return multiply(
            number(self.coefficient),
            *(self.field.value(index, exponent) for index, exponent in self.monomial.items()),
            *(power(self.field.express(factor), exponent) for factor, exponent in self.polynomials),
        )


def factor(field: Field, ratio: Ratio, fully: bool) -> Factored:
    """Into irreducible polynomials if `fully`, else only as far as multiplicities differ."""
    if ratio.numerator.is_zero():
        return Factored(field, Fraction(0), {}, [])
    contents, exponents, factors = [1, 1], [0] * len(field.variables), []
    for polynomial, side in ((ratio.numerator, 1), (ratio.denominator, -1)):
        if polynomial.is_one():
            continue
        for index in field.sines if len(polynomial) > 1 else ():
            polynomial, count = _divide_out_sine(field, polynomial, index)
            exponents[index] += side * count
        content = polynomials.content_of(polynomial)
        contents[side < 0] = int(content.leading_coefficient())
        if not content.is_constant():
            exponents = [own + side * int(each) for own, each in zip(exponents, content.degrees(), strict=True)]
        if len(polynomial) > 1:
            factors += [(part, side * count) for part, count in polynomials.factorise(polynomial / content, fully)]
    monomial = {index: exponents[index] for index in reversed(range(len(exponents))) if exponents[index]}
    return Factored(field, Fraction(*contents), monomial, factors)


def _divide_out_sine(field: Field, polynomial: Polynomial, index: int) -> tuple[Polynomial, int]:
    """Finds the powers of a sine that reduction has hidden as 1 - cos**2."""
    sine = field.variables[index]
    sine_squared = sine**2 - field.relations[index]
    count = 0
    while len(polynomial) > 1 and polynomial.total_degree() <= polynomials.MAX_DEGREE:
        even = polynomial.subs({index: 0})
        quotient, rest = divmod(even, sine_squared)
        if not rest.is_zero():
            break
        polynomial, count = (polynomial - even) / sine + quotient * sine, count + 1
    return polynomial, count
