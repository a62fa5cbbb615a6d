"""An inverse sine beside a power of x that is not whole, and an odd power of the root in its derivative."""

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, degree, varies
from symint.core.expression import ZERO, Expression, X, factors_of, multiply
from symint.core.expression.collecting import collect, replaced
from symint.core.expression.derivative import derivative
from symint.solving.rules.moves import Context, Move, Moves, U, filled, parts_of
from symint.solving.rules.powers import constant_factor, formal_powers, is_whole
from symint.solving.rules.rational import hermite

# By parts, and then Euler's transformation of the first series (DLMF 15.8.1), with t = θ and s = θ'*sqrt(1 - z).
_INTEGRAL = (
    "x*(t*hyper2f1(1/2, m/2 + 1/2, m/2 + 3/2, z)"
    " - s*x*hyper3f2(1, m/2 + 1, m/2 + 1, m/2 + 3/2, m/2 + 2, z)/(m + 2))/(m + 1)"
)


def beside_a_power(integrand: Expression, context: Context) -> Moves:
    """∫θ*x**m/√(1 - c*x²) is θ times a 2F1, less a 3F2. Hermite's reduction leads other odd powers to it."""
    theta = multiply(*(each for each in factors_of(integrand) if calls(each, "asin", "acos", "asinh")))
    if len(found := calls(theta, "asin", "acos", "asinh")) != 1 or varies(collect(found[0].argument / X)):
        return
    if varies(line := replaced(theta, {found[0]: U})) or degree(replaced(line, {U: X})) != 1:
        return
    rest, slope = collect(integrand / theta), collect(derivative(theta, "x"))
    powers = formal_powers(collect(rest / slope))
    if is_whole(m := powers.pop(X, ZERO)) or not all(map(is_whole, powers.values())):
        return
    if not powers:
        z = collect((-1 if found[0].label == "asinh" else 1) * found[0].argument ** 2)
        root = filled("sqrt(1 - z)", z=z)
        integral = filled(_INTEGRAL, t=theta, s=together(slope * root), z=z, m=m)
        yield Move(collect(constant_factor(collect(rest * root)) * integral))
        return
    for known, parts, _ in hermite.of_a_product(rest, context):
        left = (each for part in parts for each in parts_of(part.coefficient * part.integrand * theta))
        yield Move(collect(known * theta), (*parts_of(-together(known * slope)), *left))
