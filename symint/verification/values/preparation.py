"""Brings an integral to the form that methods work on: rising limits, no impulses, and pieces with no break."""

from collections.abc import Sequence
from contextlib import suppress

from symint.budget import at_most
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import MINUS_ONE, ONE, ZERO, Expression, nodes
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Findings, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.flats import signs_in
from symint.reasoning.calculus.impulses import require_no_outer_impulse, split_impulses
from symint.reasoning.calculus.integrals import Integral, order
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.periods import onto_one_period
from symint.reasoning.calculus.principal import folded
from symint.reasoning.oracle import HasBreaks, Oracle
from symint.verification.values.comparands import compares_only_reals
from symint.verification.values.outcomes import Question


class Preparation:
    """The given integral is `side` times the sum of `known` and `integral`, under the conditions of the oracle's case.

    Raises one of `FAILS` if the limits cannot be ordered, or an impulse cannot be sifted.
    """

    def __init__(self, question: Question, oracle: Oracle) -> None:
        self._oracle, self._case, given = oracle, oracle.case, question.integral
        self.moves: list[tuple[Integral, Move]] = []  # those that lead to `integral`
        self.known: Expression = ZERO
        self.integral = given
        self.pieces: Sequence[Integral] | None = None  # if they can be listed
        self.unsummed: Integral | None = None  # the integral as it was, if its periods were summed
        self.has_endless_sum = False  # whether infinitely many periods were summed
        self.tried: Sequence[Relation] = ()  # the conditions under which the breaks were sought
        self.is_principal_value = question.principal_value
        with self._case.attempt() as self.order:  # the fundamental theorem holds whichever limit is the greater
            self.side = order(given.high, given.low, self._case)
        if any(node.label in IMPULSE_NAMES and node.arguments[:1] == (ZERO,) for node in nodes(given.integrand)):
            raise UndecidedError  # An impulse has no value at zero, which is where `DiracDelta(a*x)` is at a = 0.
        has_impulses = bool(calls(given.integrand, *IMPULSE_NAMES))
        if has_impulses or not self.side or question.principal_value:
            self._case.adopt(self.order)
        if self.side <= 0:
            self.integral = Integral(given.integrand if self.side else ZERO, given.high, given.low)
            parts = ((MINUS_ONE, self.integral),) if self.side else ()
            self.moves.append((given, Move("exchange the limits" if self.side else "equal limits", parts=parts)))
        self.is_defined = compares_only_reals(self.integral, self._case)  # if not, nothing is claimed
        if has_impulses and self.side:
            require_no_outer_impulse(self.integral, question.outer, self._case)
            self.known, self.integral = split_impulses(whole := self.integral, self._case)
            parts = () if self.integral.integrand is ZERO else ((ONE, self.integral),)
            self.moves.append((whole, Move("sifting property", self.known, parts)))
        self._decide_constant_steps()
        with at_most(0.4), suppress(*FAILS):
            if self.is_defined:
                self._cut()

    @property
    def for_quadrature(self) -> Sequence[Integral]:
        """A principal value is the sum of its folded pieces."""
        return (self.is_principal_value and self.pieces) or [self.integral]

    def _decide_constant_steps(self) -> None:
        """Algebra takes sign(u)**2 to be 1, so the zero of a step in the parameters must be a case of its own."""
        for node in signs_in(*self.integral):
            if not varies(node):
                argument = simplify(node.argument, self._case)
                (self._case.sign if self._case.shows_real(argument) else self._case.exclude)(argument)

    def _cut(self) -> None:
        if self.integral.integrand is ZERO:
            self.pieces = []
            return
        answer, integral, moves = self._oracle.ask(HasBreaks(self.integral)), self.integral, []
        self.tried = answer.conditions
        with self._case.attempt() as findings:
            if answer.truth is Truth.TRUE and answer.pieces is None:
                for move in onto_one_period(integral, self._case):
                    moves.append((integral, move))
                    integral = move.parts[0][1]
                self._case.adopt(self.order)
                answer = self._oracle.ask(HasBreaks(integral))
            if (pieces := answer.pieces) is None or not all(map(self._is_defined, pieces)):
                return
            self._case.adopt(Findings(list(answer.conditions)))
            pieces = folded(list(pieces), self._case) if self.is_principal_value else pieces
        self._case.adopt(findings)
        self.moves += moves
        self.has_endless_sum = bool(moves) and not moves[-1][0].is_finite
        self.unsummed, self.integral, self.pieces = self.integral if moves else None, integral, pieces

    def _is_defined(self, piece: Integral) -> bool:
        """A denominator such as sqrt(x**2) - x is zero on a whole piece, or else at none of its places."""
        below = (pole for pole in poles(to_primitives(piece.integrand)) if varies(pole) and cuts(pole))
        return all(not piece.sample(self._case).ball(pole).contains(0) for pole in below)
