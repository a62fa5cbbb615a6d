"""The spellings in which a search's answer is offered, in order of preference. None of them is verified yet."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

from symint.core.algebra.shapes import calls, degree, varies, varying_nodes
from symint.core.expression import IMAGINARY_UNIT, ZERO, Expression, Power, add, nodes, terms_of
from symint.core.expression.collecting import collect, distribute, expand, replaced
from symint.core.expression.signs import Signs
from symint.engine.standard import StandardIntegral
from symint.engine.task import Answer
from symint.presenting.classroom.answers import AnswerForms
from symint.presenting.classroom.lesson import Lesson
from symint.presenting.simplify.constant_factors import with_settled_factors
from symint.presenting.simplify.polish import Polisher, flattened
from symint.presenting.simplify.special_real_parts import with_real_third_kinds
from symint.reasoning.assumptions.relations import Relation
from symint.solving.rules.amplitudes import ELLIPTIC, off_the_cuts
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Move
from symint.solving.rules.samples import Samples
from symint.solving.search.best_first import Goal, Search
from symint.solving.search.graph import Solution

HIGHER = (*ELLIPTIC, "hyper2f1", "appellf1")


class Draft(NamedTuple):
    """Everything here is in the standard names."""

    spelling: Expression  # before any logarithm was given bars
    form: Expression  # as it is to be offered
    conditions: list[Relation]


def drafts(
    search: Search,
    root: Goal,
    standard: StandardIntegral,
    is_real: bool,
    may_require: Callable[[list[Relation]], bool],
) -> Iterator[Draft]:
    """`is_real` says that no symbol is complex. `may_require` tells whether further conditions are worth offering."""
    integrand, samples = standard.integrand, standard.samples
    polisher, raw = Polisher(integrand, samples), cast(Solution[Move], root.solution).answer
    short = short_answer(search, root, samples)
    settled = with_settled_factors(short, integrand, samples)
    for spelling in dict.fromkeys([short if settled is short else polisher.short(settled), short, raw]):
        real = with_real_third_kinds(spelling, samples) if is_real else None
        for form in filter(None, (real, polisher.real(spelling), spelling)):
            if (signs := off_the_cuts(form, integrand, samples)) is not None:
                if may_require(radicands := _radicands(form, standard)):
                    yield Draft(spelling, form, [*signs, *radicands])
                yield Draft(spelling, form, signs)


def book_drafts(
    search: Search, root: Goal, standard: StandardIntegral, usual: Answer | None, keeps_functions: bool
) -> list[Draft]:
    """Returns the form that a book would give to a lesson's answer, and then the `usual` answer if it may stand in.

    The usual answer is the one that is given without steps. It may not if it holds where the lesson does not.
    """
    derived = Lesson(search, root, standard.callers_names).answer(root.integrand)
    radicands, rivals = _radicands(derived, standard), []
    if usual:
        conditions = [each for each in usual.verification.relations if each.side]
        if not (radicands and standard.narrows(conditions, standard.callers_relations(radicands), if_positive=True)):
            rival = standard.in_standard_names(usual.expression)
            rivals.append(Draft(rival, rival, standard.standard_relations(conditions)))
    forms = AnswerForms(standard.integrand, standard.samples)
    form = forms.for_a_book(derived, rivals[0].form if rivals else None, keeps_functions)
    if rivals and form is rivals[0].form:
        return rivals
    return [Draft(form, form, radicands), Draft(form, form, []), *rivals]


def short_answer(search: Search, goal: Goal, samples: Samples) -> Expression:
    """Returns the goal's answer in a short form.

    With several parameters, it is shortened before a line such as c + d*x is substituted back.
    """
    _, (known, parts, _), answer = cast(Solution[Move], goal.solution)
    if not (samples.is_generic and known is ZERO and len(parts) == 1) or degree(parts[0].at) != 1:
        return Polisher(goal.integrand, samples).short(answer)
    factor, inner, line = parts[0]
    if varies(factor):
        return Polisher(goal.integrand, samples).short(answer)
    terms = terms_of(short_answer(search, search.goals[inner], samples))
    moved = (expand(composed(term, line)) if degree(term) == 1 else composed(term, line) for term in terms)
    whole = distribute(add(*moved))
    shifted = (node for node in varying_nodes(whole) if degree(node) == 1 and node.size > line.size)
    whole = replaced(whole, {node: flattened(node) for node in shifted})
    return collect(factor * add(*filter(varies, terms_of(whole))))


def _radicands(answer: Expression, standard: StandardIntegral) -> list[Relation]:
    """Returns the conditions that the constants whose roots the answer brings in are positive."""
    if calls(answer, *HIGHER):  # such an answer holds for constants of any sign
        return []
    own = set(nodes(standard.integrand))
    roots = [node for node in nodes(answer) if isinstance(node, Power) and not isinstance(node.exponent.label, int)]
    bases = [root.base for root in roots if root not in own and root.base.symbols and not varies(root)]
    unsure = [
        base
        for base in dict.fromkeys(bases)
        if IMAGINARY_UNIT not in nodes(base) and not Signs().of(base).value and standard.samples.usual_sign(base) >= 0
    ]
    return [Relation(base, ">") for base in unsure]
