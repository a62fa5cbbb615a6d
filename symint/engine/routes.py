"""The stage that follows a poor answer: it tries other routes to the integral, and keeps the best that is verified.

Each route is a new search with other rules, or with the same rules in another order. It works on a twin of the task,
so the earlier answer stands unless a better one has been verified in full.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from symint.budget import at_most
from symint.core.expression import Expression, RootSum, nodes
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.engine.attempt import Attempt
from symint.engine.standard import StandardIntegral
from symint.engine.task import Answer, Task
from symint.presenting.simplify.measure import APPELL, ELEMENTARY, HYPERGEOMETRIC, class_of, leaves, measure
from symint.presenting.simplify.regrouping.regroup import HALF, is_long
from symint.presenting.simplify.search import simplify
from symint.presenting.simplify.spelling import spelled
from symint.presenting.steps import Written, integral, step
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.solving.catalogue import in_order
from symint.solving.rules.algebraic.compression import in_powers_of_a_quotient, of_a_power
from symint.solving.rules.algebraic.hypergeometric import by_one_series, of_conjugate_lines
from symint.solving.rules.amplitudes import ELLIPTIC
from symint.solving.rules.entries import Entry, Trait
from symint.solving.rules.general.linearity import of_a_sum_as_one_fraction
from symint.solving.rules.general.substitution import in_powers_of_a_line, to_fewer_parameters
from symint.solving.search.quick import FAR, NEAR
from symint.verification.problem import Problem

# Effort is the count of rules tried. A route gets a little more than the first search took, and all get twice that.
EXTRA_EFFORT, MAX_EFFORT = 200, 3_000
MAX_BANS = 2
MAX_PARAMETERS = 4  # With more, the other order of the rules is slow, and seldom does better.
FAR_TOO_LONG = 8, 60  # times the integrand's leaves, and leaves beyond that
ENORMOUS = 25  # times the integrand's leaves
MAX_SIMPLIFIED = 120  # leaves
GAIN = 0.85  # A later answer of the same class must cost less than this share of the earlier one.
# How many times as long an answer may be, and still be as good as one with this fault.
PRICES = {"discontinuous": 6, "not_real": 2}
PRICE_OF_NO_PROOF = 1.5
PRICE_OF_I, PRICE_OF_A_ROOT_SUM = 3, 10
SHRINKAGE = 3  # Simplifying seldom makes an answer shorter by more than this factor.
UNWIELDY = 15  # times the integrand's size

_SPLIT = "linearity.term_by_term"
_SLOW_MODULES = ("decision.", "divisors.", "pseudo_elliptic.", "risch_norman.")
_RESCALING = Entry("linear substitution", to_fewer_parameters, 0, traits=Trait.FINAL)
_POWERS_OF_A_LINE = Entry("linear substitution", in_powers_of_a_line, 0, traits=Trait.FINAL)
_POWERS_OF_A_QUOTIENT = Entry("substitution", in_powers_of_a_quotient, 0, traits=Trait.FINAL)
_ONE_FRACTION = Entry("common denominator", of_a_sum_as_one_fraction, 0, traits=Trait.FINAL)
_COMPRESSION = Entry("substitution", of_a_power, 0.5, traits=Trait.FINAL)
_CONJUGATES = Entry("even and odd parts", of_conjugate_lines, 0, traits=Trait.FINAL)
_ONE_SERIES = Entry("hypergeometric series", by_one_series, 0.5, traits=Trait.FINAL)


class Quality(NamedTuple):
    """The measure by which answers are compared. A lesser one is better."""

    kind: int  # the class of its functions
    cost: float  # its leaves, times the price of each fault

    @staticmethod
    def of(form: Expression, integrand: Expression, variable: str, faults: Collection[str] = ()) -> "Quality":
        varying = [node for node in nodes(form) if variable in node.symbols]
        kind = max((class_of(node) for node in varying if not isinstance(node, RootSum)), default=ELEMENTARY)
        cost = leaves(form) * (PRICE_OF_A_ROOT_SUM if any(isinstance(node, RootSum) for node in varying) else 1)
        if _brings_in_i(form, integrand):
            cost *= PRICE_OF_I
            # Integrals of the third kind over complex poles can fill a page, where Appell's function takes one line.
            if leaves(form) > UNWIELDY * leaves(integrand) and any(node.label == "elliptic_pi" for node in varying):
                kind = APPELL
        if "discontinuous" in faults and any(node.label in ELLIPTIC for node in varying):
            kind = max(kind, HYPERGEOMETRIC)  # One continuous series serves better than elliptic integrals that jump.
        for fault in faults:
            cost *= PRICES[fault]
        return Quality(kind, cost)

    def is_better_than(self, other: "Quality") -> bool:
        return self < (other.kind, GAIN * other.cost)


class Route(NamedTuple):
    is_generic: bool
    first: Entry | None = None  # a rule that goes before the others
    banned: str | None = None  # the id of a rule that is left out
    is_guided: bool = False
    is_elementary: bool = False  # whether only quick rules with elementary answers are tried

    @property
    def rules(self) -> list[Entry]:
        left_out = (self.banned, self.first and self.first.id)
        entries = [each for each in in_order(self.is_generic) if each.id not in left_out and not _is_slow(each)]
        if self.is_elementary:
            quick = (each for each in entries if each.delay <= NEAR and not each.id.startswith(_SLOW_MODULES))
            entries = [each for each in quick if Trait.HIGHER not in each.traits]
        return sorted([*entries, self.first], key=lambda each: each.delay) if self.first else entries


def is_poor(task: Task) -> bool:
    """Whether the answer has a flaw that another route, or the simplifier, may well mend."""
    if task.answer is None or (task.attempt and task.attempt.is_lesson):
        return False
    return _suits_the_simplifier(task.answer, task.problem) or any(_routes(task))


def improve(task: Task, share: float) -> None:
    """Tries other routes, and then the simplifier's search if the answer is still poor."""
    with at_most(share):
        _try_other_routes(task)
        if task.answer and _suits_the_simplifier(task.answer, task.problem):
            with suppress(*GIVES_UP):
                _try_the_simplifier(task, task.answer)


def _suits_the_simplifier(answer: Answer, problem: Problem) -> bool:
    form, integrand = answer.expression, problem.integrand
    is_complex = answer.is_elementary and _brings_in_i(form, integrand)
    return leaves(form) <= MAX_SIMPLIFIED and (is_complex or is_long(form, integrand))


def _try_the_simplifier(task: Task, answer: Answer) -> None:
    twin, problem = task.twin(), task.problem
    standard = StandardIntegral(problem)
    given = collect(standard.in_standard_names(answer.expression))
    form = standard.in_callers_names(spelled(simplify(given, standard.given(answer.verification.relations), "x")))
    if Quality.of(form, problem.integrand, problem.variable).is_better_than(_quality(answer, problem, False)):
        source = answer.source if "rules" in answer.source else f"{answer.source}+rules"
        twin.offer(form, source, [each for each in answer.verification.relations if each.side])
        if twin.answer and _is_better(twin.answer, answer, standard, problem):
            if task.steps:
                whole, last = integral(problem.integrand, problem.variable), task.steps[-1]
                twin.steps = [*task.steps[:-1], step(last["rule"], whole, Written.of(form), last["source"])]
            task.adopt(twin)


def _try_other_routes(task: Task) -> None:
    """Searches along other routes for as long as the answer is poor, within a bounded count of rules tried.

    Verifying can cost more than searching. So only the first new answer is verified on the mere chance that it has
    fewer faults, and only one more after it.
    """
    first, problem = task.attempt, task.problem
    allowed = min(MAX_EFFORT, 1.3 * (first.effort if first else 0) + EXTRA_EFFORT)
    effort, verified = min(MAX_EFFORT, 2 * allowed), 0
    seen = {first.raw_answer} if first else set()
    for route in _routes(task):
        if not (task.answer and effort > 0 and verified < 2 and any(_routes(task))):
            return
        with suppress(*GIVES_UP):
            twin = task.twin()
            attempt = Attempt(twin, route.is_generic, is_guided=route.is_guided, earlier=first)
            is_found = attempt.search(FAR, 0, None, route.rules, min(effort, allowed))
            effort -= attempt.effort
            if not is_found or attempt.raw_answer in seen:
                continue
            seen.add(attempt.raw_answer)
            if _is_promising(attempt, _quality(task.answer, problem, counts_faults=not verified), problem):
                verified += 1
                if attempt.offer() and twin.answer and _is_better(twin.answer, task.answer, attempt.standard, problem):
                    task.adopt(twin)
                elif twin.answer and twin.answer.expression is task.answer.expression:
                    verified -= 1  # The verifier had seen this one before.


def _routes(task: Task) -> Iterator[Route]:
    """Yields the routes that suit the answer's flaws, with those first that most often help.

    A search in vain costs about as much as the first one did. So an answer that is only somewhat long gets one route,
    and so does a fault in special functions, whose cuts mostly leave no choice.
    """
    answer, first, problem = task.answer, task.attempt, task.problem
    if answer is None:
        return
    form, integrand, kind = answer.expression, problem.integrand, _quality(answer, problem).kind
    has_fault = bool(_faults(answer)) or (kind == ELEMENTARY and _brings_in_i(form, integrand))
    if first is None:
        is_higher = kind >= HYPERGEOMETRIC > measure(integrand).kind
        yield from (Route(each) for each in (False, True) if has_fault or is_higher or is_long(form, integrand))
        return
    is_generic, used = first.is_generic, first.rules_used
    detours = list(filter(_is_a_detour, used))
    if leaves(form) > ENORMOUS * leaves(integrand):  # Any step that was a choice may be to blame.
        detours += [each for each in used if each.risk and each not in detours]
    is_too_long = bool(detours) and is_long(form, integrand)
    is_far_too_long = is_too_long and leaves(form) > FAR_TOO_LONG[0] * leaves(integrand) + FAR_TOO_LONG[1]
    if kind > measure(integrand).kind and any(each.id == _SPLIT for each in used[:1]):
        yield Route(True, first=_ONE_FRACTION, banned=_SPLIT)  # The terms' higher functions may cancel in their sum.
    if is_generic and not task.disproof and any(node.label == "elliptic_pi" for node in nodes(form)):
        yield Route(True, first=_COMPRESSION, is_elementary=True)  # The third kind can be elementary in disguise.
    if kind == APPELL and first.takes(_CONJUGATES):
        yield Route(True, first=_CONJUGATES)
    jumps = "discontinuous" in _faults(answer)
    if jumps and any(node.label in ELLIPTIC for node in nodes(form)) and first.takes(_ONE_SERIES):
        yield from (Route(not is_generic), Route(True, first=_ONE_SERIES))
    if kind == APPELL or (kind == HYPERGEOMETRIC and is_far_too_long):
        yield Route(True, first=_ONE_SERIES)
    if kind >= HYPERGEOMETRIC or any(node.label in ELLIPTIC for node in nodes(form)):
        return
    if leaves(form) > FAR_TOO_LONG[0] * leaves(integrand) + FAR_TOO_LONG[1] and first.takes(_POWERS_OF_A_LINE):
        yield Route(is_generic, first=_POWERS_OF_A_LINE)
    if is_long(form, integrand) and first.takes(_POWERS_OF_A_QUOTIENT):
        yield Route(is_generic, first=_POWERS_OF_A_QUOTIENT)
    has_few_parameters = len(problem.parameters) <= MAX_PARAMETERS or (jumps and kind == ELEMENTARY)
    if is_far_too_long or (has_few_parameters and (is_too_long or (has_fault and (is_generic or kind == ELEMENTARY)))):
        yield Route(not is_generic)
    if is_far_too_long:
        if not any(Trait.LINEAR in each.traits for each in used[:2]) and first.takes(_RESCALING):
            yield Route(is_generic, first=_RESCALING)
        if task.policy:
            yield Route(is_generic, is_guided=True)
    if is_far_too_long or (has_fault and kind == ELEMENTARY):
        yield from (Route(is_generic, banned=each.id) for each in detours[:MAX_BANS])


def _is_slow(entry: Entry) -> bool:
    """Whether a rule can take as long as a whole search. The bound on effort would not hold it back."""
    return entry.delay > NEAR and entry.id.startswith(_SLOW_MODULES)


def _is_a_detour(entry: Entry) -> bool:
    """Whether a rule often gives a longer answer than some other that applies."""
    return entry.risk >= 1 or bool(entry.traits & (Trait.LAST_RESORT | Trait.VERBOSE))


def _brings_in_i(answer: Expression, integrand: Expression) -> bool:
    return measure(answer).is_complex and not measure(integrand).is_complex


def _warnings(answer: Answer) -> set[str]:
    return {each["code"] for each in answer.verification.warnings}


def _faults(answer: Answer) -> set[str]:
    return _warnings(answer) & PRICES.keys()


def _quality(answer: Answer, problem: Problem, counts_faults: bool = True) -> Quality:
    faults = _faults(answer) if counts_faults else ()
    kind, cost = Quality.of(answer.expression, problem.integrand, problem.variable, faults)
    return Quality(kind, cost * (PRICE_OF_NO_PROOF if counts_faults and answer.verification.verdict != "proved" else 1))


def _is_promising(attempt: Attempt, best: Quality, problem: Problem) -> bool:
    """Whether an attempt's answer would be the better one, if it were verified without a warning."""
    if Quality.of(attempt.raw_answer, problem.integrand, "x") > (best.kind, SHRINKAGE * best.cost):
        return False
    return Quality.of(attempt.draft(), problem.integrand, "x").is_better_than(best)


def _is_better(new: Answer, old: Answer, standard: StandardIntegral, problem: Problem) -> bool:
    """Whether an answer is better by the measure, has no new warning, and holds wherever the old one does.

    It may exclude a further value of the parameters only if it is less than half as long.
    One that mends a fault need only hold for positive parameters, as any form does that is chosen by their signs.
    """
    if not (
        _warnings(new) <= _warnings(old) - {"timeout"} and _quality(new, problem).is_better_than(_quality(old, problem))
    ):
        return False
    ranges = old.verification.relations, new.verification.relations
    before, after = _exclusions(*ranges), _exclusions(*reversed(ranges))
    is_alike = _faults(new) == _faults(old) and measure(new.expression).kind == measure(old.expression).kind
    if after > before and is_alike and leaves(new.expression) > HALF * leaves(old.expression):
        return False
    is_mended = _faults(new) < _faults(old) and not standard.samples.is_generic
    return not standard.narrows(*ranges, if_positive=is_mended)


def _exclusions(relations: Sequence[Relation], others: Sequence[Relation]) -> int:
    """Returns how many of the relations are of the kind a != b, and do not follow from the others."""
    known = Assumptions.of(others)
    return sum(each.operator == "!=" and each not in others and known.ask(each) is not Truth.TRUE for each in relations)
