"""Polynomials and rational functions in one variable, whose coefficients may hold parameters and roots."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from flint import fmpq_poly

from symint.budget import check_time
from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.algebra.polynomials import MAX_DEGREE, Polynomial
from symint.core.algebra.quotients import in_kernels
from symint.core.algebra.scalars import Constants, Scalar, require_short
from symint.core.expression import Expression, Symbol, add, nodes, split_exponent
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.limits import GIVES_UP, TooLargeError, UndefinedError

MAX_FACTOR_HEIGHT = 6_000  # degree times bits


class Poly:
    """Coefficients run from the constant one up. The other operand may be a scalar."""

    __slots__ = ("coefficients", "zero")

    def __init__(self, coefficients: Iterable[Scalar], zero: Scalar) -> None:
        self.coefficients, self.zero = list(coefficients), zero
        while self.coefficients and not self.coefficients[-1]:
            self.coefficients.pop()
        if self.coefficients:
            require_short(self.coefficients[-1])

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    @property
    def leading(self) -> Scalar:
        return self.coefficients[-1]

    def __getitem__(self, degree: int) -> Scalar:
        return self.coefficients[degree] if 0 <= degree <= self.degree else self.zero

    def __iter__(self) -> Iterator[Scalar]:
        return iter(self.coefficients)

    def __bool__(self) -> bool:
        return bool(self.coefficients)

    def _lifted(self, other: "Poly | Scalar") -> "Poly":
        return other if isinstance(other, Poly) else Poly([self.zero + other], self.zero)

    def __add__(self, other: "Poly | Scalar") -> "Poly":
        pairs = zip_longest(self, self._lifted(other), fillvalue=self.zero)
        return Poly((mine + theirs for mine, theirs in pairs), self.zero)

    def __neg__(self) -> "Poly":
        return Poly((-each for each in self), self.zero)

    def __sub__(self, other: "Poly | Scalar") -> "Poly":
        return self + -other

    def __mul__(self, other: "Poly | Scalar") -> "Poly":
        other = self._lifted(other)
        if self.degree + other.degree > 2 * MAX_DEGREE:
            raise TooLargeError
        result, terms = [self.zero] * (self.degree + other.degree + 1), other.terms()
        for degree, mine in self.terms():
            check_time()
            for other_degree, theirs in terms:
                result[degree + other_degree] += mine * theirs
        return Poly(result, self.zero)

    def __truediv__(self, scalar: Scalar) -> "Poly":
        return self * self._lifted((self.zero + 1) / scalar)

    def __pow__(self, exponent: int) -> "Poly":
        result = self._lifted(1)
        for _ in range(exponent):
            result *= self
        return result

    def __divmod__(self, divisor: "Poly") -> tuple["Poly", "Poly"]:
        if not divisor:
            raise UndefinedError
        rest, whole, terms = list(self), [], divisor.terms()[:-1]
        while len(rest) > divisor.degree:
            check_time()
            whole.append(scale := rest.pop() / divisor.leading)
            require_short(scale)
            for degree, each in terms if scale else ():
                rest[len(rest) - divisor.degree + degree] -= scale * each
        return Poly(whole[::-1], self.zero), Poly(rest, self.zero)

    def __floordiv__(self, divisor: "Poly") -> "Poly":
        return divmod(self, divisor)[0]

    def __mod__(self, divisor: "Poly") -> "Poly":
        return divmod(self, divisor)[1]

    def __call__(self, argument: "Poly | Scalar") -> "Poly":
        result = self._lifted(0)
        for each in reversed(self.coefficients):
            result = result * argument + each
        return result

    def shifted(self, shift: Scalar) -> "Poly":
        """At x - shift."""
        return self(Poly([-shift, self.zero + 1], self.zero)) if shift else self

    def is_multiple_of(self, other: "Poly") -> bool:
        """By a scalar that is not zero."""
        return self.degree == other.degree >= 0 and not self * other.leading - other * self.leading

    def terms(self) -> list[tuple[int, Scalar]]:
        return [(degree, each) for degree, each in enumerate(self) if each]

    def derivative(self) -> "Poly":
        return Poly((each * degree for degree, each in enumerate(self.coefficients[1:], 1)), self.zero)

    def extended_gcd(self, other: "Poly") -> tuple["Poly", "Poly"]:
        """Their monic gcd, and the factor that makes this one equal to it modulo the other."""
        current, following = (self, self._lifted(1)), (other, self._lifted(0))
        while following[0]:
            whole, rest = divmod(current[0], following[0])
            current, following = following, (rest, current[1] - whole * following[1])
        return current[0] / current[0].leading, current[1] / current[0].leading

    def over(self, divisor: "Poly", modulus: "Poly") -> "Poly":
        """The quotient, modulo a polynomial."""
        common, inverse = (divisor % modulus).extended_gcd(modulus)
        if common.degree:
            raise UndefinedError
        return self % modulus * inverse % modulus

    def quotients(self, modulus: "Poly") -> Iterator[tuple["Poly", "Poly"]]:
        """Padé's approximants: each a/b that equals it modulo a polynomial, as the degree of a falls."""
        current, following = (modulus, self._lifted(0)), (self % modulus, self._lifted(1))
        while following[0]:
            yield following
            whole, rest = divmod(current[0], following[0])
            current, following = following, (rest, current[1] - whole * following[1])


class Ring:
    """Holds the given expressions, which are rational in the variable."""

    def __init__(self, variable: Symbol, *expressions: Expression) -> None:
        self.variable, self._expressions = variable, expressions
        self.field = Field.of(variable, *map(in_kernels, expressions))
        self.constants = Constants(self.field, variable.label)
        self.one = Poly([self.constants.one], self.constants.zero)
        self.x = Poly([self.constants.zero, self.constants.one], self.constants.zero)

    def fraction(self, expression: Expression) -> tuple[Poly, Poly]:
        numerator, denominator = self.field.convert(in_kernels(expression))
        return self._dense(numerator), self._dense(denominator)

    def polynomial(self, expression: Expression) -> Poly:
        numerator, denominator = self.fraction(expression)
        return numerator // denominator

    def _dense(self, polynomial: Polynomial) -> Poly:
        if (degree := int(polynomial.degrees()[self.constants.varying[0]])) > MAX_DEGREE:
            raise TooLargeError
        found = self.constants.coefficients(polynomial)
        return Poly((found.get((each,), self.constants.zero) for each in range(degree + 1)), self.constants.zero)

    def factored(self, expression: Expression) -> tuple[Poly, list[tuple[Poly, int]]]:
        """The numerator, over powers of polynomials that have no factor in the field."""
        above, below = self.field.convert(in_kernels(expression))
        numerator, rest, factors = self._dense(above), self._dense(below), []
        candidates = self._irreducibles(below, rest)
        for candidate in _coprime(candidates) if self.field.relations else candidates:
            count = 0
            while candidate.degree > 0 and not (division := divmod(rest, candidate))[1]:
                rest, count = division[0], count + 1
            if count:
                factors.append((candidate, count))
        if rest.degree:
            raise TooLargeError
        return numerator / rest.leading, factors

    def _irreducibles(self, sparse: Polynomial, dense: Poly) -> Iterator[Poly]:
        if self.constants.are_rational:
            parts = [dense] if _is_factorable(dense) else list(map(self._dense, self._written_denominators()))
            if not parts or not all(map(_is_factorable, parts)):
                raise TooLargeError
            found = (each for part in parts for each, _ in fmpq_poly(list(part)).numer().factor()[1])
            yield from (Poly(fmpq_poly(each).coeffs(), dense.zero) for each in found)
            return
        # FLINT knows nothing of the relations among roots, so the factors as they were written come first.
        for each in (*self._written_denominators(), sparse):
            yield self.x
            primitive = each / polynomials.content_of(each)
            for part in (self._dense(part) for part, _ in polynomials.factorise(primitive, fully=True)):
                yield from _by_multiplicity(part) if self.field.relations and part.degree > 1 else [part]

    def _written_denominators(self) -> list[Polynomial]:
        powers = map(split_exponent, nodes(*self._expressions))
        bases = [base for base, count in powers if count < 0 and self.variable.label in base.symbols]
        return [self.field.convert(in_kernels(base)).numerator for base in bases]

    def express(self, polynomial: Poly) -> Expression:
        terms = polynomial.terms()
        return distribute(add(*(self.constants.express(each) * self.variable**degree for degree, each in terms)))

    def express_over(self, numerator: Poly, denominator: Poly, count: int = 1) -> Expression:
        """With the numerator's leading coefficient in front."""
        if not numerator:
            return self.express(numerator)
        above = collect(self.constants.express(numerator.leading) * self.express(numerator / numerator.leading))
        return collect(above / self.express(denominator) ** count)


def _is_factorable(rational: Poly) -> bool:
    whole = fmpq_poly(list(rational)).numer()
    return bool(whole.degree() * whole.height_bits() <= MAX_FACTOR_HEIGHT)


def _coprime(factors: Iterable[Poly]) -> list[Poly]:
    """Splits any two that share a factor. FLINT takes x**2 + 1 to be irreducible, even beside x - I."""
    done: list[Poly] = []
    waiting = [each for each in factors if each.degree > 0][::-1]
    while waiting:
        factor = waiting.pop()
        for index, other in enumerate(done):
            if other.is_multiple_of(factor):
                break
            if factor.degree + other.degree > 2 and (common := factor.extended_gcd(other)[0]).degree:
                waiting += [each for each in (factor // common, done.pop(index) // common, common) if each.degree]
                break
        else:
            done.append(factor)
    return done


def _by_multiplicity(polynomial: Poly) -> Iterator[Poly]:
    """Square-free factors, the most repeated first."""
    repeated = polynomial.extended_gcd(polynomial.derivative())[0]
    if not repeated.degree:
        yield polynomial
        return
    for each in _by_multiplicity(repeated):
        yield each
        while not (division := divmod(polynomial, each))[1]:
            polynomial = division[0]
    yield from [polynomial] if polynomial.degree else []


def coefficients_in(expression: Expression, variable: Symbol) -> list[Expression] | None:
    """Of a polynomial in the variable, from the constant one up. None for anything else."""
    try:
        ring = Ring(variable, expression)
        if len(ring.constants.varying) > 1 or ring.field.value(ring.constants.varying[0]) is not variable:
            return None
        above, below = ring.fraction(expression)
    except GIVES_UP:
        return None
    return [ring.constants.express(each) for each in above // below] if below.degree == 0 else None


def partial_fractions(numerator: Poly, factors: list[tuple[Poly, int]]) -> tuple[Poly, list[Poly]]:
    """The polynomial part, and the numerator over each factor's power."""
    powers = [factor**count for factor, count in factors]
    denominator = numerator**0
    for each in powers:
        denominator *= each
    whole, rest = divmod(numerator, denominator)
    return whole, [rest.over(denominator // each, each) for each in powers]
