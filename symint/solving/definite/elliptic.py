"""Brings definite elliptic integrals to Legendre's form."""

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, factored, radicals, varies
from symint.core.expression import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Expression,
    Power,
    X,
    factors_of,
    multiply,
    split_exponent,
)
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.moves import Move
from symint.solving.definite.moves import Context, Moves

# The quartic is a*x**4 + b*x**3 + c*x**2 + d*x + e, and the resolvent is t**3 - 3*p*t - 2*q.
_P = "(a*e - b*d/4 + c**2/12)/12"
_Q = "(a*c*e/6 + b*c*d/48 - c**3/216 - a*d**2/16 - b**2*e/16)/8"
_BETWEEN = "(a*u**2*v**2 + b*u*v*(u + v)/2 + c*(u**2 + 4*u*v + v**2)/6 + d*(u + v)/2 + e + r*s)/(2*(u - v)**2)"
_TO_INFINITY = "(a*u**2 + b*u/2 + c/6 + sqrt(a)*r)/2"


def of_three_lines(integral: Integral, context: Context) -> Moves:
    """Substitutes for a tail under the roots of three linear factors, as in the potential of an ellipsoid."""
    if integral.high is not INFINITY or integral.low is MINUS_INFINITY or not radicals(integral.integrand):
        return
    case, lines, rest = context.case, dict[Expression, Expression](), list[Expression]()
    for base, exponent in map(split_exponent, factors_of(integral.integrand)):
        is_root = varies(base) and exponent.denominator == 2
        for part, count in map(split_exponent, factors_of(together(base))) if is_root else [(base, 1)]:
            if is_root and (line := coefficients(part, 1)) and case.sign(line[0]) > 0:
                shift = together(line[1] / line[0])
                lines[shift] = lines.get(shift, ZERO) + count * exponent
                part = line[0]
            rest.append(part ** (count * exponent))
    if len(lines) != 3 or radicals(multiply(*rest)):
        return
    least, *_, most = sorted(lines, key=case.approximately)
    gap = distribute(most - least)
    if case.sign(gap) <= 0 or case.sign(distribute(integral.low + least)) < 0:
        return
    old = gap / X**2 - most
    roots = (
        (1 - together((most - shift) / gap) * X**2) ** power * gap**power * X ** distribute(-2 * power)
        for shift, power in lines.items()
    )
    function = collect(together(at(multiply(*rest), old)) * multiply(*roots) * 2 * gap / X**3)
    end = simplify(together(gap / (integral.low + most)) ** HALF, case)
    yield Move("substitution", parts=((ONE, Integral(function, ZERO, end)),), substitution=old)


def by_weierstrass(integral: Integral, context: Context) -> Moves:
    """Gives an integral of the first kind, for a quartic whose zeros have no short form.

    Weierstrass's formula gives the value of his function at the integral, from the limits alone. Only one zero of the
    resolvent cubic is then needed. The first value is for an integral within half a period, and the second beyond.
    """
    constant, root = split_constant(integral.integrand, X)
    if not isinstance(root, Power) or root.exponent is not distribute(-HALF) or integral.low is MINUS_INFINITY:
        return
    if (found := coefficients(root.base, 4)) is None or context.pieces(integral) != [integral]:
        return
    if found[1] is found[3] is ZERO or [factor.degree for factor, _ in factored(1 / root.base)[2]] != [4]:
        return  # its zeros are short, and other methods give a plainer value
    case, values = context.case, dict(zip("abcde", found, strict=True))
    values |= {"u": integral.low, "r": expand(at(root.base, integral.low)) ** HALF}
    if integral.high is not INFINITY:
        values |= {"v": integral.high, "s": expand(at(root.base, integral.high)) ** HALF}
    height = distribute(formula(_TO_INFINITY if integral.high is INFINITY else _BETWEEN, **values))
    p, q = (expand(formula(text, **values)) for text in (_P, _Q))
    if (zero := _greatest_zero(p, q, case)) is None:
        return
    h = (3 * (zero**2 - p)) ** HALF
    for side in (1, -1):
        text = "elliptic_f(2*atan(sqrt(h/(t - z))), m)"
        text = text if side > 0 else f"4*elliptic_k(m) - {text}"
        value = formula(text, h=h, t=height, z=zero, m=HALF - 3 * zero / (4 * h)) / (2 * h**HALF)
        yield Move("Weierstrass's elliptic integral", collect(constant * value))


def _greatest_zero(p: Expression, q: Expression, case: Case) -> Expression | None:
    """Returns the resolvent's greatest real zero in real terms, or None if it has a double one."""
    if not (side := case.sign(gap := expand(q**2 - p**3))):
        return None
    if side < 0:
        return collect(formula("2*sqrt(p)*cos(acos(q/p**(3/2))/3)", p=p, q=q))
    sign = case.sign(q) or 1
    cube_root = collect(formula("(u + sqrt(g))**(1/3)", u=sign * q, g=gap))
    return sign * (cube_root + p / cube_root)
