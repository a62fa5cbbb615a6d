"""Recognises the weights that `fit` found in digits, as multiples of the integrand's own constants.

Exact algebra would find them too, but on a long integrand it takes far longer. The verifier checks the guess.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice, product

from flint import acb, arb

from symint.core.expression import ONE, Expression, Product, Sum, add, multiply, nodes, split_coefficient
from symint.core.expression.collecting import collect
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Evaluator, midpoint, sign_of
from symint.core.numerics.points import generic_setting
from symint.core.numerics.precision import precision
from symint.core.numerics.relations import integer_relation

MAX_CONSTANTS = 8
LARGEST = 10**7  # numerator or denominator; the parameters' values are fractions with larger ones
BITS = 256


def recognised(
    weights: Sequence[acb], integrand: Expression, derivatives: Sequence[Expression], names: frozenset[str]
) -> list[Expression] | None:
    """Returns the weights in closed form, or None if any of them is not recognised. `names` are all the symbols."""
    found = []
    for weight, derivative in zip(weights, derivatives, strict=True):
        if (exact := _as_rational(weight) or _in_constants(weight, integrand, derivative, names)) is None:
            return None
        found.append(exact)
    return found


def has_a_complex_constant(expression: Expression) -> bool:
    constants = [node for node in nodes(expression) if node.arguments and not node.symbols]
    return bool(constants) and any(sign_of(value.imag) for value in Evaluator(*constants)({}, 64))


def _as_rational(weight: acb) -> Expression | None:
    fraction = midpoint(weight.real).limit_denominator(LARGEST)
    with precision(BITS):
        error = abs(weight * fraction.denominator - fraction.numerator)
        return ONE * fraction if fraction and error < 2.0**-90 else None


def _in_constants(
    weight: acb, integrand: Expression, derivative: Expression, names: frozenset[str]
) -> Expression | None:
    """Tries the integrand's constant factors, over each of those that differentiating the term brings in."""
    setting, bits = generic_setting(names - {"x"}), min(BITS, weight.rel_accuracy_bits()) - 8
    for divisor in dict.fromkeys([ONE, *_constants(derivative)]) if bits > 64 else ():
        constants = [collect(each / divisor) for each in _constants(integrand)]
        values = Evaluator(*map(to_primitives, constants))(setting, BITS + 64)
        with precision(BITS + 64):  # An unrelated multiplier makes one real relation of the two parts.
            mixed = [each.real + arb.const_catalan() * each.imag for each in (weight, *values)]
        if (relation := integer_relation(mixed, bits)) and max(map(abs, relation)) <= LARGEST:
            shares = (Fraction(-count, relation[0]) for count in relation[1:])
            return collect(add(*(each * share for each, share in zip(constants, shares, strict=True))))
    return None


def _constants(node: Expression) -> list[Expression]:
    """Returns the first constant factors that multiplying out would show, without their rational parts."""
    if not isinstance(node, Sum | Product):
        return [ONE if "x" in node.symbols else split_coefficient(collect(node))[1]]
    inner = [_constants(each) for each in node.arguments]
    if isinstance(node, Sum):
        found = [constant for constants in inner for constant in constants]
    else:
        choices = islice(product(*inner), 2 * MAX_CONSTANTS)
        found = [split_coefficient(collect(multiply(*choice)))[1] for choice in choices]
    return list(dict.fromkeys(found))[:MAX_CONSTANTS]
