"""The constants of a field, as numbers to calculate with, and linear systems over them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq

from symint.budget import check_time
from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.algebra.polynomials import Polynomial, Ratio
from symint.core.algebra.quotients import express, in_kernels, rationalised
from symint.core.expression import Expression, number
from symint.core.expression.limits import TooLargeError, UndefinedError

# An `Element`, or where a field has no constant but the rationals, FLINT's far quicker `fmpq`.
Scalar: TypeAlias = Any
# By its leading key, a reduced vector and the weights that make it of the given ones.
_Pivots: TypeAlias = dict[Any, tuple[dict[Any, Scalar], dict[int, Scalar]]]


class Element:
    """Of a field, with arithmetic operators."""

    __slots__ = ("field", "ratio")

    def __init__(self, field: Field, ratio: Ratio) -> None:
        self.field, self.ratio = field, field.lowest_terms(*ratio)

    def _ratio_of(self, other: Scalar) -> Ratio:
        if isinstance(other, Element):
            return other.ratio
        return Ratio(self.field.one * other.numerator, self.field.one * other.denominator)

    def __bool__(self) -> bool:
        if self.ratio.numerator.is_zero():
            return False
        if self.field.nonzero is not None:
            self.field.nonzero += self.ratio
        return True

    def __add__(self, other: Scalar) -> "Element":
        if self.ratio.numerator.is_zero() and type(other) is Element:
            return other
        ratio = self._ratio_of(other)
        return self if ratio.numerator.is_zero() else Element(self.field, self.ratio.plus(ratio))

    def __neg__(self) -> "Element":
        return self * -1

    def __sub__(self, other: Scalar) -> "Element":
        above, below = self._ratio_of(other)
        return self if above.is_zero() else Element(self.field, self.ratio.plus(Ratio(-above, below)))

    def __mul__(self, other: Scalar) -> "Element":
        above, below = ratio = self._ratio_of(other)
        return self if above == below else Element(self.field, self.ratio.times(ratio))

    def __truediv__(self, other: Scalar) -> "Element":
        if not other:
            raise UndefinedError
        above, below = self._ratio_of(other)
        if above == below:
            return self
        return Element(self.field, self.ratio.times(rationalised(self.field, Ratio(below, above))))

    def __pow__(self, exponent: int) -> "Element":
        return Element(self.field, self.ratio.to_power(exponent)) if exponent >= 0 else self**0 / self**-exponent

    def as_rational(self) -> Fraction | None:
        is_number = all(side.is_constant() for side in self.ratio)
        return Fraction(*(int(side.leading_coefficient()) for side in self.ratio)) if is_number else None

    __radd__, __rmul__ = __add__, __mul__


class Constants:
    """The elements of a field that depend on none of the variables."""

    def __init__(self, field: Field, *variables: str) -> None:
        self.field = field
        self.varying = [
            index for index, each in enumerate(field.generators) if not each.core.symbols.isdisjoint(variables)
        ]
        self.are_rational = len(self.varying) == len(field.generators)
        self.one = self._scalar(field.one)
        self.zero = self.one * 0

    def _scalar(self, constant: Polynomial) -> Scalar:
        if self.are_rational:
            return fmpq(constant.leading_coefficient())
        return Element(self.field, Ratio(constant, self.field.one))

    def of(self, constant: Expression) -> Scalar:
        numerator, denominator = self.field.convert(in_kernels(constant))
        return self._scalar(numerator) / self._scalar(denominator)

    def express(self, scalar: Scalar) -> Expression:
        if isinstance(scalar, Element):
            return express(self.field, scalar.ratio)
        return number(Fraction(int(scalar.p), int(scalar.q)))

    def coefficients(self, polynomial: Polynomial) -> dict[tuple[int, ...], Scalar]:
        """By the exponents of the generators that vary."""
        if self.are_rational:
            return {tuple(map(int, exponents)): fmpq(coefficient) for exponents, coefficient in polynomial.terms()}
        groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = defaultdict(dict)
        for exponents, coefficient in polynomial.terms():
            constant = tuple(0 if index in self.varying else int(each) for index, each in enumerate(exponents))
            groups[tuple(int(exponents[index]) for index in self.varying)][constant] = coefficient
        return {key: self._scalar(self.field.context.from_dict(terms)) for key, terms in groups.items()}

    def combination(self, target: Ratio, parts: Iterable[Ratio]) -> dict[int, Scalar] | None:
        """Constants, by each part's index, with which the parts add up to the target."""
        wanted, *vectors = map(self.coefficients, _numerators(self.field, [target, *parts]))
        return solve(wanted, vectors, self.one)

    def relations(self, ratios: Sequence[Ratio]) -> list[dict[int, Scalar]]:
        """A basis of the constants, by each index, with which they add up to zero."""
        return list(null_space(map(self.coefficients, _numerators(self.field, ratios)), self.one)) if ratios else []


def rational_combination(target: Element, parts: Iterable[Element]) -> dict[int, Fraction] | None:
    """Rational numbers, by each part's index, with which the parts add up to the target."""
    numerators = _numerators(target.field, [each.ratio for each in (target, *parts)])
    wanted, *vectors = ({key: fmpq(value) for key, value in each.terms()} for each in numerators)
    weights = solve(wanted, vectors, fmpq(1))
    return weights and {index: Fraction(int(each.p), int(each.q)) for index, each in weights.items()}


def _numerators(field: Field, ratios: Sequence[Ratio]) -> list[Polynomial]:
    common = common_denominator(ratios)
    return [field.reduce(polynomials.product(above, common / below)) for above, below in ratios]


def common_denominator(ratios: Iterable[Ratio]) -> Polynomial:
    common, *others = (ratio.denominator for ratio in ratios)
    for other in others:
        common = polynomials.product(common, other / polynomials.gcd(common, other))
    return common


def solve(
    target: Mapping[Any, Scalar], vectors: Iterable[Mapping[Any, Scalar]], one: Scalar
) -> dict[int, Scalar] | None:
    """Sparse elimination. Earlier vectors are preferred, and later ones are not looked at once the target is met."""
    pivots: _Pivots = {}
    remainder, weights = dict(target), dict[int, Scalar]()
    for index, given in enumerate(vectors):
        if not remainder:
            break
        _eliminate(pivots, vector := dict(given), recipe := {index: one})
        if vector:
            pivots[max(vector)] = vector, recipe
            _eliminate(pivots, remainder, weights)
    return None if remainder else {index: -weight for index, weight in weights.items()}


def null_space(vectors: Iterable[Mapping[Any, Scalar]], one: Scalar) -> Iterator[dict[int, Scalar]]:
    """A relation for each vector that depends on the earlier ones. That vector's own weight is 1."""
    pivots: _Pivots = {}
    for index, given in enumerate(vectors):
        _eliminate(pivots, vector := dict(given), recipe := {index: one})
        if vector and vector[max(vector)]:  # the second test cannot fail, but a field may keep a record of it
            pivots[max(vector)] = vector, recipe
        else:
            yield recipe


def _eliminate(pivots: _Pivots, vector: dict[Any, Scalar], recipe: dict[int, Scalar]) -> None:
    while vector and (leading := max(vector)) in pivots:
        check_time()
        pivot, pivot_recipe = pivots[leading]
        scale = vector[leading] / pivot[leading]
        require_short(scale)
        _subtract(vector, scale, pivot)
        _subtract(recipe, scale, pivot_recipe)


def _subtract(vector: dict[Any, Scalar], scale: Scalar, other: Mapping[Any, Scalar]) -> None:
    for key, value in other.items():
        vector[key] = vector[key] - scale * value if key in vector else -scale * value
        if not vector[key]:
            del vector[key]


def require_short(scalar: Scalar) -> None:
    if isinstance(scalar, fmpq) and scalar.height_bits() > polynomials.MAX_COEFFICIENT_BITS:
        raise TooLargeError
