"""Rigorous evaluation: each result is a complex ball that contains the true value."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul
from typing import TypeAlias, cast

from flint import acb, acb_poly, arb, ctx, fmpq, fmpz_poly

from symint.budget import check_time
from symint.expression import Call, Expression, Number, Power, Product, Rational, Root, Sum, Symbol, fold
from symint.expression.functions import spec_of
from symint.expression.limits import TooLargeError
from symint.expression.sharing import memo
from symint.numerics.precision import precision

Point: TypeAlias = Mapping[str, Fraction]
Operation: TypeAlias = Callable[[list[acb], Mapping[str, Fraction | arb]], acb]

MAX_MAGNITUDE = 20_000  # bits before or after the point, in a ball that becomes a fraction
UNDEFINED = acb(arb("nan"), arb("nan"))

_CONSTANTS: dict[str, Callable[[], acb | arb]] = {
    "pi": arb.pi,
    "I": lambda: acb(0, 1),
    "EulerGamma": arb.const_euler,
    "Catalan": arb.const_catalan,
}


class Evaluator:
    """Evaluates expressions of primitives, at as many points as wanted. Shared parts are computed once."""

    def __init__(self, *expressions: Expression) -> None:
        self._steps: list[tuple[Operation, list[int]]] = []
        positions: dict[Expression, int] = {}
        self._results = [fold(expression, self._add_step, positions) for expression in expressions]

    def _add_step(self, node: Expression, arguments: list[int]) -> int:
        self._steps.append((operation(node), arguments))
        return len(self._steps) - 1

    def __call__(self, point: Mapping[str, Fraction | arb], bits: int) -> list[acb]:
        """A ball that is not finite may mean undefined, too large, or too close to a pole for this precision."""
        return self.results(self.parts(point, bits))

    def results(self, parts: list[acb]) -> list[acb]:
        return [parts[position] for position in self._results]

    def parts(self, point: Mapping[str, Fraction | arb], bits: int) -> list[acb]:
        """The value of every node."""
        values: list[acb] = []
        with precision(bits):
            for step, arguments in self._steps:
                check_time()
                values.append(step([values[argument] for argument in arguments], point))
        return values


def value_at(expression: Expression, point: Point, bits: int) -> acb:
    """For one point, at which a batch evaluates many expressions."""
    known: dict[Expression, acb] = memo(
        ("balls", bits, *[(name, value.as_integer_ratio()) for name, value in point.items()])
    )
    with precision(bits):
        return fold(expression, lambda node, balls: operation(node)(balls, point), known)


def operation(node: Expression) -> Operation:
    # FLINT bounds the sine of anything, and takes anything to the power 0 as 1. That would hide a pole.
    match node:
        case Product():
            return lambda balls, _: reduce(mul, balls)
        case Sum():
            return lambda balls, _: reduce(add, balls)
        case Number(value):
            return lambda *_: to_ball(value)
        case Symbol(name):
            return lambda _, point: to_ball(point[name])
        case Call(name):
            method = ball_function(name)
            return lambda balls, _: acb(method(*balls)) if all(map(acb.is_finite, balls)) else UNDEFINED
        case Root(((), index)):
            return lambda balls, _: _roots_of_balls(balls)[index]
        case Root((coefficients, index)):
            return lambda *_: _roots(coefficients, ctx.prec)[index]
        case Power(_, Number(Fraction(denominator=2, numerator=halves))):
            # This way a negative base gives an exactly imaginary ball, and later branch cuts stay decidable.
            return lambda balls, _: balls[0].sqrt() ** halves
        case Power():
            return lambda balls, _: balls[0] ** balls[1] if all(map(acb.is_finite, balls)) else UNDEFINED
    return lambda *_: acb(_CONSTANTS[node.label]()) if node.label in _CONSTANTS else UNDEFINED


def ball_function(name: str) -> Callable[..., acb | arb]:
    function = spec_of(name)
    method: Callable[..., acb | arb] = function.ball if callable(function.ball) else getattr(acb, str(function.ball))
    if (limit := function.max_bits) is None:
        return method

    def limited(*balls: acb) -> acb | arb:
        with precision(min(ctx.prec, limit)):
            return method(*balls)

    return limited


@lru_cache(maxsize=32)
def _roots(coefficients: tuple[int, ...], _bits: int) -> list[acb]:
    """All roots are summed, so it does no harm if their order changes with the precision."""
    return [root for root, _ in cast(list[tuple[acb, int]], fmpz_poly(list(coefficients)).complex_roots())]


def _roots_of_balls(coefficients: list[acb]) -> list[acb]:
    """Each root of one sum is asked for in turn, so they are kept."""
    key = (
        ctx.prec,
        *(part.mid().man_exp() for each in coefficients if each.is_finite() for part in (each.real, each.imag)),
    )
    if key not in (known := memo("roots of balls")):
        known[key] = [UNDEFINED] * len(coefficients)
        with suppress(ValueError):  # they could not be told apart
            if all(map(acb.is_finite, coefficients)) and is_nonzero(coefficients[-1]):
                polynomial = acb_poly(coefficients)
                roots = polynomial.roots(polynomial.root_bound() * arb(2) ** -(ctx.prec // 2), 2 * ctx.prec)
                is_real = all(each.imag.is_zero() for each in coefficients)
                known[key] = [acb(each.real) if is_real and each.imag.contains(0) else each for each in roots]
    return cast(list[acb], known[key])


def to_ball(value: Rational | arb) -> acb:
    return acb(fmpq(value.numerator, value.denominator) if isinstance(value, Fraction) else value)


def midpoint(ball: arb) -> Fraction:
    mantissa, exponent = ball.mid().man_exp()
    if abs(exponent + mantissa.bit_length()) > MAX_MAGNITUDE:
        raise TooLargeError
    return int(mantissa) * Fraction(2) ** int(exponent)


def magnitude(ball: acb) -> int:
    """About the binary logarithm of its size. It is 0 for a ball that is not finite, or holds zero."""
    if not is_nonzero(ball):
        return 0
    mantissa, exponent = ball.abs_upper().man_exp()
    return int(exponent) + mantissa.bit_length()


def sign_of(part: arb) -> int:
    """1 or -1, or 0 if the ball contains zero."""
    return 1 if part > 0 else -1 if part < 0 else 0


def is_nonzero(ball: acb) -> bool:
    return ball.is_finite() and not ball.contains(0)
