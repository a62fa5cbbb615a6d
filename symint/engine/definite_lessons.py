"""Gives a settled definite integral a teacher's derivation, if the methods of a course lead to its value."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symint.budget import at_most, time_left
from symint.core.expression import Expression
from symint.core.expression.limits import GIVES_UP
from symint.engine import rules
from symint.engine.definite import SOLVER
from symint.engine.task import Task
from symint.errors import Notice
from symint.presenting.definite.course import Derivation, substitution_in
from symint.presenting.definite.whole import Verified, derive_steps
from symint.reasoning.assumptions.relations import Relation
from symint.solving.definite.coordinates import plans
from symint.verification.problem import Problem
from symint.verification.values.evaluations import Evaluation, Rewriting
from symint.verification.values.iterated import evaluate_problem
from symint.verification.values.multiple.domains import Domain
from symint.verification.values.multiple.parameters import Parameters
from symint.verification.values.multiple.plans import Plan
from symint.verification.verifier import STEP_JUMP

SEARCH_SHARE = 0.5  # of the time that is left, for one antiderivative or one other order


def wants_a_lesson(task: Task) -> bool:
    return task.options.shows_steps and task.options.asks_rules and task.definite is not None


def teach(task: Task, share: float) -> None:
    """Runs after the result is settled, and changes only its steps and warnings. So it cannot cost the answer."""
    fields, method = task.definite or {}, task.options.method
    notice = Notice(code="method_not_used", message=f"found no derivation that starts with {method}")
    task.warnings += [notice] if method else []
    if not (task.evaluation and task.evaluation.is_settled and _is_for_a_course(task.problem)):
        return
    is_principal_value = task.options.principal_value or task.problem.principal_value
    rewritings = () if is_principal_value else _rewritings(task.problem, task.evaluation)
    diverges_in = task.evaluation.diverges_at[0] if task.evaluation.diverges_at else None
    verified = Verified(fields.get("_expression"), fields["_relations"], rewritings, is_principal_value, diverges_in)
    with at_most(share), suppress(*GIVES_UP):
        if found := derive_steps(task.problem, verified, partial(_derivation, task), method):
            fields["steps"] = found.steps
            if method and found.uses_the_method:
                task.warnings.remove(notice)


def _is_for_a_course(problem: Problem) -> bool:
    is_complex = problem.parts or any(each.operator in ("complex", "nonreal") for each in problem.assumptions)
    return not (is_complex or problem.halves or problem.has_impulses or problem.has_unknown_functions)


def _rewritings(problem: Problem, evaluation: Evaluation) -> Iterator[Rewriting]:
    """Yields the verifier's own change of a multiple integral, and then has it judge the reverse order.

    Where it took the value of a Gaussian from a formula, it judges other coordinates instead.
    """

    def reverse(domain: Domain, _: Parameters) -> Iterator[Plan]:
        yield Plan((), domain.variables[::-1], is_promising=True)

    if (own := evaluation.rewriting) and own.integrals:
        yield own
    if problem.limits[1:]:
        found, planner = Evaluation(), plans if own and not own.integrals else reverse
        with at_most(SEARCH_SHARE):
            found = evaluate_problem(problem, SOLVER, False, 0, planner=planner, uses_formulas=False)
        is_as_wide = set(found.conditions) <= set(evaluation.conditions)
        if found.rewriting and found.rewriting.integrals and found.rewriting != own and is_as_wide:
            yield found.rewriting


def _derivation(
    task: Task, integrand: Expression, variable: str, assumptions: tuple[Relation, ...], method: str | None
) -> Derivation | None:
    """Asks the classroom for an antiderivative, on the clock that is in force."""
    options = replace(task.options, method=method, steps=True, timeout=time_left())
    part = Task(Problem(integrand, variable, assumptions, [], {}), None, options)
    rules.teach(part, SEARCH_SHARE)
    if not (part.answer and part.attempt and part.steps):
        return None
    (expression, verification, *_), steps = part.answer, part.steps
    # A teacher splits the interval where an antiderivative jumps, and does not mend it with a floor.
    derived, shorter = part.attempt.lesson_as_derived()
    if derived is not expression:
        unmended = part.judged(derived, [each for each in verification.relations if each.side])
        if unmended and any(each["code"] in ("discontinuous", STEP_JUMP) for each in unmended.warnings):
            expression, verification, steps = derived, unmended, shorter
    used_the_method = method is not None and all(each["code"] != "method_not_used" for each in part.warnings)
    first = part.attempt.first_substitution()
    substitution = first and substitution_in(steps, *first)
    return Derivation(
        expression, verification.relations, steps, substitution, part.answer.is_elementary, used_the_method
    )
