"""Checks that a run of the Risch algorithm holds for the true values of its constants.

The run takes constants such as exp(1) and log(2) to be algebraically independent, which nobody has proved. Its
identities hold whatever they are. Its choices rest on finitely many things not being zero, or not being whole, and ball
arithmetic can show each of those. Where a choice needs more than that, there is no proof.
"""

from collections.abc import Sequence
from itertools import permutations

from flint import acb

from symint.core.algebra.differential import DifferentialField, Prime
from symint.core.algebra.polynomials import Polynomial
from symint.core.algebra.scalars import Element
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Point, is_nonzero, value_at

BITS = 256


def holds_for_the_constants(field: DifferentialField, parameters: Point) -> bool:
    if (choices := field.choices) is None:
        return True
    if any(relation.degrees()[index] != 2 for index, relation in field.field.relations.items()):
        return False
    rates = [level.growth if level.is_exponential else level.rate for level in field.levels[1:]]
    if field.relations(rates) and not field.are_decided(*rates):
        return False  # the structure theorem would need a constant to be irrational
    # An inverse modulo a prime is found by divisions, and each divisor joins those that must not be zero.
    for prime, other in permutations(primes := [each for each in field.known_primes if not each.is_special], 2):
        if prime.level is other.level and not field.are_decided(prime.element, other.element):
            prime.inverse(other.element)
    for prime in primes:
        prime.inverse(prime.rate * prime.level.t if prime.level.is_exponential else prime.rate)
    return (
        all(_has_no_whole_residue(*each) for each in choices.poles)
        and all(_is_no_logarithmic_derivative(field, *each, parameters) for each in choices.growths)
        and all(_is_not_whole(field, each, parameters) for each in choices.not_whole)
        and all(is_nonzero(_value(field, each, parameters)) for each in _leading_constants(field, choices.nonzero))
    )


def _has_no_whole_residue(prime: Prime, order: int, f: Element) -> bool:
    """Whether a pole keeps its order, and has no whole residue beyond those that the algorithm saw."""
    leading = prime.level.sparse(prime.value(f * prime.element**order))
    prime.inverse(leading)
    return (
        order > 1 or prime.residue(f).degree == 0 or prime.level.field.are_decided(prime.element, leading, prime.rate)
    )


def _is_no_logarithmic_derivative(
    field: DifferentialField, f: Element, growths: list[Element], primes: list[Prime], parameters: Point
) -> bool:
    """Whether f is no whole combination of the growths, and the primes that they come from have no factors."""
    if field.are_decided(f, *growths):
        return True
    if any(prime.degree > 1 and not field.are_decided(prime.element) for prime in primes):
        return False
    relations = field.relations([*growths, f])
    if not relations:
        return True
    weights = (field.one * each for each in relations[0].values())
    return (
        len(relations) == 1
        and len(growths) in relations[0]
        and any(_is_not_whole(field, each, parameters) for each in weights)
    )


def _is_not_whole(field: DifferentialField, element: Element, parameters: Point) -> bool:
    if not field.is_constant(element):
        return bool(field.derive(element))
    above, below = (_value(field, side, parameters) for side in element.ratio)
    return (ball := above / below).is_finite() and not ball.contains_integer()


def _leading_constants(field: DifferentialField, polynomials: Sequence[Polynomial]) -> list[Polynomial]:
    """Returns one coefficient of each polynomial in the generators, which is not zero if that is not."""
    found: dict[str, Polynomial] = {}
    for polynomial in polynomials:
        for level in field.levels:
            polynomial = polynomial // level.t.ratio.numerator ** max(0, int(polynomial.degrees()[level.index]))
        found[str(polynomial)] = polynomial
    return [each for each in found.values() if not each.is_constant()]


def _value(field: DifferentialField, constant: Polynomial, parameters: Point) -> acb:
    return value_at(to_primitives(field.field.express(constant)), parameters, BITS)
