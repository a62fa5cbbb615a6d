"""The rule that takes a product of roots apart."""

import numpy as np

from symint.core.algebra.shapes import is_polynomial, is_rational, varies
from symint.core.expression import (
    ZERO,
    Expression,
    X,
    factors_of,
    multiply,
)
from symint.core.expression.collecting import (
    base_and_exponent,
    collect,
    expand,
)
from symint.core.numerics.floats import Values
from symint.solving.rules.algebraic.compression import best_power
from symint.solving.rules.moves import Context, Move, Moves, parts_of
from symint.solving.rules.powers import Algebraic, constant_factor, formal_powers, product_of, with_conjugates_joined
from symint.solving.rules.samples import Samples, is_real


def take_apart(integrand: Expression, context: Context) -> Moves:
    """∫(u*v)**p*g = K*∫u**p*v**p*g, where K = (u*v)**p/(u**p*v**p) is constant on intervals."""
    roots = [factor for factor in factors_of(integrand) if not is_rational(factor) and _is_of_polynomials(factor)]
    plain = [
        each for each in roots if is_polynomial(base_and_exponent(each)[0]) and not varies(base_and_exponent(each)[1])
    ]
    powers, each_alone = formal_powers(given := multiply(*roots)), [formal_powers(each) for each in roots]
    is_square_free = all(
        set(own.values()) == {base_and_exponent(each)[1]} for each, own in zip(roots, each_alone, strict=True)
    )
    is_plain = plain == roots and is_square_free and sum(map(len, each_alone)) == len(powers)
    if is_plain and X not in powers:
        return
    apart = product_of(with_conjugates_joined(powers))
    if is_plain and (apart is collect(given) or not _is_elementary_in_a_power(collect(integrand * apart / given))):
        return
    apart = _real_around_zero(apart, given, context.samples)
    yield Move(ZERO, parts_of(integrand * apart / given, coefficient=constant_factor(collect(given / apart))))


def _real_around_zero(apart: Expression, given: Expression, samples: Samples) -> Expression:
    """Makes each radicand positive at 0, if the given roots are real there and the separate ones are not.

    The elliptic forms are chosen for the interval where the roots are real, and the one around 0 has no join in it.
    """
    if given.symbols != {"x"}:
        return apart

    def at_zero(expression: Expression) -> Values:
        return samples.values(expression, np.zeros(1, complex))

    if not is_real(at_zero(given)).all() or is_real(at_zero(apart)).all() or not np.isfinite(at_zero(apart)).all():
        return apart
    powers = map(base_and_exponent, factors_of(apart))
    return product_of({expand(-base) if at_zero(base)[0].real < 0 else base: count for base, count in powers})


def _is_elementary_in_a_power(integrand: Expression) -> bool:
    """Whether it takes u = x**n to make its curve rational, as for sqrt(x)/sqrt(1 + x**3)."""
    found = Algebraic.of(integrand)
    return found is not None and found.difficulty >= 1 and best_power(integrand)[0] == 0


def _is_of_polynomials(factor: Expression) -> bool:
    return all(map(is_polynomial, formal_powers(factor)))
