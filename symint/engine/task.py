"""One integral on its way through the engine."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from symint.budget import Budget, OutOfTimeError
from symint.core.expression import IMAGINARY_UNIT, Call, Expression, nodes
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.syntax.printing import to_text, under_convention
from symint.core.syntax.textbook import constant_name, in_notation, to_textbook
from symint.engine import odd_roots
from symint.engine.options import Options
from symint.engine.restoring import restored_result
from symint.errors import Failure, InputError, Notice
from symint.presenting.conditions import in_reading_order, worded
from symint.presenting.result import Candidate, Result, Status, Step
from symint.presenting.simplify.measure import measure
from symint.presenting.simplify.regrouping.regroup import is_long
from symint.presenting.steps import GUESSES, Written, integral, step
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.hypergeometric import has_series
from symint.solving.search.stopping import StopReason
from symint.verification.complex_antiderivatives import Extension, extended
from symint.verification.gamma_poles import off_the_series_poles
from symint.verification.joins import with_joins_checked
from symint.verification.problem import Problem, read_problem
from symint.verification.values.complexes.removable import without_unreachable_poles
from symint.verification.values.evaluations import Evaluation
from symint.verification.verdict import Verdict, Verification
from symint.verification.verifier import STEP_JUMP, judge

if TYPE_CHECKING:
    from symint.engine.attempt import Attempt
    from symint.solving.search.best_first import Policy, Search

WORDING_SECONDS = 0.05  # for the conditions, if no more time is left
READING_SECONDS = 1.0

_log = logging.getLogger(__name__)


class Answer(NamedTuple):
    expression: Expression
    verification: Verification
    source: str
    variable: str
    has_jump: bool = False  # an answer that fails only at its joins has the same warning, and is the better of the two

    @property
    def is_elementary(self) -> bool:
        """Steps and sums over roots count as elementary. A constant may hold any function."""
        calls = (node for node in nodes(self.expression) if isinstance(node, Call) and self.variable in node.symbols)
        return all(node.label in ELEMENTARY_NAMES for node in calls)

    @property
    def fails_at_a_join(self) -> bool:
        return not self.has_jump and any(each["code"] == "discontinuous" for each in self.verification.warnings)

    @property
    def complexity(self) -> tuple[int, ...]:
        """An elementary or a continuous answer is simpler, whatever its size. So is one with fewer warnings,
        without I, or with fewer conditions."""
        verification = self.verification
        return (
            any(warning["code"] == STEP_JUMP for warning in verification.warnings),  # Such an answer is withheld.
            not self.is_elementary,
            self.has_jump,
            any(warning["code"] == "discontinuous" for warning in verification.warnings),
            len(verification.warnings),
            IMAGINARY_UNIT in nodes(self.expression),
            len(verification.conditions),
            self.expression.size,
            verification.verdict != "proved",
        )

    def replaces(self, other: "Answer") -> bool:
        """Whether it is simpler. If time ran out before its faults were looked for, it only seems to have fewer."""
        mine, theirs = ({each["code"] for each in answer.verification.warnings} for answer in (self, other))
        if "timeout" in mine and theirs.isdisjoint({"timeout", STEP_JUMP}):
            return self.is_elementary and not other.is_elementary
        return self.complexity < other.complexity


class Task:
    """A source can offer a task candidates, but only `offer` sets its answer, and only through the verifier."""

    problem: Problem  # missing if the input could not be read, in which case the task is never open

    def __init__(self, given: Any, variable: Any, options: Options, policy: "Policy | None" = None) -> None:
        self.budget = Budget(options.timeout)
        self.options, self.policy = options, policy
        self.searches: dict[Search, bool] | None = None  # if they are to be kept: each, and whether it gave the answer
        self.paused: dict[bool, Attempt] = {}  # searches that a later round can take up, by whether they are generic
        self.answer: Answer | None = None
        self.attempt: Attempt | None = None  # the search that gave the answer, if one did
        self.definite: dict[str, Any] | None = None  # the result's fields, if it has limits or was put together
        self.evaluation: Evaluation | None = None  # what the verifier concluded, if those fields come from that
        self.is_part = False  # whether it is the part of another task that holds the unknown functions
        self.candidates: list[Candidate] = []
        self._proposed_by: str | None = None  # the set whose candidates those are
        self.warnings: list[Notice] = []
        self.steps: list[Step] = []
        self.disproof: Step | None = None  # it says why there is no elementary antiderivative
        self.dead_end: Expression | None = None  # a hopeless integrand that this one comes down to
        self.was_decided = False  # whether such a proof has been looked for
        self.stop_reasons: set[StopReason] = set()  # why some of the work on it stopped short
        self._failure: Status | None = None  # the status, if an exception ended the work
        self._error: Failure | None = None
        self._verifications: dict[tuple[Expression, tuple[Relation, ...]], Verification] = {}
        self._given_up: set[tuple[Expression, tuple[Relation, ...]]] = set()  # these may still hold if narrowed
        self._checked_at_joins: dict[tuple[Expression, tuple[Relation, ...]], Verification] = {}
        self._input = given if isinstance(given, str) else f"<{type(given).__name__}>"
        self._read: dict[str, Any] = {}
        # Bad input is `invalid` however short the timeout, so reading gets a little time of its own.
        self.budget.seconds = max(options.timeout, READING_SECONDS)
        with self.working():
            self.problem = (
                given
                if isinstance(given, Problem)
                else read_problem(given, variable, options.assume, options.vocabulary, options.convention)
            )
            self.warnings += self.problem.warnings
            integrand = self.problem.in_callers_terms(self.problem.integrand)
            self._read = {"integrand": to_text(integrand), "variable": self.problem.variable}
            if limits := self.problem.limits_as_text:
                self._read["limits"] = limits
            if not isinstance(given, str):
                self._input = self._read["integrand"]
        self.budget.seconds = options.timeout

    @property
    def is_running(self) -> bool:
        return not (self._failure or self.has_given_up or self.budget.remaining <= 0)

    @property
    def has_limits(self) -> bool:
        return "limits" in self._read

    @property
    def is_settled(self) -> bool:
        return self.answer is not None or (self.definite is not None and self.definite["status"] != "approximate")

    @property
    def is_open(self) -> bool:
        return not self.is_settled and self.is_running

    @property
    def is_unfinished(self) -> bool:
        """Whether its answer has warnings, is long or complex, or is not known to be of the simplest kind."""
        if not (answer := self.answer):
            return False
        is_plain = not (is_long(answer.expression, self.problem.integrand) or measure(answer.expression).is_complex)
        return bool(answer.verification.warnings) or not (is_plain and answer.is_elementary)

    @property
    def is_complete(self) -> bool:
        """Whether the clock had no say in the outcome, so that a slower or a faster machine would give the same."""
        if self._failure == "invalid":
            return True
        ran_out = self._failure == "timeout" or self.budget.remaining <= 0
        return not (
            ran_out or self.budget.was_cut_short or StopReason.TIME in self.stop_reasons or self.warns("timeout")
        )

    def warns(self, code: str) -> bool:
        return self.answer is not None and any(each["code"] == code for each in self.answer.verification.warnings)

    def twin(self) -> "Task":
        """Returns a task for the same integral on the same clock, which has no answer yet."""
        twin = copy(self)
        twin.answer, twin.attempt, twin.searches = None, None, None
        twin.steps, twin.paused, twin.stop_reasons = [], {}, set()
        return twin

    def adopt(self, twin: "Task") -> None:
        """Takes over a twin's answer, which the verifier has accepted for the same integral."""
        self.answer, self.steps, self.attempt = twin.answer, twin.steps, twin.attempt

    def give_up(self) -> None:
        self.stop_reasons.add(StopReason.DEAD_END)

    def note_lack_of_time(self) -> None:
        """Records that the clock ended or prevented some work for this task, outside its own budget."""
        self.stop_reasons.add(StopReason.TIME)

    @property
    def has_given_up(self) -> bool:
        return StopReason.DEAD_END in self.stop_reasons and self._failure is None

    @contextmanager
    def working(self) -> Iterator[None]:
        """Runs this task's clock. Whatever goes wrong ends this task, and no other."""
        try:
            with self.budget, in_notation(self.options.notation), under_convention(self.options.convention):
                yield
        except OutOfTimeError:
            self._failure = "timeout"
        except InputError as error:
            self._failure, self._error = "invalid", error.to_dict()
        except Exception as error:
            _log.debug("integrating failed", exc_info=True)  # A server logs this, so it holds no caller's text.
            message = f"{type(error).__name__}: {error}"
            self._failure, self._error = "error", Failure(code="internal", message=message, column=None)

    def offer(self, candidate: Expression, source: str, provided: Sequence[Relation] = ()) -> Verdict:
        """Verifies a candidate, and keeps it if it is the simplest accepted one so far. `provided` narrows the claim,
        and is listed among the conditions."""
        verification = self._judge(candidate, tuple(provided))
        has_jump = any(each["code"] == "discontinuous" for each in verification.warnings)
        if verification and not has_jump:
            verification = self._with_joins_checked(verification, candidate, tuple(provided))
        answer = Answer(candidate, verification, source, self.problem.variable, has_jump)
        if verification and (self.answer is None or answer.replaces(self.answer)):
            self.answer, self.steps, self.attempt = answer, [], None
        return verification.verdict

    def _with_joins_checked(
        self, verification: Verification, candidate: Expression, provided: tuple[Relation, ...]
    ) -> Verification:
        """A candidate that is offered again is checked again only if time ran out."""
        if (checked := self._checked_at_joins.get((candidate, provided))) is None:
            checked = with_joins_checked(verification, self.problem, candidate)
            if all(each["code"] != "timeout" for each in checked.warnings):
                self._checked_at_joins[candidate, provided] = checked
        return checked

    def is_faultless(self, candidate: Expression, provided: Sequence[Relation]) -> bool:
        """Whether `offer` would accept a candidate without a warning, and with no inequality but those provided."""
        verification = self.judged(candidate, provided, may_narrow=False)
        if any(each["code"] == "timeout" for each in verification.warnings):
            del self._verifications[candidate, tuple(provided)]  # It may be judged again with more time.
        if not verification or verification.warnings:
            return False
        is_as_wide = all(each in provided for each in verification.relations if each.side)
        return is_as_wide and not self._with_joins_checked(verification, candidate, tuple(provided)).warnings

    def record(self, candidate: Candidate, model_set: str) -> None:
        """Lists a candidate. Only those of the last set that was heard are kept, since sets share model names."""
        if model_set != self._proposed_by:
            self._proposed_by, self.candidates = model_set, []
        if candidate not in self.candidates:  # a wider beam repeats a narrower one
            self.candidates.append(candidate)

    def check(self, candidate: Expression) -> Verdict:
        """Returns the verdict on a candidate without keeping it, for a source that is not allowed to answer."""
        return self._judge(candidate, ()).verdict

    def judged(self, candidate: Expression, provided: Sequence[Relation], may_narrow: bool = True) -> Verification:
        """Returns the verification that `offer` would use, without keeping the candidate.

        Unless it `may_narrow` the claim, a candidate that fails as it stands is given up early.
        """
        return self._judge(candidate, tuple(provided), may_narrow)

    def _judge(self, candidate: Expression, provided: tuple[Relation, ...], may_narrow: bool = True) -> Verification:
        if not may_narrow and (candidate, provided) in self._given_up:
            return Verification("undecided")
        if (verification := self._verifications.get((candidate, provided))) is None:
            problem = self.problem
            try:
                claim = problem.integrand, candidate, problem.variable, problem.assumptions
                verification = judge(*claim, provided, is_draft=True, may_narrow=may_narrow)
                answer = Extension(candidate, verification.relations)
                if verification and problem.complex_symbols and not extended(problem, answer, problem.complex_symbols):
                    verification = Verification("undecided")
                if problem.parts:
                    verification = without_unreachable_poles(verification, problem)
            except InputError:  # the candidate passes a limit, which is not the caller's fault
                verification = Verification("undecided")
            if verification or may_narrow:
                self._verifications[candidate, provided] = verification
            else:
                self._given_up.add((candidate, provided))
        return verification

    def result(self, model_set: str | None) -> Result:
        with under_convention(self.options.convention):
            result = self._in_its_notation(model_set)
            notices = [each for each in self._on_odd_roots(result) if each not in result.warnings]
        return replace(result, warnings=[*result.warnings, *notices]) if notices else result

    def _on_odd_roots(self, result: Result) -> list[Notice]:
        if result.status not in ("solved", "approximate"):
            return []
        answer, relations = result._expression, result._relations
        with suppress(OutOfTimeError), Budget(max(self.budget.remaining, WORDING_SECONDS)):
            if self.problem.convention == "textbook":
                return odd_roots.notices_of_principal_answer(self.problem, answer, relations) if answer else []
            if self.has_limits and (result.decimal is None or "I" in result.decimal):
                return odd_roots.notices_of_complex_roots(self.problem, relations)
        return []

    def _in_its_notation(self, model_set: str | None) -> Result:
        with in_notation(self.options.notation):
            result = self._result(model_set)
            if self._read:
                result = restored_result(result, self.problem)
        if self.options.notation != "textbook" or result.status != "solved" or result._expression is None:
            return result
        constant = "" if self.has_limits else f" + {constant_name(result._expression.symbols)}"
        return replace(result, latex=f"{result.latex}{constant}", _textbook=to_textbook(result._expression) + constant)

    def _worded(self, relations: tuple[Relation, ...], series: Expression | None) -> dict[str, Any]:
        """Returns the fields that hold the conditions, in their plainest words, and with a series' rows of poles."""
        problem = self.problem
        try:
            with Budget(max(self.budget.remaining, WORDING_SECONDS)):
                plain = worded(relations, problem.assumptions) if relations else []
                if series:
                    known = Assumptions.of([*problem.assumptions, *plain])
                    plain += off_the_series_poles(problem.integrand, series, problem.variable, known)
        except OutOfTimeError:
            return {"complete": False}
        plain = in_reading_order(plain) if self.has_limits else plain
        return {"conditions": list(map(str, plain)), "_relations": tuple(plain)}

    def _result(self, model_set: str | None) -> Result:
        found: dict[str, Any] = {"warnings": self.warnings, "complete": self.is_complete}
        if self.definite:
            warnings = self.warnings + self.definite.get("warnings", [])
            found |= self.definite | {"warnings": warnings, "_sympy_symbols": self.problem.sympy_symbols}
        elif self.answer is None:
            had_time = self.is_running and not (self.has_limits and self.budget.was_cut_short)
            found |= {
                "status": self._failure or ("not_found" if had_time or self.has_given_up else "timeout"),
                "error": self._error,
            }
            if self.disproof and not self._error:
                found["status"] = "not_found"
            if self.dead_end and not self._error:
                message = f"it comes down to the integral of {to_text(self.dead_end)}, which has no known closed form"
                found["warnings"] = [*self.warnings, Notice(code="dead_end", message=message)]
            elif StopReason.TOO_LARGE in self.stop_reasons and not (self.disproof or self._error):
                message = "the exact algebra grew past symint's size bounds, so there may still be an answer"
                found["warnings"] = [*self.warnings, Notice(code="too_large", message=message)]
        elif jumps := [each for each in self.answer.verification.warnings if each["code"] == STEP_JUMP]:
            found |= {"status": "not_found" if self.is_complete else "timeout", "warnings": self.warnings + jumps}
        else:
            expression, verification, source, *_ = self.answer
            written, whole = Written.of(expression), integral(self.problem.integrand, self.problem.variable)
            found |= {
                "status": "solved",
                "antiderivative": written.text,
                "latex": written.latex,
                "verification": verification.verdict,
                "source": source,
                "steps": self.steps
                or [step(GUESSES.get(source.partition("+")[0], "found by the rules"), whole, written, source)],
                "conditions": verification.conditions,
                "warnings": self.warnings + verification.warnings,
                "_expression": expression,
                "_relations": verification.relations,
                "_sympy_symbols": self.problem.sympy_symbols,
            }
        answer = None if self.has_limits else found.get("_expression")
        series = answer if answer and has_series(answer) else None
        if found.get("_relations") or series:
            found |= self._worded(found.get("_relations", ()), series)
        if self.answer and self.answer.is_elementary and not self.definite:
            found["elementary"] = True
        elif self.disproof:
            found |= {"elementary": False, "steps": [self.disproof, *found.get("steps", ())]}
        seconds, model_set = round(self.budget.spent, 6), self._proposed_by or model_set
        return Result(
            input=self._input, model_set=model_set, seconds=seconds, candidates=self.candidates, **self._read, **found
        )
