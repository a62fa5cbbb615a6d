"""The real zeros of a polynomial, rigorously, and of any other function, by a search that can miss some."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from flint import acb, acb_poly, arb, ctx, fmpq, fmpq_poly

from symint.core.expression import Expression
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.limits import TooLargeError
from symint.core.numerics.balls import Evaluator, Point, complex_roots, midpoint, sign_of, to_ball

MAX_DEGREE, MAX_HEIGHT = 40, 20_000  # of a polynomial that is solved natively; the height is degree times bits
MAX_COST = 600_000  # the square of that degree, times the bits of precision
MAX_CHANGES = 10  # of a periodic function's endless zeros, a scan gives those nearest to magnitude 1
BISECTIONS = 56

_MAGNITUDES = sorted(
    [Fraction(53 * step + 9, 256) for step in range(36)]
    + [
        Fraction(131, 128) * Fraction(2) ** (side * bits)
        for bits in (3, 4, 5, 6, 8, 11, 16, 32, 99, 400, 3400)
        for side in (1, -1)
    ]
)
_GRID = [-magnitude for magnitude in reversed(_MAGNITUDES)] + _MAGNITUDES


def real_roots(coefficients: Sequence[acb]) -> list[arb]:
    """Balls around every real root, and perhaps around some that are nearly real, at the precision in force.

    The coefficients run from the constant one up. Raises `TooLargeError` if the roots cannot be isolated.
    """
    polynomial = acb_poly(list(coefficients))
    if (degree := polynomial.degree()) < 1:
        return []
    if (
        degree > MAX_DEGREE
        or degree**2 * ctx.prec > MAX_COST
        or polynomial[degree].contains(0)
        or not all(map(acb.is_finite, coefficients))
    ):
        raise TooLargeError
    if degree == 1:
        roots = [-polynomial[0] / polynomial[1]]
    elif all(each.is_exact() and each.imag.is_zero() for each in coefficients):
        exact = fmpq_poly([fmpq(*midpoint(each.real).as_integer_ratio()) for each in coefficients]).numer()
        if degree * exact.height_bits() > MAX_HEIGHT:
            raise TooLargeError
        roots = complex_roots(exact)
    else:
        try:
            size = polynomial.root_bound()
            roots = polynomial.roots(tol=size * arb(2) ** -(3 * ctx.prec // 4), maxprec=2 * ctx.prec)
        except ValueError:
            raise TooLargeError from None
    return [root.real for root in roots if root.imag.contains(0)]


def scanned_zeros(expression: Expression, name: str, others: Point, known: Sequence[Fraction], bits: int) -> list[arb]:
    """Where the real or the imaginary part changes sign or turns, on a grid and beside the `known` places.

    A turning point lies between any two zeros, so this also finds zeros that only touch, or that stand close together.
    """
    grid = _GRID + [place * (1 + Fraction(side, 2**40)) for place in known if place for side in (-1, 1)]
    turns = _Scan(primitive_derivative(expression, name), name, others, bits).changes(grid)
    zeros = _Scan(expression, name, others, bits).changes(grid + turns)
    return [to_ball(place).real * arb(1, 2.0 ** (6 - BISECTIONS)) for place in turns + zeros]


class _Scan:
    def __init__(self, expression: Expression, name: str, others: Point, bits: int) -> None:
        self._evaluate = Evaluator(expression)
        self._name, self._others, self._bits = name, others, bits

    def _quadrant(self, place: Fraction) -> tuple[int, int] | None:
        """The signs of the real and imaginary parts, or None where the ball does not tell."""
        (ball,) = self._evaluate({**self._others, self._name: place}, self._bits)
        signs = sign_of(ball.real), sign_of(ball.imag)
        return signs if ball.is_zero() or (any(signs) and ball.is_finite()) else None

    def changes(self, grid: list[Fraction]) -> list[Fraction]:
        seen = [(place, quadrant) for place in sorted(grid) if (quadrant := self._quadrant(place))]
        brackets = [
            (low, high, first)
            for (low, first), (high, second) in pairwise(seen)
            if first != second and (low > 0 or high < 0)
        ]
        brackets.sort(key=lambda bracket: abs(_log2(bracket[0])))
        return [self._bisect(*bracket) for bracket in brackets[:MAX_CHANGES]]

    def _bisect(self, low: Fraction, high: Fraction, at_low: tuple[int, int]) -> Fraction:
        steps = 0
        while steps < BISECTIONS:
            if not steps and abs(spread := _log2(high) - _log2(low)) > 3:
                middle = low * Fraction(2) ** int(spread / 2)
            else:
                middle, steps = (low + high) / 2, steps + 1
            if (quadrant := self._quadrant(middle)) is None:
                break
            low, high = (middle, high) if quadrant == at_low else (low, middle)
        return middle


def _log2(value: Fraction) -> float:
    return math.log2(abs(value.numerator)) - math.log2(value.denominator)
