"""Decides whether two closed forms are equal throughout a region of their parameters, its edges included."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from symint.core.expression import ZERO, Expression, Number, call, fold, rebuild, rename, substitute
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.functions import CONNECTIVES
from symint.core.expression.piecewise import without_constant_conditions
from symint.core.expression.primitives import has_step, has_unknown_function, to_primitives
from symint.core.numerics.balls import Point, is_nonzero
from symint.errors import InputError
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import COMPARISONS, Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.flats import signs_in
from symint.reasoning.oracle import IsAnalytic, IsZero, Oracle
from symint.verification.exact import is_undefined
from symint.verification.values.regions import (
    MAX_CELLS,
    between_wholes,
    connected,
    far_settings,
    holds,
    linear_poles,
    on_edge,
    settings_of,
    solved,
    with_signs,
)
from symint.verification.verdict import ACCEPTED, Verdict

MAX_CASES = 32
MAX_DEPTH = 3  # of equalities within equalities
AGREEING_BITS = 200

_NOT_X = "parameter'"  # no caller's symbol has such a name
_LOGICAL = ("Piecewise", *CONNECTIVES)


class Comparison(NamedTuple):
    verdict: Verdict
    witness: Point | None = None
    conditions: Sequence[Relation] = ()  # equalities that are left out, as where the first form is undefined

    @property
    def is_equal(self) -> bool:
        return self.verdict in ACCEPTED


def compare(
    first: Expression, second: Expression, known: Assumptions, start: Point | None = None, depth: int = 0
) -> Comparison:
    """`start` is a setting in the region, if one is at hand."""
    if first is second:
        return Comparison("proved")
    if any("x" in each.symbols for each in (first, second, *known.compared)):  # the oracle takes x for the variable
        return _with_x_renamed(first, second, known)
    try:
        return _Comparer(first, second, known, depth).compare(start)
    except FAILS:
        return Comparison("undecided")


def _with_x_renamed(first: Expression, second: Expression, known: Assumptions) -> Comparison:
    there, back = partial(rename, names={"x": _NOT_X}), partial(rename, names={_NOT_X: "x"})
    found = compare(there(first), there(second), Assumptions.of(each.mapped(there) for each in known.relations))
    witness = found.witness and {"x" if name == _NOT_X else name: each for name, each in found.witness.items()}
    return Comparison(found.verdict, witness, [each.mapped(back) for each in found.conditions])


class _Comparer:
    def __init__(self, first: Expression, second: Expression, known: Assumptions, depth: int) -> None:
        self._first, self._second, self._known, self._depth = first, second, known, depth
        self._difference = first - second
        self._regions: list[list[Relation]] = []

    def compare(self, start: Point | None) -> Comparison:
        found = []
        while (setting := start if start is not None and not self._regions else self._uncovered()) is not None:
            found.append(self._in_case(Oracle(self._known, setting)))
            if not found[-1].is_equal:
                return found[-1]
        edges = [each.expression for region in self._regions for each in region]
        edges += [each.expression for each in linear_poles(self._first, self._known)]
        if not self._regions:  # A region with no open cell lies on its own edges.
            edges += [each.expression for each in self._known.comparisons if each.operator in (">=", "<=")]
        for edge in dict.fromkeys(edges):
            found.append(self._on_edge(edge))
            if not found[-1].is_equal:
                return found[-1]
        verdict: Verdict = "numeric" if any(each.verdict == "numeric" for each in found) else "proved"
        return Comparison(verdict, None, list(dict.fromkeys(each for part in found for each in part.conditions)))

    def _uncovered(self) -> Point | None:
        """Returns a setting that no case so far covers, or None once it is certain that there is none."""
        if not all(self._regions):
            return None
        edges = dict.fromkeys(each.expression for region in self._regions for each in region)
        settings, is_exact = settings_of(self._known, self._difference.symbols, edges)
        setting = next((each for each in settings if not any(holds(region, each) for region in self._regions)), None)
        if len(self._regions) == MAX_CASES or (setting is None and not is_exact):
            raise UndecidedError
        return setting

    def _in_case(self, oracle: Oracle) -> Comparison:
        setting = oracle.case.setting
        if is_nonzero(ball := oracle.case.ball(self._difference)):
            return Comparison("refuted", setting)
        if not ball.is_finite() and is_undefined(to_primitives(self._first)):  # Algebra would cancel log(0) - log(0).
            return Comparison("refuted", setting)
        if (answer := oracle.ask(IsZero(self._difference))).truth is Truth.TRUE:
            self._cover([*answer.conditions, *self._off_the_steps(oracle.case)], setting)
            return Comparison("proved")
        if not ball.is_finite():
            return Comparison("undecided")
        answers = [oracle.ask(IsAnalytic(each)) for each in (self._first, self._second)]
        if any(each.truth is not Truth.TRUE for each in answers) or has_unknown_function(self._difference):
            return Comparison("undecided")
        conditions = with_signs((each for answer in answers for each in answer.conditions), oracle)
        further, settings = connected(conditions, [self._difference], oracle)
        region = self._known.given(*conditions, *further)
        settings += [each for run in far_settings(setting, region) for each in islice(run, 1)]
        for each in settings:
            if is_nonzero(Case(self._known, each).ball(self._difference)):
                return Comparison("refuted", each)
        # Whole numbers fill no cell, so the two must agree between them too.
        between = between_wholes(setting, region)
        if not all(map(self._agrees_closely, [*settings[: MAX_CELLS + 1], between])):
            return Comparison("undecided")
        self._cover([*conditions, *further], setting)
        return Comparison("numeric")

    def _off_the_steps(self, case: Case) -> list[Relation]:
        """Algebra holds only where no step's argument is zero, so each such zero must be an edge."""
        with case.attempt() as findings:
            for sign in signs_in(self._first, self._second):
                argument = simplify(sign.argument, case)
                (case.sign if case.shows_real(argument) else case.exclude)(argument)
        return findings.conditions

    def _agrees_closely(self, setting: Point) -> bool:
        """A wide ball holds zero whatever the values are."""
        case = Case(Assumptions.of(), setting)
        ball = case.ball(self._difference)
        return ball.contains(0) and bool(ball.rad() * 2**AGREEING_BITS <= case.ball(self._second).abs_lower())

    def _cover(self, conditions: Sequence[Relation], setting: Point) -> None:
        if not holds(conditions, setting):
            raise UndecidedError
        self._regions.append([each for each in conditions if self._known.ask(each) is not Truth.TRUE])

    def _on_edge(self, edge: Expression) -> Comparison:
        left_out = Comparison("proved", None, [off := Relation(edge, "!=")])
        if self._known.ask(off) is Truth.TRUE:
            return Comparison("proved")
        # Only a step can make a value wrong on an edge alone.
        unsettled = Comparison("undecided") if has_step(to_primitives(self._first)) else left_out
        if self._depth == MAX_DEPTH or (values := solved(edge, self._known)) is None:
            return unsettled
        try:
            if (there := on_edge(self._known, values)) is None:
                return Comparison("proved")
            first, second = (value_with(each, values) for each in (self._first, self._second))
        except InputError:
            return left_out
        if is_undefined(to_primitives(first)) or is_undefined(to_primitives(second)):
            return left_out
        found = compare(first, second, there, None, self._depth + 1)
        if found.verdict == "refuted":
            rest = found.witness or {}
            case = Case(there, rest)
            return Comparison("refuted", {**rest, **{name: case.approximately(each) for name, each in values.items()}})
        return unsettled if not found.is_equal else left_out if found.conditions else found


def value_with(value: Expression, values: Mapping[str, Expression]) -> Expression:
    """Puts values in for symbols. A branch that they rule out is dropped first, since it may divide by zero."""
    return collect(substitute(with_live_branches(value, values), values))


def with_live_branches(value: Expression, values: Mapping[str, Expression]) -> Expression:
    """Drops each branch that these values of the symbols rule out."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if node.label not in (*COMPARISONS, "Eq"):
            return (
                without_constant_conditions(node.label, arguments)
                if node.label in _LOGICAL
                else rebuild(node, arguments)
            )
        sides = distribute(substitute(arguments[0] - arguments[1], values))
        return collect(to_primitives(call(node.label, sides, ZERO))) if isinstance(sides, Number) else node

    return fold(value, visit)
