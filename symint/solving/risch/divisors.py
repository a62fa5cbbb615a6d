"""The logarithmic part of ∫R*H, where R is rational and H**n is rational too.

Trager (*Integration of Algebraic Functions*, 1984): the residues make a divisor, and a logarithm exists if some
multiple of it is the divisor of a function. Here that function is u - c**(1/n), for u = H*A/B. A and B come from Padé's
approximants, as in Abel's continued fraction. For a square root each logarithm has this form.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from flint import fmpz

from symint.core.algebra.quotients import together
from symint.core.algebra.scalars import Element, Scalar
from symint.core.algebra.univariate import Poly, Ring
from symint.core.expression import ONE, ZERO, Expression, Number, X, number
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import derivative
from symint.solving.rules.moves import Context, Move, Moves, filled, parts_of
from symint.solving.rules.powers import Algebraic, constant_factor, product_of

MAX_ORDER = 6  # of the root
MAX_DEGREE, MAX_DEGREE_WITH_PARAMETERS = 24, 8  # of the multiple of a divisor


class Pole(NamedTuple):
    """At the roots of `prime` the residue is `value`*H, and its n-th power is the constant `norm`."""

    prime: Poly
    value: Poly
    norm: Scalar


def by_divisors(integrand: Expression, context: Context) -> Moves:
    """∫du/(u**n - c) accounts for simple poles whose residues are rational multiples of c**(1/n), if some u = r(x)*H
    takes the value c**(1/n) at those poles alone."""
    found = Algebraic.of(integrand)
    if not (found and found.has_poles and found.branch_count > 2):
        return
    if not all(isinstance(each, Number) for each in found.branches.values()):
        return
    if context.samples.is_generic and not found.has_curved_poles:
        return  # a point with free coordinates has no finite order
    if (curve := _Curve(found)).order > MAX_ORDER:
        return
    for divisor, norm in curve.divisors():
        if (function := curve.function_for(divisor, norm)) is not None:
            multiplier, multiple = function
            c, n = curve.ring.constants.express(norm), number(curve.order)
            outer = filled("n*c/(k*(x**n - c))", k=number(multiple), c=c, n=n)
            # The integrand may spell its root in another way, which differs by a constant on each interval.
            kernel = collect(integrand / curve.rational)
            lost = constant_factor(collect(kernel / curve.kernel))
            lost, kernel = (ONE, kernel) if together(lost**n) is ONE else (lost, curve.kernel)
            rest = together(curve.rational - curve.rate(multiplier, multiple, c)) * kernel
            logarithms = parts_of(outer, coefficient=lost, at=collect(multiplier * kernel))
            yield Move(ZERO, logarithms + parts_of(rest, coefficient=lost))
            return


class _Curve:
    def __init__(self, found: Algebraic) -> None:
        exponents = {base: each.label % 1 - 1 for base, each in found.branches.items()}
        self.order = math.lcm(*(each.denominator for each in exponents.values()))
        self.kernel = product_of({base: number(each) for base, each in exponents.items()})
        self.rational = together(found.rational * product_of(found.branches) / self.kernel)
        self.ring = ring = Ring(X, self.rational, *exponents)
        self._branches = [ring.polynomial(base) for base in exponents]
        powers = (
            each ** int(-exponent * self.order)
            for each, exponent in zip(self._branches, exponents.values(), strict=True)
        )
        self._radicand = math.prod(powers, start=ring.one)  # H**-n

    def rate(self, multiplier: Expression, multiple: int, c: Expression) -> Expression:
        """Returns the derivative of the logarithms, divided by H."""
        power = collect(multiplier**self.order / self.ring.express(self._radicand))
        return collect(c * multiplier * derivative(power, "x") / (multiple * power * (power - c)))

    def _poles(self) -> Iterator[Pole]:
        numerator, factors = self.ring.factored(self.rational)
        slope = math.prod((prime**order for prime, order in factors), start=self.ring.one).derivative()
        for prime in (prime for prime, order in factors if order == 1 and self._radicand % prime):
            above, below = ((each % prime) ** self.order for each in (numerator, slope))
            if (above := above % prime).is_multiple_of(below := below * self._radicand % prime):
                yield Pole(prime, numerator.over(slope, prime), above.leading / below.leading)

    def divisors(self) -> Iterator[tuple[list[tuple[Pole, int]], Scalar]]:
        """Poles with their multiplicities, and the norm of a residue of multiplicity 1. First come all the poles whose
        residues are in a rational ratio, and then each alone."""
        waiting = poles = list(self._poles())
        while waiting:
            ratios = [(each, self._root(each.norm / waiting[0].norm)) for each in waiting]
            group = [(each, ratio) for each, ratio in ratios if ratio]
            scale = math.lcm(*(ratio.denominator for _, ratio in group))
            if len(group) > 1:
                yield [(each, int(ratio * scale)) for each, ratio in group], waiting[0].norm / scale**self.order
            waiting = [each for each, ratio in ratios if not ratio]
        yield from (([(each, 1)], each.norm) for each in poles)

    def _root(self, scalar: Scalar) -> Fraction | None:
        """Returns the n-th root, if that is rational and positive."""
        value = scalar.as_rational() if isinstance(scalar, Element) else Fraction(int(scalar.p), int(scalar.q))
        if value is None or value <= 0:
            return None
        root = Fraction(*(int(fmpz(side).root(self.order)) for side in value.as_integer_ratio()))
        return root if root**self.order == value else None

    def function_for(self, divisor: list[tuple[Pole, int]], norm: Scalar) -> tuple[Expression, int] | None:
        """Returns the function A/B, and the multiple of the divisor that it belongs to."""
        ring, target = self.ring, self._radicand * norm
        limit = MAX_DEGREE if ring.constants.are_rational else MAX_DEGREE_WITH_PARAMETERS
        limit //= self.order - 1
        base = math.prod((pole.prime**weight for pole, weight in divisor), start=ring.one)
        root = self._interpolated(divisor)
        for multiple in range(1, max(limit // base.degree, base.degree <= MAX_DEGREE) + 1):
            modulus = base**multiple
            while error := (root**self.order - target) % modulus:  # Hensel's lifting
                root = (root - error.over(root ** (self.order - 1) * self.order, modulus)) % modulus
            for taken in self._products_of_branches():
                for above, below in root.over(taken, modulus).quotients(modulus):
                    degree = self.order * max(above.degree + taken.degree, below.degree)
                    if degree - modulus.degree > target.degree + self.order:
                        continue
                    if self._is_ramified(((above * taken) ** self.order - below**self.order * target) // modulus):
                        return together(ring.express(above * taken) / ring.express(below)), multiple
        return None

    def _interpolated(self, divisor: list[tuple[Pole, int]]) -> Poly:
        """Returns a polynomial with the value that A/B must have at each pole, by the Chinese remainder theorem."""
        root, modulus = self.ring.one * 0, self.ring.one
        for pole, weight in divisor:
            root += modulus * (pole.value / weight - root).over(modulus, pole.prime)
            modulus *= pole.prime
        return root

    def _products_of_branches(self) -> Iterator[Poly]:
        """Factors that A may have."""
        sizes = range(len(self._branches) + (self.order > 2))
        chosen = (group for size in sizes for group in combinations(self._branches, size))
        return (math.prod(group, start=self.ring.one) for group in chosen)

    def _is_ramified(self, polynomial: Poly) -> bool:
        """Whether its zeros are all branch points, where there can be no residue."""
        for branch in self._branches:
            while polynomial.degree > 0 and not (division := divmod(polynomial, branch))[1]:
                polynomial = division[0]
        return polynomial.degree == 0
