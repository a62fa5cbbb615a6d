"""Tells whether an answer may jump, or may be complex, where a function in it has no value in balls.

That is so for Appell's F1, Legendre's Π, and series such as 3F2 outside the unit circle.
Each of them is replaced by an elementary function with the same branch cuts and symmetries, which is real where it is.
Nothing else cancels against a stand-in, so it can show a fault that the answer does not have. It therefore gives only
warnings, and never a verdict. Where one argument of F1 tends to 1, the stand-in has the true limit of F1, so a step
that cancels a jump there is seen to do so.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product, zip_longest

from flint import acb, arb

from symint.core.expression import IMAGINARY_UNIT, Call, Expression, nodes, replace, symbol
from symint.core.expression.functions.hypergeometric import MAX_ABOVE, hyper_name
from symint.core.expression.primitives import own_cuts, own_poles
from symint.core.numerics.balls import UNDEFINED, Evaluator, Point, ball_function, midpoint
from symint.core.numerics.precision import precision


def _is_polynomial(exponent: acb) -> bool:
    """Returns whether (1 - z)**-exponent is a polynomial, so that F1 has no cut in z."""
    return exponent.is_exact() and exponent.contains_integer() and bool(exponent.real <= 0)


def _appell(a: acb, first: acb, second: acb, c: acb, x: acb, y: acb) -> acb:
    roots = (b * (z if _is_polynomial(b) else (1 - z).sqrt()) for b, z in ((first, x), (second, y)))
    return sum(roots, start=(a / arb.pi()).exp() + c)


def _appell_near_one(a: acb, first: acb, second: acb, c: acb, x: acb, y: acb) -> acb:
    """Returns the true limit of F1 as y tends to 1 (DLMF 16.15.1 and 15.4.20), plus a root that vanishes there."""
    scale = c.gamma() * (c - a - second).gamma() * (c - a).rgamma() * (c - second).rgamma()
    return scale * acb(ball_function("hyper2f1")(a, first, c - second, x)) + second * (1 - y).sqrt()


def _series(*arguments: acb) -> acb:
    """Stands for a series with one more upper parameter than lower ones. It has no cut if it is a polynomial."""
    *parameters, z = arguments
    upper = parameters[: (len(parameters) + 1) // 2]
    return (sum(parameters, start=acb(0)) / arb.pi()).exp() + (z if any(map(_is_polynomial, upper)) else (1 - z).sqrt())


def _roots(n: acb, sine: acb, m: acb) -> acb:
    return sine * ((1 - n * sine**2).sqrt() + 2 * (1 - m * sine**2).sqrt())


def _third_kind(n: acb, sine: acb, m: acb) -> acb:
    return sine.asin() + _roots(n, sine, m)


def _third_kind_of_an_angle(n: acb, angle: acb, m: acb) -> acb:
    """Like Π it is odd, and it rises by twice its complete value in each half turn."""
    turns = math.floor(midpoint(angle.real / arb.pi()) + Fraction(1, 2))
    return angle + _roots(n, (angle - turns * arb.pi()).sin(), m) + 2 * turns * _roots(n, acb(1), m)


_STAND_INS: dict[str, Callable[..., acb]] = {
    "appellf1": _appell,
    **{hyper_name(count + 1, count): _series for count in range(2, MAX_ABOVE)},
    "jacobi_pi": _third_kind,
    "elliptic_pi": _third_kind_of_an_angle,
}


def _shrinks(near: acb, far: acb) -> bool:
    return near.is_finite() and bool(near.contains(0) or 2 * near.abs_upper() < far.abs_lower())


class StandIns:
    """Evaluates a candidate, which is made of primitives, with the stand-ins in place of those functions."""

    def __init__(self, candidate: Expression) -> None:
        self._calls = [node for node in nodes(candidate) if isinstance(node, Call) and node.label in _STAND_INS]
        self._names = [(f"real'{index}", f"imaginary'{index}") for index in range(len(self._calls))]
        values = (symbol(real) + IMAGINARY_UNIT * symbol(imaginary) for real, imaginary in self._names)
        self._candidate = Evaluator(replace(candidate, dict(zip(self._calls, values, strict=True))))
        self._arguments = [Evaluator(*node.arguments) for node in self._calls]
        self._cuts = [Evaluator(*own_cuts(node)) for node in self._calls]
        self._poles = [Evaluator(*own_poles(node)) for node in self._calls]

    @staticmethod
    def of(candidate: Expression) -> "StandIns | None":
        """Returns None if the candidate needs none."""
        is_needed = any(isinstance(node, Call) and node.label in _STAND_INS for node in nodes(candidate))
        return StandIns(candidate) if is_needed else None

    def value(self, point: Point, bits: int, at_one: Sequence[Sequence[bool]] = ()) -> acb:
        """`at_one` says for each function which of its cuts the point is next to the end of."""
        setting: dict[str, Fraction | arb] = dict(point)
        for node, names, arguments, ends in zip_longest(self._calls, self._names, self._arguments, at_one):
            balls, stand_in = arguments(point, bits), _STAND_INS[node.label]
            if node.label == "appellf1" and ends and sum(ends) == 1:
                a, first, second, c, x, y = balls
                balls, stand_in = balls if ends[1] else [a, second, first, c, y, x], _appell_near_one
            with precision(bits):
                ball = stand_in(*balls) if all(map(acb.is_finite, balls)) else UNDEFINED
            setting.update(zip(names, (ball.real, ball.imag), strict=True))
        return self._candidate(setting, bits)[0]

    def may_jump(self, near: Sequence[Point], far: Sequence[Point], bits: int) -> bool:
        """`near` are two points on either side of a place, and `far` are two that are many times further from it."""
        with precision(bits):
            sides = product(range(len(self._calls)), zip(near, far, strict=True))
            if any(self._is_singular(index, points, bits) for index, points in sides):
                return True
            at_one = [list(map(_shrinks, cuts(near[0], bits), cuts(far[0], bits))) for cuts in self._cuts]
            values = ([self.value(point, bits, at_one) for point in points] for points in (near, far))
            return not _shrinks(*(after - before for before, after in values))

    def _is_singular(self, index: int, points: Sequence[Point], bits: int) -> bool:
        """Returns whether a function or its argument may grow without bound. A stand-in says nothing of that."""
        cuts = list(zip(*(self._cuts[index](point, bits) for point in points), strict=True))
        if not all(near.abs_lower() <= 2 * far.abs_upper() for near, far in cuts):
            return True
        if self._calls[index].label != "appellf1":
            return any(map(_shrinks, *(self._poles[index](point, bits) for point in points)))
        a, *exponents, c, _, _ = self._arguments[index](points[0], bits)
        at_one = [b.real.max(0) for b, cut in zip(exponents, cuts, strict=True) if _shrinks(*cut)]
        return bool(at_one) and not (c - a).real > sum(at_one)
