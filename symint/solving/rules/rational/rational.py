"""Rational functions: partial fractions, and then real logarithms and arctangents."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import wraps
from itertools import chain
from typing import NamedTuple

from flint import fmpq_poly

from symint.core.algebra.polynomials import Ratio
from symint.core.algebra.quotients import together
from symint.core.algebra.scalars import Element, Scalar, common_denominator, solve
from symint.core.algebra.shapes import factored, is_rational
from symint.core.algebra.univariate import Poly, Ring, partial_fractions
from symint.core.expression import (
    IMAGINARY_UNIT,
    PI,
    ROOT,
    ZERO,
    Expression,
    X,
    add,
    call,
    multiply,
    nodes,
    number,
    root_sum,
    root_sums,
)
from symint.core.expression.collecting import collect, distribute
from symint.solving.rules.formal import composed, constant_root
from symint.solving.rules.moves import Context, Move, Moves, Procedure, filled, rewritten
from symint.solving.rules.samples import Samples

MAX_BINOMIAL_DEGREE = 64
MAX_SYMBOLIC_DEGREE = 8  # for Euclid's algorithm, where the coefficients hold parameters
_PARTS = ("cos", "sin")


class Simple(NamedTuple):
    """A proper fraction with a monic, irreducible denominator."""

    ring: Ring
    above: Poly
    below: Poly

    def constant(self, scalar: Scalar) -> Expression:
        return self.ring.constants.express(scalar)


def _on_simple_fractions(rule: Callable[[Simple, Samples], Moves]) -> Procedure:
    @wraps(rule)
    def guarded(integrand: Expression, context: Context) -> Moves:
        if is_rational(integrand):
            ring, above, factors = factored(integrand)
            if len(factors) == 1 and factors[0][1] == 1 and above.degree < (below := factors[0][0]).degree:
                yield from rule(Simple(ring, above / below.leading, below / below.leading), context.samples)

    return guarded


def into_partial_fractions(integrand: Expression, _: Context) -> Moves:
    """p/q is a polynomial, plus a proper fraction over each power of a factor of q."""
    if not is_rational(integrand):
        return
    ring, numerator, factors = factored(integrand)
    if IMAGINARY_UNIT in nodes(integrand) and (cancelled := _without_a_complex_factor(ring, numerator, factors)):
        yield rewritten(cancelled)
        return
    whole, numerators = partial_fractions(numerator, factors)
    terms = [collect(ring.constants.express(each) * X**degree) for degree, each in whole.terms()[::-1]]
    for above, (factor, count) in zip(numerators, factors, strict=True):
        while above and factor.degree == 1:
            above, digit = divmod(above, factor)
            terms.append(ring.express_over(digit, factor, count))
            count -= 1
        terms.append(ring.express_over(above, factor, count))
    is_one_fraction = len(factors) == 1 and factors[0][0].degree > 1 and not whole
    if not is_one_fraction:
        yield rewritten(*terms)


def _without_a_complex_factor(ring: Ring, numerator: Poly, factors: list[tuple[Poly, int]]) -> Expression | None:
    """Cancels a common factor that holds I, as in (x**2 + I)/(x**4 + 1). Factoring does not find those."""
    if len(factors) != 1 or factors[0][1] != 1 or not 2 < (below := factors[0][0]).degree <= MAX_SYMBOLIC_DEGREE:
        return None
    common = numerator.extended_gcd(below)[0]
    return ring.express_over(numerator // common, below // common) if common.degree else None


@_on_simple_fractions
def quadratic_denominator(fraction: Simple, samples: Samples) -> Moves:
    """∫(p*x + q)/(x² + b*x + c) is a logarithm, and by completing the square an arctangent or another logarithm."""
    ring, above, below = fraction
    if below.degree != 2:
        return
    square = fraction.constant(below[0] - below[1] ** 2 / 4)
    side = samples.usual_sign(square, unknown=1)
    values = {"z": ring.express(ring.x + below[1] / 2), "r": constant_root(side * square, 2, samples)}
    rest = "-1/z" if square is ZERO else "atan(z/r)/r" if side > 0 else "log((z - r)/(z + r))/(2*r)"
    weights = {"p": fraction.constant(above[1] / 2), "q": fraction.constant(above[0] - above[1] * below[1] / 2)}
    yield Move(filled(f"p*log(v) + q*{rest}", v=ring.express(below), **values, **weights))


@_on_simple_fractions
def by_residues(fraction: Simple, samples: Samples) -> Moves:
    """Rothstein and Trager: ∫p/q is the sum of r*log(gcd(q, p - r*q')) over the residues r, if there are one or two.
    Rioboo's method turns a complex pair into arctangents of polynomials, which never jump."""
    ring, above, below = fraction
    is_costly = below.degree > MAX_SYMBOLIC_DEGREE and not ring.constants.are_rational
    if is_costly and not above.is_multiple_of(below.derivative()):
        return
    residue, one, half = above.over(below.derivative(), below), ring.constants.one, below.degree // 2
    logarithm = collect(call("log", ring.express(below)))
    if residue.degree == 0:
        yield Move(collect(fraction.constant(residue[0]) * logarithm))
        return
    relation = solve(_vector(residue**2 % below), map(_vector, (ring.one, residue)), one)
    if below.degree < 4 or relation is None:
        return
    # The residues are mean ± √spread, and the gcd for the first is real + √spread*other.
    mean = relation.get(1, one * 0) / 2
    spread = fraction.constant(mean**2 + relation.get(0, 0))
    monomials = [ring.x**degree for degree in range(half)]
    columns = [*monomials, *(each * (residue - mean) % below for each in monomials)]
    if (weights := solve(_vector(-(ring.x**half)), map(_vector, columns), one)) is None:
        return
    real, other = (Poly((weights.get(start + each, one * 0) for each in range(half)), one * 0) for start in (0, half))
    side = samples.usual_sign(spread, unknown=-1)
    root = constant_root(side * spread, 2, samples)
    first, second = ring.express(real + ring.x**half), collect(root * ring.express(other))
    if side > 0:
        pair = filled("log((a + b)/(a - b))", a=first, b=second)
    else:
        wider = Ring(X, first, second)
        arguments = _arctangents(wider.polynomial(first), wider.polynomial(second))
        pair = distribute(add(*(filled("2*atan(u)", u=wider.express(each)) for each in arguments)))
    yield Move(collect(fraction.constant(mean) * logarithm + root * pair))


def _vector(polynomial: Poly) -> dict[int, Scalar]:
    return dict(polynomial.terms())


def _arctangents(real: Poly, imaginary: Poly) -> Iterator[Poly]:
    """Polynomials whose arctangents add up to atan(real/imaginary), but for constants."""
    while real % imaginary:
        if real.degree < imaginary.degree:
            real, imaginary = -imaginary, real
            continue
        common, first = imaginary.extended_gcd(real)
        second = (imaginary * first - common) // real
        yield (real * first + imaginary * second) // common
        real, imaginary = first, second
    yield real // imaginary


@_on_simple_fractions
def real_factors(fraction: Simple, samples: Samples) -> Moves:
    """Splits a denominator with square roots: a quadratic in x**m, or a quartic whose resolvent has a rational root."""
    ring, above, below = fraction
    half, odd = divmod(below.degree, 2)
    if odd or half < 2:
        return
    centred, z = _centred(fraction)
    p, q, r = (fraction.constant(centred[degree]) for degree in (half, 1, 0))
    texts = None
    if {degree for degree, _ in centred.terms()} <= {0, half, 2 * half}:
        discriminant = fraction.constant(centred[half] ** 2 - 4 * centred[0])
        if samples.usual_sign(discriminant) > 0 or (
            samples.usual_sign(discriminant) == 0 and (half % 2 or samples.usual_sign(r) <= 0)
        ):
            k, texts = constant_root(discriminant, 2, samples), [f"z**{half} + (p {sign} k)/2" for sign in "+-"]
        elif half % 2 == 0:
            r = constant_root(r, 2, samples)
            k = constant_root(filled("2*r - p", p=p, r=r), 2, samples)
            texts = [f"z**{half} {sign} k*z**{half // 2} + r" for sign in "+-"]
    elif half == 2 and (square := _resolvent_root(fraction, centred, samples)):
        k = constant_root(square, 2, samples)
        texts = [f"z**2 + {sign}*k*z + (p + k**2)/2 - {sign}*q/(2*k)" for sign in ("1", "(-1)")]
    if texts:
        factors = [_by_powers(filled(text, z=z, p=p, q=q, r=r, k=k)) for text in texts]
        yield rewritten(ring.express(above) / multiply(*factors))


def _by_powers(polynomial: Expression) -> Expression:
    ring = Ring(X, polynomial)
    return ring.express(ring.polynomial(polynomial))


def _centred(fraction: Simple) -> tuple[Poly, Expression]:
    """The denominator as a polynomial in z, which has no second term, and z."""
    ring, _, below = fraction
    shift = below[below.degree - 1] / below.degree
    return below.shifted(shift), ring.express(ring.x + shift)


def _resolvent_root(fraction: Simple, quartic: Poly, samples: Samples) -> Expression | None:
    r, q, p = quartic.coefficients[:3]
    resolvent = collect(
        fraction.ring.express(Poly([-q * q, p * p - 4 * r, 2 * p, quartic.leading], quartic.zero)) ** (-1)
    )
    ring = Ring(X, resolvent)
    roots = (ring.constants.express(-each[0] / each[1]) for each, _ in ring.factored(resolvent)[1] if each.degree == 1)
    return next((root for root in roots if samples.usual_sign(root) >= 0), None)


@_on_simple_fractions
def roots_on_a_circle(fraction: Simple, samples: Samples) -> Moves:
    """A factor of z**n - c has roots r*exp(I*t), and each conjugate pair gives a logarithm and an arctangent."""
    ring, above, below = fraction
    for shift in (below[below.degree - 1] / below.degree, below.zero):
        centred, z = below.shifted(shift), ring.express(ring.x + shift)
        orders = range(max(3, below.degree), max(below.degree, MAX_BINOMIAL_DEGREE * ring.constants.are_rational) + 1)
        if below.degree > 2 and (order := _first_constant_power(ring.x, centred, orders)):
            break
    else:
        return
    constant = (ring.x**order % centred)[0]
    residue = above.shifted(shift).over(centred.derivative(), centred)
    side = samples.usual_sign(fraction.constant(constant), unknown=1)
    radius = constant_root(fraction.constant(constant * side), order, samples)

    def part_of(polynomial: Poly, name: str, angle: Expression) -> Expression:
        """The real or imaginary part of its value at a point of the circle."""
        powers = ((fraction.constant(each), number(degree)) for degree, each in polynomial.terms())
        return distribute(
            add(*(filled(f"p*r**m*{name}(m*t)", p=each, r=radius, m=degree, t=angle) for each, degree in powers))
        )

    terms = []
    for turn in range(side < 0, order + 1, 2):
        angle = collect(Fraction(turn, order) * PI)
        if order == below.degree or all(
            abs(samples.values(part_of(centred, name, angle))[0]) < 1e-9 for name in _PARTS
        ):
            pair = "a*log(z**2 - 2*r*cos(t)*z + r**2) - 2*b*atan((z - r*cos(t))/(r*sin(t)))"
            real, imaginary = (part_of(residue, name, angle) for name in _PARTS)
            terms.append(
                filled(pair if turn % order else "a*log(z - r*cos(t))", a=real, b=imaginary, z=z, r=radius, t=angle)
            )
    yield Move(distribute(add(*terms)))


def _first_constant_power(base: Poly, modulus: Poly, orders: range) -> int | None:
    power = base ** (orders.start - 1)
    for order in orders:
        if (power := power * base % modulus).degree == 0:
            return order
    return None


@_on_simple_fractions
def over_the_roots(fraction: Simple, _: Samples) -> Moves:
    """∫p/q is the sum of p(r)*log(x - r)/q'(r) over the roots r of q."""
    ring, above, below = fraction
    if ring.constants.are_rational and 2 < below.degree <= root_sums.MAX_DEGREE:
        whole = fmpq_poly(list(below)).numer()
        if whole.height_bits() < root_sums.MAX_BITS:
            residue = composed(together(ring.express_over(above, below.derivative())), ROOT)
            yield Move(root_sum(tuple(map(int, whole.coeffs())), collect(residue * call("log", X - ROOT))))


@_on_simple_fractions
def over_symbolic_roots(fraction: Simple, _: Samples) -> Moves:
    """The same, where the coefficients of q hold parameters or roots."""
    ring, above, below = fraction
    if not ring.constants.are_rational and 2 < below.degree <= root_sums.MAX_DEGREE:
        scale = Element(ring.field, Ratio(common_denominator(each.ratio for each in below), ring.field.one))
        above, below = above * scale, below * scale
        residue = composed(together(ring.express_over(above, below.derivative())), ROOT)
        yield Move(root_sum((), collect(residue * call("log", X - ROOT)), *map(fraction.constant, below)))


def over_many_roots(integrand: Expression, context: Context) -> Moves:
    """The same, where q has so many roots and terms that no other form is likely."""
    factors = factored(integrand)[2] if is_rational(integrand) else []
    if any(factor.degree > 6 and len(factor.terms()) > 3 for factor, _ in factors):
        yield from chain(over_the_roots(integrand, context), over_symbolic_roots(integrand, context))
