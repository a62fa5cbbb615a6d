"""Differentiates polynomials whose generators have rational derivatives."""

from collections.abc import Mapping

from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.algebra.polynomials import Polynomial, Ratio
from symint.core.algebra.scalars import common_denominator


class Derivation:
    """A derivation D on a field, given by the derivative of each generator that varies, by that generator's index."""

    def __init__(self, field: Field, rates: Mapping[int, Ratio]) -> None:
        self._zero = field.one * 0
        self.scale = common_denominator(rates.values()) if rates else field.one
        self.scaled_rates = {
            index: polynomials.product(above, self.scale / below) for index, (above, below) in rates.items()
        }

    def scaled(self, polynomial: Polynomial) -> Polynomial:
        """Returns `scale` times D of a polynomial, which is a polynomial too. The field's relations are not applied."""
        degrees = polynomial.degrees()
        terms = (
            polynomials.product(polynomial.derivative(index), rate)
            for index, rate in self.scaled_rates.items()
            if degrees[index] > 0
        )
        return sum(terms, self._zero)
