"""The table of diagnoses for a wrong value of a definite integral. None of them tells the right value."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial

from symint.core.expression import INFINITIES, ZERO, Expression, X, substitute, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.sharing import memo, sharing
from symint.core.numerics.balls import is_nonzero, sign_of
from symint.core.syntax.names import is_plain_symbol
from symint.presenting.hints import multiple, parameters
from symint.presenting.hints.calculation import Calculation, Value
from symint.presenting.hints.diagnoses import Diagnosis, Role, diagnose
from symint.presenting.hints.exercise import as_rational, is_real
from symint.presenting.hints.letters import is_a_constant
from symint.presenting.hints.miscalculations import METHODS, Method, not_split
from symint.presenting.hints.notation import is_quotable, listed
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.integrals import Integral, is_approximate, order
from symint.verification.problem import Problem
from symint.verification.values.evaluations import Evaluation

MAX_FACTOR = 12  # the numerator and denominator of a ratio that is taken for a lost factor, and not for chance
MAX_PLACES = 30


@sharing()
def hint_for_value(
    problem: Problem,
    answer: Expression,
    worked_out: Evaluation,
    witness: Mapping[str, float | Fraction] | None = None,
    unit: Fraction | None = None,
) -> str | None:
    """Returns a hint for a refuted value. `worked_out` is what the verifier accepts about the integral.

    `witness` is where the verifier refuted it. `unit` is the worth of the last place, if it was written as a decimal.
    """
    point = {name: Fraction(each) for name, each in (witness or {}).items()}
    value = Value(calculation := Calculation.of(problem, worked_out), answer, unit, point)
    kept = value.without_constant.symbols
    added = [own for name, own in value.strangers.items() if is_a_constant(own) and name not in kept]
    if not added or not kept <= set(calculation.parameters):
        return _diagnosed(value)
    number = substitute(answer, dict.fromkeys(added, ZERO))
    rest = Value(calculation, number, _last_place(number), {})
    words = f"a definite integral has no + {added[0]}, since the constant cancels in the subtraction"
    is_right = (right := calculation.right_ball) is not None and rest.agrees_with(right)
    return f"{words}; besides, {more}" if not is_right and (more := _diagnosed(rest)) else words


def _diagnosed(value: Value) -> str | None:
    return diagnose(TABLE, value, is_doubtful=value.is_commonplace and not value.calculation.diverges_at)


def _last_place(number: Expression) -> Fraction | None:
    """Returns the worth of the last place of a fraction that may have been written as a decimal."""
    places = range(1, MAX_PLACES) if isinstance(number.label, Fraction) else ()
    return next((Fraction(1, 10**count) for count in places if (number.label * 10**count).denominator == 1), None)


def _divergence(value: Value) -> Iterator[str]:
    calculation, exercise = value.calculation, value.exercise
    if not calculation.diverges_at:
        return
    place = calculation.diverges_at[1]
    if not calculation.ends or is_approximate(place) or not is_quotable(text := exercise.text(place)):
        yield "the integral diverges, so it has no value"
    elif place in INFINITIES:
        yield f"the integral diverges: it does not approach a finite value as {exercise.variable} → {text}"
    else:
        yield f"the integrand blows up at {exercise.variable} = {text}, and the integral diverges there"


def _pole_ignored(value: Value) -> Iterator[str]:
    calculation = value.calculation
    if not (calculation.diverges_at and calculation.ends and value.is_constant):
        return
    (low, high), integrand = calculation.ends, value.integrand
    is_inside = calculation.diverges_at[1] not in (low, high, *INFINITIES)
    if is_inside and any(value.equals(calculation.rise(each)) for each in calculation.antiderivatives):
        yield f"{calculation.difference} was used across that point, but that needs a continuous integrand"
    elif value.answer is collect(low + high) is distribute(integrand + substitute(integrand, {"x": -X})) is ZERO:
        yield "the two halves were cancelled against each other, but each must converge by itself"


def _limits_not_put_in(value: Value) -> Iterator[str]:
    exercise, calculation = value.exercise, value.calculation
    if not (left := [name for name in calculation.bound if name in value.answer.symbols]):
        return
    letters = listed([exercise.text(symbol(name)) for name in left])
    if calculation.ends and exercise.scope(exercise.integrand, value.answer) is not None:
        yield f"it is an antiderivative F, but the limits were not put in: the value is {calculation.difference}"
    else:
        yield f"it still contains {letters}, but the value does not depend on {letters} once the limits are put in"


def _strange_letters(value: Value) -> Iterator[str]:
    if value.strangers:
        wanted = "may contain only the problem's own letters" if value.calculation.parameters else "is a number"
        text = listed([value.text(symbol(name)) for name in value.strangers])
        if all(map(is_plain_symbol, value.strangers.values())) and is_quotable(text):
            yield f"it contains {text}, but the value of this integral {wanted}"
        else:
            yield f"it is not a formula that can be worked out: the value of this integral {wanted}"


def _sign(value: Value) -> Iterator[str]:
    calculation = value.calculation
    if value.is_constant and (right := calculation.right_ball) is not None and is_nonzero(right):
        is_negated = value.equals(-calculation.value) if calculation.value else value.agrees_with(-right)
        yield from ["its sign is wrong"] if is_negated else []


def _factor(value: Value) -> Iterator[str]:
    """Any two fractions differ by a factor, so this is told only of a value that is no fraction."""
    calculation = value.calculation
    if not (value.is_constant and calculation.value and (right := calculation.right_ball) is not None):
        return
    is_fraction = as_rational(right) is not None and not calculation.value.symbols
    if is_fraction or not (ratio := as_rational(value.ball / right)) or ratio == 1:
        return
    if max(abs(ratio.numerator), ratio.denominator) <= MAX_FACTOR and value.equals(ratio * calculation.value):
        yield "it is off by a constant factor"


def _impossible_sign(value: Value) -> Iterator[str]:
    calculation = value.calculation
    if not calculation.ends or calculation.parameters or value.answer.symbols or not is_real(value.ball):
        return
    right = calculation.right_ball
    if right is not None and (side := sign_of(right.real)) and sign_of(value.ball.real) == -side:
        integral, case = Integral(collect(value.integrand), *calculation.ends), Case(calculation.known, {})
        if order(*calculation.ends, case) < 0 and integral.plain_sign(integral.integrand, case) == side:
            word = "negative" if side > 0 else "positive"
            yield f"it is {word}, but the integrand is never {word} between the limits"


def _miscalculated(method: Method, value: Value) -> Iterator[str]:
    """So many mistakes give 0 that it points to none of them, but for a failure to split the integral."""
    calculation = value.calculation
    if not (calculation.ends and value.is_constant) or (right := calculation.right_ball) is None:
        return
    if not (is_nonzero(value.ball) or method is not_split):
        return
    if (calculation, method) not in (known := memo("miscalculations")):
        results = ((result, words) for result, words in method(calculation, *calculation.ends) if result)
        known[calculation, method] = [each for each in results if not calculation.ball(each[0]).overlaps(right)]
    yield from (words for result, words in known[calculation, method] if value.equals(result))


def _last_resort(value: Value) -> Iterator[str]:
    calculation = value.calculation
    right = calculation.right_ball if value.is_constant else None
    if calculation.parameters:
        yield from parameters.simple_failure(value)
        yield "it is not the value of the integral: try the problem with simple numbers in place of the letters"
    elif right is not None and is_real(right) and value.ball.is_finite() and not is_real(value.ball):
        yield "it is not a real number, but the integral is"
    elif right is not None and is_real(right) and (side := sign_of((value.ball - right).real)):
        advice = ": check the antiderivative by differentiating it, and then the arithmetic at both limits"
        has_antiderivative = calculation.ends and calculation.antiderivatives
        yield f"it is too {'large' if side > 0 else 'small'}{advice if has_antiderivative else ''}"


TABLE: tuple[Diagnosis[Value], ...] = (
    Diagnosis(Role.FAULT, _divergence),
    Diagnosis(Role.CAUSE, _pole_ignored),
    Diagnosis(Role.CAUSE, multiple.unfinished),
    Diagnosis(Role.WHOLE, _limits_not_put_in),
    Diagnosis(Role.WHOLE, _strange_letters),
    Diagnosis(Role.WHOLE, parameters.special_case),
    Diagnosis(Role.WHOLE, parameters.whole_numbers_only),
    Diagnosis(Role.WHOLE, parameters.positive_only),
    Diagnosis(Role.FAULT, _sign),
    Diagnosis(Role.FAULT, _factor),
    Diagnosis(Role.FAULT, _impossible_sign),
    *(Diagnosis(Role.CAUSE, partial(_miscalculated, method)) for method in METHODS),
    Diagnosis(Role.CAUSE, multiple.miscalculated),
    Diagnosis(Role.LAST, _last_resort),
)
