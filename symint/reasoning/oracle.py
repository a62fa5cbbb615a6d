"""The one place to ask about signs, realness, zeros, convergence and analyticity in a case of the parameters.

An answer is true, false or unknown. It holds for all parameters that meet the assumptions and the answer's conditions.
The setting only suggests which conditions those are. Those of an unknown answer tell which case was tried.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from symint.core.expression import Expression
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.analyticity import require_analytic, require_analytic_integral
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import is_real, simplify
from symint.reasoning.calculus.convergence import DivergesError, require_convergence, require_convergence_at_poles
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.pieces import pieces_of
from symint.reasoning.calculus.places import EndlessError


class IsZero(NamedTuple):
    """A constant is zero."""

    constant: Expression


class IsAnalytic(NamedTuple):
    """A constant, or a convergent integral with no break, is analytic in its parameters."""

    subject: Expression | Integral


class HasBreaks(NamedTuple):
    """The integrand has a step, a pole or a branch point between the limits. The answer lists the pieces."""

    integral: Integral


class Converges(NamedTuple):
    """An integral converges. `pieces` are those between its breaks, or None if they could not be listed."""

    integral: Integral
    pieces: Sequence[Integral] | None = None


Fact: TypeAlias = Relation | IsZero | IsAnalytic | HasBreaks | Converges


class Answer(NamedTuple):
    truth: Truth
    conditions: Sequence[Relation] = ()
    pieces: Sequence[Integral] | None = None  # between the breaks, if those were asked about and can be listed
    place: Expression | None = None  # at which an integral diverges


class Oracle:
    def __init__(self, assumptions: Assumptions, setting: Point) -> None:
        self.case = Case(assumptions, setting)

    def ask(self, fact: Fact) -> Answer:
        with self.case.attempt() as findings:
            try:
                answer = self._answer(fact)
            except DivergesError as error:
                answer = Answer(Truth.FALSE, place=error.place)
            except EndlessError:
                return Answer(Truth.TRUE if isinstance(fact, HasBreaks) else Truth.UNKNOWN)
            except FAILS:
                answer = Answer(Truth.UNKNOWN)
        return answer._replace(conditions=findings.conditions)

    def _answer(self, fact: Fact) -> Answer:
        case = self.case
        match fact:
            case Relation():
                return _answer_of(self._holds(fact))
            case IsZero(constant):
                if not (is_zero := case.is_zero(simplest := simplify(constant, case))):
                    case.exclude(simplest)
                return _answer_of(is_zero)
            case HasBreaks(integral):
                pieces = pieces_of(integral, case)
                return _answer_of(len(pieces) > 1)._replace(pieces=pieces)
            case Converges(integral, None):
                require_convergence_at_poles(integral, case)
            case Converges(_, given):
                require_convergence(given or (), case)
            case IsAnalytic(Integral() as piece):
                require_analytic_integral(piece, case)
            case IsAnalytic(Expression() as constant):
                require_analytic(constant, case)
        return Answer(Truth.TRUE)

    def _holds(self, relation: Relation) -> bool:
        if relation.operator == "real":
            return is_real(relation.expression, self.case)
        if relation.side:
            side = self.case.sign(relation.expression)
            return side == relation.side or not (side or relation.excludes_zero)
        if relation.operator != "!=":
            raise UndecidedError
        return self._answer(IsZero(relation.expression)).truth is Truth.FALSE


def _answer_of(is_true: bool) -> Answer:
    return Answer(Truth.TRUE if is_true else Truth.FALSE)
