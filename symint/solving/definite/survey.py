"""Settles an integral case by case, and joins the cases into one answer with its conditions."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from symint.budget import at_most
from symint.core.algebra.quotients import together
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import INFINITIES, ONE, ZERO, Expression, Symbol, call, multiply, substitute, symbol
from symint.core.expression.collecting import collect, distribute, replaced
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Point
from symint.errors import InputError
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral
from symint.solving.definite.attempt import settle
from symint.solving.definite.outcomes import Outcome, Question
from symint.verification.conditions import without_implied
from symint.verification.surveys import MAX_SCANS

MAX_CASES, MAX_FAILURES = 16, 2
MAX_DEPTH = 2  # of special cases within special cases
FURTHER_SECONDS = 2.0  # for the cases after the first that has a value, and again for the special ones
_NAMES = {">": "Gt", "<": "Lt", ">=": "Ge", "<=": "Le", "!=": "Ne"}


def evaluate(question: Question, depth: int = 0) -> Outcome:
    if not question.integral.symbols:
        return settle(question, {})
    return _Survey(question, depth).outcome()


def settings_of(
    assumptions: Assumptions, names: Iterable[str], edges: Iterable[Expression]
) -> tuple[list[Point], bool]:
    """One in each cell, positive ones first, and whether those are all the cells."""
    edges = [to_primitives(edge) for edge in edges]
    cells = Cells(edges, assumptions, "", list(map(symbol, names)), scans=MAX_SCANS)
    off_the_edges = Assumptions.of(Relation(edge, "!=") for edge in edges)
    return [setting for setting in cells.settings if off_the_edges.allow(setting, cells.bits)], cells.is_exact


def _holds(conditions: Sequence[Relation], setting: Point) -> bool:
    return Assumptions.of(conditions).allow(setting, 192)


class _Survey:
    def __init__(self, question: Question, depth: int) -> None:
        self._question, self._depth, self._assumptions = question, depth, question.assumptions
        self._cases: list[Outcome] = []

    def outcome(self) -> Outcome:
        while not self._valued and len(self._cases) - len(self._divergent) < MAX_FAILURES and self._explore():
            pass
        with at_most(0.5, FURTHER_SECONDS), suppress(*FAILS):
            while self._valued and self._explore():
                pass
        chosen = self._valued or (self._divergent if self._divergent == self._cases else [])
        if len(chosen) > 1 or any(each.operator == "!=" for case in chosen for each in case.conditions):
            with at_most(0.8, FURTHER_SECONDS), suppress(*FAILS):
                return next(filter(None, (self._joined(chosen[:count]) for count in range(len(chosen), 0, -1))))
        return chosen[0] if chosen else Outcome()

    @property
    def _valued(self) -> list[Outcome]:
        return [case for case in self._cases if case.value is not None]

    @property
    def _divergent(self) -> list[Outcome]:
        return [case for case in self._cases if case.diverges_at is not None]

    def _settings(self, cases: Sequence[Outcome]) -> tuple[list[Point], bool]:
        edges = dict.fromkeys(each.expression for case in cases for each in case.conditions)
        low, high = self._question.integral.ends
        if not cases and {low, high}.isdisjoint(INFINITIES) and (width := distribute(high - low)).symbols:
            edges[width] = None
        return settings_of(self._assumptions, self._question.integral.symbols, edges)

    def _is_new(self, setting: Point) -> bool:
        return not any(_holds(case.conditions, setting) for case in self._cases)

    def _is_reversed(self, setting: Point) -> bool:
        low, high = self._question.integral.ends
        return {low, high}.isdisjoint(INFINITIES) and not _holds([Relation(high - low, ">=")], setting)

    def _explore(self) -> bool:
        """Settles one more case, if there is one."""
        if len(self._cases) == MAX_CASES or not all(case.conditions for case in self._cases):
            return False
        new = filter(self._is_new, self._settings(self._cases)[0])
        if (setting := min(new, key=self._is_reversed, default=None)) is None:
            return False
        # Small whole numbers make coincidences.
        whole = enumerate(sorted(self._assumptions.integers & setting.keys()))
        larger = {
            **setting,
            **{name: Fraction(7 + 4 * rank) * (-1 if setting[name] < 0 else 1) for rank, name in whole},
        }
        setting = larger if self._assumptions.allow(larger, 192) and self._is_new(larger) else setting
        self._cases.append(settle(self._question, setting))
        return True

    def _implies(self, conditions: Sequence[Relation], relation: Relation) -> bool:
        return relation in conditions or self._assumptions.given(*conditions).ask(relation) is Truth.TRUE

    def _joined(self, cases: Sequence[Outcome]) -> Outcome | None:
        """None if the conditions that they share also allow parameters that none of them covers."""
        noted = list(dict.fromkeys(each for case in cases for each in case.conditions))
        shared = [each for each in noted if all(self._implies(case.conditions, each) for case in cases)]
        settings, is_exact = self._settings(cases) if len(cases) > 1 else ([], True)
        settings = [setting for setting in settings if _holds(shared, setting)]
        if not is_exact or not all(any(_holds(case.conditions, each) for case in cases) for each in settings):
            return None
        conditions = [each for each in shared if each.side]
        joined = replace(cases[0], is_proved=all(case.is_proved for case in cases))
        joined.antiderivative = cases[0].antiderivative if len({case.antiderivative for case in cases}) == 1 else None
        if joined.value is not None and len(cases) > 1:
            joined.value = self._one_value(cases, shared, settings, joined)
        edges = dict.fromkeys(each.expression for each in noted if each not in conditions)
        for edge in sorted(edges, key=lambda edge: edge.size):
            off = Relation(edge, "!=")
            matters = edge.symbols.isdisjoint(self._question.outer) and not self._implies(conditions, off)
            if matters and not self._covers(edge, conditions, joined):
                conditions.append(off)
        joined.conditions = without_implied(conditions, self._assumptions.relations) or []
        return joined

    def _equal(self, first: Expression, second: Expression, settings: Iterable[Point], outcome: Outcome) -> bool:
        """In the cell of each setting. The outcome is no longer proved if that rests on numbers alone."""
        cases = [Case(Assumptions.of(self._assumptions.memberships), setting) for setting in settings]
        with suppress(*FAILS):
            if all((ball := case.ball(first - second)).is_finite() and ball.contains(0) for case in cases):
                with suppress(*FAILS):
                    is_zero = all(case.is_zero(simplify(first - second, case)) for case in cases)
                    outcome.is_proved &= is_zero and all(case.findings.is_exact for case in cases)
                return bool(cases)
        return False

    def _one_value(
        self, cases: Sequence[Outcome], shared: list[Relation], settings: list[Point], joined: Outcome
    ) -> Expression:
        values = [case.value or ZERO for case in cases]
        cells = [[each for each in settings if _holds(case.conditions, each)] for case in cases]
        signed = [each.expression for each in cases[0].conditions if each.side and each not in shared]
        for candidate in dict.fromkeys([*values, *_with_moduli(values[0], signed[:3])]):
            if all(self._equal(candidate, value, cell, joined) for value, cell in zip(values, cells, strict=True)):
                return candidate
        regions: dict[Expression, list[Expression]] = {}
        for case, value, cell in zip(cases, values, cells, strict=True):
            same = next((other for other in regions if self._equal(other, value, cell, joined)), value)
            own = [_condition(each) for each in case.conditions if each not in shared and each.side]
            regions.setdefault(same, []).append(call("And", *own, ONE))
        branches = [part for value, where in regions.items() for part in (value, call("Or", *where, ZERO))]
        return collect(call("Piecewise", *branches[:-1], ONE))

    def _covers(self, edge: Expression, conditions: list[Relation], joined: Outcome) -> bool:
        """Settles the integral where the edge is zero. If its value differs there, the outcome gets a branch."""
        if self._depth == MAX_DEPTH or (solved := _solved(edge, self._assumptions)) is None:
            return False
        integral, known = self._question.integral, self._assumptions.given(*conditions)
        try:
            special = Integral(*(collect(substitute(part, solved)) for part in integral))
        except InputError:
            return True  # the integrand is undefined there
        try:
            relations = [each.mapped(lambda side: collect(substitute(side, solved))) for each in known.comparisons]
        except InputError:
            return False
        there = Assumptions.of(
            [*relations, *(each for each in known.memberships if each.expression.label not in solved)]
        )
        if not there.allow({}, 192):
            return True
        there = Assumptions.of(each for each in there.relations if each.expression.symbols)
        special = special.of(refine(special.integrand, there))
        outcome, given = Outcome(), self._question.antiderivatives and []
        with at_most(0.5):
            outcome = evaluate(
                self._question._replace(integral=special, assumptions=there, bits=0, antiderivatives=given),
                self._depth + 1,
            )
        if outcome.conditions or not outcome.is_settled or (outcome.value is None) != (joined.value is None):
            return False
        joined.is_proved &= outcome.is_proved
        if joined.value is None or outcome.value is None:
            return True
        edges = [substitute(each.expression, solved) for case in self._cases for each in case.conditions]
        names = integral.symbols - solved.keys()
        settings, _ = settings_of(there, names, (each for each in map(_simplest, edges) if each.symbols))
        for candidate in dict.fromkeys([joined.value, _closed(joined.value, edge)]):
            with suppress(InputError):
                if self._equal(substitute(candidate, solved), outcome.value, settings, joined):
                    joined.value = candidate
                    return True
        left, _, right = Relation(edge, "!=").solved()
        others = joined.value.arguments if joined.value.label == "Piecewise" else (joined.value, ONE)
        joined.value, joined.antiderivative = call("Piecewise", outcome.value, call("Eq", left, right), *others), None
        return True


def _simplest(edge: Expression) -> Expression:
    return together(edge) if edge.symbols else edge


def _with_moduli(value: Expression, signed: Sequence[Expression]) -> Iterator[Expression]:
    """What a value for positive parameters may become for any sign."""
    names = [each for each in signed if isinstance(each, Symbol)]
    moduli = {each.label: call("Abs", each) for each in names}
    for even in (collect(substitute(value, moduli)), value) if signed else ():
        for count in range(len(signed) + 1):
            for odd in combinations(signed, count):
                yield collect(multiply(even, *(call("sign", each) for each in odd)))


def _condition(relation: Relation) -> Expression:
    left, operator, right = relation.solved()
    return call(_NAMES[operator], left, right)


def _closed(value: Expression, edge: Expression) -> Expression:
    """With the strict comparisons at this edge made weak."""
    pairs = ((Relation(edge, strict), Relation(edge, f"{strict}=")) for strict in "<>")
    return replaced(value, {collect(_condition(strict)): _condition(weak) for strict, weak in pairs})


def _solved(edge: Expression, assumptions: Assumptions) -> dict[str, Expression] | None:
    """The value of one symbol that makes it zero."""
    for name in sorted(edge.symbols, key=lambda name: name not in assumptions.integers)[::-1]:
        line = coefficients_in(edge, symbol(name))
        if line and len(line) == 2 and not line[1].symbols:
            value = distribute(-line[0] / line[1])
            if name not in assumptions.integers or assumptions.is_integer(value):
                return {name: value}
    return None
