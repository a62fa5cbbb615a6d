"""Integrates real roots of odd degree by way of principal ones.

Both kinds obey the same algebra and have the same derivative, so an answer carries over. The sources know principal
roots far better, and their answer needs no separate formula for each sign of a radicand.
"""

from contextlib import suppress
from dataclasses import replace

from symint.core.expression import Call, Expression, call, fold, real_roots, rebuild
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.real_roots import with_plain_powers, with_principal_roots, with_real_roots
from symint.core.expression.signs import Sign, Signs
from symint.engine.task import Task
from symint.presenting.steps import Written, step
from symint.verification.problem import Problem

RULE = "take each root of odd degree as the real one"


def has_real_roots(task: Task) -> bool:
    return _with_principal_roots(task.problem) is not task.problem.integrand


def _with_principal_roots(problem: Problem) -> Expression:
    if problem.convention == "textbook":
        return with_plain_powers(problem.integrand)
    has_some = real_roots.has_real_roots(problem.integrand)
    return with_principal_roots(problem.integrand) if has_some else problem.integrand


def principal_twin(task: Task, share: float) -> Task:
    """Returns the same task with principal roots, for this share of the time. It does not wait for SymPy."""
    using = tuple(each for each in task.options.using if each != "sympy")
    options = replace(task.options, using=using, timeout=task.budget.remaining * share)
    problem = replace(task.problem, integrand=_with_principal_roots(task.problem), warnings=[], convention="principal")
    return Task(problem, None, options, task.policy)


def adopt(task: Task, twin: Task) -> None:
    """Offers the twin's answer as it is, with real roots, and with bars in its logarithms too."""
    if not twin.answer:
        return
    real = with_real_roots(found := twin.answer.expression, task.problem.integrand)
    forms = [real, _with_bars(real, task.problem.variable)]
    # The textbook convention would print a principal odd root like a real one, so that is only a last resort.
    is_misleading = task.problem.convention == "textbook" and real_roots.principal_odd_roots(found)
    for form in dict.fromkeys([*forms, found] if is_misleading else [found, *forms]):
        if not (is_misleading and task.answer and form not in forms):
            task.offer(form, twin.answer.source, twin.answer.verification.relations)
    if task.answer and task.problem.convention == "textbook" and twin.attempt and twin.attempt.is_lesson:
        # A lesson keeps the bars that real roots need, so it can end in this answer directly.
        with suppress(*GIVES_UP):
            twin.steps = twin.attempt.steps_to(found := with_plain_powers(task.answer.expression))
    if task.answer and twin.steps:
        last = step(RULE, Written.of(found), Written.of(task.answer.expression), "rules")
        task.steps = twin.steps + [last] * (last["before"] != last["after"])


def _with_bars(expression: Expression, variable: str) -> Expression:
    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        is_logarithm = isinstance(node, Call) and node.label == "log" and variable in node.symbols
        if is_logarithm and Signs().of(arguments[0]) is not Sign.POSITIVE:
            return call("log", call("Abs", arguments[0]))
        return rebuild(node, arguments)

    return fold(expression, visit)
