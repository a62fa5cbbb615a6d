"""Reads the range that an answer states for a transform, and decides whether the transform holds on all of it."""

import re
from collections.abc import Collection, Iterator, Sequence

from symint.core.expression import nodes
from symint.core.syntax.answers import phrases
from symint.core.syntax.answers.statements import Link, Statement, UnclearError
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.verification.values.complexes.plane import confined_to_reals, plane_relations

_RANGE_IN_WORDS = re.compile(
    r"(?i)\b(?:all|any|each|every(?:where)?|always|entire|whole|plane|strip|region|range|abscissa|ROC|valid|holds"
    r"|greater|larger|less|smaller|above|below|between)\b|\\forall|∀|\b(?:converges|convergent|exists)\s+\w"
)
_BEFORE_A_RANGE = re.compile(
    r"(?i)\b(?:for(?: all)?|where|if|when(?:ever)?|provided(?: that)?|assuming|since)\b|\bROC\b:?"
)


def stated_ranges(statement: Statement) -> Iterator[str]:
    """Yields the answer's conditions. They are a part of it even in a sentence before it, as in "For s > 2, ..."."""
    for sentence in statement.working:
        lead, *rest = _BEFORE_A_RANGE.split(sentence, maxsplit=1)
        if rest and phrases.HAS_A_CONDITION.search(rest[0]) and not phrases.HAS_A_CONDITION.search(lead):
            yield rest[0].strip()
        elif phrases.HAS_A_CONDITION.search(sentence) or _RANGE_IN_WORDS.search(sentence):
            raise UnclearError(f"{Link(sentence).quoted} may give a range: write that after the formula, as in s > 2")
    if statement.conditions:
        yield statement.conditions


def said_to_be_complex(stated: Sequence[Relation]) -> frozenset[str]:
    """Returns the symbols that are called complex, as one is whose real or imaginary part is bounded."""
    return frozenset(each.expression.label for each in stated if each.operator in ("complex", "nonreal"))


def lies_within(
    stated: Sequence[Relation], known: Sequence[Relation], assumed: Sequence[Relation], new: str, loose: Collection[str]
) -> bool:
    """Whether the stated range of each symbol meets the inequalities that are `known` to be needed for it.

    `assumed` are those that the question gives. The `loose` symbols may be complex, so the ranges are compared in the
    plane. On the real axis alone, re(s) > 0 could not be told from re(s) > Abs(im(a)).
    """
    bounds = [each for each in known if each.side and new in each.expression.symbols]
    others = [each for each in known if new not in each.expression.symbols]
    # A bound such as s > a gives no range to a, unless the new variable needs no bound.
    naming = (each for each in stated if not bounds or new not in each.expression.symbols)
    named = frozenset[str]().union(*(each.expression.symbols for each in naming))
    needed = [each for each in others if each.side and each.expression.symbols <= named]
    if not any(new in each.expression.symbols for each in stated):
        bounds = []
    # A transform that converges for a real s does so on the whole vertical line, so s > 2 gives all of re(s) > 2.
    complex_names = set(loose) - _real_symbols(stated) - (_real_symbols(known) & {new})
    if _real_symbols(others) & complex_names & said_to_be_complex(stated):
        return False
    complex_names -= _real_symbols(others)
    return _imply([*others, *stated], bounds, complex_names) and _imply([*assumed, *stated], needed, complex_names)


def _conjugated(relation: Relation) -> frozenset[str]:
    """Returns the symbols whose real or imaginary parts it takes. Those are written with conjugates."""
    conjugates = (node for node in nodes(relation.expression) if node.label == "conjugate" and node.arguments)
    return frozenset[str]().union(*(node.symbols for node in conjugates))


def _real_symbols(relations: Sequence[Relation]) -> frozenset[str]:
    """Returns the symbols that the relations call real, or compare as they stand."""
    confining = (each for each in relations if each.operator not in ("complex", "nonreal"))
    return frozenset[str]().union(*(confined_to_reals([each]) - _conjugated(each) for each in confining))


def _imply(known: Sequence[Relation], wanted: Sequence[Relation], complex_names: Collection[str]) -> bool:
    usable = (each for each in known if each.is_comparison or each.operator == "integer")
    facts, goals = Assumptions.of(plane_relations(usable, complex_names)), plane_relations(wanted, complex_names)
    return len(goals) == len(wanted) and all(facts.ask(each) is Truth.TRUE for each in goals)
