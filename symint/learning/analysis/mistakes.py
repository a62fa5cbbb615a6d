"""What kind of mistake a model made, on what kind of problem, and which mistakes the models share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal, TypeAlias, TypedDict

from symint.core.algebra.normal_form import normal_form
from symint.core.expression import Expression, Product, Sum, rename
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.real_roots import with_principal_roots
from symint.core.syntax.names import standard_names
from symint.core.syntax.parser import parse
from symint.learning.analysis.questions import Question
from symint.models.tokens import arity_of, to_units
from symint.models.variants import Variant, find_variant
from symint.presenting.result import Result

Kind: TypeAlias = Literal["malformed", "one node wrong", "other", "not read"]


class Shape(TypedDict):
    """Measures a problem, in the tokens of its normal form."""

    length: int
    operators: int
    constants: int
    answer_length: int | None


class Mistake(Shape):
    model: str
    row: int  # among the questions, from 0
    integrand: str
    proposed: str | None
    kind: Kind


class Overlap(TypedDict):
    """Counts of problems."""

    pairs: dict[str, dict[str, int]]  # that both models miss
    missed_by: dict[int, int]  # that exactly so many models miss
    groups: dict[str, dict[str, int]]  # for each factor, that all models of one side miss, and of both


def shape_of(question: Question, answer: Expression | None) -> Shape:
    tokens = [token for (token,) in to_units(_normal(question.integrand, question), 1)]
    leaves = [token for token in tokens if not arity_of(token)]
    return Shape(
        length=len(tokens),
        operators=len(tokens) - len(leaves),
        constants=sum(token != "x" for token in leaves),
        answer_length=len(to_units(answer, 1)) if answer else None,
    )


def describe_mistake(model: str, row: int, question: Question, result: Result, answer: Expression | None) -> Mistake:
    """`answer` is a right one, if any is known."""
    proposed = result.candidates[0]["expression"] if result.candidates else None
    kind: Kind = "malformed" if result.candidates else "not read"
    if proposed is not None:
        candidate = parse(proposed, question.integrand.symbols)
        is_close = answer is not None and (
            differ_in_one_node(candidate, answer)
            or differ_in_one_node(_normal(candidate, question), _normal(answer, question))
        )
        kind = "one node wrong" if is_close else "other"
    shape = shape_of(question, answer)
    return Mistake(model=model, row=row, integrand=question.text, proposed=proposed, kind=kind, **shape)


def differ_in_one_node(first: Expression, second: Expression) -> bool:
    """Whether changing one number, symbol or operator makes the trees equal, in any order of terms and factors."""
    if first is second or len(first.arguments) != len(second.arguments):
        return False
    if isinstance(first, Sum | Product) and isinstance(second, Sum | Product):
        mine, theirs = Counter(first.arguments), Counter(second.arguments)
        unlike = list(zip((mine - theirs).elements(), (theirs - mine).elements(), strict=True))
    else:
        unlike = [pair for pair in zip(first.arguments, second.arguments, strict=True) if pair[0] is not pair[1]]
    if (type(first), first.label) != (type(second), second.label):
        return not unlike
    return len(unlike) == 1 and differ_in_one_node(*unlike[0])


def overlap(missed: Mapping[str, set[int]]) -> Overlap:
    """Works out how the models' mistakes overlap, from the rows that each model misses."""
    groups = {}
    for factor in Variant._fields:
        sides: dict[str, set[int]] = {}
        for name, rows in missed.items():
            side = getattr(find_variant(name), factor)
            sides[side] = sides.get(side, rows) & rows
        groups[factor] = {side: len(rows) for side, rows in sides.items()}
        groups[factor]["both"] = len(set.intersection(*sides.values()))
    times = Counter(Counter(row for rows in missed.values() for row in rows).values())
    return Overlap(
        pairs={name: {other: len(rows & missed[other]) for other in missed} for name, rows in missed.items()},
        missed_by={count: times[count] for count in range(1, len(missed) + 1)},
        groups=groups,
    )


def of_side(mistakes: Sequence[Mistake], side: str) -> list[Mistake]:
    """Returns the mistakes of the models that have one network, unit or order."""
    return [mistake for mistake in mistakes if side in find_variant(mistake["model"])]


def _normal(expression: Expression, question: Question) -> Expression:
    expression = rename(with_principal_roots(expression), standard_names(question.integrand.symbols, question.variable))
    with suppress(*GIVES_UP):
        return normal_form(expression)
    return expression
