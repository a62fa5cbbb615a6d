"""A rational function times logarithms and arctangents of rational functions, over the whole line, by residues."""

import math

from symint.core.algebra.shapes import factored, is_rational, linear_coefficient, split_rational
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    nodes,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import real_and_imaginary, simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.poles import differentiated, poles_of
from symint.reasoning.calculus.roots import roots_of
from symint.solving.definite.moves import Context, Moves


def along_the_line(integral: Integral, context: Context) -> Moves:
    """On the line, log|x - z| is the real part of a logarithm that is analytic in the upper half plane."""
    if integral.ends != (MINUS_INFINITY, INFINITY) or IMAGINARY_UNIT in nodes(integral.integrand):
        return
    if not any(node.label in ("log", "atan") and "x" in node.symbols for node in nodes(integral.integrand)):
        return
    case, total = context.case, []
    for rational, other in map(split_rational, terms_of(expand(integral.integrand, "x"))):
        if (analytic := _analytic_part(other, case)) is None:
            return
        for pole, order, cofactor in poles_of(rational, case):
            if not (side := case.sign(simplify(real_and_imaginary(pole, case)[1], case))):
                return
            if side > 0:
                residue = at(differentiated(cofactor * analytic, order - 1, X), pole) / math.factorial(order - 1)
                total.append(-2 * PI * real_and_imaginary(simplify(expand(residue), case), case)[1])
    yield Move("residues in a half plane, with a logarithm", simplify(expand(add(*total)), case))


def _analytic_part(function: Expression, case: Case) -> Expression | None:
    """Returns a function that is analytic above the line, and whose real part on the line is this one."""
    if function is ONE:
        return ONE
    if not isinstance(function, Call):
        return None
    if function.label == "atan" and (slope := linear_coefficient(function.argument)):
        side = case.sign(slope)
        return side * IMAGINARY_UNIT * call("log", 1 - side * IMAGINARY_UNIT * function.argument)
    argument = function.argument.arguments[0] if function.argument.label == "Abs" else function.argument
    if function.label != "log" or not is_rational(argument):
        return None
    terms = []
    for side, part in ((-1, argument), (1, collect(1 / argument))):
        ring, _, factors = factored(part)
        for factor, count in factors:
            for root in roots_of([ring.constants.express(each) for each in factor], case):
                real, imaginary = (simplify(each, case) for each in real_and_imaginary(root, case))
                height = case.sign(imaginary) * imaginary
                terms.append(side * count * call("log", distribute(height + IMAGINARY_UNIT * (real - X))))
    return add(*terms, call("log", _size_at_infinity(argument, case)))


def _size_at_infinity(rational: Expression, case: Case) -> Expression:
    """Returns the modulus of the ratio of the leading coefficients."""
    ring, numerator, factors = factored(rational)
    lead = ring.constants.express(list(numerator)[-1])
    for factor, count in factors:
        lead = lead / ring.constants.express(list(factor)[-1]) ** count
    if (lead := collect(lead)) is ZERO:
        raise UndecidedError
    return collect(case.sign(lead) * lead)
