"""Rigorous evaluation: each result is a complex ball that contains the true value."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul
from typing import TypeAlias, cast

from flint import acb, arb, ctx, fmpq, fmpz_poly

from symint.budget import check_time
from symint.expression import PI, Call, Expression, Number, Power, Product, Rational, Root, Sum, Symbol, fold
from symint.expression.functions import spec_of
from symint.expression.sharing import memo

Point: TypeAlias = Mapping[str, Fraction]
Operation: TypeAlias = Callable[[list[acb], Point], acb]

UNDEFINED = acb(arb("nan"), arb("nan"))

# python-flint keeps one working precision for the whole process.
_precision_lock = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    while not _precision_lock.acquire(timeout=0.01):
        check_time()
    previous, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = previous
        _precision_lock.release()


class Evaluator:
    """Evaluates expressions of primitives, at as many points as wanted. Shared parts are computed once."""

    def __init__(self, *expressions: Expression) -> None:
        self._steps: list[tuple[Operation, list[int]]] = []
        positions: dict[Expression, int] = {}
        self._results = [fold(expression, self._add_step, positions) for expression in expressions]

    def _add_step(self, node: Expression, arguments: list[int]) -> int:
        self._steps.append((_operation(node), arguments))
        return len(self._steps) - 1

    def __call__(self, point: Point, bits: int) -> list[acb]:
        """A ball that is not finite may mean undefined, too large, or too close to a pole for this precision."""
        values: list[acb] = []
        with precision(bits):
            for operation, arguments in self._steps:
                check_time()
                values.append(operation([values[argument] for argument in arguments], point))
        return [values[position] for position in self._results]


def value_at(expression: Expression, point: Point, bits: int) -> acb:
    """For one point, at which a batch evaluates many expressions."""
    known: dict[Expression, acb] = memo(
        ("balls", bits, *[(name, value.as_integer_ratio()) for name, value in point.items()])
    )
    with precision(bits):
        return fold(expression, lambda node, balls: _operation(node)(balls, point), known)


def _operation(node: Expression) -> Operation:
    # FLINT bounds the sine of anything, and takes anything to the power 0 as 1. That would hide a pole.
    match node:
        case Product():
            return lambda balls, _: reduce(mul, balls)
        case Sum():
            return lambda balls, _: reduce(add, balls)
        case Number(value):
            return lambda *_: _ball(value)
        case Symbol(name):
            return lambda _, point: _ball(point[name])
        case Call(name):
            method = ball_function(name)
            return lambda balls, _: acb(method(*balls)) if all(map(acb.is_finite, balls)) else UNDEFINED
        case Root((coefficients, index)):
            return lambda *_: _roots(coefficients, ctx.prec)[index]
        case Power(_, Number(Fraction(denominator=2, numerator=halves))):
            # This way a negative base gives an exactly imaginary ball, and later branch cuts stay decidable.
            return lambda balls, _: balls[0].sqrt() ** halves
        case Power():
            return lambda balls, _: balls[0] ** balls[1] if all(map(acb.is_finite, balls)) else UNDEFINED
    return lambda *_: acb.pi() if node is PI else acb(0, 1)


def ball_function(name: str) -> Callable[..., acb | arb]:
    function = spec_of(name).ball
    return function if callable(function) else getattr(acb, str(function))


@lru_cache(maxsize=32)
def _roots(coefficients: tuple[int, ...], _bits: int) -> list[acb]:
    """All roots are summed, so it does no harm if their order changes with the precision."""
    return [root for root, _ in cast(list[tuple[acb, int]], fmpz_poly(list(coefficients)).complex_roots())]


def _ball(value: Rational) -> acb:
    return acb(value if isinstance(value, int) else fmpq(value.numerator, value.denominator))


def sign_of(part: arb) -> int:
    """1 or -1, or 0 if the ball contains zero."""
    return 1 if part > 0 else -1 if part < 0 else 0


def is_nonzero(ball: acb) -> bool:
    return ball.is_finite() and not ball.contains(0)
