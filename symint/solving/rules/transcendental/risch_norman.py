"""Risch and Norman's parallel method."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from flint.utils.flint_exceptions import DomainError

from symint.core.algebra import polynomials
from symint.core.algebra.derivation import Derivation
from symint.core.algebra.field import Field
from symint.core.algebra.polynomials import Polynomial, Ratio
from symint.core.algebra.quotients import in_kernels, rationalised, together
from symint.core.algebra.scalars import Constants, common_denominator, solve
from symint.core.algebra.shapes import degree, is_polynomial, is_rational, varies
from symint.core.expression import Expression, X, add, call
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import TooLargeError
from symint.solving.rules.moves import Context, Move, Moves, parts_of

MAX_GENERATORS, MAX_MONOMIALS = 8, 1_500


def parallel(integrand: Expression, _: Context) -> Moves:
    """∫f = p/q + Σ c*log(factor of q), with p a polynomial in all the functions of f, whose coefficients are solved
    for. What is left of a rational function, or of one over a square root, stays as an integral."""
    return with_logarithms(integrand, ())


def with_logarithms(integrand: Expression, arguments: Sequence[Expression]) -> Moves:
    """The same, with the logarithms of these in the ansatz too."""
    if is_rational(integrand):
        return
    ansatz = _Ansatz(in_kernels(integrand), list(map(in_kernels, arguments)))
    for slack in (0, 1):
        if move := ansatz.attempt(slack):
            yield move
            return


class _Ansatz:
    """Solves for an antiderivative in the field of the integrand's functions and their derivatives.

    Unlike a `Tower`, that field may hold roots, sines and cosines. `derive` gives a derivative times `scale`.
    """

    def __init__(self, integrand: Expression, arguments: Sequence[Expression]) -> None:
        members, before = [X, integrand, *arguments], None
        while (field := Field.of(*members)).generators != before:
            before, self.constants = field.generators, Constants(field, "x")
            if len(self.constants.varying) > MAX_GENERATORS:
                raise TooLargeError
            values = {index: collect(field.value(index)) for index in self.constants.varying}
            derivatives = {index: in_kernels(collect(derivative(value, "x"))) for index, value in values.items()}
            members += derivatives.values()
        self.field, self.target = field, field.convert(integrand)
        self._proposed = [field.convert(each).numerator for each in arguments]
        self.constants = Constants(field, "x")
        self._derivation = Derivation(field, {index: field.convert(each) for index, each in derivatives.items()})
        self.scale = self._derivation.scale

    def derive(self, polynomial: Polynomial) -> Polynomial:
        return self.field.reduce(self._derivation.scaled(polynomial))

    def _factors(self, polynomial: Polynomial) -> list[tuple[Polynomial, int]]:
        content = polynomial.term_content() * (1 if polynomial.leading_coefficient() > 0 else -1)
        single = [(self.field.variables[index], int(content.degrees()[index])) for index in self.constants.varying]
        factors = [*single, *polynomials.factorise(polynomial / content, fully=True)]
        return [(each, count) for each, count in factors if count and self._kinds(each)]

    def _kinds(self, polynomial: Polynomial) -> set[str]:
        return {
            self.field.generators[index].kind for index in self.constants.varying if polynomial.degrees()[index] > 0
        }

    def attempt(self, slack: int) -> Move | None:
        """Without slack, a pole is one lower than the integrand's, unless differentiating may keep its order."""
        field, factors = self.field, self._factors(self.target.denominator)
        below = field.one
        for factor, count in factors:
            is_special = self._kinds(factor) & {"root", "sin", "cos"} or (self.derive(factor) % factor).is_zero()
            below = polynomials.product(below, polynomials.power(factor, count - (not (slack or is_special))))
        closed, open_ = self._extras([factor for factor, _ in (*factors, *self._factors(self.scale))])

        growths = (Ratio(self.derive(each), polynomials.product(each, self.scale)) for each in closed)
        extras = [
            *(rationalised(field, each) for each in growths),
            *(field.absorb(in_kernels(each)) for each in open_),
        ]
        general = Ratio(field.one, polynomials.product(polynomials.power(below, 2), self.scale))
        common = common_denominator([self.target, general, *extras])
        lift, below_derived = common / general.denominator, self.derive(below)
        plain, moving = polynomials.product(below, lift), polynomials.product(below_derived, lift)

        def vector(numerator: Polynomial) -> dict[tuple[int, ...], object]:
            return self.constants.coefficients(field.reduce(numerator))

        def columns() -> Iterator[dict[tuple[int, ...], object]]:
            yield from (vector(polynomials.product(above, common / each)) for above, each in extras[: len(closed)])
            yield from (vector(polynomials.product(self.derive(each), plain) - each * moving) for each in monomials)
            yield from (vector(polynomials.product(above, common / each)) for above, each in extras[len(closed) :])

        monomials = self._monomials(below, slack)
        wanted = vector(polynomials.product(self.target.numerator, common / self.target.denominator))
        if (weights := solve(wanted, columns(), self.constants.one)) is None:
            return None

        def weighted(start: int, terms: list[Expression]) -> list[Expression]:
            used = ((weights.get(index), term) for index, term in enumerate(terms, start))
            return [collect(self.constants.express(weight) * term) for weight, term in used if weight]

        def written(polynomial: Polynomial) -> Expression:
            return collect(field.express(polynomial))

        logarithms = weighted(0, [collect(call("log", written(each))) for each in closed])
        numerator = [
            collect(self.constants.express(weights[index]) * written(each))
            for index, each in enumerate(monomials, len(closed))
            if index in weights
        ]
        known = distribute(add(together(collect(distribute(add(*numerator)) / written(below))), *logarithms))
        return Move(known, parts_of(*weighted(len(closed) + len(monomials), open_)))

    def _extras(self, factors: list[Polynomial]) -> tuple[list[Polynomial], list[Expression]]:
        """The arguments of logarithms, and the integrands that may be left over."""
        field = self.field
        closed = [each for each in factors if self._kinds(each) != {"exp"} or len(each) > 1]
        written = [collect(field.express(each)) for each in closed]
        poles = [each for each in dict.fromkeys(written) if is_polynomial(each) and varies(each)]
        if any(degree(each) > polynomials.MAX_DEGREE for each in poles):
            raise TooLargeError
        fractions = [collect(X**power / each) for each in poles for power in range(int(degree(each)))]
        open_ = list(fractions)
        closed += self._proposed
        for index in self.constants.varying:
            kind, core, unit = field.generators[index]
            if kind in ("sin", "cos"):
                closed += [field.variables[index] + shift for shift in (0, 1, -1)]
            elif kind == "root" and unit.denominator == 2 and degree(core) > 2:
                closed += [field.variables[index] + side * each for each in self._near_roots(index) for side in (1, -1)]
            elif kind == "root" and unit.denominator == 2:
                inverse = collect(core ** (-unit))
                open_ += [inverse, *(collect(each * inverse) for each in fractions)]
        return closed, open_

    def _near_roots(self, index: int) -> Iterator[Polynomial]:
        """Each s whose square is the radicand but for one term, since then y + s divides a monomial."""
        radicand = self.field.variables[index] ** 2 - self.field.relations[index]
        for exponents, coefficient in radicand.terms() if len(radicand) < 12 else ():
            with suppress(DomainError):
                yield (radicand - self.field.context.term(coefficient, exponents)).sqrt()

    def _monomials(self, below: Polynomial, slack: int) -> list[Polynomial]:
        bounds = []
        for index in self.constants.varying:
            above, under, own = (max(0, int(each.degrees()[index])) for each in (*self.target, below))
            generator = self.field.generators[index]
            rise = {"exp": 0, "symbol": generator.unit.denominator}.get(generator.kind, 1)
            bound = max(above - under, 0) + own + rise + slack * (generator.kind in ("symbol", "cos"))
            if index in self.field.relations:
                bound = int(self.field.relations[index].degrees()[index]) - 1
            bounds.append(bound + 1)
        if math.prod(bounds) > MAX_MONOMIALS:
            raise TooLargeError
        variables = [self.field.variables[index] for index in self.constants.varying]
        return [
            math.prod((each**count for each, count in zip(variables, counts, strict=True)), start=self.field.one)
            for counts in sorted(product(*map(range, bounds)), key=sum)
        ]
