"""The faulty ways from an integrand to a value. Each yields wrong values, with the words for the mistake.

A method only proposes. Its words are told once the student's value is confirmed to be its result.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeAlias

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, linear_coefficient, varies
from symint.core.expression import (
    HALF,
    PI,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    fold,
    nodes,
    number,
    rebuild,
    replace,
    substitute,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import QUOTIENTS
from symint.core.expression.primitives import has_step
from symint.core.expression.sharing import shared
from symint.presenting.hints.calculation import Calculation
from symint.presenting.hints.exercise import antiderivative, varying_terms
from symint.presenting.hints.notation import is_quotable
from symint.presenting.hints.slips import compositions, insides
from symint.presenting.hints.workings import as_set, workings
from symint.presenting.squares import without_root
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.oracle import HasBreaks, Oracle

Results: TypeAlias = Iterator[tuple[Expression | None, str]]
Method: TypeAlias = Callable[[Calculation, Expression, Expression], Results]  # it takes the lower and the upper limit

_ARCS = tuple(f"a{name}" for name in QUOTIENTS)


def _plain_antiderivatives(calculation: Calculation) -> list[Expression]:
    """A student splits the integral, and does not write one formula with steps in it."""
    ends, case = calculation.ends, Case(calculation.known, calculation.setting)
    if ends and (moduli := _moduli(calculation)):
        integral = Integral(calculation.exercise.integrand, *ends)
        has_bars = calls(as_set(integral.integrand), "Abs")
        if has_bars or not all(integral.plain_sign(each.argument, case) for each in moduli):
            return []
    return [each for each in calculation.antiderivatives if not has_step(each)]


def _moduli(calculation: Calculation) -> list[Call]:
    return calls(_with_moduli(calculation), "Abs")


@shared
def _with_moduli(calculation: Calculation) -> Expression:
    """Returns the integrand as it was set, but with a modulus in place of the root of a square."""
    integrand, ends = as_set(calculation.exercise.integrand), calculation.ends
    case = Case(calculation.known, calculation.setting)
    with suppress(*FAILS):
        if ends and (square := without_root(Integral(collect(integrand), *ends), case, case.sign)):
            return square.integral.integrand
    return integrand


def limits_misused(calculation: Calculation, low: Expression, high: Expression) -> Results:
    rule = f"the value is {calculation.difference}"
    for function in _plain_antiderivatives(calculation):
        first, last = calculation.at(function, low, 1), calculation.at(function, high, -1)
        yield first and last and first - last, f"the limits were exchanged: {rule}"
        yield last, f"the lower limit was left out: {rule}" + (", and F(0) need not be 0" if low is ZERO else "")
        if first and last and not calculation.ball(last).contains(0):
            yield last + first, f"the values at the two limits were added: {rule}"
        # If F is 0 at the upper limit, F(a) is also what exchanging the limits gives, which is the likelier slip.
        for each in (first, first and -first) if not (last and calculation.ball(last).contains(0)) else ():
            yield each, f"the upper limit was left out: {rule}"


def brackets_lost(calculation: Calculation, low: Expression, high: Expression) -> Results:
    """Only the first term of F(a) is subtracted, whichever the student wrote first."""
    for function in _plain_antiderivatives(calculation):
        firsts = [calculation.at(term, low, 1) for term in varying_terms(distribute(function))]
        if len(firsts) > 1 and (last := calculation.at(function, high, -1)) and all(firsts):
            whole = add(*filter(None, firsts))
            for first in filter(None, firsts):
                words = "brackets were lost: every term of the antiderivative is subtracted at the lower limit"
                yield last - first + (whole - first), words


def not_integrated(calculation: Calculation, low: Expression, high: Expression) -> Results:
    integrand = calculation.exercise.integrand
    yield calculation.rise(integrand), "the limits were put into the integrand, and not into an antiderivative"
    yield calculation.rise(derivative(integrand, "x")), "the integrand was differentiated instead of integrated"


def substitutions(calculation: Calculation, low: Expression, high: Expression) -> Results:
    exercise = calculation.exercise
    new, old = "w" if "u" in exercise.names else "u", exercise.variable
    for inside, function in _substituted(calculation):
        if not is_quotable(text := f"{new} = {exercise.text(inside)}"):
            continue
        words = f"the old limits were kept after the substitution {text}: they are values of {old}, and not of {new}"
        yield calculation.rise(function), words
        first, last = calculation.at(inside, low, 1), calculation.at(inside, high, -1)
        if first and last and (own := _plain_antiderivatives(calculation)):
            words = f"the limits were changed for {text}, but were then put in for {old} after substituting back"
            yield calculation.rise(own[0], (collect(first), collect(last))), words


def _substituted(calculation: Calculation) -> Iterator[tuple[Expression, Expression]]:
    """Yields each u that a student may substitute, with the antiderivative in terms of u, which is then called x."""
    integrand = collect(as_set(calculation.exercise.integrand))
    for inside, rest, outer in compositions(integrand):
        if not varies(scale := together(rest / derivative(inside, "x"))) and (whole := antiderivative(collect(outer))):
            yield inside, scale * whole
    for function in _plain_antiderivatives(calculation)[:1]:
        for inside in (each for each in insides(integrand) if each is not X):
            if rate := linear_coefficient(inside):
                yield inside, substitute(function, {"x": (X - substitute(inside, {"x": ZERO})) / rate})
        if X**HALF in nodes(integrand):
            yield X**HALF, substitute(function, {"x": X**2})


def degrees(calculation: Calculation, low: Expression, high: Expression) -> Results:
    """A calculator in degrees reads sin(1) as the sine of one degree. A student may also write 180 for π."""

    def in_degrees(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Call) and node.label in QUOTIENTS:
            return call(node.label, arguments[0] * PI / 180)
        is_arc = isinstance(node, Call) and node.label in _ARCS
        return rebuild(node, arguments) * 180 / PI if is_arc else rebuild(node, arguments)

    words = "angles were taken in degrees, but the rules of calculus need radians"
    for function in (each for each in calculation.antiderivatives if calls(each, *QUOTIENTS, *_ARCS)):
        yield calculation.rise(wrong := fold(function, in_degrees)), words
        if PI in nodes(low, high):
            yield calculation.rise(wrong, (replace(low, {PI: number(180)}), replace(high, {PI: number(180)}))), words


def not_split(calculation: Calculation, low: Expression, high: Expression) -> Results:
    """F(b) - F(a) differs from the integral only if F jumps."""
    if moduli := _moduli(calculation):
        bare = replace(_with_moduli(calculation), {each: each.argument for each in moduli})
        words = "the absolute value bars were ignored: split the integral where the part inside them changes sign"
        if not calls(as_set(calculation.exercise.integrand), "Abs"):
            words = "sqrt(u^2) was taken to be u, but it is |u|: split the integral where u changes sign"
        yield (function := antiderivative(collect(bare))) and calculation.rise(function), words
    for function in _plain_antiderivatives(calculation):
        words = "an antiderivative was used that jumps between the limits: split the integral at the jump"
        yield calculation.rise(function), words


def area(calculation: Calculation, low: Expression, high: Expression) -> Results:
    right = calculation.right_ball
    if calculation.parameters or right is None or not (functions := _plain_antiderivatives(calculation)):
        return
    modulus = Integral(collect(call("Abs", calculation.exercise.integrand)), low, high)
    pieces = Oracle(calculation.known, {}).ask(HasBreaks(modulus)).pieces or ()
    rises = [calculation.rise(functions[0], piece.ends) for piece in pieces]
    if len(rises) > 1 and all(rises) and calculation.ball(add(*filter(None, rises))).overlaps(right):
        words = "the total area was worked out, but an integral counts the parts below the axis as negative"
        yield add(*(call("Abs", each) for each in filter(None, rises))), words


def wrong_antiderivatives(calculation: Calculation, low: Expression, high: Expression) -> Results:
    """Leaving out several terms gives so many values that a match would say nothing."""
    for working in next(workings(calculation.exercise)):
        if len(working.steps) > 1 and working.steps[0].slip.needs_other_terms:
            continue
        others = [antiderivative(collect(term)) for term in working.others]
        if all(others) and (words := working.words(calculation.exercise)):
            yield calculation.rise(add(*(step.slip.result for step in working.steps), *filter(None, others))), words


METHODS: tuple[Method, ...] = (
    not_split,
    limits_misused,
    substitutions,
    not_integrated,
    degrees,
    area,
    brackets_lost,
    wrong_antiderivatives,
)
