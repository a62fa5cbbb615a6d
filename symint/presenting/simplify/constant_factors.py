"""Replaces a product of roots that is constant on intervals by the one value that it has on an integrand's domain.

Legendre's reductions keep such a factor in front of each integral, so that they hold for all signs. A table leaves it
out. Samples suggest the value, and the verifier checks the answer that results.
"""

from contextlib import suppress

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, radicals, varies, varying_nodes
from symint.core.expression import ONE, Expression, Sum, X, add, call, factors_of, multiply, number, symbol, terms_of
from symint.core.expression.collecting import collect, distribute, split_constant
from symint.core.expression.limits import GIVES_UP
from symint.solving.rules.algebraic.legendre_forms import short
from symint.solving.rules.amplitudes import ELLIPTIC
from symint.solving.rules.formal import composed, constant_root
from symint.solving.rules.samples import Samples, are_close, is_real


def with_settled_factors(answer: Expression, integrand: Expression, samples: Samples) -> Expression:
    """Returns the answer as it is unless it is elliptic, and the sign of each parameter is known."""
    parameters = map(symbol, integrand.symbols - {"x"})
    if calls(answer, *ELLIPTIC) and all(samples.assumptions.sign(each).value for each in parameters):
        with suppress(*GIVES_UP):
            return distribute(add(*(_settled(term, ONE, integrand, samples) for term in terms_of(answer))))
    return answer


def _settled(term: Expression, outer: Expression, integrand: Expression, samples: Samples) -> Expression:
    """Returns outer*term, with the factor in front of each elliptic integral settled."""
    special = multiply(*(each for each in factors_of(term) if calls(each, *ELLIPTIC)))
    weight = collect(outer * term / special)
    if isinstance(special, Sum):
        return add(*(_settled(each, weight, integrand, samples) for each in special.arguments))
    constant, factor = split_constant(weight, X)
    # The verifier finds no exact cells under a cube root, so there it needs the factor for a proof.
    is_plain = special is not ONE and {order % 3 > 0 for order in radicals(factor).values()} == {True}
    if not is_plain or (value := _value(factor, integrand, samples)) is None:
        return weight * special
    own, sign = split_constant(value, X)
    return min(weight, collect(short(constant * own) * sign), key=lambda each: each.size) * special


def _value(factor: Expression, integrand: Expression, samples: Samples) -> Expression | None:
    """Returns a constant, perhaps times the sign of a part of the factor, that has the same values on the domain."""
    values, domain = samples.values(factor), samples.domain(integrand) & is_real(samples.values(integrand))
    domain &= np.isfinite(values) & (values != 0)
    if not domain.any() or not is_real(values[domain]).all() or (square := _square(factor, samples, domain)) is None:
        return None
    size = constant_root(square, 2, samples)
    parts = sorted((each for each in varying_nodes(factor) if not radicals(each)), key=lambda each: each.size)
    for sign in (ONE, *(call("sign", each) for each in parts[:6])):
        for side in (1, -1):
            if are_close(samples.values(found := collect(side * size * sign)), values)[domain].all():
                return found
    return None


def _square(factor: Expression, samples: Samples, domain: np.ndarray) -> Expression | None:
    """Returns the factor's square, if it is constant. Roots of numbers can hide that, so it is read at one point."""
    square = together(factor**2)
    values = samples.values(square)[domain]
    if not are_close(values, values[0]).all():
        return None
    for place in (0, 1, 2, -1, 3) if varies(square) else ():
        with suppress(*GIVES_UP):
            if are_close(samples.values(value := short(composed(square, number(place))))[0], values[0]):
                return value
    return None if varies(square) else square
