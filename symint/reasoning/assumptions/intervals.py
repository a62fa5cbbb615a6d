"""Interval arithmetic: bounds on an expression of primitives, from plain bounds on its symbols."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias

from symint.core.expression import Call, Expression, Number, Power, Product, Sum, Symbol, call, fold, number
from symint.core.expression.formulas import formula
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import has_unknown_function, to_primitives
from symint.core.expression.signs import Sign
from symint.core.numerics.balls import midpoint, value_at
from symint.core.numerics.precision import precision
from symint.reasoning.assumptions.relations import Relation

End: TypeAlias = Fraction | float  # a float is infinite

BITS = 128
MAX_POWER_BITS = 4_000


class Interval(NamedTuple):
    """Holds every value that an expression takes where it is defined."""

    low: End = -math.inf
    high: End = math.inf
    skips_zero: bool = False  # even though the ends allow it

    @property
    def is_nonzero(self) -> bool:
        return self.skips_zero or self.low > 0 or self.high < 0

    @property
    def sign(self) -> Sign:
        return Sign.POSITIVE if self.low >= 0 else Sign.NEGATIVE if self.high <= 0 else Sign.REAL

    def plus(self, other: "Interval") -> "Interval":
        is_one_sided = self.sign is other.sign is not Sign.REAL
        skips_zero = is_one_sided and (self.is_nonzero or other.is_nonzero)
        return Interval(_plus(self.low, other.low), _plus(self.high, other.high), skips_zero)

    def times(self, other: "Interval") -> "Interval":
        products = [_times(mine, theirs) for mine in self[:2] for theirs in other[:2]]
        return Interval(min(products), max(products), self.is_nonzero and other.is_nonzero)

    def modulus(self) -> "Interval":
        return Interval(max(self.low, -self.high, Fraction(0)), max(-self.low, self.high), self.is_nonzero)

    def reciprocal(self) -> "Interval":
        if (side := self.sign.value) in (0, None):
            return Interval(skips_zero=True)
        ends = [Fraction(0) if isinstance(end, float) else 1 / end if end else side * math.inf for end in self[:2]]
        return Interval(min(ends), max(ends), skips_zero=True)

    def to_power(self, exponent: int) -> "Interval":
        if exponent < 0:
            return self.to_power(-exponent).reciprocal()
        base = self if exponent % 2 else self.modulus()
        sizes = (max(abs(end.numerator), end.denominator).bit_length() for end in base[:2] if isinstance(end, Fraction))
        if not 0 < exponent * max(sizes, default=1) <= MAX_POWER_BITS:
            return base.times(POSITIVES) if exponent else POSITIVES
        return Interval(base.low**exponent, base.high**exponent, self.is_nonzero)


POSITIVES = Interval(Fraction(0), math.inf, skips_zero=True)


def _plus(first: End, second: End) -> End:
    return first if isinstance(first, float) else second if isinstance(second, float) else first + second


def _times(first: End, second: End) -> End:
    if not first or not second:
        return Fraction(0)
    if isinstance(first, float) or isinstance(second, float):
        return math.inf if (first > 0) == (second > 0) else -math.inf
    return first * second


class Bounds:
    """Call it on an expression. It gives None if the expression may not be real."""

    def __init__(self, relations: Iterable[Relation]) -> None:
        self._known: dict[Expression, Interval | None] = {}
        symbols: dict[Expression, Interval] = {}
        for left, operator, right in (relation.solved() for relation in relations if relation.is_comparison):
            if isinstance(left, Symbol) and not right.symbols and (bound := self(to_primitives(right))):
                low, high, skips_zero = symbols.get(left, Interval())
                symbols[left] = Interval(
                    max(low, bound.low) if operator[0] == ">" else low,
                    min(high, bound.high) if operator[0] == "<" else high,
                    skips_zero or (Relation(left, operator).excludes_zero and right.label == 0),
                )
        self._known.update(symbols)

    def __call__(self, expression: Expression) -> Interval | None:
        return fold(expression, _visit, self._known)

    def keeps_one_sign(self, expression: Expression) -> bool:
        """Whether it is real, and stays on one side of zero without touching it."""
        return (interval := self(expression)) is not None and interval.is_nonzero and interval.sign is not Sign.REAL


def _visit(node: Expression, arguments: list[Interval | None]) -> Interval | None:
    if not (node.symbols or has_unknown_function(node)):
        return _of_constant(node)
    parts = [part for part in arguments if part is not None]
    if len(parts) < len(arguments):
        return None
    match node:
        case Sum():
            return reduce(Interval.plus, parts)
        case Product():
            return reduce(Interval.times, parts)
        case Power(Call("gamma"), Number(int(exponent))) if exponent < 0:  # it is zero at the poles
            return parts[0].to_power(exponent)._replace(skips_zero=parts[0].low >= 0)
        case Power(_, Number(int(exponent))):
            return parts[0].to_power(exponent)
        case Call("gamma") if parts[0].low >= 0 and parts[0].is_nonzero:
            return POSITIVES
        case Power():
            return POSITIVES._replace(skips_zero=parts[0].is_nonzero) if parts[0].low >= 0 else None
        case Call("Abs"):
            return parts[0].modulus()
        case Call():
            return _of_call(node, parts[-1])
    return Interval()


def _of_constant(constant: Expression) -> Interval | None:
    if isinstance(constant, Number):
        return Interval(Fraction(constant.label), Fraction(constant.label))
    ball = value_at(constant, {}, BITS)
    if not (ball.is_finite() and ball.imag.is_zero()):
        return None
    try:
        with precision(BITS):
            return Interval(midpoint(ball.real.lower()), midpoint(ball.real.upper()))
    except GIVES_UP:
        return Interval()


def _of_call(node: Call, argument: Interval) -> Interval | None:
    function = node.function
    least, greatest = function.real_on or (None, None)
    if (least is not None and argument.low < least) or (greatest is not None and argument.high > greatest):
        return None
    ends = list(Interval()[:2])
    for side, (limit, place) in enumerate(zip(function.bounds, argument[:2], strict=True)):
        candidates = [formula(limit)] if limit else []
        if function.inverse and isinstance(place, Fraction) and place.denominator.bit_length() < MAX_POWER_BITS // 4:
            candidates.append(call(node.label, number(place)))
        values = [ends[side], *(interval[side] for interval in map(_of_constant, candidates) if interval)]
        ends[side] = min(values) if side else max(values)
    keeps_sign = bool(function.inverse or function.is_step) and function.parity == "odd"
    return Interval(ends[0], ends[1], not function.has_zeros or (keeps_sign and argument.is_nonzero))
