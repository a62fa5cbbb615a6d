"""Finds where real functions of one symbol vanish, turn, or cross a branch cut.

Polynomials are solved exactly. Anything else is scanned for changes of sign, in the function and in its derivative:
a turning point lies between any two zeros, so that also finds zeros that only touch, or that stand close together.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from operator import add, mul
from typing import cast

from flint import acb, arb, fmpq, fmpq_poly

from symint.expression import (
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    Symbol,
    fold,
    multiply,
    power,
    split_exponent,
)
from symint.expression.derivative import derivative
from symint.expression.signs import Signs
from symint.numerics.balls import Evaluator, Point, precision, sign_of

MAX_DEGREE, MAX_HEIGHT = 24, 8_000  # of a polynomial that is solved natively; the height is degree times bits
MAX_CHANGES = 10  # of a periodic function's endless zeros, those nearest to magnitude 1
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


class BreakFinder:
    """Remembers each expression's zeros, since most do not change with the other symbols."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self._found: dict[tuple[Expression, str, tuple[Fraction, ...]], list[Fraction]] = {}

    def find(self, expressions: Iterable[Expression], name: str, others: Point) -> list[Fraction]:
        """Values of the symbol `name`, in order and with 0 among them, at which one of the expressions breaks."""
        breaks = {Fraction(0)}
        for expression in expressions:
            if name not in expression.symbols or isinstance(expression, Symbol) or expression.label == "exp":
                continue
            while isinstance(expression, Call) and expression.label == "Abs" and Signs().is_real(expression.argument):
                expression = expression.argument  # which vanishes and turns at the same places
            key = expression, name, tuple(others[other] for other in sorted(expression.symbols - {name}))
            if key not in self._found:
                self._found[key] = self._find(expression, name, others, breaks)
            breaks.update(self._found[key])
        return sorted(breaks)

    def _find(self, expression: Expression, name: str, others: Point, known: set[Fraction]) -> list[Fraction]:
        if (polynomial := as_polynomial(expression, name, others)) is not None:
            return self._real_roots(polynomial) + self._real_roots(polynomial.derivative())
        if isinstance(expression, Product) and (ratio := _as_ratio(expression, name, others)):
            above, below = ratio
            slope = above.derivative() * below - above * below.derivative()
            return [root for each in (above, below, slope) for root in self._real_roots(each)]
        # An inner function may be real only on a narrow stretch, so look closely at the breaks found so far.
        beside = [place * (1 + Fraction(side, 2**40)) for place in known if place for side in (-1, 1)]
        turns = _Scan(derivative(expression, name), name, others, self.bits).changes(_GRID + beside)
        zeros = _Scan(expression, name, others, self.bits).changes(_GRID + beside + turns)
        return [place for place in turns + zeros if all(abs(place - old) * 2**48 > abs(old) for old in known)]

    def _real_roots(self, polynomial: fmpq_poly) -> list[Fraction]:
        if polynomial.degree() < 1:
            return []
        with precision(self.bits):
            roots = cast(list[tuple[acb, int]], polynomial.complex_roots())
        return [midpoint(root.real) for root, _ in roots if root.imag.is_zero()]


def midpoint(ball: arb) -> Fraction:
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _as_ratio(product: Product, name: str, others: Point) -> tuple[fmpq_poly, fmpq_poly] | None:
    powers = list(map(split_exponent, product.arguments))
    sides = [multiply(*(power(base, side * count) for base, count in powers if side * count > 0)) for side in (1, -1)]
    above, below = (as_polynomial(side, name, others) for side in sides)
    return None if above is None or below is None else (above, below)


def as_polynomial(expression: Expression, name: str, others: Point) -> fmpq_poly | None:
    def height(polynomial: fmpq_poly) -> int:
        return int(polynomial.numer().height_bits() + polynomial.denom().bit_length())

    def visit(node: Expression, parts: list[fmpq_poly | None]) -> fmpq_poly | None:
        known = [part for part in parts if part is not None]
        match node:
            case Symbol() if node.label == name:
                return fmpq_poly([0, 1])
            case Symbol() | Number():
                value = others[node.label] if isinstance(node, Symbol) else node.label
                return fmpq_poly([fmpq(value.numerator, value.denominator)])
            case Call():
                return None
            case Sum() | Product() if len(known) == len(parts) and sum(map(height, known)) <= MAX_HEIGHT:
                result: fmpq_poly = reduce(add if isinstance(node, Sum) else mul, known)
            case Power(_, Number(int(exponent))) if len(known) == 2 and 0 <= exponent <= MAX_DEGREE:
                result = known[0] ** exponent
            case _:
                return None
        return (
            result if result.degree() <= MAX_DEGREE and max(1, result.degree()) * height(result) <= MAX_HEIGHT else None
        )

    return fold(expression, visit)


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
            if abs(spread := _log2(high) - _log2(low)) > 3:
                middle = low * Fraction(2) ** int(spread / 2)
            else:
                middle, steps = (low + high) / 2, steps + 1
            if (quadrant := self._quadrant(middle)) is None:
                break
            low, high = (middle, high) if quadrant == at_low else (low, middle)
        return middle


def _log2(value: Fraction) -> float:
    return math.log2(abs(value.numerator)) - math.log2(value.denominator)
