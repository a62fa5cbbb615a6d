"""Changes the limits of an integral together with its variable."""

from typing import NamedTuple

from symint.core.algebra.shapes import varies
from symint.core.expression import Expression, X, substitute, symbol
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import derivative
from symint.presenting.definite.course import Substitution
from symint.presenting.definite.limits import LimitTaker
from symint.presenting.definite.scope import Scope
from symint.presenting.limit_notation import approach
from symint.presenting.steps import Written, sentence
from symint.reasoning.calculus.cases import UndecidedError
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.pieces import pieces_of


class Changed(NamedTuple):
    """The integral is `factor` times another one, in the new variable."""

    factor: Expression
    integral: Integral
    working: list[Written]


def with_new_limits(piece: Integral, substitution: Substitution, scope: Scope) -> Changed:
    """Raises `UndecidedError` unless the new variable, and the new integrand along it, have no break on the piece.

    The new variable need not be monotonic, since it is the inner function of the chain rule.
    """
    case, letter = scope.case, substitution.letter
    coefficient, integrand, new = map(scope.standard, substitution.part)
    factor = collect(scope.standard(substitution.factor) * coefficient)
    working = list(substitution.working)
    if varies(factor) and len(signs := pieces_of(piece.of(factor), case)) == 1:  # A secant brings in the sign of x.
        working.append(sentence(scope.equation(factor, signs[0].integrand), " for ", scope.stretch(piece)))
        factor = signs[0].integrand
    if varies(factor) or letter in scope.taken:
        raise UndecidedError
    restored = substitute(integrand, {"x": new})
    if any(len(pieces_of(piece.of(each), case)) > 1 for each in (new, restored)):
        raise UndecidedError
    new = pieces_of(piece.of(new), case)[0].integrand  # It has no sign or modulus left in it.
    # A rule may have taken a root or a modulus for its positive branch, and this piece may lie on the other.
    if not scope.are_equal(factor * restored * derivative(new, "x"), piece.integrand, piece.sample(case)):
        raise UndecidedError
    low, first = _new_limit(new, letter, piece.low, 1, scope)
    high, second = _new_limit(new, letter, piece.high, -1, scope)
    return Changed(factor, Integral(integrand, low, high), [*working, first, second])


def _new_limit(new: Expression, letter: str, end: Expression, side: int, scope: Scope) -> tuple[Expression, Written]:
    if scope.is_continuous_at(new, end, side):
        value = scope.value_at(new, end)
        image = scope.equation(Written.of(symbol(letter)), scope.put_in(new, end), value)
        return value, sentence(scope.equation(X, end), " gives ", image)
    taker = LimitTaker(scope, end, side)
    if (found := taker.of(new)).kind == "oscillating":
        raise UndecidedError
    value = taker.value(found)
    image = approach(letter, scope.shown(value), 0)
    return value, sentence(approach(scope.variable, scope.shown(end), side), " gives ", image)
