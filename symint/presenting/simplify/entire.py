"""Writes incomplete gamma functions as entire series, which do not jump where their argument passes through zero.

By DLMF 8.5.1, uppergamma(s, z) = gamma(s) - z**s*hyper((s,), (s + 1,), -z)/s. In an antiderivative the factor in front
of it is constant on intervals. So the term in gamma(s) can be left out, and it is that term which jumps.
"""

import math
from fractions import Fraction

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls
from symint.core.expression import IMAGINARY_UNIT, ZERO, Expression, add, factors_of, nodes, terms_of
from symint.core.expression.collecting import collect, distribute, expand, replaced
from symint.core.expression.derivative import derivative
from symint.presenting.simplify.factoring import cancelled
from symint.solving.rules.moves import filled

MAX_RAISES = 12

# The even and the odd terms of the series at z = I*w, which are the integrals of a cosine and of a sine.
_AT_AN_IMAGINARY_ARGUMENT = (
    "hyper1f2(s/2, 1/2, s/2 + 1, -w**2/4) - I*s*w*hyper1f2((s + 1)/2, 3/2, (s + 3)/2, -w**2/4)/(s + 1)"
)


def with_entire_series(answer: Expression) -> Expression:
    """Returns an antiderivative of the same function, with a series for each `uppergamma` that can have one."""
    if not (gammas := calls(answer, "uppergamma")):
        return answer
    terms = terms_of(expand(answer, "x", powers=False))
    images: dict[Expression, Expression] = {}
    for gamma in gammas:
        weight = add(*(collect(term / gamma) for term in terms if gamma in factors_of(term)))
        order, argument = gamma.arguments
        if not isinstance(order.label, int) and together(derivative(weight, "x")) is ZERO:
            images[gamma] = _less_its_constant(order, argument)
    if not images:
        return answer
    changed = cancelled(expand(replaced(answer, images), "x", powers=False))
    return _without_imaginary_exponentials(changed) if IMAGINARY_UNIT in nodes(changed) else changed


def _less_its_constant(order: Expression, argument: Expression) -> Expression:
    """Returns uppergamma(order, argument) less gamma(order).

    A negative order is raised first (DLMF 8.8.2), so that the poles of the answer's other terms cancel.
    """
    if isinstance(order.label, Fraction) and 0 < math.ceil(-order.label) <= MAX_RAISES:
        raised = _less_its_constant(distribute(order + 1), argument)
        return filled("(g - z**s*exp(-z))/s", g=raised, z=argument, s=order)
    series = filled("hyper1f1(s, s + 1, -z)", s=order, z=argument)
    if IMAGINARY_UNIT in factors_of(argument):
        series = filled(_AT_AN_IMAGINARY_ARGUMENT, s=order, w=collect(argument / IMAGINARY_UNIT))
    return filled("-z**s*h/s", z=argument, s=order, h=series)


def _without_imaginary_exponentials(answer: Expression) -> Expression:
    """Applies Euler's formula, after which the imaginary parts of conjugate terms cancel."""
    images: dict[Expression, Expression] = {}
    for node in nodes(answer):
        if node.label == "exp" and node.arguments:
            angle = expand(node.arguments[0] / IMAGINARY_UNIT)
            if IMAGINARY_UNIT not in nodes(angle):
                images[node] = filled("cos(t) + I*sin(t)", t=angle)
    return expand(replaced(answer, images), powers=False)
