"""Finds the angles of an integrand that grow without bound. This only chooses a method, so samples are enough."""

from contextlib import suppress
from fractions import Fraction

from symint.core.expression import IMAGINARY_UNIT, INFINITY, ONE, PI, Call, Expression, X, add, call, nodes, terms_of
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import sign_of
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.constants import real_and_imaginary
from symint.reasoning.calculus.integrals import Integral, at

FAR = 10**6
# The angles of the functions that oscillate where their argument, -u, is negative.
_OF_NEGATIVE_ARGUMENTS = {
    **dict.fromkeys(("airyai", "airybi", "airyaiprime", "airybiprime"), "2*u**(3/2)/3"),
    **dict.fromkeys(("hyper0f1", "hyper1f2", "hyper2f3"), "2*sqrt(u)"),
}
SPECIAL_WAVES = ("besselj", "bessely", "Si", "Ci", "fresnels", "fresnelc", *_OF_NEGATIVE_ARGUMENTS)
WAVES = ("sin", "cos", *SPECIAL_WAVES)
DAMPED = ("besselk", "uppergamma", "erf")  # far out, each has a falling exponential as a factor of its varying part


def phases_of(integrand: Expression, case: Case) -> list[Expression]:
    """Returns the angles that grow faster than a logarithm as x tends to infinity, each made to rise."""
    found = []
    for node in nodes(to_primitives(integrand)):
        if not (isinstance(node, Call) and "x" in node.symbols):
            continue
        angle = node.arguments[-1]
        if node.label == "exp" and IMAGINARY_UNIT in nodes(angle):
            angle = _imaginary_part(angle, case)
        elif node.label in _OF_NEGATIVE_ARGUMENTS:
            if growth_of(angle, case) >= 0:
                continue
            angle = collect(formula(_OF_NEGATIVE_ARGUMENTS[node.label], u=-angle))
        elif node.label in (*WAVES, "floor"):
            angle *= PI if node.label == "floor" else PI / 2 * angle if node.label.startswith("fresnel") else ONE
        else:
            continue
        if direction := growth_of(angle, case):
            found.append(distribute((angle if node.label == "floor" else varying_part(angle)) * direction))
    return list(dict.fromkeys(found))


def _imaginary_part(exponent: Expression, case: Case) -> Expression:
    with suppress(*FAILS):
        return real_and_imaginary(exponent, case)[1]
    return (exponent - call("conjugate", exponent)) / (2 * IMAGINARY_UNIT)


def has_opposed_exponentials(integrand: Expression, case: Case) -> bool:
    """Whether a rising exponential may cancel the one within a special function, as in exp(x)*besselk(0, x)."""
    calls = [node for node in nodes(to_primitives(integrand)) if isinstance(node, Call) and "x" in node.symbols]
    return any(
        all(any(node.label in names and growth_of(node.arguments[-1], case) > 0 for node in calls) for names in pair)
        for pair in ((DAMPED, ("exp",)), (("besselk",), ("besseli",)))
    )


def growth_of(angle: Expression, case: Case) -> int:
    """Returns its sign far out if it grows faster than a logarithm, and 0 otherwise."""
    for reach in (FAR**2, 20):  # an exponential cannot be computed at the first
        near, far = (case.extended(x=place + Fraction(1, 3)).ball(angle).real for place in (reach, reach**2))
        if far.is_finite():
            return sign_of(far) if abs(far) > 100 * abs(near) and abs(near) > 20 else 0
    return 0


def for_positive_x(expression: Expression) -> Expression:
    """Returns a form that holds on a tail, in which the root of x**2 is x."""
    return collect(refine(collect(expression), Assumptions.of([Relation(X, ">")])))


def varying_part(angle: Expression) -> Expression:
    """Returns the sum of the terms that hold x."""
    return add(*(term for term in terms_of(expand(angle, "x", powers=False)) if "x" in term.symbols))


def mirrored(integral: Integral) -> Integral:
    """Returns the same integral in the variable -x."""
    return Integral(at(integral.integrand, -X), collect(-integral.high), collect(-integral.low))


def half_towards(integral: Integral, end: Expression) -> Integral:
    """Returns the half of a finite interval that has this limit, as an integral up to infinity."""
    side = 1 if end is integral.low else -1
    integrand = collect(at(integral.integrand, end + side / X) / X**2)
    return Integral(integrand, collect(2 / (integral.high - integral.low)), INFINITY)
