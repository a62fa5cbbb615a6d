"""Marks a student's answer: the verifier's verdict, and a hint, which may also be about a right answer's form."""

import re
from typing import Any, Literal, NamedTuple, TypeAlias

from symint.core.syntax.answers.decimals import Precision
from symint.engine.claims import UNCLEAR, Examiner
from symint.engine.options import Options
from symint.errors import InputError
from symint.presenting.hints import BLANK, remarks_on, why_unreadable
from symint.verification.answers import Formula
from symint.verification.claim_reader import USUAL_CONSTANTS
from symint.verification.verdict import Verdict, Verification

Outcome: TypeAlias = Verdict | Literal["blank", "unreadable", "invalid"]  # the last is a fault of the problem itself

_NO_ANSWER = {"", "-", "--", "?", "n/a", "na"}


class Mark(NamedTuple):
    verdict: Outcome
    hint: str | None


class QuestionMarker:
    """Marks all the answers to one question, which is worked out once. `precision` is what it asks of its value."""

    def __init__(self, integrand: str, variable: Any, options: Options, precision: Precision | None = None) -> None:
        self._examiner = Examiner(integrand, variable, options, precision=precision)
        self._names_its_variable = bool(variable) or bool(re.search(r"∫|\\int|\bint", integrand, re.IGNORECASE))
        self._precision, self._convention = precision, options.convention

    def mark(self, answer: str) -> Mark:
        if answer.strip().lower() in _NO_ANSWER:
            return Mark("blank", BLANK)
        if self._precision and self._precision.kind != "exact" and self._convention != "textbook":
            return Mark("invalid", f"the question asks for {self._precision}, which needs --convention textbook")
        try:
            verification, formula = self._examiner.examine_safely(answer)
        except InputError as error:
            return Mark("invalid", error.message)
        if reason := _reason_if_unreadable(verification, formula):
            return Mark("unreadable", why_unreadable(reason, answer))
        if formula and not verification and self._may_be_in_x(formula):
            return Mark("invalid", f"the variable could be {formula.problem.variable} or x: say which")
        remarks = remarks_on(verification, formula and (formula.problem, formula.expression))
        hints = [verification.hint, *remarks, self._on_precision(verification, formula)]
        verdict: Outcome = "unreadable" if formula and formula.stray_word else verification.verdict
        return Mark(verdict, "; ".join(filter(None, hints)) or None)

    def _may_be_in_x(self, formula: Formula) -> bool:
        """A teacher who sets `k` alone probably means a constant, though it is the only symbol."""
        is_open = not self._names_its_variable and formula.problem.variable in USUAL_CONSTANTS
        return is_open and "x" in formula.expression.symbols

    def _on_precision(self, verification: Verification, formula: Formula | None) -> str | None:
        asked = self._precision
        if not (verification and formula and asked) or asked.kind == "exact":
            return None
        given = formula.decimal and asked.count_in(formula.decimal)
        return None if given == asked.digits or formula.is_rounded_too else f"the question asks for {asked}"


def mark(integrand: str, answer: str, variable: Any, options: Options) -> Mark:
    return QuestionMarker(integrand, variable, options).mark(answer)


def _reason_if_unreadable(verification: Verification, formula: Formula | None) -> str | None:
    if verification.error and verification.error["code"] != "internal":
        return verification.error["message"]
    if formula and formula.stray_word and not verification.hint:
        return f"the word {formula.stray_word!r} is no formula"
    return next((each["message"] for each in verification.warnings if each["code"] == UNCLEAR), None)
