"""Lets algebra prove an answer that holds (-1)**floor(u), which is sign(sin(pi*u)) for real u.

The two agree unless sin(pi*u) is zero, and that is a cut of the `floor`. Unlike the power, the sign is periodic by its
shape, and it can be related to a root such as sqrt(1 - cos(2*pi*u)).
"""

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import partial

from symint.core.algebra.quotients import together
from symint.core.expression import MINUS_ONE, PI, Call, Expression, Power, add, call, fold, nodes, rebuild, terms_of
from symint.core.expression.angles import CIRCULAR, add_angles
from symint.core.expression.collecting import collect, expand
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.core.expression.signs import Signs
from symint.core.numerics.balls import is_nonzero, value_at
from symint.core.numerics.points import generic_setting

SERIES = ("hyper2f1", "appellf1")


def alternating_powers(expression: Expression) -> list[Power]:
    """Returns the powers (-1)**floor(u) of real u."""
    powers = (node for node in nodes(expression) if isinstance(node, Power) and node.base is MINUS_ONE)
    floors = (node for node in powers if isinstance(node.exponent, Call) and node.exponent.label == "floor")
    return [node for node in floors if Signs().is_real(node.exponent)]


def keeps_moving(power: Power, variable: str) -> bool:
    """Whether u is analytic and not constant. Otherwise it may be whole on an interval, where the sign would be 0."""
    (angle,) = power.exponent.arguments
    slope = primitive_derivative(angle, variable)
    return not cuts(angle) and is_nonzero(value_at(slope, generic_setting(angle.symbols), 128))


def sine_of(power: Power) -> Expression:
    """Returns sin(pi*u), with its phase taken apart from the rest of its angle."""
    terms = terms_of(expand(PI * power.exponent.arguments[0]))
    angles = [add(*(term for term in terms if bool(term.symbols) == has_symbols)) for has_symbols in (True, False)]
    return to_primitives(collect(add_angles(CIRCULAR, angles)[0]))


def taking_out(sine: Expression, integrand: Expression, candidate: Expression) -> Callable[[Expression], Expression]:
    """Returns a rewriting that takes the square of a real sine out of the square roots that only the integrand has.

    It is exact for any radicand v, since v**p = (v/w**2)**p*Abs(w)**(2*p) wherever w is real and not zero.
    The derivative of a series brings in powers of its own, so beside one, each power that vanishes with w is rewritten.
    """
    if any(node.label in SERIES for node in nodes(candidate)):
        return lambda expression: fold(expression, partial(_taken_out_of_a_multiple, sine), {})
    radicands = {node.base for node in nodes(integrand) if _is_square_root(node) and isinstance(node, Power)}
    kept = {node.base for node in nodes(candidate) if _is_square_root(node) and isinstance(node, Power)}
    periodic = {each for each in radicands - kept if sine.symbols <= each.symbols}
    return lambda expression: fold(expression, partial(_taken_out, sine, periodic), {})


def _is_square_root(node: Expression) -> bool:
    return isinstance(node, Power) and isinstance(count := node.exponent.label, Fraction) and count.denominator == 2


def _taken_out_of_a_multiple(sine: Expression, node: Expression, arguments: list[Expression]) -> Expression:
    is_root = isinstance(node, Power) and not isinstance(node.exponent.label, int)
    if is_root and sine.symbols <= arguments[0].symbols:
        radicand, exponent = arguments
        cofactor = to_primitives(together(radicand / sine**2))
        if len(poles(cofactor)) <= len(poles(radicand)):
            return cofactor**exponent * (sine * call("sign", sine)) ** expand(2 * exponent)
    return rebuild(node, arguments)


def _taken_out(
    sine: Expression, radicands: Collection[Expression], node: Expression, arguments: list[Expression]
) -> Expression:
    if not (_is_square_root(node) and node.arguments[0] in radicands):
        return rebuild(node, arguments)
    radicand, exponent = arguments
    return (radicand / sine**2) ** exponent * (sine * call("sign", sine)) ** int(2 * exponent.label)
