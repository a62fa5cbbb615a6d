"""What the diagnoses of a value work with: a definite integral, which a class shares, and one student's value."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction

from flint import acb

from symint.caching import cached_property
from symint.core.expression import INFINITIES, ZERO, Expression, add, rename, substitute, symbol, terms_of
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.sharing import memo
from symint.core.numerics.balls import Point, midpoint
from symint.presenting.hints.exercise import Exercise, Response, antiderivative, ball_at, is_real
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.limits import limit
from symint.reasoning.oracle import Oracle
from symint.verification.problem import Problem
from symint.verification.values.checker import Checker
from symint.verification.values.comparison import compare
from symint.verification.values.evaluations import Evaluation
from symint.verification.values.outcomes import Question
from symint.verification.values.regions import settings_of

DIGITS_BITS = 48  # of an integral that has no closed form
MAX_COMMONPLACE = 12
MIN_FIGURES = 3  # a decimal with fewer would match too many wrong values by chance


def digits_of(integrand: Expression, low: Expression, high: Expression) -> acb | None:
    """Encloses an integral in x that has no parameters."""
    question = Question(Integral(collect(integrand), distribute(low), distribute(high)), Assumptions.of())
    estimate = Checker(question, Oracle(question.assumptions, {})).digits(DIGITS_BITS)
    return estimate.value if estimate else None


class Calculation:
    """A definite integral in an exercise's names. It has `ends` if it is a single one, whose limits lack x."""

    def __init__(self, problem: Problem, worked_out: Evaluation) -> None:
        variables = [each.variable for each in problem.limits]
        self.exercise = exercise = Exercise.of(problem)
        names = exercise.names
        self.parameters = sorted(names[name] for name in problem.parameters)
        self.bound = [names[name] for name in variables if name not in problem.parameters]
        self.conditions = [each.mapped(lambda side: rename(side, names)) for each in worked_out.conditions]
        is_checked = worked_out.check != "recognised"
        self.value = worked_out.value and rename(worked_out.value, names) if is_checked else None
        self.diverges_at: tuple[str, Expression] | None = None
        if worked_out.diverges_at and is_checked and not any(each.side for each in self.conditions):
            self.diverges_at = names.get(worked_out.diverges_at[0], ""), rename(worked_out.diverges_at[1], names)
        self.rewriting = worked_out.rewriting
        self.ends: tuple[Expression, Expression] | None = None
        if self.bound == ["x"] and len(variables) == 1 and not problem.principal_value:
            self.ends = rename(problem.limits[0].low, names), rename(problem.limits[0].high, names)
        self._at_ends: dict[tuple[Expression, Expression], Expression | None] = {}

    @staticmethod
    def of(problem: Problem, worked_out: Evaluation) -> "Calculation":
        """All answers of one batch share it."""
        key = Exercise.of(problem), problem.principal_value, worked_out.value, worked_out.diverges_at
        if key not in (known := memo("calculations")):
            known[key] = Calculation(problem, worked_out)
        calculation: Calculation = known[key]
        return calculation

    @cached_property
    def known(self) -> Assumptions:
        return Assumptions.of([*self.exercise.relations, *self.conditions])

    @cached_property
    def setting(self) -> Point:
        """Generic values of the parameters for which the right value holds, and positive ones if possible."""
        names = frozenset(self.parameters).union(*(each.symbols for each in self.known.compared))
        settings = settings_of(self.known, names, ())[0] if names else []
        return settings[0] if settings else self.exercise.setting

    @cached_property
    def difference(self) -> str:
        """The text "F(2) - F(1)", or words in place of limits that are infinite or long."""
        texts = [self.exercise.text(end) for end in self.ends or () if end not in INFINITIES]
        low, high = texts if len(texts) == 2 and max(map(len, texts)) < 12 else ("lower limit", "upper limit")
        return f"F({high}) - F({low})"

    def open_signs(self, names: Iterable[str]) -> list[Relation]:
        """Returns a > 0 for each of these parameters that is positive at the setting, but not known to be so."""
        signs = (Relation(symbol(name), ">") for name in names if self.setting.get(name, 0) > 0)
        return [each for each in signs if self.known.ask(each) is Truth.UNKNOWN]

    def ball(self, constant: Expression) -> acb:
        return ball_at(constant, {**self.exercise.setting, **self.setting})

    @cached_property
    def right_ball(self) -> acb | None:
        """Encloses the right value at the setting."""
        if self.value is not None:
            return self.ball(self.value)
        if self.parameters or self.diverges_at or not self.ends:
            return None
        return digits_of(self.exercise.integrand, *self.ends)

    @cached_property
    def antiderivatives(self) -> list[Expression]:
        """Spellings that a student may have found. They are confirmed, and may differ by a constant."""
        exercise, found = self.exercise, [self.exercise.right_answer]
        with suppress(*FAILS):
            parts = [antiderivative(term) for term in terms_of(expand(exercise.integrand, "x"))[:8]]
            found += [collect(add(*filter(None, parts)))] if all(parts) else []
        return [each for each in dict.fromkeys(found) if each and exercise.scope(exercise.integrand, each) is not None]

    def at(self, function: Expression, place: Expression, side: int = 1) -> Expression | None:
        """Returns a function's value at a place, or else its finite limit from the right (1) or the left (-1)."""
        if (function, place) not in self._at_ends:
            self._at_ends[function, place] = self._at(function, place, side)
        return self._at_ends[function, place]

    def _at(self, function: Expression, place: Expression, side: int) -> Expression | None:
        with suppress(*FAILS):
            if place not in INFINITIES and self.ball(value := substitute(function, {"x": place})).is_finite():
                return value
        with suppress(*FAILS):
            side = side if place not in INFINITIES else 1 - 2 * INFINITIES.index(place)
            found = limit(collect(function), place, side, Case(self.known, self.setting))
            return found.value if found.kind == "finite" else None
        return None

    def rise(self, function: Expression, ends: tuple[Expression, Expression] | None = None) -> Expression | None:
        """Returns F(b) - F(a), whatever lies between the limits."""
        if not (ends := ends or self.ends):
            return None
        low, high = self.at(function, ends[0], 1), self.at(function, ends[1], -1)
        return high - low if low and high else None


class Value(Response):
    """A wrong value. If it was written as a decimal, `unit` is the worth of its last place."""

    def __init__(
        self, calculation: Calculation, answer: Expression, unit: Fraction | None, witness: Mapping[str, Fraction]
    ) -> None:
        super().__init__(calculation.exercise, answer)
        self.calculation, self.unit = calculation, unit
        self.witness = {self.exercise.names[name]: witness[name] for name in witness if name in self.exercise.names}

    @property
    def is_constant(self) -> bool:
        """Whether it has no letters but the problem's parameters."""
        return self.answer.symbols <= set(self.calculation.parameters)

    @property
    def is_commonplace(self) -> bool:
        """Whether it is a small whole number, which so many mistakes give that a match is weak evidence."""
        label = collect(self.answer).label
        return isinstance(label, int) and abs(label) <= MAX_COMMONPLACE

    @cached_property
    def ball(self) -> acb:
        return self.calculation.ball(self.answer)

    def agrees_with(self, ball: acb) -> bool:
        """Whether it is that number at the setting. A decimal may be that number rounded, or cut off."""
        if not (ball.is_finite() and self.ball.is_finite() and ball.rad() < 1e-10 * (1 + abs(complex(ball)))):
            return False
        if self.unit and is_real(ball) and is_real(self.ball):
            given = midpoint(self.ball.real)
            if abs(given) + self.unit / 2 >= self.unit * 10 ** (MIN_FIGURES - 1):
                return abs(midpoint(ball.real) - given) < self.unit
        return self.ball.overlaps(ball)

    def equals(self, other: Expression | None) -> bool:
        """Returns whether the student's value equals `other`.

        Numbers are compared as balls. Formulas must be shown equal for all parameters with the setting's signs.
        """
        calculation = self.calculation
        if other is None or not self.agrees_with(calculation.ball(other)):
            return False
        names = sorted(self.answer.symbols | other.symbols)
        if not names or distribute(self.answer - other) is ZERO:
            return True
        known = calculation.known.given(*calculation.open_signs(names))
        return compare(self.answer, other, known).is_equal
