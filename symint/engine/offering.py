"""Offers a task the first draft that the verifier accepts, and then real, continuous and shorter forms of it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice

from symint.budget import at_most
from symint.core.algebra.shapes import calls
from symint.core.expression import IMAGINARY_UNIT, Expression, nodes
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.sharing import memo
from symint.engine.drafts import Draft
from symint.engine.mending import Mender, looks_complex, needs_mending, real_forms
from symint.engine.standard import StandardIntegral
from symint.engine.task import Answer, Task
from symint.presenting.simplify.flips import without_flips
from symint.presenting.simplify.negated_roots import with_negated_radicands
from symint.presenting.simplify.regrouping.regroup import Regrouper
from symint.reasoning.assumptions.relations import Relation
from symint.verification.verdict import Verification
from symint.verification.verifier import STEP_JUMP

REGROUPED_SHARE = 0.75  # of the time that is left, for finding and verifying a shorter form of a long answer
MAX_NEW_EXCLUSIONS = 2  # such as b != 0, that a continuous form may cost
SHORTCUT_SHARE = 0.5  # of the time that is left, for going straight to the real form of a complex answer


def regrouped(answer: Expression, integrand: Expression) -> Expression | None:
    """Returns a much shorter form of a long answer, if there is one."""
    known: dict[Expression, Expression | None] = memo(("regrouped", integrand))
    if (answer := collect(answer)) not in known:
        known[answer] = Regrouper(integrand).if_long(answer)
    return known[answer]


def repair(task: Task, answer: Answer) -> None:
    """Offers real, continuous and shorter forms of another source's answer."""
    standard = StandardIntegral(task.problem)
    offering = Offering(task, standard, f"{answer.source}+rules")
    given = collect(standard.in_standard_names(answer.expression))
    offering.mend(given, given)
    offering.shorten()


class Offering:
    """Forms are in the standard names, and conditions in the caller's.

    `on_success` is told of each form, as it is written, that becomes the task's answer. A lesson's answer is not
    regrouped, so that it stays as it was derived.
    """

    def __init__(
        self,
        task: Task,
        standard: StandardIntegral,
        source: str,
        on_success: Callable[[Expression], None] | None = None,
        is_lesson: bool = False,
    ) -> None:
        self._task, self._standard, self._source = task, standard, source
        self._on_success, self._is_lesson = on_success, is_lesson

    def first_accepted(self, drafts: Iterable[Draft], may_skip_complex: bool) -> Draft | None:
        """Offers the drafts to the verifier in turn, and returns the first that leads to an accepted answer.

        With `may_skip_complex`, only the real form of a complex draft is offered, if it has one.
        """
        return next((each for each in drafts if self._is_accepted(each, may_skip_complex)), None)

    def improve(self, accepted: Draft, others: Iterable[Draft]) -> None:
        """Mends the accepted draft. If a sign that the spelling brought in still makes it jump, the `others` follow."""
        self._improve(accepted)
        if self._task.warns(STEP_JUMP) and calls(accepted.form, "sign"):
            for draft in islice((each for each in others if not calls(each.form, "sign", "floor")), 1):
                self._offer(draft.form, self._standard.callers_relations(draft.conditions))
                self._improve(draft)

    def _improve(self, accepted: Draft) -> None:
        first = self._task.answer
        self.mend(accepted.form, accepted.spelling)
        if self._task.answer is not first:
            self.shorten()
        self._negate_radicands()
        self._cancel_flips()

    def _is_accepted(self, draft: Draft, may_skip_complex: bool) -> bool:
        task, conditions = self._task, self._standard.callers_relations(draft.conditions)
        with at_most(0.7 if self._standard.samples.is_generic else 1):  # another spelling may be far quicker to prove
            with at_most(REGROUPED_SHARE):
                short = self._regrouped(draft.form)
                if may_skip_complex and (real := self._real_instead(draft, short or draft.form, conditions)):
                    return self._offer(real, conditions)
                # Regrouping can leave an answer undefined at a join, and the plain form is then tried too.
                if short and self._offer(short, conditions) and not (task.answer and task.answer.fails_at_a_join):
                    return True
            self._offer(draft.form, conditions)
        return task.answer is not None

    def _offer(self, form: Expression, conditions: Sequence[Relation]) -> bool:
        """Returns whether the task has an answer afterwards."""
        task, written = self._task, self._standard.written(form)
        task.offer(written, self._source, self._standard.claimed(conditions))
        if self._on_success and task.answer and task.answer.expression is written:
            self._on_success(written)
        return task.answer is not None

    def _regrouped(self, form: Expression) -> Expression | None:
        return None if self._is_lesson else regrouped(form, self._standard.integrand)

    def _real_instead(self, draft: Draft, first: Expression, conditions: Sequence[Relation]) -> Expression | None:
        """Returns a real form with no fault, if the form that would be offered `first` is complex.

        Mending would replace that one, so it need not be verified. An incomplete gamma function is left to the mender,
        since its best form depends on whether it jumps.
        """
        task, standard, claimed = self._task, self._standard, self._standard.claimed(conditions)
        if task.answer or calls(draft.form, "uppergamma"):
            return None
        with at_most(SHORTCUT_SHARE), suppress(*GIVES_UP):
            if not looks_complex(task, standard.written(first), claimed):
                return None
            for form in real_forms(draft.spelling, standard.samples, standard.given(conditions)):
                if form is not draft.form:
                    short = self._regrouped(form) or form
                    if not looks_complex(task, written := standard.written(short), claimed):
                        return short if task.is_faultless(written, claimed) else None
        return None

    def mend(self, answer: Expression, unbarred: Expression) -> None:
        """Mends the task's answer if it has a warning. `unbarred` is the answer before any logarithm was given bars."""
        task, standard = self._task, self._standard
        if not (task.answer and needs_mending(task)):
            return
        conditions = _inequalities(task.answer.verification)
        Mender(
            task,
            standard.samples,
            standard.given(conditions),
            lambda form, may_narrow: task.judged(standard.written(form), conditions, may_narrow),
            lambda form: self._offer(form, conditions),
        ).mend(answer, unbarred)

    def shorten(self) -> None:
        """Offers the task's answer regrouped, if that passes the same checks in time."""
        if answer := self._task.answer:
            conditions = _inequalities(answer.verification)
            with at_most(REGROUPED_SHARE):
                short = self._regrouped(self._standard.in_standard_names(answer.expression))
                if short and _is_whole(self._task.judged(self._standard.written(short), conditions)):
                    self._offer(short, conditions)

    def _negate_radicands(self) -> None:
        """Offers the task's answer with sqrt(-a) for I*sqrt(a), if it then holds for either sign of a."""
        if not (answer := self._task.answer) or IMAGINARY_UNIT not in nodes(answer.expression):
            return
        standard = self._standard
        with at_most(REGROUPED_SHARE), suppress(*GIVES_UP):
            forms = with_negated_radicands(collect(standard.in_standard_names(answer.expression)), standard.integrand)
            for form in islice(forms, 1):
                verification = self._task.judged(standard.written(form), [])
                if _is_whole(verification) and not _inequalities(verification):
                    self._offer(form, [])

    def _cancel_flips(self) -> None:
        """Offers the task's answer with steps where the integrand is undefined, if they bring in no other fault."""
        task, standard = self._task, self._standard
        if not ((answer := task.answer) and answer.has_jump):
            return
        conditions = _inequalities(answer.verification)
        allowed = {each["code"] for each in answer.verification.warnings} - {"discontinuous", STEP_JUMP, "timeout"}
        with at_most(REGROUPED_SHARE), suppress(*GIVES_UP):
            current = collect(standard.in_standard_names(answer.expression))
            for form in without_flips(current, standard.integrand, standard.given(conditions)):
                verification = task.judged(standard.written(form), conditions, may_narrow=False)
                is_as_wide = all(each in conditions for each in _inequalities(verification))
                is_as_good = all(each["code"] in allowed for each in verification.warnings)
                added = len(verification.relations) - len(answer.verification.relations)
                if verification and is_as_wide and is_as_good and added <= MAX_NEW_EXCLUSIONS:
                    self._offer(form, conditions)
                    return


def _inequalities(verification: Verification) -> list[Relation]:
    return [each for each in verification.relations if each.side]


def _is_whole(verification: Verification) -> bool:
    """Whether it accepts, and had the time for every check."""
    return bool(verification) and all(each["code"] != "timeout" for each in verification.warnings)
