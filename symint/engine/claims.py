"""Reads people's answers to one integral, judges them, and says what is wrong with them."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from symint.budget import Budget, OutOfTimeError, at_most
from symint.core.expression import Expression
from symint.core.expression.binders import has_sums
from symint.core.expression.sharing import sharing
from symint.engine.options import Options
from symint.engine.restoring import restored_verdict
from symint.errors import InputError, Notice
from symint.presenting.hints import for_a_student, hint_for, hint_for_value
from symint.verification.problem import Problem, has_impulses, read_claim
from symint.verification.verdict import Verification
from symint.verification.verifier import judge, require_defined

if TYPE_CHECKING:
    from symint.verification.values.claims import ValueJudge

HINT_SHARE, HINT_SECONDS = 0.5, 1.0


class Examiner:
    """Judges any number of answers to one problem. Each answer has the whole timeout."""

    def __init__(self, integrand: Any, variable: Any, options: Options, hints: bool = True) -> None:
        self._integrand, self._variable, self._options, self._gives_hints = integrand, variable, options, hints
        self._judges: dict[Hashable, ValueJudge] = {}

    @sharing()
    def verify_all(self, candidates: Iterable[Any]) -> list[Verification]:
        return list(map(self.verify, candidates))

    def verify(self, candidate: Any) -> Verification:
        return self.examine(candidate)[0]

    def examine(self, candidate: Any) -> tuple[Verification, tuple[Problem, Expression] | None]:
        """Returns the verdict, and the problem and the answer as they were read, if there was time for that."""
        options = self._options
        claim, budget = None, Budget(options.timeout)
        try:
            with budget:
                terms = options.assume, options.vocabulary, options.convention
                claim = read_claim(self._integrand, candidate, self._variable, *terms)
                verification = restored_verdict(self._judged(*claim), claim[0])
        except OutOfTimeError:
            notice = Notice(code="timeout", message=f"no verdict in {options.timeout:g} s")
            verification = Verification("undecided", warnings=[notice], complete=False)
        except InputError as error:
            if not error.message.startswith("in the candidate: "):
                raise
            return Verification("undecided", error=error.to_dict()), None
        warnings = [*(claim[0].warnings if claim else ()), *verification.warnings]
        return replace(
            verification, warnings=warnings, complete=verification.complete and not budget.was_cut_short
        ), claim

    def _judged(self, problem: Problem, answer: Expression) -> Verification:
        require_defined(problem.integrand)
        if has_sums(problem.integrand, answer):
            raise InputError("unsupported", "verify takes no Sum, unless it is short and has numbers for its bounds")
        if not problem.limits and has_impulses(problem.integrand, answer):
            from symint.verification.impulses import judge_with_impulses

            return judge_with_impulses(problem.integrand, answer, problem.variable, problem.assumptions)
        if problem.limits:
            verification = self._judge_of(problem).judge(answer)
        else:
            verification = judge(problem.integrand, answer, problem.variable, problem.assumptions)
        if verification and problem.convention == "textbook":
            return replace(verification, warnings=for_a_student(verification.warnings, problem, answer))
        if verification.verdict != "refuted":
            return verification
        if problem.has_opaque_constants:
            return Verification("undecided")  # the witness may give one a value that it cannot have
        if self._gives_hints and not (verification.hint or problem.has_unknown_functions):
            return replace(verification, hint=self._hint(problem, answer))
        return verification

    def _hint(self, problem: Problem, answer: Expression) -> str | None:
        with suppress(OutOfTimeError):
            worked_out = self._judge_of(problem).worked_out() if problem.limits else None
            with at_most(HINT_SHARE, HINT_SECONDS):
                return hint_for_value(problem, answer, worked_out) if worked_out else hint_for(problem, answer)
        return None

    def _judge_of(self, problem: Problem) -> "ValueJudge":
        """An answer's own letters can bring further assumptions into the problem, which then needs its own judge."""
        from symint.engine.definite import SOLVER
        from symint.solving.definite.coordinates import plans
        from symint.verification.values.claims import ValueJudge

        if (key := (problem.integrand, problem.limits, problem.assumptions, problem.parts)) not in self._judges:
            principal_value = self._options.principal_value or problem.principal_value
            self._judges[key] = ValueJudge(problem, SOLVER, principal_value, plans)
        return self._judges[key]
