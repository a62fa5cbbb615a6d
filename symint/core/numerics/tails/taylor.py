"""The Taylor polynomial of a function of one argument, with a last coefficient that encloses the remainder."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from flint import acb, arb

from symint.core.expression import Expression, substitute, symbol
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.sharing import lasting
from symint.core.numerics.curves import Curve
from symint.core.numerics.tails.coefficients import Coefficient, disc
from symint.errors import InputError

ARGUMENT = symbol("argument'")
MAX_SIZE = 400  # nodes in a derivative that is still differentiated


@lasting
def _derivative(function: Expression, order: int) -> Curve:
    """Returns the derivative divided by the factorial of its order."""
    if order:
        function = collect(primitive_derivative(_derivative(function, order - 1).expression, ARGUMENT.label) / order)
    return Curve(function, {}, ARGUMENT.label)


def taylor_coefficients(
    function: Expression, balls: Mapping[str, acb], centre: Coefficient, step: acb, order: int
) -> list[Coefficient] | None:
    """Returns coefficients whose polynomial in d holds function(centre + d), for each d in `step`.

    The function is written in `ARGUMENT`, and `balls` has its other symbols. None if it may not be holomorphic there.
    """
    hull = centre.ball + step.union(acb(0))
    curve = _derivative(function, 0).given(balls)
    if not curve.analytic(hull).is_finite():
        return None
    curves, remainder = [curve], None
    with suppress(InputError):  # it has no derivative in closed form
        while len(curves) <= order and curves[-1].expression.size < MAX_SIZE:
            following = _derivative(function, len(curves)).given(balls)
            if not (values := following(hull)).is_finite():
                break
            curves, remainder = [*curves, following], values
    if remainder is None:
        curves, remainder = [curve, curve], _slope_by_cauchy(curve, hull)
    if not remainder.is_finite():
        return None
    coefficients = [
        Coefficient(
            each(centre.ball),
            partial(_value_at, each.expression, centre) if centre.is_known else None,
            centre.steps + 1,
        )
        for each in curves[:-1]
    ]
    return [*coefficients, Coefficient(remainder)]


def _value_at(function: Expression, place: Coefficient) -> Expression:
    return substitute(function, {ARGUMENT.label: place.exact})


def _slope_by_cauchy(curve: Curve, hull: acb) -> acb:
    """Bounds the derivative by the values on a larger box. This serves where its formula divides zero by zero."""
    for radius in (2**-3, 2**-7):
        if (values := curve.analytic(hull + disc(arb(radius), is_real=False))).is_finite():
            return disc(values.rad() / radius, is_real=curve(hull).imag.is_zero() and hull.imag.is_zero())
    return acb(math.nan)
