"""Judges one claim about an integral: a formula, a rounded decimal, or that it diverges."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from symint.budget import OutOfTimeError, at_most, uncounted
from symint.core.expression import Expression, number
from symint.core.expression.binders import has_sums
from symint.core.syntax.answers.decimals import FEWEST_FIGURES, Precision, WrittenDecimal
from symint.errors import InputError, Notice
from symint.presenting.hints import for_a_student, hint_for, statements
from symint.verification.answers import Formula
from symint.verification.positive import where_positive
from symint.verification.problem import Problem, has_impulses
from symint.verification.values.complexes.removable import without_unreachable_poles
from symint.verification.verdict import Verification
from symint.verification.verifier import judge

if TYPE_CHECKING:
    from symint.verification.values.claims import ValueJudge

HINT_SHARE, HINT_SECONDS = 0.5, 1.0


def require_no_sums(expression: Expression) -> None:
    if has_sums(expression):
        raise InputError("unsupported", "verify takes no Sum, unless it is short and has numbers for its bounds")


def _may_be_a_false_witness(verification: Verification, problem: Problem) -> bool:
    """A symbol that stands for a part such as f(y) may have been given a value that the part cannot have."""
    return verification.verdict == "refuted" and problem.has_opaque_constants


class Adjudicator:
    """Keeps what it has worked out about each definite integral. `precision` is what the question asks for."""

    def __init__(self, principal_value: bool, precision: Precision | None) -> None:
        self._principal_value, self._precision = principal_value, precision
        self._judges: dict[Hashable, ValueJudge] = {}
        self._notices: dict[ValueJudge, list[Notice]] = {}

    def judge_of(self, problem: Problem) -> "ValueJudge":
        """An answer's own letters can bring further assumptions into the problem, which then needs its own judge."""
        principal_value = self._principal_value or problem.principal_value
        key = problem.integrand, problem.limits, problem.assumptions, problem.parts, principal_value
        if key not in self._judges:
            # These bring in NumPy, which an antiderivative can be checked without.
            from symint.engine.definite import SOLVER
            from symint.solving.definite.coordinates import plans
            from symint.verification.values.claims import ValueJudge

            self._judges[key] = ValueJudge(problem, SOLVER, principal_value, plans)
        return self._judges[key]

    def of_formula(self, formula: Formula, is_near: bool = False, is_supported: bool = False) -> Verification:
        """A decimal `is_near` if it is said to be approximate, and `is_supported` if a right value stands beside it."""
        problem, decimal = formula.problem, formula.decimal
        may_be_rounded = decimal and problem.limits and (is_near or not decimal.is_whole or self._asks_for_digits)
        if decimal and may_be_rounded:
            verdicts = (self._of_decimal(formula, each, is_near, is_supported) for each in decimal.readings())
            verification = next(verdicts)
            verification = verification or next(filter(None, verdicts), verification)
        else:
            verification = self._exactly(problem, formula.expression)
        return Verification("undecided") if _may_be_a_false_witness(verification, problem) else verification

    def of_rounded_working(self, formula: Formula, extremes: Sequence[tuple[Expression, Expression]]) -> bool:
        """Whether a formula such as `2.718 - 1` is the value, but for the rounding of its decimals."""
        from symint.verification.values.rounding import is_within_rounding

        return is_within_rounding(formula.expression, extremes, self.judge_of(formula.problem).enclosure)

    def of_divergence(self, problem: Problem, sign: int = 0) -> Verification:
        """Judges the claim that the integral is infinite with this sign or, if that is 0, only that it diverges."""
        if not problem.limits:
            return Verification("refuted", hint=statements.NO_LIMITS)
        ruling = self.judge_of(problem).judge_divergence(sign)
        if _may_be_a_false_witness(ruling.verification, problem):
            return Verification("undecided")
        if ruling.converges_if is not None:
            return replace(ruling.verification, hint=statements.converges(self._as_asked(problem), ruling.converges_if))
        hint = statements.wrong_infinity(ruling.true_sign) if ruling.diverges else None
        return replace(ruling.verification, hint=hint)

    def _as_asked(self, problem: Problem) -> Problem:
        return replace(problem, principal_value=self._principal_value or problem.principal_value)

    def explained(self, formula: Formula, refuted: Verification, gives_hints: bool, typed: str) -> Verification:
        """Returns a refutation with its hint, or with a warning if an odd root makes the true value complex."""
        problem, answer = self._as_asked(formula.problem), formula.expression
        with suppress(OutOfTimeError):
            if problem.limits and (notices := self._notices_of_complex_roots(problem)):
                return replace(refuted, warnings=[*refuted.warnings, *notices])
            if (
                (refuted.hint and problem.limits)
                or not gives_hints
                or problem.has_unknown_functions
                or has_impulses(problem.integrand, answer)
            ):
                return refuted
            worked_out = self.judge_of(problem).worked_out() if problem.limits else None
            with at_most(HINT_SHARE, HINT_SECONDS):
                if worked_out is None:
                    return replace(refuted, hint=hint_for(problem, answer, typed) or refuted.hint)
                with uncounted():  # It brings in NumPy, which `import symint` can do without.
                    from symint.presenting.hints.values import hint_for_value

                unit = formula.decimal.unit if formula.decimal and not formula.decimal.is_whole else None
                hint = hint_for_value(problem, answer, worked_out, refuted.witness, unit)
                return replace(refuted, hint=hint, warnings=for_a_student(refuted.warnings, problem, answer))
        return refuted

    def _notices_of_complex_roots(self, problem: Problem) -> list[Notice]:
        from symint.engine.odd_roots import notices_of_complex_roots

        if (key := self.judge_of(problem)) not in self._notices:
            self._notices[key] = notices_of_complex_roots(problem)
        return self._notices[key]

    @property
    def _asks_for_digits(self) -> bool:
        return self._precision is not None and self._precision.kind != "exact"

    def _exactly(self, problem: Problem, answer: Expression) -> Verification:
        require_no_sums(answer)
        if problem.limits:
            return self.judge_of(problem).judge(answer)
        if has_impulses(problem.integrand, answer):
            from symint.verification.impulses import judge_with_impulses

            return judge_with_impulses(problem.integrand, answer, problem.variable, problem.assumptions)
        verification = judge(problem.integrand, answer, problem.variable, problem.assumptions)
        if not verification and problem.convention == "textbook":
            with at_most(0.8):
                verification = where_positive(problem, answer, verification) or verification
        if problem.parts:
            verification = without_unreachable_poles(verification, problem)
        if verification:
            return replace(verification, warnings=for_a_student(verification.warnings, problem, answer))
        return verification

    def _of_decimal(self, formula: Formula, decimal: WrittenDecimal, is_near: bool, is_supported: bool) -> Verification:
        from symint.verification.values.rounding import Rounding, rounding_of

        own = self.judge_of(formula.problem)
        rounding = rounding_of(decimal, own.enclosure, lambda value: bool(own.judge(number(value))))
        if rounding in (Rounding.EXACT, Rounding.UNKNOWN):
            exact = own.judge(formula.expression)
            if exact or (rounding is Rounding.UNKNOWN and own.is_never_a_number()):
                return exact
            if rounding is Rounding.UNKNOWN:  # That it is not the exact value does not show that it is badly rounded.
                return exact if self._objection(formula, decimal, is_near, is_supported) else Verification("undecided")
        if rounding is Rounding.CUT_OFF and not self._may_be_cut_off(decimal):
            return Verification("refuted", hint=statements.CUT_OFF)
        if rounding is Rounding.LAST_DIGIT and decimal.figures >= FEWEST_FIGURES:
            return Verification("refuted", hint=statements.LAST_DIGIT)
        if rounding in (Rounding.LAST_DIGIT, Rounding.WRONG):
            return Verification("refuted")
        if objection := self._objection(formula, decimal, is_near, is_supported):
            return Verification("refuted", hint=objection)
        relations = own.conditions_of_enclosure()
        notices = [Notice(code="cut_off", message=statements.NOT_ROUNDED)] if rounding is Rounding.CUT_OFF else []
        return Verification("rounded", None, list(map(str, relations)), notices, relations)

    def _may_be_cut_off(self, decimal: WrittenDecimal) -> bool:
        """Each digit of 0.666 is right for 2/3. A question that asks for just so many digits wants them rounded."""
        if self._precision and self._asks_for_digits:
            return self._precision.count_in(decimal) > self._precision.digits
        return decimal.figures >= FEWEST_FIGURES

    def _objection(self, formula: Formula, decimal: WrittenDecimal, is_near: bool, is_supported: bool) -> str | None:
        """Returns why a decimal gets no mark even if it is correctly rounded, or None if it gets one."""
        asked = self._precision
        if is_near and is_supported and decimal.figures:
            return None
        if formula.problem.convention != "textbook":
            return statements.not_exact(is_asked_for=False)
        if is_supported and decimal.figures >= FEWEST_FIGURES:
            return None
        if asked is None:
            is_enough = decimal.figures >= FEWEST_FIGURES
            return None if is_enough else statements.too_few_digits(None)
        if asked.kind == "exact":
            return statements.not_exact(is_asked_for=True)
        return None if asked.count_in(decimal) >= asked.digits else statements.too_few_digits(asked)
