"""Judges certificates for one integral, in the case of one setting. Nothing else makes an outcome with a value."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from flint import acb

from symint.budget import at_most
from symint.caching import cached_property
from symint.core.expression import ONE, ZERO, Expression, add, symbol
from symint.core.expression.collecting import distribute
from symint.core.expression.primitives import cuts, has_unknown_function, to_primitives
from symint.core.expression.sharing import shared
from symint.core.numerics.balls import Point, is_nonzero
from symint.core.numerics.precision import precision
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Findings, UndecidedError
from symint.reasoning.calculus.convergence import DivergesError
from symint.reasoning.calculus.fundamental import continuous_parts, rise_over
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.tidying import tidied
from symint.reasoning.oracle import Answer, Converges, IsAnalytic, Oracle
from symint.verification.claim import Claim
from symint.verification.exact import reduce_difference
from symint.verification.quadrature import Estimate, enclose, relative
from symint.verification.values.certificates import (
    ByAntiderivatives,
    ByDefinitions,
    ByEquation,
    ByPeriods,
    ByTelescoping,
    ByTheorems,
    Certificate,
    Divergence,
    FromDigits,
)
from symint.verification.values.confirmation import CONFIRMING_BITS, VETO_BITS, Quadratures, ball_of, overlaps, widened
from symint.verification.values.derivations import derived
from symint.verification.values.digits import BITS_STEP, FEWEST_BITS, MOST_BITS, is_cut_off, telling_bits
from symint.verification.values.extent import Extent
from symint.verification.values.outcomes import Check, Outcome, Question
from symint.verification.values.periodic import open_period, require_continuous, rise_between
from symint.verification.values.preparation import Preparation
from symint.verification.values.regions import holds, linear_poles
from symint.verification.values.spot_checks import SpotChecks
from symint.verification.values.theorems.proofs import proof_near

VETO_SHARE = 0.25  # of the time that is left


class Checker:
    """The solver reads `integral`, `pieces`, `assumptions` and `setting`, and calls `submit`.

    The checker takes nothing from a certificate on trust. It has its own oracle, which finds the breaks and decides
    convergence. Raises one of `FAILS` if the integral cannot even be prepared.
    """

    def __init__(self, question: Question, oracle: Oracle) -> None:
        self.question, self._oracle, self._case = question, oracle, oracle.case
        self.assumptions, self.setting = question.assumptions, oracle.case.setting
        self._prepared = prepared = Preparation(question, oracle)
        self.integral, self.pieces = prepared.integral, prepared.pieces
        self._quadratures = Quadratures(prepared.for_quadrature)
        self._spot_checks = SpotChecks(self._quadratures, self.integral, self.setting)
        self._extent = Extent(self.assumptions, prepared, oracle, self._quadratures)
        self._enclosures: dict[int, Estimate | None] = {}
        self._outcome: Outcome | None = None
        self._hypotheses: Sequence[Relation] = ()  # of the theorems that led to the outcome
        self._related: dict[tuple[Integral, tuple[Relation, ...]], Outcome] = {}

    @property
    def outcome(self) -> Outcome:
        """If nothing was accepted, the outcome's conditions still tell which case was tried."""
        if self._outcome:
            return self._outcome
        finest = (self._enclosures[bits] for bits in sorted(self._enclosures, reverse=True))
        found = next(filter(None, finest), None) if self.question.bits and self._prepared.known is ZERO else None
        digits = -found if found and self._prepared.side < 0 else found
        is_open = self.setting and "_convergence" in vars(self) and self._convergence.truth is Truth.UNKNOWN
        far = self._convergence.conditions if is_open else ()
        tried = list(dict.fromkeys([*self._case.findings.conditions, *self._prepared.tried, *far]))
        return Outcome(conditions=tried, estimate=digits, setting=self.setting)

    @property
    def claim(self) -> Expression | None:
        """What `integral` is worth if the value that `verify` was asked about is right."""
        claim = self.question.claim
        return self.of_prepared(claim) if claim is not None and claim.symbols <= self.setting.keys() else None

    @property
    def may_confirm(self) -> bool:
        """Whether any value could be confirmed. If not, a search for one would be wasted."""
        if self.setting:
            is_analysable = self.pieces is not None or self.setting.keys() <= self.assumptions.integers
            return is_analysable and self._has_a_meaning and self._convergence.truth is Truth.TRUE
        return self._has_a_meaning and (self._convergence.truth is Truth.TRUE or self.digits(VETO_BITS) is not None)

    @property
    def converges(self) -> bool:
        """Whether the integral is shown to converge throughout the case."""
        return self._convergence.truth is Truth.TRUE

    def submit(self, certificate: Certificate) -> bool:
        """Returns whether it was accepted. It then takes the place of any earlier outcome."""
        if not self._prepared.is_defined:
            return False
        outcome = None
        with suppress(*FAILS):
            match certificate:
                case ByAntiderivatives(pieces):
                    outcome = self._by_antiderivatives(pieces)
                case ByPeriods(antiderivative):
                    outcome = self._by_periods(antiderivative)
                case ByTheorems():
                    outcome = self._by_theorems(certificate)
                case ByDefinitions() | ByEquation() | ByTelescoping():
                    outcome = self._by_derivation(certificate)
                case FromDigits(value, bits):
                    outcome = self._from_digits(value, bits)
                case Divergence() if self._convergence.place is not None:
                    outcome = self._divergent(self._convergence.place, self._convergence.conditions)
        self._outcome = outcome or self._outcome
        return outcome is not None

    def settle_related(self, question: Question, setting: Point, solver: Callable[["Checker"], None]) -> Outcome:
        """Has another checker judge an integral that a certificate will rest on, and keeps its outcome."""
        integral, known = question.integral, question.assumptions
        if (key := (integral, known.relations)) not in self._related:
            own = {name: value for name, value in setting.items() if name in integral.symbols}
            solver(checker := Checker(Question(integral, known, claim=question.claim), Oracle(known, own)))
            self._related[key] = checker.outcome
        return self._related[key]

    def digits(self, bits: int) -> Estimate | None:
        """Returns so many bits of an integral without parameters. Their bounds prove that it converges."""
        if self.setting or self._convergence.truth is Truth.FALSE or not self._has_a_meaning:
            return None
        if bits not in self._enclosures:
            self._enclosures[bits] = relative(enclose, self._prepared.for_quadrature, {}, bits)
        return self._enclosures[bits]

    def plainly_differs(self, value: Expression) -> bool:
        """Whether the first digits of `integral` rule out a value."""
        if VETO_BITS not in self._enclosures and not self._quadratures.contradicts(value, {}):
            return False
        found, ball = self.digits(VETO_BITS), ball_of(value, {}, VETO_BITS)
        return found is not None and ball.is_finite() and not overlaps(found, ball)

    def whole_digits(self, bits: int) -> acb | None:
        """Returns a ball around the integral that was asked about, if it has no parameters."""
        if (found := self.digits(bits)) is None:
            return None
        with precision(bits + 64):
            return self._prepared.side * (widened(found) + ball_of(self._prepared.known, {}, bits))

    def by_digits(self, value: Expression, least_bits: int = 0) -> Truth:
        """Whether the digits of `integral` bear out a value, at a precision that shows every part of both."""
        needed = max(least_bits, telling_bits(self.integral, value, self._case))
        shared = (
            needed if least_bits else needed + (FEWEST_BITS - needed) % BITS_STEP
        )  # Many values share one enclosure.
        for bits in dict.fromkeys([VETO_BITS, CONFIRMING_BITS, min(shared, MOST_BITS)][2 * bool(least_bits) :]):
            ball = ball_of(value, {}, bits + 16)
            if (found := self.digits(bits)) is None or not ball.is_finite():
                return Truth.UNKNOWN
            if not overlaps(found, ball):
                return Truth.FALSE
        is_sharp = found is not None and min(found.value.rel_accuracy_bits(), ball.rel_accuracy_bits()) >= needed - 16
        is_telling = is_sharp and is_nonzero(ball) and not is_cut_off(self.pieces, found, self._case)
        return Truth.TRUE if is_telling else Truth.UNKNOWN

    def of_prepared(self, value: Expression) -> Expression:
        """Returns what `integral` must be worth if the integral that was asked about has this value."""
        return distribute(self._prepared.side * value - self._prepared.known) if self._prepared.side else value

    @property
    def _has_a_meaning(self) -> bool:
        """An unknown function has no digits, and a principal value has none until its poles are folded."""
        if not self._prepared.is_defined:
            return False
        is_unfolded = self.question.principal_value and self.pieces is None
        return not (has_unknown_function(*self.integral) or (is_unfolded and self._convergence.truth is not Truth.TRUE))

    @cached_property
    def _convergence(self) -> Answer:
        answer = self._oracle.ask(Converges(self.integral, self.pieces))
        is_another_integral = self._prepared.unsummed or (self.question.principal_value and self.pieces is None)
        return Answer(Truth.UNKNOWN) if answer.truth is Truth.FALSE and is_another_integral else answer

    def _by_antiderivatives(self, given: Sequence[tuple[Integral, Expression]]) -> Outcome | None:
        """Proves each antiderivative, finds its breaks, and takes its limits."""
        case, prepared = self._case, self._prepared
        if self.pieces is None or [piece for piece, _ in given] != list(self.pieces):
            return None
        try:
            with case.attempt() as findings:
                moves = [(piece, self._rise(piece, antiderivative)) for piece, antiderivative in given]
                value = add(*(move.known for _, move in moves))
                with suppress(*FAILS):
                    value = tidied(value, case)
        except DivergesError as error:
            return None if prepared.unsummed else self._divergent(error.place, findings.conditions)
        if len(moves) > 1:
            rule = "principal value" if prepared.is_principal_value else "split at the breaks"
            moves.insert(0, (self.integral, Move(rule, parts=tuple((ONE, piece) for piece in self.pieces))))
        if prepared.has_endless_sum:  # the exchange of sum and integral is not proved
            return self._by_theorems(ByTheorems(value, moves, findings.conditions))
        conditions = self._extent.conditions(*findings.conditions, *linear_poles(value, self.assumptions))
        if self._is_vetoed(value, conditions):
            return None
        used = {antiderivative for _, antiderivative in given}
        is_whole = not prepared.unsummed and all(piece.integrand is self.integral.integrand for piece, _ in given)
        return self._valued(value, conditions, "proved", moves, used.pop() if is_whole and len(used) == 1 else None)

    def _by_periods(self, antiderivative: Expression) -> Outcome | None:
        """This needs neither the breaks between the limits nor their order, so it has a case of its own."""
        integrand, low, high = integral = self.question.integral
        if (period := open_period(self.question)) is None or not antiderivative.symbols <= {"x", *self.setting}:
            return None
        case = Oracle(self.assumptions, self.setting).case
        if not (case.shows_real(low) and case.shows_real(high)):
            return None
        require_continuous(integral, antiderivative, period, case)
        value = rise_between(antiderivative, low, high, case)
        conditions = list(dict.fromkeys(case.findings.conditions))
        if not _is_proved(integrand, antiderivative, (*self.assumptions.relations, *conditions)):
            return None
        with at_most(VETO_SHARE):
            if not self._prepared.unsummed and self._quadratures.contradicts(self.of_prepared(value), self.setting):
                return None
        moves = [(integral, Move("fundamental theorem", value, antiderivative=antiderivative))]
        return Outcome(
            value, None, conditions, "proved", moves, antiderivative, None, self.setting, holds_for_all_limits=True
        )

    def _rise(self, piece: Integral, antiderivative: Expression) -> Move:
        if piece.integrand is ZERO:
            return Move("the integrand is zero")
        if (needed := self.proof_of(piece, antiderivative)) is None:
            raise UndecidedError
        self._case.adopt(Findings(needed))
        return rise_over(piece, antiderivative, continuous_parts(piece.of(antiderivative), self._case), self._case)

    def proof_of(self, piece: Integral, antiderivative: Expression) -> list[Relation] | None:
        """Returns the conditions under which algebra proves an antiderivative on a piece, or None if it does not."""
        if not antiderivative.symbols <= {"x", *self.setting}:
            return None
        known = self.assumptions.relations
        within = tuple(piece.within())
        order = self._prepared.order.conditions if within and (piece.low.symbols or piece.high.symbols) else []
        if _is_proved(piece.integrand, antiderivative, known + (() if order else within)):
            return []
        branching = frozenset[str]().union(*(cut.symbols for cut in cuts(to_primitives(antiderivative))))
        signs = [Relation(symbol(name), "<>"[self.setting[name] > 0]) for name in sorted(branching - {"x"})]
        needed = [*order, *(each for each in signs if holds([each], self.setting))]
        return needed if needed and _is_proved(piece.integrand, antiderivative, (*known, *within, *needed)) else None

    def _by_derivation(self, certificate: ByDefinitions | ByEquation | ByTelescoping) -> Outcome | None:
        """The integrals on which the value rests are those that `settle_related` has kept."""
        if self._prepared.has_endless_sum:
            return None

        def related(integral: Integral, known: Assumptions) -> Outcome:
            return self._related.get((integral, known.relations), Outcome())

        with self._case.attempt() as findings:
            value, check, rule = derived(certificate, self.integral, self.pieces, self._case, related)
        conditions = self._extent.conditions(*findings.conditions, *self._prepared.order.conditions)
        if not holds(conditions, self.setting):
            return None
        if earlier := self._outcome:  # It gives way only to a proof that covers as much.
            known = self.assumptions.given(*earlier.conditions, *self._hypotheses)
            if check != "proved" or not all(known.ask(each) is Truth.TRUE for each in conditions):
                return None
        if self._is_vetoed(value, conditions, stays_near=True):
            return None
        return self._valued(value, conditions, check, [(self.integral, Move(rule, value))])

    def _is_vetoed(self, value: Expression, conditions: Sequence[Relation], stays_near: bool = False) -> bool:
        """Quadrature that disagrees, near or far, vetoes even a proved value."""
        region = self.assumptions.given(*conditions)
        with at_most(VETO_SHARE):
            if self._spot_checks.contradicts(value, region, stays_near):
                return True
        return self._is_vetoed_before_summing(value)

    def _is_vetoed_before_summing(self, value: Expression) -> bool:
        with at_most(VETO_SHARE, 0.5):
            unsummed = self._prepared.unsummed
            return unsummed is not None and Quadratures([unsummed]).contradicts(value, self.setting)
        return False

    def _by_theorems(self, certificate: ByTheorems) -> Outcome | None:
        """Narrows the region to cells on which the integral and the value are analytic, and settles each of them.

        Quadrature confirms a cell, unless the theorems can be rechecked there exactly.
        """
        value, moves, claimed = certificate.value, certificate.moves, certificate.conditions
        if not (self.may_confirm and value.symbols <= self.setting.keys() and holds(claimed, self.setting)):
            return None
        with suppress(*FAILS):
            if proved := self._by_rechecking(certificate):
                return proved
        if self._quadratures.confirms(value, self.setting) is not Truth.TRUE:
            return None
        conditions = self._extent.widest(value, claimed, self._convergence.conditions) if self.setting else []
        if conditions is None or self._is_vetoed_before_summing(value):
            return None
        self._hypotheses = claimed
        return self._valued(value, conditions, "numeric", moves)

    def _by_rechecking(self, certificate: ByTheorems) -> Outcome | None:
        if self._prepared.has_endless_sum or self.question.principal_value:
            return None
        if (proof := proof_near(certificate, self.integral, self.assumptions, self.setting)) is None:
            return None
        convergent = self._convergence.conditions
        conditions = self._extent.widest(proof.value, certificate.conditions, convergent, proof) if self.setting else []
        if conditions is None or self._is_vetoed(proof.value, conditions):
            return None
        self._hypotheses = certificate.conditions
        return self._valued(proof.value, conditions, "proved", certificate.moves)

    def analytic_conditions(self) -> list[Relation]:
        """Returns conditions under which the integral that was asked about converges, and is analytic in its real
        parameters. Raises `UndecidedError` if none are found."""
        prepared = self._prepared
        if self.pieces is None or prepared.known is not ZERO or prepared.unsummed or prepared.is_principal_value:
            raise UndecidedError
        answers = [self._convergence, *map(self._oracle.ask, map(IsAnalytic, self.pieces))]
        if not self._has_a_meaning or any(each.truth is not Truth.TRUE for each in answers):
            raise UndecidedError
        found = [*self._case.findings.conditions, *prepared.order.conditions]
        return found + [each for answer in answers for each in answer.conditions]

    def _from_digits(self, value: Expression, bits: int) -> Outcome | None:
        if self.by_digits(value, 2 * bits) is not Truth.TRUE:
            return None
        move = Move("recognised from its digits, and confirmed at twice as many", value)
        return self._valued(value, [], "recognised", [(self.integral, move)])

    def _divergent(self, place: Expression, found: Sequence[Relation]) -> Outcome | None:
        """An enclosure of the integral would contradict the proof, and so vetoes it."""
        with at_most(VETO_SHARE):
            if enclose(self._prepared.for_quadrature, self.setting, VETO_BITS):
                return None
        conditions = self._extent.conditions(*found, *self._prepared.order.conditions)
        return Outcome(None, place, conditions, "proved", self._prepared.moves, setting=self.setting)

    def _valued(
        self,
        value: Expression,
        conditions: Sequence[Relation],
        check: Check,
        moves: Sequence[tuple[Integral, Move]],
        antiderivative: Expression | None = None,
    ) -> Outcome:
        prepared = self._prepared
        whole = distribute(prepared.side * (prepared.known + value))
        found = self._quadratures.finest(self.setting) or next(filter(None, self._enclosures.values()), None)
        return Outcome(whole, None, conditions, check, [*prepared.moves, *moves], antiderivative, found, self.setting)


@shared
def _is_proved(integrand: Expression, antiderivative: Expression, known: tuple[Relation, ...]) -> bool:
    claim = Claim.of(integrand, antiderivative, "x", known)
    return reduce_difference(claim).proved or reduce_difference(claim, deeply=True).proved
