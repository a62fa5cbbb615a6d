"""Identifies a function by its values, whatever its spelling."""

import hashlib
from fractions import Fraction

from flint import acb

from symint.core.expression import Expression
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Evaluator, is_nonzero
from symint.core.numerics.precision import precision

_PLACES = (Fraction(3677, 10007), Fraction(13001, 10009), Fraction(27103, 10037))


def fingerprint(expression: Expression, variable: str = "x") -> str:
    """A digest of the values at three positive points. It does not depend on what the symbols are called."""
    evaluate = Evaluator(to_primitives(expression))
    parameters = sorted(expression.symbols - {variable})
    values = []
    for place in _PLACES:
        point = {variable: place} | {
            name: place**2 + Fraction(4 + 7 * rank, 11) for rank, name in enumerate(parameters)
        }
        values.append(_digits(*evaluate(point, 400)))
    return hashlib.blake2b(repr(values).encode(), digest_size=12).hexdigest()


def _digits(ball: acb) -> list[str]:
    if not is_nonzero(ball):
        return ["zero" if ball.is_finite() else "undefined"]
    with precision(400):
        # An irrational factor moves round numbers away from the places where rounding could go either way.
        skewed = ball * acb(3, 7).log().sqrt()
        return [part.mid().str(20, radius=False) for part in (skewed.real, skewed.imag)]
