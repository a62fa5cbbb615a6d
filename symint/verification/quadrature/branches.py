"""Rewrites an integrand that runs along a branch cut, since Arb's integrator needs it holomorphic on both sides."""

from flint import acb

from symint.core.expression import MINUS_ONE, Call, Expression, Power, fold, rebuild
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.curves import Curve

# Each function's principal values on its cuts: the open range of real arguments, and the formula there.
_ON_CUTS: dict[str, list[tuple[int | None, int | None, str]]] = {
    "log": [(None, 0, "log(-u) + I*pi")],
    "Ei": [(None, 0, "-uppergamma(0, -u)")],
    "Ci": [(None, 0, "Ci(-u) + I*pi")],
    "Chi": [(None, 0, "Chi(-u) + I*pi")],
    "asin": [(1, None, "pi/2 - I*acosh(u)"), (None, -1, "I*acosh(-u) - pi/2")],
    "acosh": [(-1, 1, "I*(pi/2 - asin(u))"), (None, -1, "acosh(-u) + I*pi")],
    "atanh": [(1, None, "atanh(1/u) - I*pi/2"), (None, -1, "atanh(1/u) + I*pi/2")],
    "polylog2": [(1, None, "pi**2/3 - log(u)**2/2 - I*pi*log(u) - polylog2(1/u)")],
    "besselj": [(None, 0, "(-1)**n*besselj(n, -u)")],
    "besseli": [(None, 0, "(-1)**n*besseli(n, -u)")],
}


def off_the_cuts(integrand: Expression, stretch: acb) -> Expression:
    """Returns an equal integrand for a piece that has no break, of which `stretch` is a real ball of positive radius.

    An argument that is real on the stretch is real on the whole piece, because it is analytic there. It cannot leave
    the cut either, since a branch point would be a break.
    """

    def lies_between(argument: Expression, least: int | None, greatest: int | None) -> bool:
        if "x" not in argument.symbols or not (ball := Curve(argument, {})(stretch)).imag.is_zero():
            return False
        return (least is None or ball.real > least) and (greatest is None or ball.real < greatest)

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Power) and not isinstance(node.exponent.label, int) and lies_between(node.base, None, 0):
            base, exponent = arguments
            return MINUS_ONE**exponent * (-base) ** exponent
        for least, greatest, text in _ON_CUTS.get(node.label, ()) if isinstance(node, Call) else ():
            if lies_between(node.arguments[-1], least, greatest):
                return formula(text, u=arguments[-1], n=arguments[0])
        return rebuild(node, arguments)

    return fold(to_primitives(integrand), visit)
