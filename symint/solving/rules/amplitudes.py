"""Gives an elliptic integral a plainer amplitude, after a substitution has been undone.

asin(sqrt(sin(x)**2)) is ±x plus a constant on each interval, and sqrt(x**2) is ±x. The sign joins the factor in front,
where it cancels the same roots.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, varying_nodes
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    X,
    add,
    factors_of,
    nodes,
    symbol,
    terms_of,
)
from symint.core.expression.angles import family_of
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.numerics.floats import evaluate
from symint.reasoning.assumptions.relations import Relation
from symint.solving.rules.moves import filled
from symint.solving.rules.powers import constant_factor, formal_powers, product_of
from symint.solving.rules.samples import Samples, is_real

ELLIPTIC = {"elliptic_f": 0, "legendre_e": 0, "elliptic_pi": 1}  # the place of the amplitude among the arguments

# An angle, and the square of its sine.
_ANGLES = {
    "x/2": "(1 - cos(x))/2",
    "x/2 - pi/4": "(1 - sin(x))/2",
    "x": "sin(x)**2",
    "x - pi/2": "cos(x)**2",
    "x - pi/4": "(1 - 2*sin(x)*cos(x))/2",
    "I*x/2": "(1 - cosh(x))/2",
    "I*x/2 - pi/4": "(1 - I*sinh(x))/2",
    "I*x": "-sinh(x)**2",
    "I*x - pi/2": "cosh(x)**2",
}


def with_plain_amplitudes(answer: Expression) -> Expression:
    with suppress(*GIVES_UP):
        if calls(answer, *ELLIPTIC):
            return distribute(add(*map(_plainer, terms_of(expand(answer, "x", powers=False)))))
    return answer


def off_the_cuts(answer: Expression, integrand: Expression, samples: Samples) -> list[Relation] | None:
    """Returns signs of the parameters that keep each amplitude off its branch cut at the samples, or None.

    That cut lies along Re φ = π/2, so on it the rounding of π decides which value another program gives.
    """
    if not (integrals := calls(answer, *ELLIPTIC)):
        return []
    point = samples.scattered()
    values = evaluate(integrand, point, {})
    domain = real if (real := is_real(values)).any() and IMAGINARY_UNIT not in nodes(integrand) else np.isfinite(values)
    is_on_a_cut = np.zeros_like(domain)
    with np.errstate(all="ignore"):
        for integral in integrals:
            angle, m = (evaluate(each, point, {}) for each in integral.arguments[-2:])
            is_on_the_line = (abs(np.cos(angle.real)) < 1e-7) & (abs(angle.imag) > 1e-6)
            is_on_a_cut |= domain & is_on_the_line & is_real(m) & ((m * np.sin(angle) ** 2).real > 1)

    def suffice(names: set[str]) -> bool:
        kept = np.logical_and.reduce([domain, *(point[name].real > 0 for name in names)])
        return bool(kept.any() and not is_on_a_cut[kept].any())

    if not is_on_a_cut.any():
        return []
    if not suffice(positive := set(integrand.symbols - {"x"})):
        return None
    for name in sorted(positive):
        positive = positive - {name} if suffice(positive - {name}) else positive
    return [Relation(symbol(name), ">") for name in sorted(positive)]


def _plainer(term: Expression) -> Expression:
    integral = next((each for each in factors_of(term) if each.label in ELLIPTIC and "x" in each.symbols), None)
    if integral is None:
        return term
    old = integral.arguments[ELLIPTIC[integral.label]]
    new, sign = next(_amplitudes(old), (old, ONE))
    constant, factor = split_constant(collect(term / integral), X)
    return constant * constant_factor(collect(factor * sign)) * replaced(integral, {old: new})


def _amplitudes(old: Expression) -> Iterator[tuple[Expression, Expression]]:
    """Yields plainer amplitudes, each with the old one's derivative divided by its own, which is 1 or -1."""
    inverse = split_constant(old, X)[1]
    if not (isinstance(inverse, Call) and inverse.label in ("asin", "atan")):
        return
    square = together((root := inverse.argument) ** 2)
    for angle, text in _ANGLES.items() if inverse.label == "asin" and any(map(family_of, varying_nodes(root))) else ():
        if together(square - filled(text)) is ZERO:
            new = distribute(filled(angle))
            yield (
                new,
                collect(derivative(square, "x") / (2 * root * together(1 - square) ** HALF * derivative(new, "x"))),
            )
    powers = formal_powers(square)
    if any(isinstance(each, Power) for each in factors_of(root)) and all(
        each.label in (2, -2) for each in powers.values()
    ):
        plain = collect(
            split_constant(square, X)[0] ** HALF * product_of({base: each / 2 for base, each in powers.items()})
        )
        if together(plain**2 - square) is ZERO:
            yield replaced(old, {root: plain}), collect(root / plain)
