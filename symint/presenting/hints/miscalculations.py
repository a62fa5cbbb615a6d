"""The faulty ways from an integrand to a value. Each yields wrong values, with the words for the mistake."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, linear_coefficient, varies
from symint.core.expression import INFINITIES, PI, Expression, X, add, call, fold, nodes, rebuild, replace, substitute
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import QUOTIENTS
from symint.core.expression.tree import number, split_exponent
from symint.presenting.hints.calculation import Calculation
from symint.presenting.hints.exercise import antiderivative, varying_terms
from symint.presenting.hints.notation import is_quotable
from symint.presenting.hints.slips import compositions, insides
from symint.presenting.hints.workings import workings

Results: TypeAlias = Iterator[tuple[Expression | None, str]]
Method: TypeAlias = Callable[[Calculation, Expression, Expression], Results]  # it takes the lower and the upper limit

_RULE = "F(upper limit) - F(lower limit)"
_ARCS = tuple(f"a{name}" for name in QUOTIENTS)


def limits_misused(calculation: Calculation, low: Expression, high: Expression) -> Results:
    for function in calculation.antiderivatives:
        first, last = calculation.at(function, low, 1), calculation.at(function, high, -1)
        if first and last:
            yield first - last, f"the limits were exchanged: the value is {_RULE}"
        is_zero = f"the antiderivative is not 0 at {calculation.exercise.variable} = {calculation.exercise.text(low)}"
        yield last, f"the lower limit was left out: {f'{is_zero}, so it counts too' if low.label == 0 else f'the value is {_RULE}'}"
        if first and last:
            yield last + first, f"the values at the two limits were added: the value is {_RULE}"
        for each in (first, first and -first):
            yield each, f"the upper limit was left out: the value is {_RULE}"


def brackets_lost(calculation: Calculation, low: Expression, high: Expression) -> Results:
    for function in calculation.antiderivatives:
        terms = sorted(varying_terms(distribute(function)), key=lambda term: -term.size)
        firsts = [calculation.at(term, low, 1) for term in terms]
        if len(terms) > 1 and (last := calculation.at(function, high, -1)) and all(firsts):
            whole = add(*filter(None, firsts))
            for first in filter(None, firsts):
                yield last - first + (whole - first), "brackets were lost: all of F(lower limit) must be subtracted"


def not_integrated(calculation: Calculation, low: Expression, high: Expression) -> Results:
    integrand = calculation.exercise.integrand
    yield calculation.rise(integrand), "the limits were put into the integrand, and not into its antiderivative"
    yield calculation.rise(derivative(integrand, "x")), "the integrand was differentiated instead of integrated"


def substitutions(calculation: Calculation, low: Expression, high: Expression) -> Results:
    exercise = calculation.exercise
    for inside, function in _substituted(calculation):
        if not is_quotable(text := exercise.text(inside)):
            continue
        new, old = "u" if "u" not in exercise.names else "w", exercise.variable
        words = f"the old limits were kept after the substitution {new} = {text}: they are values of {old}, not {new}"
        yield calculation.rise(function), words
        first, last = calculation.at(inside, low, 1), calculation.at(inside, high, -1)
        for each in calculation.antiderivatives[:1] if first and last else ():
            words = f"the limits were changed for {new} = {text}, but then put in for {old} after substituting back"
            yield calculation.rise(each, (collect(first or low), collect(last or high))), words


def _substituted(calculation: Calculation) -> Iterator[tuple[Expression, Expression]]:
    """Yields each u that a student may substitute, with the antiderivative in terms of u, which is then called x."""
    integrand = collect(calculation.exercise.integrand)
    for inside, rest, outer in compositions(integrand):
        if not varies(scale := together(rest / derivative(inside, "x"))) and (whole := antiderivative(collect(outer))):
            yield inside, scale * whole
    for function in calculation.antiderivatives[:1]:
        for inside in (each for each in insides(integrand) if each is not X):
            if rate := linear_coefficient(inside):
                yield inside, substitute(function, {"x": (X - substitute(inside, {"x": number(0)})) / rate})
        for root in (each for each in nodes(integrand) if split_exponent(each) == (X, 0.5)):
            yield root, substitute(function, {"x": X**2})


def degrees(calculation: Calculation, low: Expression, high: Expression) -> Results:
    def in_degrees(node: Expression, arguments: list[Expression]) -> Expression:
        if node.label in QUOTIENTS and node.arguments:
            return call(node.label, arguments[0] * PI / 180)
        return rebuild(node, arguments) * 180 / PI if node.label in _ARCS and arguments else rebuild(node, arguments)

    words = "angles were taken in degrees, but the rules of calculus need radians"
    for function in calculation.antiderivatives:
        if calls(function, *QUOTIENTS, *_ARCS):
            yield calculation.rise(fold(function, in_degrees)), words
        if calls(calculation.exercise.integrand, *QUOTIENTS) and PI in nodes(low, high) and not {low, high} & {*INFINITIES}:
            ends = replace(low, {PI: number(180)}), replace(high, {PI: number(180)})
            yield calculation.rise(fold(function, in_degrees), ends), words


def bars_ignored(calculation: Calculation, low: Expression, high: Expression) -> Results:
    integrand = calculation.exercise.integrand
    if (moduli := calls(integrand, "Abs")) and not any(split_exponent(each)[0] in moduli and split_exponent(each)[1].denominator > 1 for each in nodes(integrand)):
        function = antiderivative(collect(replace(integrand, {each: each.argument for each in moduli})))
        words = "the absolute value bars were ignored: split the integral where the part inside them changes sign"
        yield function and calculation.rise(function), words


def wrong_antiderivatives(calculation: Calculation, low: Expression, high: Expression) -> Results:
    for working in next(workings(calculation.exercise)):
        others = [antiderivative(collect(term)) for term in working.others]
        if all(others) and (words := working.words(calculation.exercise)):
            yield calculation.rise(add(*(step.slip.result for step in working.steps), *filter(None, others))), words


METHODS: tuple[Method, ...] = (
    limits_misused,
    not_integrated,
    substitutions,
    degrees,
    bars_ignored,
    brackets_lost,
    wrong_antiderivatives,
)
