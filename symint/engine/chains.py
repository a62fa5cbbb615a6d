"""Judges everything that one answer says: each link of a chain such as `∫ x^2 dx = 1/3 ≈ 0.333`, and any conditions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symint.core.expression import INFINITIES, INFINITY, MINUS_INFINITY, ZERO
from symint.core.expression.collecting import collect
from symint.core.expression.primitives import to_primitives
from symint.core.syntax.answers.labels import split_unit
from symint.core.syntax.answers.statements import Link, Statement, UnclearError
from symint.core.syntax.names import is_plain_symbol, split_subscript
from symint.engine.adjudication import Adjudicator
from symint.engine.stated_conditions import StatedConditions
from symint.errors import InputError, Notice
from symint.presenting.hints import statements
from symint.verification.answers import AnswerReader, Claim, Formula, Infinity
from symint.verification.claim_reader import ClaimReader
from symint.verification.exact import is_undefined
from symint.verification.problem import Problem
from symint.verification.verdict import Verdict, Verification
from symint.verification.working import Unevaluated

WORKING = "working"
UNCHECKED = Notice(code=WORKING, message="the working beside the final answer was not checked")

_USUAL_VARIABLES = ("t", "u", "v", "w", "x", "y", "z", "theta")
_WEAKEST_FIRST: tuple[Verdict, ...] = ("numeric", "proved", "rounded")  # A rounded link only restates an exact one.


class Judged(NamedTuple):
    link: Link
    claim: Claim
    verification: Verification


class Outcome(NamedTuple):
    verification: Verification
    formula: Formula | None = None  # the one that stands for the answer, if there is one


class Chain:
    """An answer is accepted only if every link is, and at least one of them is worked out."""

    def __init__(self, reader: ClaimReader, adjudicator: Adjudicator, gives_hints: bool) -> None:
        self._reader, self._answers = reader, AnswerReader(reader)
        self._adjudicator, self._gives_hints = adjudicator, gives_hints
        self._own_symbols = reader.own_symbols

    def of_object(self, given: object) -> Outcome:
        claim = self._answers.of_object(given)
        return self._outcome([Judged(Link(""), claim, self._verdict(claim, Link("")))])

    def of_statement(self, statement: Statement) -> Outcome:
        """The problem has no units, so only a teacher can tell whether a right value has the right one."""
        if not self._reader.problem.limits:
            return self._without_units(statement)
        parts = [split_unit(link.text, self._reader.symbols) for link in statement.links]
        links = [link._replace(text=text) for link, (text, _) in zip(statement.links, parts, strict=True)]
        outcome = self._without_units(statement._replace(links=links))
        if outcome.verification and (units := [unit for _, unit in parts if unit]):
            raise UnclearError(f"its value is right if {units[-1]} is a unit, which the problem does not give")
        return outcome

    def _without_units(self, statement: Statement) -> Outcome:
        if statement.conditions:
            verification, formula = self._under_its_conditions(statement, StatedConditions(self._reader, statement))
        else:
            verification, formula = self._of_links(statement)
        if statement.has_working:
            verification = replace(verification, warnings=[*verification.warnings, UNCHECKED.copy()])
        return Outcome(verification, formula)

    def _under_its_conditions(self, statement: Statement, stated: StatedConditions) -> Outcome:
        """A value may confine itself to positive parameters, as `π/2 for a > 0` does."""
        verification, formula = self._of_links(statement)
        if not verification and (positive := stated.positive_parameters()):
            narrower = Chain(self._reader.assuming(positive), self._adjudicator, self._gives_hints)
            verification, formula = narrower._of_links(statement)
            if verification:
                relations = (*positive, *verification.relations)
                verification = replace(verification, conditions=list(map(str, relations)), relations=relations)
        stated.check_against(verification)
        if verification.verdict == "refuted" and self._is_one_divergent_case(statement, stated):
            raise UnclearError(stated.not_every_case)
        for region in stated.divergent_regions() if verification else ():
            if not (found := self._adjudicator.of_divergence(self._reader.assuming(region).problem)):
                return Outcome(found)
            stated.check_divergence(region, found)
        return Outcome(verification, formula)

    def _is_one_divergent_case(self, statement: Statement, stated: StatedConditions) -> bool:
        """Whether it is true as far as it goes, as "diverges if p <= 1" is."""
        if statement.links or not statement.diverges or not all(each.is_comparison for each in stated.relations):
            return False
        return self._adjudicator.of_divergence(self._reader.assuming(stated.relations).problem).verdict != "refuted"

    def _of_links(self, statement: Statement) -> Outcome:
        links = self._answers.without_names(statement.links)
        readings = [list(self._answers.readings(link)) for link in links]
        steps = [
            (link, each[0]) for link, each in zip(links, readings, strict=True) if isinstance(each[0], Unevaluated)
        ]
        results = [
            (link, each) for link, each in zip(links, readings, strict=True) if not isinstance(each[0], Unevaluated)
        ]
        results += [(Link("diverges"), [Infinity(0)])] * statement.diverges
        if not results:
            raise UnclearError("it does not work the integral out" if steps else "it gives no answer")
        judged = self._with_support([self._best(link, claims) for link, claims in results])
        if all(each.verification for each in judged):
            self._require_commitment(judged)
            judged += [Judged(link, step, self._of_step(step, judged)) for link, step in steps]
        judged.sort(key=lambda each: links.index(each.link) if each.link in links else len(links))
        return self._outcome(judged)

    def _verdict(self, claim: Claim, link: Link, problem: Problem | None = None) -> Verification:
        if isinstance(claim, Infinity):
            return self._adjudicator.of_divergence(problem or self._reader.problem, claim.sign)
        assert isinstance(claim, Formula)
        return self._adjudicator.of_formula(claim, link.is_near)

    def _best(self, link: Link, readings: Sequence[Claim]) -> Judged:
        """Returns the first reading that is right, or else the likeliest."""
        tried = []
        for claim in readings:
            tried.append(Judged(link, claim, self._verdict(claim, link)))
            if tried[-1].verification:
                return tried[-1]
        return next((each for each in tried if each.verification.verdict == "undecided"), tried[0])

    def _with_support(self, judged: list[Judged]) -> list[Judged]:
        """Judges each decimal that failed again, if it need only be a true approximation of a right link."""
        if len(judged) == 1 or not any(each.verification for each in judged):
            return judged
        return [each._replace(verification=each.verification or self._as_approximation(each)) for each in judged]

    def _as_approximation(self, failed: Judged) -> Verification:
        link, claim, verification = failed
        if not isinstance(claim, Formula):
            return verification
        if claim.decimal:
            return self._adjudicator.of_formula(claim, link.is_near, is_supported=True)
        if link.is_alternative:  # It is a second answer, and no working.
            return verification
        may_be_rounded = claim.problem.limits and (link.is_near or claim.problem.convention == "textbook")
        extremes = self._answers.extremes(link) if may_be_rounded and not claim.expression.symbols else []
        is_right = extremes and self._adjudicator.of_rounded_working(claim, extremes)
        return Verification("rounded") if is_right else verification

    def _require_commitment(self, judged: Sequence[Judged]) -> None:
        """A right formula still gets no mark if it is only a word, or is said to be only close to the answer."""
        for link, claim, _ in judged:
            if not isinstance(claim, Formula):
                continue
            if claim.stray_word:
                raise UnclearError(f"the word {claim.stray_word!r} is not understood")
            if link.text and (strange := self._strange_letters(claim)):
                raise UnclearError(f"it holds {min(strange)}, which the problem does not")
            if link.is_near and not claim.decimal and len(judged) == 1:
                raise UnclearError(f"it says that {link.quoted} is only close to the answer")

    def _strange_letters(self, formula: Formula) -> list[str]:
        """A value has no letters of its own. In a class, neither has an antiderivative, apart from its constant."""
        problem, foreign = formula.problem, formula.expression.symbols - self._own_symbols
        if problem.limits or problem.convention != "textbook":
            return list(foreign if problem.limits else ())
        variables = {*_USUAL_VARIABLES, problem.variable.swapcase()}
        return [name for name in foreign if name in variables or not is_plain_symbol(name)]

    def _of_step(self, step: Unevaluated, results: Sequence[Judged]) -> Verification:
        """A step that holds an integral is right if the answer, which is known to be right, is its value too."""
        if step.known in INFINITIES or not step.sign:
            sign = {INFINITY: 1, MINUS_INFINITY: -1}.get(step.known, 0)
            return self._adjudicator.of_divergence(self._reader.problem, sign)
        if step.integral is None:
            return self._adjudicator.of_formula(Formula(*self._reader.with_answer(step.known)))
        own, is_whole = self._reader.problem, step.known is ZERO and step.sign > 0
        if isinstance(step.integral, str):
            try:
                other = self._reader.for_another(step.integral).problem
            except InputError:
                return Verification("undecided")
        else:
            other = replace(
                own, integrand=step.integral[0], variable=step.integral[1].variable, limits=step.integral[1:]
            )
        has_same_integrand = other.variable == own.variable and collect(other.integrand) is collect(own.integrand)
        if is_whole and has_same_integrand and other.limits in ((), own.limits):
            return Verification("proved")
        if bool(other.limits) != bool(own.limits) or (not own.limits and other.variable != own.variable):
            return Verification("undecided")
        link, claim, _ = min(results, key=_inexactness)
        if isinstance(claim, Formula):
            if not is_whole and all(each.verification.verdict == "rounded" for each in results):
                return Verification("undecided")
            rest = step.sign * (claim.expression - step.known)
            claim = Formula(other, rest, claim.decimal if is_whole else None)
        elif not is_whole:
            claim = Infinity(claim.sign * step.sign)
        return replace(self._verdict(claim, link, other), warnings=[], hint=None, witness=None)

    def _outcome(self, judged: Sequence[Judged]) -> Outcome:
        right = [each for each in judged if each.verification]
        if len(right) == len(judged):
            return _accepted(judged)
        wrong = [each for each in judged if each.verification.verdict == "refuted"]
        if right:
            wrong = [each for each in wrong if not (self._has_a_new_variable(each.claim) or _is_infinite(each, right))]
        failed = wrong[-1] if wrong else next(each for each in judged if not each.verification)
        verification, formula = failed.verification, failed.claim if isinstance(failed.claim, Formula) else None
        if wrong and right:
            pair = sorted([failed, right[-1]], key=judged.index)
            verification = replace(verification, hint=_on_the_false_link(failed, pair))
        elif wrong and formula:
            verification = self._adjudicator.explained(formula, verification, self._gives_hints, str(failed.link))
        elif right:
            hint = statements.unchecked_step(failed.link.quoted)
            verification = Verification("undecided", hint=hint, complete=verification.complete)
        return Outcome(verification, formula)

    def _has_a_new_variable(self, claim: Claim) -> bool:
        """Whether it is a line of working after a substitution, which the answer does not define."""
        if self._reader.problem.limits or not isinstance(claim, Formula):
            return False
        foreign = claim.expression.symbols - self._own_symbols
        return any(split_subscript(name)[0] not in ("C", "c", "K", "k") for name in foreign)


def _inexactness(right: Judged) -> int:
    """Ranks an exact link first, then a rounded decimal, and then working with rounded decimals."""
    if right.verification.verdict != "rounded":
        return 0
    return 1 if isinstance(right.claim, Formula) and right.claim.decimal else 2


def _is_infinite(failed: Judged, right: Sequence[Judged]) -> bool:
    """Whether it is shorthand for a limit, as in `ln(1) - ln(0) = ∞`, which is not checked."""
    is_divergent = any(isinstance(each.claim, Infinity) for each in right)
    return is_divergent and isinstance(failed.claim, Formula) and is_undefined(to_primitives(failed.claim.expression))


def _accepted(judged: Sequence[Judged]) -> Outcome:
    """The remarks are those on the last exact formula. The conditions are those of all the links."""
    results = [each for each in judged if not isinstance(each.claim, Unevaluated)]
    last = min(results[::-1], key=_inexactness)
    formula = last.claim if isinstance(last.claim, Formula) else None
    if len(judged) == 1:
        return Outcome(last.verification, formula)
    if formula and any(each is not last and each.verification.verdict == "rounded" for each in results):
        formula = formula._replace(is_rounded_too=True)
    verdict = min((each.verification.verdict for each in results), key=_WEAKEST_FIRST.index)
    relations = tuple(dict.fromkeys(relation for each in judged for relation in each.verification.relations))
    conditions = list(dict.fromkeys(text for each in judged for text in each.verification.conditions))
    return Outcome(replace(last.verification, verdict=verdict, conditions=conditions, relations=relations), formula)


def _on_the_false_link(failed: Judged, pair: Sequence[Judged]) -> str:
    """`pair` holds the false link and a right one, in the order in which they were written."""
    first, second = (each.link.quoted for each in pair)
    if failed.link.is_alternative:
        return statements.two_answers(first, second)
    if failed.verification.hint or any(isinstance(each.claim, Infinity) for each in pair):
        return statements.wrong_part(failed.link.quoted, failed.verification.hint)
    return statements.false_step(first, second)
