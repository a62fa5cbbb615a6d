"""The complex roots of a polynomial in closed form, within a case."""

import math
from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpq_poly

from symint.core.algebra.quotients import together
from symint.core.expression import HALF, IMAGINARY_UNIT, ONE, PI, ZERO, Expression, Number, call
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import angle_of, is_real, real_and_imaginary, simplify

MAX_DEGREE = 24


def roots_of(coefficients: Sequence[Expression], case: Case, only_real: bool = False) -> list[Expression]:
    """Returns each distinct root. The coefficients run from the constant one up.

    It solves lines and quadratics in a power of the unknown, and cyclotomic polynomials. Others raise `UndecidedError`.
    """
    present = [degree for degree, each in enumerate(coefficients) if not case.is_zero(each)]
    if not present:
        raise UndecidedError
    case.exclude(coefficients[present[-1]])
    at_zero: list[Expression] = [ZERO] if present[0] else []
    if not (step := math.gcd(*(degree - present[0] for degree in present))):
        return at_zero
    if present[-1] > MAX_DEGREE and not only_real:
        raise UndecidedError
    powers = _roots(coefficients[present[0] : present[-1] + 1 : step], case, only_real)
    return at_zero + [simplify(root, case) for power in powers for root in _nth_roots(power, step, case, only_real)]


def _roots(coefficients: Sequence[Expression], case: Case, only_real: bool) -> list[Expression]:
    if len(coefficients) == 2:
        roots = [together(-coefficients[0] / coefficients[1])]
    elif len(coefficients) == 3:
        c, b, a = coefficients
        discriminant = together(b**2 - 4 * a * c)
        if case.is_zero(discriminant):
            roots = [together(-b / (2 * a))]
        elif case.shows_real(discriminant) and (side := case.sign(discriminant)):
            root = simplify((side * discriminant) ** HALF, case) * (ONE if side > 0 else IMAGINARY_UNIT)
            roots = [(sign * root - b) / (2 * a) for sign in (-1, 1)]
            if only_real and case.shows_real(a) and case.shows_real(b):
                return roots if side > 0 else []
        else:
            roots = [(root - b) / (2 * a) for root in _nth_roots(discriminant, 2, case, only_real=False)]
    else:
        roots = _roots_of_unity(coefficients)
    return [root for root in roots if not only_real or is_real(root, case)]


def _roots_of_unity(coefficients: Sequence[Expression]) -> list[Expression]:
    if not all(isinstance(each, Number) for each in coefficients):
        raise UndecidedError
    whole = fmpq_poly([fmpq(*each.label.as_integer_ratio()) for each in coefficients]).numer()
    if not (count := int((whole // whole.content() * (1 if whole[whole.degree()] > 0 else -1)).is_cyclotomic())):
        raise UndecidedError
    return [_on_the_circle(2 * PI * Fraction(index, count)) for index in range(count) if math.gcd(index, count) == 1]


def _nth_roots(value: Expression, count: int, case: Case, only_real: bool) -> list[Expression]:
    if count == 1:
        return [value]
    if is_real(value, case):
        side = case.sign(value)
        radius, angle = (side * value) ** Fraction(1, count), PI * int(side < 0)
        if only_real:
            return [side * radius] if count % 2 else [-radius, radius] if side > 0 else []
    else:
        radius = simplify(call("Abs", value), case) ** Fraction(1, count)
        angle = simplify(angle_of(*real_and_imaginary(value, case), case), case)
    return [radius * _on_the_circle((angle + 2 * index * PI) / count) for index in range(count)]


def _on_the_circle(angle: Expression) -> Expression:
    return formula("cos(t) + I*sin(t)", t=angle)
