"""Extends a value that is verified for real parameters to complex ones, by the identity theorem."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from symint.budget import at_most
from symint.core.expression import (
    IMAGINARY_UNIT,
    ZERO,
    Call,
    Expression,
    add,
    call,
    fold,
    nodes,
    number,
    rebuild,
    rename,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand, looks_negative
from symint.core.expression.primitives import cuts, definition_of, to_primitives
from symint.core.numerics.balls import Point
from symint.core.syntax.names import standard_names
from symint.errors import InputError
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation, is_linear
from symint.reasoning.calculus.cases import FAILS, UndecidedError
from symint.reasoning.calculus.integrals import Integral
from symint.verification.conditions import without_implied
from symint.verification.problem import Problem
from symint.verification.values.complexes.paths import on_segments
from symint.verification.values.complexes.plane import (
    confined_to_reals,
    from_plane,
    height,
    on_real_axis,
    plane_relations,
)
from symint.verification.values.complexes.region import Region
from symint.verification.values.complexes.removable import removable_points
from symint.verification.values.complexes.tubes import require_analytic_integral
from symint.verification.values.confirmation import Quadratures
from symint.verification.values.opaque_constants import loose_symbols, with_named_constants
from symint.verification.values.regions import holds, settings_of

MAX_TRIES = 8  # sets of symbols
VETO_SHARE = 0.4  # of the time that is left
_HEIGHTS = [Fraction(count, 64) for count in (83, 37, 11, 3)]  # of the imaginary parts at which quadrature may veto
_ORDERINGS = ("Lt", "Le", "Gt", "Ge")


class Continued(NamedTuple):
    value: Expression
    conditions: list[Relation]


def shadows_of(problem: Problem) -> list[Relation]:
    """Returns what the assumptions on real and imaginary parts say of real parameters. Some may hold no symbol."""
    loose = complex_names(problem)
    return [each.mapped(lambda side: on_real_axis(side, loose)) for each in plane_relations(problem.parts, loose)]


def complex_names(problem: Problem) -> frozenset[str]:
    return frozenset(each.label for each in loose_symbols(problem.assumptions))


def continued(problem: Problem, real: Continued, may_respell: bool = True) -> Continued:
    """Takes a value that holds where the parameters are real and meet the shadows, and frees as many as it can.

    The others get the condition that they are real. With `may_respell`, `Abs(a)` may become `a*sign(re(a))`.
    """
    value, conditions = _widened(problem, real, may_respell)
    loose = complex_names(problem) - confined_to_reals(conditions)
    relations = [*problem.assumptions, *problem.parts, *conditions]
    return Continued(value, [*conditions, *removable_points(value, relations, loose)])


def _widened(problem: Problem, real: Continued, may_respell: bool) -> Continued:
    loose = complex_names(problem)
    confining = [each for each in (*real.conditions, *problem.parts) if each.side or each.operator == "real"]
    if not (problem.parts or any(each.expression.symbols & loose for each in confining)):
        return real
    conditions = [each for each in real.conditions if each.operator != "real"]
    if len(problem.limits) == 1 and not problem.principal_value and not with_named_constants(problem)[1]:
        bounded = (each.expression.symbols for each in problem.assumptions if each.side)
        free = sorted(loose.difference(*bounded) & (problem.parameters | real.value.symbols))
        choices = [frozenset(each) for count in range(len(free), 0, -1) for each in combinations(free, count)]
        with at_most(0.8):
            for names in choices[: MAX_TRIES - len(free)] + choices[MAX_TRIES - len(free) :][-len(free) :]:
                with suppress(*FAILS, InputError):
                    found = _Continuation(problem, names, conditions).of(real.value, may_respell)
                    return Continued(found.value, [*found.conditions, *_realness(problem, conditions, names)])
    return with_real_parameters(problem, real)


def with_real_parameters(problem: Problem, real: Continued) -> Continued:
    """Says that the parameters are real, if an assumption on their parts was used as if they were."""
    stated = _realness(problem, real.conditions, frozenset()) if problem.parts else []
    return Continued(real.value, list(dict.fromkeys([*real.conditions, *stated])))


def _realness(problem: Problem, conditions: Sequence[Relation], freed: frozenset[str]) -> list[Relation]:
    bounds = [each for each in conditions if each.expression.symbols.isdisjoint(freed)]
    left = (each for each in loose_symbols([*problem.assumptions, *bounds]) if each.label not in freed)
    return [Relation(each, "real") for each in sorted(left, key=str)]


class _Continuation:
    """Works in the standard names, in which x is the variable and no parameter."""

    def __init__(self, problem: Problem, loose: frozenset[str], conditions: Sequence[Relation]) -> None:
        if problem.limits[0].symbols & loose:
            problem = on_segments(problem, loose)
        ((variable, low, high),) = problem.limits
        assumed = (each.expression.symbols for each in (*problem.assumptions, *problem.parts, *conditions))
        parameters = problem.parameters.union(loose, *assumed)
        self._names = {name: new for name, new in standard_names(parameters, "").items() if name}
        self._loose = frozenset(self._names[name] for name in loose)
        integrand = rename(problem.integrand, {**self._names, variable: "x"})
        self._integral = Integral(integrand, rename(low, self._names), rename(high, self._names))
        self._conditions, self._assumed = self._renamed(conditions), self._renamed(problem.assumptions)
        self._parts = plane_relations(self._renamed(problem.parts), self._loose)
        shadows = [each for each in self._renamed(shadows_of(problem)) if each.expression.symbols]
        self._real = Assumptions.of([*self._assumed, *shadows, *self._conditions])
        # The identity theorem needs an open set, so a weak bound on a loose symbol becomes a strict one.
        self._bounds = [
            each._replace(operator=each.operator[0]) if each.side else each
            for each in (*shadows, *self._conditions)
            if each.expression.symbols & self._loose and not self._is_complex_exclusion(each)
        ]
        self._fixed = [each for each in self._real.relations if each.expression.symbols.isdisjoint(self._loose)]
        self._region = Region(self._loose, Assumptions.of([*self._fixed, *self._bounds]))

    def _renamed(self, relations: Sequence[Relation]) -> list[Relation]:
        return [each.mapped(lambda side: rename(side, self._names)) for each in relations]

    def _is_complex_exclusion(self, relation: Relation) -> bool:
        """`a != 0` leaves out no open set of real values, and so it need not keep the real part of a from zero."""
        return not relation.side and not any(map(self._is_loose, cuts(to_primitives(relation.expression))))

    def _is_loose(self, expression: Expression) -> bool:
        return not expression.symbols.isdisjoint(self._loose)

    def of(self, given: Expression, may_respell: bool) -> Continued:
        real = rename(given, self._names)
        if not real.symbols <= set(self._names.values()):
            raise UndecidedError
        value = fold(real, self._with_steps_of_real_parts)
        if value is not real and not may_respell:
            raise UndecidedError
        self._region.require_analytic(fold(value, _as_sum_of_branches))
        if not (settings := settings_of(self._real, self._names.values(), ())[0]):
            raise UndecidedError
        require_analytic_integral(self._integral, self._region, settings[0])
        value = substitute(value, {_real_part(name).label: call("re", symbol(name)) for name in self._loose})
        plane = [*self._bounds, *self._region.conditions]
        if self._is_vetoed(value, settings[0], plane):
            raise UndecidedError
        if (kept := without_implied(plane, [*self._fixed, *self._parts])) is None:
            raise UndecidedError
        unchanged = [each for each in self._conditions if not self._is_loose(each.expression)]
        exclusions = [
            each
            for each in self._conditions
            if self._is_loose(each.expression) and self._is_complex_exclusion(each) and not _covers(plane, each)
        ]
        written = [each.mapped(lambda side: from_plane(side, self._loose)) for each in self._with_moduli(kept)]
        back = {new: name for name, new in self._names.items()}
        conditions = [each.mapped(lambda side: rename(side, back)) for each in (*unchanged, *written, *exclusions)]
        return Continued(rename(value, back), conditions)

    def _with_steps_of_real_parts(self, node: Expression, arguments: list[Expression]) -> Expression:
        """A step that looks at the real parts alone is constant along each segment, and so does no harm."""
        node, region = rebuild(node, arguments), self._region
        if not (isinstance(node, Call) and region.depends(node)):
            return node
        parts = {name: _real_part(name) for name in self._loose}
        if node.label in ("Heaviside", "Max", "Min") and (definition := definition_of(node)):
            return fold(definition, self._with_steps_of_real_parts)
        if node.label in ("Abs", "sign") and region.known.signs.is_real(node.argument):
            region.require(Relation(node.argument, "!="))
            side = region.known.sign(node.argument).value
            sign = number(side) if side else call("sign", substitute(node.argument, parts))
            return sign * node.argument if node.label == "Abs" else sign
        if node.label in _ORDERINGS:
            region.require(Relation(distribute(arguments[0] - arguments[1]), "!="))
            return substitute(node, parts)
        if node.label in ("Eq", "Ne"):  # the segment to a point of a real hyperplane lies within that
            edge = distribute(arguments[0] - arguments[1])
            if not (is_linear(edge) and region.known.signs.is_real(edge)):
                raise UndecidedError
        if node.label == "Ei" and region.implies(node.argument, "<"):
            return -call("expint", number(1), -node.argument)
        return node

    def _with_moduli(self, relations: Sequence[Relation]) -> Iterator[Relation]:
        """Yields the relations, with `b - h > 0` and `b + h > 0` as one bound on the modulus of h."""
        positives = [expand(each.side * each.expression) for each in relations if each.side]
        for relation in relations:
            positive = expand(relation.side * relation.expression)
            bound = on_real_axis(positive, self._loose)
            lift = expand(positive - bound)
            if lift is ZERO or expand(bound - lift) not in positives:
                yield relation
            elif not looks_negative(lift):
                yield Relation(distribute(call("Abs", lift) - bound), "<")

    def _is_vetoed(self, value: Expression, setting: Point, plane: Sequence[Relation]) -> bool:
        """Whether quadrature disagrees at a complex setting, above the real axis or below it."""
        names = sorted(self._loose)
        with at_most(VETO_SHARE):
            for side in (1, -1):
                lifts = ({name: side**rank * each / rank for rank, name in enumerate(names, 1)} for each in _HEIGHTS)
                points = ({**setting, **{height(name).label: each[name] for name in names}} for each in lifts)
                if point := next((each for each in points if holds(plane, each)), None):
                    values = {name: setting[name] + IMAGINARY_UNIT * point[height(name).label] for name in names}
                    rest = {name: each for name, each in setting.items() if name not in names}
                    there = Integral(*(collect(substitute(part, values)) for part in self._integral))
                    if Quadratures([there]).contradicts(substitute(value, values), rest):
                        return True
        return False


def _real_part(name: str) -> Expression:
    return symbol(f"{name}_re'")


def _as_sum_of_branches(node: Expression, arguments: list[Expression]) -> Expression:
    """Whichever branch is chosen, it is analytic if the sum of all has no part that crosses a cut."""
    return add(*arguments[::2]) if node.label == "Piecewise" else rebuild(node, arguments)


def _covers(plane: Sequence[Relation], exclusion: Relation) -> bool:
    """Whether a bound keeps the real part of a linear expression from zero, and so the expression itself."""
    edge = exclusion.expression
    is_plain = is_linear(edge) and IMAGINARY_UNIT not in nodes(edge)
    return is_plain and without_implied([exclusion], plane) == []
