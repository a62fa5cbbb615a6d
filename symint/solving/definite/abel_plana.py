"""The Abel-Plana formula, which gives Binet's formulas for loggamma and digamma, and Hermite's for zeta.

On the half line, the real or the imaginary part of f(z - I*x), times a kernel with evenly spaced imaginary poles, is a
sum of f over those poles. Here f is a power or a logarithm. A rational function is made of the powers -1, -2...
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, coefficients, is_polynomial, is_rational, linear_coefficient, varies
from symint.core.expression import (
    HALF,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Expression,
    X,
    add,
    call,
    factors_of,
    multiply,
    symbol,
    terms_of,
)
from symint.core.expression.angles import in_exponentials
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.poles import differentiated, poles_of
from symint.solving.definite.moves import Context, Moves

MAX_TERMS = 6

_Z = symbol("z'")
_EXPONENTIALS = ("exp", "sinh", "cosh", "tanh", "coth", "sech", "csch")


class _Sums(NamedTuple):
    """The integrals of one kernel times a part of (z - I*x)**-s, of 1/(z - I*x) and of log(z + I*x)."""

    is_odd: bool  # whether that is the imaginary part
    power: str
    pole: str
    logarithm: str


# The kernels of these are 1/(exp(2*pi*x) - 1), sech(pi*x) and sech(pi*x)**2 (DLMF 2.10.2, 5.9.10, 5.9.15, 25.11.29).
_PLANCK = _Sums(
    True,
    "(hurwitz_zeta(s, z) - z**-s/2 - z**(1 - s)/(s - 1))/2",
    "(log(z) - 1/(2*z) - polygamma(0, z))/2",
    "(loggamma(z) - (z - 1/2)*log(z) + z - log(2*pi)/2)/2",
)
_SECANT = _Sums(
    False,
    "2**-s*(hurwitz_zeta(s, z/2 + 1/4) - hurwitz_zeta(s, z/2 + 3/4))",
    "(polygamma(0, z/2 + 3/4) - polygamma(0, z/2 + 1/4))/2",
    "log(2)/2 + loggamma(z/2 + 3/4) - loggamma(z/2 + 1/4)",
)
_SQUARE = _Sums(False, "s*hurwitz_zeta(s + 1, z + 1/2)/pi", "polygamma(1, z + 1/2)/pi", "polygamma(0, z + 1/2)/pi")
# Each kernel is a combination of those. A pair holds a weight, and the factor of x in the kernel that it weighs.
_KERNELS = (
    ("1/(exp(2*t) - 1)", _PLANCK, ((1, 1),)),
    ("1/(exp(2*t) + 1)", _PLANCK, ((1, 1), (-2, 2))),
    ("1/sinh(2*t)", _PLANCK, ((2, 1), (-2, 2))),
    ("1/cosh(t)", _SECANT, ((1, 1),)),
    ("1/cosh(t)**2", _SQUARE, ((1, 1),)),
)


def by_abel_plana(integral: Integral, context: Context) -> Moves:
    if integral.ends != (ZERO, INFINITY):
        return
    factors = factors_of(integral.integrand)
    kernel = multiply(*(each for each in factors if calls(each, *_EXPONENTIALS)))
    rest = collect(integral.integrand / kernel)
    has_branch_points = calls(rest, "log", "atan") or (is_rational(rest) and not is_polynomial(rest))
    if not (varies(kernel) and varies(rest) and has_branch_points) or calls(rest, *_EXPONENTIALS):
        return
    if len(terms := terms_of(expand(rest, "x", powers=False))) > MAX_TERMS:
        return
    for constant, sums, scales in _readings(kernel, context.case):
        values, polynomials = zip(*(_of_term(each, sums, scales, context.case) for each in terms), strict=True)
        left = expand(add(*polynomials), "x")
        parts = () if left is ZERO else ((ONE, integral.of(left * kernel)),)
        yield Move("Abel-Plana formula", constant * add(*values), parts)
        return


def _readings(kernel: Expression, case: Case) -> Iterator[tuple[Expression, _Sums, list[tuple[int, Expression]]]]:
    """Yields a constant factor, and each weight with the unit of x in which its kernel is the standard one."""
    if (rate := linear_coefficient(calls(kernel, *_EXPONENTIALS)[0].argument)) is None:
        return
    rate, spelled = distribute(case.sign(rate) * rate), in_exponentials(kernel)
    for text, sums, weights in _KERNELS:
        for own in (distribute(rate / 2), rate):
            if not varies(constant := together(spelled / in_exponentials(collect(formula(text, t=own * X))))):
                yield constant, sums, [(weight, collect(PI / (own * factor))) for weight, factor in weights]


def _of_term(
    term: Expression, sums: _Sums, scales: list[tuple[int, Expression]], case: Case
) -> tuple[Expression, Expression]:
    """Returns the integral of the term times the kernel, and a polynomial whose share is left out of that."""

    def summed(text: str, z: Expression, order: Expression) -> Expression:
        own = (weight * unit ** (1 - order) * formula(text, z=z / unit, s=order) for weight, unit in scales)
        return add(*own)

    constant, function = split_constant(term, X)
    if is_rational(function):
        value, polynomial = _of_rational(function, sums.is_odd, summed(sums.pole, _Z, ONE), case)
        return constant * value, constant * polynomial
    if function.label == "log" and not sums.is_odd:
        scale, z = _circle(function.arguments[0], case)
        units = add(*(weight * call("log", scale * unit**2) for weight, unit in scales))
        return 2 * constant * summed(sums.logarithm, z, ZERO), constant * units
    if len(arcs := calls(function, "atan")) != 1 or (slope := linear_coefficient(arcs[0].argument)) is None:
        raise UndecidedError
    if at(arcs[0].argument, ZERO) is not ZERO:
        raise UndecidedError
    z = collect((side := case.sign(slope)) / slope)
    if function is arcs[0] and sums.is_odd:
        return side * constant * summed(sums.logarithm, z, ZERO), ZERO
    if len(waves := calls(function, "sin" if sums.is_odd else "cos")) != 1:
        raise UndecidedError
    angle, modulus = collect(side * waves[0].argument / arcs[0]), collect(function / waves[0])
    order = together(-derivative(modulus, "x") / modulus * (X**2 + z**2) / X)
    for turn in (1, -1):
        if not varies(order) and together(order - turn * angle) is ZERO:
            weight = at(modulus, ZERO) * z**order * (turn if sums.is_odd else 1)
            return constant * weight * summed(sums.power, z, distribute(order)), ZERO
    raise UndecidedError


def _circle(quadratic: Expression, case: Case) -> tuple[Expression, Expression]:
    """Returns c and a positive z in c*(x**2 + z**2)."""
    if not (found := coefficients(quadratic, 2)) or found[1] is not ZERO or case.sign(found[2] / found[0]) <= 0:
        raise UndecidedError
    return found[0], simplify((found[2] / found[0]) ** HALF, case)


def _of_rational(function: Expression, is_odd: bool, at_pole: Expression, case: Case) -> tuple[Expression, Expression]:
    """Takes partial fractions in x**2. `at_pole` is the integral for x or z, over x**2 + z**2."""
    front = X if is_odd else ONE
    even = together(function / front)
    if together(even - at(even, -X)) is not ZERO:
        raise UndecidedError
    values, rest = [], (in_squares := together(at(even, X**HALF)))
    for root, order, cofactor in poles_of(in_squares, case):
        if case.sign(root) >= 0:
            raise UndecidedError
        z, value = simplify((-root) ** HALF, case), at_pole if is_odd else at_pole / _Z
        for rank in range(order):
            weight = at(differentiated(cofactor, order - rank - 1, X), root) / math.factorial(order - rank - 1)
            values.append(weight * replaced(value, {_Z: z}))
            rest -= weight / (X - root) ** (rank + 1)
            value = collect(-derivative(value, _Z.label) / (2 * (rank + 1) * _Z))
    if not values:
        raise UndecidedError
    return add(*values), front * at(together(rest), X**2)
