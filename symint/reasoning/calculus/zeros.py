"""The real zeros of a function, in closed form."""

from fractions import Fraction
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import MINUS_ONE, ONE, PI, ZERO, Call, Expression, Number, Power, Symbol, nodes, symbol
from symint.core.expression.collecting import collect, distribute, replaced
from symint.core.expression.formulas import formula
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation

_KERNEL = symbol("kernel'")


class Zero(NamedTuple):
    """Describes a simple zero, which recurs if it has a `period`. Its place is real even where it does not exist."""

    place: Expression
    direction: Expression  # 1 if the function rises there, and -1 if it falls
    exists: Expression = ONE  # 1 for the parameters at which it is a zero, and else 0
    period: Expression | None = None


def real_zeros(function: Expression, variable: Symbol, assumptions: Assumptions) -> list[Zero] | None:
    """Returns the zeros at which a collected function changes sign, or None if they have no closed form here.

    The function may be a line, a quadratic or a binomial, in the variable or in one function of it, or a sinusoid.
    """
    found = _zeros(function, variable, assumptions)
    if found is None:
        return None

    def tidy(part: Expression) -> Expression:
        return refine(collect(part), assumptions, always=True)

    tidied = (Zero(tidy(each.place), tidy(each.direction), tidy(each.exists), each.period) for each in found)
    return [zero for zero in tidied if zero.exists is not ZERO]


def _zeros(function: Expression, variable: Symbol, assumptions: Assumptions) -> list[Zero] | None:
    if (found := coefficients_in(function, variable)) is not None:
        return _of_polynomial(found, assumptions)
    kernels = [node for node in nodes(function) if variable.label in node.symbols and _is_kernel(node)]
    if {kernel.label for kernel in kernels} <= {"sin", "cos"} and len({each.arguments for each in kernels}) == 1:
        return _of_sinusoid(function, kernels[0].arguments[0], variable)
    outer = replaced(function, {kernels[-1]: _KERNEL}) if kernels else function
    if variable.label in outer.symbols or (levels := _zeros(outer, _KERNEL, assumptions)) is None:
        return None
    zeros = []
    for level in levels:
        if (equations := _inverted(kernels[-1], level.place, variable)) is None:
            return None
        for equation, direction, is_reached in equations:
            if (inner := _zeros(collect(equation), variable, assumptions)) is None:
                return None
            rising, exists = level.direction * direction, level.exists * is_reached
            zeros += [Zero(each.place, each.direction * rising, each.exists * exists, each.period) for each in inner]
    return zeros


def _is_kernel(node: Expression) -> bool:
    return isinstance(node, Call) or (isinstance(node, Power) and not isinstance(node.exponent.label, int))


def _of_polynomial(found: list[Expression], assumptions: Assumptions) -> list[Zero] | None:
    degree, values = len(found) - 1, {"a": found[-1], "c": found[0], "b": found[len(found) // 2]}
    if degree < 2:
        return [Zero(together(formula("-c/a", **values)), formula("sign(a)", **values))] if degree else []
    if all(each is ZERO for each in found[1:-1]):
        values = {"a": found[-1], "p": together(formula("-c/a", **values))}
        root, rising = formula("Abs(p)", **values) ** Fraction(1, degree), formula("sign(a)", **values)
        if degree % 2:
            return [Zero(formula("sign(p)", **values) * root, rising)]
        return [Zero(side * root, side * rising, _if_positive(values["p"], assumptions)) for side in (1, -1)]
    if degree > 2:
        return None
    values["d"] = distribute(formula("b**2 - 4*a*c", **values))
    exists = _if_positive(values["d"], assumptions)
    return [Zero(formula("(s*sqrt(Abs(d)) - b)/(2*a)", s=side, **values), side, exists) for side in (ONE, MINUS_ONE)]


def _if_positive(constant: Expression, assumptions: Assumptions) -> Expression:
    truth = assumptions.ask(Relation(constant, ">"))
    return formula("Heaviside(u)", u=constant) if truth is Truth.UNKNOWN else ONE if truth is Truth.TRUE else ZERO


def _inverted(kernel: Expression, level: Expression, variable: Symbol) -> list[tuple[Expression, ...]] | None:
    """Returns functions that vanish where the kernel has this value, each with two numbers.

    The first is 1 if the kernel rises with the function, and else -1. The second is 1 if the kernel can have the value,
    and else 0.
    """
    inner, positive, size = kernel.arguments[0], formula("Heaviside(u)", u=level), formula("Abs(u)", u=level)
    match kernel:
        case Call("Abs"):
            return [(inner - side * level, side * ONE, positive) for side in (1, -1)]
        case Call("exp"):
            return [] if level is ZERO else [(inner - formula("log(u)", u=size), ONE, positive)]
        case Call("log" | "asinh"):
            return [(inner - formula(str(kernel.function.inverse), u=level), ONE, ONE)]
        case Power(_, Number(exponent)):
            return [(inner - size ** (1 / Fraction(exponent)), ONE if exponent > 0 else MINUS_ONE, positive)]
        case Power(base, exponent) if variable.label not in base.symbols and level is not ZERO:
            return [(exponent * formula("log(u)", u=base) - formula("log(u)", u=size), ONE, positive)]
    return None


def _of_sinusoid(function: Expression, angle: Expression, variable: Symbol) -> list[Zero] | None:
    """Returns the two zeros in one period of p*sin(t) + q*cos(t) + r, where t is a line."""
    sine, cosine, line = formula("sin(t)", t=angle), formula("cos(t)", t=angle), coefficients_in(angle, variable)
    r, with_sine, with_cosine = (
        replaced(function, {sine: first, cosine: second}) for first, second in ((ZERO, ZERO), (ONE, ZERO), (ZERO, ONE))
    )
    p, q = distribute(with_sine - r), distribute(with_cosine - r)
    if line is None or len(line) != 2 or together(p * sine + q * cosine + r - function) is not ZERO:
        return None
    # It is size*sin(t + phase) + r.
    size, phase = q, PI / 2
    if p is not ZERO:
        size, phase = p * formula("sqrt(1 + u**2)", u=q / p), formula("atan(u)", u=q / p)
    level = together(-r / size)
    exists = formula("Heaviside(1 - u**2)", u=level)
    if distribute(1 - level**2) is ZERO:
        return []  # it only touches zero
    offset = formula("asin(u)", u=level if not level.symbols else formula("Max(-1, Min(u, 1))", u=level))
    period, rising = 2 * PI / line[1], formula("sign(u)", u=size * line[1])
    places = ((offset - phase - line[0]) / line[1], (PI - offset - phase - line[0]) / line[1])
    return [Zero(place, side * rising, exists, period) for place, side in zip(places, (1, -1), strict=True)]
