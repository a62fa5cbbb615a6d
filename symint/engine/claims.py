"""Takes any number of people's answers to one integral from their text to their verdicts, each within its time."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from symint.budget import Budget, OutOfTimeError
from symint.core.expression.sharing import sharing
from symint.core.syntax.answers.decimals import Precision, with_decimal_commas
from symint.core.syntax.answers.statements import UnclearError, read_statement
from symint.core.syntax.printing import under_convention
from symint.engine.adjudication import Adjudicator, require_no_sums
from symint.engine.chains import Chain, Outcome
from symint.engine.options import Options
from symint.engine.restoring import restored_verdict
from symint.errors import Failure, InputError, Notice
from symint.verification.answers import Formula
from symint.verification.claim_reader import IN_THE_CANDIDATE, ClaimReader, declares_names
from symint.verification.verdict import Verification
from symint.verification.verifier import require_defined

UNCLEAR = "unclear_answer"
MAX_REMEMBERED = 10_000  # answers to one problem

_log = logging.getLogger(__name__)


class Examiner:
    """Reads the problem once, and works it out once. `precision` is what a question asks of its value."""

    def __init__(
        self, integrand: Any, variable: Any, options: Options, hints: bool = True, precision: Precision | None = None
    ) -> None:
        self._integrand, self._variable, self._options, self._gives_hints = integrand, variable, options, hints
        self._adjudicator = Adjudicator(options.principal_value, precision)
        self._reader: ClaimReader | None = None
        self._outcomes: dict[str, Outcome] = {}  # Classmates agree often.

    @sharing()
    def verify_all(self, candidates: Iterable[Any]) -> list[Verification]:
        if not (verifications := [self.examine_safely(each).verification for each in candidates]):
            self.examine("")  # A bad problem is refused even if nobody has answered it.
        return verifications

    def examine_safely(self, candidate: Any) -> Outcome:
        """Like `examine`, but a fault of symint's own spoils only this answer's verdict."""
        try:
            return self.examine(candidate)
        except InputError:
            raise
        except Exception as error:
            _log.debug("verifying failed", exc_info=True)
            failure = Failure(code="internal", message=f"{type(error).__name__}: {error}", column=None)
            return Outcome(Verification("undecided", error=failure))

    def examine(self, candidate: Any) -> Outcome:
        """Raises `InputError` for a bad problem. For a bad answer, the verdict has the error."""
        if not isinstance(candidate, str):
            return self._within_time(candidate)
        if (outcome := self._outcomes.get(candidate)) is None:
            outcome = self._within_time(candidate)
            if len(self._outcomes) < MAX_REMEMBERED:
                self._outcomes[candidate] = outcome
        own = {name: copy(getattr(outcome.verification, name)) for name in ("witness", "conditions", "warnings")}
        return outcome._replace(verification=replace(outcome.verification, **own))

    def _within_time(self, candidate: Any) -> Outcome:
        budget, reader, formula = Budget(self._options.timeout), None, None
        try:
            with budget, sharing(), under_convention(self._options.convention):
                reader = self._reader_for(candidate)
                verification, formula = self._judged(reader, candidate)
                if not verification and formula and (in_x := self._accepted_in_x(reader, candidate, formula)):
                    verification, formula = in_x
                verification = restored_verdict(verification, reader.problem)
        except OutOfTimeError:
            notice = Notice(code="timeout", message=f"no verdict in {self._options.timeout:g} s")
            verification = Verification("undecided", warnings=[notice], complete=False)
        except InputError as error:
            if reader is None and not error.message.startswith(IN_THE_CANDIDATE):
                raise
            message = IN_THE_CANDIDATE + error.message.removeprefix(IN_THE_CANDIDATE)
            verification = Verification(
                "undecided", error=Failure(code=error.code, message=message, column=error.column)
            )
        read = formula.problem.warnings if formula else reader.problem.warnings if reader else []
        is_complete = verification.complete and not budget.was_cut_short
        return Outcome(replace(verification, warnings=[*read, *verification.warnings], complete=is_complete), formula)

    def _guide(self, candidate: Any) -> Any:
        """A SymPy answer's symbols decide what the names in a problem's text mean, so the text is then read afresh."""
        return candidate if isinstance(self._integrand, str) and declares_names(candidate) else None

    def _reader_for(self, candidate: Any) -> ClaimReader:
        guide = self._guide(candidate)
        if guide is None and self._reader:
            return self._reader
        options = self._options
        reader = ClaimReader(
            self._integrand, self._variable, options.assume, options.vocabulary, options.convention, guide
        )
        require_defined(reader.problem.integrand)
        require_no_sums(reader.problem.integrand)
        if reader.problem.limits:
            self._adjudicator.judge_of(reader.problem)
        self._reader = reader if guide is None else self._reader
        return reader

    def _accepted_in_x(self, reader: ClaimReader, candidate: Any, formula: Formula) -> Outcome | None:
        """Accepts `k x` for `k`. Under the textbook convention no answer has a say in the variable."""
        options = self._options
        if not (reader.may_be_in_x and "x" in formula.expression.symbols and options.convention != "textbook"):
            return None
        guide = self._guide(candidate)
        in_x = ClaimReader(self._integrand, "x", options.assume, options.vocabulary, options.convention, guide)
        return outcome if (outcome := self._judged(in_x, candidate)).verification else None

    @staticmethod
    def _of_text(chain: Chain, text: str, reader: ClaimReader) -> Outcome:
        """`2,500` gets a mark only as 2500, but is not called wrong if it is right as 2.5."""
        outcome = chain.of_statement(read_statement(text, reader.symbols))
        if outcome.verification.verdict == "refuted" and (other := with_decimal_commas(text)) != text:
            is_right = False
            with suppress(InputError, UnclearError):
                is_right = bool(chain.of_statement(read_statement(other, reader.symbols)).verification)
            if is_right:
                raise UnclearError("it is right only if its comma is a decimal point: write a point")
        return outcome

    def _judged(self, reader: ClaimReader, candidate: Any) -> Outcome:
        chain = Chain(reader, self._adjudicator, self._gives_hints)
        try:
            if isinstance(candidate, str):
                return self._of_text(chain, candidate, reader)
            return chain.of_object(candidate)
        except UnclearError as error:
            return Outcome(Verification("undecided", warnings=[Notice(code=UNCLEAR, message=str(error))]))
