"""Contour integration: along the real line, around the unit circle, and around the positive axis."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from symint.core.algebra.shapes import exponent_of, is_rational, linear_coefficient, split_rational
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
    fold,
    nodes,
    symbol,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, in_exponentials
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.reasoning.calculus.cases import EPSILON, Case, UndecidedError
from symint.reasoning.calculus.constants import in_real_form, real_and_imaginary, simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.mellin.terms import Term
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.poles import differentiated, poles_of
from symint.solving.definite.moves import Context, Moves
from symint.solving.definite.regularisation import without_epsilon

MAX_TERMS = 40

_Z = symbol("z'")


def along_the_line(integral: Integral, context: Context) -> Moves:
    """Integrates rational functions times exp(I*w*x). A pole on the line counts half."""
    if integral.ends != (MINUS_INFINITY, INFINITY):
        return
    case, total = context.case, []
    for wave, rational in _by_other_factor(in_exponentials(integral.integrand, CIRCULAR)).items():
        exponent = ZERO if wave is ONE else exponent_of(wave)
        if exponent is None or (rate := ZERO if wave is ONE else linear_coefficient(exponent)) is None:
            return
        if not case.shows_real(frequency := distribute(expand(rate / IMAGINARY_UNIT))):
            return
        weight = partial(_weight, side=case.sign(frequency), case=case)
        total.append(PI * IMAGINARY_UNIT * _residues(rational, wave, weight, case))
    yield Move("residues in a half plane", in_real_form(simplify(add(*total), case), case))


def _weight(root: Expression, side: int, case: Case) -> int:
    """Returns twice the share of a pole's residue that counts, when the path is closed on this side."""
    return side + case.sign(simplify(real_and_imaginary(root, case)[1], case))


def around_the_circle(integral: Integral, context: Context) -> Moves:
    """Integrates over a period, with z = exp(I*x). Each term is rational, times a function entire in z or 1/z."""
    case = context.case
    if not integral.is_finite or distribute(integral.high - integral.low - 2 * PI) is not ZERO:
        return
    in_z = fold(in_exponentials(integral.integrand, CIRCULAR), partial(_with_z, case=case))
    if "x" in in_z.symbols:
        return
    total = []
    for other, rational in _by_other_factor(replaced(in_z, {_Z: X})).items():
        if not _is_entire(other, case):
            other, rational = at(other, 1 / X), at(rational, 1 / X)
            other = Integral(other, ZERO, ONE).simplified(case).integrand
        if not _is_entire(other, case):
            return
        total.append(PI * _residues(collect(rational / X), other, lambda root: 1 + _depth(root, case), case))
    yield Move("residues in the unit circle", in_real_form(simplify(add(*total), case), case))


def _with_z(node: Expression, arguments: list[Expression], case: Case) -> Expression:
    node = recollect(node, arguments)
    if not (isinstance(node, Call) and node.label == "exp"):
        return node
    exponent = expand(node.argument)
    if (rate := linear_coefficient(exponent)) and case.assumptions.is_integer(count := expand(rate / IMAGINARY_UNIT)):
        return collect(_Z**count * call("exp", at(exponent, ZERO)))
    return collect(call("exp", exponent))


def _is_entire(function: Expression, case: Case) -> bool:
    """A whole power of x counts, if it is positive in this case."""
    _, power, logarithms, rest = Term.of(function)
    guards = (*poles(to_primitives(rest)), *cuts(to_primitives(rest)))
    return not logarithms and not any("x" in guard.symbols for guard in guards) and case.sign(power) >= 0


def _depth(root: Expression, case: Case) -> int:
    real, imaginary = real_and_imaginary(root, case)
    return case.sign(simplify(expand(1 - real**2 - imaginary**2), case))


def around_the_keyhole(integral: Integral, context: Context) -> Moves:
    """Integrates x**a*log(x)**k times a rational function, from 0 to infinity."""
    if integral.ends != (ZERO, INFINITY):
        return
    case, total = context.case, []
    for constant, power, logarithms, rest in map(Term.of, terms_of(expand(integral.integrand, "x"))):
        if not is_rational(rest):
            return
        exponent, residues = power + EPSILON, []
        for root, order, cofactor in poles_of(rest, case):
            if root is not ZERO:
                # Each derivative of (-z)**a is a rational function times that power.
                for _ in range(order - 1):
                    cofactor = collect(derivative(cofactor, "x") + exponent * cofactor / X)
                turned = simplify(call("log", -root), case)
                sides = (
                    [turned, turned - 2 * PI * IMAGINARY_UNIT]
                    if case.shows_real(root) and case.sign(root) > 0
                    else [turned]
                )
                branches = add(*(call("exp", exponent * side) for side in sides)) / len(sides)
                residues.append(branches * at(cofactor, root) / math.factorial(order - 1))
        real, imaginary = real_and_imaginary(add(*residues), case)
        summed = real if IMAGINARY_UNIT not in nodes(rest, power) else real + IMAGINARY_UNIT * imaginary
        total.append(constant * differentiated(formula("-pi*r/sin(pi*a)", r=summed, a=exponent), logarithms))
    yield Move("residues, on a keyhole contour", without_epsilon(add(*total), case))


def _by_other_factor(integrand: Expression) -> dict[Expression, Expression]:
    """The sum of the rational functions that multiply each other function."""
    alike = defaultdict(list)
    for term in terms_of(expand(integrand, "x")):
        rational, other = split_rational(term)
        alike[other].append(rational)
    if len(alike) > MAX_TERMS:
        raise UndecidedError
    return {other: distribute(add(*parts)) for other, parts in alike.items()}


def _residues(
    rational: Expression, analytic: Expression, weight: Callable[[Expression], int], case: Case
) -> Expression:
    terms = []
    for root, order, cofactor in poles_of(rational, case):
        if count := weight(root):
            function = differentiated(cofactor * analytic, order - 1, X)
            terms.append(count * at(function, root) / math.factorial(order - 1))
    return add(*terms)
