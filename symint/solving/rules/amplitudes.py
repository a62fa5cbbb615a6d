"""Gives an elliptic integral a plainer amplitude, after a substitution has been undone.

asin(sqrt(sin(x)**2)) is ±x plus a constant on each interval, and sqrt(x**2) is ±x. The sign joins the factor in front,
where it cancels the same roots.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, radicals, varies, varying_nodes
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Sum,
    X,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    symbol,
    terms_of,
)
from symint.core.expression.angles import family_of, in_sines
from symint.core.expression.collecting import collect, distribute, replaced, split_constant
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
# Sines of amplitudes that are counted from the nearest place where a cosine or a sine turns back.
_SINES = ("sin(x)/(1 + sign(cos(x))*cos(x))", "cos(x)/(1 + sign(sin(x))*sin(x))")
# These differ by multiples of pi, which add constants to the integrals.
_TANGENTS = {"atan(sin(x)/cos(x)) - pi/4": "x - pi/4", "atan(cos(x)/sin(x)) - pi/4": "pi/4 - x"}


def with_plain_amplitudes(answer: Expression) -> Expression:
    with suppress(*GIVES_UP):
        if calls(answer, *ELLIPTIC):
            return distribute(add(*map(_plainer, terms_by_function(answer, *ELLIPTIC))))
    return answer


def terms_by_function(expression: Expression, *names: str) -> Iterator[Expression]:
    """Yields the terms of an expression, with only those sums multiplied out that hold one of these functions."""
    for term in terms_of(distribute(expression)):
        inner = next((each for each in factors_of(term) if isinstance(each, Sum) and calls(each, *names)), None)
        if inner is None:
            yield term
            continue
        for part in inner.arguments:
            yield from terms_by_function(term / inner * part, *names)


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
    new, sign = next(_amplitudes(old, radicals(term)), (old, ONE))
    constant, factor = split_constant(collect(term / integral), X)
    if new is not old:
        factor, sign = (replaced(each, _joined_radicands(factor)) for each in (factor, sign))
    factor = collect(factor * sign)
    if calls(factor, "sign"):  # one fraction would multiply the signs out, so only the other factors are joined
        plain = multiply(*(each for each in factors_of(factor) if not (calls(each, "sign") or radicals(each))))
        return constant * factor / plain * _cancelled(plain) * replaced(integral, {old: new})
    return constant * _cancelled(factor) * replaced(integral, {old: new})


def _cancelled(factor: Expression) -> Expression:
    """Cancels within a factor that is constant on intervals.

    One fraction would turn hyperbolic functions into exponentials. So cos and I*sin stand in for them meanwhile,
    which obey the same identity.
    """
    hyperbolic = calls(plain := in_sines(factor), "sinh", "cosh")
    if not hyperbolic or calls(plain, "sin", "cos", "exp"):
        return constant_factor(factor)
    there = {"sinh": "I*sin(u)", "cosh": "cos(u)"}
    joined = together(replaced(plain, {each: filled(there[each.label], u=each.argument) for each in hyperbolic}))
    back = {"sin": "-I*sinh(u)", "cos": "cosh(u)"}
    joined = replaced(joined, {each: filled(back[each.label], u=each.argument) for each in calls(joined, *back)})
    return min(joined, factor, key=lambda each: (varies(each), each.size))


def _joined_radicands(factor: Expression) -> dict[Expression, Expression]:
    """Returns a shorter spelling for those radicands that have one, such as 2*sin(x)*cos(x)."""
    joined = ((radicand, together(radicand)) for radicand in radicals(factor) if calls(radicand, "sin", "cos", "tan"))
    return {radicand: each for radicand, each in joined if each.size < radicand.size - 3 and not calls(each, "sign")}


def _amplitudes(old: Expression, radicands: Iterable[Expression]) -> Iterator[tuple[Expression, Expression]]:
    """Yields plainer amplitudes, each with the old one's derivative divided by its own, which is 1 or -1.

    That quotient is spelled in the given radicands, so that it cancels their roots.
    """
    for text, angle in _TANGENTS.items() if isinstance(old, Sum) else ():
        if distribute(in_sines(old) - filled(text)) is ZERO:
            yield distribute(filled(angle)), ONE
    inverse = split_constant(old, X)[1]
    if not (isinstance(inverse, Call) and inverse.label in ("asin", "atan")):
        return
    square = together((root := inverse.argument) ** 2)
    for angle, text in _ANGLES.items() if inverse.label == "asin" and any(map(family_of, varying_nodes(root))) else ():
        if together(square - filled(text)) is ZERO:
            new = distribute(filled(angle))
            own = (each for each in radicands if together(each + square - 1) is ZERO)
            cosine = next(own, distribute(1 - root**2)) ** HALF
            yield new, collect(derivative(collect(root**2), "x") / (2 * root * cosine * derivative(new, "x")))
    for sine in map(filled, _SINES) if inverse.label == "asin" and calls(root, "sign") else ():
        if together(square - sine**2) is ZERO:
            yield collect(call("asin", sine)), collect(sine / root)
    powers = formal_powers(square)
    if any(isinstance(each, Power) for each in factors_of(root)) and all(
        each.label in (2, -2) for each in powers.values()
    ):
        plain = collect(
            split_constant(square, X)[0] ** HALF * product_of({base: each / 2 for base, each in powers.items()})
        )
        if together(plain**2 - square) is ZERO:
            yield replaced(old, {root: plain}), collect(root / plain)
