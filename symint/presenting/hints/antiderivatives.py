"""The table of diagnoses for a wrong antiderivative, with those that concern the answer as a whole."""

from collections.abc import Iterator

from symint.core.algebra.quotients import together
from symint.core.expression import EULER, MINUS_ONE, ONE, ZERO, Expression
from symint.core.expression.collecting import base_and_exponent, collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.sharing import sharing
from symint.core.numerics.balls import is_nonzero
from symint.presenting.hints import brackets, letters, places, terms
from symint.presenting.hints.diagnoses import Diagnosis, Role, diagnose
from symint.presenting.hints.exercise import Attempt, Exercise, are_close, without_bars
from symint.presenting.hints.notation import is_quotable
from symint.presenting.hints.workings import workings
from symint.verification.problem import Problem


@sharing()
def hint_for(problem: Problem, answer: Expression, typed: str = "") -> str | None:
    """Returns a hint for a refuted antiderivative, such as "its sign is wrong". `typed` is the answer's text."""
    return diagnose(TABLE, Attempt(Exercise.of(problem), answer, typed))


def _is(attempt: Attempt, function: Expression) -> bool:
    """Whether the answer is this function, but for its + C."""
    exercise, answer = attempt.exercise, attempt.without_constant
    return exercise.look_equal(answer, function) and exercise.integrates(derivative(function, "x"), answer)


def _unchanged(attempt: Attempt) -> Iterator[str]:
    if _is(attempt, attempt.integrand):
        yield "it is the integrand itself, which has not been integrated yet"


def _differentiated(attempt: Attempt) -> Iterator[str]:
    if _is(attempt, derivative(attempt.integrand, "x")):
        yield "the integrand was differentiated instead of integrated"


def _constant_as_a_variable(attempt: Attempt) -> Iterator[str]:
    """The power rule is used on a constant such as pi^2, which gives pi^3/3."""
    exercise, integrand = attempt.exercise, attempt.integrand
    base, exponent = base_and_exponent(collect(integrand))
    if "x" in integrand.symbols or (base.arguments and base is not EULER) or exponent is MINUS_ONE:
        return
    if distribute(attempt.without_constant - base ** (exponent + 1) / (exponent + 1)) is ZERO:
        name, variable = exercise.text(base), exercise.variable
        yield f"{name} was treated as the variable, but it is a constant: a constant k integrates to k{variable}"


def _factor(attempt: Attempt) -> Iterator[str]:
    ratio = attempt.exercise.ratio(attempt.slope, attempt.integrand)
    if ratio is None or ratio is ONE or (scope := attempt.scope_of(attempt.answer / ratio)) is None:
        return
    if ratio is MINUS_ONE:
        yield f"{scope}its sign is wrong"
    elif is_quotable(text := attempt.text(ratio)):
        text = f"({text})" if " + " in text or " - " in text else text
        yield f"{scope}it is off by a constant factor: its derivative is {text} times the integrand"
    else:
        yield f"{scope}it is off by a constant factor"


def _faulty_methods(attempt: Attempt) -> Iterator[str]:
    """An explanation by two kinds of slip is sought only if one kind gives none."""
    exercise, is_explained = attempt.exercise, False
    heights, slopes = exercise.profile(attempt.integrand), exercise.profile(attempt.slope)
    for group in workings(exercise) if any(slopes) else ():
        for working in group:
            expected = tuple(map(sum, zip(heights, *(step.error for step in working.steps), strict=True)))
            is_confirmed = are_close(expected, slopes) and exercise.scope(working.slope, attempt.answer) is not None
            if is_confirmed and (words := working.words(exercise)):
                is_explained = True
                yield words
        if is_explained:
            return


def _derivative(attempt: Attempt) -> Iterator[str]:
    exercise, point = attempt.exercise, places.failing_point(attempt)
    if not (point or is_nonzero(exercise.value(attempt.slope - attempt.integrand, exercise.places[0]))):
        return
    at_the_point = f" at {point}" if point else ""
    slope = derivative(without_bars(attempt.answer), "x")
    spellings = [distribute(slope), together(slope)] if slope.size < 200 else []
    text = min(map(attempt.text, spellings), key=len, default="")
    if text and is_quotable(text):
        yield f"its derivative is {text}, which is not the integrand: compare the two{at_the_point}"
    else:
        yield f"its derivative is not the integrand: differentiate it, and compare the two{at_the_point}"


TABLE: tuple[Diagnosis[Attempt], ...] = (
    Diagnosis(Role.WHOLE, brackets.missing_brackets),
    Diagnosis(Role.WHOLE, letters.wrong_letter),
    Diagnosis(Role.WHOLE, letters.no_formula),
    Diagnosis(Role.WHOLE, letters.wrong_variable),
    Diagnosis(Role.WHOLE, letters.not_substituted_back),
    Diagnosis(Role.WHOLE, letters.differential),
    Diagnosis(Role.WHOLE, letters.misplaced_constant),
    Diagnosis(Role.WHOLE, places.own_jump),
    Diagnosis(Role.WHOLE, letters.strange_letters),
    Diagnosis(Role.WHOLE, places.some_parameters),
    Diagnosis(Role.WHOLE, places.interval),
    Diagnosis(Role.FAULT, _unchanged),
    Diagnosis(Role.FAULT, letters.constant),
    Diagnosis(Role.FAULT, _factor),
    Diagnosis(Role.FAULT, terms.one_coefficient),
    Diagnosis(Role.CAUSE, _differentiated),
    Diagnosis(Role.CAUSE, letters.zeroth_power),
    Diagnosis(Role.CAUSE, _constant_as_a_variable),
    Diagnosis(Role.CAUSE, _faulty_methods),
    Diagnosis(Role.LAST, terms.several_coefficients),
    Diagnosis(Role.FAULT, terms.one_term),
    Diagnosis(Role.LAST, _derivative),
)
