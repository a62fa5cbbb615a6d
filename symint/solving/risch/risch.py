"""The transcendental Risch algorithm: Bronstein, chapter 5.

At each level of the tower, from the top, Hermite's reduction removes the multiple poles, the residue criterion removes
the simple ones, and the polynomial that is left is brought down to the level below. What cannot be removed is set
aside.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from symint.core.algebra.differential import Level, Prime
from symint.core.algebra.risch_equation import solve_with
from symint.core.algebra.scalars import Element
from symint.core.algebra.univariate import Poly
from symint.core.expression.limits import TooLargeError


class Obstruction(NamedTuple):
    """A term that has no elementary integral. The first one proves that the whole has none."""

    kind: Literal["residue", "equation", "primitive"]
    term: Element
    place: Element  # the prime, the power of an exponential, or the power of a primitive


class Conjugates(NamedTuple):
    """Logarithms of the factors of a prime, whose coefficients are the values of `residue` at its roots."""

    prime: Prime
    residue: Poly
    rate: Element  # their derivative


@dataclass
class Reduction:
    """The integrand is the derivative of the first three, plus the obstructions."""

    terms: list[Element] = field(default_factory=list)
    logarithms: list[tuple[Element, Prime]] = field(default_factory=list)  # each with its coefficient
    conjugates: list[Conjugates] = field(default_factory=list)
    obstructions: list[Obstruction] = field(default_factory=list)


def reduce(f: Element, top: Level) -> Reduction:
    found = Reduction()
    for level in reversed(top.field.levels):
        if level.occurs_in(f) or level.below is None:
            f = _remove_residues(_hermite_reduce(f, level, found), level, found)
            if not level.is_polynomial(f):  # a prime had factors after all, over constants such as a cube root
                raise TooLargeError
            f = (_integrate_hyperexponential if level.is_exponential else _integrate_primitive)(f, level, found)
    return found


def _hermite_reduce(f: Element, level: Level, found: Reduction) -> Element:
    """Returns f - Dg with only simple poles, and adds g to `found`.

    This is section 5.3, applied to one irreducible factor at a time.
    """
    for prime, highest in level.poles(f).items():
        for order in range(highest - 1, 0, -1):
            lower = prime.element**order
            if numerator := prime.residue(f * lower):
                found.terms.append(term := level.sparse(numerator) / (lower * -order))
                f -= level.field.derive(term)
    return f


def _remove_residues(f: Element, level: Level, found: Reduction) -> Element:
    """Returns f without its simple poles, and adds their logarithms or obstructions to `found`.

    A simple pole is that of logarithms if and only if its residues are constant (section 5.6).
    """
    for prime in level.poles(f):
        residue = prime.residue(f)
        if residue.degree == 0 and not level.field.derive(residue[0]):
            found.logarithms.append((residue[0], prime))
            f -= prime.growth * residue[0]
            continue
        term = level.sparse(prime.value(f * prime.element)) / prime.element
        if residue.degree and _is_constant(residue, prime):
            if level.is_exponential:  # the logarithm of a polynomial in exp(u) grows as a multiple of u
                term += level.growth * trace(residue, prime)
            found.conjugates.append(Conjugates(prime, residue, term))
        else:
            found.obstructions.append(Obstruction("residue", term, prime.element))
        f -= term
    return f


def _is_constant(value: Poly, prime: Prime) -> bool:
    """Whether a value is constant at a root of the prime p, whose derivative is -κp/p'.

    κ differentiates the coefficients (section 3.2).
    """
    derive, p = prime.level.field.derive, prime.dense
    moved_value, moved_p = (Poly(map(derive, each), p.zero) for each in (value, p))
    return not (moved_value * p.derivative() - value.derivative() * moved_p) % p


def trace(value: Poly, prime: Prime) -> Element:
    """Returns the sum of a value over the roots of the prime."""
    p = prime.dense
    total: Element = (value * p.derivative() % p)[p.degree - 1] / p.leading
    return total


def _integrate_hyperexponential(f: Element, level: Level, found: Reduction) -> Element:
    """Integrates each term a*t**n of f with n != 0 into `found`, and returns the term with n = 0.

    The integral is y*t**n, where Dy + n*(Dt/t)*y = a (section 5.9).
    """
    for degree, a in _terms(f, level):
        if degree and level.below:
            power = level.t**degree
            if solution := solve_with(level.growth * degree, a, [], level.below):
                found.terms.append(solution.y * power)
            else:
                found.obstructions.append(Obstruction("equation", a * power, power))
    return level.coefficient(f, 0)


def _terms(f: Element, level: Level) -> Iterator[tuple[int, Element]]:
    degrees = range(level.degree(f), level.order(f) - 1, -1) if f else ()
    return ((degree, a) for degree in degrees if (a := level.coefficient(f, degree)))


def _integrate_primitive(f: Element, level: Level, found: Reduction) -> Element:
    """Integrates a polynomial in a primitive t into `found`, and returns what is left for the level below.

    Each leading coefficient must be Db + c*Dt, for a constant c (section 5.8).
    """
    if level.below is None:
        found.terms += [a * level.t ** (degree + 1) / (degree + 1) for degree, a in _terms(f, level)]
        return level.field.zero
    while (degree := level.degree(f)) > 0:
        a, power = level.coefficient(f, degree), level.t**degree
        if solution := solve_with(level.field.zero, a, [level.rate], level.below):
            found.terms.append(term := (level.t * solution.weights.get(0, 0) / (degree + 1) + solution.y) * power)
            f -= level.field.derive(term)
        else:
            found.obstructions.append(Obstruction("primitive", a * power, power))
            f -= a * power
    return f
