"""Finds the half angles and other marks that a substitution leaves in an answer, and takes them out of a logarithm."""

from symint.core.algebra.quotients import as_fraction, express, rationalised, together
from symint.core.algebra.shapes import varies, varying_nodes
from symint.core.expression import (
    ZERO,
    Expression,
    Sum,
    X,
    add,
    call,
    factors_of,
    nodes,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, family_of, products_to_sums
from symint.core.expression.collecting import collect, distribute, split_constant
from symint.presenting.simplify.regrouping.gathering import compact, like_terms_added


def is_of_half_an_angle(node: Expression, integrand: Expression) -> bool:
    """Whether it is a circular or hyperbolic function of such an angle as x/2, or of half of one of the integrand's."""
    if not family_of(node):
        return False
    angle = node.arguments[0]
    if split_coefficient(terms_of(angle)[0])[0].denominator == 2:
        return True
    angles = {each.arguments[0] for each in varying_nodes(integrand) if family_of(each)}
    return angle not in angles and distribute(2 * angle) in angles


def shows_a_substitution(answer: Expression, integrand: Expression) -> bool:
    """Whether an answer brings in half angles, or new angles or exponentials in a denominator."""
    if not (angles := {node.arguments[0] for node in varying_nodes(integrand) if family_of(node)}):
        return False
    powers = map(split_exponent, varying_nodes(answer))
    below = nodes(*(base for base, count in powers if count < 0 and isinstance(base, Sum)))
    marks = [node for node in below if family_of(node) or (node.label == "exp" and node not in nodes(integrand))]
    marks += (node for node in varying_nodes(answer) if is_of_half_an_angle(node, integrand))
    return any(node.label == "exp" or node.arguments[0] not in angles for node in marks if varies(node))


def logarithm_in_the_whole_angle(quotient: Expression) -> Expression | None:
    """Returns log|p/q| as atanh(z), but for a constant, if p and q are sinusoids that are a right angle apart.

    Their squares are then multiples of 1 + z and 1 - z, for a sinusoid z of twice the angle.
    """
    sides = {count: base for base, count in map(split_exponent, factors_of(quotient)) if varies(base)}
    if sides.keys() != {1, -1} or len(factors_of(split_constant(quotient, X)[1])) != 2:
        return None
    cores = (split_constant(term, X)[1] for side in sides.values() for term in terms_of(side))
    if not all(family_of(core) is CIRCULAR and core.label in ("sin", "cos") for core in cores):
        return None
    waves = []
    for count in (1, -1):
        terms = like_terms_added(terms_of(products_to_sums(collect(sides[count] ** 2), "x")))
        mean = add(*(term for term in terms if not varies(term)))
        waves.append(
            {
                core: collect(weight / mean)
                for weight, core in (split_constant(each, X) for each in terms if varies(each))
            }
        )
    rising, falling = waves
    if rising.keys() != falling.keys() or any(together(rising[core] + falling[core]) is not ZERO for core in rising):
        return None
    return call("atanh", compact(distribute(add(*(_rationalised(weight) * core for core, weight in rising.items())))))


def _rationalised(constant: Expression) -> Expression:
    field, ratio = as_fraction(constant)
    return express(field, rationalised(field, ratio))
