"""Turns an oscillating tail into integrals along rays in the complex plane, on which it decays.

The integrand is written as a sum of terms g(x)*exp(p(x)). Cauchy's theorem moves each from the real axis to a ray of
small slope, given these facts about the sector between them, which an expansion on the whole sector proves:

- g and p are holomorphic there.
- Going away from the real axis, the real part of p falls at a rate of at least c*m(x), for some c > 0.
- g*exp(p(x))/m(x) tends to zero, so the integral across the sector does too.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import acb, arb

from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITY,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    number,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, expand, recollect
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.formulas import formula
from symint.core.expression.functions.confluent import ASYMPTOTIC_FROM
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balancing import Balancer, exponent_of
from symint.core.numerics.balls import to_ball
from symint.core.numerics.effort import EXPANSION_COST, Effort
from symint.core.numerics.ends import region_beyond
from symint.core.numerics.tails.arithmetic import is_real, shifted
from symint.core.numerics.tails.coefficients import UnboundedError
from symint.core.numerics.tails.expander import IN_EXPONENTIALS, Expander
from symint.core.numerics.tails.identities import AS_BESSEL_WAVES, exact_for_large
from symint.core.numerics.tails.monomials import raised
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.integrals import Integral
from symint.verification.quadrature.phases import (
    DAMPED,
    FAR,
    WAVES,
    for_positive_x,
    growth_of,
    has_opposed_exponentials,
    phases_of,
    varying_part,
)

SLOPES = (Fraction(1, 2), Fraction(1, 8), Fraction(1, 32))  # a steeper ray is cheaper, but harder to justify
LENGTH = 3  # of the expansions

_OF_SQUARES = ("fresnels", "fresnelc")  # their asymptotic series are in the square of the argument
_SLOPE = symbol("slope'")


def _without_factor(term: Expression, exponent: Expression) -> Expression:
    """Divides a term by exp(exponent). Its own exponent is multiplied out, so that the two cancel exactly."""
    own = exponent_of(term, "x")
    rest = (each for each in factors_of(term) if exponent_of(each, "x") is ZERO)
    return collect(multiply(*rest, call("exp", expand(own - exponent, powers=False))))


class Rotation:
    """Splits one integrand into its waves, and then tries to rotate them from various starts."""

    def __init__(self, integrand: Expression, case: Case, effort: Effort) -> None:
        self._case, self._effort = case, effort
        self._names = (*WAVES, *DAMPED) if has_opposed_exponentials(integrand, case) else WAVES
        self._rewritten: list[Call] = []  # special functions, whose formulas hold only for a positive argument
        self._waves: dict[Expression, list[Expression]] = {}  # the terms of the amplitude, by the exponent
        balanced = Balancer(to_primitives(integrand), "x", {}).near(acb(FAR))
        for term in terms_of(expand(fold(balanced, self._in_exponentials), "x")):
            exponent = collect(varying_part(exponent_of(term, "x")))
            self._waves.setdefault(exponent, []).append(_without_factor(term, exponent))

    def is_slow_at(self, depth: int, bits: int) -> bool:
        """Whether a special function would be slow along rays from this start, because its argument is small."""
        start = self._case.extended(x=Fraction(2**depth))
        waves = (node for node in self._rewritten if node.label in WAVES)
        arguments = (node.arguments[-1] ** (2 if node.label in _OF_SQUARES else 1) for node in waves)
        return any(abs(start.ball(each)) < ASYMPTOTIC_FROM * bits for each in arguments)

    def integrals_from(self, depth: int) -> list[Integral] | None:
        """Returns integrals whose sum is the tail from 2**depth, or None if that cannot be shown for this start."""
        with suppress(UnboundedError):
            return list(self._integrals(depth))
        return None

    def _in_exponentials(self, node: Expression, arguments: list[Expression]) -> Expression:
        is_special = isinstance(node, Call) and node.label in self._names and "x" in node.symbols
        direction = growth_of(node.arguments[-1], self._case) if is_special else 0
        if direction and node.label in IN_EXPONENTIALS:
            return collect(formula(IN_EXPONENTIALS[node.label], u=arguments[0]))
        if direction > 0 and isinstance(node, Call) and (text := exact_for_large(node)):
            self._rewritten.append(node)
            return collect(formula(text, u=arguments[-1], n=arguments[0]))
        if direction < 0 and (text := AS_BESSEL_WAVES.get(node.label)):
            # The Bessel functions' argument must then be shown positive, which makes this one negative.
            waves = for_positive_x(formula(text, u=arguments[-1], n=arguments[0]))
            if len(arguments) == 1 or not arguments[0].symbols:
                return fold(waves, self._in_exponentials)
        return recollect(node, arguments)

    def _integrals(self, depth: int) -> Iterator[Integral]:
        on_axis = Expander(region_beyond({"x": depth}), {}, LENGTH)
        for expansion in (on_axis(node.arguments[-1]) for node in self._rewritten):
            if not (is_real(expansion) and (leading := on_axis.arithmetic.leading(expansion)) and leading[1].real > 0):
                raise UnboundedError
        start, steady = number(2**depth), []
        for exponent, terms in self._waves.items():
            amplitude = collect(add(*terms))
            wave = amplitude * call("exp", exponent)
            if not (side := growth_of(-IMAGINARY_UNIT * exponent, self._case)):
                steady.append(collect(wave))
                continue
            slopes = (side * each for each in SLOPES)
            if (slope := next((each for each in slopes if self._may_turn(amplitude, exponent, depth, each)), 0)) == 0:
                raise UnboundedError
            direction = 1 + slope * IMAGINARY_UNIT
            yield Integral(substitute(wave, {"x": start + direction * X}) * direction, ZERO, INFINITY)
        if phases_of(add(*steady), self._case):  # a wave that is inside another function, or below the line
            raise UnboundedError
        if steady:
            yield Integral(add(*steady), start, INFINITY)

    def _may_turn(self, amplitude: Expression, exponent: Expression, depth: int, slope: Fraction) -> bool:
        self._effort.spend(EXPANSION_COST)
        slopes = acb(to_ball(slope).real.union(arb(0)))
        expander = Expander(region_beyond({"x": depth}), {_SLOPE.label: slopes}, LENGTH, frozenset("x"))
        in_sector = {"x": X * (1 + IMAGINARY_UNIT * _SLOPE)}
        outwards = IMAGINARY_UNIT if slope > 0 else -IMAGINARY_UNIT
        with suppress(UnboundedError):
            expander(substitute(exponent, in_sector))
            rate = expander(outwards * substitute(collect(primitive_derivative(exponent, "x")), in_sector))
            if (leading := expander.arithmetic.leading(rate)) is None or not leading[1].real < 0:
                return False
            across = expander(substitute(amplitude, in_sector) * call("exp", exponent))
            return expander.arithmetic.tends_to_zero(shifted(across, raised(leading[0], -1)))
        return False
