"""The table of diagnoses for a wrong value of a definite integral. None of them tells the right value."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial

from symint.core.expression import INFINITIES, ZERO, Expression, X, nodes, substitute, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.sharing import memo, sharing
from symint.core.numerics.balls import is_nonzero, sign_of
from symint.presenting.hints.calculation import Calculation, Value
from symint.presenting.hints.diagnoses import Diagnosis, Role, diagnose
from symint.presenting.hints.exercise import as_rational, ball_at, is_real
from symint.presenting.hints.letters import is_a_constant
from symint.presenting.hints.miscalculations import METHODS, Method, bars_ignored
from symint.presenting.hints.notation import is_quotable, listed
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.integrals import Integral, order
from symint.verification.problem import Problem
from symint.verification.values.comparison import compare
from symint.verification.values.evaluations import Evaluation

MAX_FACTOR = 12  # the numerator and denominator of a ratio that is taken for a lost factor, and not for chance
MAX_DENOMINATOR = 64  # of a parameter's value that is simple enough to tell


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
    constants = [name for name, own in value.strangers.items() if is_a_constant(own) and own in answer.symbols]
    added = [value.strangers[name] for name in constants if name not in value.without_constant.symbols]
    if not added or value.answer.symbols & set(calculation.bound):
        return diagnose(TABLE, value)
    rest = Value(calculation, substitute(answer, dict.fromkeys(added, ZERO)), unit, {})
    words = f"a definite integral has no + {added[0]}, since the constant cancels in the subtraction"
    if rest.is_constant and rest.equals(calculation.value):
        return words
    return "; ".join(filter(None, [words, diagnose(TABLE[:-1], rest)]))


def _divergence(value: Value) -> Iterator[str]:
    calculation, exercise = value.calculation, value.exercise
    if not calculation.diverges_at:
        return
    name, place = calculation.diverges_at
    variable, text = exercise.text(symbol(name)), exercise.text(place)
    if not calculation.ends or not is_quotable(text) or place.size == 1 and len(text) > 12:
        yield "the integral diverges, so it has no value"
    elif place in INFINITIES:
        yield f"the integral diverges: it does not approach a finite value as {variable} → {text}"
    else:
        yield f"the integrand blows up at {variable} = {text}, and the integral diverges there"


def _pole_ignored(value: Value) -> Iterator[str]:
    calculation = value.calculation
    if not (calculation.diverges_at and calculation.ends and value.is_constant):
        return
    (low, high), integrand = calculation.ends, value.exercise.integrand
    is_inside = calculation.diverges_at[1] not in (low, high, *INFINITIES)
    if is_inside and any(value.equals(calculation.rise(each)) for each in calculation.antiderivatives):
        yield "F(upper limit) - F(lower limit) was used across that point, but it needs a continuous integrand"
    elif value.answer is ZERO and collect(low + high) is ZERO:
        if distribute(integrand + substitute(integrand, {"x": -X})) is ZERO:
            yield "the two halves were cancelled against each other, but each must converge by itself"


def _limits_not_put_in(value: Value) -> Iterator[str]:
    exercise, calculation = value.exercise, value.calculation
    if not (left := [name for name in calculation.bound if name in value.answer.symbols]):
        return
    letters = listed([exercise.text(symbol(name)) for name in left])
    if calculation.ends and exercise.scope(exercise.integrand, value.answer) is not None:
        yield "it is an antiderivative, but the limits were not put in: work out F(upper limit) - F(lower limit)"
    else:
        yield f"it still holds {letters}, but the value does not depend on {letters} once the limits are put in"


def _strange_letters(value: Value) -> Iterator[str]:
    if value.strangers:
        wanted = "may hold only the problem's own letters" if value.calculation.parameters else "is a number"
        text = listed([value.text(symbol(name)) for name in value.strangers])
        yield f"it holds {text if is_quotable(text) else 'letters'}, but the value of this integral {wanted}"


def _special_values(value: Value) -> Iterator[str]:
    """It is right for most parameters, or for positive ones."""
    calculation, exercise = value.calculation, value.exercise
    if not (value.is_constant and calculation.parameters and (right := calculation.value)):
        return
    equalities = (node for node in nodes(right) if node.label in ("Eq", "Ne") and node.arguments)
    exceptions = list(dict.fromkeys(distribute(node.arguments[0] - node.arguments[1]) for node in equalities))
    failing = [each for each in exceptions if _vanishes(value, each)]
    positive = [Relation(symbol(name), ">") for name in calculation.parameters]
    positive = [each for each in positive if calculation.known.ask(each) is Truth.UNKNOWN]
    place = f": it fails at {point}" if (point := _simple_witness(value)) else ""
    if failing and compare(value.answer, right, calculation.known.given(*(Relation(each, "!=") for each in exceptions))).is_equal:
        special = listed([exercise.condition(Relation(each, "=")) for each in failing])
        yield f"it is right in general, but not when {special}: that case needs its own calculation"
    elif positive and value.equals(right) and compare(value.answer, right, calculation.known.given(*positive)).is_equal:
        yield f"it is right when {listed([exercise.condition(each) for each in positive])}, but not always{place}"


def _vanishes(value: Value, expression: Expression) -> bool:
    return expression.symbols <= value.witness.keys() and ball_at(expression, value.witness).contains(0)


def _simple_witness(value: Value) -> str | None:
    if not value.witness or any(each.denominator > MAX_DENOMINATOR for each in value.witness.values()):
        return None
    return listed([f"{value.text(symbol(name))} = {each}" for name, each in sorted(value.witness.items())])


def _sign(value: Value) -> Iterator[str]:
    calculation = value.calculation
    if value.is_constant and (right := calculation.right_ball) is not None and is_nonzero(right):
        if value.equals(-calculation.value) if calculation.value else value.agrees_with(-right):
            yield "its sign is wrong"


def _factor(value: Value) -> Iterator[str]:
    """Any two fractions differ by a factor, so this is told only of a value that is no fraction."""
    calculation = value.calculation
    if not (value.is_constant and calculation.value and (right := calculation.right_ball) is not None):
        return
    ratio = as_rational(value.ball / right)
    if ratio and ratio != 1 and max(abs(ratio.numerator), ratio.denominator) <= MAX_FACTOR:
        if as_rational(right) is None or calculation.value.symbols:
            yield from ["it is off by a constant factor"] if value.equals(ratio * calculation.value) else []


def _impossible_sign(value: Value) -> Iterator[str]:
    calculation = value.calculation
    if not calculation.ends or calculation.parameters or value.answer.symbols or not is_real(value.ball):
        return
    right = calculation.right_ball
    if right is not None and (side := sign_of(right.real)) and sign_of(value.ball.real) == -side:
        integral = Integral(collect(value.exercise.integrand), *calculation.ends)
        case = Case(calculation.known, {})
        if order(*calculation.ends, case) < 0 and integral.plain_sign(integral.integrand, case) == side:
            word = "negative" if side > 0 else "positive"
            yield f"it is {word}, but the integrand is never {word} between the limits"


def _miscalculated(method: Method, value: Value) -> Iterator[str]:
    """Too many mistakes give 0 for that to point to any of them."""
    calculation = value.calculation
    if not (calculation.ends and value.is_constant) or calculation.diverges_at or calculation.right_ball is None:
        return
    if (calculation, method) not in (known := memo("miscalculations")):
        results = ((result, words) for result, words in method(calculation, *calculation.ends) if result)
        known[calculation, method] = [each for each in results if not calculation.ball(each[0]).overlaps(calculation.right_ball)]
    if is_nonzero(value.ball) or method is bars_ignored:
        yield from (words for result, words in known[calculation, method] if value.equals(result))


def _size(value: Value) -> Iterator[str]:
    calculation = value.calculation
    right = calculation.right_ball if value.is_constant else None
    if point := _simple_witness(value):
        yield f"it is not the value of the integral: compare the two at {point}"
    elif calculation.parameters:
        lacking = [name for name in calculation.parameters if name not in value.answer.symbols]
        if calculation.value and (names := [name for name in lacking if _depends_on(calculation, name)]):
            yield f"it does not depend on {listed([value.text(symbol(name)) for name in names])}, but the integral does"
        else:
            yield "it is not the value of the integral: try it with simple numbers in place of the letters"
    elif right is not None and is_real(right) and not value.ball.imag.contains(0):
        yield "it is not a real number, but the integral is"
    elif right is not None and is_real(right) and (side := sign_of((value.ball - right).real)):
        advice = ": check the antiderivative by differentiating it, and then the arithmetic at both limits"
        yield f"it is too {'large' if side > 0 else 'small'}{advice if calculation.ends and calculation.antiderivatives else ''}"


def _depends_on(calculation: Calculation, name: str) -> bool:
    return calculation.value is not None and is_nonzero(calculation.ball(derivative(calculation.value, name)))


TABLE: tuple[Diagnosis[Value], ...] = (
    Diagnosis(Role.FAULT, _divergence),
    Diagnosis(Role.CAUSE, _pole_ignored),
    Diagnosis(Role.WHOLE, _limits_not_put_in),
    Diagnosis(Role.WHOLE, _strange_letters),
    Diagnosis(Role.WHOLE, _special_values),
    Diagnosis(Role.FAULT, _sign),
    Diagnosis(Role.FAULT, _factor),
    Diagnosis(Role.FAULT, _impossible_sign),
    *(Diagnosis(Role.CAUSE, partial(_miscalculated, method)) for method in METHODS),
    Diagnosis(Role.LAST, _size),
)
