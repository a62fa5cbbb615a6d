"""Visits the cases of an integral's parameters, and has a solver and the checker settle each."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import count
from typing import TypeAlias

from symint.budget import at_most
from symint.core.expression import (
    INFINITIES,
    Number,
    nodes,
    symbol,
)
from symint.core.expression.collecting import distribute
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation, is_linear
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.oracle import Oracle
from symint.verification.values.checker import Checker
from symint.verification.values.gaps import gaps_of
from symint.verification.values.joining import is_closed_end, join, with_closed_ends
from symint.verification.values.outcomes import Outcome, Question
from symint.verification.values.products import merger_of
from symint.verification.values.regions import holds, settings_of
from symint.verification.values.shifts import change_of
from symint.verification.values.starts import with_real_integrand
from symint.verification.values.symmetries import Mirror, mirrors_of, unfolded
from symint.verification.wording import reworded

MAX_CASES, MAX_FAILURES = 16, 2
MAX_IN_VAIN = 7  # cases in a row that have no value
CHANGED_SHARE = 0.85  # of the time that is left, for the integral after its variable is shifted or scaled
CLOSING_SHARE = 0.3  # of the time that is left, for the ends of the value's range
MAX_DEPTH = 2  # of special cases within special cases

Solver: TypeAlias = Callable[[Checker], None]  # it submits certificates to the checker


def evaluate(question: Question, solver: Solver, depth: int = 0) -> Outcome:
    if not question.integral.symbols:
        return settle(question, {}, solver)
    if merger := merger_of(question):
        return merger.undone(evaluate(merger.of(question), solver, depth))
    if change := change_of(question):
        found = Outcome()
        with at_most(CHANGED_SHARE):
            found = evaluate(change.of(question), solver, depth)
        if found.value is not None:
            return change.undone(found, question.integral)
    return _Survey(question, solver, depth).outcome()


def settle(question: Question, setting: Point, solver: Solver) -> Outcome:
    """Returns the outcome in the case of one setting."""
    oracle = Oracle(question.assumptions, setting)
    try:
        checker = Checker(question, oracle)
    except FAILS:
        return Outcome(conditions=oracle.case.findings.conditions, setting=setting)
    solver(checker)
    return checker.outcome


class _Survey:
    def __init__(self, question: Question, solver: Solver, depth: int) -> None:
        self._question, self._solver, self._depth, self._assumptions = question, solver, depth, question.assumptions
        self._cases: list[Outcome] = []

    def outcome(self) -> Outcome:
        while not self._valued and len(self._cases) - len(self._divergent) < MAX_FAILURES and self._explore():
            pass
        mirrors = self._fold()
        with at_most(0.6), suppress(*FAILS):
            while self._valued and self._is_promising and self._explore():
                pass
        chosen = self._valued or (self._divergent if self._divergent == self._cases else [])
        prepared = [self._with_gaps(case) for case in chosen[:1]]
        with at_most(0.3):
            prepared.extend(map(self._with_gaps, chosen[1:]))
        outcome = self._joined([case for case, _ in prepared])
        # A row of poles cuts endlessly many cells, so it is left out only after the cases are joined.
        rows = [each for _, found in prepared for each in found]
        outcome = replace(outcome, conditions=list(dict.fromkeys([*outcome.conditions, *rows]))) if rows else outcome
        if outcome.value is not None and self._question.wants_all_signs and not self._depth:
            with at_most(CLOSING_SHARE), suppress(*FAILS):
                outcome = with_closed_ends(self._question, outcome, partial(self._special, must_converge=True))
        return unfolded(outcome, mirrors, self._assumptions)

    def _fold(self) -> list[Mirror]:
        """Leaves out the negative values of each parameter in which the integral is even or odd, and returns those."""
        if not self._valued or self._valued[0].holds_for_all_limits:
            return []
        if mirrors := mirrors_of(self._question, self._valued[0]):
            self._assumptions = self._assumptions.given(*(Relation(symbol(each.name), ">=") for each in mirrors))
            self._question = self._question._replace(assumptions=self._assumptions)
        return mirrors

    def _with_gaps(self, case: Outcome) -> tuple[Outcome, list[Relation]]:
        """Returns the case without the single poles of its value, and conditions that leave out its rows of poles.

        A pole in the variable of an outer integral does not matter to it, and none does to a comparison with another
        formula.
        """
        if self._question.claim is not None or self._question.is_for_claims:
            return case, []
        if not (outer := self._question.outer):
            with at_most(0.2), suppress(*FAILS):  # cases are joined only at an edge that they write in the same way
                case = replace(case, conditions=reworded(case.conditions, self._assumptions.relations))
        if case.holds_for_all_limits:
            return case, []
        with suppress(*FAILS):
            points, rows = gaps_of(case, self._question.integral, self._assumptions, outer)
            return replace(case, conditions=[*case.conditions, *points]), rows
        return case, []

    def _joined(self, chosen: list[Outcome]) -> Outcome:
        conditions = (each for case in chosen for each in case.conditions)
        if len(chosen) > 1 or any(not each.side or is_closed_end(each, self._assumptions) for each in conditions):
            with at_most(0.85):
                for length in range(len(chosen), 0, -1):
                    with suppress(*FAILS):
                        if joined := join(self._question, chosen[:length], self._special):
                            return joined
        return chosen[0] if chosen else Outcome()

    @property
    def _valued(self) -> list[Outcome]:
        return [case for case in self._cases if case.value is not None]

    @property
    def _divergent(self) -> list[Outcome]:
        return [case for case in self._cases if case.diverges_at is not None]

    @property
    def _is_promising(self) -> bool:
        """Whether a further case is worth trying, after those that gave no value."""
        failures = sum(not case.is_settled for case in self._cases)
        return failures <= MAX_FAILURES and any(case.value is not None for case in self._cases[-MAX_IN_VAIN:])

    def _special(self, integral: Integral, assumptions: Assumptions, must_converge: bool = False) -> Outcome:
        """Settles the integral on an edge of the cases. If asked, no method is tried unless it converges there."""

        def solver(checker: Checker) -> None:
            if not must_converge or checker.converges:
                self._solver(checker)

        if self._depth < MAX_DEPTH:
            given = self._question.antiderivatives and []
            question = self._question._replace(
                integral=integral, assumptions=assumptions, bits=0, antiderivatives=given
            )
            with at_most(0.5):
                return evaluate(question, solver, self._depth + 1)
        return Outcome()

    def _is_new(self, setting: Point) -> bool:
        return not any(holds(case.conditions, setting) for case in self._cases)

    def _is_reversed(self, setting: Point) -> bool:
        low, high = self._question.integral.ends
        return {low, high}.isdisjoint(INFINITIES) and not holds([Relation(high - low, ">=")], setting)

    def _explore(self) -> bool:
        """Settles one more case, if there is one."""
        if len(self._cases) == MAX_CASES or not all(case.conditions for case in self._cases):
            return False
        integral = self._question.integral
        edges = dict.fromkeys(each.expression for case in self._cases for each in case.conditions)
        if not edges and {*integral.ends}.isdisjoint(INFINITIES):
            edges = dict.fromkeys(filter(lambda width: width.symbols, [distribute(integral.high - integral.low)]))
        new: list[Point] = []
        with suppress(*FAILS):  # no cells can be cut along the order of a special function
            new = list(filter(self._is_new, settings_of(self._assumptions, integral.symbols, edges)[0]))
        if not new and (plain := [edge for edge in edges if is_linear(edge)]) and len(plain) < len(edges):
            new = list(filter(self._is_new, settings_of(self._assumptions, integral.symbols, plain)[0]))
        if (setting := min(new, key=self._is_reversed, default=None)) is None:
            return False
        if not self._cases:
            with suppress(*FAILS):
                setting = with_real_integrand(setting, integral, self._assumptions)
        found = settle(self._question, setting := self._without_coincidences(setting), self._solver)
        if not found.is_settled:  # a failure says nothing about the other cells
            sides = (Relation(edge, side) for edge in edges if self._cases for side in "<>")
            found = replace(found, conditions=[*found.conditions, *(each for each in sides if holds([each], setting))])
        self._cases.append(found)
        return True

    def _without_coincidences(self, setting: Point) -> Point:
        """Small whole numbers make coincidences, and so do those that the integral holds already."""
        own = {abs(node.label) for node in nodes(*self._question.integral) if isinstance(node, Number)}
        unused = (whole for whole in count(7, 4) if whole not in own)
        pairs = zip(sorted(self._assumptions.integers & setting.keys()), unused, strict=False)
        larger = {**setting, **{name: Fraction(whole) * (-1 if setting[name] < 0 else 1) for name, whole in pairs}}
        return larger if holds(self._assumptions.relations, larger) and self._is_new(larger) else setting
