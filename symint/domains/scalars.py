"""The constants of a field, as numbers to calculate with, and linear systems over them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq

from symint.budget import check_time
from symint.domains import polynomials
from symint.domains.field import Field
from symint.domains.polynomials import Polynomial, Ratio
from symint.domains.quotients import express, in_kernels, rationalised
from symint.expression import Expression, number
from symint.expression.limits import TooLargeError, UndefinedError

# An `Element`, or where a field has no constant but the rationals, FLINT's far quicker `fmpq`.
Scalar: TypeAlias = Any


class Element:
    """Of a field, with arithmetic operators."""

    __slots__ = ("field", "ratio")

    def __init__(self, field: Field, ratio: Ratio) -> None:
        ratio = Ratio(*map(field.reduce, ratio)) if field.relations else ratio
        if ratio.denominator.is_zero():
            raise UndefinedError
        self.field, self.ratio = field, ratio.cancelled()

    def _ratio_of(self, other: "Element | int") -> Ratio:
        return other.ratio if isinstance(other, Element) else Ratio(self.field.one * other, self.field.one)

    def __bool__(self) -> bool:
        return not self.ratio.numerator.is_zero()

    def __add__(self, other: "Element | int") -> "Element":
        return Element(self.field, self.ratio.plus(self._ratio_of(other)))

    def __neg__(self) -> "Element":
        return self * -1

    def __sub__(self, other: "Element | int") -> "Element":
        return self + -other

    def __mul__(self, other: "Element | int") -> "Element":
        return Element(self.field, self.ratio.times(self._ratio_of(other)))

    def __truediv__(self, other: "Element | int") -> "Element":
        if not other:
            raise UndefinedError
        return Element(self.field, self.ratio.times(rationalised(self.field, self._ratio_of(other).to_power(-1))))

    def __pow__(self, exponent: int) -> "Element":
        return Element(self.field, self.ratio.to_power(exponent))

    __radd__, __rmul__ = __add__, __mul__


class Constants:
    """The elements of a field that do not depend on the variable."""

    def __init__(self, field: Field, variable: str) -> None:
        self.field = field
        self.varying = [index for index, each in enumerate(field.generators) if variable in each.core.symbols]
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
        ratios = [target, *parts]
        common = common_denominator(ratios)
        numerators = [self.field.reduce(polynomials.product(above, common / below)) for above, below in ratios]
        wanted, *vectors = map(self.coefficients, numerators)
        return solve(wanted, vectors, self.one)


def common_denominator(ratios: Iterable[Ratio]) -> Polynomial:
    common, *others = (ratio.denominator for ratio in ratios)
    for other in others:
        common = polynomials.product(common, other / polynomials.gcd(common, other))
    return common


def solve(
    target: Mapping[Any, Scalar], vectors: Iterable[Mapping[Any, Scalar]], one: Scalar
) -> dict[int, Scalar] | None:
    """Sparse elimination. Earlier vectors are preferred, and later ones are not looked at once the target is met."""
    pivots: dict[Any, tuple[dict[Any, Scalar], dict[int, Scalar]]] = {}

    def reduce(vector: dict[Any, Scalar], recipe: dict[int, Scalar]) -> None:
        while vector and (leading := max(vector)) in pivots:
            check_time()
            pivot, pivot_recipe = pivots[leading]
            scale = vector[leading] / pivot[leading]
            require_short(scale)
            _subtract(vector, scale, pivot)
            _subtract(recipe, scale, pivot_recipe)

    remainder, weights = dict(target), dict[int, Scalar]()
    for index, given in enumerate(vectors):
        if not remainder:
            break
        reduce(vector := dict(given), recipe := {index: one})
        if vector:
            pivots[max(vector)] = vector, recipe
            reduce(remainder, weights)
    return None if remainder else {index: -weight for index, weight in weights.items()}


def _subtract(vector: dict[Any, Scalar], scale: Scalar, other: Mapping[Any, Scalar]) -> None:
    for key, value in other.items():
        vector[key] = vector[key] - scale * value if key in vector else -scale * value
        if not vector[key]:
            del vector[key]


def require_short(scalar: Scalar) -> None:
    if isinstance(scalar, fmpq) and scalar.height_bits() > polynomials.MAX_COEFFICIENT_BITS:
        raise TooLargeError
