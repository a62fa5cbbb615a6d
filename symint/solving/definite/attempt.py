"""Tries the methods on one integral in one case, cheapest first, and submits what they find to the verifier."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile
from typing import NamedTuple, TypeAlias

from symint.budget import at_most
from symint.core.algebra.shapes import calls
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    Call,
    Expression,
    RootSum,
    add,
    nodes,
    number,
)
from symint.core.expression.collecting import replaced
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.hypergeometric import has_series
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.tidying import tidied
from symint.reasoning.rewriting.region import Region
from symint.reasoning.rewriting.rewrites import Step
from symint.solving.definite import definitions, equations, telescoping
from symint.solving.definite.fundamental import Antiderivatives, Finder, Speller, by_antiderivative, by_search
from symint.solving.definite.hunches import Hunch
from symint.solving.definite.recognition import closed_forms
from symint.solving.definite.search import Derivation, Search
from symint.solving.definite.special_search import ALLOWANCE, SpecialSearch, looks_special
from symint.solving.rules.amplitudes import ELLIPTIC
from symint.solving.rules.samples import Samples
from symint.solving.search.quick import FAR, NEAR
from symint.verification.alternation import SERIES
from symint.verification.values.certificates import (
    ByAntiderivatives,
    ByPeriods,
    ByTheorems,
    Certificate,
    Divergence,
    FromDigits,
)
from symint.verification.values.checker import Checker
from symint.verification.values.digits import MOST_BITS, telling_bits
from symint.verification.values.periodic import open_period
from symint.verification.values.respelling import region_of
from symint.verification.values.survey import Solver
from symint.verification.values.theorems.chains import can_follow

ROUGH_BITS, RECOGNISING_BITS = 20, 170
MAX_REFUSED = 6  # values that one stage may offer
MODEST_EFFORT = 800  # rules tried in a far search, before digits are worked out
LONG = 40  # nodes; past that, a value with complex numbers in it may have a much shorter form
SHORTENING_SECONDS = 0.5  # for a stage that looks for a shorter form of a value in hand
PROVING_SHARE = 0.12  # of the time that is left, for a stage that looks for a proof of a value in hand
CHECKING_SHARE = 0.85  # of the time that is left; a value in hand is worth more time than a further search

Certificates: TypeAlias = Iterator[Certificate]
Mender: TypeAlias = Callable[[Expression, Expression, Samples], Iterator[Expression]]  # like a speller, for no jumps
Simplifier: TypeAlias = Callable[[Expression, Region], Sequence[Step]]


class _Stage(NamedTuple):
    share: float  # of the time that is left, for finding each certificate
    certificates: Certificates
    may_shorten: bool = False  # whether it also runs when there is a value already, but an unwieldy one
    may_prove: bool = False  # whether it also runs when there is a value already, but no proof of it


def solve(checker: Checker, spell: Speller, mend: Mender, simplify: Simplifier, only_proofs: bool = False) -> None:
    proposer = _Proposer(checker, spell, mend, simplify)
    for stage in proposer.quick_proofs() if only_proofs else proposer.stages():
        if (outcome := checker.outcome).holds_for_all_limits:
            return  # A shorter value would hold only within one period.
        is_unproved = stage.may_prove and (outcome.check == "numeric" or _leaves_a_claim(checker))
        if (
            outcome.is_settled
            and not is_unproved
            and not (stage.may_shorten and outcome.value and _is_unwieldy(outcome.value))
        ):
            continue
        share = PROVING_SHARE if outcome.is_settled and is_unproved else stage.share
        seconds = SHORTENING_SECONDS if outcome.is_settled and not is_unproved else math.inf
        for _ in range(MAX_REFUSED):
            certificate, is_accepted = None, False
            with at_most(share, seconds), suppress(*FAILS):
                certificate = next(stage.certificates, None)
            with at_most(CHECKING_SHARE):
                is_accepted = certificate is not None and checker.submit(certificate)
            if certificate is None or is_accepted:
                break


class _Proposer:
    def __init__(self, checker: Checker, spell: Speller, mend: Mender, simplify: Simplifier) -> None:
        self._mend, self._simplify = mend, simplify
        self._checker, self._integral, self._spell = checker, checker.integral, spell
        self._case = Hunch(checker.assumptions, checker.setting)
        self._search, self._special = Search(self._case), SpecialSearch(self._case)
        self._offered: set[Expression] = set()

    def stages(self) -> list[_Stage]:
        divergence = _Stage(1, iter([Divergence()]))
        if (given := self._checker.question.antiderivatives) is not None:
            by_given = self._by_theorem(lambda *_: next(iter(given), None))
            return [_Stage(0.7, by_given), divergence, _Stage(0.9, self._by_digits(may_guess=False))]
        telescope = _Stage(0.6, self._by_telescoping(telescoping.certificates), may_prove=True)
        goes_first = telescoping.goes_first(self._checker)
        return [
            _Stage(0.3, self._by_periods()),
            *[telescope][:goes_first],
            _Stage(0.3, self._by_theorem(by_search(NEAR))),
            divergence,
            _Stage(0.25, self._by_methods(1), may_shorten=True),
            _Stage(0.4, self._by_special_functions(is_early=True)),
            _Stage(0.3, definitions.certificates(self._checker), may_prove=True),
            *[telescope][goes_first:],
            _Stage(0.3, self._by_methods(3), may_shorten=True),
            _Stage(0.5, self._rough_digits()),
            _Stage(0.4, self._by_telescoping(equations.certificates), may_prove=True),
            _Stage(0.3, self._by_theorem(by_search(FAR, MODEST_EFFORT))),
            _Stage(0.7, self._by_digits(may_guess=True)),
            _Stage(0.5, self._by_special_functions(is_early=False)),
            _Stage(0.5, self._by_methods(5)),
            _Stage(0.5, self._by_theorem(by_search(FAR))),
            _Stage(0.8, self._by_methods(7)),
        ]

    def quick_proofs(self) -> list[_Stage]:
        """Returns the stages for an initial value, where only a proof of it is of any use."""
        antiderivatives = takewhile(lambda each: isinstance(each, ByAntiderivatives), self._by_theorem(by_search(NEAR)))
        relations = map(self._by_telescoping, (telescoping.certificates, equations.certificates))
        return [_Stage(0.7, each) for each in (antiderivatives, definitions.certificates(self._checker), *relations)]

    def _by_theorem(self, finder: Finder) -> Certificates:
        """Offers the antiderivatives for a proof, and then the value that they give without one."""
        if (pieces := self._checker.pieces) is None:
            return
        found = Antiderivatives(finder, self._spell, self._case)
        with self._case.attempt() as finding:
            spellings = [(piece, found.spellings(piece)) for piece in pieces]
        provable = ((piece, self._provable(piece, forms)) for piece, forms in spellings)
        if len(proved := [(piece, form) for piece, form in provable if form is not None]) == len(pieces):
            yield ByAntiderivatives(proved)
        with self._case.attempt() as evaluating:
            moves = [(piece, found.unproved_rise(piece, forms)) for piece, forms in spellings]
        value = add(*(move.known for _, move in moves))
        split = [(self._integral, Move("split at the breaks", parts=tuple((ONE, each) for each in pieces)))]
        yield from self._tidied(Derivation(value, (*split[: len(pieces) > 1], *moves), (finding, evaluating)))

    def _by_periods(self) -> Certificates:
        """Offers antiderivatives that may be continuous throughout, if the limits can be many periods apart."""
        question = self._checker.question
        if open_period(question) is not None:
            samples = Samples(integrand := question.integral.integrand, question.assumptions.relations)
            raw = by_search(NEAR)(integrand, samples)
            if raw is not None and not calls(raw, *ELLIPTIC, *SERIES):  # The ordinary way serves an elliptic integral.
                for form in self._mend(raw, integrand, samples):
                    yield ByPeriods(self._with_constant_signs_decided(form))

    def _with_constant_signs_decided(self, form: Expression) -> Expression:
        signs = (node for node in nodes(form) if node.label == "sign" and node.arguments and "x" not in node.symbols)
        with self._case.attempt():
            return replaced(form, {sign: number(self._case.sign(sign.arguments[0])) for sign in signs})

    def _provable(self, piece: Integral, forms: Sequence[Expression]) -> Expression | None:
        return next((form for form in forms if self._checker.proof_of(piece, form) is not None), None)

    def _by_telescoping(self, propose: Callable[[Checker, Solver, Expression | None], Certificates]) -> Certificates:
        """Offers recurrences or differential equations, which are to prove any claim, or any value in hand."""
        checker = self._checker
        claimed = checker.outcome.value and checker.of_prepared(checker.outcome.value)
        solver = partial(solve, spell=self._spell, mend=self._mend, simplify=self._simplify, only_proofs=bool(claimed))
        for value in dict.fromkeys(filter(None, (checker.claim, claimed))) or [None]:
            yield from propose(checker, solver, value)

    def _by_methods(self, allowance: int) -> Certificates:
        if self._checker.may_confirm:
            derivations = self._search.derivations(self._integral, allowance, skip=by_antiderivative)
            for derivation in islice(derivations, MAX_REFUSED):
                yield from self._tidied(derivation)

    def _by_special_functions(self, is_early: bool) -> Certificates:
        """Without parameters, a value in `hyper` waits until the digits have failed to suggest a plainer one."""
        is_plausible = not is_early and len(self._checker.pieces or ()) <= 1
        if self._checker.may_confirm and (is_plausible or looks_special(self._integral)):
            for derivation in islice(self._special.derivations(self._integral, ALLOWANCE), MAX_REFUSED):
                if self._checker.setting or not (is_early and has_series(derivation.value)):
                    yield from self._tidied(derivation)

    def _tidied(self, derivation: Derivation) -> Certificates:
        """Yields its certificate, unless that was offered before or is not much shorter than the value in hand."""
        if (value := derivation.value) in self._offered:
            return
        self._offered.add(value)
        with self._case.attempt() as tidying, suppress(*FAILS):
            value = tidied(value, self._case)
        if not (earlier := self._checker.outcome.value) or value.size * 2 <= earlier.size:
            findings = (self._case.findings, *derivation.findings, tidying)
            conditions = dict.fromkeys(each for found in findings for each in found.conditions)
            real = [each for each in conditions if each.side or IMAGINARY_UNIT not in nodes(each.expression)]
            # Two series may have poles that cancel. A function that names their sum needs no conditions against those.
            is_sum_of_series = sum(isinstance(each, Call) and bool(each.function.tuples) for each in nodes(value)) > 1
            if is_sum_of_series and (named := self._named(ByTheorems(value, derivation.moves, real))):
                yield named
            yield ByTheorems(value, derivation.moves, real)

    def _named(self, certificate: ByTheorems) -> ByTheorems | None:
        """Returns it with its value in named functions, and the rewrites that lead there, if there are any."""
        with suppress(*FAILS):
            region = region_of([*self._checker.assumptions.relations, *certificate.conditions])
            steps = self._simplify(form := region.entered(certificate.value), region)
            for step in steps:
                form = step.applied_to(form)
            if not has_series(named := region.left(form)):
                return certificate._replace(value=named, origin=certificate.value, rewrites=steps)
        return None

    def _rough_digits(self) -> Certificates:
        """Has a few digits worked out, which are better than none if time runs out. It offers nothing."""
        if self._checker.question.bits > ROUGH_BITS:
            self._checker.digits(ROUGH_BITS)
        yield from ()

    def _by_digits(self, may_guess: bool) -> Certificates:
        """Has the digits worked out, which stand in for a value, and then guesses closed forms from them."""
        checker = self._checker
        if not (checker.question.bits and checker.digits(checker.question.bits) and may_guess):
            return
        if telling_bits(self._integral, ONE, self._case) <= MOST_BITS and (found := checker.digits(RECOGNISING_BITS)):
            for guess in closed_forms(found.value, RECOGNISING_BITS, self._integral):
                yield FromDigits(guess, RECOGNISING_BITS)


def _leaves_a_claim(checker: Checker) -> bool:
    """Whether `verify` was asked about another spelling than theorems gave, which algebra may not show to be equal."""
    claim, outcome = checker.question.claim, checker.outcome
    return claim is not None and claim is not outcome.value and can_follow(outcome.moves)


def _is_unwieldy(value: Expression) -> bool:
    parts = list(nodes(value))
    return (
        (IMAGINARY_UNIT in parts and value.size > LONG)
        or value.size > 3 * LONG
        or any(isinstance(node, RootSum) for node in parts)
    )
