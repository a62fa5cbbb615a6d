"""The polynomials whose zeros separate the regions on which an expression keeps its sign, or its branch.

A *boundary* is a polynomial with whole coefficients in symbols and transcendental kernels, such as `a + b*cos(x)`.
Roots and signs have been eliminated from it, so it may vanish at more places than the expression does.
"""

from collections.abc import Iterator
from typing import NamedTuple

from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.algebra.kernels import WholeAngleRewriter
from symint.core.algebra.polynomials import Polynomial
from symint.core.expression import HALF, ONE, ZERO, Call, Expression, Symbol, fold, rebuild, rename, symbol
from symint.core.expression.collecting import collect
from symint.core.expression.limits import TooLargeError
from symint.core.expression.sharing import lasting, table
from symint.core.expression.signs import Signs

MAX_CONJUGATES = 64
LEVEL = symbol("value'")  # no caller's symbol has such a name


def field_of(*expressions: Expression) -> Field:
    """Returns a field in which cos(15*x) is a generator, and not a polynomial of degree 15 in cos(x)."""
    return Field.of(*expressions, max_multiple=0)


def boundaries(expression: Expression, signs: Signs, crossings: bool) -> tuple[Expression, ...]:
    """Returns the boundaries of an expression of primitives: its zeros, its poles and, if asked, its crossings."""
    known: dict[tuple[Expression, bool], tuple[Expression, ...]] = table("boundaries", signs.key)
    if isinstance(expression, Symbol):
        return (expression,)
    if (expression, crossings) not in known:
        kernels = WholeAngleRewriter(signs)(fold(expression, _with_roots_for_moduli))
        known[expression, crossings] = _Elimination(kernels).boundaries(crossings and not signs.is_real(kernels))
    return known[expression, crossings]


def _with_roots_for_moduli(node: Expression, arguments: list[Expression]) -> Expression:
    """This takes the argument to be real. `Cells.are_valid_at` checks that."""
    if isinstance(node, Call) and node.label in ("Abs", "sign") and node.symbols:
        modulus = (arguments[0] ** 2) ** HALF
        return modulus if node.label == "Abs" else arguments[0] / modulus
    return rebuild(node, arguments)


class _Elimination:
    def __init__(self, kernels: Expression) -> None:
        # A field has no relation for the root of a symbol. A copy of the symbol gives it one: sqrt(x)**2 = x'.
        rooted = [each.core.label for each in field_of(kernels).generators if each.kind == "symbol" and each.unit < 1]
        self._originals = {f"{name}'": name for name in rooted}
        self._field = field = field_of(kernels, LEVEL, *map(symbol, self._originals))
        self._ratio, self._level = field.convert(kernels), field.index["symbol", LEVEL]
        self._relations = dict(sorted(field.relations.items()))
        for copy, name in self._originals.items():
            index = field.index["symbol", symbol(name)]
            power = field.variables[index] ** field.generators[index].unit.denominator
            self._relations[index] = power - field.variables[field.index["symbol", symbol(copy)]]

    def boundaries(self, crossings: bool) -> tuple[Expression, ...]:
        found, algebraic = list[Polynomial](), []
        for side in self._ratio:
            for factor in polynomials.distinct_factors(side):
                found += self._zeros(factor)
            algebraic.append(side if self._is_algebraic(side) else self._field.one)
        if crossings and any(map(self._is_algebraic, algebraic)):
            # A root of a real polynomial becomes real only by meeting its conjugate.
            minimal = self._minimal_polynomials(*algebraic)
            found += [
                polynomials.discriminant(each, self._level) for each in minimal if each.degrees()[self._level] > 1
            ]
            if any(each.is_zero() for each in found):
                raise TooLargeError
        factors = (self._field.express(factor) for each in found for factor in polynomials.distinct_factors(each))
        return tuple(dict.fromkeys(rename(factor, self._originals) for factor in factors if factor.symbols))

    def _is_algebraic(self, polynomial: Polynomial) -> bool:
        return not self._relations.keys().isdisjoint(polynomials.generators_in(polynomial))

    def _zeros(self, factor: Polynomial) -> Iterator[Polynomial]:
        if not (norm := self._norm(factor)).is_zero():
            yield norm
            return
        # One conjugate is zero throughout, as sqrt(x**2) - x has. The others may still have zeros of their own.
        for minimal in self._minimal_polynomials(factor, self._field.one):
            yield next(each for each in polynomials.coefficients(minimal, self._level) if not each.is_zero())

    def _minimal_polynomials(self, numerator: Polynomial, denominator: Polynomial) -> list[Polynomial]:
        """Polynomials in `LEVEL`, of which one has the quotient as a root."""
        if (norm := self._norm(denominator * self._field.variables[self._level] - numerator)).is_zero():
            raise TooLargeError
        return polynomials.distinct_factors(norm)

    def _norm(self, polynomial: Polynomial) -> Polynomial:
        conjugates = 1
        for index, relation in self._relations.items():
            if polynomial.degrees()[index] > 0:
                if (conjugates := conjugates * relation.degrees()[index]) > MAX_CONJUGATES:
                    raise TooLargeError
                polynomial = polynomials.norm(polynomial, relation, index)
                if factors := polynomials.distinct_factors(polynomial):  # repeated ones would only grow further
                    polynomial = polynomials.product_of(factors)
        return polynomial


class Univariate(NamedTuple):
    """A boundary as a polynomial in the one symbol or kernel through which it depends on a symbol."""

    generator: Expression
    coefficients: tuple[Expression, ...]  # from the constant one up

    @property
    def is_line(self) -> bool:
        return isinstance(self.generator, Symbol) and len(self.coefficients) == 2

    @property
    def sole_root(self) -> Expression | None:
        """Returns the root of a line whose leading coefficient has no symbols, and so is never zero."""
        if not self.is_line or self.coefficients[1].symbols:
            return None
        return collect(-self.coefficients[0] / self.coefficients[1])


@lasting
def univariate(boundary: Expression, name: str) -> Univariate:
    """Raises `TooLargeError` if it depends on the symbol in several ways, as `x + sin(x)` does."""
    if isinstance(boundary, Symbol) or (isinstance(boundary, Call) and boundary.label != "sin"):
        return Univariate(boundary, (ZERO, ONE))
    field = field_of(boundary)
    polynomial = field.convert(boundary).numerator
    index = sole_generator(field, polynomial, name)
    return Univariate(field.value(index), tuple(map(field.express, polynomials.coefficients(polynomial, index))))


def sole_generator(field: Field, polynomial: Polynomial, name: str) -> int:
    varying = [index for index in polynomials.generators_in(polynomial) if name in field.generators[index].core.symbols]
    if len(varying) != 1:
        raise TooLargeError
    return varying[0]
