"""The sources `rules` and `policy`: the searches for a task, and the proof that it has no elementary answer."""

import math
from contextlib import suppress

from symint.budget import at_most, time_left
from symint.core.expression import Call, Expression, nodes, rename
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP, is_too_large
from symint.core.expression.signs import Signs
from symint.core.syntax.printing import to_text
from symint.engine import routes
from symint.engine.attempt import Attempt
from symint.engine.drafts import HIGHER
from symint.engine.offering import repair
from symint.engine.task import Answer, Task
from symint.errors import Notice
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.domain import exponent_symbols
from symint.solving.catalogue import in_order
from symint.solving.rules.classical import is_classical
from symint.solving.rules.entries import Trait
from symint.solving.search.best_first import Guesser
from symint.solving.search.quick import FAR, NEAR
from symint.solving.search.stopping import StopReason

MAX_ATTEMPTS = 4
MANY_PARAMETERS = 3
USUAL_SHARE = 0.4  # of a lesson's time, for finding the answer that is given without steps
DECISION_SHARE, DECISION_SECONDS = 0.6, 0.3  # the seconds are for an integral that has an answer already
SPECIAL = ("polylog2", "uppergamma", "erf", "erfi", "fresnels", "fresnelc", "Ei", "Si", "Ci", "Shi", "Chi")
WITH_POLES = ("elliptic_pi", "appellf1")


def search_quickly(task: Task, share: float) -> None:
    """Tries the quick rules. If they come to a dead end, that ends the task."""
    reserve, integrand = _reserve(share), task.problem.integrand
    if not (_parameter_count(task) or is_classical(collect(rename(integrand, {task.problem.variable: "x"})))):
        decide(task)  # a search could be long here
    if task.is_open:
        search(task, _is_generic(task), NEAR, reserve)
    if task.dead_end and task.is_open:
        decide(task)
        task.give_up()


def search_at_length(task: Task, share: float, guess: Guesser | None) -> None:
    """Tries all the rules, taking up the search where the quick ones left it. Open integrals go to `guess`."""
    reserve, is_generic = _reserve(share), _is_generic(task)
    if (fallback := _ask_briefly(task, is_generic)) and task.is_open:
        with at_most(share):  # An integral of the third kind may be elementary in disguise, so it waits.
            search(task, is_generic, FAR, 0, guess)
        with suppress(*GIVES_UP):
            if task.is_open:
                fallback.offer()
    if task.is_open:
        search(task, is_generic, FAR, reserve, guess)
    if task.is_open and task.problem.parameters:
        search(task, not is_generic, FAR, reserve)
    elif task.is_open and task.disproof:
        _ask_risch(task)


def search_by_policy(task: Task, share: float) -> None:
    """Tries all the rules in the policy's order, which finds some answers that the fixed order misses."""
    search(task, _is_generic(task), FAR, _reserve(share), is_guided=True)


def _reserve(share: float) -> float:
    """Returns the seconds that a search must leave, if it may use this share of those that are left now."""
    return time_left() * (1 - share)


def _parameter_count(task: Task) -> int:
    return len(task.problem.integrand.symbols - {task.problem.variable})


def _is_generic(task: Task) -> bool:
    """Whether the general methods should go first, since a lucky substitution is unlikely."""
    problem = task.problem
    return _parameter_count(task) >= MANY_PARAMETERS or bool(exponent_symbols(problem.integrand, problem.variable))


def _ask_briefly(task: Task, is_generic: bool) -> Attempt | None:
    """Makes two short searches that may spare a long one. Returns one whose answer has poles, and was not offered."""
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
            elif attempt.needs(*WITH_POLES):
                return attempt
    return None


def _ask_risch(task: Task) -> None:
    with suppress(*GIVES_UP):
        if (attempt := Attempt(task)).search_by_risch() and not (task.answer and attempt.needs(*SPECIAL)):
            attempt.offer()


def _where_real(integrand: Expression, variable: str) -> list[Relation]:
    """Abs(log(u)) is real for negative u too, but has no elementary integral there. So the claim is for u > 0."""
    moduli = (node for node in nodes(integrand) if isinstance(node, Call) and node.label == "Abs")
    logarithms = {node for each in moduli for node in nodes(each) if isinstance(node, Call) and node.label == "log"}
    arguments = sorted((each.argument for each in logarithms if variable in each.symbols), key=to_text)
    return [Relation(each, ">") for each in arguments if not Signs().of(each).value]


def search(
    task: Task,
    is_generic: bool,
    reach: float,
    reserve: float = 0,
    guess: Guesser | None = None,
    *,
    is_guided: bool = False,
) -> None:
    """Searches as far as `reach`, or until only `reserve` seconds are left, and offers what it finds.

    If the verifier refuses that, the faulty step is banned and the search runs again.
    """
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
        if is_too_large(error):
            task.stop_reasons.add(StopReason.TOO_LARGE)


def _is_elementary_after_all(task: Task, attempt: Attempt) -> bool:
    """Offers an elementary answer in place of an elliptic integral or Appell's function, if there is one.

    Returns whether it was accepted.
    """
    if not attempt.is_generic and attempt.needs(*WITH_POLES) and not task.disproof:
        with at_most(0.15), suppress(*GIVES_UP):
            plain, lower = Attempt(task), [each for each in in_order(False) if Trait.HIGHER not in each.traits]
            return plain.search(FAR, 0, None, lower) and plain.offer()
    return False


def teach(task: Task, share: float) -> None:
    """Looks for a derivation by the methods of a course, and first for one that starts with the method asked for."""
    for method in dict.fromkeys([task.options.method, None]):
        with at_most(share), suppress(*GIVES_UP):
            attempt = Attempt(task)
            for _ in range(MAX_ATTEMPTS):
                if not attempt.search_in_class(FAR, method):
                    break
                if attempt.has_true_steps() and attempt.offer_as_a_lesson(_usual_answer(task)):
                    break
                attempt.ban_the_faulty_step()
        if task.answer:
            return
        if method:
            task.warnings.append(
                Notice(code="method_not_used", message=f"found no derivation that starts with {method}")
            )


def _usual_answer(task: Task) -> Answer | None:
    """Returns the answer that the rules give without steps, which a lesson's should not exceed in length."""
    twin = task.twin()
    with at_most(USUAL_SHARE):
        search(twin, _is_generic(task), NEAR)
        if twin.is_open:
            search(twin, _is_generic(task), FAR)
        if twin.is_unfinished and routes.is_poor(twin):
            routes.improve(twin, 1)
    return twin.answer


def improve(task: Task, share: float) -> None:
    """Mends and shortens another source's answer, and looks for an elementary one in place of a special one."""
    if task.answer and "rules" not in task.answer.source:
        with suppress(*GIVES_UP):
            repair(task, task.answer)
    decide(task, share)


def decide(task: Task, share: float = DECISION_SHARE) -> None:
    """Tries once to prove that there is no elementary antiderivative.

    If there is none, and no special function is likely to serve either, that ends the task. If there is one after all,
    it takes the place of an answer in special functions.
    """
    if task.disproof or (task.answer and task.answer.is_elementary):
        return
    elementary = None
    with at_most(share, DECISION_SECONDS if task.answer else math.inf), suppress(*GIVES_UP):
        if not task.was_decided:
            task.was_decided = True
            (attempt := Attempt(task)).disprove()
            if task.disproof and not task.answer and not attempt.may_be_special:
                task.give_up()
        if task.answer and not task.disproof and (attempt := Attempt(task)).search_by_risch():
            elementary = None if attempt.needs(*SPECIAL) else attempt
    if elementary:
        with at_most(share), suppress(*GIVES_UP):
            elementary.offer()
