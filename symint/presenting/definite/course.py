"""What a definite integral's derivation takes from the derivation of an antiderivative."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from symint.core.expression import Expression
from symint.core.expression.derivative import derivative
from symint.presenting.definite.scope import Scope
from symint.presenting.result import Step
from symint.presenting.steps import Written, sentence
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, UndecidedError
from symint.reasoning.calculus.integrals import Integral, order
from symint.reasoning.calculus.pieces import pieces_of
from symint.solving.rules.moves import Part

_SUBSTITUTED = re.compile(r"Subs\((?P<integral>Integral\(.*, (?P<letter>\w+)\)), (?P=letter), ")


class Substitution(NamedTuple):
    """The substitution with which a derivation starts."""

    rule: str
    working: Sequence[Written]
    letter: str  # the new variable
    factor: Expression  # It was taken out before the substitution, so it multiplies both the part and the literal form.
    part: Part  # Its integrand is written in the old variable, which stands for the new one there.
    literal: Written | None  # the new integral before it is simplified, without limits, if that has a line of its own
    reasons: Sequence[Written]  # the working of the step that simplifies the literal form


def substitution_in(steps: Sequence[Step], factor: Expression, part: Part) -> Substitution | None:
    """Finds the step that makes this substitution, and gathers the working of any rewriting that comes before it."""
    working: list[Written] = []
    for step, following in pairwise(steps):
        working += (Written(line["text"], line["latex"]) for line in step.get("working", ()))
        if found := _SUBSTITUTED.search(step["after"]):
            is_literal = found.start() == 0 and following.get("depth") == step.get("depth")
            literal = Written(found["integral"], step["latex"].partition(" = ")[2]) if is_literal else None
            reasons = [Written(line["text"], line["latex"]) for line in following.get("working", ()) if is_literal]
            return Substitution(step["rule"], working, found["letter"], factor, part, literal, reasons)
    return None


class Derivation(NamedTuple):
    """A verified antiderivative that the methods of a course gave, in the names that are shown."""

    antiderivative: Expression
    conditions: Sequence[Relation]
    steps: Sequence[Step]
    substitution: Substitution | None
    is_elementary: bool
    starts_with_the_method: bool


# It takes an integrand, its variable, the assumptions, and any method to start with.
Teacher: TypeAlias = Callable[[Expression, str, tuple[Relation, ...], str | None], Derivation | None]


class Course:
    """Asks for each antiderivative once, and for the caller's method until a step has used it."""

    def __init__(self, teacher: Teacher, method: str | None) -> None:
        self._teacher, self.pending_method = teacher, method
        self.is_elementary = True  # whether all the antiderivatives that were used are
        self._known: dict[tuple[Expression, str, tuple[Relation, ...]], Derivation | None] = {}

    def derivation(self, piece: Integral, scope: Scope) -> Derivation:
        """Returns a derivation that holds between the limits, or raises `UndecidedError`."""
        within = [each.mapped(scope.shown) for each in piece.within()]
        for further in ([], within):
            if further:
                order(piece.high, piece.low, scope.case)  # Those relations hold only while the limits keep their order.
            question = scope.shown(piece.integrand), scope.variable, (*scope.relations_on(piece.integrand), *further)
            if question not in self._known:
                self._known[question] = self._teacher(*question, self.pending_method)
            if (found := self._known[question]) is None:
                break
            with suppress(*FAILS):
                with scope.case.attempt() as findings:
                    _require_valid(found, piece, scope)
                scope.case.adopt(findings)
                return _confined(found, scope.stretch(piece)) if further else found
        raise UndecidedError

    def without_method(self) -> "Course":
        return Course(self._teacher, None)

    def note_use(self, derivation: Derivation) -> None:
        self.is_elementary &= derivation.is_elementary
        if derivation.starts_with_the_method:
            self.pending_method = None


def _confined(found: Derivation, stretch: Written) -> Derivation:
    """Says beside the first step that the derivation holds only between the limits."""
    first, *others = found.steps
    line = sentence("for ", stretch).as_line()
    return found._replace(steps=[first | {"working": [line, *first.get("working", ())]}, *others])


def _require_valid(found: Derivation, piece: Integral, scope: Scope) -> None:
    """Raises `UndecidedError` unless the antiderivative's conditions hold between the limits.

    It may be undefined at single places, which are found with its jumps.
    """
    case = scope.case
    for relation in (each.mapped(scope.standard) for each in found.conditions):
        subject = relation.expression
        if not relation.is_comparison:
            holds = relation.operator == "real" or scope.is_assumed(relation)
        elif "x" in subject.symbols:
            parts = pieces_of(piece.of(subject), case) if relation.side else ()
            holds = all(each.plain_sign(each.integrand, case) == relation.side for each in parts)
        elif relation.side:
            holds = scope.is_assumed(relation) or case.sign(subject) == relation.side
        else:
            case.exclude(subject)
            holds = True
        if not holds:
            raise UndecidedError
    slope = derivative(scope.standard(found.antiderivative), "x")
    if not scope.are_equal(slope, piece.integrand, piece.sample(case)):
        raise UndecidedError
