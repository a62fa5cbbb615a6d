"""Chooses the searches that the rules make for a task, and when to prove that there is no elementary answer."""

import math
from contextlib import suppress

from symint.budget import at_most, time_left
from symint.core.expression import Call, Expression, nodes, rename
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP, is_too_large
from symint.core.expression.signs import Signs
from symint.core.syntax.printing import to_text
from symint.engine.attempt import HIGHER, Attempt
from symint.engine.task import Task
from symint.errors import Notice
from symint.presenting.simplify.polish import Polisher
from symint.presenting.simplify.spelling import spelled
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.domain import exponent_symbols
from symint.solving.rules.catalogue import HIGHER_RULES
from symint.solving.rules.classical import is_classical
from symint.solving.rules.samples import Samples
from symint.solving.search.best_first import Guesser
from symint.solving.search.quick import FAR, NEAR

MAX_ATTEMPTS = 4
MANY_PARAMETERS = 3
COURSE_SHARE, POLICY_SHARE = 0.4, 0.5
DECISION_SHARE, DECISION_SECONDS = 0.6, 0.3  # the seconds are for an integral that has an answer already
SPECIAL = ("polylog2", "uppergamma", "erf", "erfi", "fresnels", "fresnelc", "Ei", "Si", "Ci", "Shi", "Chi")
WITH_POLES = ("elliptic_pi", "appellf1")


def ask(task: Task, reach: float, reserve: float = 0, guess: Guesser | None = None) -> None:
    """Searches as far as `reach`, or until only `reserve` seconds are left."""
    integrand, variable = task.problem.integrand, task.problem.variable
    count, is_last = len(integrand.symbols - {variable}), reach > NEAR
    is_generic = count >= MANY_PARAMETERS or bool(exponent_symbols(integrand, variable))
    if is_last or not (count or is_classical(collect(rename(integrand, {variable: "x"})))):
        decide(task)  # before a search that may be long
    if is_last:
        _ask_at_length(task, is_generic, reach, reserve, guess)
    elif task.is_open:
        _ask(task, is_generic, reach, reserve, guess)
    if task.dead_end and task.is_open:
        decide(task)
        task.give_up()
    if is_generic and count <= MANY_PARAMETERS + 1:
        _ask_for_a_real_form(task)


def _ask_at_length(task: Task, is_generic: bool, reach: float, reserve: float, guess: Guesser | None) -> None:
    """The fixed order gives the better answers. The policy finds some that it misses, and so comes after it."""
    is_policys_turn = task.policy is not None and "rules" in task.options.using
    for_the_policy = POLICY_SHARE * max(0, task.budget.remaining - reserve) * is_policys_turn
    if task.is_open:
        _ask_briefly(task, is_generic)
    if task.is_open:
        _ask(task, is_generic, reach, reserve + for_the_policy, guess)
    if task.is_open and task.problem.parameters:
        _ask(task, not is_generic, reach, reserve + for_the_policy, None)
    elif task.is_open and task.disproof:
        _ask_risch(task)
    if task.is_open and is_policys_turn:
        _ask(task, is_generic, reach, reserve, None, is_guided=True)
    if task.is_open and task.disproof and not task.problem.parameters:
        task.give_up()


def _ask_briefly(task: Task, is_generic: bool) -> None:
    """Two short searches that may spare a long one."""
    if narrowed := _where_real(task.problem.integrand, task.problem.variable):
        with at_most(0.25), suppress(*GIVES_UP):
            if (attempt := Attempt(task, is_generic, narrowed)).search(NEAR, 0, None):
                attempt.offer()
    if task.is_open and not is_generic:
        with at_most(0.5), suppress(*GIVES_UP):  # an answer in special functions is seldom bettered by a long search
            attempt, higher = Attempt(task, is_generic=True), HIGHER if task.problem.parameters else ()
            if not attempt.search(NEAR, time_left() / 2, None):
                task.paused[True] = attempt
            elif attempt.needs(*SPECIAL, *higher) and not attempt.needs(*WITH_POLES):
                attempt.offer()


def _ask_risch(task: Task) -> None:
    with suppress(*GIVES_UP):
        if (attempt := Attempt(task)).search_by_risch() and not (task.answer and attempt.needs(*SPECIAL)):
            attempt.offer()


def _ask_for_a_real_form(task: Task) -> None:
    """With signs chosen from the samples, the answer may be real and continuous."""
    if task.answer and (task.warns("not_real") or task.warns("discontinuous")):
        with at_most(0.2):
            if not any(node.label in HIGHER for node in nodes(task.answer.expression)):
                _ask(task, False, NEAR, 0, None)


def _where_real(integrand: Expression, variable: str) -> list[Relation]:
    """Abs(log(u)) is real for negative u too, but has no elementary integral there. So the claim is for u > 0."""
    moduli = (node for node in nodes(integrand) if isinstance(node, Call) and node.label == "Abs")
    logarithms = {node for each in moduli for node in nodes(each) if isinstance(node, Call) and node.label == "log"}
    arguments = sorted((each.argument for each in logarithms if variable in each.symbols), key=to_text)
    return [Relation(each, ">") for each in arguments if not Signs().of(each).value]


def _ask(
    task: Task, is_generic: bool, reach: float, reserve: float, guess: Guesser | None, *, is_guided: bool = False
) -> None:
    try:
        paused = None if is_guided else task.paused.pop(is_generic, None)
        attempt = paused or Attempt(task, is_generic, is_guided=is_guided)
        for _ in range(MAX_ATTEMPTS):
            if not attempt.search(reach, reserve, guess):
                if reach == NEAR and not task.answer:
                    attempt.look_for_a_dead_end()
                    task.paused[is_generic] = attempt
                return
            if _is_elementary_after_all(task, attempt) or attempt.offer():
                return
            attempt.ban_the_faulty_step()
    except GIVES_UP as error:
        task.was_too_large |= is_too_large(error)


def _is_elementary_after_all(task: Task, attempt: Attempt) -> bool:
    """Where its poles lie well, an elliptic integral or Appell's function is elementary. This offers such an answer."""
    if not attempt.is_generic and attempt.needs(*WITH_POLES) and not task.disproof:
        with at_most(0.15), suppress(*GIVES_UP):
            plain = Attempt(task)
            return plain.search(FAR, 0, None, skipped=HIGHER_RULES) and plain.offer()
    return False


def teach(task: Task) -> None:
    """Looks for a derivation by the methods of a course, and first for one that starts with the method asked for."""
    for method in dict.fromkeys([task.options.method, None]):
        with at_most(COURSE_SHARE), suppress(*GIVES_UP):
            attempt = Attempt(task)
            for _ in range(MAX_ATTEMPTS):
                if not attempt.search_in_class(FAR, method) or (attempt.has_true_steps() and attempt.offer()):
                    break
                attempt.ban_the_faulty_step()
        if task.answer:
            return
        if method:
            task.warnings.append(
                Notice(code="method_not_used", message=f"found no derivation that starts with {method}")
            )


def make_continuous(task: Task) -> None:
    """Offers another source's answer again, with steps that cancel its jumps."""
    if task.answer and "rules" not in task.answer.source and task.warns("discontinuous"):
        with suppress(*GIVES_UP):
            Attempt(task).repair(task.answer)


def decide(task: Task) -> None:
    """Tries once to prove that there is no elementary antiderivative. If no special function is likely to serve either,
    that ends the task. If there is one after all, it takes the place of an answer in special functions."""
    if task.disproof or (task.answer and task.answer.is_elementary):
        return
    with at_most(DECISION_SHARE, DECISION_SECONDS if task.answer else math.inf), suppress(*GIVES_UP):
        if not task.was_decided:
            task.was_decided = True
            (attempt := Attempt(task)).disprove()
            if task.disproof and not task.answer and not attempt.may_be_special:
                task.give_up()
        if task.answer and not task.disproof:
            _ask_risch(task)


def spellings_of(answer: Expression, integrand: Expression) -> list[Expression]:
    """Another source's answer, in x, as the rules would write it, and then as it is."""
    with suppress(*GIVES_UP):
        polisher = Polisher(collected := collect(integrand), Samples(collected, ()))
        return [spelled(polisher.real(polisher.short(answer))), answer]
    return [answer]
