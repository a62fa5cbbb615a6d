"""Settles an integral in the case of one setting. No value leaves here that quadrature has not been asked about."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from fractions import Fraction
from functools import partial
from itertools import islice

from flint import arb

from symint.budget import at_most
from symint.core.algebra.shapes import calls
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITIES,
    MINUS_ONE,
    ONE,
    ZERO,
    Expression,
    RootSum,
    add,
    nodes,
    symbol,
)
from symint.core.expression.collecting import distribute
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import poles, to_primitives
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, Findings
from symint.reasoning.calculus.convergence import DivergesError, require_convergence
from symint.reasoning.calculus.integrals import Integral, order
from symint.reasoning.calculus.pieces import has_steps, pieces_of
from symint.reasoning.calculus.places import EndlessError
from symint.solving.definite.fundamental import Finder, Theorem, by_antiderivative, by_search
from symint.solving.definite.impulses import split_impulses
from symint.solving.definite.moves import Move
from symint.solving.definite.outcomes import Outcome, Question
from symint.solving.definite.periods import onto_one_period
from symint.solving.definite.principal import folded
from symint.solving.definite.recognition import closed_forms
from symint.solving.definite.search import Derivation, Search
from symint.solving.definite.tidying import tidied
from symint.solving.search.quick import FAR, NEAR
from symint.verification.conditions import without_implied
from symint.verification.definite import CONFIRMING_BITS, VETO_BITS, Quadratures, other_settings

RECOGNISING_BITS = 170
VETO_SECONDS = 0.5
OTHER_SETTINGS = 2
MAX_REFUSED = 6  # values that one stage may offer
LONG = 40  # nodes; past that, a value with complex numbers in it may have a much shorter form


def settle(question: Question, setting: Point) -> Outcome:
    """If it is not settled, the outcome's conditions still tell which case was tried."""
    attempt = _Attempt(question, setting)
    try:
        with suppress(*FAILS):
            attempt.run()
    except DivergesError as error:
        attempt.diverge(error.place)
    return attempt.outcome if attempt.outcome.is_settled else attempt.unsettled()


class _Attempt:
    def __init__(self, question: Question, setting: Point) -> None:
        self._question, self._case, self.outcome = question, Case(question.assumptions, setting), Outcome()
        self._search, self._integral = Search(self._case), question.integral
        self._opening: list[tuple[Integral, Move]] = []  # the moves that lead to `_integral`
        self._known: Expression = ZERO
        self._side = 1
        self._pieces: list[Integral] | None = None
        self._unsummed: Quadratures | None = None  # of the integral as it was, if its periods were summed
        self._converges: bool | None = None
        self._refused: set[Expression] = set()
        self._unfinished: Callable[[], bool] | None = None  # the check of a value, if its stage ran out of time

    def run(self) -> None:
        self._prepare()
        stages: list[tuple[float, Callable[[], None]]] = [
            (0.3, partial(self._by_theorem, by_search(NEAR))),
            (0.3, self._test_convergence),
            (0.2, partial(self._by_methods, 1)),
            (0.3, partial(self._by_methods, 3)),
            (0.3, partial(self._by_theorem, by_search(FAR))),
            (0.5, self._estimate),
            (0.6, self._by_recognition),
            (0.5, partial(self._by_methods, 5)),
            (0.8, partial(self._by_methods, 7)),
        ]
        if (given := self._question.antiderivatives) is not None:
            stages = [
                (0.7, lambda: self._by_theorem(lambda *_: next(iter(given), None))),
                stages[1],
                (0.9, self._estimate),
            ]
        for index, (share, stage) in enumerate(stages):
            if (value := self.outcome.value) is None or (_is_unwieldy(value) and index in (2, 3, 6)):
                with at_most(share, math.inf if value is None else VETO_SECONDS), suppress(*FAILS):
                    stage()
                if self._unfinished and value is None:  # a value in hand is worth more time than a further search
                    with at_most(0.85), suppress(*FAILS):
                        self._unfinished()
                self._unfinished = None

    def _prepare(self) -> None:
        case, given = self._case, self._integral
        has_impulses = bool(calls(given.integrand, *IMPULSE_NAMES))
        with case.attempt() as findings:  # most methods work whichever limit is the greater
            self._side = order(given.high, given.low, case)
        if has_impulses or not self._side or self._question.principal_value:
            case.adopt(findings)
        self._order = findings
        if self._side <= 0:
            self._integral = Integral(given.integrand if self._side else ZERO, given.high, given.low)
            parts = ((MINUS_ONE, self._integral),) if self._side else ()
            self._opening.append((given, Move("exchange the limits" if self._side else "equal limits", parts=parts)))
        if has_impulses and self._side:
            self._known, rest = split_impulses(whole := self._integral, case)
            parts = () if rest.integrand is ZERO else ((ONE, rest),)
            self._opening.append((whole, Move("sifting property", self._known, parts)))
            self._integral = rest
        with at_most(0.4), case.attempt() as findings, suppress(*FAILS):
            try:
                pieces = [] if self._integral.integrand is ZERO else pieces_of(self._integral, case)
            except EndlessError:
                case.findings = findings = Findings()
                pieces = self._sum_periods()
            self._pieces = folded(pieces, case) if self._question.principal_value and pieces else pieces
        if self._pieces is not None:
            case.adopt(findings)
        is_folded = self._question.principal_value and self._pieces
        self._quadratures = Quadratures(is_folded or [self._integral])

    def _sum_periods(self) -> list[Integral]:
        """The pieces of the sum, which then stands for the integral."""
        moves = list(onto_one_period(self._integral, self._case))
        integrals = [self._integral, *(move.parts[0][1] for move in moves)]
        pieces = pieces_of(integrals[-1], self._case)
        self._case.adopt(self._order)
        self._opening += zip(integrals, moves, strict=False)
        self._unsummed, self._integral = Quadratures(integrals[:1]), integrals[-1]
        return pieces

    def _by_theorem(self, finder: Finder) -> None:
        if self._pieces is None:
            return
        theorem = Theorem(finder, self._case)
        try:
            with self._case.attempt() as findings:
                moves = [(piece, theorem.apply(piece)) for piece in self._pieces]
        except DivergesError:
            self._case.adopt(findings)
            raise
        value = add(*(move.known for _, move in moves))
        if len(moves) > 1:
            rule = "principal value" if self._question.principal_value else "split at the breaks"
            moves.insert(0, (self._integral, Move(rule, parts=tuple((ONE, piece) for piece in self._pieces))))
        if (
            self._offer(Derivation(value, tuple(moves), (findings,)), by_theorem=True)
            and findings.is_exact
            and not self._unsummed
        ):
            used = {move.antiderivative for _, move in moves if not move.parts}
            if len(used) == 1 and all(piece.integrand is self._integral.integrand for piece in self._pieces):
                self.outcome.antiderivative = used.pop()

    def _test_convergence(self) -> None:
        if self._converges is None:
            self._converges = False
            if self._pieces is not None:
                self._converges = require_convergence(self._pieces, self._case)
            elif self._integral.is_finite:
                own = poles(to_primitives(self._integral.integrand))
                self._converges = not any("x" in pole.symbols for pole in own)

    def _by_methods(self, allowance: int) -> None:
        self._first_of(self._search.derivations(self._integral, allowance, skip=by_antiderivative))

    def _estimate(self) -> None:
        if not self._case.setting and self._question.bits and self._known is ZERO:
            found = self._quadratures.relative({}, self._question.bits)
            self.outcome.estimate = -found if found and self._side < 0 else found

    def _by_recognition(self) -> None:
        if (
            self._case.setting
            or self._integral.revealing_bits(self._case) > 2 * RECOGNISING_BITS
            or not (found := self._quadratures.relative({}, RECOGNISING_BITS))
            or any(self._is_cut_off(piece, found.size) for piece in self._pieces or [self._integral])
        ):
            return
        for guess in islice(closed_forms(found.value, found.size, RECOGNISING_BITS, self._integral), MAX_REFUSED):
            move = Move("recognised from its digits, and confirmed at twice as many", guess)
            if self._offer(Derivation(guess, ((self._integral, move),), ()), bits=2 * RECOGNISING_BITS):
                return

    def _is_cut_off(self, piece: Integral, size: arb) -> bool:
        """Whether the integrand is negligible long before a finite limit. Digits cannot tell that from infinity."""
        shares = (Fraction(1, 97), Fraction(96, 97))
        heights = (piece.sample(self._case, share).ball(piece.integrand) for share in shares)
        pairs = zip(piece.ends, heights, strict=True)
        tiny = size * arb(2) ** -RECOGNISING_BITS
        return any(end not in (*INFINITIES, ZERO) and 0 < abs(height) < tiny for end, height in pairs)

    def _first_of(self, derivations: Iterable[Derivation]) -> None:
        any(map(self._offer, islice(derivations, MAX_REFUSED)))

    def _offer(self, derivation: Derivation, by_theorem: bool = False, bits: int = CONFIRMING_BITS) -> bool:
        if derivation.value in self._refused:
            return False
        self._refused.add(derivation.value)
        self._unfinished = partial(self._accept, derivation, by_theorem, bits)
        is_accepted, self._unfinished = self._unfinished(), None
        return is_accepted

    def _accept(self, derivation: Derivation, by_theorem: bool, bits: int) -> bool:
        case = self._case
        with case.attempt() as tidying, suppress(*FAILS):
            derivation = derivation._replace(value=tidied(derivation.value, case))
        if (earlier := self.outcome.value) and derivation.value.size * 2 > earlier.size:
            return False
        findings = [*derivation.findings, tidying, *([] if by_theorem else [self._order])]
        if not (is_proved := by_theorem and all(each.is_exact for each in (case.findings, *findings))):
            self._test_convergence()
            if case.setting and not self._converges:
                return False
        conditions = self._conditions(findings)
        if (further := self._checked(derivation.value, conditions, is_proved, bits)) is None:
            return False
        value = distribute(self._side * (self._known + derivation.value))
        self.outcome = Outcome(value, None, conditions + further, is_proved, [*self._opening, *derivation.moves])
        self.outcome.estimate = self._quadratures.known(case.setting)
        return True

    def _conditions(self, findings: Sequence[Findings]) -> list[Relation]:
        noted = list(dict.fromkeys(each for found in (self._case.findings, *findings) for each in found.conditions))
        noted.sort(key=lambda each: each.expression.size)
        with at_most(0.2), suppress(*FAILS):
            return kept if (kept := without_implied(noted, self._question.assumptions.relations)) is not None else noted
        return noted

    def _checked(
        self, value: Expression, conditions: list[Relation], is_proved: bool, bits: int
    ) -> list[Relation] | None:
        """The signs of parameters that it needs as further conditions. None if it is not accepted."""
        setting, allowed = self._case.setting, self._question.assumptions.given(*conditions)

        def check(point: Point) -> Truth:
            with at_most(0.3, VETO_SECONDS) if is_proved else nullcontext():
                truth = self._quadratures.agree(value, point, VETO_BITS if is_proved else bits)
                return Truth.TRUE if is_proved and truth is Truth.UNKNOWN else truth
            return Truth.TRUE

        if check(setting) is not Truth.TRUE:
            return None
        with at_most(0.3, VETO_SECONDS):
            if self._unsummed and self._unsummed.agree(value, setting, VETO_BITS) is Truth.FALSE:
                return None
        confirmed = 0
        for point in islice(other_settings(setting, allowed), 2 * OTHER_SETTINGS) if setting else ():
            if (truth := check(point)) is Truth.FALSE:
                return None
            if (confirmed := confirmed + (truth is Truth.TRUE)) == OTHER_SETTINGS:
                break
        else:
            if setting and not (is_proved or (confirmed or allowed.integers >= setting.keys())):
                return None
        flipped = ((name, {**setting, name: -value}) for name, value in setting.items() if value)
        failing = (name for name, point in flipped if allowed.allow(point, 128) and check(point) is not Truth.TRUE)
        return [Relation(symbol(name), ">" if setting[name] > 0 else "<") for name in failing]

    def diverge(self, place: Expression) -> None:
        """The proof needs the integrand's formula beside the place. Quadrature that converges vetoes it."""
        if self._unsummed or (has_steps(self._integral.integrand) and not self._case.findings.is_exact):
            return
        with at_most(0.1, VETO_SECONDS / 4):
            if self._quadratures.at(self._case.setting, VETO_BITS):
                return
        self.outcome = Outcome(None, place, self._conditions([]), is_proved=True, moves=self._opening)

    def unsettled(self) -> Outcome:
        return Outcome(conditions=self._case.findings.conditions, estimate=self.outcome.estimate)


def _is_unwieldy(value: Expression) -> bool:
    parts = list(nodes(value))
    return (
        (IMAGINARY_UNIT in parts and value.size > LONG)
        or value.size > 3 * LONG
        or any(isinstance(node, RootSum) for node in parts)
    )
