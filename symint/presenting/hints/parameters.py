"""Diagnoses of a value that is wrong for only some values of its parameters."""

from collections.abc import Iterator
from fractions import Fraction

from symint.core.expression import ONE, Expression, nodes, substitute, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.numerics.balls import is_nonzero
from symint.presenting.hints.calculation import Calculation, Value, digits_of
from symint.presenting.hints.exercise import BITS, ball_at
from symint.presenting.hints.notation import is_quotable, listed, written
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.zeros import real_zeros
from symint.verification.values.comparison import compare

MAX_DENOMINATOR = 64  # of a parameter's value that is simple enough to tell

_COUNTERS = ("j", "k", "l", "m", "n")  # the letters that a student takes for whole numbers


def _exceptions(calculation: Calculation) -> list[Expression]:
    """Returns the expressions at whose zeros the right value has another formula, or has none."""
    parts = nodes(calculation.value) if calculation.value else ()
    sides = (node.arguments for node in parts if node.label in ("Eq", "Ne") and node.arguments)
    excluded = (each.expression for each in calculation.conditions if each.operator == "!=")
    return list(dict.fromkeys([*(distribute(left - right) for left, right in sides), *excluded]))


def _holds_in_general(value: Value, *provided: Relation) -> bool:
    calculation = value.calculation
    known = calculation.known.given(*provided, *(Relation(each, "!=") for each in _exceptions(calculation)))
    return calculation.value is not None and compare(value.answer, calculation.value, known).is_equal


def special_case(value: Value) -> Iterator[str]:
    """Yields a hint for a value that is right in general, and wrong where an equality such as m = n holds."""
    given = (each for each in _exceptions(value.calculation) if each.symbols <= value.witness.keys())
    failing = [Relation(each, "=") for each in given if ball_at(each, value.witness).contains(0)]
    if failing and value.is_constant and _holds_in_general(value):
        where = listed(list(map(value.exercise.condition, failing)))
        yield f"it is right in general, but not when {where}: that case needs its own calculation"


def whole_numbers_only(value: Value) -> Iterator[str]:
    """The student has taken n for a whole number, though the problem does not say that it is one."""
    calculation, exercise = value.calculation, value.exercise
    counters = [name for name in calculation.parameters if exercise.callers_names[name] in _COUNTERS]
    names = [name for name in counters if name not in calculation.known.integers]
    right = calculation.right_ball
    if not (names and value.is_constant) or right is None or not is_nonzero(value.ball - right):
        return
    if _holds_in_general(value, *(Relation(symbol(name), "integer") for name in names)):
        letters = listed([exercise.text(symbol(name)) for name in names])
        failing = next(_failing_equalities(value, names[0]), None)
        case = f"it fails when {exercise.condition(failing)}, which needs its own calculation; " if failing else ""
        taken = "was taken for a whole number" if len(names) == 1 else "were taken for whole numbers"
        yield f"{case}it looks as if {letters} {taken}, but the problem does not say so"


def _failing_equalities(value: Value, name: str) -> Iterator[Relation]:
    """Yields exceptions at which digits refute the answer, for a positive whole value of this parameter."""
    calculation = value.calculation
    if not (ends := calculation.ends):
        return
    others: dict[str, Expression] = dict.fromkeys(set(calculation.parameters) - {name}, ONE)
    for exception in _exceptions(calculation):
        zeros = real_zeros(collect(substitute(exception, others)), symbol(name), calculation.exercise.assumptions)
        for place in (each.place for each in zeros or () if isinstance(each.place.label, int)):
            values = {**others, name: place}
            point = {each: Fraction(given.label) for each, given in values.items()}
            if place.label <= 0 or not calculation.exercise.assumptions.allow(point, BITS):
                continue
            ball = digits_of(*(substitute(each, values) for each in (value.integrand, *ends)))
            if ball is not None and is_nonzero(ball - ball_at(value.answer, point)):
                yield Relation(exception if others else symbol(name) - place, "=")


def positive_only(value: Value) -> Iterator[str]:
    calculation = value.calculation
    positive = calculation.open_signs(calculation.parameters)
    if positive and value.is_constant and value.equals(calculation.value):
        conditions = [*positive, *(each for each in calculation.conditions if each.is_comparison)]
        if is_quotable(text := listed(list(map(value.exercise.condition, conditions)))):
            yield f"it is right when {text}, but not always"


def simple_failure(value: Value) -> Iterator[str]:
    """Names a parameter that the answer lacks, or simple values at which it is wrong."""
    calculation = value.calculation
    lacking = (name for name in calculation.parameters if name not in value.answer.symbols)
    rates = {name: derivative(calculation.value, name) for name in lacking if calculation.value}
    needed = (symbol(name) for name, rate in rates.items() if is_nonzero(calculation.ball(rate)))
    if names := [written(symbol(own)) for each in needed for own in value.exercise.in_callers_terms(each).symbols]:
        yield f"it does not depend on {listed(names)}, but the integral does"
    elif value.witness and all(each.denominator <= MAX_DENOMINATOR for each in value.witness.values()):
        point = listed([f"{value.text(symbol(name))} = {each}" for name, each in sorted(value.witness.items())])
        yield f"it is not the value of the integral when {point}"
