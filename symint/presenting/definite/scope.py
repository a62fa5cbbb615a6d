"""What a derivation knows about one integral's symbols, and how it writes them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import TypeVar

from symint.core.expression import INFINITY, MINUS_INFINITY, ONE, ZERO, Expression, X, rename, substitute, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.primitives import poles, to_primitives
from symint.core.syntax.bounds import Bounds
from symint.presenting.limit_notation import as_operand, put_in
from symint.presenting.narration import scaled, shown
from symint.presenting.steps import Written, equalities, integral, joined, sentence
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation, bearing_on
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.limits import is_continuous_at, limit
from symint.verification.values.regions import settings_of

Outcome = TypeVar("Outcome")

MAX_APART = 3


def case_for(relations: Sequence[Relation], names: frozenset[str], edges: Sequence[Expression] = ()) -> Case:
    """Returns a case under these relations, with a setting at which no symbol and no edge is zero."""
    known = Assumptions.of(relations)
    if not (names := names.union(*(each.expression.symbols for each in relations))):
        return Case(known, {})
    # Whole parameters would otherwise get the same value.
    pairs = combinations(map(symbol, sorted(known.integers)[:MAX_APART]), 2)
    apart = [first - second for first, second in pairs]
    settings, _ = settings_of(known, sorted(names), [*map(symbol, sorted(names)), *apart, *edges])
    if not settings:
        raise UndecidedError
    # Of the settings, one is preferred at which the edges are positive, such as the width of an interval.
    cases = (Case(known, setting) for setting in settings)
    return max(cases, key=lambda case: sum(case.approximately(each) > 0 for each in edges))


@dataclass(frozen=True)
class Scope:
    """Expressions are in the standard names, with x for the variable."""

    case: Case
    names: Mapping[str, str]  # those that are shown, by the standard ones
    taken: frozenset[str]  # the names that a new letter must not have
    spellings: Mapping[Expression, Expression]  # the caller's own, of a collected integrand

    @property
    def variable(self) -> str:
        return self.names["x"]

    def in_variable(self, letter: str) -> "Scope":
        return replace(self, names={**self.names, "x": letter}, taken=self.taken | {letter}, spellings={})

    def free_letter(self, *wanted: str) -> str:
        numbered = (f"{wanted[0]}{index}" for index in range(1, len(self.taken) + 2))
        return next(each for each in (*wanted, *numbered) if each not in self.taken)

    def shown(self, expression: Expression) -> Expression:
        return self.spellings.get(expression) or shown(expression, self.names)

    def standard(self, expression: Expression) -> Expression:
        """Undoes `shown`. A limit may hold a parameter that has the variable's name, but this expression does not."""
        return collect(rename(expression, {own: name for name, own in self.names.items()} | {self.variable: "x"}))

    def write(self, expression: Expression) -> Written:
        return Written.of(self.shown(expression))

    def equation(self, *sides: Expression | Written) -> Written:
        return equalities(each if isinstance(each, Written) else self.write(each) for each in sides)

    def times(self, factor: Expression, line: Written) -> Written:
        return line if factor is ONE else scaled(self.shown(factor), as_operand(line))

    def bounds(self, low: Expression, high: Expression) -> Bounds:
        return Bounds(self.variable, shown(low, self.names), shown(high, self.names))

    def integral(self, given: Integral) -> Written:
        return integral(self.shown(given.integrand), self.bounds(*given.ends))

    def put_in(self, function: Expression, place: Expression) -> Written:
        return put_in(self.shown(function), self.variable, shown(place, self.names))

    def stretch(self, piece: Integral) -> Written:
        """Writes the inequalities that put the variable between the limits."""
        if piece.high is INFINITY and piece.low is not MINUS_INFINITY:
            return joined(">", [self.write(X), self.write(piece.low)])
        sides = (each for each in (piece.low, X, piece.high) if each is not MINUS_INFINITY)
        return joined("<", list(map(self.write, sides)))

    def relations_on(self, expression: Expression) -> list[Relation]:
        """Returns what is assumed about an expression's parameters, in the names that are shown."""
        relations = bearing_on(expression.symbols - {"x"}, self.case.assumptions.relations)
        return [each.mapped(lambda side: rename(side, self.names)) for each in relations]

    def value_at(self, function: Expression, place: Expression) -> Expression:
        return distribute(simplify(substitute(function, {"x": place}), self.case))

    def is_assumed(self, relation: Relation) -> bool:
        return self.case.assumptions.ask(relation) is Truth.TRUE

    def surely(self, decide: Callable[[], Outcome]) -> Outcome | None:
        """Returns what is decided, or None if that fails or holds for only some of the parameters."""
        with self.case.attempt() as findings, suppress(*FAILS):
            outcome = decide()
            if all(map(self.is_assumed, findings.conditions)):
                return outcome
        return None

    def sign(self, constant: Expression) -> int | None:
        """Returns its sign, if that is the same for all of the parameters."""
        return self.surely(partial(self.case.sign, constant))

    def are_equal(self, first: Expression, second: Expression, case: Case | None = None) -> bool:
        """Whether two values agree at the setting. This guards a line that was derived, and derives none."""
        ball = (case or self.case).ball(first - second)
        return bool(ball.is_finite() and ball.contains(0))

    def is_undefined_at(self, function: Expression, place: Expression) -> bool:
        """Whether putting the place in surely divides by zero, or takes the logarithm of zero."""
        vanishes = (self.surely(partial(self.value_at, pole, place)) is ZERO for pole in poles(to_primitives(function)))
        return not self._has_a_value(function, place) and any(vanishes)

    def is_continuous_at(self, function: Expression, place: Expression, side: int) -> bool:
        """Whether the function's value at a finite place is surely its limit from one side."""
        if self.surely(lambda: is_continuous_at(function, place, self.case)):
            return True
        return self.limit_is_value(function, place, side) is True

    def limit_is_value(self, function: Expression, place: Expression, side: int) -> bool | None:
        """Compares a limit from one side with the value there. Returns None if either is not known."""

        def decide() -> bool:
            found = limit(function, place, side, self.case)
            return found.kind == "finite" and self.are_equal(found.value, self.value_at(function, place))

        return self.surely(decide) if self._has_a_value(function, place) else None

    def _has_a_value(self, function: Expression, place: Expression) -> bool:
        """Whether it is seen to be finite at the setting. Nothing is simplified, so 0*log(0) has no value."""
        with suppress(*FAILS):
            return bool(self.case.ball(substitute(function, {"x": place})).is_finite())
        return False


def listed(relations: Sequence[Relation]) -> Written:
    # `\mathbb` needs more than amsmath, so a membership is put in words.
    written = [
        Written(str(each), each.to_latex())
        if each.is_comparison
        else sentence(Written.of(each.expression), f" {each.operator}")
        for each in relations
    ]
    return Written(", ".join(each.text for each in written), r", \; ".join(each.latex for each in written))
