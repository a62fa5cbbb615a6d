"""What the diagnoses work with: an exercise, which is worked out once for a class, and one student's attempt at it."""

import cmath
from collections.abc import Hashable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

from flint import acb

from symint.budget import OutOfTimeError, uncounted
from symint.caching import cached_property
from symint.core.algebra.quotients import together
from symint.core.expression import Call, Expression, X, add, call, nodes, number, rename, terms_of
from symint.core.expression.collecting import collect, distribute, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.sharing import memo
from symint.core.numerics.balls import Point, is_nonzero, midpoint, value_at
from symint.core.numerics.points import generic_setting
from symint.core.numerics.precision import precision
from symint.core.syntax.names import standard_names
from symint.presenting.hints.notation import written, written_relation
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.verification.problem import Problem
from symint.verification.verifier import accepts, judge

BITS = 128
EFFORT = 1_500  # rules tried, in looking for a right answer
MAX_TRIES = 2
MAX_DENOMINATOR = 10**4  # of a number that is recognised from its digits
PROBE_COUNT = 3  # places at which a diagnosis must look right before the verifier is asked

_TOLERANCE = 1e-9
_SPREAD = [Fraction(each, 2**12) for each in (2987, 9571, 1291, 5503, 3671, 7013, 2039, 11117)]
_PLACES = [scale * each for scale in (1, 8, Fraction(1, 8), -1, -8, 64) for each in _SPREAD]

Profile: TypeAlias = tuple[complex, ...]  # a function's values at the probes


class Exercise:
    """An integrand in the standard names, with x for its variable. `names` leads there from the caller's."""

    def __init__(self, problem: Problem) -> None:
        used = problem.integrand.symbols.union(
            problem.parameters,
            (each.variable for each in problem.limits),
            *(each.expression.symbols for each in problem.assumptions),
        )
        self.problem = problem
        self.names = standard_names(used, problem.limits[0].variable if problem.limits else problem.variable)
        self.callers_names = {standard: own for own, standard in self.names.items()}
        self.integrand = rename(problem.integrand, self.names)
        self.relations = [each.mapped(lambda side: rename(side, self.names)) for each in problem.assumptions]
        self.parameters = sorted(self.callers_names.keys() - {"x"})
        self.setting = generic_setting(frozenset(self.parameters))

    @staticmethod
    def of(problem: Problem) -> "Exercise":
        """All answers of one batch share it."""
        known: dict[Hashable, Exercise] = memo("exercises")
        key = problem.integrand, problem.variable, problem.limits, problem.assumptions, *problem.halves.items()
        return known.get(key) or known.setdefault(key, Exercise(problem))

    @property
    def variable(self) -> str:
        return self.text(X)

    def in_callers_terms(self, expression: Expression, strangers: Mapping[str, str] | None = None) -> Expression:
        renamed = rename(expression, {**self.callers_names, **(strangers or {})})
        return self.problem.in_callers_terms(renamed)

    def text(self, expression: Expression) -> str:
        return written(self.in_callers_terms(expression))

    def condition(self, relation: Relation) -> str:
        return written_relation(relation.mapped(self.in_callers_terms))

    @cached_property
    def assumptions(self) -> Assumptions:
        return Assumptions.of(self.relations)

    @cached_property
    def right_answer(self) -> Expression | None:
        """An antiderivative of the integrand, if one is found. It is not verified, so it only suggests diagnoses."""
        return antiderivative(collect(self.integrand))

    @cached_property
    def places(self) -> list[Fraction]:
        """Generic values of x at which the integrand is real, if there are any. Positive ones come first."""
        found = []
        for place in _PLACES:
            found += [place] if self.is_real_at(place) and self.assumptions.allow({"x": place}, BITS) else []
            if len(found) == len(_SPREAD):
                break
        return found if len(found) >= PROBE_COUNT else _SPREAD

    def is_real_at(self, place: Fraction) -> bool:
        return is_real(self.value(self.integrand, place))

    def value(self, expression: Expression, place: Fraction) -> acb:
        """A letter that the exercise lacks gets a generic value too."""
        others = generic_setting(expression.symbols.difference(self.callers_names))
        return ball_at(expression, {**{name: 3 * each for name, each in others.items()}, **self.setting, "x": place})

    def profile(self, expression: Expression) -> Profile:
        return tuple(complex(self.value(expression, place)) for place in self.places[:PROBE_COUNT])

    def look_equal(self, first: Expression, second: Expression) -> bool:
        pairs = ((self.value(first, each), self.value(second, each)) for each in self.places[:PROBE_COUNT])
        return all(one.is_finite() and other.is_finite() and one.overlaps(other) for one, other in pairs)

    def ratio(self, above: Expression, below: Expression) -> Expression | None:
        """Returns the ratio of two functions if it looks constant, and is not zero."""
        pairs = [(self.value(above, each), self.value(below, each)) for each in self.places[:PROBE_COUNT]]
        with precision(BITS):
            first, *others = (top / bottom for top, bottom in pairs)
        if not (is_nonzero(first) and all(each.is_finite() and each.overlaps(first) for each in others)):
            return None
        if (rational := as_rational(first)) is not None:
            return number(rational)
        return exact if "x" not in (exact := together(above / below)).symbols else None

    def integrates(self, integrand: Expression, answer: Expression, *provided: Relation) -> bool:
        """Whether the verifier accepts the answer for this integrand, where the further conditions hold."""
        if not (provided or self.relations):
            return accepts(integrand, answer)
        return bool(judge(integrand, answer, "x", [*self.relations, *provided], is_draft=True))

    def scope(self, integrand: Expression, answer: Expression) -> str | None:
        """Returns "" if the verifier accepts the answer, "for x > 0, " if it does so there, and else None."""
        if not self.look_equal(derivative(answer, "x"), integrand):
            return None
        if self.integrates(integrand, answer):
            return ""
        is_positive = self.places[0] > 0 and self.integrates(integrand, answer, Relation(X, ">"))
        return f"for {self.variable} > 0, " if is_positive else None


class Response:
    """An answer in the exercise's names. `strangers` leads to the caller's names of the letters that it adds."""

    def __init__(self, exercise: Exercise, answer: Expression) -> None:
        own = {name: f"c{index}" for index, name in enumerate(sorted(answer.symbols - exercise.names.keys()))}
        self.exercise, self.integrand = exercise, exercise.integrand
        self.strangers = {standard: name for name, standard in own.items()}
        self.answer = rename(answer, exercise.names | own)

    def text(self, expression: Expression) -> str:
        return written(self.exercise.in_callers_terms(expression, self.strangers))

    @cached_property
    def without_constant(self) -> Expression:
        """The answer less its + C."""
        terms = terms_of(distribute(self.answer))
        return add(*(each for each in terms if not each.symbols or not each.symbols <= self.strangers.keys()))


class Attempt(Response):
    """An answer to an integral without limits. `typed` is its text, if it came as one."""

    def __init__(self, exercise: Exercise, answer: Expression, typed: str = "") -> None:
        super().__init__(exercise, answer)
        self.typed = typed

    @cached_property
    def slope(self) -> Expression:
        return derivative(self.answer, "x")

    def scope_of(self, mended: Expression) -> str | None:
        """Returns where the answer is right once it is mended, as `Exercise.scope` does."""
        return self.exercise.scope(self.integrand, mended)


def ball_at(expression: Expression, point: Point) -> acb:
    return value_at(to_primitives(expression), point, BITS)


def is_real(ball: acb) -> bool:
    return ball.is_finite() and ball.imag.contains(0)


def as_rational(ball: acb) -> Fraction | None:
    """Returns the simple fraction that a narrow ball holds, if there is one."""
    if not (ball.is_finite() and ball.rad() < 1e-10):
        return None
    guess = midpoint(ball.real).limit_denominator(MAX_DENOMINATOR)
    return guess if (ball * guess.denominator).contains(guess.numerator) else None


def are_close(first: Profile, second: Profile) -> bool:
    pairs = zip(first, second, strict=True)
    return all(cmath.isfinite(one) and cmath.isclose(one, other, rel_tol=_TOLERANCE) for one, other in pairs)


def varying_terms(expression: Expression) -> list[Expression]:
    return [each for each in terms_of(expression) if "x" in each.symbols]


def without_bars(expression: Expression) -> Expression:
    """log|u| has the derivative of log(u), which is easier to integrate again."""
    logarithms = (node for node in nodes(expression) if isinstance(node, Call) and node.label == "log")
    barred = (each for each in logarithms if isinstance(each.argument, Call) and each.argument.label == "Abs")
    return replaced(expression, {each: call("log", *each.argument.arguments) for each in barred})


def antiderivative(integrand: Expression, effort: int = EFFORT) -> Expression | None:
    """Returns the rules' answer for a collected integrand, unverified, if a short search finds one.

    A search that has twice run out of time fails at once after that, so that a whole class does not wait for it.
    """
    if "x" not in integrand.symbols:
        return collect(integrand * X)
    known: dict[tuple[Expression, int], Expression | None] = memo("antiderivatives for hints")
    if (key := (integrand, effort)) not in known:
        tries = memo("searches for hints")
        tries[key] = tries.get(key, 0) + 1
        if tries[key] > MAX_TRIES:
            raise OutOfTimeError
        known[key] = _search(integrand, effort)
    return known[key]


def _search(integrand: Expression, effort: int) -> Expression | None:
    with uncounted():  # These bring in NumPy, which `verify` can otherwise do without.
        from symint.presenting.respelling import spellings_of
        from symint.solving.search import quick

    with suppress(*GIVES_UP):
        found = quick.antiderivative(integrand, effort)
        return found and distribute(spellings_of(found, integrand)[0])
    return None
