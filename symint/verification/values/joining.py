"""Joins the outcomes of several cases into one, and settles the equalities between them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from typing import TypeAlias

from symint.core.algebra.quotients import together
from symint.core.expression import (
    ONE,
    PI,
    ZERO,
    Expression,
    Sum,
    Symbol,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    split_exponent,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced
from symint.core.expression.primitives import poles, to_primitives
from symint.core.numerics.balls import Point, value_at
from symint.errors import InputError
from symint.reasoning.assumptions.implication import implies
from symint.reasoning.assumptions.periods import common_period
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation, is_linear
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.integrals import Integral
from symint.verification.conditions import without_implied
from symint.verification.exact import is_undefined
from symint.verification.values.comparison import compare, value_with
from symint.verification.values.continuity import Continuity
from symint.verification.values.gaps import is_defined_on_edge
from symint.verification.values.outcomes import Outcome, Question, weakest
from symint.verification.values.regions import holds, on_edge, settings_of, solved, zeros_in_a_turn

MAX_CANCELLED = 80  # nodes of a product that is put in lowest terms

_NAMES = {">": "Gt", "<": "Lt", ">=": "Ge", "<=": "Le", "!=": "Ne"}
_DEFINED_AT_POLES = ("Piecewise", "gamma", "factorial", "binomial", "beta")

Special: TypeAlias = Callable[[Integral, Assumptions], Outcome]  # settles the integral on an edge


def join(question: Question, cases: Sequence[Outcome], special: Special) -> Outcome | None:
    """Returns None if the conditions that the cases share also allow parameters that none of them covers."""
    return _Joiner(question, cases, special).joined()


def with_closed_ends(question: Question, outcome: Outcome, special: Special) -> Outcome:
    """Makes each strict bound weak, as in `b >= 0`, if the integral is worked out there and the value serves."""
    known, value, conditions = question.assumptions, outcome.value or ZERO, list(outcome.conditions)
    for index, strict in enumerate(outcome.conditions):
        edge = strict.expression
        if not (strict.side and strict.excludes_zero and is_linear(edge) and edge.symbols.isdisjoint(known.integers)):
            continue
        others = known.given(*conditions[:index], *conditions[index + 1 :])
        with suppress(*FAILS):
            if is_closed_end(strict, known) or (values := solved(edge, others)) is None:
                continue
            form = _with_roots_cancelled(value) if _is_undefined_at(value, values) else value
            if (there := on_edge(others, values)) is None or _is_undefined_at(form, values):
                continue
            integral = Integral(*(value_with(part, values) for part in question.integral))
            found = special(integral.of(refine(integral.integrand, there)), there)
            if found.value is None or not all(each in there.relations for each in found.conditions):
                continue
            if not is_defined_on_edge(form, values, there, [found.value, integral.integrand]):
                continue
            same = compare(value_with(form, values), found.value, there)
            check = weakest(outcome.check, found.check, "proved" if same.verdict == "proved" else "numeric")
            if same.is_equal and not same.conditions and check == outcome.check:
                value, conditions[index] = form, strict._replace(operator=f"{strict.operator}=")
    return replace(outcome, value=value, conditions=conditions)


def _with_roots_cancelled(value: Expression) -> Expression:
    """Writes a product such as (a**2 - 1)/sqrt(a - 1) in lowest terms, in which it is defined at a = 1."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        roots = (base for base, count in map(split_exponent, factors_of(node)) if count == Fraction(-1, 2))
        return together(node) if node.size < MAX_CANCELLED and any(isinstance(each, Sum) for each in roots) else node

    return fold(value, visit)


def _is_undefined_at(value: Expression, values: dict[str, Expression]) -> bool:
    """A symbolic power of zero counts as undefined, and so does a pole that collecting would cancel."""
    below = (distribute(substitute(pole, values)) for pole in poles(to_primitives(value)))
    return ZERO in below or is_undefined(to_primitives(value_with(value, values)))


def is_closed_end(condition: Relation, assumptions: Assumptions) -> bool:
    """Whether a condition only leaves out an equality that an assumption allows, as `a > 0` does for `a >= 0`."""
    if not (condition.side and any(each.side and not each.excludes_zero for each in assumptions.comparisons)):
        return False
    return assumptions.ask(condition._replace(operator=f"{condition.operator[0]}=")) is Truth.TRUE


class _Joiner:
    def __init__(self, question: Question, cases: Sequence[Outcome], special: Special) -> None:
        self._question, self._assumptions, self._cases, self._special = question, question.assumptions, cases, special
        self._on_edges: dict[Expression, Outcome] = {}  # the outcomes that have conditions of their own
        self._edges = dict.fromkeys(each.expression for case in cases for each in case.conditions)
        self._branched: list[Relation] = []  # They leave out the edges that have branches of their own.
        self._value, self._check = cases[0].value, weakest(*(case.check for case in cases))
        self._antiderivative = cases[0].antiderivative if len({case.antiderivative for case in cases}) == 1 else None

    def joined(self) -> Outcome | None:
        cases = self._cases
        noted = list(dict.fromkeys(each for case in cases for each in case.conditions))
        shared = [each for each in noted if all(self._implies(case.conditions, each) for case in cases)]
        conditions = [each for each in shared if each.side and not is_closed_end(each, self._assumptions)]
        if len(cases) > 1:
            names, known = self._question.integral.symbols, self._assumptions.given(*conditions)
            settings, is_exact = settings_of(known, names, dict.fromkeys(each.expression for each in noted))
            if not is_exact:
                return None
            covered = [each for each in settings if any(holds(case.conditions, each) for case in cases)]
            if is_apart := len(covered) < len(settings):
                if not self._question.wants_all_signs or (both := _separating(noted, covered, settings)) is None:
                    return None
                conditions.append(both)
            self._value = self._value and self._one_value(shared, covered)
            if is_apart and self._value and self._value.label == "Piecewise":
                return None
        edges = dict.fromkeys(each.expression for each in noted if each not in conditions)
        continuity = self._value and Continuity(self._question, self._value, conditions, edges, cases[0].setting)
        for edge in sorted(edges, key=lambda edge: edge.size):
            off = Relation(edge, "!=")
            if self._implies(conditions, off) or (continuity and continuity.covers(edge)):
                continue
            if edge.symbols & self._question.outer or not self._covers(edge, conditions):
                strict = (each for each in shared if each.expression is edge)
                conditions.append(next(strict, off))
        for off in [each for each in conditions if each.expression in self._on_edges]:
            # Its own conditions may have become part of the answer since.
            others = [each for each in conditions if each != off]
            conditions = others if self._covers(off.expression, others) else conditions
        if (kept := without_implied(conditions, self._assumptions.relations)) is None:
            return None
        return replace(
            cases[0], value=self._value, check=self._check, antiderivative=self._antiderivative, conditions=kept
        )

    def _implies(self, conditions: Sequence[Relation], relation: Relation) -> bool:
        return relation in conditions or implies(self._assumptions.given(*conditions), relation)

    def _serves(self, value: Expression, cases: Sequence[Outcome], known: Assumptions | None = None) -> bool:
        """Whether one formula gives the value of each case throughout it. If only digits say so, that is recorded."""
        verdicts = []
        for case in cases:
            region = (known or self._assumptions).given(*case.conditions)
            found = compare(value, case.value or ZERO, region, None if known else case.setting)
            if not found.is_equal or found.conditions:
                return False
            verdicts.append(found.verdict)
        self._check = weakest(self._check, "numeric" if "numeric" in verdicts else "proved")
        return True

    def _one_value(self, shared: list[Relation], settings: Sequence[Point]) -> Expression:
        """There is one of the settings in each cell that the cases' conditions cut."""
        cases = self._cases
        values = [case.value or ZERO for case in cases]
        varying = (each.expression for case in cases for each in case.conditions if each.side and each not in shared)
        signed = sorted(dict.fromkeys(varying), key=lambda each: each.size)
        for candidate in dict.fromkeys([*values, *_with_moduli(values[0], signed[:3])]):
            if all(_may_serve(candidate, case) for case in cases) and self._serves(candidate, cases):
                return candidate
        regions: dict[Expression, list[list[Relation]]] = {}
        for case, value in zip(cases, values, strict=True):
            same = next((other for other in regions if _may_serve(other, case) and self._serves(other, [case])), value)
            regions.setdefault(same, []).append([each for each in case.conditions if each not in shared and each.side])
        branches: list[Expression] = []
        for value, where in regions.items():
            tests, settings = _fewest_tests(where, settings)
            branches += [value, call("Or", *(call("And", *map(_condition, each), ONE) for each in tests), ZERO)]
        return collect(call("Piecewise", *branches[:-1], ONE))

    def _covers(self, edge: Expression, conditions: list[Relation]) -> bool:
        """Settles the integral where the edge is zero. If its value differs there, the outcome gets a branch."""
        if (values := solved(edge, self._assumptions.given(*conditions))) is None:
            return self._covers_each_period(edge, conditions)
        try:
            if (there := on_edge(self._assumptions.given(*conditions), values)) is None:
                return True
        except InputError:
            return False
        values = _with_pinned(values, there)
        try:
            integral = Integral(*(value_with(part, values) for part in self._question.integral))
        except InputError:
            # The integrand is undefined there, unless it only divides by zero in a branch or by an infinite factorial.
            return not any(node.label in _DEFINED_AT_POLES for node in nodes(self._question.integral.integrand))
        outcome = self._on_edges.get(edge) or self._special(integral.of(refine(integral.integrand, there)), there)
        if not outcome.is_settled or outcome.check == "recognised" or (outcome.value is None) != (self._value is None):
            return False
        if not all(each in there.relations for each in outcome.conditions):
            self._on_edges[edge] = outcome
            return False
        self._check = weakest(self._check, outcome.check)
        if self._value is None or outcome.value is None:
            return True
        defined, others = [outcome.value, integral.integrand], [each for each in self._edges if each is not edge]
        for candidate in dict.fromkeys([self._value, _closed(self._value, edge)]):
            with suppress(InputError):
                rest = on_edge(there.given(*self._branched), values)
                is_defined = rest is None or is_defined_on_edge(candidate, values, rest, defined, others)
                if is_defined and self._serves(value_with(candidate, values), [outcome], there):
                    self._value = candidate
                    return True
        self._branched.append(off := Relation(edge, "!="))
        left, _, right = off.solved()
        earlier = self._value.arguments if self._value.label == "Piecewise" else (self._value, ONE)
        self._value, self._antiderivative = call("Piecewise", outcome.value, call("Eq", left, right), *earlier), None
        return True

    def _covers_each_period(self, edge: Expression, conditions: list[Relation]) -> bool:
        """Whether the value serves as it is at all zeros of an edge such as cos(a), because it does at those in one
        turn, and everything repeats after a turn."""
        if not (value := self._value) or not (zeros := zeros_in_a_turn(edge)):
            return False
        (name,) = edge.symbols
        relations = (*self._assumptions.relations, *conditions, *self._branched)
        parts = [*self._question.integral, value, *self._edges, *(each.expression for each in relations)]
        period = common_period(map(to_primitives, parts), name)
        if period is None or not isinstance(together(2 * PI / period).label, int):
            return False
        before = self._check, self._antiderivative, list(self._branched)
        if all(self._covers(distribute(symbol(name) - zero), conditions) and self._value is value for zero in zeros):
            return True
        self._value, (self._check, self._antiderivative, self._branched) = value, before
        return False


def _separating(noted: Sequence[Relation], covered: Sequence[Point], settings: Sequence[Point]) -> Relation | None:
    """Returns a condition on the product of two edges, such as `a*b > 0`, that holds in the covered cells alone."""
    edges = dict.fromkeys(each.expression for each in noted if each.side and is_linear(each.expression))
    for pair, side in product(combinations(sorted(edges, key=lambda each: each.size), 2), "><"):
        both = Relation(expand(multiply(*pair)), side)
        if all(holds([both], each) == (each in covered) for each in settings):
            return both
    return None


def _fewest_tests(
    regions: Sequence[Sequence[Relation]], settings: Sequence[Point]
) -> tuple[list[list[Relation]], list[Point]]:
    """Returns shorter lists of relations that pick out the same settings as the regions do, and the other settings.

    Each relation has one sign in a setting's cell, so they pick out the same cells too.
    """
    others = [each for each in settings if not any(holds(region, each) for region in regions)]
    tests: list[list[Relation]] = []
    for region in regions:
        test = list(region)
        for relation in reversed(region):
            rest = [each for each in test if each != relation]
            test = test if any(holds(rest, each) for each in others) else rest
        tests.append(test)
    for test in tests[::-1]:
        further = [each for each in tests if each is not test]
        if all(any(holds(each, point) for each in further) for point in settings if holds(test, point)):
            tests = further
    return tests, others


def _with_pinned(values: dict[str, Expression], there: Assumptions) -> dict[str, Expression]:
    """Adds each whole parameter that the edge leaves one value, as m = -n does if neither may be negative."""
    pinned: dict[str, Expression] = {}
    for relation in (each for each in there.comparisons if each.side and not each.excludes_zero):
        left, _, bound = relation.solved()
        if isinstance(left, Symbol) and left.label in there.integers and isinstance(bound.label, int):
            sides = {each.solved()[1] for each in there.comparisons if each.solved()[::2] == (left, bound)}
            pinned |= {left.label: bound} if sides >= {">=", "<="} else {}
    return {name: collect(substitute(value, pinned)) for name, value in values.items()} | pinned


def _may_serve(value: Expression, case: Outcome) -> bool:
    """A quick look at the case's own setting, which spares most comparisons."""
    ball = value_at(to_primitives(value - (case.value or ZERO)), case.setting, 128)
    return ball.contains(0)


def _with_moduli(value: Expression, signed: Sequence[Expression]) -> Iterator[Expression]:
    """Yields what a value for positive parameters may become for any sign."""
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
    """Returns the value with its strict comparisons at this edge made weak."""
    pairs = ((Relation(edge, strict), Relation(edge, f"{strict}=")) for strict in "<>")
    return replaced(value, {collect(_condition(strict)): _condition(weak) for strict, weak in pairs})
