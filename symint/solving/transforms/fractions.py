"""Inverse Laplace transforms by partial fractions: of a rational function of x, and of one of sqrt(x)."""

import math

from symint.core.algebra.shapes import factored
from symint.core.algebra.univariate import Poly, Ring, partial_fractions
from symint.core.expression import (
    ONE,
    ROOT,
    ZERO,
    Expression,
    Number,
    X,
    add,
    call,
    multiply,
    number,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.root_sums import over, polynomial_with
from symint.reasoning.calculus.cases import UndecidedError
from symint.solving.transforms.originals import TIME, Guesses, either_root, erfc, impulse

MAX_MULTIPLICITY, MAX_DEGREE = 20, 12  # of a denominator's factor
MAX_REDUCED = 4  # the multiplicity of a factor whose roots have no formula
_PLACE, _DEPTH = symbol("a'"), symbol("k'")  # stand for constants by which a pair is differentiated


def of_rational(rational: Expression, guesses: Guesses) -> Expression:
    ring, numerator, factors = factored(rational)
    if any(factor.degree > 2 for factor, _ in factors):
        split = (_split(ring, factor, guesses) ** count for factor, count in factors)
        ring, numerator, factors = factored(ring.express(numerator) / multiply(*split))
    whole, pieces = monic_fractions(ring, numerator, factors)
    terms = [each * impulse(degree) for degree, each in whole]
    for below, count, above in pieces:
        if len(below) > 2:
            terms.append(_over_roots(above, [*below, ONE], count))
            continue
        if len(below) == 1:
            terms.append(above[0] * TIME ** (count - 1) * call("exp", -below[0] * TIME) / math.factorial(count - 1))
            continue
        centre = below[1] / 2
        even, odd = _of_quadratic(expand(below[0] - centre**2), count, guesses)
        terms.append(call("exp", -centre * TIME) * (above[1] * odd + collect(above[0] - above[1] * centre) * even))
    return add(*terms)


def monic_fractions(
    ring: Ring, numerator: Poly, factors: list[tuple[Poly, int]]
) -> tuple[list[tuple[int, Expression]], list[tuple[list[Expression], int, list[Expression]]]]:
    """Returns the terms of the polynomial part, and each partial fraction's monic factor, power and numerator.

    Coefficients run from the constant one up, and the factor's leading one is left out.
    """
    whole, fractions = partial_fractions(numerator, factors)
    if whole.degree >= MAX_MULTIPLICITY or any(
        each.degree > MAX_DEGREE or count > MAX_MULTIPLICITY for each, count in factors
    ):
        raise UndecidedError
    express, pieces = ring.constants.express, []
    for (factor, count), fraction in zip(factors, fractions, strict=True):
        monic, rest = factor / factor.leading, fraction / factor.leading**count
        for power in range(count, 0, -1):
            rest, above = divmod(rest, monic)
            if above:
                degrees = range(monic.degree)
                pieces.append(
                    ([express(monic[each]) for each in degrees], power, [express(above[each]) for each in degrees])
                )
    return [(degree, express(each)) for degree, each in whole.terms()], pieces


def _split(ring: Ring, factor: Poly, guesses: Guesses) -> Expression:
    """Returns a cubic binomial, or a quadratic in x**2, as a product of real factors with radicals."""
    if factor.degree <= 2:
        return ring.express(factor)
    leading = ring.constants.express(factor.leading)
    q, linear, p, *_ = (ring.constants.express(each) for each in factor / factor.leading)
    if factor.degree == 3 and linear is p is ZERO:
        root = -either_root(-q, 3) if guesses.is_negative(q) else either_root(q, 3)
        return leading * formula("(x + r)*(x**2 - r*x + r**2)", r=root)
    if factor.degree != 4 or factor[1] or factor[3]:
        return ring.express(factor)
    if guesses.is_negative(discriminant := expand(p**2 - 4 * q)):
        middle = either_root(q)
        return leading * formula("(x**2 + a*x + b)*(x**2 - a*x + b)", a=either_root(2 * middle - p), b=middle)
    return leading * formula("(x**2 + (p + r)/2)*(x**2 + (p - r)/2)", p=p, r=either_root(discriminant))


def _over_roots(above: list[Expression], below: list[Expression], count: int) -> Expression:
    """Returns the original of p/q**count as sums of residues. Hermite's reduction first lowers the power."""
    if not all(isinstance(each, Number) for each in below):
        raise UndecidedError
    ring = Ring(X, *(sides := [polynomial_with(each, X) for each in (above, below)]))
    q = ring.polynomial(sides[1])

    def original(p: Poly, power: int) -> Expression:
        if not p:
            return ZERO
        if power == 1:
            residue = substitute(ring.express(p.over(q.derivative(), q)), {"x": ROOT})
            return over(below, residue * call("exp", ROOT * TIME))
        part = (-p / (power - 1)).over(q.derivative(), q)
        rest = (p + part * q.derivative() * (power - 1)) // q - part.derivative()
        return original(rest, power - 1) - TIME * original(part, power - 1)

    if count > MAX_REDUCED:
        raise UndecidedError
    return original(ring.polynomial(sides[0]), count)


def _of_quadratic(square: Expression, count: int, guesses: Guesses) -> tuple[Expression, Expression]:
    """Returns the originals of 1/(x**2 + square)**count, and of x times that."""
    is_hyperbolic = guesses.is_negative(square)
    root = either_root(-square if is_hyperbolic else square)
    even = call("sinh" if is_hyperbolic else "sin", root * TIME) / root
    odd: Expression = call("cosh" if is_hyperbolic else "cos", root * TIME)
    for power in range(1, count):
        even, odd = ((2 * power - 1) * even - TIME * odd) / (2 * power * square), TIME * even / (2 * power)
    return even, odd


def of_rational_in_root(rational: Expression, depth: Expression, guesses: Guesses) -> Expression:
    """Returns the original of R(sqrt(x))*exp(-depth*sqrt(x)), given R(x). These solve the heat equation."""
    whole, pieces = monic_fractions(*factored(rational))
    terms = [each * _of_power_of_root(degree, depth) for degree, each in whole]
    for below, count, above in pieces:
        if below == [ZERO]:
            terms.append(above[0] * _of_power_of_root(-count, depth))
        elif len(below) == 1:
            terms.append(above[0] * _of_line_in_root(below[0], count, depth))
        elif len(below) == 2 and below[1] is ZERO and count == 1 and depth is ZERO:
            is_growing = guesses.is_negative(below[0])
            root = guesses.real_root(-below[0] if is_growing else below[0])
            text = "1/sqrt(pi*t) + r*exp(r**2*t)*erf(r*sqrt(t))" if is_growing else _DAWSON
            terms.append(above[0] * call("exp", -below[0] * TIME) + above[1] * formula(text, r=root, t=TIME))
        else:
            raise UndecidedError
    return add(*terms)


_DAWSON = "1/sqrt(pi*t) - r*exp(-r**2*t)*erfi(r*sqrt(t))"


def _heat_kernel(depth: Expression) -> Expression:
    return formula("exp(-k**2/(4*t))/(sqrt(pi)*sqrt(t))", k=depth, t=TIME)


def _of_power_of_root(degree: int, depth: Expression) -> Expression:
    """Returns the original of sqrt(x)**degree*exp(-depth*sqrt(x))."""
    if depth is ZERO:
        is_impulse = degree >= 0 and degree % 2 == 0
        return impulse(degree // 2) if is_impulse else formula("t**(n - 1)/gamma(n)", n=number(-degree) / 2, t=TIME)
    if degree >= -1:
        return substitute(_differentiated(_heat_kernel(_DEPTH), _DEPTH, degree + 1), {_DEPTH.label: depth})
    earlier, found = _heat_kernel(depth), erfc(formula("k/(2*sqrt(t))", k=depth, t=TIME))
    for count in range(1, -degree - 1):
        earlier, found = found, (2 * TIME * earlier - depth * found) / count
    return found


def _of_line_in_root(place: Expression, count: int, depth: Expression) -> Expression:
    """Returns the original of exp(-depth*sqrt(x))/(sqrt(x) + place)**count."""
    tail = formula("a*exp(a*k + a**2*t)*(1 - erf(k/(2*sqrt(t)) + a*sqrt(t)))", a=_PLACE, k=depth, t=TIME)
    found = _differentiated(_heat_kernel(depth) - tail, _PLACE, count - 1)
    return substitute(found, {_PLACE.label: place}) / math.factorial(count - 1)


def _differentiated(function: Expression, name: Expression, count: int) -> Expression:
    """Applies the negative derivative so many times."""
    for _ in range(count):
        function = collect(-derivative(function, name.label))
    return function
