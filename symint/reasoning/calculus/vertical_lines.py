"""Bounds a product of gamma functions along a vertical line, by Stirling's formula."""

from contextlib import suppress

from symint.core.algebra.shapes import calls, is_polynomial, linear_coefficient, varies
from symint.core.expression import PI, ZERO, Call, Expression, add, call, factors_of
from symint.core.expression.collecting import base_and_exponent, distribute
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import real_and_imaginary


def decays_by_stirling(integrand: Expression, case: Case) -> bool:
    """Whether it is a product with gamma functions that falls exponentially at both ends of the real line.

    The modulus of gamma(a + I*c*x) lies between two multiples of |x|**(re(a) - 1/2)*exp(-pi*|c*x|/2) for large |x|
    (DLMF 5.11.9). Powers of x do not matter, so we only add up the exponential rates.
    """
    if not calls(integrand, "gamma"):
        return False
    with suppress(*FAILS):
        with case.attempt() as findings:
            rates = (_rate(factor, case) for factor in factors_of(integrand) if varies(factor))
            if case.sign(distribute(add(*rates))) >= 0:
                return False
        case.adopt(findings)
        return True
    return False


def _rate(factor: Expression, case: Case) -> Expression:
    """Returns an r for which the factor is at most a power of |x| times exp(r*|x|)."""
    base, exponent = base_and_exponent(factor)
    if not varies(base):
        return _modulus(_slope(exponent * call("log", base), case)[0], case)
    if isinstance(count := exponent.label, int):
        if is_polynomial(base) and (count > 0 or ((slope := linear_coefficient(base)) and not slope.symbols)):
            return ZERO
        if isinstance(base, Call) and base.label in ("gamma", "sinh", "cosh", "sin", "cos"):
            real, imaginary = _slope(base.argument, case)
            # A parameter in the slope is refused, since the decay would not last if it were slightly complex.
            if base.label == "gamma" and real is ZERO and imaginary is not ZERO and not imaginary.symbols:
                return -count * PI * _modulus(imaginary, case) / 2
            if base.label in ("sinh", "cosh") and (size := _modulus(real, case)) is not ZERO:
                return count * size
            if base.label in ("sin", "cos") and count > 0:
                return count * _modulus(imaginary, case)
    raise UndecidedError


def _slope(line: Expression, case: Case) -> tuple[Expression, Expression]:
    if (slope := linear_coefficient(distribute(line))) is None:
        raise UndecidedError
    return real_and_imaginary(slope, case)


def _modulus(real: Expression, case: Case) -> Expression:
    return distribute(case.sign(real) * real)
