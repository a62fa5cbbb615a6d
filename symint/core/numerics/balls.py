"""Rigorous evaluation: each result is a complex ball that contains the true value."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial, reduce
from operator import add, itemgetter, mul
from typing import Any, TypeAlias, cast

from flint import acb, acb_poly, arb, ctx, fmpq, fmpz_poly

from symint.budget import check_time
from symint.core.expression import Call, Expression, Number, Power, Product, Rational, Root, Sum, Symbol, fold, nodes
from symint.core.expression.functions import spec_of
from symint.core.expression.limits import TooLargeError
from symint.core.expression.sharing import lasting, memo, shared
from symint.core.numerics.precision import precision

Point: TypeAlias = Mapping[str, Fraction]
Setting: TypeAlias = Mapping[str, Fraction | arb]
Operation: TypeAlias = Callable[[Sequence[acb]], acb]

MAX_MAGNITUDE = 20_000  # bits before or after the point, in a ball that becomes a fraction
MAX_UNTRIED_SIZE = 20_000  # the square of a polynomial's degree, times the bits of its coefficients
MAX_ROOT_BITS = 64_000  # in all the roots of one polynomial
STRETCH = 32  # steps between two looks at the clock
UNDEFINED = acb(arb("nan"), arb("nan"))

_ZERO = acb(0)
_PRODUCT, _SUM = partial(reduce, mul), partial(reduce, add)
_CONSTANTS: dict[str, Callable[[], acb | arb]] = {
    "pi": arb.pi,
    "I": lambda: acb(0, 1),
    "EulerGamma": arb.const_euler,
    "Catalan": arb.const_catalan,
}


# A node's symbols, its position, its operation, and what picks out its arguments.
_Step: TypeAlias = tuple[frozenset[str], int, Operation, Callable[[list[acb]], Sequence[acb]]]
_Plans: TypeAlias = dict[tuple[str, ...] | None, list[list[_Step]]]


@shared
def _compiled(*expressions: Expression) -> tuple[list[int], dict[str, int], list[_Step], _Plans]:
    """Returns the positions of the results and of the symbols, the steps, and a place to keep plans in."""
    positions = {node: position for position, node in enumerate(nodes(*expressions))}
    symbols = {node.label: position for node, position in positions.items() if type(node) is Symbol}
    steps: list[_Step] = [
        (node.symbols, position, operation(node), _getter(*map(positions.__getitem__, node.arguments)))
        for node, position in positions.items()
        if type(node) is not Symbol
    ]
    return [positions[expression] for expression in expressions], symbols, steps, {}


class Evaluator:
    """Evaluates expressions of primitives, at as many points as wanted. Shared parts are computed once, and so are
    those whose symbols have the same values as at the last point."""

    def __init__(self, *expressions: Expression) -> None:
        self._results, self._symbols, self._steps, self._plans = _compiled(*expressions)
        self._last: dict[int, tuple[Setting, list[acb]]] = {}  # by precision

    def __call__(self, point: Setting, bits: int) -> list[acb]:
        """A ball that is not finite may mean undefined, too large, or too close to a pole for this precision."""
        return self.results(self.parts(point, bits))

    def results(self, parts: list[acb]) -> list[acb]:
        return [parts[position] for position in self._results]

    def parts(self, point: Setting, bits: int) -> list[acb]:
        """The value of every node."""
        last, values = self._last.get(bits) or ({}, [UNDEFINED] * (len(self._symbols) + len(self._steps)))
        changed, values = tuple([name for name in self._symbols if point[name] is not last.get(name)]), values.copy()
        with precision(bits):
            for name in changed:
                values[self._symbols[name]] = to_ball(point[name])
            for stretch in self._plan(changed if bits in self._last else None):
                check_time()
                for _, position, step, arguments in stretch:
                    values[position] = step(arguments(values))
        self._last[bits] = dict(point), values
        return values

    def _plan(self, changed: tuple[str, ...] | None) -> list[list[_Step]]:
        """The steps that depend on these symbols, or all steps."""
        if (plan := self._plans.get(changed)) is None:
            steps = [each for each in self._steps if changed is None or not each[0].isdisjoint(changed)]
            plan = self._plans[changed] = [steps[first : first + STRETCH] for first in range(0, len(steps), STRETCH)]
        return plan


@lasting
def _getter(*positions: int) -> Callable[[list[acb]], Sequence[acb]]:
    if len(positions) > 1:
        return itemgetter(*positions)
    return itemgetter(slice(positions[0], positions[0] + 1) if positions else slice(0))


def value_at(expression: Expression, point: Point, bits: int) -> acb:
    """For one point, at which a batch evaluates many expressions."""
    return values_at(expression, point, bits)[expression]


def memo_at(purpose: str, point: Point, bits: int) -> dict[Expression, Any]:
    """Returns the batch's dictionary for facts about nodes at one point and precision."""
    return memo((purpose, bits, *[(name, value.as_integer_ratio()) for name, value in point.items()]))


def values_at(expression: Expression, point: Point, bits: int) -> Mapping[Expression, acb]:
    """Returns the value of each of its nodes, among those of any others that the batch has evaluated there."""
    known = memo_at("balls", point, bits)

    def visit(node: Expression, balls: list[acb]) -> acb:
        return to_ball(point[node.label]) if type(node) is Symbol else operation(node)(balls)

    with precision(bits):
        fold(expression, visit, known)
    return known


@lasting
def operation(node: Expression) -> Operation:
    """Of any node but a symbol."""
    # FLINT bounds the sine of anything, and takes anything to the power 0 as 1. That would hide a pole.
    match node:
        case Product():
            return _PRODUCT
        case Sum():
            return _SUM
        case Number(value):
            exact = fmpq(*value.as_integer_ratio())
            return lambda _: acb(exact)
        case Call(name):
            return _application(name)
        case Root(((), index)):
            return lambda balls: _roots_of_balls(balls)[index]
        case Root((coefficients, index)):
            return lambda _: _roots(coefficients, ctx.prec)[index]
        case Power(_, Number(Fraction(denominator=2, numerator=halves))):
            # This way a negative base gives an exactly imaginary ball, and later branch cuts stay decidable.
            return lambda balls: balls[0].sqrt() ** halves
        case Power():
            return lambda balls: balls[0] ** balls[1] if balls[0].is_finite() and balls[1].is_finite() else UNDEFINED
    return lambda _: acb(_CONSTANTS[node.label]()) if node.label in _CONSTANTS else UNDEFINED


def _application(name: str) -> Operation:
    method = ball_function(name)

    def apply(balls: Sequence[acb]) -> acb:
        check_time()
        return acb(method(*balls)) if all(map(acb.is_finite, balls)) else UNDEFINED

    return apply


def ball_function(name: str) -> Callable[..., acb | arb]:
    """Returns the function of balls. It lowers the precision, or gives no value, where a call would be slow."""
    function = spec_of(name)
    method: Callable[..., acb | arb] = function.ball if callable(function.ball) else getattr(acb, str(function.ball))
    if (limit := function.max_bits) is None:
        return method

    def limited(*balls: acb) -> acb | arb:
        with precision(min(ctx.prec, limit)):
            if not (bits := function.bits_at(*balls) if function.bits_at else limit):
                return UNDEFINED
            ctx.prec = min(ctx.prec, bits)
            return method(*balls)

    return limited


@lru_cache(maxsize=32)
def _roots(coefficients: tuple[int, ...], _bits: int) -> list[acb]:
    """All roots are summed, so it does no harm if their order changes with the precision."""
    try:
        return complex_roots(fmpz_poly(list(coefficients)))
    except TooLargeError:
        return [UNDEFINED] * len(coefficients)


def complex_roots(polynomial: fmpz_poly) -> list[acb]:
    """Returns the distinct roots, to the precision in force if that is quick.

    FLINT raises its precision without limit until the roots are apart. So a large polynomial is first tried at a fixed
    precision, and `TooLargeError` is raised if that does not separate them.
    """
    degree = polynomial.degree()
    if degree > 4 and degree**2 * polynomial.height_bits() > MAX_UNTRIED_SIZE:
        try:
            with precision(128):
                acb_poly(polynomial // polynomial.gcd(polynomial.derivative())).roots(maxprec=256)
        except ValueError:
            raise TooLargeError from None
    with precision(min(ctx.prec, MAX_ROOT_BITS // degree)):
        return [root for root, _ in cast(list[tuple[acb, int]], polynomial.complex_roots())]


def _roots_of_balls(coefficients: Sequence[acb]) -> list[acb]:
    """Each root of one sum is asked for in turn, so they are kept."""
    key = (
        ctx.prec,
        *(part.mid().man_exp() for each in coefficients if each.is_finite() for part in (each.real, each.imag)),
    )
    if key not in (known := memo("roots of balls")):
        known[key] = [UNDEFINED] * len(coefficients)
        with suppress(ValueError):  # they could not be told apart
            if all(map(acb.is_finite, coefficients)) and is_nonzero(coefficients[-1]):
                polynomial = acb_poly(list(coefficients))
                roots = polynomial.roots(polynomial.root_bound() * arb(2) ** -(ctx.prec // 2), 2 * ctx.prec)
                is_real = all(each.imag.is_zero() for each in coefficients)
                known[key] = [acb(each.real) if is_real and each.imag.contains(0) else each for each in roots]
    return cast(list[acb], known[key])


def to_ball(value: Rational | arb) -> acb:
    return acb(value if isinstance(value, (int, arb)) else fmpq(*value.as_integer_ratio()))


def midpoint(ball: arb) -> Fraction:
    mantissa, exponent = map(int, ball.mid().man_exp())
    if abs(exponent + mantissa.bit_length()) > MAX_MAGNITUDE:
        raise TooLargeError
    return Fraction(mantissa, 1 << -exponent) if exponent < 0 else Fraction(mantissa << exponent)


def magnitude(ball: acb) -> int:
    """About the binary logarithm of its size. It is 0 for a ball that is not finite, or holds zero."""
    if not is_nonzero(ball):
        return 0
    mantissa, exponent = ball.abs_upper().man_exp()
    return int(exponent) + mantissa.bit_length()


def extreme_magnitudes(balls: Iterable[acb]) -> tuple[int, int]:
    """The least and the greatest, with 0 counted among them."""
    sizes = list(map(acb.abs_upper, filter(_ZERO.__ne__, filter(acb.is_finite, balls))))
    least, greatest = (magnitude(acb(each(sizes, default=0))) for each in (min, max))
    return min(least, 0), max(greatest, 0)


def sign_of(part: arb) -> int:
    """1 or -1, or 0 if the ball contains zero."""
    return 1 if part > 0 else -1 if part < 0 else 0


def is_nonzero(ball: acb) -> bool:
    return ball.is_finite() and ball != _ZERO  # for balls, that is certain inequality
