"""Offers forms of a task's answer that are real and continuous, for as long as the verifier says that it is neither."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from symint.budget import at_most
from symint.core.algebra.shapes import calls
from symint.core.expression import IMAGINARY_UNIT, Expression, X, nodes
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.engine.task import Task
from symint.errors import InputError
from symint.presenting.simplify.joins import continuous_forms
from symint.presenting.simplify.polish import Polisher
from symint.presenting.simplify.real_forms import RealForms
from symint.presenting.simplify.series_kinks import with_continuous_series
from symint.presenting.simplify.special_real_parts import with_real_parts
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.solving.rules.samples import Samples
from symint.verification.cautions import is_seen_to_be_complex
from symint.verification.claim import Claim
from symint.verification.exact import reduce_difference
from symint.verification.real_equations import without_real_parts
from symint.verification.verdict import Verification
from symint.verification.verifier import require_satisfiable

SHARE = 0.5  # of the time that is left, for the real forms
MAX_UNVERIFIED = 400  # nodes of an answer whose faults are looked for before it is verified


def needs_mending(task: Task) -> bool:
    return bool(task.answer and task.answer.verification.warnings) or _has_needless_unit(task)


def looks_complex(task: Task, candidate: Expression, provided: Sequence[Relation]) -> bool:
    """Whether a candidate that is not yet verified is complex at some point where the integrand is real."""
    problem = task.problem
    if candidate.size > MAX_UNVERIFIED or problem.complex_symbols:
        return False
    relations = (*problem.assumptions, *provided)
    with suppress(InputError, *GIVES_UP):
        if provided:
            require_satisfiable(relations)
        return is_seen_to_be_complex(Claim.of(problem.integrand, candidate, problem.variable, relations))
    return False


def real_forms(unbarred: Expression, samples: Samples, known: Assumptions) -> Iterator[Expression]:
    """Yields the first forms that a `Mender` tries, in order, if an answer's only fault is that it is complex."""
    yield (answer := Polisher(samples.integrand, samples).real(unbarred, sampled=False))
    if form := with_real_parts(answer, samples, known):
        yield form
    if not calls(answer, "hyper2f1"):  # Its other forms are slow to verify, so the complex one is secured first.
        yield from RealForms(unbarred, samples, known, is_wanted=True).proposals()


def _has_needless_unit(task: Task) -> bool:
    """Whether the answer holds I, which the integrand does not."""
    has_unit = task.answer and IMAGINARY_UNIT in nodes(task.answer.expression)
    return bool(has_unit) and IMAGINARY_UNIT not in nodes(task.problem.integrand)


def _brings_in_gamma(form: Expression, answer: Expression) -> bool:
    """Whether the form has a new gamma function, which needs the condition that its argument is positive."""
    return any(node.label == "gamma" for node in set(nodes(form)).difference(nodes(answer)))


class Mender(NamedTuple):
    """The forms are in standard names. `judge` returns the verification of one, and is told whether it may narrow
    the claim. `offer` gives one to the task."""

    task: Task
    samples: Samples
    known: Assumptions  # with the conditions of the answer
    judge: Callable[[Expression, bool], Verification]
    offer: Callable[[Expression], object]

    def mend(self, answer: Expression, unbarred: Expression) -> None:
        """`unbarred` is the answer before any of its logarithms were given bars."""
        task, polisher = self.task, Polisher(self.samples.integrand, self.samples)
        if task.warns("not_real"):
            self.offer(answer := polisher.real(unbarred, sampled=False))
        if calls(answer, "uppergamma") and task.warns("discontinuous"):  # An entire series is also real.
            self._offer_until_continuous(continuous_forms(answer, self.known, polisher))
        needs_a_real_part, real = task.warns("not_real") and not task.problem.complex_symbols, answer
        if needs_a_real_part and (form := with_real_parts(answer, self.samples, self.known)):
            real = answer if self._try(form) is None else form
        if task.warns("discontinuous"):
            with at_most(SHARE), suppress(*GIVES_UP):
                series = filter(self._is_worth_judging, with_continuous_series(collect(real), self.known))
                self._offer_until_continuous(series, may_narrow=False)
        has_faults = task.warns("not_real") or task.warns("discontinuous")
        if not (has_faults or _has_needless_unit(task)):
            return
        forms, is_mended = RealForms(unbarred, self.samples, self.known, not task.problem.complex_symbols), False
        with at_most(SHARE):
            if not has_faults:
                is_mended = any(self._try(form) == set() for form in forms.without_unit())
            elif task.warns("discontinuous") and self._offer_until_continuous(
                forms.with_half_angles(), may_narrow=False
            ):
                return
            elif task.warns("not_real") or forms.is_plainer:
                outcomes = (self._try(form, may_narrow=_brings_in_gamma(form, answer)) for form in forms.proposals())
                is_mended = any(warnings is not None and "not_real" not in warnings for warnings in outcomes)
        # Where x > 0, such a factor as log(x) - a is real, and its own sign can then decide a join.
        on_the_right = (
            [self.known.given(Relation(X, ">"))] if task.warns("discontinuous") and forms.lives_on_the_right else []
        )
        for known in (*on_the_right, self.known):
            mended = continuous_forms(forms.plain if is_mended else answer, known, polisher)
            self._offer_until_continuous(map(forms.real_part, mended) if is_mended else mended, known is self.known)

    def _is_worth_judging(self, form: Expression) -> bool:
        """Samples of Appell's function are slow, and it has values in few cells. So algebra must prove such a form."""
        if not calls(form, "appellf1"):
            return True
        claim = Claim.of(self.samples.integrand, form, "x", self.known.relations)
        return reduce_difference(without_real_parts(claim) or claim).proved

    def _offer_until_continuous(self, forms: Iterator[Expression], may_narrow: bool = True) -> bool:
        """Returns whether the task's answer is continuous in the end."""
        while self.task.warns("discontinuous") and (form := next(forms, None)) is not None:
            with suppress(*GIVES_UP):
                self._try(form, may_narrow)
        return not self.task.warns("discontinuous")

    def _try(self, form: Expression, may_narrow: bool = False) -> set[str] | None:
        """Offers a form that passes every check in time, and returns its warnings.

        It must need no further inequality, unless it `may_narrow` the claim and takes no real part.
        """
        assert self.task.answer
        may_narrow = may_narrow and not calls(form, "re", "im")
        verification, allowed = self.judge(form, may_narrow), self.task.answer.verification.relations
        warnings = {each["code"] for each in verification.warnings}
        is_as_wide = all(each in allowed for each in verification.relations if each.side)
        if not verification or "timeout" in warnings or not (is_as_wide or may_narrow):
            return None
        self.offer(form)
        return warnings
